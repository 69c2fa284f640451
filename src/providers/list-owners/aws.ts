import type { EntryList, ListOwner, ListOwners, ListTarget } from "./list-owner.ts";

const PROTOCOL_ALIASES = new Map([
  ["all", "-1"],
  ["1", "icmp"],
  ["6", "tcp"],
  ["17", "udp"],
  ["58", "icmpv6"],
]);

const DIRECTIONS = ["ingress", "egress"];

const SECURITY_GROUP: ListOwner = {
  lists: DIRECTIONS.map((direction) => ({
    path: [direction],
    noun: `${direction} rule`,
    keyFields: ["protocol", "from_port", "to_port"],
    memberFields: ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids", "security_groups", "self"],
    aliases: PROTOCOL_ALIASES,
  })),
  entryTypes: ["aws_security_group_rule", "aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"],
};

const NETWORK_ACL_RULES = DIRECTIONS.map((direction): EntryList => ({
  path: [direction],
  noun: `${direction} rule`,
  keyFields: ["rule_no"],
}));

const ROUTES: EntryList = {
  path: ["route"],
  noun: "route",
  keyFields: ["cidr_block", "ipv6_cidr_block", "destination_prefix_list_id"],
};

/** Builds the target of a type whose destruction keeps the entries. `argument` refers to a resource of `type`. */
const buildRetainingTarget = (argument: string, type: string): ListTarget => ({
  typesByArgument: { [argument]: [type] },
  clearsOnDestroy: false,
});

const buildExclusiveIamOwners = (principal: string): ListOwners => ({
  [`aws_iam_${principal}_policies_exclusive`]: {
    lists: [{ path: ["policy_names"], noun: "inline policy name" }],
    target: buildRetainingTarget(`${principal}_name`, `aws_iam_${principal}`),
    entryTypes: [`aws_iam_${principal}_policy`],
  },
  [`aws_iam_${principal}_policy_attachments_exclusive`]: {
    lists: [{ path: ["policy_arns"], noun: "policy attachment" }],
    target: buildRetainingTarget(`${principal}_name`, `aws_iam_${principal}`),
    entryTypes: [`aws_iam_${principal}_policy_attachment`],
  },
});

export const AWS_LIST_OWNERS: ListOwners = {
  aws_iam_policy_attachment: {
    lists: ["role", "user", "group"].map((noun) => ({ path: [`${noun}s`], noun })),
    target: { typesByArgument: { policy_arn: ["aws_iam_policy"] }, clearsOnDestroy: true, isUsedByEntries: true },
    entryTypes: ["aws_iam_role_policy_attachment", "aws_iam_user_policy_attachment", "aws_iam_group_policy_attachment"],
  },
  aws_iam_group_membership: {
    lists: [{ path: ["users"], noun: "user" }],
    target: { typesByArgument: { group: ["aws_iam_group"] }, clearsOnDestroy: true },
    entryTypes: ["aws_iam_user_group_membership"],
  },
  aws_iam_role: {
    lists: [
      { path: ["managed_policy_arns"], noun: "policy attachment" },
      { path: ["inline_policy"], noun: "inline policy name", keyFields: ["name"] },
    ],
    entryTypes: ["aws_iam_role_policy_attachment", "aws_iam_role_policy"],
  },
  ...buildExclusiveIamOwners("role"),
  ...buildExclusiveIamOwners("user"),
  ...buildExclusiveIamOwners("group"),
  aws_ssoadmin_managed_policy_attachments_exclusive: {
    lists: [{ path: ["managed_policy_arns"], noun: "policy attachment" }],
    target: buildRetainingTarget("permission_set_arn", "aws_ssoadmin_permission_set"),
    entryTypes: ["aws_ssoadmin_managed_policy_attachment"],
  },
  aws_ssoadmin_customer_managed_policy_attachments_exclusive: {
    lists: [{ path: ["customer_managed_policy_reference"], noun: "policy attachment", keyFields: ["name"] }],
    target: buildRetainingTarget("permission_set_arn", "aws_ssoadmin_permission_set"),
    entryTypes: ["aws_ssoadmin_customer_managed_policy_attachment"],
  },
  aws_ram_resource_share_associations_exclusive: {
    lists: [
      { path: ["principals"], noun: "principal" },
      { path: ["resource_arns"], noun: "shared resource" },
    ],
    target: { typesByArgument: { resource_share_arn: ["aws_ram_resource_share"] }, clearsOnDestroy: true },
    entryTypes: ["aws_ram_principal_association", "aws_ram_resource_association"],
  },
  aws_route53_records_exclusive: {
    lists: [{ path: ["resource_record_set"], noun: "record", keyFields: ["name", "type", "set_identifier"] }],
    target: buildRetainingTarget("zone_id", "aws_route53_zone"),
    entryTypes: ["aws_route53_record"],
  },
  aws_cloudfrontkeyvaluestore_keys_exclusive: {
    lists: [{ path: ["resource_key_value_pair"], noun: "key", keyFields: ["key"] }],
    target: buildRetainingTarget("key_value_store_arn", "aws_cloudfront_key_value_store"),
    entryTypes: ["aws_cloudfrontkeyvaluestore_key"],
  },
  aws_vpc_security_group_rules_exclusive: {
    lists: DIRECTIONS.map((direction) => ({ path: [`${direction}_rule_ids`], noun: `${direction} rule` })),
    target: buildRetainingTarget("security_group_id", "aws_security_group"),
    entryTypes: ["aws_vpc_security_group_ingress_rule", "aws_vpc_security_group_egress_rule"],
  },
  aws_security_group: SECURITY_GROUP,
  aws_network_acl: { lists: NETWORK_ACL_RULES, entryTypes: ["aws_network_acl_rule"] },
  aws_route_table: { lists: [ROUTES], entryTypes: ["aws_route"] },
  aws_default_security_group: { ...SECURITY_GROUP, target: buildRetainingTarget("vpc_id", "aws_vpc") },
  aws_default_network_acl: {
    lists: NETWORK_ACL_RULES,
    target: buildRetainingTarget("default_network_acl_id", "aws_vpc"),
  },
  aws_default_route_table: {
    lists: [ROUTES],
    target: buildRetainingTarget("default_route_table_id", "aws_vpc"),
    entryTypes: ["aws_route"],
  },
  aws_ec2_managed_prefix_list: {
    lists: [{ path: ["entry"], noun: "CIDR block", keyFields: ["cidr"] }],
    entryTypes: ["aws_ec2_managed_prefix_list_entry"],
  },
  aws_elasticache_user_group: {
    lists: [{ path: ["user_ids"], noun: "user" }],
    entryTypes: ["aws_elasticache_user_group_association"],
  },
  aws_s3_bucket_notification: {
    lists: ["lambda_function", "queue", "topic"].map((destination) => ({
      path: [destination],
      noun: "notification",
      keyFields: [`${destination}_arn`, "filter_prefix", "filter_suffix"],
    })),
    target: { typesByArgument: { bucket: ["aws_s3_bucket"] }, clearsOnDestroy: true },
  },
};
