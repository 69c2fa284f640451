import type { AttributeCondition, DataHolders } from "./metadata.ts";

/** Deleting a `CustomResourceDefinition` deletes every object of its kind. */
const STATEFUL_BUILT_IN_KIND = /^(CustomResourceDefinition|Namespace|PersistentVolumeClaim|VolumeSnapshot)$/;

/** The custom resources of common database operators. */
const STATEFUL_OPERATOR_KIND =
  /^(ClickHouseInstallation|Elasticsearch|InnoDBCluster|Kafka|KafkaTopic|MariaDB|MongoDBCommunity|PerconaServerMongoDB|PerconaXtraDBCluster|PostgresCluster|postgresql|RabbitmqCluster)$/;

/** Returns the conditions for a stateful manifest whose kind and API version are at `kindPath` and `apiVersionPath`. */
const listManifestConditions = (kindPath: string, apiVersionPath: string): AttributeCondition[] => [
  { [kindPath]: STATEFUL_BUILT_IN_KIND },
  { [kindPath]: STATEFUL_OPERATOR_KIND },
  { [kindPath]: /^Cluster$/, [apiVersionPath]: /^postgresql\.cnpg\.io\// },
];

// Not listed, as an apply writes it again from the source: `kubernetes_secret`.
export const KUBERNETES_DATA_HOLDERS: DataHolders = {
  provider: "kubernetes",
  contentArguments: { kubernetes_secret: ["data", "binary_data"], kubernetes_secret_v1: ["data", "binary_data"] },
  types: [
    "kubernetes_namespace",
    "kubernetes_namespace_v1",
    "kubernetes_persistent_volume_claim",
    "kubernetes_persistent_volume_claim_v1",
  ],
  typesWhen: {
    // An imported resource has only `object`.
    kubernetes_manifest: [
      ...listManifestConditions("manifest.kind", "manifest.apiVersion"),
      ...listManifestConditions("object.kind", "object.apiVersion"),
    ],
    // By default, the storage outlives a persistent volume, and the claims outlive a stateful set.
    "kubernetes_persistent_volume*": [{ "spec.persistent_volume_reclaim_policy": /^Delete$/ }],
    "kubernetes_stateful_set*": [
      { "spec.persistent_volume_claim_retention_policy.when_deleted": /^Delete$/, "spec.volume_claim_template": true },
    ],
  },
};

export const KUBECTL_DATA_HOLDERS: DataHolders = {
  provider: "kubectl",
  types: [],
  typesWhen: { kubectl_manifest: listManifestConditions("kind", "api_version") },
  retainedWhen: { kubectl_manifest: [{ apply_only: true }] },
};
