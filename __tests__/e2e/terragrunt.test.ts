import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import {
  engineEnv,
  type Env,
  type Files,
  LAB,
  labProgram,
  mustRun,
  stage,
  temporaryFolder,
  TOFU,
} from "../support/lab.ts";
import { needlessWait, program } from "../support/sources.ts";
import { contentsOf } from "../support/work-tree.ts";

const MODULE = {
  "modules/app/main.tf": `variable "name" {}\nresource "terraform_data" "a" {\n  input = var.name\n}\nresource "terraform_data" "b" {}\noutput "id" {\n  value = terraform_data.a.id\n}\n`,
};
const SOURCE = 'terraform {\n  source = "${get_repo_root()}/modules/app"\n}\n';

const PATH = [dirname(labProgram("terragrunt")), engineEnv().PATH, join(LAB, "engines", TOFU)].join(delimiter);

/** Checks a pull request, and expects that it changes no file. */
function check(base: Files, head: Files, env: Env = {}) {
  const files =
    Object.keys(base).length > 0 ? { base: { ...MODULE, ...base }, head } : { head: { ...MODULE, ...head } };
  const repository = stage({ ...files, apply: [], env: { PATH, ...env } });
  const before = contentsOf(repository.cwd);
  const { report } = repository.check();
  expect(contentsOf(repository.cwd)).toEqual(before);
  return report;
}

test("a new stack is planned unit by unit, with mocks that are allowed only for `plan` and `validate`", () => {
  const dependency = `dependency "first" {
  config_path  = "../first"
  mock_outputs = { id = "mock" }
  mock_outputs_allowed_terraform_commands = ["plan", "validate"]
}\n`;
  const { roots } = check(
    {},
    {
      "live/terragrunt.stack.hcl": `unit "first" {\n  source = "../units/first"\n  path = "first"\n  values = { name = "a" }\n}\nunit "second" {\n  source = "../units/second"\n  path = "second"\n}\n`,
      "units/first/terragrunt.hcl": `${SOURCE}inputs = { name = values.name }\n`,
      "units/second/terragrunt.hcl": `${SOURCE}${dependency}inputs = { name = dependency.first.outputs.id }\n`,
    },
  );
  expect(roots).toMatchObject(
    ["first", "second"].map((name) => ({
      path: `live/.terragrunt-stack/${name}`,
      status: "planned",
      changes: { add: 2 },
    })),
  );
});

test("a stack whose units cannot be listed is an error", () => {
  const stack = 'stack "shared" {\n  source = "git::https://example.test/stacks.git//shared"\n  path = "shared"\n}\n';
  expect(check({}, { "live/terragrunt.stack.hcl": stack }).roots).toMatchObject([
    { path: "live", status: "error", error: expect.stringContaining("`stack.shared`") },
  ]);
});

test("`terraform_binary` chooses the engine, in JSON syntax and computed too, unless TG_TF_PATH does", () => {
  const json = {
    "a/terragrunt.hcl.json": JSON.stringify({
      terraform: { source: "../modules/app" },
      terraform_binary: "tofu",
      inputs: { name: "a" },
    }),
  };
  const computed = { "b/terragrunt.hcl": `${SOURCE}terraform_binary = lower("TOFU")\ninputs = { name = "b" }\n` };
  const planned = (name: string) => ({ status: "planned", engine: { name } });
  expect(check({}, { ...json, ...computed }).roots).toMatchObject([planned("OpenTofu"), planned("OpenTofu")]);
  expect(check({}, json, { TG_TF_PATH: "terraform" }).roots).toMatchObject([planned("Terraform")]);
});

test("a change cannot make its plan partial with `extra_arguments`, and those of the base are noted", () => {
  const unit = (name: string, extra: string) =>
    `terraform {\n  source = "../modules/app"\n  extra_arguments "some" {\n    commands = ["plan"]\n    ${extra}\n  }\n}\ninputs = { name = "${name}" }\n`;
  const target = 'arguments = ["-target", "terraform_data.a"]';
  const { roots, findings } = check(
    { "a/terragrunt.hcl": unit("old", ""), "c/terragrunt.hcl": unit("old", target) },
    {
      "a/terragrunt.hcl": unit("new", target),
      "b/terragrunt.hcl": unit("new", 'env_vars = { TF_CLI_ARGS_plan = "-refresh-only" }'),
      "c/terragrunt.hcl": unit("new", target),
    },
  );
  expect(roots).toMatchObject([
    { status: "error", error: expect.stringContaining("adds `-target`") },
    { status: "error", error: expect.stringContaining("adds `-refresh-only`") },
    { status: "planned" },
  ]);
  expect(findings).toMatchObject([
    { rule: "not-analysed", roots: ["c"], message: expect.stringContaining("`-target`") },
  ]);
});

test("a finding in a stack's template is at the template, and its fix is tried in the generated unit", () => {
  const state = JSON.stringify(join(temporaryFolder(), "unit.tfstate"));
  const { base, head } = changing({
    "live/terragrunt.stack.hcl": 'unit "app" {\n  source = "../units/app"\n  path = "app"\n}\n',
    "units/app/terragrunt.hcl": "",
    "units/app/backend.tf": `terraform {\n  backend "local" {\n    path = ${state}\n  }\n}\n`,
    "units/app/main.tf": needlessWait(),
  });
  const env = { PATH, TG_TF_PATH: "terraform", TG_NON_INTERACTIVE: "true" };
  const repository = stage({ base: { ...base, ".gitignore": ".terragrunt-*\n" }, apply: [], env });
  mustRun("terragrunt", ["stack", "run", "apply"], { cwd: join(repository.cwd, "live"), env: repository.env });
  repository.commit(head);
  const before = contentsOf(repository.cwd);
  expect(repository.check().report.findings).toMatchObject([
    { rule: "spurious-reread", file: "units/app/main.tf", roots: ["live/.terragrunt-stack/app"], proof: "confirmed" },
  ]);
  expect(contentsOf(repository.cwd)).toEqual(before);
});

test("a unit's plan file is refused once a file of its module is gone", () => {
  const files = {
    ...MODULE,
    "modules/app/more.tf": 'resource "terraform_data" "more" {}\n',
    "app/terragrunt.hcl": `${SOURCE}inputs = { name = "a" }\ngenerate "where" {\n  path = "where.tf"\n  if_exists = "overwrite"\n  contents = "# \${get_terragrunt_dir()}"\n}\n`,
  };
  const repository = stage({
    base: files,
    apply: [],
    env: { PATH, TG_TF_PATH: "terraform", TG_DOWNLOAD_DIR: temporaryFolder() },
  });
  const plan = join(repository.cwd, "pr.tfplan");
  mustRun("terragrunt", ["run", "--", "plan", `-out=${plan}`], {
    cwd: join(repository.cwd, "app"),
    env: repository.env,
  });
  const root = () => repository.check("app", "--plan-file", plan).report.roots[0];
  expect(root()).toMatchObject({ status: "planned" });
  repository.commit({ "modules/app/more.tf": null });
  expect(root()).toMatchObject({ status: "error", error: expect.stringContaining("`modules/app/more.tf`") });
});

/** Applies some units of the base, and checks a change of each `«old|new»` and of some more files. */
function checkApplied(files: Record<string, string>, units: string[], more: Files = {}) {
  const { base, head } = changing({ ...MODULE, ...files, ".gitignore": ".terragrunt-*\nbuilt.txt\n*.zip\n" });
  const env = { PATH, TG_TF_PATH: "terraform", TG_NON_INTERACTIVE: "true", TG_DOWNLOAD_DIR: temporaryFolder() };
  const repository = stage({ base, apply: [], env });
  for (const unit of units)
    mustRun("terragrunt", ["run", "--", "apply", "-auto-approve"], {
      cwd: join(repository.cwd, unit),
      env: repository.env,
    });
  repository.git("clean", "-fXq", "--", "*built.txt", "*.zip");
  repository.commit({ ...head, ...more });
  const before = contentsOf(repository.cwd);
  const { report } = repository.check();
  expect(contentsOf(repository.cwd)).toEqual(before);
  return report;
}

const INCLUDE = 'include "root" {\n  path = find_in_parent_folders("root.hcl")\n}\n';
const UNIT = `${INCLUDE}${SOURCE}inputs = { name = "a" }\n`;
const remoteState = (key = "${path_relative_to_include()}", folder = temporaryFolder()) => `remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${folder}/${key}.tfstate" }
}\n`;

test("a file in a unit's folder that only the module reads affects the unit", () => {
  const files = {
    "root.hcl": remoteState(),
    "modules/app/more.tf": 'resource "terraform_data" "c" {\n  triggers_replace = file("policy.json")\n}\n',
    "app/terragrunt.hcl": UNIT,
    "app/policy.json": "«1|2»",
  };
  expect(checkApplied(files, ["app"]).roots).toMatchObject([{ path: "app", changes: { replace: 1 } }]);
});

describe("empty-state in a unit", () => {
  const generated = (key: string) =>
    `generate "backend" {\n  path = "backend.tf"\n  if_exists = "overwrite"\n  contents = <<EOF\nterraform {\n  backend "local" {\n    path = "${temporaryFolder()}/${key}.tfstate"\n  }\n}\nEOF\n}\n`;
  const fromEnv = 'locals {\n  env = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals\n}\n';
  const downloaded = `${INCLUDE}terraform {\n  source = "git::file://\${get_repo_root()}//modules/app?ref=main"\n}\ninputs = { name = "a" }\n`;

  test.each([
    ["a generated backend", () => generated("«prod|prdo»"), UNIT],
    ["a local of a file that is read", () => fromEnv + remoteState("${local.env.name}"), UNIT],
    ["`remote_state`, with a downloaded module", () => remoteState("«prod|prdo»"), downloaded],
  ])("sees a move through %s", (_, root, unit) => {
    const files = {
      "root.hcl": root(),
      "env.hcl": 'locals {\n  name = "«prod|prdo»"\n}\n',
      "app/terragrunt.hcl": unit,
    };
    expect(checkApplied(files, ["app"]).findings).toMatchObject([
      { rule: "empty-state", severity: "error", file: "root.hcl", roots: ["app"] },
    ]);
  });

  test("sees a renamed unit whose key is its path", () => {
    const renamed = { "app/terragrunt.hcl": null, "api/terragrunt.hcl": UNIT };
    expect(
      checkApplied({ "root.hcl": remoteState(), "app/terragrunt.hcl": UNIT }, ["app"], renamed).findings,
    ).toMatchObject([{ rule: "empty-state", severity: "error", roots: ["api"] }]);
  });

  test("notes a new unit that takes over the state of another", () => {
    const files = {
      "root.hcl": remoteState("shared"),
      "modules/app/more.tf": 'resource "terraform_data" "c" {\n  triggers_replace = var.name\n}\n',
      "app/terragrunt.hcl": UNIT,
    };
    expect(checkApplied(files, ["app"], { "api/terragrunt.hcl": UNIT.replace('"a"', '"b"') }).roots).toMatchObject([
      { path: "api", notes: [expect.stringContaining("This root is new")] },
    ]);
  });

  test("passes a new unit of an old module, and a key that is only written in another way", () => {
    const root = `locals {\n  key = path_relative_to_include()\n}\n${remoteState("${«path_relative_to_include()|local.key»}")}`;
    const report = checkApplied({ "root.hcl": root, "app/terragrunt.hcl": UNIT }, [], { "api/terragrunt.hcl": UNIT });
    expect(report).toMatchObject({ findings: [], roots: [{ status: "planned" }, { status: "planned" }] });
  });
});

describe("a path from `get_terragrunt_dir()`", () => {
  const holder = (value: string) =>
    `variable "dir" {}\nresource "terraform_data" "c" {\n  triggers_replace = ${value}\n  lifecycle {\n    prevent_destroy = true\n  }\n}\n`;
  const unit = (hook = "") =>
    `${INCLUDE}terraform {\n  source = "../modules/app"\n${hook}}\ninputs = { name = "«a|b»", dir = get_terragrunt_dir(), top = [get_repo_root()] }\n`;
  const hook = (script: string) =>
    `before_hook "it" {\n  commands = ["plan", "apply"]\n  execute = ["sh", "-c", "${script}"]\n}\n`;
  const archive = `data "archive_file" "it" {\n  type = "zip"\n  output_path = "\${var.dir}/it.zip"\n  source {\n    content = "x"\n    filename = "x"\n  }\n}\n`;

  test.each([
    [
      "is the real one in the plan",
      `variable "top" {\n  type = list(string)\n}\n${holder("[var.dir, var.top]")}`,
      hook("true"),
    ],
    [
      "leads to what a hook builds",
      holder('file("${var.dir}/built.txt")'),
      hook("echo x > ${get_terragrunt_dir()}/built.txt"),
    ],
    ["keeps a program in the copy", program("it", "touch ${var.dir}/built.txt; echo {}") + holder("1"), ""],
    ["keeps an archive in the copy", archive + holder("data.archive_file.it.output_md5"), ""],
  ])("%s", (_, source, before) => {
    const files = { "root.hcl": remoteState(), "modules/app/more.tf": source, "app/terragrunt.hcl": unit(before) };
    expect(checkApplied(files, ["app"])).toMatchObject({
      verdict: "pass",
      roots: [{ changes: { change: 1, replace: 0 } }],
    });
  });

  test("in generated code does not block", () => {
    const generate = `generate "dir" {\n  path = "dir.tf"\n  if_exists = "overwrite"\n  contents = "locals { dir = \\"\${get_terragrunt_dir()}\\" }"\n}\n`;
    const files = {
      "root.hcl": remoteState() + generate,
      "modules/app/more.tf": needlessWait().replace('"«v1|v2»"', "local.dir"),
      "app/terragrunt.hcl": `${UNIT}# «a|b»\n`,
    };
    expect(checkApplied(files, ["app"])).toMatchObject({
      verdict: "pass",
      findings: [{ rule: "spurious-reread", severity: "notice", message: expect.stringContaining("private copy") }],
    });
  });
});

test("an option of `extra_arguments` is old only if it applied to `plan` in the base", () => {
  const extra = (commands: string, options = '["-target=terraform_data.a"]') =>
    `extra_arguments "some" {\n  commands = ${commands}\n  arguments = ${options}\n}\n`;
  const unit = (block: string, more = "") =>
    `${more}terraform {\n  source = "\${get_repo_root()}/modules/app"\n${block}}\ninputs = { name = "«a|b»" }\n`;
  const { base, head } = changing({
    "a/terragrunt.hcl": unit(extra('["«apply|plan»"]')),
    "b/terragrunt.hcl": unit(extra('["plan"]', "«[]|local.unused»"), 'locals {\n  unused = ["-refresh=false"]\n}\n'),
    "c/terragrunt.hcl": unit(extra('["plan"]', 'jsondecode(file("options.json"))')).replace("«a|b»", "a"),
    "c/options.json": '[«|"-refresh-only"»]',
    "d/terragrunt.hcl": unit(extra("get_terraform_commands_that_need_vars()", '["-target=${"terraform_data"}.a"]')),
    "e/terragrunt.hcl": unit(extra('["plan"]', '[run_cmd("--terragrunt-quiet", "echo", "-refresh=false")]')),
    "f/root.hcl": `terraform {\n${extra('["plan"]')}}\n`,
  });
  const { roots } = check(base, { ...head, "f/new/terragrunt.hcl": UNIT });
  expect(roots.map(({ path, status }) => `${path} ${status}`)).toEqual([
    ...["a", "b", "c"].map((path) => `${path} error`),
    ...["d", "e", "f/new"].map((path) => `${path} planned`),
  ]);
});

test("a change that excludes a unit from `plan` but not from `apply` is an error", () => {
  const exclude = 'exclude {\n  if = «false|true»\n  actions = ["plan"]\n}\n';
  const { base, head } = changing({ "a/terragrunt.hcl": `${SOURCE}inputs = { name = "«a|b»" }\n${exclude}` });
  expect(check(base, head).roots).toMatchObject([
    { path: "a", status: "error", error: expect.stringContaining("but not from `apply`") },
  ]);
});

test("a unit that excludes itself from `plan` gets a notice in the place of a plan", () => {
  const exclude = (condition: string, actions = "all", more = "no_run = true") =>
    `exclude {\n  if = ${condition}\n  actions = ["${actions}"]\n  ${more}\n}\n`;
  const unit = (more: string) => `${SOURCE}inputs = { name = "«a|b»" }\n${more}`;
  const neverApplied = 'dependency "a" {\n  config_path = "../a"\n}\n';
  const { base, head } = changing({
    "a/terragrunt.hcl": unit(exclude("«false|true»")),
    "b/terragrunt.hcl": unit(
      `feature "off" {\n  default = true\n}\n${neverApplied}${exclude("feature.off.value", "all", "")}`,
    ),
    "c/terragrunt.hcl": unit(exclude('run_cmd("--terragrunt-quiet", "echo", "off") == "off"', "all_except_output")),
    "d/terragrunt.hcl": unit("skip = true\n"),
    "e/terragrunt.hcl": unit(exclude("false")),
    "f/terragrunt.hcl": unit(exclude("true", "destroy")),
  });
  const { verdict, roots, findings } = check(base, head);
  expect(verdict).toBe("pass");
  expect(roots).toMatchObject(["e", "f"].map((path) => ({ path, status: "planned" })));
  expect(findings).toMatchObject(
    ["a", "b", "c", "d"].map((path) => ({ rule: "not-analysed", file: `${path}/terragrunt.hcl`, roots: [path] })),
  );
  expect(findings.map(({ message }) => message.startsWith("This change keeps"))).toEqual([true, false, false, false]);
});
