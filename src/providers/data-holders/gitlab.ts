import type { DataHolders } from "./metadata.ts";

export const GITLAB_DATA_HOLDERS: DataHolders = {
  provider: "gitlab",
  types: ["gitlab_group", "gitlab_project"],
  retainedWhen: { gitlab_project: [{ archive_on_destroy: true }] },
};
