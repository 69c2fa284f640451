import { spawnSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import { BACKEND, callTo } from "../support/branch.ts";
import { CLI, stage, TOFU, engineEnv, writeFiles } from "../support/lab.ts";

/** When `owner` changes, the read waits for it, and `server` is replaced for nothing. */
const service = (owner: string, comment = "") => `resource "terraform_data" "tags" {
  input = "${owner}"
}

data "cloudinit_config" "boot" {
  part {
    content = "echo hello"
  }
  depends_on = [terraform_data.tags]${comment}
}

resource "terraform_data" "server" {
  triggers_replace = data.cloudinit_config.boot.rendered
}
`;
const plain = (input: string) => `${BACKEND}\nresource "terraform_data" "only" {\n  input = ${input}\n}\n`;
const statuses = ({ roots }: { roots: readonly { path: string; status: string }[] }) =>
  Object.fromEntries(roots.map(({ path, status }) => [path, status]));

describe("a change to a module that two of three roots call", () => {
  const pull = stage({
    base: {
      "modules/service/main.tf": service("platform"),
      "envs/dev/main.tf": BACKEND + callTo("../../modules/service"),
      "envs/prod/main.tf": BACKEND + callTo("../../modules/service").replace("child", "web"),
      "envs/other/main.tf": plain("1"),
    },
    head: { "modules/service/main.tf": service("payments") },
    apply: ["envs/dev", "envs/prod"],
  });
  const cause = {
    rule: "spurious-reread",
    severity: "error",
    file: "modules/service/main.tf",
    line: 9,
    roots: ["envs/dev", "envs/prod"],
  };

  test("is one finding, which the change cannot switch off in the config file", () => {
    pull.commit({ ".plangate.yml": "exclude: [envs]\nrules: { spurious-reread: notice }\n" });
    const { status, report } = pull.check();
    expect([status, statuses(report)]).toEqual([1, { "envs/dev": "planned", "envs/prod": "planned" }]);
    expect(report.findings).toMatchObject([
      { ...cause, proof: "confirmed" },
      { file: ".plangate.yml", severity: "notice" },
    ]);
    expect(report.findings[0]?.impact.map(({ root, address }) => [root, address])).toEqual([
      ["envs/dev", "module.child.terraform_data.server"],
      ["envs/prod", "module.web.terraform_data.server"],
    ]);
    pull.commit({ ".plangate.yml": null });
  });

  test("is one finding when shards are merged", () => {
    for (const root of ["dev", "prod"])
      writeFiles(pull.cwd, { [`out/${root}.json`]: pull.check(`envs/${root}`, "--no-proof").stdout });
    const { status, stdout } = pull.plangate("merge", "out/dev.json", "out/prod.json", "--format", "json");
    expect([status, JSON.parse(stdout).findings]).toMatchObject([1, [cause]]);
  });

  test("passes with an ignore", () => {
    pull.commit({
      "modules/service/main.tf": service("payments", " # plangate:ignore spurious-reread rebuilt on purpose"),
    });
    expect(pull.check("--no-proof").report).toMatchObject({
      verdict: "pass",
      findings: [{ ...cause, ignored: { reason: "rebuilt on purpose", added: true } }],
    });
    pull.commit({ "modules/service/main.tf": service("payments") });
  });

  test("is mended by fix, once", () => {
    const dryRun = pull.plangate("fix", "--base", "main", "--dry-run");
    expect([dryRun.status, pull.git("status", "--porcelain")]).toEqual([0, ""]);
    expect(spawnSync("git", ["apply", "--check"], { cwd: pull.cwd, input: dryRun.stdout }).status).toBe(0);
    expect(pull.plangate("fix", "--base", "main")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Fixed `modules/service/main.tf:9`"),
    });
    expect(pull.read("modules/service/main.tf")).not.toContain("depends_on");
    expect(pull.plangate("fix", "--base", "main")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("No file was changed"),
    });
  });
});

test("one root's failure hides no other's result", () => {
  const { status, report } = stage({
    base: {
      ".plangate.yml": "roots:\n  - path: lost\n    workspace: absent\n",
      "lost/main.tf": plain("1"),
      "gone/main.tf": plain("1").replace("only", "other"),
    },
    head: {
      "broken/main.tf": `${plain("1")}}`,
      "fine/main.tf": plain("1"),
      "lost/main.tf": plain("2"),
      "gone/main.tf": null,
    },
    apply: [],
  }).check("--warn-only");
  expect([status, statuses(report)]).toEqual([
    1,
    { broken: "failed", fine: "planned", lost: "error", gone: "deleted" },
  ]);
  expect(report.findings).toMatchObject([
    { rule: "plan-error", file: "broken/main.tf" },
    { rule: "protection-removed", file: "gone/main.tf" },
  ]);
});

test("each environment is planned with its own workspace, inputs and engine", () => {
  const pull = stage({
    base: {
      "main.tf": `variable "size" {}\nresource "terraform_data" "node" {\n  count = var.size\n}\n`,
      "dev.tfvars": "size = 1\n",
      ".plangate.yml": `roots:
  - path: .
    environments:
      dev: { var-file: dev.tfvars, tool: tofu }
      staging: { env: { TF_VAR_size: 2 } }
      prod: { workspace: prod, variables: { size: 5 } }
`,
    },
    head: { "more.tf": "" },
    apply: [],
    env: { PATH: [engineEnv().PATH, engineEnv(TOFU).PATH].join(":") },
    drift:
      "terraform workspace new prod && terraform apply -auto-approve -var size=2 && terraform workspace select default",
  });
  expect(pull.check().report.roots).toMatchObject([
    { environment: "dev", changes: { add: 1 }, engine: { name: "OpenTofu" } },
    { environment: "staging", changes: { add: 2 }, engine: { name: "Terraform" } },
    { environment: "prod", changes: { add: 3 } },
  ]);
});

test("a root that reads an output which the same change adds is told what to apply first", () => {
  const remote = `data "terraform_remote_state" "net" {\n  backend = "local"\n  config  = { path = "../net/terraform.tfstate" }\n}\n`;
  const { report } = stage({
    base: { "net/main.tf": `${plain("1")}output "old" {\n  value = 1\n}\n` },
    head: {
      "net/new.tf": `output "id" {\n  value = 2\n}\n`,
      "app/main.tf": remote + plain("data.terraform_remote_state.net.outputs.id"),
    },
    apply: ["net"],
  }).check();
  expect(statuses(report)).toEqual({ app: "failed", net: "planned" });
  expect(report.roots[0]?.notes).toContainEqual(expect.stringContaining("Apply `net` first"));
});

test("with no tool named, tofu is used where terraform is not on PATH", () => {
  const { stdout } = stage({
    head: { "main.tf": plain("1") },
    engine: TOFU,
    env: { PATH: `${engineEnv(TOFU).PATH?.split(":")[0]}:/usr/bin:/bin` },
  }).plangate("check", "-f", "json");
  expect(JSON.parse(stdout).roots).toMatchObject([{ status: "planned", engine: { name: "OpenTofu" } }]);
});

test("a slow reader of a pipe gets the whole report", () => {
  const roots = Array.from({ length: 1000 }, (_, n) => [`root-${n}/main.tf`, ""]);
  const { cwd } = stage({ head: Object.fromEntries(roots) });
  const script = `"$0" "$1" scan --format json | (sleep 2; cat)`;
  const { stdout } = spawnSync("sh", ["-c", script, process.execPath, CLI], { cwd, encoding: "utf8" });
  expect(stdout.length).toBeGreaterThan(2 ** 16);
  expect(JSON.parse(stdout).roots).toHaveLength(1000);
});
