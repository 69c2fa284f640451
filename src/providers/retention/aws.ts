import {
  type RetentionCondition,
  defineColumns,
  defineLimit,
  defineRetention,
  type DeletionKind,
  ENABLED,
  type RetentionPolicy,
  type PolicyTable,
  type PolicyTarget,
} from "./policy.ts";

export const S3_BUCKET: PolicyTarget = {
  types: ["aws_s3_bucket", "aws_s3_directory_bucket"],
  keys: { bucket: "bucket" },
};

const definePrefix = (path: string): RetentionCondition => ({ path, name: "prefix", operator: "prefix" });
const defineTags = (path: string): RetentionCondition => ({ path, name: "tags", operator: "equals", matchesAll: true });

const defineSizeRange = (block: string): RetentionCondition[] => [
  { path: `${block}.object_size_greater_than`, name: "minimum size", operator: "atLeast", unsetValues: [0] },
  { path: `${block}.object_size_less_than`, name: "maximum size", operator: "atMost", unsetValues: [0] },
];

const defineAge = (path: string): RetentionCondition => ({ path, name: "age", operator: "atLeast", unsetValues: [0] });

const CURRENT_VERSIONS = {
  kind: "expiry",
  effect: "deletes",
  subject: "current versions",
  limits: [defineAge("expiration.days"), { path: "expiration.date", operator: "atLeast" }],
} satisfies RetentionPolicy<DeletionKind>;

const NONCURRENT_VERSIONS = {
  kind: "expiry",
  effect: "deletes",
  subject: "noncurrent versions",
} satisfies RetentionPolicy<DeletionKind>;

const INLINE_RULE = {
  rules: "lifecycle_rule",
  activeIf: { enabled: ENABLED },
  filters: [definePrefix("prefix"), defineTags("tags")],
};

const STANDALONE_RULE = {
  rules: "rule",
  activeIf: { status: ENABLED },
  filters: [
    ...["prefix", "filter.prefix", "filter.and.prefix"].map(definePrefix),
    ...["filter.tag", "filter.and.tags"].map(defineTags),
    ...["filter", "filter.and"].flatMap(defineSizeRange),
  ],
};

const ECR_IMAGES: RetentionPolicy<DeletionKind> = {
  kind: "expiry",
  effect: "deletes",
  subject: "images",
  rules: "policy.rules",
  priority: "rulePriority",
  inactiveIf: { "action.type": /^transition$/ },
  limits: [{ path: "selection.countNumber", operator: "atLeast" }],
  unit: "selection.countType",
  filters: [
    { path: "selection.tagStatus", operator: "equals", unsetValues: ["any"] },
    { path: "selection.storageClass", operator: "equals", defaultValue: "standard" },
    { path: "selection.tagPrefixList", name: "tags", operator: "prefix", matchesAll: true },
    { path: "selection.tagPatternList", name: "tags", operator: "glob", matchesAll: true },
  ],
};

export const AWS_DELETIONS: PolicyTable<DeletionKind> = {
  aws_bedrockagentcore_memory: defineRetention("event_expiry_duration"),
  aws_cloudtrail_event_data_store: defineRetention("retention_period"),
  aws_cloudwatch_event_archive: defineRetention("retention_days"),
  aws_cloudwatch_log_group: defineRetention("retention_in_days"),
  aws_config_retention_configuration: defineRetention("retention_period_in_days"),
  aws_customerprofiles_domain: defineRetention("default_expiration_days"),
  aws_dynamodb_table: {
    policies: [
      {
        kind: "expiry",
        effect: "deletes",
        subject: "items",
        rules: "ttl",
        activeIf: { enabled: ENABLED },
        filters: [{ path: "attribute_name", operator: "equals" }],
      },
    ],
  },
  aws_ecr_lifecycle_policy: {
    policies: [ECR_IMAGES],
    target: { types: ["aws_ecr_repository"], keys: { repository: "name", region: "region" } },
  },
  aws_keyspaces_table: {
    policies: [defineLimit("expiry", "default_time_to_live"), defineColumns("schema_definition.column")],
  },
  aws_kinesis_stream: defineRetention("retention_period"),
  aws_kinesis_video_stream: { policies: [defineLimit("retention", "data_retention_in_hours", { unsetValues: [] })] },
  aws_prometheus_workspace_configuration: {
    policies: [defineLimit("retention", "retention_period_in_days", { defaultValue: 150 })],
    target: { types: ["aws_prometheus_workspace"], keys: { workspace_id: "id" } },
  },
  aws_redshift_cluster_snapshot: defineRetention("manual_snapshot_retention_period"),
  aws_redshiftserverless_snapshot: defineRetention("retention_period"),
  aws_s3_bucket: {
    policies: [
      { ...CURRENT_VERSIONS, ...INLINE_RULE },
      { ...NONCURRENT_VERSIONS, ...INLINE_RULE, limits: [defineAge("noncurrent_version_expiration.days")] },
    ],
  },
  aws_s3_bucket_lifecycle_configuration: {
    policies: [
      { ...CURRENT_VERSIONS, ...STANDALONE_RULE },
      {
        ...NONCURRENT_VERSIONS,
        ...STANDALONE_RULE,
        limits: [defineAge("noncurrent_version_expiration.noncurrent_days")],
        filters: [
          ...STANDALONE_RULE.filters,
          { path: "noncurrent_version_expiration.newer_noncurrent_versions", operator: "atLeast", unsetValues: [0] },
        ],
      },
    ],
    target: S3_BUCKET,
  },
  aws_s3control_bucket_lifecycle_configuration: {
    policies: [
      { ...CURRENT_VERSIONS, ...STANDALONE_RULE, filters: [definePrefix("filter.prefix"), defineTags("filter.tags")] },
    ],
    target: { types: ["aws_s3control_bucket"], keys: { bucket: "arn" } },
  },
  aws_securitylake_data_lake: {
    policies: [defineLimit("expiry", "configuration.lifecycle_configuration.expiration.days")],
  },
  aws_sqs_queue: defineRetention("message_retention_seconds"),
  // Data that leaves the memory store moves to the magnetic store, so only the latter's retention deletes any.
  aws_timestreamwrite_table: defineRetention("retention_properties.magnetic_store_retention_period_in_days"),
};
