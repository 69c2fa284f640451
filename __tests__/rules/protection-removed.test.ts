import { describe, expect, test } from "@jest/globals";
import type { PlannedRoot } from "../../src/analysis/planned-root.ts";
import type { JsonObject } from "../../src/eval/json.ts";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { runRulesOnChanges } from "../../src/pipeline/run-rules.ts";
import { AWS_RETENTION_SCENARIO, loadAwsRetentionRoot } from "../support/aws-retention.ts";
import { buildPlannedRoot, type ChangeValues } from "../support/planned-values.ts";
import { changing, findChangeFindings } from "../support/recorded.ts";

const RECORDING_TIMEOUT = 600_000;
const isProtectionRemoved = ({ rule }: { rule: string }) => rule === "protection-removed";

function listFindings(root: PlannedRoot) {
  const { claims } = runRulesOnChanges({ root, changes: planChangesOf(root).analyzed, showsValues: true });
  return claims.map(({ finding }) => finding).filter(isProtectionRemoved);
}

const listMessages = (...changes: ChangeValues[]) =>
  listFindings(buildPlannedRoot(...changes)).map(({ message }) => message);

test(
  "reports each edit of a plan recorded on moto at its line",
  async () => {
    const lines = AWS_RETENTION_SCENARIO.head["main.tf"]?.split("\n") ?? [];
    const findings = listFindings(await loadAwsRetentionRoot());
    expect(findings.every(({ severity, introduced }) => severity === "warning" && introduced)).toBe(true);
    expect(findings.map(({ line, message }) => [lines[line - 1]?.trim(), message])).toEqual([
      [
        "deletion_protection_enabled = false",
        "`aws_dynamodb_table.orders` would lose deletion protection (`deletion_protection_enabled`).",
      ],
      [
        "enabled = false",
        "`aws_dynamodb_table.orders` would lose point-in-time recovery (`point_in_time_recovery.enabled`).",
      ],
      ["", expect.stringMatching(/^`aws_s3_bucket_versioning.destroyed` would be destroyed.* lose versioning/)],
      ["recovery_window_in_days = 0", expect.stringContaining("shorter recovery window")],
    ]);
  },
  RECORDING_TIMEOUT,
);

const buildSqlSettings = (configuration: JsonObject) => ({ settings: [{ backup_configuration: [configuration] }] });
const buildVersioning = (status: string) => ({ bucket: "b", versioning_configuration: [{ status }] });
const VERSIONING = "aws_s3_bucket_versioning";

// The change from the first values to the second removes a safeguard, and the reverse change removes none.
describe.each<[string, string, JsonObject, JsonObject]>([
  ["deletion protection", "any_database", { deletion_protection: true }, { deletion_protection: null }],
  [
    "deletion protection",
    "aws_cognito_user_pool",
    { deletion_protection: "ACTIVE" },
    { deletion_protection: "INACTIVE" },
  ],
  [
    "deletion protection",
    "google_bigtable_table",
    { deletion_protection: "PROTECTED" },
    { deletion_protection: "UNPROTECTED" },
  ],
  ["deletion protection", "google_project", { deletion_policy: "PREVENT" }, { deletion_policy: "DELETE" }],
  ["delete the contents", "any_bucket", { force_destroy: null }, { force_destroy: true }],
  ["delete the contents", "aws_ecr_repository", { force_delete: false }, { force_delete: true }],
  ["fewer backups", "aws_db_instance", { backup_retention_period: 35 }, { backup_retention_period: 7 }],
  ["fewer backups", "aws_elasticache_cluster", { snapshot_retention_limit: 1 }, { snapshot_retention_limit: 0 }],
  [
    "fewer backups",
    "aws_backup_plan",
    { rule: [{ lifecycle: [] }] },
    { rule: [{ lifecycle: [{ delete_after: 30 }] }] },
  ],
  [
    "fewer backups",
    "azurerm_mssql_database",
    { long_term_retention_policy: [{ yearly_retention: "P5Y" }] },
    { long_term_retention_policy: [{ yearly_retention: "PT0S" }] },
  ],
  [
    "lose backups",
    "google_sql_database_instance",
    buildSqlSettings({ enabled: true }),
    buildSqlSettings({ enabled: false }),
  ],
  ["final snapshot", "aws_rds_cluster", { skip_final_snapshot: false }, { skip_final_snapshot: true }],
  ["purge protection", "azurerm_key_vault", { purge_protection_enabled: true }, { purge_protection_enabled: false }],
  ["recovery window", "aws_kms_key", { deletion_window_in_days: null }, { deletion_window_in_days: 7 }],
  ["versioning", "google_storage_bucket", { versioning: [{ enabled: true }] }, { versioning: [] }],
  ["versioning", VERSIONING, buildVersioning("Enabled"), buildVersioning("Suspended")],
])("%s of %s", (expected, type, guarded, unguarded) => {
  test("is reported when it is removed", () => {
    expect(listMessages({ type, before: guarded, after: unguarded })).toEqual([expect.stringContaining(expected)]);
  });

  test("is not reported when it is added, or absent from a new resource", () => {
    expect(listMessages({ type, before: unguarded, after: guarded })).toEqual([]);
    expect(listMessages({ type, after: unguarded })).toEqual([]);
  });
});

const VERSIONED_BUCKET = { bucket: "b", versioning: [{ enabled: true }] };
const DESTROYED_VERSIONING = { type: VERSIONING, before: buildVersioning("Enabled") };
const UNKNOWN_RETENTION = {
  type: "aws_db_instance",
  before: { backup_retention_period: 7 },
  after: {},
  unknown: { backup_retention_period: true },
};

test.each<[string, ChangeValues[]]>([
  [
    "versioning that is destroyed with its bucket",
    [DESTROYED_VERSIONING, { type: "aws_s3_bucket", before: VERSIONED_BUCKET }],
  ],
  [
    "versioning that only has a new address",
    [DESTROYED_VERSIONING, { type: VERSIONING, after: buildVersioning("Enabled") }],
  ],
  ["a tag with a safeguard's name", [{ type: "aws_vpc", before: { tags: { backups: "true" } }, after: { tags: {} } }]],
  [
    "force_delete of a service",
    [{ type: "aws_ecs_service", before: { force_delete: false }, after: { force_delete: true } }],
  ],
  ["an unknown value that the source does not set", [UNKNOWN_RETENTION]],
])("reports nothing for %s", (_, changes) => {
  expect(listMessages(...changes)).toEqual([]);
});

test.each<[string, ChangeValues[], string]>([
  [
    "a new resource that suspends versioning",
    [
      { type: "aws_s3_bucket", before: VERSIONED_BUCKET, after: VERSIONED_BUCKET },
      { type: VERSIONING, after: buildVersioning("Suspended") },
    ],
    "lose versioning",
  ],
  [
    "a destroyed lock",
    [{ type: "azurerm_management_lock", before: { scope: "/subscriptions/s" } }],
    "lose deletion protection",
  ],
  [
    "an unknown value that the source sets",
    [{ ...UNKNOWN_RETENTION, source: "backup_retention_period = length(timestamp())" }],
    "unknown until apply",
  ],
])("reports %s", (_, changes, expected) => {
  expect(listMessages(...changes)).toEqual([expect.stringContaining(expected)]);
});

test(
  "reports prevent_destroy once for each edit, and only for resources in the state",
  async () => {
    const scenario = changing(`
resource "terraform_data" "disabled" {
  count = 2
  lifecycle {
    prevent_destroy = «true|false»
  }
}
resource "terraform_data" "removed" {
  lifecycle {
    «prevent_destroy = true|create_before_destroy = true»
  }
}
resource "terraform_data" "«old|renamed»" {
  «lifecycle { prevent_destroy = true }|»
}
resource "terraform_data" "«old_kept|kept»" {
  lifecycle { prevent_destroy = true }
}
resource "terraform_data" "not_in_state" {
  count = «0|1»
  lifecycle { prevent_destroy = «true|false» }
}
«|moved {
  from = terraform_data.old
  to   = terraform_data.renamed
}
moved {
  from = terraform_data.old_kept
  to   = terraform_data.kept
}»
`);
    const findings = (await findChangeFindings("prevent destroy removed", scenario)).filter(isProtectionRemoved);
    expect(findings.map(({ line, impact }) => [line, impact.map(({ address }) => address)])).toEqual([
      [4, ["terraform_data.disabled[0]", "terraform_data.disabled[1]"]],
      [9, ["terraform_data.removed"]],
      [12, ["terraform_data.renamed"]],
    ]);
  },
  RECORDING_TIMEOUT,
);
