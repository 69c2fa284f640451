import type { DataHolders } from "./metadata.ts";

export const GITHUB_DATA_HOLDERS: DataHolders = {
  provider: "github",
  types: [
    "github_enterprise_organization",
    "github_organization_project",
    "github_repository",
    "github_repository_project",
  ],
  retainedWhen: { github_repository: [{ archive_on_destroy: true }] },
};
