import type { DataHolders } from "./metadata.ts";

// Not listed, as a destroy leaves their data in place: `azurerm_log_analytics_workspace_table`, which only sets a
// table's retention, and a cluster's members. Nor are pools, which must be empty to be deleted.
export const AZURERM_DATA_HOLDERS: DataHolders = {
  provider: "azurerm",
  types: [
    // Databases and tables
    "azurerm_app_configuration",
    "azurerm_confidential_ledger",
    "azurerm_cosmosdb_account",
    "azurerm_cosmosdb_cassandra_cluster",
    "azurerm_cosmosdb_cassandra_datacenter",
    "azurerm_cosmosdb_cassandra_keyspace",
    "azurerm_cosmosdb_cassandra_table",
    "azurerm_cosmosdb_gremlin_database",
    "azurerm_cosmosdb_gremlin_graph",
    "azurerm_cosmosdb_mongo_collection",
    "azurerm_cosmosdb_mongo_database",
    "azurerm_cosmosdb_postgresql_cluster",
    "azurerm_cosmosdb_sql_container",
    "azurerm_cosmosdb_sql_database",
    "azurerm_cosmosdb_table",
    "azurerm_digital_twins_instance",
    "azurerm_fluid_relay_server",
    "azurerm_healthcare_dicom_service",
    "azurerm_healthcare_fhir_service",
    "azurerm_healthcare_service",
    "azurerm_kusto_cluster",
    "azurerm_kusto_database",
    "azurerm_managed_redis",
    "azurerm_maps_creator",
    "azurerm_mariadb_database",
    "azurerm_mariadb_server",
    "azurerm_mongo_cluster",
    "azurerm_mssql_database",
    "azurerm_mssql_managed_database",
    "azurerm_mssql_managed_instance",
    "azurerm_mssql_server",
    "azurerm_mysql_database",
    "azurerm_mysql_flexible_database",
    "azurerm_mysql_flexible_server",
    "azurerm_mysql_server",
    "azurerm_oracle_autonomous_database",
    "azurerm_oracle_autonomous_database_clone_from_backup",
    "azurerm_oracle_autonomous_database_clone_from_database",
    "azurerm_oracle_cloud_vm_cluster",
    "azurerm_oracle_exascale_database_storage_vault",
    "azurerm_postgresql_database",
    "azurerm_postgresql_flexible_server",
    "azurerm_postgresql_flexible_server_database",
    "azurerm_postgresql_server",
    "azurerm_redis_cache",
    "azurerm_redis_enterprise_cluster",
    "azurerm_redis_enterprise_database",
    "azurerm_sql_database",
    "azurerm_sql_managed_database",
    "azurerm_sql_managed_instance",
    "azurerm_sql_server",
    "azurerm_storage_table",
    "azurerm_synapse_sql_pool",

    // Search indexes
    "azurerm_elastic_cloud_elasticsearch",
    "azurerm_search_service",

    // Directories of users and devices
    "azurerm_aadb2c_directory",
    "azurerm_active_directory_domain_service",
    "azurerm_iotcentral_application",
    "azurerm_iothub",
    "azurerm_iothub_dps",
    "azurerm_notification_hub",
    "azurerm_notification_hub_namespace",

    // Buckets
    "azurerm_data_lake_store",
    "azurerm_storage_account",
    "azurerm_storage_container",
    "azurerm_storage_data_lake_gen2_filesystem",
    "azurerm_storage_data_lake_gen2_path",

    // Volumes and file systems
    "azurerm_elastic_san",
    "azurerm_elastic_san_volume",
    "azurerm_elastic_san_volume_group",
    "azurerm_managed_disk",
    "azurerm_managed_lustre_file_system",
    "azurerm_netapp_volume",
    "azurerm_netapp_volume_group_oracle",
    "azurerm_netapp_volume_group_sap_hana",
    "azurerm_qumulo_file_system",
    "azurerm_stack_hci_virtual_hard_disk",
    "azurerm_storage_share",
    "azurerm_virtual_machine_implicit_data_disk_from_source",

    // Registries
    "azurerm_container_registry",

    // Keys and secrets
    "azurerm_dedicated_hardware_security_module",
    "azurerm_key_vault",
    "azurerm_key_vault_certificate",
    "azurerm_key_vault_key",
    "azurerm_key_vault_managed_hardware_security_module",
    "azurerm_key_vault_managed_hardware_security_module_key",
    "azurerm_key_vault_secret",

    // Logs and metrics
    "azurerm_application_insights",
    "azurerm_iot_time_series_insights_standard_environment",
    "azurerm_log_analytics_workspace",
    "azurerm_log_analytics_workspace_table_custom_log",
    "azurerm_monitor_workspace",

    // Queues and streams. Service Bus keeps a topic's waiting messages in its subscriptions.
    "azurerm_eventgrid_namespace",
    "azurerm_eventgrid_namespace_topic",
    "azurerm_eventhub",
    "azurerm_eventhub_namespace",
    "azurerm_hdinsight_kafka_cluster",
    "azurerm_servicebus_namespace",
    "azurerm_servicebus_queue",
    "azurerm_servicebus_subscription",
    "azurerm_storage_queue",

    // DNS zones
    "azurerm_dns_zone",
    "azurerm_private_dns_zone",

    // Backups and snapshots. A protected item's recovery points are deleted with it.
    "azurerm_backup_protected_file_share",
    "azurerm_backup_protected_vm",
    "azurerm_data_protection_backup_instance_blob_storage",
    "azurerm_data_protection_backup_instance_data_lake_storage",
    "azurerm_data_protection_backup_instance_disk",
    "azurerm_data_protection_backup_instance_kubernetes_cluster",
    "azurerm_data_protection_backup_instance_mysql_flexible_server",
    "azurerm_data_protection_backup_instance_postgresql",
    "azurerm_data_protection_backup_instance_postgresql_flexible_server",
    "azurerm_data_protection_backup_vault",
    "azurerm_netapp_backup_vault",
    "azurerm_netapp_snapshot",
    "azurerm_oracle_autonomous_database_backup",
    "azurerm_postgresql_flexible_server_backup",
    "azurerm_recovery_services_vault",
    "azurerm_snapshot",
    "azurerm_virtual_machine_restore_point",
    "azurerm_virtual_machine_restore_point_collection",

    // Containers whose contents are deleted with them
    "azurerm_ai_foundry",
    "azurerm_ai_foundry_project",
    "azurerm_cognitive_account_project",
    "azurerm_dashboard_grafana",
    "azurerm_databricks_workspace",
    "azurerm_dev_test_lab",
    "azurerm_healthcare_workspace",
    "azurerm_machine_learning_compute_instance",
    "azurerm_machine_learning_workspace",
    "azurerm_purview_account",
    "azurerm_resource_group",
    "azurerm_subscription",
    "azurerm_synapse_workspace",
    "azurerm_video_indexer_account",
    "azurerm_vmware_private_cloud",
  ],
  typesWhen: {
    // An apply builds any other image again from its source.
    azurerm_image: [{ source_virtual_machine_id: true }],
  },
  emptyWhen: {
    // A promoted flexible server keeps `create_mode = "Replica"`; only `replication_role` changes.
    "azurerm_*_flexible_server": [
      { replication_role: /^Replica$/ },
      { create_mode: /^Replica$/, replication_role: false },
    ],
    azurerm_mariadb_server: [{ create_mode: /^Replica$/ }],
    azurerm_mysql_server: [{ create_mode: /^Replica$/ }],
    azurerm_postgresql_server: [{ create_mode: /^Replica$/ }],
    // `create_mode` stays after a failover, whereas `secondary_type` is refreshed.
    azurerm_mssql_database: [{ create_mode: /Secondary$/, secondary_type: true }],
  },
};
