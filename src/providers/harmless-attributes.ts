// Attributes whose values are not secret, even if only the real object has them.
import { DESCRIBED_PROVIDERS, LABELS } from "./conventions.ts";
import { providerNameOf } from "./type-patterns.ts";

/** The last words of harmless attribute names, by category. */
const HARMLESS_SUFFIXES = {
  sizes: "size size_gb size_mb gb mb storage capacity count replicas iops throughput cpu memory units concurrency",
  classes: `class type types tier sku sku_name mode family engine runtime version algorithm architectures status state
    protocol protocols mutability ssl_policy acl`,
  retentions: "retention retention_period days hours minutes seconds timeout ttl interval window period delay",
  ports: "port ports port_range port_ranges",
  addressRanges: `cidr cidrs cidr_block cidr_blocks cidr_ipv4 cidr_ipv6 cidr_range ranges address_prefix
    address_prefixes address_space ip_rules zone zones region location`,
  members: `member members users groups roles role owners username security_group_ids subnet_ids subnets policy_arn
    policy_arns prefix_list_ids kms_key_id kms_key_arn kms_master_key_id`,
};

const HARMLESS_NAME = new RegExp(`(^|_)(${Object.values(HARMLESS_SUFFIXES).join(" ").split(/\s+/).join("|")})$`);

/** Maps whose keys the user chooses, so that a key says nothing about its value. */
const USER_DEFINED_MAP = /(^|_)(variables|data|metadata|parameters|settings|properties|arguments|manifest|object|env)$/;

/** Returns true if the attribute at `path` of the resource `type` is a size, class, retention, port, range or member. */
export function isHarmlessAttribute(type: string, path: readonly (string | number)[]): boolean {
  const names = path.filter((step) => typeof step === "string");
  const isInUserDefinedMap = names.slice(0, -1).some((name) => LABELS.has(name) || USER_DEFINED_MAP.test(name));
  return DESCRIBED_PROVIDERS.has(providerNameOf(type)) && !isInUserDefinedMap && HARMLESS_NAME.test(names.at(-1) ?? "");
}
