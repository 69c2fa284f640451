import type { DataHolders } from "./metadata.ts";

// Not listed, as a destroy leaves their data in place: `google_kms_key_ring`, `google_container_registry`,
// `google_app_engine_application`, `google_firebase_storage_bucket`, and a cluster's members (`google_alloydb_instance`).
export const GOOGLE_DATA_HOLDERS: DataHolders = {
  provider: "google",
  types: [
    // Databases and tables
    "google_alloydb_cluster",
    "google_apigee_environment_keyvaluemaps",
    "google_apigee_instance",
    "google_biglake_catalog",
    "google_biglake_database",
    "google_biglake_iceberg_catalog",
    "google_biglake_iceberg_table",
    "google_bigquery_dataset",
    "google_bigquery_table",
    "google_bigtable_instance",
    "google_bigtable_table",
    "google_chronicle_data_table",
    "google_dataproc_metastore_service",
    "google_firebase_database_instance",
    "google_firestore_database",
    "google_healthcare_consent_store",
    "google_healthcare_dataset",
    "google_healthcare_dicom_store",
    "google_healthcare_fhir_store",
    "google_healthcare_hl7_v2_store",
    "google_looker_instance",
    "google_memorystore_instance",
    "google_oracle_database_autonomous_database",
    "google_oracle_database_cloud_vm_cluster",
    "google_oracle_database_db_system",
    "google_oracle_database_exadb_vm_cluster",
    "google_oracle_database_exascale_db_storage_vault",
    "google_redis_cluster",
    "google_redis_instance",
    "google_spanner_database",
    "google_spanner_instance",
    "google_sql_database",
    "google_sql_database_instance",
    "google_vertex_ai_dataset",
    "google_vertex_ai_feature_online_store",
    "google_vertex_ai_featurestore",
    "google_vertex_ai_featurestore_entitytype",
    "google_vertex_ai_featurestore_entitytype_feature",
    "google_vertex_ai_metadata_store",
    "google_vertex_ai_rag_engine_config",

    // Search indexes
    "google_discovery_engine_data_connector",
    "google_discovery_engine_data_store",
    "google_vector_search_collection",
    "google_vertex_ai_index",
    "google_vertex_ai_rag_corpus",

    // Directories of users
    "google_active_directory_domain",
    "google_identity_platform_tenant",

    // Buckets
    "google_storage_bucket",
    "google_storage_folder",

    // Volumes and file systems
    "google_compute_disk",
    "google_compute_region_disk",
    "google_filestore_instance",
    "google_lustre_instance",
    "google_netapp_volume",
    "google_parallelstore_instance",

    // Registries and repositories
    "google_artifact_registry_repository",
    "google_dataform_repository",
    "google_secure_source_manager_instance",
    "google_secure_source_manager_repository",
    "google_sourcerepo_repository",

    // Keys and secrets. A key's version is the key material, which no apply can make again.
    "google_kms_crypto_key",
    "google_kms_crypto_key_version",
    "google_privateca_certificate_authority",
    "google_secret_manager_regional_secret",
    "google_secret_manager_secret",

    // Logs and metrics
    "google_logging_project_bucket_config",
    "google_monitoring_metric_descriptor",
    "google_vertex_ai_tensorboard",

    // Queues and streams. Pub/Sub keeps waiting messages in the subscription; Kafka and Pub/Sub Lite, in the topic.
    "google_cloud_tasks_queue",
    "google_managed_kafka_cluster",
    "google_managed_kafka_topic",
    "google_pubsub_lite_topic",
    "google_pubsub_subscription",

    // DNS zones
    "google_dns_managed_zone",

    // Backups and snapshots
    "google_alloydb_backup",
    "google_backup_dr_backup_vault",
    "google_bigtable_backup",
    "google_compute_instant_snapshot",
    "google_compute_machine_image",
    "google_compute_region_instant_snapshot",
    "google_compute_snapshot",
    "google_filestore_backup",
    "google_filestore_snapshot",
    "google_netapp_backup",
    "google_netapp_backup_vault",
    "google_netapp_volume_snapshot",

    // Containers whose contents are deleted with them
    "google_apigee_organization",
    "google_project",
    "google_vmwareengine_private_cloud",

    // Workspaces and applications that store what their users create
    "google_colab_runtime",
    "google_composer_environment",
    "google_data_fusion_instance",
    "google_dialogflow_agent",
    "google_dialogflow_cx_agent",
    "google_document_ai_processor",
    "google_notebooks_instance",
    "google_notebooks_runtime",
    "google_workbench_instance",
    "google_workstations_workstation",
  ],
  typesWhen: {
    // An apply builds any other image again from its source.
    google_compute_image: [{ source_disk: true }],
  },
  emptyWhen: {
    google_alloydb_cluster: [{ cluster_type: /^SECONDARY$/ }],
    google_artifact_registry_repository: [{ mode: /^(REMOTE|VIRTUAL)_REPOSITORY$/ }],
    google_bigquery_dataset: [{ external_dataset_reference: true }],
    google_bigquery_table: [{ type: /^(VIEW|MATERIALIZED_VIEW|EXTERNAL)$/ }],
    google_dns_managed_zone: [{ forwarding_config: true }, { peering_config: true }],
    google_memorystore_instance: [{ "cross_instance_replication_config.instance_role": /^SECONDARY$/ }],
    google_redis_cluster: [{ "cross_cluster_replication_config.cluster_role": /^SECONDARY$/ }],
    google_sql_database_instance: [
      { instance_type: /^READ_(REPLICA|POOL)_INSTANCE$/ },
      // Old provider versions have no `instance_type`.
      { instance_type: false, master_instance_name: true },
    ],
  },
  retainedWhen: {
    "google_*": [{ deletion_policy: /^ABANDON$/ }],
    // The built-in buckets cannot be deleted.
    google_logging_project_bucket_config: [{ bucket_id: /^_(Default|Required)$/ }],
  },
};
