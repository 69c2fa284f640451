import { S3_BUCKET } from "./aws.ts";
import {
  type RetentionCondition,
  ENABLED,
  type PathPattern,
  type RetentionPolicy,
  type PolicyTable,
  type ResourcePolicies,
  type SafeguardKind,
} from "./policy.ts";

type Safeguard = RetentionPolicy<SafeguardKind>;

/** A safeguard that is in force while the value at `path` matches `pattern`. */
const defineSwitch = (kind: SafeguardKind, path: PathPattern, pattern = ENABLED): Safeguard => ({
  kind,
  effect: "keeps",
  subject: path,
  activeIf: { [path]: pattern },
});

/** A safeguard that is in force unless the value at `path` is on. */
const defineOptOut = (kind: SafeguardKind, path: PathPattern): Safeguard => ({
  kind,
  effect: "keeps",
  subject: path,
  inactiveIf: { [path]: ENABLED },
});

/** A safeguard whose strength is the period or the count at `path`. With 0, it is off. */
function definePeriod(kind: SafeguardKind, path: PathPattern, options: Partial<RetentionCondition> = {}): Safeguard {
  const limit: RetentionCondition = { path, operator: "atMost", ...options };
  return { kind, effect: "keeps", subject: path, inactiveIf: { [path]: /^(PT)?0s?$/i }, limits: [limit] };
}

const defineBackupRetention = (...paths: PathPattern[]): ResourcePolicies<SafeguardKind> => ({
  policies: paths.map((path) => definePeriod("backup retention", path)),
});

/** An attribute name that means the same safeguard in any provider. */
export interface SafeguardConvention {
  /** Matches the attribute's name, or its block's name and its own, joined by a dot. */
  readonly pattern: RegExp;
  readonly definePolicy: (path: PathPattern) => Safeguard;
}

export const SAFEGUARD_CONVENTIONS: readonly SafeguardConvention[] = [
  {
    pattern: /^(enable_|is_)?(deletion|delete|termination|drop)_protect(ion|ed)(_enabled|_state|\.enabled)?$/,
    definePolicy: (path) => defineSwitch("deletion protection", path),
  },
  {
    pattern: /^(disable_api_termination|skip_destroy|retain_on_delete|archive_on_destroy)$/,
    definePolicy: (path) => defineSwitch("deletion protection", path),
  },
  {
    pattern: /^deletion_policy$/,
    definePolicy: (path) => defineSwitch("deletion protection", path, /^(PREVENT|ABANDON)$/),
  },
  { pattern: /^deletion_allowed$/, definePolicy: (path) => defineOptOut("deletion protection", path) },
  {
    pattern: /^(force_destroy|delete_contents_on_destroy)$/,
    definePolicy: (path) => defineOptOut("protection against forced deletion", path),
  },
  { pattern: /^purge_protection(_enabled)?$/, definePolicy: (path) => defineSwitch("purge protection", path) },
  {
    pattern: /^(backups|(\w+_)?backups?(_retention|_config|_configuration|_policy)?[._]enabled|enable_backups?)$/,
    definePolicy: (path) => defineSwitch("backups", path),
  },
  { pattern: /^retain_backups_on_delete$/, definePolicy: (path) => defineSwitch("backups", path) },
  { pattern: /^delete_automated_backups$/, definePolicy: (path) => defineOptOut("backups", path) },
  {
    pattern: /^((\w+_)?(backup|snapshot)_retention_(period|limit|(period_)?(in_)?days)|retained_backups|\w+s_to_keep)$/,
    definePolicy: (path) => definePeriod("backup retention", path),
  },
  {
    pattern: /^(point_in_time_recovery|pitr)([._](enabled|enablement|status))?$/,
    definePolicy: (path) => defineSwitch("point-in-time recovery", path),
  },
  {
    pattern: /^(enable_)?versioning([._]enabled)?$/,
    definePolicy: (path) => ({ ...defineSwitch("versioning", path), subject: "versioning" }),
  },
  { pattern: /^skip_final_(snapshot|backup)$/, definePolicy: (path) => defineOptOut("final snapshot", path) },
  { pattern: /^final_snapshot$/, definePolicy: (path) => defineSwitch("final snapshot", path) },
  {
    pattern: /^(recovery|deletion)_window_in_days$/,
    definePolicy: (path) => definePeriod("recovery window", path, { defaultValue: 30 }),
  },
  {
    pattern: /^(recovery_(window|period)|soft_delete_retention)_(in_)?days$/,
    definePolicy: (path) => definePeriod("recovery window", path),
  },
  { pattern: /^soft_delete(_enabled)?$/, definePolicy: (path) => defineSwitch("recovery window", path) },
];

const FORCE_DELETE = { policies: [defineOptOut("protection against forced deletion", "force_delete")] };

/** These types take a final snapshot only if it has a name. */
const defineNamedSnapshot = (path: PathPattern): ResourcePolicies<SafeguardKind> => ({
  policies: [defineSwitch("final snapshot", path, /./)],
});

const AZURE_BACKUP_COUNTS = defineBackupRetention(
  ...["daily", "weekly", "monthly", "yearly"].map((period) => `retention_${period}.count`),
);

const AZURE_LONG_TERM_RETENTION = ["weekly", "monthly", "yearly"].map(
  (period) => `long_term_retention_policy.${period}_retention`,
);

/** A safeguard that is in force for as long as the resource exists. */
const defineExistence = (kind: SafeguardKind): Safeguard => ({ kind, effect: "keeps", subject: kind });

/** The safeguards that no convention covers. */
export const SAFEGUARDS: PolicyTable<SafeguardKind> = {
  aws_backup_plan: {
    policies: [
      {
        kind: "backup retention",
        effect: "keeps",
        subject: "backups",
        rules: "rule",
        filters: [{ path: "lifecycle.delete_after", operator: "atMost", unsetValues: [0] }],
      },
    ],
  },
  aws_dlm_lifecycle_policy: {
    policies: [
      defineSwitch("backups", "state"),
      definePeriod("backup retention", "policy_details.schedule.retain_rule.count"),
    ],
  },
  aws_ecr_repository: FORCE_DELETE,
  aws_efs_backup_policy: {
    policies: [defineSwitch("backups", "backup_policy.status")],
    target: { types: ["aws_efs_file_system"], keys: { file_system_id: "id" } },
  },
  aws_elasticache_cluster: defineNamedSnapshot("final_snapshot_identifier"),
  aws_elasticache_replication_group: defineNamedSnapshot("final_snapshot_identifier"),
  aws_lightsail_bucket: FORCE_DELETE,
  aws_memorydb_cluster: defineNamedSnapshot("final_snapshot_name"),
  aws_s3_bucket: { policies: [{ ...defineSwitch("versioning", "versioning.enabled"), subject: "versioning" }] },
  aws_s3_bucket_versioning: {
    policies: [{ ...defineSwitch("versioning", "versioning_configuration.status"), subject: "versioning" }],
    target: S3_BUCKET,
  },

  azurerm_backup_policy_file_share: AZURE_BACKUP_COUNTS,
  azurerm_backup_policy_vm: AZURE_BACKUP_COUNTS,
  azurerm_backup_protected_file_share: {
    policies: [defineExistence("backups")],
    target: { types: ["azurerm_storage_share"], keys: { source_file_share_name: "name" } },
  },
  azurerm_backup_protected_vm: { policies: [defineExistence("backups")], target: { keys: { source_vm_id: "id" } } },
  azurerm_cosmosdb_account: defineBackupRetention("backup.retention_in_hours"),
  azurerm_management_lock: { policies: [defineExistence("deletion protection")], target: { keys: { scope: "id" } } },
  azurerm_mssql_database: defineBackupRetention(
    "short_term_retention_policy.retention_days",
    ...AZURE_LONG_TERM_RETENTION,
  ),
  azurerm_mssql_managed_database: defineBackupRetention("short_term_retention_days", ...AZURE_LONG_TERM_RETENTION),
  azurerm_storage_account: {
    policies: [
      "blob_properties.delete_retention_policy.days",
      "blob_properties.container_delete_retention_policy.days",
      "share_properties.retention_policy.days",
    ].map((path) => definePeriod("recovery window", path)),
  },

  google_alloydb_cluster: defineBackupRetention(
    "automated_backup_policy.quantity_based_retention.count",
    "automated_backup_policy.time_based_retention.retention_period",
  ),
  google_backup_dr_backup_vault: FORCE_DELETE,
  google_bigquery_dataset: { policies: [definePeriod("recovery window", "max_time_travel_hours")] },
  google_bigtable_table: defineBackupRetention("automated_backup_policy.retention_period"),
  google_compute_resource_policy: defineBackupRetention("snapshot_schedule_policy.retention_policy.max_retention_days"),
  google_firestore_backup_schedule: {
    ...defineBackupRetention("retention"),
    target: { types: ["google_firestore_database"], keys: { database: "name" } },
  },
  google_gke_backup_backup_plan: defineBackupRetention("retention_policy.backup_retain_days"),
  google_memorystore_instance: defineBackupRetention("automated_backup_config.retention"),
  google_redis_cluster: defineBackupRetention("automated_backup_config.retention"),
  google_secret_manager_secret: { policies: [definePeriod("recovery window", "version_destroy_ttl")] },
  google_spanner_backup_schedule: {
    ...defineBackupRetention("retention_duration"),
    target: { types: ["google_spanner_database"], keys: { instance: "instance", database: "name" } },
  },
  google_spanner_database: { policies: [definePeriod("recovery window", "version_retention_period")] },
  google_sql_database_instance: defineBackupRetention("settings.backup_configuration.transaction_log_retention_days"),
  google_storage_bucket: {
    policies: [
      definePeriod("recovery window", "soft_delete_policy.retention_duration_seconds"),
      definePeriod("deletion protection", "retention_policy.retention_period"),
    ],
  },
};
