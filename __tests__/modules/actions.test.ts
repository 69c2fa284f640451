import { expect, test } from "@jest/globals";
import { parseConfiguration } from "../../src/engine/plan-configuration.ts";
import { parseAddress } from "../../src/modules/address.ts";
import { ModuleLoader } from "../../src/modules/module.ts";
import { loadTree } from "../../src/modules/tree.ts";
import { refuseOtherConfiguration } from "../../src/runner/stale-plan/configuration.ts";
import { memorySources } from "../support/memory.ts";

const loadRoot = (files: Record<string, string>) => loadTree(new ModuleLoader(memorySources(files), "terraform"), ".");

const STOP = `action "aws_ec2_stop_instance" "db" {
  count = 2
  config {
    instance_id = "i-0123456789abcdef\${count.index}"
  }
}
`;

test("an action has the arguments of its config, with an override file merged in", () => {
  const override = { action: { aws_ec2_stop_instance: { db: { config: { force: true } } } } };
  const { module } = loadRoot({ "main.tf": STOP, "override.tf.json": JSON.stringify(override) });
  expect(module.declarations.size).toBe(0);
  expect(module.actions.get("action.aws_ec2_stop_instance.db")).toMatchObject({
    count: { name: "count" },
    arguments: { attributes: [{ name: "force" }] },
  });
});

test.each([
  ['module.a["x"].action.t.n["k.l"]', { module: [{ name: "a", key: "x" }], mode: "action", type: "t", key: "k.l" }],
  ['action.n["k.l"]', { mode: "managed", type: "action", name: "n", key: "k.l" }],
])("parses the address %s", (address, expected) => {
  expect(parseAddress(address)).toMatchObject(expected);
});

function compareWithPlan(source: string) {
  // Terraform 1.14 and 1.15 print this for STOP.
  const actions = [{ type: "aws_ec2_stop_instance", name: "db", count_expression: { constant_value: 2 } }];
  const shown = parseConfiguration(
    JSON.stringify({ format_version: "1.2", configuration: { root_module: { actions } } }),
  );
  if (!shown) throw new Error("The configuration of the plan was not parsed.");
  refuseOtherConfiguration(loadRoot({ "main.tf": source }), shown);
}

test("a JSON plan with the same actions is current", () => {
  expect(() => compareWithPlan(STOP)).not.toThrow();
});

test.each([
  ["another count", STOP.replace("count = 2", "count = 3"), "another `action.aws_ec2_stop_instance.db`"],
  ["a new action", `${STOP}action "aws_lambda_invoke" "late" {}`, "lacks `action.aws_lambda_invoke.late`"],
  ["a removed action", "", "`action.aws_ec2_stop_instance.db`, which this root does not declare"],
])("a JSON plan is stale for a source with %s", (_, source, message) => {
  expect(() => compareWithPlan(source)).toThrow(message);
});
