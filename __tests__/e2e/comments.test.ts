// With RECORD=1, each report and its comment are stored in __tests__/fixtures/comments.
import { expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { textsOf } from "../support/html.ts";
import { type PullRequest, stage, writeFiles } from "../support/lab.ts";
import { startMoto } from "../support/moto.ts";
import { RISKY_MODULE } from "../support/risky-module.ts";
import { commentOf, COMMENTS } from "../support/stored-comment.ts";

const network = (team, ignore = "") => ({
  "zone.txt": "eu-west-1a",
  "main.tf": `resource "terraform_data" "network" {
  input = { Team = "${team}" }
}

data "local_file" "zone" {
  filename   = "zone.txt"
  depends_on = [terraform_data.network]${ignore}
}

resource "terraform_data" "database" {
  triggers_replace = data.local_file.zone.content
}

resource "terraform_data" "dashboard" {
  input = data.local_file.zone.content
}
`,
});

const users = (names) => ({
  "main.tf": `locals {
  users = ${JSON.stringify(names).replaceAll(",", ", ")}
}

resource "terraform_data" "user" {
  count            = length(local.users)
  triggers_replace = local.users[count.index]
}
`,
});

const plain = (input) => `resource "terraform_data" "a" {\n  input = ${input}\n}\n`;

const EVERY_KIND = `locals {
  actions = ["read"«|, "write"»]
}

resource "terraform_data" "policy" {
  input = jsonencode({ Effect = "Allow", Action = local.actions, Resource = "orders" })
}

resource "terraform_data" "deployment" {
  input = <<-YAML
    kind: Deployment
    spec:
      replicas: «2|4»
  YAML
}

resource "terraform_data" "«queue|mail»" {}

resource "terraform_data" "runner" {}

«resource "terraform_data" "legacy" {}|removed {
  from = terraform_data.legacy
  lifecycle {
    destroy = false
  }
}

moved {
  from = terraform_data.queue
  to   = terraform_data.mail
}

import {
  to = terraform_data.bucket
  id = "bucket"
}

resource "terraform_data" "bucket" {}

resource "terraform_data" "alarm" {
  input = { threshold = 90, period = "5m" }
}»

check "read_only" {
  assert {
    condition     = length(local.actions) == 1
    error_message = "The policy allows more than reading."
  }
}

output "actions" {
  value = local.actions
}
`;

const SHOP = {
  "provider.tf": `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "6.46.0" }
  }
}

provider "aws" {
  skip_metadata_api_check = true
}
`,
  "terraform.tfvars": `table = "«orders|shop-orders»"\nteam  = "«ops|shop»"\n`,
  "main.tf": `variable "table" {}
variable "team" {}

resource "aws_dynamodb_table" "orders" {
  name         = var.table
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_sns_topic" "events" {
  for_each = toset(["ordered", "paid", "packed", "shipped", "returned", "refunded"])
  name     = each.key
  tags     = { Team = var.team }
}

resource "aws_cloudwatch_log_group" "audit" {
  name              = "audit"
  retention_in_days = 30
}
`,
};

function expectHeading(name: string, heading: string, pullRequest: PullRequest) {
  const { report, stdout } = stage(pullRequest).check();
  const comment = commentOf(report);
  if (process.env.RECORD) writeFiles(COMMENTS, { [`${name}.json`]: stdout, [`${name}.md`]: comment });
  expect(textsOf(comment, "h3")).toEqual([expect.stringContaining(heading)]);
}

test.each([
  [
    "every-kind",
    "terraform_data.runner would be replaced (not by this pull request); 1 failed check; 1 change is not from this pull request",
    { ...changing({ "main.tf": EVERY_KIND }), drift: "terraform taint terraform_data.runner" },
  ],
  ["clean", "1 to change, nothing destroyed", { base: { "main.tf": plain(1) }, head: { "main.tf": plain(2) } }],
  ["spurious-reread", "1 resource would be replaced for nothing", { base: network("core"), head: network("platform") }],
  [
    "new-ignore",
    "terraform_data.database would be replaced; 1 finding ignored",
    { base: network("core"), head: network("platform", " # plangate:ignore spurious-reread the database is empty") },
  ],
  ["index-shift", "for nothing", { base: users(["a", "b", "c"]), head: users(["b", "c"]) }],
  ["index-risk", "1 lookup can break on a legal input (not blocking)", { head: RISKY_MODULE }],
  ["invalid-index", "the plan fails", { base: RISKY_MODULE, head: { "terraform.tfvars": "enabled = false\n" } }],
  [
    "many-roots",
    "the plan fails in 1 root; 1 of 3 roots could not be checked",
    {
      head: {
        "envs/dev/main.tf": `terraform {\n  backend "local" {}\n}\n${plain(1)}`,
        "envs/stage/main.tf": `terraform {\n  backend "local" {}\n}\n${plain("var.missing")}`,
        "envs/prod/main.tf": `terraform {\n  backend "local" {}\n}\n${plain(1)}`,
        ".plangate.yml": "roots:\n  - path: envs/prod\n    workspace: prod\n",
      },
    },
  ],
])("the comment for %s", (name, heading, pullRequest) => {
  expectHeading(name, heading, pullRequest);
});

test("the comment for data-loss, on the AWS provider", async () => {
  const moto = await startMoto();
  const drift = `curl -fs --noproxy '*' ${moto.url} -d '{"logGroupName":"audit","retentionInDays":7}' \\
    -H 'Content-Type: application/x-amz-json-1.1' -H 'X-Amz-Target: Logs_20140328.PutRetentionPolicy' \\
    -H 'Authorization: AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/logs/aws4_request'`;
  try {
    const heading = "aws_dynamodb_table.orders would be replaced, and its data lost";
    expectHeading("data-loss", heading, { ...changing(SHOP), drift, env: moto.env });
  } finally {
    await moto.stop();
  }
}, 400_000);
