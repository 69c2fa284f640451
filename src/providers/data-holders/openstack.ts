import type { DataHolders } from "./metadata.ts";

export const OPENSTACK_DATA_HOLDERS: DataHolders = {
  provider: "openstack",
  types: [
    "openstack_blockstorage_volume_v1",
    "openstack_blockstorage_volume_v2",
    "openstack_blockstorage_volume_v3",
    "openstack_db_database_v1",
    "openstack_db_instance_v1",
    "openstack_dns_zone_v2",
    "openstack_keymanager_secret_v1",
    "openstack_objectstorage_account_v1",
    "openstack_objectstorage_container_v1",
    "openstack_sharedfilesystem_share_v2",
  ],
  emptyWhen: { openstack_dns_zone_v2: [{ type: /^SECONDARY$/ }] },
};
