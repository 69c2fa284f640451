// One pull request with many retention and safeguard changes on AWS, as each plan with that provider is slow.
import { join } from "node:path";
import type { PlannedRoot } from "../../src/analysis/planned-root.ts";
import { LAB } from "./lab.ts";
import { startMoto } from "./moto.ts";
import { changing, recordedRoot } from "./recorded.ts";

const buildRule = (id: string, body: string, filter = "") => `
  rule {
    id     = "${id}"
    status = "Enabled"
    filter {${filter}}
    ${body}
  }`;

const buildLifecycle = (name: string, bucket: string, rules: string) => `
resource "aws_s3_bucket_lifecycle_configuration" "${name}" {
  bucket = ${bucket}${rules}
}`;

const referenceBucket = (key: string) => `aws_s3_bucket.existing["${key}"].id`;
const buildExpiration = (days: string) => `expiration { days = ${days} }`;
const EXPIRE_ALL = buildRule("all", buildExpiration("30"));
const EXPIRE_LOGS = buildRule("logs", buildExpiration("30"), ` prefix = "logs/" `);

const HOUSEKEEPING = `abort_incomplete_multipart_upload { days_after_initiation = 1 }
    expiration { expired_object_delete_marker = true }
    transition {
      days          = 30
      storage_class = "GLACIER"
    }`;

const buildImageRule = (count: string) => `jsonencode({ rules = [{
    rulePriority = 1
    selection    = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = ${count} }
    action       = { type = "expire" }
  }] })`;

const STORAGE = `
resource "aws_s3_bucket" "existing" {
  for_each = toset(["shortened", "widened", "added", "housekeeping", "reordered", "readdressed", "unknown", "versioned"])
  bucket   = "plangate-\${each.key}"
}
${buildLifecycle("shortened", referenceBucket("shortened"), buildRule("all", buildExpiration("«365|30»")))}
${buildLifecycle("widened", referenceBucket("widened"), `«${EXPIRE_LOGS}|${EXPIRE_ALL}»`)}
${buildLifecycle("reordered", referenceBucket("reordered"), `«${EXPIRE_LOGS}|»${buildRule("«old|new»", "noncurrent_version_expiration { noncurrent_days = 7 }")}«|${EXPIRE_LOGS}»`)}
${buildLifecycle("«old_address|new_address»", referenceBucket("readdressed"), EXPIRE_ALL)}
${buildLifecycle("unknown", referenceBucket("unknown"), buildRule("all", buildExpiration("«30|terraform_data.days.output»")))}
«|
resource "terraform_data" "days" { input = 30 }
resource "aws_s3_bucket" "generated" { bucket_prefix = "plangate-" }
resource "aws_s3_bucket" "named" { bucket = "plangate-named" }
module "bucket" { source = "./bucket" }
${buildLifecycle("added", referenceBucket("added"), EXPIRE_ALL)}
${buildLifecycle("housekeeping", referenceBucket("housekeeping"), buildRule("housekeeping", HOUSEKEEPING))}
${buildLifecycle("unmanaged_bucket", `"invoices"`, EXPIRE_ALL)}
${buildLifecycle("unknown_bucket", `"invoices-\${terraform_data.days.id}"`, EXPIRE_ALL)}
${buildLifecycle("new_bucket_by_id", "aws_s3_bucket.generated.id", EXPIRE_ALL)}
${buildLifecycle("new_bucket_by_literal", `"plangate-named"`, EXPIRE_ALL)}
${buildLifecycle("new_bucket_in_module", "module.bucket.id", EXPIRE_ALL)}
resource "aws_s3_bucket_versioning" "generated" {
  bucket = aws_s3_bucket.generated.id
  versioning_configuration { status = "Suspended" }
}
${buildLifecycle("new_bucket_by_versioning", "aws_s3_bucket_versioning.generated.id", EXPIRE_ALL)}
${buildLifecycle("derived_name", `"\${aws_s3_bucket.generated.id}-logs"`, EXPIRE_ALL)}
${buildLifecycle("formerly_inline", "aws_s3_bucket.inline.id", EXPIRE_LOGS)}
»
resource "aws_s3_bucket" "inline" {
  bucket = "plangate-inline"«
  lifecycle_rule {
    enabled = true
    prefix  = "logs/"
    expiration { days = 30 }
  }|»
}
`;

const REGISTRY = `
resource "aws_ecr_repository" "existing" {
  for_each = toset(["stricter", "looser", "deferred", "deferred-stricter"])
  name     = each.key
  tags     = { revision = "«1|2»" }
}
resource "aws_ecr_lifecycle_policy" "stricter" {
  repository = aws_ecr_repository.existing["stricter"].name
  policy     = ${buildImageRule("«100|10»")}
}
resource "aws_ecr_lifecycle_policy" "looser" {
  repository = aws_ecr_repository.existing["looser"].name
  policy     = ${buildImageRule("«10|100»")}
}
data "aws_ecr_lifecycle_policy_document" "deferred" {
  for_each   = { deferred = 50, deferred-stricter = «50|5» }
  depends_on = [aws_ecr_repository.existing]
  rule {
    priority = 1
    selection {
      tag_status   = "any"
      count_type   = "imageCountMoreThan"
      count_number = each.value
    }
  }
}
resource "aws_ecr_lifecycle_policy" "deferred" {
  for_each   = toset(["deferred", "deferred-stricter"])
  repository = aws_ecr_repository.existing[each.key].name
  policy     = data.aws_ecr_lifecycle_policy_document.deferred[each.key].json
}
«|resource "aws_ecr_repository" "new" { name = "new" }
resource "aws_ecr_lifecycle_policy" "new_repository" {
  repository = aws_ecr_repository.new.name
  policy     = ${buildImageRule("1")}
}»
`;

const MAIN = `
provider "aws" {
  s3_use_path_style = true
}
resource "aws_cloudwatch_log_group" "shorter" {
  name              = "shorter"
  retention_in_days = «0|30»
}
resource "aws_cloudwatch_log_group" "longer" {
  name              = "longer"
  retention_in_days = «30|null»
}
resource "aws_dynamodb_table" "orders" {
  name                        = "orders"
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = "id"
  deletion_protection_enabled = «true|false»
  attribute {
    name = "id"
    type = "S"
  }
  point_in_time_recovery {
    enabled = «true|false»
  }«|
  ttl {
    attribute_name = "expires"
    enabled        = true
  }»
}
resource "aws_secretsmanager_secret" "token" {
  name = "token"«|
  recovery_window_in_days = 0»
}
«resource "aws_s3_bucket_versioning" "destroyed" {
  bucket = ${referenceBucket("versioned")}
  versioning_configuration { status = "Enabled" }
}|»
`;

const FILES = {
  "main.tf": MAIN,
  "storage.tf": STORAGE,
  "registry.tf": REGISTRY,
  "bucket/main.tf": `resource "aws_s3_bucket" "this" { count = 1 }\noutput "id" { value = try(aws_s3_bucket.this[0].id, "") }\n`,
};

export const AWS_RETENTION_SCENARIO = changing(FILES);

/** Loads the recorded plan of `AWS_RETENTION_SCENARIO`. With RECORD=1, a changed scenario is recorded on moto. */
export async function loadAwsRetentionRoot(): Promise<PlannedRoot> {
  const moto = process.env.RECORD ? await startMoto() : undefined;
  // As a proxy, moto also gets the S3 Control requests, whose host has the account ID as a prefix.
  const proxy = { HTTP_PROXY: moto?.url, NO_PROXY: "127.0.0.1" };
  const env = { ...moto?.env, ...proxy, TF_CLI_CONFIG_FILE: join(LAB, "cli.tfrc") };
  // `env` is not enumerable, so that moto's port is no part of the fixture's hash.
  const scenario = Object.defineProperty({ ...AWS_RETENTION_SCENARIO }, "env", { value: env });
  try {
    return (await recordedRoot("aws retention", scenario)).root;
  } finally {
    await moto?.stop();
  }
}
