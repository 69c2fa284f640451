import { describe, expect, test } from "@jest/globals";
import { parse } from "yaml";
import { mergeShards } from "../../src/github/shards.ts";
import { check } from "../../src/pipeline/check/index.ts";
import { chooseRoots } from "../../src/pipeline/list-roots.ts";
import { select } from "../../src/roots/selection.ts";
import type { Options } from "../../src/settings/options.ts";
import { BACKEND, branch, runCli, type Tree } from "../support/branch.ts";
import { temporaryFolder, writeFiles } from "../support/lab.ts";

const CONFIG = ".plangate.yml";
const ROOT = `${BACKEND}variable "name" {}\nvariable "size" {\n  default = 1\n}\n`;
const [OLD, NEW] = ['name = "old"\n', 'name = "new"\n'];
const [OLD_STATE, NEW_STATE] = ['path = "old.tfstate"\n', 'path = "new.tfstate"\n'];
const PROD = "app/envs/prod.tfvars";

const createBranch = (base: Tree, head: Tree) => branch({ "app/main.tf": ROOT, ...base }, head);

async function listErrors(base: Tree, head: Tree, overrides: Partial<Options> = {}) {
  const { withoutPlan } = await select("check", { ...createBranch(base, head).options, ...overrides }, []);
  return withoutPlan.filter(({ status }) => status === "error");
}

const withWorkspaces = (dev: string | string[], prod: string | string[]) => ({
  environments: { dev: { workspace: "dev", "var-file": dev }, prod: { workspace: "prod", "var-file": prod } },
});

describe("a changed input file that no plan reads is an error, which the suggested config resolves:", () => {
  test.each<[string, Tree, Tree, object]>([
    [
      "a directory of var files",
      { "app/envs/dev.tfvars": OLD, [PROD]: OLD },
      { [PROD]: NEW },
      withWorkspaces("envs/dev.tfvars", "envs/prod.tfvars"),
    ],
    [
      "a new file beside main.tf",
      { "app/dev.tfvars": OLD },
      { "app/prod.tfvars.json": '{"name":"new"}' },
      withWorkspaces("dev.tfvars", "prod.tfvars.json"),
    ],
    [
      "a sibling directory",
      { "vars/dev.tfvars": OLD, "vars/prod.tfvars": OLD, "network/main.tf": BACKEND },
      { "vars/prod.tfvars": NEW },
      withWorkspaces("../vars/dev.tfvars", "../vars/prod.tfvars"),
    ],
    [
      "several files for one environment",
      { "app/dev/a.tfvars": OLD, "app/dev/b.tfvars": "size = 2", "app/prod/terraform.tfvars": OLD },
      { "app/dev/a.tfvars": NEW },
      withWorkspaces(["dev/a.tfvars", "dev/b.tfvars"], "prod/terraform.tfvars"),
    ],
    [
      "a shared file",
      { "app/common.tfvars": "size = 2", "app/dev.tfvars": OLD, "app/prod.tfvars": OLD },
      { "app/common.tfvars": "" },
      { "var-file": "common.tfvars", ...withWorkspaces("dev.tfvars", "prod.tfvars") },
    ],
    [
      "a directory for each environment",
      {
        "app/env/test/terraform.tfvars": OLD,
        "app/env/test/backend.tfvars": OLD_STATE,
        "app/env/prod/terraform.tfvars": OLD,
        "app/env/prod/backend.hcl": OLD_STATE,
      },
      { "app/env/test/terraform.tfvars": NEW },
      {
        environments: {
          test: { "var-file": "env/test/terraform.tfvars", "backend-config": "env/test/backend.tfvars" },
          prod: { "var-file": "env/prod/terraform.tfvars", "backend-config": "env/prod/backend.hcl" },
        },
      },
    ],
    [
      "a .tfbackend file",
      { "app/prod.s3.tfbackend": OLD_STATE, [PROD]: OLD },
      { "app/prod.s3.tfbackend": NEW_STATE },
      { environments: { prod: { "var-file": "envs/prod.tfvars", "backend-config": "prod.s3.tfbackend" } } },
    ],
    [
      "an .hcl backend file",
      { "app/backend-prod.hcl": OLD_STATE },
      { "app/backend-prod.hcl": NEW_STATE },
      { environments: { prod: { "backend-config": "backend-prod.hcl" } } },
    ],
    [
      "a file that overrides terraform.tfvars",
      { "app/terraform.tfvars": OLD },
      { [PROD]: NEW },
      {
        environments: {
          default: { workspace: "default" },
          prod: { workspace: "prod", "var-file": "envs/prod.tfvars" },
        },
      },
    ],
    [
      "a root module that reads a file of unknown name",
      { "app/key.tf": "locals {\n  key = file(var.name)\n}\n" },
      { [PROD]: NEW },
      { environments: { prod: { "var-file": "envs/prod.tfvars" } } },
    ],
    [
      "a file that does not parse",
      {},
      { [PROD]: "name = #{NAME}#" },
      { environments: { prod: { "var-file": "envs/prod.tfvars" } } },
    ],
  ])("%s", async (_, base, head, expected) => {
    const { options, commit } = createBranch(base, head);
    const { targets, withoutPlan, leftOut } = await select("check", options, []);
    expect({ targets, withoutPlan, leftOut }).toMatchObject({
      targets: [],
      withoutPlan: [{ path: "app", status: "error" }],
      leftOut: [],
    });
    const config = withoutPlan[0].suggestedConfig ?? "";
    expect(parse(config)).toEqual({ roots: [{ path: "app", ...expected }] });

    commit({ [CONFIG]: config });
    const resolved = await select("check", options, []);
    expect(resolved.withoutPlan).toEqual([]);
    expect(resolved.targets.length).toBeGreaterThan(0);
  });

  test("an environment that the config file lacks", async () => {
    const config = "roots:\n  - path: app\n    environments:\n      dev: { var-file: envs/dev.tfvars }\n";
    const { options, commit } = createBranch({ [CONFIG]: config, "app/envs/dev.tfvars": OLD }, { [PROD]: NEW });
    const { targets, withoutPlan } = await select("check", options, []);
    expect(targets).toMatchObject([{ environment: "dev" }]);

    commit({ [CONFIG]: config + (withoutPlan[0].suggestedConfig ?? "") });
    expect(await select("check", options, [])).toMatchObject({
      targets: [{ environment: "prod", workspace: "prod", varFiles: ["envs/prod.tfvars"] }],
      withoutPlan: [],
    });
  });
});

test("a file outside the root modules belongs to the one that its path names", async () => {
  expect(await listErrors({ "db/main.tf": ROOT }, { "vars/db/prod.tfvars": NEW })).toMatchObject([{ path: "db" }]);
});

test.each<[string, Tree, Tree, Partial<Options>?]>([
  ["a deleted file", { [PROD]: OLD }, { [PROD]: null }],
  ["an edit of comments and layout", { [PROD]: `${OLD}size = 2\n` }, { [PROD]: `# Production\nsize   = 2\n${OLD}` }],
  ["an excluded file", { [CONFIG]: "exclude: app/envs" }, { [PROD]: NEW }],
  [
    "examples",
    {},
    {
      "app/prod.tfvars.example": NEW,
      "app/example.tfvars": NEW,
      "app/dev_sample.tfvars": NEW,
      "app/example-prod.tfvars": NEW,
      "app/examples/a.tfvars": NEW,
    },
  ],
  [
    "tests",
    { "app/main.tftest.hcl": "" },
    { "app/tests/a.tfvars": NEW, "app/test/a.tfvars": NEW, "app/test.tfvars": NEW },
  ],
  ["files of other programs", {}, { "app/backend/server.conf": "port = 80", "other/prod.tfvars": "region = 1" }],
  ["an automatically loaded file", {}, { "app/prod.auto.tfvars": NEW }],
  [
    "the target of a loaded link",
    { "app/terraform.tfvars": { link: "../vars/prod.tfvars" }, "vars/prod.tfvars": OLD },
    { "vars/prod.tfvars": NEW },
  ],
  [
    "a file that a function reads",
    { "app/read.tf": 'locals {\n  text = file("envs/${terraform.workspace}.tfvars")\n}\n' },
    { [PROD]: NEW },
  ],
  ["a Terragrunt unit", { "app/terragrunt.hcl": "" }, { [PROD]: NEW }],
  ["a run with var files", {}, { [PROD]: NEW }, { varFiles: ["envs/dev.tfvars"] }],
  [
    "a run with TF_CLI_ARGS",
    {},
    { [PROD]: NEW },
    { env: { PATH: process.env.PATH, TF_CLI_ARGS_plan: "-var-file=dev.tfvars" } },
  ],
  ["a run with a plan file", {}, { [PROD]: NEW }, { planFile: "plan.json" }],
  ["a run with another backend file", {}, { "app/prod.tfbackend": NEW_STATE }, { backendConfig: ["dev.tfbackend"] }],
  [
    "a run that names another root module",
    { "db/main.tf": ROOT },
    { [PROD]: NEW, "vars/app.tfvars": NEW },
    { directories: ["db"] },
  ],
])("there is no error for %s", async (_, base, head, overrides = {}) => {
  expect(await listErrors(base, head, overrides)).toEqual([]);
});

test("a sharded check reports the same as a single job", async () => {
  const { options } = createBranch({ "network/main.tf": BACKEND }, { "vars/prod.tfvars": NEW });
  const chosen = await chooseRoots(options);
  expect(chosen).toMatchObject({ paths: ["app"], deleted: [] });

  const reportDirectory = temporaryFolder();
  writeFiles(reportDirectory, { "1.json": JSON.stringify(await check({ ...options, directories: chosen.paths })) });
  const { verdict, roots } = await check(options);
  expect(verdict).toBe("error");
  expect(mergeShards(reportDirectory, chosen, [])).toMatchObject({ verdict, roots });
});

test.each([
  ["text", "\n\nroots:\n  - path: app\n"],
  ["markdown", "```yaml\nroots:\n  - path: app\n"],
])("the %s format shows the config as a block", async (format, expected) => {
  const { cwd } = createBranch({}, { [PROD]: NEW });
  const { status, stdout } = await runCli(cwd, ["check", "--base", "main", "--format", format]);
  expect(status).toBe(2);
  expect(stdout).toContain(expected);
});
