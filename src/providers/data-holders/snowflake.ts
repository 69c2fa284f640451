import type { DataHolders } from "./metadata.ts";

// Not listed, as their data lives elsewhere: views, dynamic and external tables, secondary and shared databases.
export const SNOWFLAKE_DATA_HOLDERS: DataHolders = {
  provider: "snowflake",
  types: [
    "snowflake_account",
    "snowflake_backup_set",
    "snowflake_database",
    "snowflake_hybrid_table",
    "snowflake_iceberg_table",
    "snowflake_image_repository",
    "snowflake_managed_account",
    "snowflake_postgres_instance",
    "snowflake_schema",
    "snowflake_stage",
    "snowflake_stage_internal",
    "snowflake_table",
  ],
  emptyWhen: { snowflake_stage: [{ url: true }] },
};
