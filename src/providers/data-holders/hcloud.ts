import type { DataHolders } from "./metadata.ts";

export const HCLOUD_DATA_HOLDERS: DataHolders = {
  provider: "hcloud",
  types: ["hcloud_snapshot", "hcloud_storage_box", "hcloud_storage_box_snapshot", "hcloud_volume", "hcloud_zone"],
  emptyWhen: { hcloud_zone: [{ mode: /^secondary$/ }] },
};
