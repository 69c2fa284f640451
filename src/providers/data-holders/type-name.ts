// For providers that have no list. A type name is a noun phrase whose last word says what the object is:
// `acme_database` is a database, and `acme_database_user` is a user.
import type { AttributeCondition } from "./metadata.ts";

/** Returns a regular expression group that matches any of the whitespace-separated `words`. */
const buildAlternation = (words: string): string => `(?:${words.trim().split(/\s+/).join("|")})`;

const STORAGE_NOUN = buildAlternation(`
  database db keyspace table dataset ledger metastore datastore bucket volume disk filesystem file_system file_share
  file_storage file_system_storage block_storage object_storage storage_account storage_container storage_share
  repository repo container_registry containerregistry registry_namespace snapshot backup backup_vault key_vault
  queue log_group logging_group user_pool userpool dns_zone dns_domain domain_zone
`);

const DATA_SERVICE = buildAlternation(`
  database db rdb rds sql nosql dbaas postgres postgresql pg mysql mariadb sqlserver mssql mongo mongodb redis valkey
  cassandra scylla cockroach cockroachdb couchbase clickhouse greenplum influxdb neo4j elasticsearch opensearch kafka
  rabbitmq ydb datawarehouse metastore
`);

/** Nouns that hold data only as part of a data service: `redis_cluster`, but not `kubernetes_cluster`. */
const SERVICE_NOUN = buildAlternation(
  "instance cluster server service deployment dedicated serverless topic index collection",
);

/** A key or a secret holds data only in a key or secret manager: `kms_key`, but not `ssh_key`. */
const KEY_MANAGER = buildAlternation(
  "kms crypto encryption symmetric key_manager secrets_manager secretsmanager vault",
);

const STATEFUL_NAME = new RegExp(
  `(?:^|_)(?:${STORAGE_NOUN}|${DATA_SERVICE}(?:_${SERVICE_NOUN})?|${KEY_MANAGER}_(?:key|secret))$`,
);

/** With one of these words, the object only refers to a store, or is a table of another sort. */
const REFERENCE_WORD = new RegExp(
  `_${buildAlternation(`
    integration connection connector source datasource sink destination target endpoint export link linked
    location backend remote proxy external mirror replica secondary synced attach attached attachment mount
    user(?!_pool) team role permission grant policy acl access config alert monitor job workflow provisioning
    route routing forward nat snat virtual(?=.*_repo)
  `)}_`,
);

const VERSION_SUFFIX = /_?v\d+(?:(?:alpha|beta)\d*)?$/;

/** Returns true if `resourceType` names a database, a volume, a bucket, a repository or a similar store. */
export function isStatefulTypeName(resourceType: string): boolean {
  const name = resourceType.replace(VERSION_SUFFIX, "");
  return STATEFUL_NAME.test(name) && !REFERENCE_WORD.test(name);
}

/** The conventional arguments with which a destroy keeps the object. */
export const CONVENTIONAL_RETAIN_CONDITIONS: readonly AttributeCondition[] = [
  { archive_on_destroy: true },
  { deletion_policy: /^(abandon|retain)$/i },
  { keep_on_destroy: true },
  { keep_on_remove: true },
  { retain_on_delete: true },
  { retain_on_destroy: true },
  { skip_destroy: true },
];
