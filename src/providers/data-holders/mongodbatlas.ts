import type { DataHolders } from "./metadata.ts";

export const MONGODBATLAS_DATA_HOLDERS: DataHolders = {
  provider: "mongodbatlas",
  types: [
    "mongodbatlas_advanced_cluster",
    "mongodbatlas_cloud_backup_snapshot",
    "mongodbatlas_cluster",
    "mongodbatlas_flex_cluster",
    "mongodbatlas_online_archive",
    "mongodbatlas_project",
    "mongodbatlas_serverless_instance",
  ],
};
