import { describe, expect, test } from "@jest/globals";
import { findDataEvidence } from "../../src/analysis/changes/holds-data.ts";
import { isUnrequestedSecretRegeneration } from "../../src/analysis/changes/regenerated-secrets.ts";
import type { Change } from "../../src/engine/plan.ts";
import type { JsonObject } from "../../src/eval/json.ts";
import { DATA_HOLDERS_BY_PROVIDER } from "../../src/providers/data-holders/index.ts";
import { isSecretName } from "../../src/providers/secret-name.ts";
import { providerNameOf } from "../../src/providers/type-patterns.ts";
import { changing, recordedRoot } from "../support/recorded.ts";

const findEvidence = (type: string, before: JsonObject = {}, isReplaced = false) =>
  findDataEvidence({ address: { type }, before, action: isReplaced ? "replace" : "destroy" } as Change);

test.each([
  ["aws_rds_cluster", "aws_rds_cluster_instance"],
  ["aws_db_instance", "aws_db_parameter_group"],
  ["aws_dynamodb_table", "aws_dynamodb_table_replica"],
  ["aws_s3_bucket", "aws_s3_bucket_policy"],
  ["aws_ebs_volume", "aws_volume_attachment"],
  ["aws_kms_key", "aws_kms_alias"],
  ["aws_secretsmanager_secret", "aws_secretsmanager_secret_version"],
  ["aws_sqs_queue", "aws_sns_topic"],
  ["aws_route53_zone", "aws_route53_record"],
  ["aws_efs_file_system", "aws_s3files_file_system"],
  ["aws_cloudwatch_log_group", "aws_cloudwatch_log_metric_filter"],
  ["aws_ecr_repository", "aws_ecr_repository_policy"],
  ["aws_cognito_user_pool", "aws_iam_role"],
  // Despite its name, the second only sets where a cluster's snapshots are copied to.
  ["aws_db_snapshot_copy", "aws_redshift_snapshot_copy"],
  ["google_alloydb_cluster", "google_alloydb_instance"],
  ["google_sql_database", "google_sql_user"],
  ["google_storage_bucket", "google_compute_backend_bucket"],
  ["google_artifact_registry_repository", "google_container_registry"],
  ["google_kms_crypto_key", "google_kms_key_ring"],
  ["google_pubsub_subscription", "google_pubsub_topic"],
  ["google_project", "google_project_service"],
  ["azurerm_resource_group", "azurerm_resource_group_policy_assignment"],
  ["azurerm_sql_database", "azurerm_sql_firewall_rule"],
  ["azurerm_mssql_database", "azurerm_mssql_elasticpool"],
  ["azurerm_key_vault", "azurerm_key_vault_access_policy"],
  ["azurerm_log_analytics_workspace", "azurerm_log_analytics_workspace_table"],
  ["kubernetes_namespace", "kubernetes_deployment"],
  ["kubernetes_persistent_volume_claim_v1", "kubernetes_stateful_set_v1"],
  ["github_repository", "github_team_repository"],
  ["vault_mount", "vault_policy"],
  ["tfe_workspace", "tfe_variable"],
  ["cloudflare_r2_bucket", "cloudflare_workers_kv"],
  ["snowflake_table", "snowflake_external_table"],
  ["databricks_catalog", "databricks_repo"],
  ["postgresql_database", "postgresql_server"],
  ["docker_volume", "docker_container"],
])("%s holds data, and %s does not", (holder, other) => {
  expect(findEvidence(holder)).toBeDefined();
  expect(findEvidence(other)).toBeUndefined();
});

test("each type is listed under its own provider", () => {
  const misplacedTypes = [...DATA_HOLDERS_BY_PROVIDER].flatMap(([provider, holders]) =>
    [...holders.types, ...Object.keys({ ...holders.typesWhen, ...holders.emptyWhen, ...holders.retainedWhen })].filter(
      (type) => providerNameOf(type) !== provider,
    ),
  );
  expect(misplacedTypes).toEqual([]);
});

const buildHelmRelease = (values: JsonObject) => ({ metadata: { values: JSON.stringify(values) } });

test.each<[string, JsonObject, JsonObject]>([
  ["aws_db_instance", { replicate_source_db: "" }, { replicate_source_db: "orders" }],
  ["aws_cloudwatch_log_group", { skip_destroy: false }, { skip_destroy: true }],
  ["aws_elasticache_cluster", { engine: "redis", replication_group_id: null }, { engine: "memcached" }],
  ["aws_elasticache_cluster", { engine: "redis" }, { engine: "redis", replication_group_id: "sessions" }],
  ["aws_organizations_account", { close_on_deletion: true }, { close_on_deletion: false }],
  ["google_bigquery_table", { type: "TABLE" }, { type: "VIEW" }],
  ["google_bigquery_table", { type: "SNAPSHOT" }, { type: "EXTERNAL" }],
  ["google_sql_database", { deletion_policy: "DELETE" }, { deletion_policy: "ABANDON" }],
  [
    "google_sql_database_instance",
    { instance_type: "CLOUD_SQL_INSTANCE", master_instance_name: "orders" },
    { instance_type: "READ_REPLICA_INSTANCE", master_instance_name: "orders" },
  ],
  ["google_dns_managed_zone", { peering_config: [] }, { peering_config: [{}] }],
  [
    "azurerm_postgresql_flexible_server",
    { create_mode: "Replica", replication_role: "None" },
    { create_mode: "Replica", replication_role: null },
  ],
  [
    "azurerm_mysql_flexible_server",
    { create_mode: "Replica", replication_role: "Source" },
    { create_mode: "Replica", replication_role: "Replica" },
  ],
  [
    "azapi_resource",
    { type: "microsoft.storage/storageAccounts@2023-05-01" },
    { type: "Microsoft.Storage/storageAccounts/managementPolicies@2023-05-01" },
  ],
  ["databricks_sql_table", { table_type: "MANAGED" }, { table_type: "VIEW" }],
  ["github_repository", { archive_on_destroy: null }, { archive_on_destroy: true }],
  ["kubernetes_manifest", { manifest: { kind: "Namespace" } }, { manifest: { kind: "NamespaceConfig" } }],
  [
    "kubernetes_manifest",
    { manifest: null, object: { kind: "Cluster", apiVersion: "postgresql.cnpg.io/v1" } },
    { manifest: null, object: { kind: "Cluster", apiVersion: "cluster.x-k8s.io/v1beta1" } },
  ],
  ["kubectl_manifest", { kind: "PersistentVolumeClaim" }, { kind: "PersistentVolumeClaim", apply_only: true }],
  ["helm_release", buildHelmRelease({ persistence: { enabled: true } }), buildHelmRelease({ replicaCount: 2 })],
  [
    "helm_release",
    buildHelmRelease({ primary: { persistence: { enabled: true } } }),
    buildHelmRelease({ primary: { persistence: { enabled: true, existingClaim: "orders" } } }),
  ],
  [
    "helm_release",
    { metadata: [{ values: '{"persistence":{"enabled":"true"}}' }] },
    { metadata: [{ values: '{"persistence":{"enabled":"false"}}' }] },
  ],
  [
    "helm_release",
    { manifest: '{"claim":{"kind":"PersistentVolumeClaim"}}' },
    { manifest: '{"app":{"kind":"Deployment"}}' },
  ],
])("%s holds data with %j, but not with %j", (type, stateful, stateless) => {
  expect(findEvidence(type, stateful)).toBe("metadata");
  expect(findEvidence(type, stateless)).toBeUndefined();
});

test("a forgotten object holds data whatever its destroy would do, unless it is a view", () => {
  expect(findEvidence("github_repository", { archive_on_destroy: true }, true)).toBe("metadata");
  expect(findEvidence("acme_volume", { skip_destroy: true }, true)).toBe("type-name");
  expect(findEvidence("google_bigquery_table", { type: "VIEW" }, true)).toBeUndefined();
});

describe("a provider without a list", () => {
  test.each([
    ["aiven_pg", "aiven_pg_user"],
    ["aiven_kafka_topic", "scaleway_mnq_sns_topic"],
    ["linode_database_mysql_v2", "linode_database_access_controls"],
    ["scaleway_object_bucket", "scaleway_object_bucket_policy"],
    ["scaleway_redis_cluster", "scaleway_k8s_cluster"],
    ["scaleway_rdb_instance", "scaleway_rdb_read_replica"],
    ["yandex_ydb_table", "yandex_vpc_route_table"],
    ["exoscale_kms_key", "exoscale_ssh_key"],
    ["exoscale_dbaas", "exoscale_dbaas_external_endpoint_opensearch"],
    ["artifactory_local_npm_repository", "artifactory_virtual_npm_repository"],
    ["vsphere_virtual_disk", "vsphere_virtual_machine"],
    ["acme_user_pool", "acme_user_database"],
  ])("%s holds data by its name, and %s does not", (holder, other) => {
    expect(findEvidence(holder)).toBe("type-name");
    expect(findEvidence(other)).toBeUndefined();
  });

  test("an object that a destroy keeps loses no data", () => {
    expect(findEvidence("acme_volume", { keep_on_destroy: true })).toBeUndefined();
  });
});

test.each(["terraform_data", "null_resource", "local_file", "random_password", "argocd_repository"])(
  "%s holds no data",
  (type) => {
    expect(findEvidence(type)).toBeUndefined();
  },
);

const SECRETS = `
resource "random_password" "longer" { length = «16|20» }
resource "random_bytes" "longer" { length = «16|20» }
resource "tls_private_key" "other_curve" {
  algorithm   = "ECDSA"
  ecdsa_curve = "«P256|P384»"
}
resource "random_string" "db_password" { length = «16|20» }
resource "random_id" "key_suffix" { byte_length = «4|8» }
resource "random_pet" "password" { length = «2|3» }
resource "random_password" "unchanged" { length = 16 }
resource "random_password" "changed_keeper" {
  length  = 16
  keepers = { generation = "«1|2»" }
}
resource "random_password" "unknown_keeper" {
  length  = 16
  keepers = { suffix = random_id.key_suffix.hex }
}
resource "random_password" "same_keeper" {
  length  = «16|20»
  keepers = { generation = "1" }
}
resource "random_password" "null_keeper" {
  length  = «16|20»
  keepers = «null|{ generation = null }»
}
resource "tls_private_key" "triggered" {
  algorithm = "ED25519"
  lifecycle { replace_triggered_by = [random_id.key_suffix] }
}
`;

describe("a generated secret", () => {
  const UNREQUESTED = [
    "random_bytes.longer",
    "random_password.longer",
    "random_password.null_keeper",
    "random_password.same_keeper",
    "random_string.db_password",
    "tls_private_key.other_curve",
  ];

  async function listRegeneratedSecrets(overrides: Partial<Change>, isTainted = false) {
    const { root } = await recordedRoot("regenerated-secrets", changing(SECRETS));
    return [...root.plan.changes.values()]
      .filter((change) => isUnrequestedSecretRegeneration({ ...change, ...overrides }, isTainted))
      .map(({ id }) => id);
  }

  test("is lost unless keepers or replace_triggered_by requests its replacement", async () => {
    expect(await listRegeneratedSecrets({})).toEqual(UNREQUESTED);
  });

  test("has its keepers compared if the plan has no replace_paths", async () => {
    expect(await listRegeneratedSecrets({ replacePaths: undefined })).toEqual(UNREQUESTED);
  });

  test("is rotated on request by -replace or a taint", async () => {
    expect(await listRegeneratedSecrets({ reason: "replace_by_request" })).toEqual([]);
    expect(await listRegeneratedSecrets({}, true)).toEqual([]);
  });

  test.each([
    ["db_password", "password_suffix"],
    ["apiKey2", "key_suffix"],
    ["jwt-secret", "secret_name"],
    ["encryption_key", "kms_key"],
    ["key_2026", "key_vault"],
    ["token", "monkey"],
  ])("is named %s, but not %s", (secretName, otherName) => {
    expect(isSecretName(secretName)).toBe(true);
    expect(isSecretName(otherName)).toBe(false);
  });
});
