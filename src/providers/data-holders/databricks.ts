import type { DataHolders } from "./metadata.ts";

// A pipeline's tables are dropped with it.
export const DATABRICKS_DATA_HOLDERS: DataHolders = {
  provider: "databricks",
  types: [
    "databricks_agent_kit_managed_memory_store",
    "databricks_agent_kit_session_store",
    "databricks_catalog",
    "databricks_database_instance",
    "databricks_metastore",
    "databricks_mlflow_experiment",
    "databricks_mlflow_model",
    "databricks_mws_workspaces",
    "databricks_pipeline",
    "databricks_postgres_branch",
    "databricks_postgres_database",
    "databricks_postgres_project",
    "databricks_registered_model",
    "databricks_schema",
    "databricks_secret_scope",
    "databricks_sql_table",
    "databricks_table",
    "databricks_volume",
  ],
  typesWhen: {
    databricks_directory: [{ delete_recursive: true }],
    // A Delta Sync index is built again from its source table.
    databricks_vector_search_index: [{ index_type: /^DIRECT_ACCESS$/ }],
  },
  emptyWhen: {
    databricks_catalog: [{ share_name: true }, { connection_name: true }],
    databricks_secret_scope: [{ backend_type: /^AZURE_KEYVAULT$/ }],
    "databricks_*table": [{ table_type: /^(VIEW|MATERIALIZED_VIEW|EXTERNAL)$/ }],
    databricks_volume: [{ volume_type: /^EXTERNAL$/ }],
  },
};
