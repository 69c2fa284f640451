import type { DataHolders } from "./metadata.ts";

export const VAULT_DATA_HOLDERS: DataHolders = {
  provider: "vault",
  contentArguments: {
    vault_generic_secret: ["data_json"],
    vault_kv_secret: ["data_json"],
    vault_kv_secret_v2: ["data_json"],
  },
  types: [
    "vault_keymgmt_key",
    "vault_kmip_secret_backend",
    "vault_kmip_secret_ca_generated",
    "vault_kmip_secret_scope",
    "vault_mount",
    "vault_namespace",
    "vault_pki_secret_backend_key",
    "vault_pki_secret_backend_root_cert",
    "vault_transit_secret_backend_key",
  ],
  typesWhen: {
    // These methods store credentials; the others only verify them elsewhere.
    vault_auth_backend: [{ type: /^(approle|userpass)$/ }],
    // An apply writes the current version again, but not the earlier ones.
    vault_generic_secret: [{ delete_all_versions: true }],
    vault_kv_secret_v2: [{ delete_all_versions: true }],
    vault_ssh_secret_backend_ca: [{ generate_signing_key: true }],
  },
};
