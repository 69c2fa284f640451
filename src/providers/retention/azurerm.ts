import {
  defineColumns,
  defineLimit,
  defineRetention,
  type DeletionKind,
  ENABLED,
  type RetentionPolicy,
  type PolicyTable,
} from "./policy.ts";

const HOURS_PER_DAY = 24;

const BLOBS: RetentionPolicy<DeletionKind> = {
  kind: "expiry",
  effect: "deletes",
  subject: "blobs",
  rules: "rule",
  activeIf: { enabled: ENABLED },
  limits: [
    "base_blob.delete_after_days_since_creation_greater_than",
    "base_blob.delete_after_days_since_last_access_time_greater_than",
    "base_blob.delete_after_days_since_modification_greater_than",
    "snapshot.delete_after_days_since_creation_greater_than",
    "version.delete_after_days_since_creation",
  ].map((path) => ({ path: `actions.${path}`, operator: "atLeast" })),
  filters: [
    { path: "filters.blob_types", operator: "equals" },
    { path: "filters.prefix_match", operator: "prefix" },
    { path: "filters.match_blob_index_tag", operator: "equals", matchesAll: true },
  ],
};

const ANALYTICAL_TTL = defineLimit("expiry", "analytical_storage_ttl");
const COSMOS_TTLS = [defineLimit("expiry", "default_ttl"), ANALYTICAL_TTL];

/** Data stays until the longer of the two retentions ends. Without either, the workspace's retention applies. */
const LOG_TABLE: RetentionPolicy<DeletionKind> = {
  kind: "retention",
  effect: "deletes",
  subject: "logs",
  filters: [
    {
      path: "retention_in_days",
      name: "age",
      operator: "atLeast",
      matchesAll: true,
      unsetValues: [0],
      defaultValue: 30,
    },
    { path: "total_retention_in_days", name: "age", operator: "atLeast", matchesAll: true, unsetValues: [0] },
  ],
};

export const AZURERM_DELETIONS: PolicyTable<DeletionKind> = {
  azurerm_application_insights: defineRetention("retention_in_days"),
  azurerm_container_registry: { policies: [defineLimit("expiry", "retention_policy_in_days")] },
  azurerm_cosmosdb_cassandra_table: { policies: [...COSMOS_TTLS, defineColumns("schema.column")] },
  azurerm_cosmosdb_gremlin_graph: { policies: COSMOS_TTLS },
  azurerm_cosmosdb_mongo_collection: { policies: [defineLimit("expiry", "default_ttl_seconds"), ANALYTICAL_TTL] },
  azurerm_cosmosdb_sql_container: { policies: COSMOS_TTLS },
  azurerm_eventgrid_namespace_topic: defineRetention("event_retention_in_days"),
  azurerm_eventhub: {
    policies: [
      defineLimit("retention", "message_retention", { name: "hours", scale: HOURS_PER_DAY }),
      defineLimit("retention", "retention_description.retention_time_in_hours", { name: "hours" }),
    ],
  },
  azurerm_iothub: defineRetention("event_hub_retention_in_days"),
  azurerm_kusto_database: defineRetention("soft_delete_period"),
  azurerm_log_analytics_workspace: defineRetention("retention_in_days"),
  azurerm_log_analytics_workspace_table: { policies: [LOG_TABLE] },
  azurerm_log_analytics_workspace_table_custom_log: { policies: [LOG_TABLE] },
  azurerm_mssql_database_extended_auditing_policy: defineRetention("retention_in_days"),
  azurerm_mssql_server_extended_auditing_policy: defineRetention("retention_in_days"),
  azurerm_network_watcher_flow_log: {
    policies: [
      { ...defineLimit("retention", "retention_policy.days"), activeIf: { "retention_policy.enabled": ENABLED } },
    ],
  },
  azurerm_servicebus_queue: { policies: [defineLimit("expiry", "default_message_ttl")] },
  azurerm_servicebus_subscription: { policies: [defineLimit("expiry", "default_message_ttl")] },
  azurerm_servicebus_topic: { policies: [defineLimit("expiry", "default_message_ttl")] },
  azurerm_storage_account: defineRetention("blob_properties.change_feed_retention_in_days"),
  azurerm_storage_management_policy: {
    policies: [BLOBS],
    target: { types: ["azurerm_storage_account"], keys: { storage_account_id: "id" } },
  },
  azurerm_synapse_sql_pool_extended_auditing_policy: defineRetention("retention_in_days"),
  azurerm_synapse_workspace_extended_auditing_policy: defineRetention("retention_in_days"),
};
