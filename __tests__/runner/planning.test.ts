import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { replayed } from "../support/replayed-engine.ts";
import { needlessWait, program } from "../support/sources.ts";

const NEW_RESOURCE = `resource "terraform_data" "new" {}\n`;

describe("a clean pull request", () => {
  const source = `resource "terraform_data" "updated" {\n  input = «1|2»\n}
resource "terraform_data" "replaced" {\n  triggers_replace = «1|2»\n}
resource "terraform_data" "«destroyed|added»" {\n  input = "«old|new»"\n}\n`;
  const pullRequest = replayed("a clean pull request", changing(source));

  test("passes after one plan, with its engine and its changes", async () => {
    const { report, status, calls } = await pullRequest.check();
    expect([status, report.findings]).toEqual([0, []]);
    expect(report.roots).toEqual([
      {
        path: ".",
        status: "planned",
        engine: { name: "Terraform", version: "1.15.5" },
        changes: { add: 1, change: 1, replace: 1, destroy: 1 },
        resources: ["create", "destroy", "replace", "update"].map((action) =>
          expect.objectContaining({ action, origin: "change" }),
        ),
        outputs: [],
        failedChecks: [],
        warnings: [],
        digestScope: { version: 1 },
        stateLocationDigest: expect.any(String),
        notes: [],
      },
    ]);
    expect(calls.map(({ command }) => command).sort()).toEqual(["init", "plan", "show", "version"]);
  });

  test("is planned once more, and only once, if a connection breaks off", async () => {
    const reset = { failsWith: "Error: read: connection reset by peer\n" };
    const once = await pullRequest.check([], { plans: { 1: reset } });
    expect([once.report.verdict, once.plans.length]).toEqual(["pass", 2]);
    const twice = await pullRequest.check([], { plans: { 1: reset, 2: reset } });
    expect([twice.report.verdict, twice.plans.length]).toEqual(["error", 2]);
  });

  test("is not checked if its plan hangs", async () => {
    const { report, status } = await pullRequest.check(["--timeout-seconds=1"], { plans: { 1: "hangs" } });
    expect([status, report.roots[0].error]).toEqual([2, expect.stringContaining("Raise `timeout-seconds`")]);
  });

  test("is not checked if its plan is killed", async () => {
    const { report, status } = await pullRequest.check([], { plans: { 1: "killed" } });
    expect([status, report.roots[0].status, report.findings]).toEqual([2, "error", []]);
  });

  test.each([
    [["--var-file=absent.tfvars"], "There is no file `absent.tfvars`"],
    [["--backend-config=absent.hcl"], "There is no file `absent.hcl`"],
  ])("is refused with %s before any engine starts", async (options, reason) => {
    const { report, status, calls } = await pullRequest.check(options);
    expect([status, report.roots[0].error, calls]).toEqual([2, expect.stringContaining(reason), []]);
  });
});

describe("a fault in the source fails the check, at its line,", () => {
  test("when `init` finds it", async () => {
    const head = { "main.tf": `${NEW_RESOURCE}\nresource "terraform_data" "broken" {\n  input =\n}\n` };
    const { report, status, plans } = await replayed("a syntax error", { head }).check();
    expect(report).toMatchObject({
      roots: [{ status: "failed" }],
      findings: [{ rule: "plan-error", file: "main.tf", line: 4, failsPlan: true }],
    });
    expect([status, plans]).toEqual([1, []]);
  });

  test("when `plan` finds it, with the path from the repository's top", async () => {
    const head = { "app/main.tf": program("probe", "echo no such image >&2; exit 1") };
    const { report, status } = await replayed("a program that fails", { head }).check();
    expect(report.findings).toMatchObject([
      { rule: "plan-error", file: "app/main.tf", line: 2, detail: expect.stringContaining("no such image") },
    ]);
    expect([status, report.roots[0].status, report.roots[0].changes]).toEqual([1, "failed", undefined]);
  });
});

describe("an outage leaves a root unchecked, with no finding,", () => {
  test("in `init`", async () => {
    const head = { "main.tf": `module "app" {\n  source = "git::file:///absent/app"\n}\n` };
    const { report, status, plans } = await replayed("a failed download", { head }).check();
    expect(report.roots).toMatchObject([
      { status: "error", error: expect.stringContaining("`init` failed with `Failed to download module`") },
    ]);
    expect([status, report.findings, plans]).toEqual([2, [], []]);
  });

  test("in `plan`, and hides no other root", async () => {
    const head = { "a/main.tf": program("probe", "echo connection refused >&2; exit 1"), "b/main.tf": NEW_RESOURCE };
    const { report, status } = await replayed("an outage", { head }).check();
    expect(report.roots).toMatchObject([
      {
        path: "a",
        status: "error",
        error: expect.stringMatching(/^`plan` failed with `External Program Execution Failed`. Check the credentials/),
        detail: expect.stringContaining("connection refused"),
      },
      { path: "b", status: "planned" },
    ]);
    expect([status, report.findings]).toEqual([2, []]);
  });
});

describe("a root whose state is in the workspace `prod`", () => {
  const pullRequest = replayed("a workspace", {
    head: { "main.tf": NEW_RESOURCE },
    drift: "terraform workspace new prod; terraform apply -auto-approve; rm -r .terraform",
  });

  test("is planned in that workspace when it is named", async () => {
    const { report, plans } = await pullRequest.check(["--workspace=prod"]);
    expect(report.roots).toMatchObject([{ status: "planned", changes: { add: 0 }, notes: [] }]);
    expect(plans).toMatchObject([{ workspace: "prod" }]);
  });

  test("gets a note on its empty state when none is named", async () => {
    expect((await pullRequest.check()).report).toMatchObject({
      verdict: "pass",
      roots: [{ changes: { add: 1 }, notes: [expect.stringMatching(/^The state is empty.*also has `prod`\.$/)] }],
    });
  });

  test("is refused when a workspace is named that does not exist", async () => {
    const { report, status, plans } = await pullRequest.check(["--workspace=prdo"]);
    expect(report.roots[0].error).toContain("There is no workspace `prdo`, only `default` and `prod`.");
    expect([status, plans]).toEqual([2, []]);
  });
});

test("each environment is planned with its own variables, and the engine is asked for its version once", async () => {
  const head = {
    "main.tf": `variable "n" {}\n\nresource "terraform_data" "node" {\n  count = var.n\n}\n`,
    "prod.tfvars": "n = 2\n",
  };
  const config = `roots:\n  - path: .\n    environments:\n      dev: { variables: { n: 1 } }\n      prod: { var-file: [prod.tfvars] }\n`;
  const pullRequest = replayed("two environments", { base: { ".plangate.yml": config }, head, apply: [] });
  const { report, calls } = await pullRequest.check();
  expect(report.roots).toMatchObject([
    { environment: "dev", changes: { add: 1 } },
    { environment: "prod", changes: { add: 2 } },
  ]);
  expect(calls.filter(({ command }) => command === "version")).toHaveLength(1);
});

test("on an engine that saves no failed plan, the reads behind an unknown count are planned alone", async () => {
  const source =
    `${needlessWait()}«|\nresource "null_resource" "copy" {\n  count = length(data.template_file.script.rendered) > 0 ? 1 : 0\n}\n»`
      .replaceAll("terraform_data", "null_resource")
      .replace(/(?:input|triggers_replace) = (.*)/g, "triggers = { on = $1 }");
  const { report, plans } = await replayed("an unknown count", changing(source, { engine: "terraform-1.3.9" })).check();
  expect(report.findings).toMatchObject([{ rule: "spurious-reread", line: 7, failsPlan: true, proof: "confirmed" }]);
  expect(plans.map(({ targets }) => targets)).toEqual([[], ["data.template_file.script"], []]);
});
