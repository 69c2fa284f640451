import { AWS_DATA_HOLDERS } from "./aws.ts";
import { AZAPI_DATA_HOLDERS } from "./azapi.ts";
import { AZUREAD_DATA_HOLDERS } from "./azuread.ts";
import { AZURERM_DATA_HOLDERS } from "./azurerm.ts";
import { CLOUDFLARE_DATA_HOLDERS } from "./cloudflare.ts";
import { CONFLUENT_DATA_HOLDERS } from "./confluent.ts";
import { DATABRICKS_DATA_HOLDERS } from "./databricks.ts";
import { DIGITALOCEAN_DATA_HOLDERS } from "./digitalocean.ts";
import { GITHUB_DATA_HOLDERS } from "./github.ts";
import { GITLAB_DATA_HOLDERS } from "./gitlab.ts";
import { GOOGLE_DATA_HOLDERS } from "./google.ts";
import { GRAFANA_DATA_HOLDERS } from "./grafana.ts";
import { HCLOUD_DATA_HOLDERS } from "./hcloud.ts";
import { HELM_DATA_HOLDERS } from "./helm.ts";
import { HEROKU_DATA_HOLDERS } from "./heroku.ts";
import { KAFKA_DATA_HOLDERS } from "./kafka.ts";
import { KEYCLOAK_DATA_HOLDERS } from "./keycloak.ts";
import { KUBECTL_DATA_HOLDERS, KUBERNETES_DATA_HOLDERS } from "./kubernetes.ts";
import type { DataHolders } from "./metadata.ts";
import { MONGODBATLAS_DATA_HOLDERS } from "./mongodbatlas.ts";
import { MYSQL_DATA_HOLDERS } from "./mysql.ts";
import { OCI_DATA_HOLDERS } from "./oci.ts";
import { OPENSTACK_DATA_HOLDERS } from "./openstack.ts";
import { POSTGRESQL_DATA_HOLDERS } from "./postgresql.ts";
import { SNOWFLAKE_DATA_HOLDERS } from "./snowflake.ts";
import { TFE_DATA_HOLDERS } from "./tfe.ts";
import { VAULT_DATA_HOLDERS } from "./vault.ts";

/** Providers whose resources are only values, generated files or configuration. `argocd_repository` is a URL. */
const STATELESS_PROVIDERS = [
  "archive",
  "argocd",
  "cloudinit",
  "ct",
  "dns",
  "external",
  "http",
  "local",
  "null",
  "random",
  "shell",
  "template",
  "terraform",
  "time",
  "tls",
];

const DATA_HOLDERS: readonly DataHolders[] = [
  AWS_DATA_HOLDERS,
  AZAPI_DATA_HOLDERS,
  AZUREAD_DATA_HOLDERS,
  AZURERM_DATA_HOLDERS,
  CLOUDFLARE_DATA_HOLDERS,
  CONFLUENT_DATA_HOLDERS,
  DATABRICKS_DATA_HOLDERS,
  DIGITALOCEAN_DATA_HOLDERS,
  GITHUB_DATA_HOLDERS,
  GITLAB_DATA_HOLDERS,
  GOOGLE_DATA_HOLDERS,
  GRAFANA_DATA_HOLDERS,
  HCLOUD_DATA_HOLDERS,
  HELM_DATA_HOLDERS,
  HEROKU_DATA_HOLDERS,
  KAFKA_DATA_HOLDERS,
  KEYCLOAK_DATA_HOLDERS,
  KUBECTL_DATA_HOLDERS,
  KUBERNETES_DATA_HOLDERS,
  MONGODBATLAS_DATA_HOLDERS,
  MYSQL_DATA_HOLDERS,
  OCI_DATA_HOLDERS,
  OPENSTACK_DATA_HOLDERS,
  POSTGRESQL_DATA_HOLDERS,
  SNOWFLAKE_DATA_HOLDERS,
  TFE_DATA_HOLDERS,
  VAULT_DATA_HOLDERS,
  ...STATELESS_PROVIDERS.map((provider) => ({ provider, types: [] })),
];

/** A provider that has no entry is judged by its type names: see `type-name.ts`. */
export const DATA_HOLDERS_BY_PROVIDER: ReadonlyMap<string, DataHolders> = new Map(
  DATA_HOLDERS.map((holders) => [holders.provider, holders]),
);
