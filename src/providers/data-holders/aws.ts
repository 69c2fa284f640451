import type { DataHolders } from "./metadata.ts";

// Not listed, as their data lives elsewhere: a cluster's members and replicas (`aws_rds_cluster_instance`,
// `aws_kms_replica_key`), global clusters, external tables (`aws_glue_catalog_table`), Firehose and
// `aws_s3files_file_system`.
// Nor is what an apply writes again from the source, such as `aws_ssm_parameter` and `aws_s3_object`.
export const AWS_DATA_HOLDERS: DataHolders = {
  provider: "aws",
  contentArguments: { aws_ssm_parameter: ["value", "insecure_value"] },
  types: [
    // Databases and tables
    "aws_athena_database",
    "aws_bedrockagentcore_memory",
    "aws_cloudfront_key_value_store",
    "aws_customerprofiles_domain",
    "aws_datazone_domain",
    "aws_db_instance",
    "aws_detective_graph",
    "aws_docdb_cluster",
    "aws_docdbelastic_cluster",
    "aws_dsql_cluster",
    "aws_dynamodb_table",
    "aws_elasticache_replication_group",
    "aws_elasticache_serverless_cache",
    "aws_finspace_kx_database",
    "aws_finspace_kx_environment",
    "aws_glue_catalog_database",
    "aws_keyspaces_keyspace",
    "aws_keyspaces_table",
    "aws_lightsail_database",
    "aws_location_geofence_collection",
    "aws_location_tracker",
    "aws_memorydb_cluster",
    "aws_neptune_cluster",
    "aws_neptunegraph_graph",
    "aws_odb_cloud_autonomous_vm_cluster",
    "aws_odb_cloud_vm_cluster",
    "aws_pinpoint_app",
    "aws_pinpointsmsvoicev2_opt_out_list",
    "aws_qldb_ledger",
    "aws_rds_cluster",
    "aws_redshift_cluster",
    "aws_redshiftserverless_namespace",
    "aws_s3tables_table",
    "aws_sagemaker_feature_group",
    "aws_sesv2_contact_list",
    "aws_simpledb_domain",
    "aws_swf_domain",
    "aws_timestreaminfluxdb_db_cluster",
    "aws_timestreaminfluxdb_db_instance",
    "aws_timestreamwrite_database",
    "aws_timestreamwrite_table",
    "aws_verifiedpermissions_policy_store",

    // Search indexes
    "aws_cloudsearch_domain",
    "aws_elasticsearch_domain",
    "aws_kendra_index",
    "aws_opensearch_domain",
    "aws_opensearchserverless_collection",
    "aws_qbusiness_application",
    "aws_rekognition_collection",
    "aws_s3vectors_index",

    // Directories of users
    "aws_cognito_identity_pool",
    "aws_cognito_user_pool",
    "aws_directory_service_directory",
    "aws_workmail_organization",
    "aws_workmail_user",

    // Buckets
    "aws_glacier_vault",
    "aws_lightsail_bucket",
    "aws_media_store_container",
    "aws_s3_bucket",
    "aws_s3_directory_bucket",
    "aws_s3control_bucket",
    "aws_s3tables_table_bucket",
    "aws_s3vectors_vector_bucket",

    // Volumes and file systems
    "aws_ebs_volume",
    "aws_ebs_volume_copy",
    "aws_efs_file_system",
    "aws_fsx_lustre_file_system",
    "aws_fsx_ontap_file_system",
    "aws_fsx_ontap_storage_virtual_machine",
    "aws_fsx_ontap_volume",
    "aws_fsx_openzfs_file_system",
    "aws_fsx_openzfs_volume",
    "aws_fsx_windows_file_system",
    "aws_lightsail_disk",
    "aws_storagegateway_cached_iscsi_volume",

    // Registries and repositories
    "aws_codeartifact_domain",
    "aws_codeartifact_repository",
    "aws_codecatalyst_project",
    "aws_codecatalyst_source_repository",
    "aws_codecommit_repository",
    "aws_dataexchange_data_set",
    "aws_dataexchange_revision",
    "aws_dataexchange_revision_assets",
    "aws_ecr_repository",
    "aws_ecrpublic_repository",
    "aws_glue_registry",
    "aws_sagemaker_model_package_group",

    // Keys and secrets
    "aws_acmpca_certificate_authority",
    "aws_cloudhsm_v2_cluster",
    "aws_kms_external_key",
    "aws_kms_key",
    "aws_paymentcryptography_key",
    "aws_secretsmanager_secret",

    // Logs and metrics
    "aws_cloudtrail_event_data_store",
    "aws_cloudwatch_event_archive",
    "aws_cloudwatch_log_group",
    "aws_cloudwatch_log_stream",
    "aws_prometheus_workspace",
    "aws_securitylake_data_lake",

    // Queues and streams
    "aws_kinesis_stream",
    "aws_kinesis_video_stream",
    "aws_mq_broker",
    "aws_msk_cluster",
    "aws_msk_serverless_cluster",
    "aws_msk_topic",
    "aws_sqs_queue",

    // DNS zones
    "aws_lightsail_domain",
    "aws_route53_zone",
    "aws_route53domains_domain",

    // Backups and snapshots
    "aws_ami",
    "aws_ami_copy",
    "aws_ami_from_instance",
    "aws_backup_logically_air_gapped_vault",
    "aws_backup_vault",
    "aws_db_cluster_snapshot",
    "aws_db_instance_automated_backups_replication",
    "aws_db_snapshot",
    "aws_db_snapshot_copy",
    "aws_docdb_cluster_snapshot",
    "aws_ebs_snapshot",
    "aws_ebs_snapshot_copy",
    "aws_ebs_snapshot_import",
    "aws_fsx_backup",
    "aws_fsx_openzfs_snapshot",
    "aws_kinesisanalyticsv2_application_snapshot",
    "aws_memorydb_snapshot",
    "aws_neptune_cluster_snapshot",
    "aws_rds_cluster_snapshot_copy",
    "aws_redshift_cluster_snapshot",
    "aws_redshiftserverless_snapshot",

    // Trained models
    "aws_bedrock_custom_model",
    "aws_rekognition_project",

    // Workspaces and applications that store what their users create
    "aws_cloud9_environment_ec2",
    "aws_codecatalyst_dev_environment",
    "aws_connect_instance",
    "aws_grafana_workspace",
    "aws_mwaa_environment",
    "aws_organizations_account",
    "aws_quicksight_account_subscription",
    "aws_quicksight_namespace",
    "aws_sagemaker_mlflow_app",
    "aws_sagemaker_mlflow_tracking_server",
    "aws_sagemaker_notebook_instance",
    "aws_sagemaker_space",
    "aws_workspaces_workspace",
  ],
  typesWhen: {
    aws_cloudcontrolapi_resource: [
      {
        type_name:
          /^AWS::(S3::Bucket|DynamoDB::(Global)?Table|RDS::DB(Cluster|Instance)|EC2::Volume|EFS::FileSystem|ECR::Repository|KMS::Key|Logs::LogGroup|SQS::Queue|SecretsManager::Secret)$/,
      },
    ],
    // Otherwise it is Memcached, or a member of a replication group.
    aws_elasticache_cluster: [{ engine: /^(redis|valkey)$/, replication_group_id: false }],
  },
  emptyWhen: {
    // A refresh clears the source of a replica that was promoted.
    aws_db_instance: [{ replicate_source_db: true }],
    aws_neptune_cluster: [{ replication_source_identifier: true }],
    aws_rds_cluster: [{ replication_source_identifier: true }],
    aws_glue_catalog_database: [{ target_database: true }, { federated_database: true }],
  },
  retainedWhen: {
    "aws_*": [{ skip_destroy: true }],
    aws_organizations_account: [{ close_on_deletion: false }],
  },
};
