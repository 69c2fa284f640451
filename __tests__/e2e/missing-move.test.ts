import { expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { mustRun, stage, temporaryFolder, TERRAFORM, TOFU, writeFiles } from "../support/lab.ts";

test.each([TERRAFORM, TOFU])("%s confirms the moved block, and after the fix nothing is lost", (engine) => {
  const repository = stage(
    changing(
      `
resource "random_id" "«a|suffix»" { byte_length = 4 }
resource "terraform_data" "db" { triggers_replace = random_id.«a|suffix».hex }
`,
      { engine },
    ),
  );
  expect(repository.check().report.findings).toMatchObject([
    {
      rule: "missing-move",
      proof: "confirmed",
      impact: [{ withFix: "none" }, { address: "terraform_data.db", withFix: "none" }],
    },
  ]);
  expect(repository.plangate("fix", "--base", "main", "--tool", repository.tool).status).toBe(0);
  expect(repository.check().report.roots[0]?.resources).toMatchObject([{ action: "move" }]);
});

test("an object that a moved block would not spare does not block", () => {
  const { report } = stage(
    changing(`resource "terraform_data" "«a|b»" { triggers_replace = { name = "a", description = "«x|y»" } }\n`),
  ).check();
  expect(report).toMatchObject({ verdict: "pass", findings: [{ rule: "missing-move", severity: "notice" }] });
});

test("before Terraform 1.1, the commands that it gives spare the object", () => {
  const source = `resource "null_resource" "«a|b»" {\n  for_each = toset(["it's"])\n  triggers = { name = each.key }\n}\n`;
  const repository = stage(changing(source, { engine: "terraform-0.13.7" }));
  const [finding] = repository.check().report.findings;
  expect(finding).toMatchObject({ rule: "missing-move", severity: "error", proof: "confirmed" });
  repository.engine("init");
  mustRun("sh", ["-ec", finding?.fix?.commands?.join("\n") ?? "false"], repository);
  expect(repository.check().report.roots[0]?.resources).toEqual([]);
});

test("a renamed call of a downloaded module gets one block", () => {
  const cwd = temporaryFolder();
  writeFiles(cwd, {
    "main.tf": 'resource "terraform_data" "a" { input = timestamp() }\nresource "terraform_data" "b" {}\n',
  });
  mustRun("sh", ["-ec", "git init -q; git add .; git -c user.name=t -c user.email=t@example.com commit -qm m"], {
    cwd,
  });
  const { report } = stage(changing(`module "«a|b»" { source = "git::file://${cwd}" }\n`)).check();
  expect(report.findings.map(({ fix }) => fix?.edits?.flatMap(({ after }) => after).join(" "))).toEqual([
    expect.stringMatching(/^ ?moved { +from = module.a +to += module.b }$/),
  ]);
});

test("keys are not confirmed while a workspace that is not planned may have others", () => {
  const source = `resource "terraform_data" "a" {\n  «count = 1|for_each = toset(["x"])»\n  input = "x"\n}\n`;
  const { report } = stage(
    changing(source, { drift: "terraform workspace new other; terraform workspace select default" }),
  ).check();
  expect(report.findings).toMatchObject([{ rule: "missing-move", severity: "error", proof: "unchecked" }]);
});

test("an object that goes from one root to another is offered removed and import blocks", () => {
  const bucket = (name: string) => `resource "terraform_data" "${name}" { input = { name = "${name}" } }\n`;
  const base = { "old/main.tf": bucket("stays") + bucket("logs") + bucket("tmp"), "new/main.tf": bucket("other") };
  const head = { "old/main.tf": bucket("stays"), "new/main.tf": bucket("other") + bucket("logs") + bucket("fresh") };
  const repository = stage({ base, head, apply: ["old", "new"] });
  const { findings } = repository.check().report;
  const { stdout: comment } = repository.plangate("check", "--base", "main", "--format", "markdown");
  expect(comment).toContain(`hcl\n${findings[0]?.fix?.configuration}\n`);
  expect(comment).not.toContain("printed");
  expect(findings).toMatchObject([
    {
      rule: "missing-move",
      severity: "warning",
      file: "new/main.tf",
      line: 2,
      roots: ["old"],
      impact: [{ address: "terraform_data.logs" }],
    },
  ]);
  expect(findings[0]?.fix?.configuration).toMatch(
    /removed {\n {2}from = terraform_data.logs[^]*import {\n {2}to = terraform_data.logs/,
  );
});

test("a root that destroys what another imports is an error", () => {
  const [stays, logs] = [
    'resource "terraform_data" "stays" {}\n',
    'resource "random_integer" "n" {\n  min = 7\n  max = 7\n}\n',
  ];
  const base = { "old/main.tf": stays + logs, "new/main.tf": stays };
  const head = {
    "old/main.tf": stays,
    "new/main.tf": `${stays}${logs}import {\n  to = random_integer.n\n  id = "7,7,7"\n}\n`,
  };
  const { findings } = stage({ base, head, apply: ["old", "new"] }).check().report;
  expect(findings).toMatchObject([{ rule: "missing-move", severity: "error", title: "imports what `old` destroys" }]);
});

test("a secret key is in no command and no block for another root", () => {
  const source = (keys: string) =>
    `variable "k" {}\nresource "terraform_data" "a" {\n  for_each = toset(${keys})\n  input = { name = "x" }\n}\n`;
  const base = { "old/main.tf": source("[var.k]"), "new/main.tf": source("[]") };
  const head = { "old/main.tf": source("[]"), "new/main.tf": source("[var.k]") };
  const { report, stdout } = stage({ base, head, apply: ["old", "new"], env: { TF_VAR_k: "hunter2'secret" } }).check();
  expect(report.findings).toMatchObject([{ rule: "missing-move" }]);
  expect(stdout).not.toContain("hunter2");
});
