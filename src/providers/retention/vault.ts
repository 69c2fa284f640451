import { defineLimit, type DeletionKind, type PolicyTable } from "./policy.ts";

/** Vault keeps this many versions if `max_versions` is 0. */
const DEFAULT_MAX_VERSIONS = 10;

export const VAULT_DELETIONS: PolicyTable<DeletionKind> = {
  vault_kv_secret_backend_v2: {
    policies: [
      defineLimit("limit", "max_versions", { defaultValue: DEFAULT_MAX_VERSIONS }),
      defineLimit("expiry", "delete_version_after"),
    ],
    target: { types: ["vault_mount"], keys: { mount: "path", namespace: "namespace" } },
  },
  vault_kv_secret_v2: {
    policies: [
      defineLimit("limit", "custom_metadata.max_versions", { defaultValue: DEFAULT_MAX_VERSIONS }),
      defineLimit("expiry", "custom_metadata.delete_version_after"),
    ],
  },
};
