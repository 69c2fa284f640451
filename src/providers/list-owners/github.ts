import type { ListOwners, ListTarget } from "./list-owner.ts";

const REPOSITORY: ListTarget = { typesByArgument: { repository: ["github_repository"] }, clearsOnDestroy: true };

export const GITHUB_LIST_OWNERS: ListOwners = {
  github_team_members: {
    lists: [{ path: ["members"], noun: "member", keyFields: ["username"] }],
    target: { typesByArgument: { team_id: ["github_team"] }, clearsOnDestroy: true },
    entryTypes: ["github_team_membership"],
  },
  github_repository_collaborators: {
    lists: [
      { path: ["user"], noun: "collaborator", keyFields: ["username"] },
      { path: ["team"], noun: "team", keyFields: ["team_id"] },
    ],
    target: REPOSITORY,
    entryTypes: ["github_repository_collaborator", "github_team_repository"],
  },
  github_issue_labels: {
    lists: [{ path: ["label"], noun: "label", keyFields: ["name"] }],
    target: REPOSITORY,
    entryTypes: ["github_issue_label"],
  },
  github_actions_organization_secret_repositories: {
    lists: [{ path: ["selected_repository_ids"], noun: "repository ID" }],
    target: { typesByArgument: { secret_name: ["github_actions_organization_secret"] }, clearsOnDestroy: true },
  },
  github_app_installation_repositories: {
    lists: [{ path: ["selected_repositories"], noun: "repository name" }],
    target: { typesByArgument: { installation_id: [] }, clearsOnDestroy: true },
    entryTypes: ["github_app_installation_repository"],
  },
};
