// 300 resources of the real AWS provider on a slow cloud: the requests and the time of a check, against the engine's own
// init, plan and show with the same GOGC.
import assert from "node:assert/strict";
import { inSeconds, median, race, target } from "./support/measure.mjs";
import { ENGINE, LAB, stage } from "./support/pull-request.mjs";
import { startSlowCloud } from "./support/slow-cloud.mjs";

const PROVIDER = `terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "6.46.0" }
  }
}

provider "aws" {
  skip_metadata_api_check = true
}
`;

const ARGUMENTS_BY_TYPE = {
  aws_ssm_parameter: ['type = "String"', 'value = "on"'],
  aws_cloudwatch_log_group: ["retention_in_days = 7"],
  aws_security_group: ["vpc_id = aws_vpc.main.id"],
  aws_iam_user: [],
  aws_cloudwatch_event_rule: ['schedule_expression = "rate(1 day)"'],
};

const services = (team) =>
  Object.entries(ARGUMENTS_BY_TYPE)
    .map(
      ([type, lines]) => `resource "${type}" "service" {
  count = 60
  name  = "service-\${count.index}"
  tags  = { team = "${team}" }
  ${lines.join("\n  ")}
}
`,
    )
    .join("\n");

/** A new tag on the log group defers the read, and so replaces the subnet. */
const network = (team) => `resource "aws_cloudwatch_log_group" "audit" {
  name = "audit"
  tags = { team = "${team}" }
}

data "aws_availability_zones" "all" {
  depends_on = [aws_cloudwatch_log_group.audit]
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "main" {
  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.1.0/24"
  availability_zone = data.aws_availability_zones.all.names[0]
}
`;

const cloud = await startSlowCloud(LAB);
const pullRequest = stage({
  base: { "provider.tf": PROVIDER, "services.tf": services("old"), "network.tf": network("old") },
  head: { "services.tf": services("new") },
  apply: true,
  applyEnv: cloud.direct,
});
const env = { ...cloud.slow, GOGC: "200" };

async function measure(name, check, limits) {
  const requests = [[], []];
  const contenders = [check, () => pullRequest.engine(env)];
  const [ours, theirs] = await race(contenders.map((work, i) => () => requests[i].push(cloud.requestsOf(work))));
  const [ourRequests, theirRequests] = requests.map(median);
  target(`requests of ${name}`, ourRequests / theirRequests, {
    atMost: limits.requests,
    from: `${ourRequests} against ${theirRequests}`,
  });
  target(`time of ${name} against ${ENGINE}`, ours / theirs, {
    atMost: limits.time,
    from: `${inSeconds(ours)} against ${inSeconds(theirs)}`,
  });
}

const checkClean = () => assert.equal(pullRequest.plangate("check", { env }).report.roots[0].changes.change, 300);
await measure("a clean check", checkClean, { requests: 1, time: 1.05 });

pullRequest.commit({ "network.tf": network("new") });
function checkFailing() {
  const [finding] = pullRequest.plangate("check", { env, status: 1 }).report.findings;
  assert.deepEqual([finding.rule, finding.fix.confirmed], ["spurious-reread", true]);
}
await measure("a failing check with a confirmed fix", checkFailing, { requests: 1.15, time: 1.5 });
