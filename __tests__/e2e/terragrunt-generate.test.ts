import { delimiter, dirname } from "node:path";
import { expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { engineEnv, labProgram, mustRun, stage, temporaryFolder, writeFiles } from "../support/lab.ts";

const SHOWN_VALUES = { literal: '"visible"', tracked: "local.tracked", copied: "local.copied", input: "var.input" };
const HIDDEN_VALUES = {
  environment: "local.environment",
  decrypted: "local.decrypted",
  forwarded: "local.forwarded",
  generated_default: "var.generated_default",
  assigned: "var.assigned",
  overridden_local: "local.overridden",
  overridden_argument: "null",
  untracked_copy: "local.untracked_copy",
  untracked_text: 'file("private.txt")',
};

const MODULE = [
  'variable "input" {}',
  'variable "from_env" {}',
  'variable "assigned" { default = "a" }',
  'locals { overridden = "a" }',
  ...Object.entries({ ...SHOWN_VALUES, ...HIDDEN_VALUES }).map(
    ([name, expression]) => `resource "terraform_data" "${name}" { input = ${expression} }`,
  ),
].join("\n");

const GENERATED_FILES = {
  "backend.tf": 'terraform {\n  backend "local" { path = "${get_env("STATE")}" }\n}',
  "tracked.tf": 'locals {\n  tracked = "${local.label}"\n  forwarded = var.from_env\n}',
  "environment.tf": 'locals { environment = "${base64encode(get_env("UPSTREAM"))}" }',
  "decrypted.tf": 'locals { decrypted = "${yamldecode(file("private.yaml")).stripe}" }',
  "variables.tf": 'variable "generated_default" { default = "${get_env("UPSTREAM")}-default" }',
  "a.auto.tfvars": 'assigned = "${get_env("UPSTREAM")}-assigned"',
  "a_override.tf": `locals { overridden = "\${get_env("UPSTREAM")}-local" }
resource "terraform_data" "overridden_argument" { input = "\${get_env("UPSTREAM")}-argument" }`,
};

/** Replaces the unit's own module files. */
const UNIT_LOCALS = {
  "copied.tf": 'locals { copied = "visible" }',
  "untracked.tf": 'locals { untracked_copy = "${get_env("UPSTREAM")}-copy" }',
};

const buildUnit = (source: string, generatedFiles: Record<string, string>): string =>
  [
    `terraform { source = "${source}" }`,
    'locals { label = "visible" }',
    'inputs = { input = "visible", from_env = "hunter2-${get_env("STATE")}" }',
    ...Object.entries(generatedFiles).map(
      ([path, contents]) =>
        `generate "${path}" {\n  path = "${path}"\n  if_exists = "overwrite"\n  contents = <<EOF\n${contents}\nEOF\n}`,
    ),
    "«|# Edited»",
  ].join("\n");

function createModuleRepository(): string {
  const cwd = temporaryFolder();
  const options = { cwd, env: engineEnv() };
  writeFiles(cwd, { "app/main.tf": MODULE });
  mustRun("git", ["init", "-q"], options);
  mustRun("git", ["add", "."], options);
  mustRun("git", ["-c", "user.name=a", "-c", "user.email=a@example.test", "commit", "-qm", "Add a module"], options);
  return `git::file://${cwd}//app`;
}

test.each([
  ["a local source", () => "../modules/app", true],
  ["a remote source", createModuleRepository, false],
  ["a remote source and module files of its own", createModuleRepository, true],
])("a unit with %s shows only the values that tracked files determine", (_, getSource, hasModuleFiles) => {
  const { cwd, env, check } = stage({
    ...changing({
      ".gitignore": "private.*\n.terragrunt-cache\n",
      "modules/app/main.tf": MODULE,
      ...(hasModuleFiles ? { "unit/copied.tf": 'locals { copied = "visible" }' } : {}),
      "unit/terragrunt.hcl": buildUnit(
        getSource(),
        hasModuleFiles ? GENERATED_FILES : { ...GENERATED_FILES, ...UNIT_LOCALS },
      ),
    }),
    apply: [],
    env: { PATH: [dirname(labProgram("terragrunt")), engineEnv().PATH].join(delimiter) },
  });
  Object.assign(env, { UPSTREAM: "hunter2-env", STATE: `${temporaryFolder()}/app.tfstate` });
  writeFiles(cwd, {
    "unit/private.yaml": "stripe: hunter2-file",
    "unit/private.txt": "hunter2-text",
    ...(hasModuleFiles ? { "unit/private.tf": 'locals { untracked_copy = "hunter2-copy" }' } : {}),
  });

  const { report, stdout, stderr } = check("unit");
  const inputs = report.roots[0]?.resources?.map(({ address, attributes }) => [
    address.split(".")[1],
    attributes.find(({ path }) => path === "input")?.after ?? null,
  ]);
  expect(Object.fromEntries(inputs ?? [])).toEqual({
    ...Object.fromEntries(Object.keys(SHOWN_VALUES).map((name) => [name, "visible"])),
    ...Object.fromEntries(Object.keys(HIDDEN_VALUES).map((name) => [name, null])),
  });
  expect(stdout + stderr).not.toContain("hunter2");
});

test.each([
  ["its contents", '"${get_env("UPSTREAM")}"'],
  ["an input", "base64decode(var.encoded)"],
])("an error in a generated file does not quote a secret from %s", (_, expression) => {
  const { env, check } = stage({
    ...changing({
      "unit/main.tf": 'variable "encoded" {}\nresource "terraform_data" "a" { input = local.port }',
      "unit/terragrunt.hcl": `inputs = { encoded = base64encode(get_env("UPSTREAM")) }
generate "port" {
  path      = "port.tf"
  if_exists = "overwrite"
  contents  = <<EOF
locals { port = tonumber(${expression}) }
EOF
}
«|# Edited»`,
    }),
    apply: [],
    env: { PATH: [dirname(labProgram("terragrunt")), engineEnv().PATH].join(delimiter) },
  });
  Object.assign(env, { UPSTREAM: "hunter2-env" });

  const { stdout, stderr } = check("unit");
  expect(stdout).toContain("Invalid function argument");
  expect(stdout + stderr).not.toContain("hunter2");
});
