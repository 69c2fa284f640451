import { describe, expect, test } from "@jest/globals";
import { parseReport } from "../../src/pipeline/merge/parse-report.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { changing } from "../support/changing.ts";
import { type PlanJson, usePlanFile } from "../support/plan-variants.ts";

// The base has only `after_update` triggers, so applying it invokes nothing.
const FILES = {
  "providers.tf": `
terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "6.46.0" }
  }
}

provider "aws" {
  region                      = "us-east-1"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_requesting_account_id  = true
  skip_metadata_api_check     = true
  endpoints {
    ec2    = "http://127.0.0.1:1"
    lambda = "http://127.0.0.1:1"
  }
}
`,
  "main.tf": `
resource "terraform_data" "release" {
  input = "«v1|v2»"
  lifecycle {
    action_trigger {
      events  = [after_update]
      actions = [action.aws_ec2_stop_instance.db[0]]
    }
«|    action_trigger {
      events  = [before_update]
      actions = [action.aws_lambda_invoke.notify]
    }»
  }
}

action "aws_ec2_stop_instance" "db" {
  count = 1
  config {
    instance_id = "i-0123456789abcdef\${count.index}"
    force       = true
  }
}

variable "seed" {
  default   = "planted-seed"
  sensitive = true
}

action "aws_lambda_invoke" "notify" {
  config {
    function_name  = terraform_data.release.output
    payload        = jsonencode({ password = "planted-password", zone = "a" })
    qualifier      = nonsensitive(upper(var.seed))
    client_context = base64encode(jsonencode({ seed = var.seed }))
  }
}

«|module "tenant" {
  source = "./tenant"
  key    = nonsensitive(upper(var.seed))
}»
`,
  "tenant/main.tf.json": JSON.stringify({
    variable: { key: {} },
    resource: {
      terraform_data: {
        tenant: {
          for_each: "${toset([var.key])}",
          lifecycle: {
            action_trigger: { events: ["after_create"], actions: ["action.aws_lambda_invoke.seed[each.key]"] },
          },
        },
      },
    },
    action: {
      aws_lambda_invoke: {
        seed: { for_each: "${toset([var.key])}", config: { function_name: "${each.key}", payload: "{}" } },
      },
    },
  }),
};

const { check, verify } = usePlanFile("invocations", changing(FILES));

const STOP = "action.aws_ec2_stop_instance.db[0]";
const findStop = (plan: PlanJson) => plan.action_invocations.find(({ address }: PlanJson) => address === STOP);
const removeStop = (plan: PlanJson) =>
  plan.action_invocations.splice(plan.action_invocations.indexOf(findStop(plan)), 1);

async function findInvocation(addressPart: string) {
  const { report } = await check();
  return report.roots[0]?.invocations?.find(({ address }) => address.includes(addressPart));
}

describe("a report", () => {
  test("lists an invocation with its trigger, its config and the origin of the triggering change", async () => {
    expect(await findInvocation(STOP)).toEqual({
      address: STOP,
      trigger: { kind: "lifecycle", resource: "terraform_data.release", event: "after_update" },
      origin: "change",
      file: "main.tf",
      line: 2,
      attributes: [
        { path: "force", after: true, forcesReplacement: false },
        { path: "instance_id", after: "i-0123456789abcdef0", forcesReplacement: false },
      ],
    });
  });

  test("traces an invocation to the action_trigger block that the pull request adds", async () => {
    expect(await findInvocation("notify")).toMatchObject({ origin: "change", file: "main.tf", line: 8 });
  });

  test("gives an invocation the origin of an unapplied change that triggers it", async () => {
    const { report } = await check(undefined, "--base=HEAD");
    expect(report.roots[0]?.invocations?.map(({ origin }) => origin)).toEqual(["unapplied", "unapplied", "unapplied"]);
  });

  test("does not depend on the order of the invocations in the plan", async () => {
    expect((await check((plan) => plan.action_invocations.reverse())).stdout).toBe((await check()).stdout);
  });

  test("hides config values and instance keys that are made from a secret", async () => {
    expect(
      (await findInvocation("notify"))?.attributes.map(({ path, after, unknown }) => [path, after ?? unknown]),
    ).toEqual([
      ["client_context", undefined],
      ["function_name", true],
      ["payload", undefined],
      ["qualifier", undefined],
    ]);
    expect(await findInvocation("module.tenant")).toMatchObject({
      address: "module.tenant.action.aws_lambda_invoke.seed[(hidden key)]",
      attributes: [{ path: "function_name" }, { path: "payload" }],
    });
    expect((await check()).stdout).not.toMatch(/planted/i);
  });

  test("has no config value with --values=hide", async () => {
    const { stdout } = await check(undefined, "--values=hide");
    expect(stdout).toContain("instance_id");
    expect(stdout).not.toContain("i-0123456789abcdef0");
  });

  test("keeps its invocations when it is stored and read again", async () => {
    const { report, stdout } = await check();
    expect(parseReport(stdout, "report.json").roots[0]?.invocations).toEqual(report.roots[0]?.invocations);
  });

  test("counts the invocations in its heading, without a green tick or a finding", async () => {
    const { report } = await check();
    const markdown = renderMarkdown(report);
    expect(report.findings).toEqual([]);
    expect(markdown.split("\n")[0]).toBe("### ⚠️ plangate: 1 to add, 1 to change, 3 to invoke");
    expect(markdown).toContain(
      `- invoke \`${STOP}\` on \`after_update\` of \`terraform_data.release\` (from \`main.tf:2\`)`,
    );
  });

  test.each([
    ["invoke_action_trigger", "by -invoke"],
    ["schedule_action_trigger", "by a trigger that plangate does not recognize (schedule_action_trigger)"],
  ])("names the trigger %s", async (field, expected) => {
    const { stdout } = await check(
      (plan) => Object.assign(findStop(plan), { lifecycle_action_trigger: undefined, [field]: {} }),
      "--format=text",
    );
    expect(stdout.replaceAll("`", "")).toContain(`invoke ${STOP} ${expected} (not traced`);
  });
});

describe("verify", () => {
  test.each<[string, (plan: PlanJson) => unknown]>([
    ["is the reviewed one", () => undefined],
    ["lists the invocations in another order", (plan) => plan.action_invocations.reverse()],
    ["invokes fewer actions", removeStop],
  ])("passes a plan that %s", async (_, editPlan) => {
    expect(await verify(await check(), editPlan)).toEqual({ status: 0, newChanges: [] });
  });

  test("fails an invocation that the report lacks", async () => {
    expect(await verify(await check(removeStop))).toEqual({ status: 1, newChanges: [`address invoke ${STOP}`] });
  });

  test("fails each invocation against a report that has no such field", async () => {
    const { newChanges } = await verify(await check((plan) => delete plan.action_invocations));
    expect(newChanges).toHaveLength(3);
    expect(newChanges.join()).not.toMatch(/planted/i);
  });

  test.each<[string, (plan: PlanJson) => unknown, string]>([
    ["a second invocation", (plan) => plan.action_invocations.push(findStop(plan)), `address invoke ${STOP}`],
    [
      "another event",
      (plan) => (findStop(plan).lifecycle_action_trigger.action_trigger_event = "BeforeUpdate"),
      `address invoke ${STOP}`,
    ],
    [
      "another triggering resource",
      (plan) => (findStop(plan).lifecycle_action_trigger.triggering_resource_address = "terraform_data.other"),
      `address invoke ${STOP}`,
    ],
    ["another value", (plan) => (findStop(plan).config_values.instance_id = "i-1"), `value invoke ${STOP} instance_id`],
    ["another attribute", (plan) => (findStop(plan).config_values.timeout = 60), `attribute invoke ${STOP} timeout`],
    ["an unset attribute", (plan) => (findStop(plan).config_values.force = null), `value invoke ${STOP} force`],
  ])("fails %s", async (_, editPlan, expected) => {
    expect(await verify(await check(), editPlan)).toEqual({ status: 1, newChanges: [expected] });
  });
});
