import { buildUniqueNames, type UniqueName } from "./unique-name.ts";

export const KUBERNETES_UNIQUE_NAMES = buildUniqueNames({
  kubernetes_manifest: ["manifest.metadata.name", "manifest.metadata.namespace", "manifest.kind"],
  helm_release: ["name", "namespace"],
});

/** Applies to each other type of the provider, except `KUBERNETES_PATCH_TYPES`. */
export const KUBERNETES_OBJECT_NAME: UniqueName = {
  name: "metadata.name",
  scope: ["metadata.namespace"],
  isUpsert: false,
};

/** The `metadata.name` of these types refers to an existing object, which they do not create. */
export const KUBERNETES_PATCH_TYPES: ReadonlySet<string> = new Set([
  "kubernetes_annotations",
  "kubernetes_config_map_v1_data",
  "kubernetes_default_service_account",
  "kubernetes_default_service_account_v1",
  "kubernetes_env",
  "kubernetes_labels",
  "kubernetes_node_taint",
  "kubernetes_secret_v1_data",
  "kubernetes_token_request_v1",
]);
