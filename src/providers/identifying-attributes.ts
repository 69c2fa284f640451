// The attributes by which a reader recognizes an object or a nested block.

/** In order of preference. `id` is the fallback for a type without a name. */
export const OBJECT_NAME_ATTRIBUTES: readonly string[] = [
  "name",
  "identifier",
  "cluster_identifier",
  "replication_group_id",
  "function_name",
  "alarm_name",
  "domain_name",
  "dataset_id",
  "filename",
  "id",
];

/** These tell a block from others of its type, and so say nothing of a block that has no sibling. */
export const BLOCK_NAME_ATTRIBUTES: readonly string[] = [
  "name",
  "id",
  "sid",
  "key",
  "device_name",
  "container_name",
  "origin_id",
  "path_pattern",
  "rule_name",
  "storage_class",
];

/** These say what a firewall rule, a listener or a route applies to. */
export const BLOCK_RULE_ATTRIBUTES: readonly string[] = [
  "description",
  "protocol",
  "from_port",
  "to_port",
  "port",
  "ports",
  "container_port",
  "lb_port",
  "destination_port_range",
  "destination_port_ranges",
  "rule_no",
  "priority",
  "cidr_block",
];
