import { describe, expect, test } from "@jest/globals";
import { destroysObject, parsePlan } from "../../src/engine/plan.ts";
import { parseState } from "../../src/engine/state.ts";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { waiverOf } from "../../src/render/wording.ts";
import { losesObject } from "../../src/report/resource-change.ts";
import { changing } from "../support/changing.ts";
import { type PlanJson, usePlanFile } from "../support/plan-variants.ts";
import { recordedRoot } from "../support/recorded.ts";
import { sampleFinding } from "../support/sample-report.ts";

const { check, verify } = usePlanFile(
  "unrecognized changes",
  changing(`
resource "terraform_data" "table" {
  triggers_replace = "«orders|shop-orders»"
}
`),
);

type PlanEdit = (plan: PlanJson) => unknown;

const TABLE = "terraform_data.table";

const setActions =
  (...actions: string[]): PlanEdit =>
  (plan) =>
    (plan.resource_changes[0].change.actions = actions);

const buildEntry = (actions: string[], mode = "managed") => ({
  address: mode === "managed" ? "aws_s3_bucket.logs" : `${mode}.aws_s3_bucket.logs`,
  mode,
  type: "aws_s3_bucket",
  name: "logs",
  change: { actions, before: { bucket: "logs", tags: { planted: "a" } }, after: null },
});

const deferChange =
  (...actions: string[]): PlanEdit =>
  (plan) =>
    (plan.deferred_changes = [{ reason: "absent_prereq", resource_change: buildEntry(actions) }]);

describe("forget and create", () => {
  test.each([
    ["forget", "create"],
    ["create", "forget"],
  ])("%s,%s is a replacement whose old object leaves the state", async (...actions) => {
    const { report } = await check(setActions(...actions));
    expect(report.roots[0]?.resources).toMatchObject([{ action: "replace", forgetsOldObject: true }]);
    expect(report.roots[0]?.resources?.[0]?.unrecognized).toBeUndefined();
    expect(renderMarkdown(report)).toContain(
      `**forget and create** \`${TABLE}\` (the old object stays, but leaves the state; a new one takes its address)`,
    );
    expect((await check(setActions(...actions), "--format=text")).stdout).toContain(
      `forget and create ${TABLE} (the old`,
    );
  });

  test("verify passes it only against itself", async () => {
    const forget = setActions("forget", "create");
    const failure = { status: 1, newChanges: [`action replace ${TABLE}`] };
    expect(await verify(await check(forget), forget)).toEqual({ status: 0, newChanges: [] });
    expect(await verify(await check(forget))).toEqual(failure);
    expect(await verify(await check(), forget)).toEqual(failure);
  });
});

describe("an unrecognized change", () => {
  const CASES: [name: string, editPlan: PlanEdit, words: string, isLoss: boolean][] = [
    ["an unknown action", setActions("migrate"), "actions `migrate`", false],
    ["an unknown action beside create", setActions("create", "adopt"), "actions `create,adopt`", false],
    ["a read of a managed resource", setActions("read"), "actions `read`", false],
    ["an unknown action beside delete", setActions("archive", "delete"), "actions `archive,delete`", true],
    ["an unknown action beside forget", setActions("forget", "import"), "actions `forget,import`", true],
    [
      "an unknown action of a data source",
      (plan) => plan.resource_changes.push(buildEntry(["poll"], "data")),
      "actions `poll`",
      false,
    ],
    [
      "an unknown action of an output",
      (plan) => (plan.output_changes = { id: { actions: ["rotate"], after: "planted" } }),
      "`output.id`: an entry of `output_changes` with actions `rotate`",
      false,
    ],
    ["an unknown mode", (plan) => plan.resource_changes.push(buildEntry(["create"], "lease")), "mode `lease`", false],
    [
      "a delete in an unknown mode",
      (plan) => plan.resource_changes.push(buildEntry(["delete", "create"], "lease")),
      "mode `lease`",
      true,
    ],
    [
      "a deferred create",
      deferChange("create"),
      "`deferred_changes` with actions `create`, reason `absent_prereq`",
      false,
    ],
    ["a deferred delete", deferChange("delete"), "`deferred_changes` with actions `delete`", true],
    [
      "a deferred invocation",
      (plan) =>
        (plan.deferred_action_invocations = [{ reason: "unknown", action_invocation: { address: "action.a.b" } }]),
      "`action.a.b`: an entry of `deferred_action_invocations`",
      false,
    ],
    ["a new top-level list", (plan) => (plan.purges = [{ target: "planted" }]), "an entry of `purges`", false],
    [
      "a new top-level map",
      (plan) => (plan.lease_changes = { a: { actions: ["renew"] } }),
      "`lease_changes` with actions `renew`",
      false,
    ],
  ];

  /** The recorded replacement becomes an update, so that the edit alone decides the heading. */
  const editUpdate =
    (editPlan?: PlanEdit): PlanEdit =>
    (plan) => {
      setActions("update")(plan);
      editPlan?.(plan);
    };

  test.each(CASES)("%s is listed in the plan's words", async (_, editPlan, words, isLoss) => {
    const { report, stdout } = await check(editUpdate(editPlan));
    const markdown = renderMarkdown(report);
    const [heading] = markdown.split("\n");
    expect(report.roots[0]?.status).toBe("planned");
    expect(markdown).toContain(words);
    expect(heading).toContain("1 unrecognized change");
    expect(heading).not.toMatch(/✅|nothing destroyed|to add/);
    expect(report.roots[0]?.resources?.some(losesObject)).toBe(isLoss);
    expect(stdout).not.toContain("planted");
  });

  test.each(CASES)("%s passes verify only if it was reviewed", async (_, editPlan) => {
    const edit = editUpdate(editPlan);
    expect(await verify(await check(edit), edit)).toEqual({ status: 0, newChanges: [] });
    expect(await verify(await check(editUpdate()), edit)).toEqual({ status: 1, newChanges: [expect.any(String)] });
  });

  test("does not cover another unknown action in verify", async () => {
    const result = await verify(await check(setActions("migrate")), setActions("purge"));
    expect(result).toEqual({ status: 1, newChanges: [`action update ${TABLE}`] });
  });

  test("that deletes a bucket is a data loss", async () => {
    const { report } = await check((plan) => plan.resource_changes.push(buildEntry(["delete"], "lease")));
    expect(report.findings).toMatchObject([{ rule: "data-loss", impact: [{ address: "lease.aws_s3_bucket.logs" }] }]);
  });

  test("does not overwrite the change that the plan has for the same address", () => {
    const plan = { format_version: "1.2", planned_values: {}, resource_changes: [buildEntry(["update"])] };
    deferChange("delete")(plan);
    const { changes } = parsePlan(JSON.stringify(plan));
    expect([...changes.values()].map(destroysObject)).toEqual([false, true]);
  });
});

test("a state with an unknown mode is read without that resource", () => {
  const resources = ["lease", "managed"].map((mode) => ({
    mode,
    type: "t",
    name: "a",
    instances: [{ attributes: {} }],
  }));
  expect([...parseState(JSON.stringify({ resources })).keys()]).toEqual(["t.a"]);
});

test("the ephemeral resources in a plan of OpenTofu are recognized", async () => {
  const { root } = await recordedRoot("an ephemeral resource in OpenTofu", {
    base: {},
    head: { "main.tf": 'ephemeral "random_password" "a" {\n  length = 8\n}\n' },
    engine: "tofu-1.11.5",
  });
  expect(root.plan).toMatchObject({ errored: false, unrecognizedChanges: [] });
});

test("a loss that a removed block acknowledges names the block", () => {
  const finding = sampleFinding({ ignored: { by: "removed", reason: "module.store" } });
  expect(waiverOf(finding)).toBe("Acknowledged by the `removed` block for `module.store`");
});
