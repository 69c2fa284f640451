import type { DataHolders } from "./metadata.ts";

// Not listed, as an apply writes it again from the source: `cloudflare_workers_kv`.
export const CLOUDFLARE_DATA_HOLDERS: DataHolders = {
  provider: "cloudflare",
  types: [
    "cloudflare_ai_search_instance",
    "cloudflare_d1_database",
    "cloudflare_image",
    "cloudflare_queue",
    "cloudflare_r2_bucket",
    "cloudflare_secrets_store",
    "cloudflare_stream",
    "cloudflare_workers_kv_namespace",
    "cloudflare_zone",
  ],
};
