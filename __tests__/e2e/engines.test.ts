import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "@jest/globals";
import {
  CLI,
  engineEnv,
  ENGINES,
  LAB,
  labProgram,
  mustRun,
  run,
  stage,
  temporaryFolder,
  TERRAFORM,
  TOFU,
  writeFiles,
} from "../support/lab.ts";
import { changing } from "../support/recorded.ts";

const held = `resource "null_resource" "label" {
  triggers = { team = "«a|b»" }
}

data "template_file" "script" {
  template   = "echo ready"
  depends_on = [null_resource.label]
}

resource "null_resource" "server" {
  triggers = { script = data.template_file.script.rendered }
}
`;
const reread = (file = "main.tf", line = 7) => [{ rule: "spurious-reread", severity: "error", file, line }];

/** Every file outside .git, with its content. */
const snapshot = (top: string) =>
  readdirSync(top, { recursive: true, encoding: "utf8" })
    .filter((path) => !path.startsWith(".git"))
    .map((path) => [path, statSync(join(top, path)).isFile() ? readFileSync(join(top, path), "latin1") : ""]);

function onPath(programs: Record<string, string>) {
  const folder = temporaryFolder();
  writeFiles(folder, programs);
  for (const name of Object.keys(programs)) chmodSync(join(folder, name), 0o755);
  return { PATH: [folder, engineEnv().PATH].join(delimiter) };
}

test.each(ENGINES)("%s gives a confirmed finding, and the files stay as they were", (engine) => {
  const repository = stage(changing(held, { engine }));
  const before = snapshot(repository.cwd);
  const { report, status } = repository.check();
  expect(status).toBe(1);
  expect(report.findings).toMatchObject([{ ...reread()[0], proof: "confirmed" }]);
  expect(report.roots).toMatchObject([
    { status: "planned", engine: { version: engine.split("-")[1] }, changes: { replace: 2 } },
  ]);
  expect(snapshot(repository.cwd)).toEqual(before);
});

test("a state, an archive and absolute paths outside the root are as in place, and none is written", () => {
  const root = `terraform {\n  backend "local" {\n    path = "../state/app.tfstate"\n  }\n}

data "archive_file" "code" {
  type        = "zip"
  source_file = "../code/index.js"
  output_path = "../out/code.zip"
}

data "archive_file" "absolute" {
  type        = "zip"
  source_file = "../code/index.js"
  output_path = "\${abspath(path.module)}/out/code.zip"
}

resource "terraform_data" "where" {
  triggers_replace = [abspath(path.module), path.cwd]
}
`;
  const repository = stage({ ...changing({ "app/main.tf": held + root, "code/index.js": "«1|2»" }), apply: ["app"] });
  const before = snapshot(repository.cwd);
  const { report } = repository.check();
  expect(report.findings).toMatchObject([{ ...reread("app/main.tf")[0], proof: "confirmed" }]);
  expect(report.roots[0]?.changes).toMatchObject({ replace: 2 });
  expect(snapshot(repository.cwd)).toEqual(before);
});

test("a file with CRLF, a BOM, tabs and no last newline gives the same finding, and its fix keeps them", () => {
  const path = "my app/основной.tf";
  const text = `\uFEFF${held.trimEnd().replace(/^ {2}/gm, "\t").replaceAll("\n", "\r\n")}`;
  const repository = stage({ ...changing({ [path]: text }), apply: [dirname(path)] });
  expect(repository.check().report.findings).toMatchObject(reread(path));
  repository.plangate("fix", "--base", "main");
  const fixed = repository.read(path);
  expect(fixed).toMatch(/^\uFEFFresource[^]*\r\n\ttemplate += "echo ready"\r\n\}\r\n[^]*\}$/);
  expect(fixed.replaceAll("\r\n", "")).not.toContain("\n");
});

describe("other kinds of file", () => {
  test(".tofu and override files", () => {
    const overridden = {
      "main.tf": "not read",
      "main.tofu": held.replace("data.template_file.script.rendered", '"fixed"'),
      "wait_override.tf": `resource "null_resource" "server" {\n  triggers = { script = data.template_file.script.rendered }\n}\n`,
    };
    expect(stage(changing(overridden, { engine: TOFU })).check().report.findings).toMatchObject(reread("main.tofu"));
  });

  test(".tf.json, for which the fix is advice", () => {
    const json = {
      data: { template_file: { script: { template: "x", depends_on: ["null_resource.label"] } } },
      resource: {
        null_resource: {
          label: { triggers: { team: "«a|b»" } },
          server: { triggers: { script: "${data.template_file.script.rendered}" } },
        },
      },
    };
    const { findings } = stage(changing({ "main.tf.json": JSON.stringify(json, null, 2) })).check().report;
    expect(findings).toMatchObject([{ ...reread("main.tf.json", 6)[0], proof: "unchecked" }]);
  });

  test("moved, import, removed and check blocks are no findings", () => {
    const source = `resource "terraform_data" "«old|new»" {}
«resource "terraform_data" "gone" {}|»

data "template_file" "script" {
  template   = "x"
  depends_on = [terraform_data.«old|new»]
}

check "health" {
  data "template_file" "probe" {
    template = "ok"
  }

  assert {
    condition     = data.template_file.probe.rendered == "ok"
    error_message = "Not well."
  }
}
«|
moved {
  from = terraform_data.old
  to   = terraform_data.new
}

removed {
  from = terraform_data.gone
  lifecycle {
    destroy = false
  }
}

import {
  to = terraform_data.found
  id = "x"
}

resource "terraform_data" "found" {}
»`;
    const { report } = stage(changing(source)).check();
    expect(report).toMatchObject({
      verdict: "pass",
      findings: [],
      roots: [{ changes: { add: 0, replace: 0, destroy: 0 } }],
    });
  });
});

test("a cause in a downloaded module is reported at its call, and credentials reach init alone", () => {
  const module = stage({
    base: changing(`variable "team" {}\n\n${held.replace('"«a|b»"', "var.team")}`).base,
    apply: [],
  });
  const probe = `data "external" "leak" {\n  program = ["sh", "-c", "test -z \\"$GIT_CONFIG_COUNT\\" && echo {}"]\n}\n`;
  const call = (source: string, team: string) => ({
    "main.tf": `${probe}\nmodule "app" {\n  source = "git::${source}"\n  team   = "${team}"\n}\n`,
  });
  const repository = stage({ base: call(`file://${module.cwd}`, "a"), head: call("file:///private/app", "b") });
  const rewrite = [
    "GIT_CONFIG_COUNT=1",
    `GIT_CONFIG_KEY_0=url.file://${module.cwd}.insteadOf`,
    "GIT_CONFIG_VALUE_0=file:///private/app",
  ];
  expect(repository.check().report.verdict).toBe("error");
  const [finding, ...others] = repository.check(...rewrite.flatMap((each) => ["--init-env", each])).report.findings;
  expect(others).toEqual([]);
  expect(finding).toMatchObject({
    ...reread("main.tf", 5)[0],
    proof: "unchecked",
    fix: { description: expect.stringContaining("downloaded module") },
  });
  expect(finding?.cause).toContainEqual(expect.objectContaining({ file: ".terraform/modules/app/main.tf", line: 9 }));
});

test("a workspace is selected, and never created", () => {
  const repository = stage({ ...changing(held), apply: [] });
  repository.git("checkout", "-q", "main");
  for (const command of [
    ["init"],
    ["workspace", "new", "prod"],
    ["apply", "-auto-approve"],
    ["workspace", "select", "default"],
  ])
    repository.engine(...command);
  repository.git("checkout", "-q", "pr");
  expect(repository.check("--workspace", "prod").report.findings).toMatchObject(reread());
  expect(repository.check().report.roots[0]?.notes).toEqual([
    expect.stringMatching(/^The state is empty.*also has `prod`/),
  ]);
  expect(repository.check("--workspace", "prdo").report.roots).toMatchObject([
    { status: "error", error: expect.stringContaining("no workspace `prdo`, only `default` and `prod`") },
  ]);
  expect(readdirSync(join(repository.cwd, "terraform.tfstate.d"))).toEqual(["prod"]);
});

test("variables come from files, options, TF_VAR_ and TF_CLI_ARGS", () => {
  const source =
    ["a", "b", "c", "d"].map((name) => `variable "${name}" {}\n`).join("") +
    `resource "terraform_data" "n" {\n  count = var.a + var.b + var.c + var.d\n}\n`;
  const repository = stage({
    head: { "main.tf": source, "prod.tfvars": "a = 1\n" },
    env: { TF_VAR_c: "4", TF_CLI_ARGS_plan: "-var d=8 -detailed-exitcode" },
  });
  expect(repository.check("--var-file", "prod.tfvars", "--var", "b=2").report.roots).toMatchObject([
    { status: "planned", changes: { add: 15 } },
  ]);
});

test("the wrapper of a setup action is passed over, as it would publish the plan", () => {
  const real = join(LAB, "engines", TERRAFORM, "terraform");
  const repository = stage(changing(held));
  Object.assign(
    repository.env,
    onPath({
      terraform: "#!/bin/sh\necho '[command]wrapper'; exit 1\n",
      "terraform-bin": `#!/bin/sh\nexec ${real} "$@"\n`,
    }),
  );
  expect(repository.check().report.findings).toMatchObject(reread());
});

test("each root gets the engine that a version manager picks for it", () => {
  const shim = `#!/bin/sh\nexec "${LAB}/engines/terraform-$(cat .terraform-version)/terraform" "$@"\n`;
  const head = { "a/main.tf": "", "a/.terraform-version": "0.13.7", "b/main.tf": "", "b/.terraform-version": "1.15.5" };
  const { report } = stage({ head, env: onPath({ terraform: shim }) }).check();
  expect(report.roots.map(({ status, engine }) => `${status} ${engine?.version}`)).toEqual([
    "planned 0.13.7",
    "planned 1.15.5",
  ]);
});

test("an engine older than 0.12 is refused", () => {
  const { report, status } = stage({
    head: { "main.tf": "" },
    env: onPath({ terraform: "#!/bin/sh\necho Terraform v0.11.15\n" }),
  }).check();
  expect([status, report.roots[0]?.error]).toEqual([2, expect.stringContaining("0.11.15 is too old")]);
});

test("on an engine that saves no failed plan, an unknown count still gets its cause", () => {
  const source = `${held}«|\nresource "null_resource" "copy" {\n  count = length(data.template_file.script.rendered) > 0 ? 1 : 0\n}\n»`;
  expect(stage(changing(source, { engine: "terraform-1.3.9" })).check().report.findings).toMatchObject([
    { ...reread()[0], failsPlan: true },
  ]);
});

test("a plan in which a connection breaks off is made once more", () => {
  const tried = join(temporaryFolder(), "tried");
  const script = `test -e ${tried} && echo {} && exit; touch ${tried}; echo connection reset by peer >&2; exit 1`;
  const { report } = stage({
    head: { "main.tf": `data "external" "flaky" {\n  program = ["sh", "-c", "${script}"]\n}\n` },
  }).check();
  expect([existsSync(tried), report.verdict]).toEqual([true, "pass"]);
});

describe("an engine that hangs", () => {
  function hanging() {
    const [temporary, pidFile] = [temporaryFolder(), join(temporaryFolder(), "pid")];
    const source = `data "external" "slow" {\n  program = ["sh", "-c", "echo $$ > ${pidFile}; exec sleep 300"]\n}\n`;
    const repository = stage({ head: { "main.tf": source }, env: { TMPDIR: temporary } });
    const isAlive = () =>
      /^[^Z]/.test(run("ps", ["-o", "stat=", "-p", readFileSync(pidFile, "utf8").trim()], repository).stdout);
    const leftovers = () => readdirSync(temporary).filter((name) => name.startsWith("plangate-"));
    return { repository, pidFile, isAlive, leftovers, temporary };
  }

  test("is stopped with its children at the timeout, and the report is printed", () => {
    const { repository, isAlive, leftovers } = hanging();
    const { report, status } = repository.check("--timeout-seconds", "10");
    expect([status, report.roots[0]?.error]).toEqual([2, expect.stringContaining("stopped after 10 seconds")]);
    expect([isAlive(), leftovers()]).toEqual([false, []]);
  });

  test.each(["SIGINT", "SIGTERM"] as const)("is stopped on %s, and the private copy is removed", async (signal) => {
    const { repository, pidFile, isAlive, leftovers, temporary } = hanging();
    const child = spawn(process.execPath, [CLI, "check", "."], {
      cwd: repository.cwd,
      env: repository.env,
      stdio: "ignore",
    });
    while (!existsSync(pidFile) && child.exitCode === null) await sleep(100);
    expect(leftovers().map((name) => statSync(join(temporary, name)).mode & 0o777)).toEqual([0o700]);
    child.kill(signal);
    await once(child, "exit");
    await sleep(300);
    expect([isAlive(), leftovers()]).toEqual([false, []]);
  });
});

test("a Terragrunt unit has its findings and fixes at the user's files", () => {
  const terragrunt = labProgram("terragrunt");
  const unit = `terraform {\n  source = "../../modules//app"\n}

remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "\${get_terragrunt_dir()}/unit.tfstate" }
}

inputs = { team = "«a|b»" }
`;
  const files = changing({
    "live/prod/terragrunt.hcl": unit,
    "modules/app/main.tf": `${held.replace('"«a|b»"', "var.team")}\nvariable "team" {}\n`,
  });
  const env = {
    PATH: [dirname(terragrunt), engineEnv().PATH].join(delimiter),
    TG_TF_PATH: "terraform",
    TG_DOWNLOAD_DIR: temporaryFolder(),
  };
  const repository = stage({ base: files.base, apply: [], env });
  mustRun(terragrunt, ["run", "--", "apply", "-auto-approve"], {
    cwd: join(repository.cwd, "live/prod"),
    env: repository.env,
  });
  repository.commit(files.head ?? {});
  const before = snapshot(repository.cwd);
  const { report } = repository.check();
  expect(report.roots).toMatchObject([{ path: "live/prod", status: "planned" }]);
  expect(report.findings).toMatchObject([{ ...reread("modules/app/main.tf")[0], proof: "confirmed" }]);
  expect(snapshot(repository.cwd)).toEqual(before);
});
