// Metadata for deciding whether two resources manage the same object.
import { SECRET_GENERATORS } from "./index.ts";
import { matching } from "./type-patterns.ts";

/** Credentials that are issued to one owner, but whose replacement is routine and so no loss of data. */
const ISSUED_CREDENTIALS = matching([
  "aws_iam_service_specific_credential",
  "google_storage_hmac_key",
  "vault_approle_auth_backend_role_secret_id",
  "vault_token",
]);

/** Returns true if `type` generates a secret, or a random value that is often one. Equal arguments give different values. */
export const isSecretGenerator = (type: string): boolean =>
  SECRET_GENERATORS.has(type) || ISSUED_CREDENTIALS.test(type);

const TYPES_WITHOUT_IMPORT = matching([
  "null_resource",
  "local_*",
  "tls_*",
  "random_pet",
  "random_shuffle",
  "google_service_account_key",
  "azuread_application_password",
  "azuread_service_principal_password",
]);

/** Returns false if the provider is known to reject an `import` block for `type`. */
export const canImportType = (type: string): boolean => !TYPES_WITHOUT_IMPORT.test(type);

/** Several resource types that manage one kind of object. */
interface TypeFamily {
  readonly types: RegExp;
  /** The replacement for `types` that gives the name of the family. */
  readonly name: string;
  /** Arguments that together select one object in a provider's scope. A `?` marks one that may be unset. */
  readonly identity: readonly string[];
}

const AZURE_IDENTITY = ["name", "resource_group_name"];

const TYPE_FAMILIES: readonly TypeFamily[] = [
  { types: /^aws_a?lb(_target_group)?$/, name: "aws_lb$1", identity: ["name", "region?"] },
  { types: /^aws_a?lb_listener$/, name: "aws_lb_listener", identity: ["load_balancer_arn", "port"] },
  { types: /^aws_a?lb(_listener_\w+|_target_group_attachment)$/, name: "aws_lb$1", identity: [] },
  { types: /^aws_s3(_bucket)?_object$/, name: "aws_s3_object", identity: ["bucket", "key"] },
  {
    types: /^aws_(elasticsearch|opensearch)_domain$/,
    name: "aws_opensearch_domain",
    identity: ["domain_name", "region?"],
  },
  { types: /^azurerm_(?:ms)?sql_(server|managed_instance)$/, name: "azurerm_mssql_$1", identity: AZURE_IDENTITY },
  {
    types: /^azurerm_(?:ms)?sql_(database|firewall_rule|virtual_network_rule|failover_group)$/,
    name: "azurerm_mssql_$1",
    identity: ["name", "server_id"],
  },
  {
    types: /^azurerm_(ms)?sql_elasticpool$/,
    name: "azurerm_mssql_elasticpool",
    identity: [...AZURE_IDENTITY, "server_name"],
  },
  { types: /^azurerm_(app_)?service_plan$/, name: "azurerm_service_plan", identity: AZURE_IDENTITY },
  { types: /^azurerm_(app_service|(linux|windows)_web_app)$/, name: "azurerm_app_service", identity: AZURE_IDENTITY },
  {
    types: /^azurerm_(?:linux_|windows_)?(function_app|virtual_machine|virtual_machine_scale_set)$/,
    name: "azurerm_$1",
    identity: AZURE_IDENTITY,
  },
  {
    types: /^google_cloud_run(_v2)?_service$/,
    name: "google_cloud_run_service",
    identity: ["name", "location", "project?"],
  },
  {
    types: /^kubernetes_daemon(set|_set_v1)$/,
    name: "kubernetes_daemonset",
    identity: ["metadata.name", "metadata.namespace?"],
  },
  {
    types: /^(kubernetes_\w+?)(_v\d+(beta\d+)?)?$/,
    name: "$1",
    identity: ["metadata.name", "metadata.namespace?"],
  },
];

const findFamily = (type: string): TypeFamily | undefined => TYPE_FAMILIES.find(({ types }) => types.test(type));

/** Returns a name that is equal for all types that manage the same kind of object as `type`. */
export function getTypeFamily(type: string): string {
  const family = findFamily(type);
  return family ? type.replace(family.types, family.name) : type;
}

const OPERATING_SYSTEM = /_(linux|windows)_/;

/** Returns true if two types of one family are for different operating systems, and so never manage one object. */
export const areExclusiveTypes = (firstType: string, secondType: string): boolean =>
  firstType !== secondType && OPERATING_SYSTEM.test(firstType) && OPERATING_SYSTEM.test(secondType);

/** An `id` may be a name that is unique only in a scope, or a constant, as for `random_password`. These then differ. */
export const ID_QUALIFIERS = ["arn", "region", "namespace", "result"];

export interface IdentityArgument {
  readonly path: readonly string[];
  readonly isOptional: boolean;
}

/** Returns the arguments that identify an object under any type of the family of `type`. Empty if none are known. */
export const listIdentityArguments = (type: string): IdentityArgument[] =>
  (findFamily(type)?.identity ?? []).map((path) => ({
    path: path.replace("?", "").split("."),
    isOptional: path.endsWith("?"),
  }));
