import { AWS_READS } from "./aws-reads.ts";
import type { Provider } from "./provider.ts";

export const awsProvider: Provider = {
  ...AWS_READS,
  listings: {
    aws_ssm_parameters_by_path: ["arns", "names", "types", "values"],
    aws_resourcegroupstaggingapi_resources: ["resource_tag_mapping_list"],
    aws_ec2_instance_type_offerings: ["instance_types", "locations", "location_types"],
    aws_instances: ["ids", "private_ips", "public_ips", "ipv6_addresses"],
    aws_eips: ["allocation_ids", "public_ips"],
    aws_security_groups: ["arns", "ids", "vpc_ids"],
    aws_s3_objects: ["keys", "common_prefixes", "owners"],
    aws_s3_bucket_objects: ["keys", "common_prefixes", "owners"],
  },
  zoneListings: { aws_availability_zones: ["names", "zone_ids"] },
  neverEmptyListings: ["aws_subnet_ids", "aws_ssoadmin_instances"],
  replacingArguments: [
    "aws_instance.ami",
    "aws_launch_configuration.*",
    "aws_ecs_task_definition.container_definitions",
  ],
  secretTypes: ["aws*_ssm_parameter*"],
  secretGenerators: {
    aws_iam_access_key: { rotationArguments: [] },
    aws_iam_user_login_profile: { rotationArguments: [] },
  },
};
