import {
  type RetentionCondition,
  defineColumns,
  defineLimit,
  defineRetention,
  type DeletionKind,
  ENABLED,
  type RetentionPolicy,
  type PolicyTable,
  type ResourcePolicies,
  SECONDS_PER_DAY,
} from "./policy.ts";

const defineMinimum = (path: string): RetentionCondition => ({ path, operator: "atLeast", unsetValues: [0] });

const BUCKET_OBJECTS: RetentionPolicy<DeletionKind> = {
  kind: "expiry",
  effect: "deletes",
  subject: "objects",
  rules: "lifecycle_rule",
  activeIf: { "action.type": /^Delete$/ },
  filters: [
    ...["age", "days_since_custom_time", "days_since_noncurrent_time", "num_newer_versions"].map((name) =>
      defineMinimum(`condition.${name}`),
    ),
    { path: "condition.created_before", operator: "atMost" },
    { path: "condition.custom_time_before", operator: "atMost" },
    { path: "condition.noncurrent_time_before", operator: "atMost" },
    { path: "condition.matches_prefix", operator: "prefix" },
    { path: "condition.matches_suffix", operator: "suffix" },
    { path: "condition.matches_storage_class", operator: "equals" },
    { path: "condition.with_state", operator: "equals", unsetValues: ["ANY"] },
  ],
};

const CLEANUP_POLICY = {
  subject: "artifacts",
  rules: "cleanup_policies",
  filters: [
    { path: "condition.older_than", operator: "atLeast", unsetValues: ["0s"] },
    { path: "condition.newer_than", operator: "atMost", unsetValues: ["0s"] },
    { path: "condition.tag_state", operator: "equals", unsetValues: ["ANY"] },
    { path: "condition.tag_prefixes", operator: "prefix" },
    { path: "condition.version_name_prefixes", operator: "prefix" },
    { path: "condition.package_name_prefixes", name: "packages", operator: "prefix" },
    { path: "most_recent_versions.package_name_prefixes", name: "packages", operator: "prefix" },
    { path: "most_recent_versions.keep_count", operator: "atMost" },
  ],
} satisfies Partial<RetentionPolicy>;

const BIGTABLE_CELLS = {
  kind: "expiry",
  effect: "deletes",
  subject: "cells",
  intersectsIf: { mode: /^intersection$/i },
} satisfies RetentionPolicy<DeletionKind>;

/** Indexes, views and constraints contain no data of their own. `DROP name` is short for `DROP COLUMN name`. */
const DELETING_STATEMENT = new RegExp(
  [
    String.raw`\bDROP\s+(TABLE|COLUMN|CHANGE\s+STREAM)\b`,
    String.raw`\bALTER\s+TABLE\s+\S+\s+DROP\s+(?!\s|(CONSTRAINT|SYNONYM|ROW\s+DELETION|TTL)\b)`,
    String.raw`\b(ADD|REPLACE|ALTER)\s+(ROW\s+DELETION\s+POLICY|TTL\s+INTERVAL)\b`,
  ].join("|"),
  "i",
);

const LOG_RETENTION = defineLimit("retention", "retention_days", { defaultValue: 30 });

/** The `_Default` bucket exists before its resource does. `parentKeys` identifies its project or folder. */
const defineLogBucket = (parentType: string, parentKeys: Record<string, string>): ResourcePolicies<DeletionKind> => ({
  policies: [LOG_RETENTION],
  target: { types: [parentType], keys: parentKeys, appliesIf: { bucket_id: /^_Default$/ } },
});

const SECRET_EXPIRY = { policies: [defineLimit("expiry", "ttl"), defineLimit("expiry", "expire_time")] };

export const GOOGLE_DELETIONS: PolicyTable<DeletionKind> = {
  google_artifact_registry_repository: {
    policies: [
      {
        ...CLEANUP_POLICY,
        kind: "expiry",
        effect: "deletes",
        inactiveIf: { "/cleanup_policy_dry_run": ENABLED },
        activeIf: { action: /^DELETE$/ },
      },
      { ...CLEANUP_POLICY, kind: "exemption", effect: "keeps", isExemption: true, activeIf: { action: /^KEEP$/ } },
    ],
  },
  // A dataset's default expirations are not listed, as they apply only to new tables.
  google_bigquery_table: {
    policies: [
      defineColumns("schema"),
      defineLimit("expiry", "expiration_time"),
      defineLimit("expiry", "time_partitioning.expiration_ms"),
    ].map((policy) => ({ ...policy, inactiveIf: { "/type": /VIEW$|^EXTERNAL$/ } })),
  },
  google_bigtable_gc_policy: {
    policies: [
      {
        ...BIGTABLE_CELLS,
        limits: [
          { ...defineMinimum("max_age.days"), name: "max_age", scale: SECONDS_PER_DAY },
          { ...defineMinimum("max_age.duration"), name: "max_age" },
          { ...defineMinimum("max_version.number"), name: "max_version" },
        ],
      },
      {
        ...BIGTABLE_CELLS,
        rules: "gc_rules",
        nestedRules: "rules",
        limits: [defineMinimum("max_age"), defineMinimum("max_version")],
      },
    ],
    target: {
      types: ["google_bigtable_table"],
      keys: { instance_name: "instance_name", table: "name", column_family: "column_family.family" },
    },
  },
  google_bigtable_table: {
    policies: [
      {
        kind: "column family",
        effect: "keeps",
        subject: "column families",
        rules: "column_family",
        filters: [{ path: "family", operator: "equals" }],
      },
    ],
  },
  google_chronicle_data_table: { policies: [defineLimit("expiry", "row_time_to_live")] },
  google_firestore_field: {
    policies: [
      {
        kind: "expiry",
        effect: "deletes",
        subject: "documents",
        rules: "ttl_config",
        filters: [
          { path: "/collection", operator: "equals" },
          { path: "/field", operator: "equals" },
        ],
      },
    ],
    target: { types: ["google_firestore_database"], keys: { database: "name" } },
  },
  google_logging_billing_account_bucket_config: { policies: [LOG_RETENTION] },
  google_logging_folder_bucket_config: defineLogBucket("google_folder", { folder: "name" }),
  google_logging_organization_bucket_config: { policies: [LOG_RETENTION] },
  google_logging_project_bucket_config: defineLogBucket("google_project", { project: "project_id" }),
  google_pubsub_lite_topic: defineRetention("retention_config.period", "retention_config.per_partition_bytes"),
  google_pubsub_subscription: {
    policies: [defineLimit("retention", "message_retention_duration", { defaultValue: "604800s" })],
  },
  // Without this argument, a topic keeps no messages of its own.
  google_pubsub_topic: { policies: [defineLimit("retention", "message_retention_duration", { defaultValue: 0 })] },
  google_secret_manager_regional_secret: SECRET_EXPIRY,
  google_secret_manager_secret: SECRET_EXPIRY,
  google_spanner_database: {
    policies: [
      {
        kind: "statement",
        effect: "deletes",
        subject: "statements",
        rules: "ddl",
        activeIf: { "": DELETING_STATEMENT },
        filters: [{ path: "", operator: "equals" }],
      },
    ],
  },
  google_storage_bucket: { policies: [BUCKET_OBJECTS] },
};
