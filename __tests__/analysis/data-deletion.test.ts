import { beforeAll, describe, expect, test } from "@jest/globals";
import { pathText } from "../../src/analysis/changes/attributes.ts";
import { findDataDeletions } from "../../src/analysis/changes/data-deletion.ts";
import type { PlannedRoot } from "../../src/analysis/planned-root.ts";
import type { JsonObject } from "../../src/eval/json.ts";
import { loadAwsRetentionRoot } from "../support/aws-retention.ts";
import { buildPlannedRoot, type ChangeValues } from "../support/planned-values.ts";

const RECORDING_TIMEOUT = 600_000;

const listDeletions = (root: PlannedRoot) =>
  [...root.plan.changes.values()].flatMap((change) =>
    findDataDeletions(root, change).map(({ attributePath, description }) => ({
      address: change.id,
      path: pathText(attributePath),
      description,
    })),
  );

const listPaths = (...changes: ChangeValues[]) => listDeletions(buildPlannedRoot(...changes)).map(({ path }) => path);

describe("a plan recorded on moto", () => {
  let root: PlannedRoot;
  beforeAll(async () => {
    root = await loadAwsRetentionRoot();
  }, RECORDING_TIMEOUT);

  const LIFECYCLE = "aws_s3_bucket_lifecycle_configuration";
  const EXPIRY = "gets a new or stricter expiry in `rule`";

  test.each([
    ["aws_cloudwatch_log_group.shorter", "retention_in_days", "gets a shorter `retention_in_days`"],
    ["aws_dynamodb_table.orders", "ttl[0].enabled", "expiry in `ttl`"],
    [`${LIFECYCLE}.shortened`, "rule[0].expiration[0].days", EXPIRY],
    [`${LIFECYCLE}.widened`, "rule[0].filter[0].prefix", EXPIRY],
    [`${LIFECYCLE}.added`, "rule[0].expiration[0].days", EXPIRY],
    [`${LIFECYCLE}.unmanaged_bucket`, "rule[0].expiration[0].days", EXPIRY],
    [`${LIFECYCLE}.unknown_bucket`, "rule[0].expiration[0].days", EXPIRY],
    [`${LIFECYCLE}.derived_name`, "rule[0].expiration[0].days", EXPIRY],
    [`${LIFECYCLE}.unknown`, "rule[0].expiration[0].days", "unknown until apply"],
    ["aws_ecr_lifecycle_policy.stricter", "policy", "expiry in `policy`"],
    [`aws_ecr_lifecycle_policy.deferred["deferred-stricter"]`, "policy", "unknown until apply"],
  ])("%s deletes data through %s", (address, path, description) => {
    expect(listDeletions(root).filter((deletion) => deletion.address === address)).toEqual([
      { address, path, description: expect.stringContaining(description) },
    ]);
  });

  test.each([
    "aws_cloudwatch_log_group.longer",
    `${LIFECYCLE}.housekeeping`,
    `${LIFECYCLE}.reordered`,
    `${LIFECYCLE}.new_address`,
    `${LIFECYCLE}.formerly_inline`,
    `${LIFECYCLE}.new_bucket_by_id`,
    `${LIFECYCLE}.new_bucket_by_literal`,
    `${LIFECYCLE}.new_bucket_in_module`,
    `${LIFECYCLE}.new_bucket_by_versioning`,
    "aws_ecr_lifecycle_policy.looser",
    "aws_ecr_lifecycle_policy.new_repository",
    `aws_ecr_lifecycle_policy.deferred["deferred"]`,
  ])("%s changes and deletes nothing", (address) => {
    expect(root.plan.changes.get(address)?.action).toMatch(/create|update|replace/);
    expect(listDeletions(root).filter((deletion) => deletion.address === address)).toEqual([]);
  });
});

const buildGcsRules = (...conditions: JsonObject[]) => ({
  lifecycle_rule: conditions.map((condition) => ({ action: [{ type: "Delete" }], condition: [condition] })),
});

const buildBlobPolicy = (days: number, prefixes: string[], enabled = true) => ({
  storage_account_id: "/subscriptions/s/storageAccounts/a",
  rule: [
    {
      enabled,
      filters: [{ blob_types: ["blockBlob"], prefix_match: prefixes }],
      actions: [{ base_blob: [{ delete_after_days_since_modification_greater_than: days }] }],
    },
  ],
});

/** Each rule is a tag prefix, or "" for any image, and the number of images to keep. The first has the highest priority. */
const buildImagePolicy = (...rules: [prefix: string, count: number][]) => ({
  repository: "app",
  policy: JSON.stringify({
    rules: rules.map(([prefix, countNumber], index) => ({
      rulePriority: index + 1,
      action: { type: "expire" },
      selection: {
        countType: "imageCountMoreThan",
        countNumber,
        ...(prefix ? { tagStatus: "tagged", tagPrefixList: [prefix] } : { tagStatus: "any" }),
      },
    })),
  }),
});

const buildS3Rule = (rule: JsonObject) => ({ bucket: "b", rule: [{ status: "Enabled", ...rule }] });
const buildNoncurrentRule = (count: number) =>
  buildS3Rule({ noncurrent_version_expiration: [{ noncurrent_days: 1, newer_noncurrent_versions: count }] });
const buildSchema = (...names: string[]) => ({ schema: JSON.stringify(names.map((name) => ({ name }))) });
const GC_TARGET = { instance_name: "i", table: "t", column_family: "f" };
const buildGcRules = (mode: string) => ({
  ...GC_TARGET,
  gc_rules: JSON.stringify({ mode, rules: [{ max_age: "168h" }, { max_version: 2 }] }),
});
const DELETE_OLD = { action: "DELETE", condition: [{ older_than: "30d" }] };
const buildKeepPolicy = (count: number) => ({ action: "KEEP", most_recent_versions: [{ keep_count: count }] });
const S3 = "aws_s3_bucket_lifecycle_configuration";
const MONTHLY = { expiration: [{ days: 30 }] };

// The change from the first values to the second deletes data, and the reverse change deletes none.
describe.each<[string, string, JsonObject, JsonObject]>([
  ["a finite retention", "aws_cloudwatch_event_archive", { retention_days: null }, { retention_days: 3000 }],
  ["an enabled rule", S3, buildS3Rule({ ...MONTHLY, status: "Disabled" }), buildS3Rule(MONTHLY)],
  [
    "a removed tag filter",
    S3,
    buildS3Rule({ ...MONTHLY, filter: [{ and: [{ tags: { a: "1", b: "2" } }] }] }),
    buildS3Rule({ ...MONTHLY, filter: [{ tag: [{ key: "a", value: "1" }] }] }),
  ],
  [
    "an earlier date",
    S3,
    buildS3Rule({ expiration: [{ date: "2031-01-01T00:00:00Z" }] }),
    buildS3Rule({ expiration: [{ date: "2030-01-01T00:00:00Z" }] }),
  ],
  ["fewer noncurrent versions", S3, buildNoncurrentRule(5), buildNoncurrentRule(1)],
  [
    "a removed rule of higher priority",
    "aws_ecr_lifecycle_policy",
    buildImagePolicy(["prod", 999], ["", 10]),
    buildImagePolicy(["", 10]),
  ],
  [
    "a stricter rule of higher priority",
    "aws_ecr_lifecycle_policy",
    buildImagePolicy(["prod", 999], ["", 10]),
    buildImagePolicy(["prod", 50], ["", 10]),
  ],
  ["a shorter tag prefix", "aws_ecr_lifecycle_policy", buildImagePolicy(["pr-", 5]), buildImagePolicy(["pr", 5])],
  ["a dropped column", "google_bigquery_table", buildSchema("id", "email"), buildSchema("ID")],
  [
    "a partition expiry",
    "google_bigquery_table",
    { time_partitioning: [{ expiration_ms: 0 }] },
    { time_partitioning: [{ expiration_ms: 1000 }] },
  ],
  [
    "a dropped column family",
    "google_bigtable_table",
    { column_family: [{ family: "a" }, { family: "b" }] },
    { column_family: [{ family: "b" }] },
  ],
  [
    "a union in place of an intersection",
    "google_bigtable_gc_policy",
    buildGcRules("intersection"),
    buildGcRules("union"),
  ],
  [
    "a shorter age in another unit",
    "google_bigtable_gc_policy",
    { ...GC_TARGET, max_age: [{ days: 7 }] },
    { ...GC_TARGET, max_age: [{ duration: "24h" }] },
  ],
  [
    "a removed condition",
    "google_storage_bucket",
    buildGcsRules({ age: 30, with_state: "ARCHIVED" }),
    buildGcsRules({ age: 30, with_state: "ANY" }),
  ],
  [
    "a further prefix",
    "google_storage_bucket",
    buildGcsRules({ age: 3, matches_prefix: ["a/"] }),
    buildGcsRules({ age: 3, matches_prefix: ["a/", "b/"] }),
  ],
  [
    "the end of a dry run",
    "google_artifact_registry_repository",
    { cleanup_policy_dry_run: true, cleanup_policies: [DELETE_OLD] },
    { cleanup_policy_dry_run: false, cleanup_policies: [DELETE_OLD] },
  ],
  [
    "a lower keep_count",
    "google_artifact_registry_repository",
    { cleanup_policies: [DELETE_OLD, buildKeepPolicy(9)] },
    { cleanup_policies: [DELETE_OLD, buildKeepPolicy(2)] },
  ],
  [
    "a TTL field",
    "google_firestore_field",
    { database: "d", field: "f", ttl_config: [] },
    { database: "d", field: "f", ttl_config: [{}] },
  ],
  [
    "a shorter duration",
    "google_pubsub_subscription",
    { message_retention_duration: "604800s" },
    { message_retention_duration: "86400s" },
  ],
  ["a secret's TTL", "google_secret_manager_secret", { ttl: "" }, { ttl: "3600s" }],
  ["a finite TTL", "azurerm_cosmosdb_sql_container", { default_ttl: -1 }, { default_ttl: 60 }],
  [
    "minutes in place of months",
    "azurerm_servicebus_queue",
    { default_message_ttl: "P1M" },
    { default_message_ttl: "PT5M" },
  ],
  [
    "hours in place of days",
    "azurerm_eventhub",
    { message_retention: 2 },
    { retention_description: [{ retention_time_in_hours: 24 }] },
  ],
  [
    "a shorter total retention",
    "azurerm_log_analytics_workspace_table",
    { retention_in_days: 30, total_retention_in_days: 730 },
    { retention_in_days: 90, total_retention_in_days: 90 },
  ],
  ["a delete action", "azurerm_storage_management_policy", buildBlobPolicy(-1, []), buildBlobPolicy(90, [])],
  [
    "a removed prefix filter",
    "azurerm_storage_management_policy",
    buildBlobPolicy(90, ["logs"]),
    buildBlobPolicy(90, []),
  ],
  [
    "fewer versions than the default",
    "vault_kv_secret_backend_v2",
    { mount: "kv", max_versions: 0 },
    { mount: "kv", max_versions: 5 },
  ],
  ["a return to the default retention", "kafka_topic", { config: { "retention.ms": "-1" } }, { config: {} }],
  ["a size limit in JSON", "aws_msk_topic", { configs: "{}" }, { configs: `{"retention.bytes":"1024"}` }],
])("%s of %s", (_, type, lenient, strict) => {
  test("deletes data", () => {
    expect(listPaths({ type, before: lenient, after: strict })).toHaveLength(1);
  });

  test("deletes none when it is reverted", () => {
    expect(listPaths({ type, before: strict, after: lenient })).toEqual([]);
  });
});

test.each<[string, ChangeValues]>([
  ["a short retention on a new object", { type: "aws_cloudwatch_log_group", after: { retention_in_days: 1 } }],
  [
    "a rule that a stricter one covers",
    {
      type: "google_storage_bucket",
      before: buildGcsRules({ age: 7 }),
      after: buildGcsRules({ age: 7 }, { age: 30, matches_prefix: ["a/"] }),
    },
  ],
  [
    "two rules that are merged",
    {
      type: "google_storage_bucket",
      before: buildGcsRules({ matches_prefix: ["a/"] }, { matches_prefix: ["b/"] }),
      after: buildGcsRules({ matches_prefix: ["a/", "b/"] }),
    },
  ],
  [
    "a transition",
    {
      type: "google_storage_bucket",
      before: {},
      after: { lifecycle_rule: [{ action: [{ type: "SetStorageClass" }], condition: [{ age: 1 }] }] },
    },
  ],
  [
    "a new policy that is disabled",
    { type: "azurerm_storage_management_policy", after: buildBlobPolicy(1, [], false) },
  ],
  [
    "reordered rules for different tags",
    {
      type: "aws_ecr_lifecycle_policy",
      before: buildImagePolicy(["a", 9], ["b", 5]),
      after: buildImagePolicy(["b", 5], ["a", 9]),
    },
  ],
  [
    "a dropped column of a view",
    {
      type: "google_bigquery_table",
      before: { type: "VIEW", ...buildSchema("a", "b") },
      after: { type: "VIEW", ...buildSchema("a") },
    },
  ],
  [
    "a removed KEEP policy with no DELETE policy",
    { type: "google_artifact_registry_repository", before: { cleanup_policies: [buildKeepPolicy(9)] }, after: {} },
  ],
  [
    "an unknown schema that the source does not set",
    { type: "google_bigquery_table", before: buildSchema("a"), after: {}, unknown: { schema: true } },
  ],
  [
    "a new log bucket",
    { type: "google_logging_project_bucket_config", after: { project: "p", bucket_id: "debug", retention_days: 1 } },
  ],
])("finds no deletion in %s", (_, change) => {
  expect(listPaths(change)).toEqual([]);
});

test("an unknown schema that the source sets may drop a column", () => {
  const change = { before: buildSchema("a"), after: {}, unknown: { schema: true }, source: "schema = timestamp()" };
  expect(listPaths({ type: "google_bigquery_table", ...change })).toEqual(["schema"]);
});

test("a new resource for the existing _Default log bucket is compared with the default retention", () => {
  const after = { project: "p", bucket_id: "_Default", retention_days: 7 };
  expect(listPaths({ type: "google_logging_project_bucket_config", after })).toEqual(["retention_days"]);
});

test.each([
  ["an existing column family", [{ family: "f" }], ["max_version[0].number"]],
  ["a column family that the plan adds", [], []],
])("a new GC policy on %s", (_, families, expected) => {
  const table = { instance_name: "projects/p/instances/i", name: "t" };
  const [before, after] = [families, [{ family: "f" }]].map((column_family) => ({ ...table, column_family }));
  const policy = { type: "google_bigtable_gc_policy", after: { ...GC_TARGET, max_version: [{ number: 1 }] } };
  expect(listPaths({ type: "google_bigtable_table", before, after }, policy)).toEqual(expected);
});

test.each([
  ["DROP TABLE orders", true],
  ["alter table orders drop column email", true],
  ["ALTER TABLE orders DROP email", true],
  ["ALTER TABLE orders ADD ROW DELETION POLICY (OLDER_THAN(created, INTERVAL 1 DAY))", true],
  ["DROP INDEX by_email", false],
  ["ALTER TABLE orders DROP CONSTRAINT fk", false],
  ["ALTER TABLE orders DROP ROW DELETION POLICY", false],
  ["ALTER TABLE orders ALTER COLUMN total DROP DEFAULT", false],
  ["ALTER TABLE orders ADD COLUMN drop_table STRING(9)", false],
])("appending %s to a database's DDL deletes data: %s", (statement, expected) => {
  const ddl = ["CREATE TABLE old (id INT64) PRIMARY KEY (id)", "DROP TABLE old"];
  const paths = listPaths({ type: "google_spanner_database", before: { ddl }, after: { ddl: [...ddl, statement] } });
  expect(paths).toEqual(expected ? ["ddl"] : []);
});
