import { expect, test } from "@jest/globals";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { recordedRoot } from "../support/recorded.ts";

const buildDocument = (name: string, arn: string) => `
data "aws_iam_policy_document" "${name}_source" {
  statement {
    sid       = "Overridden"
    actions   = ["s3:*"]
    resources = ["*"]
  }
  statement {
    actions   = ["sqs:DeleteMessage", "sqs:SendMessage", "sqs:GetQueueUrl"]
    resources = [${arn}]
  }
}

data "aws_iam_policy_document" "${name}" {
  policy_id                 = "jobs"
  source_policy_documents   = [data.aws_iam_policy_document.${name}_source.json]
  override_policy_documents = [jsonencode({ Statement = [{ Sid = "Overridden", Effect = "Deny", Action = "s3:Put*" }] })]

  statement {
    effect        = "Deny"
    not_actions   = ["iam:Get*"]
    not_resources = ["\${${arn}}/&{aws:username}"]
    principals {
      type        = "*"
      identifiers = ["*"]
    }
    condition {
      test     = "StringEquals"
      variable = "aws:SourceVpc"
      values   = ["vpc-1", "vpc-2"]
    }
    condition {
      test     = "Bool"
      variable = "aws:SecureTransport"
      values   = [false]
    }
  }

  dynamic "statement" {
    for_each = try([{ arn = ${arn} }], [])
    content {
      sid = "Assume"
      principals {
        type        = "Service"
        identifiers = ["ec2.amazonaws.com", "lambda.amazonaws.com"]
      }
      principals {
        type        = "AWS"
        identifiers = [statement.value.arn]
      }
    }
  }
}

output "${name}" { value = data.aws_iam_policy_document.${name}.json }
`;

test("a deferred policy document is rendered as the provider renders it", async () => {
  const { root } = await recordedRoot("deferred policy document", {
    base: { "main.tf": "" },
    head: {
      "main.tf": `
provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}
resource "terraform_data" "queue" {}
${buildDocument("deferred", "terraform_data.queue.id")}
${buildDocument("known", '"QUEUE"')}`,
    },
  });
  const preview = planChangesOf(root).shown.outputs.find(({ name }) => name === "deferred")?.preview;
  const providerJson = root.plan.outputs.find(({ name }) => name === "known")?.after;
  expect(JSON.parse(String(preview?.value))).toEqual(
    JSON.parse(String(providerJson).replaceAll("QUEUE", "${terraform_data.queue.id}")),
  );
});
