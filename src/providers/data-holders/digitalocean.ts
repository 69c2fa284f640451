import type { DataHolders } from "./metadata.ts";

export const DIGITALOCEAN_DATA_HOLDERS: DataHolders = {
  provider: "digitalocean",
  types: [
    "digitalocean_container_registry",
    "digitalocean_database_cluster",
    "digitalocean_database_db",
    "digitalocean_database_kafka_topic",
    "digitalocean_domain",
    "digitalocean_droplet_snapshot",
    "digitalocean_nfs",
    "digitalocean_nfs_snapshot",
    "digitalocean_secret",
    "digitalocean_spaces_bucket",
    "digitalocean_vector_database",
    "digitalocean_volume",
    "digitalocean_volume_snapshot",
  ],
};
