import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { pullRequestEvent, runAction } from "../support/action.ts";
import { changing } from "../support/changing.ts";
import { startGitHub } from "../support/github-server.ts";
import { ENGINES, mustRun, stage, temporaryFolder, writeFiles } from "../support/lab.ts";
import { mergePull, runAndUpload, runVerify } from "../support/merged-pull.ts";

const FILES = `
resource "local_file" "settings" {
  filename = "out/settings"
  content  = "«one|two»"
}

resource "local_file" "backup" {
  filename = "out/backup"
  content  = "kept"
}

output "settings" {
  value = local_file.settings.id
}
`;

function reviewed(...pullRequest: Parameters<typeof stage>) {
  const repository = stage(...pullRequest);
  writeFiles(repository.cwd, { "out/reviewed.json": repository.check("--no-proof").stdout });
  const verify = (...args: string[]) =>
    repository.plangate("verify", "--report", "out/reviewed.json", "--tool", repository.tool, ...args);
  return { ...repository, verify };
}

test.each(ENGINES)("%s: the reviewed plan passes, and fails once an object has drifted", (engine) => {
  const { verify, read, git, cwd } = reviewed(changing(FILES, { engine }));
  const state = read("terraform.tfstate");

  expect(verify()).toMatchObject({ status: 0, stdout: expect.stringContaining("PASS") });
  writeFiles(cwd, { "out/backup": null });
  expect(verify()).toMatchObject({ status: 1, stdout: expect.stringContaining("create `local_file.backup`") });

  expect([read("terraform.tfstate"), read("out/settings"), git("status", "--porcelain")]).toEqual([state, "one", ""]);
});

test("a saved plan is verified as it is, binary or JSON, and so is the empty plan after its apply", () => {
  const { verify, engine, cwd } = reviewed(changing(FILES));
  engine("init");
  engine("plan", "-out=same.tfplan");
  engine("plan", "-out=more.tfplan", "-replace=local_file.backup");
  for (const name of ["same", "more"])
    writeFiles(cwd, { [`out/${name}.json`]: engine("show", "-json", `${name}.tfplan`).stdout });

  const files = ["same.tfplan", "out/same.json", "more.tfplan", "out/more.json", "missing.tfplan"];
  expect(files.map((file) => verify("--plan-file", file).status)).toEqual([0, 0, 1, 1, 2]);
  expect(engine("apply", "same.tfplan").status).toBe(0);
  expect(verify().status).toBe(0);
});

test("a plan that destroys everything is never taken for the reviewed one", () => {
  const { verify, engine } = reviewed(changing(FILES));
  engine("init");
  engine("plan", "-destroy", "-out=all.tfplan");
  expect(verify("--plan-file", "all.tfplan")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("destroy `local_file.backup`"),
  });
});

test("a plan of its own that `-target` narrows cannot tell", () => {
  const { verify, env } = reviewed(changing(FILES));
  env.TF_CLI_ARGS_plan = "-target=local_file.settings";
  expect(verify()).toMatchObject({ status: 2, stdout: expect.stringContaining("narrows the plan") });
});

test("with no folder named, the report's roots are verified beside those that the base makes affected", () => {
  const server = (size: string) => `resource "terraform_data" "server" {\n  input = "${size}"\n}\n`;
  const base = { "a/main.tf": server("small"), "b/main.tf": server("small"), "c/main.tf": server("small") };
  const { verify, commit } = reviewed({ base, head: { "a/main.tf": server("large") }, apply: ["a", "b"] });
  commit({ "b/main.tf": server("large") });

  expect(JSON.parse(verify("--base", "HEAD~1", "-f", "json").stdout).roots).toMatchObject([
    { path: "a", verdict: "pass" },
    { path: "b", verdict: "fail" },
  ]);
  expect(verify("a").status).toBe(0);
});

/** The state lies outside the repository, as real state does. */
async function startResize() {
  const state = join(temporaryFolder(), "state");
  const { base, head } = changing({
    "app/main.tf": `
terraform {
  backend "local" {
    path = "${state}"
  }
}

resource "terraform_data" "server" {
  input = "«small-server|large-server»"
}

resource "terraform_data" "backup" {}
`,
  });
  const { env } = stage({ base, apply: ["app"] });
  return { github: await startGitHub(base, head), env, state };
}

test("the Action checks, and after the merge passes the saved plan that was reviewed, and no other", async () => {
  const { github, env, state } = await startResize();
  const checked = await runAndUpload(github, (ofRun) => runAction(github, { env: { ...env, ...ofRun } }));
  expect(checked.outputs).toMatchObject({ verdict: "pass", "has-changes": "true", change: "1", destroy: "0" });
  const event = mergePull(github, "squash");
  const stored = readFileSync(state, "utf8");

  const workspace = github.remote.checkOut("main");
  const planFile = join(temporaryFolder(), "tfplan");
  const terraform = (...args: string[]) => mustRun("terraform", args, { cwd: join(workspace, "app"), env });
  const asInTheSample = { workspace, env, inputs: { "working-directory": "app", "plan-file": planFile } };
  terraform("init");
  terraform("plan", `-out=${planFile}`);
  expect(await runVerify(github, event, asInTheSample)).toMatchObject({ status: 0, outputs: { verdict: "pass" } });
  expect(readFileSync(state, "utf8")).toBe(stored);

  terraform("taint", "terraform_data.backup");
  terraform("plan", `-out=${planFile}`);
  for (const step of [asInTheSample, { env }]) {
    const run = await runVerify(github, event, step);
    expect(run).toMatchObject({ status: 1, outputs: { verdict: "fail" } });
    expect(run.summary).toContain("replace `terraform_data.backup`");
  }
});

test.each([
  ["a public repository", { private: false }, {}, undefined],
  ["an event that does not say", undefined, {}, undefined],
  ["a private repository", { private: true }, {}, "large-server"],
  ["a public repository that asks for them", { private: false }, { values: "show" }, "large-server"],
  ["a private repository that hides them", { private: true }, { values: "hide" }, undefined],
])("the Action's values in %s", async (_, repository, inputs, shown) => {
  const { github, env } = await startResize();
  const run = await runAction(github, { env, inputs, event: pullRequestEvent(github, { repository }) });
  const [input] = run.report().roots[0].resources?.[0].attributes ?? [];
  expect([input.path, input.after]).toEqual(["input", shown]);
});

test("with hidden values, only an edit of the reviewed source fails", () => {
  const pullRequest = changing(`
locals {
  settings = { action = "read", unrelated = "first" }
}

resource "terraform_data" "database" {
  triggers_replace = "«v1|v2»"
  input            = { encrypted = «false|true» }
  lifecycle {
    create_before_destroy = false
  }
  provisioner "local-exec" {
    command = "echo reviewed"
  }
}

«|resource "terraform_data" "policy" {
  input = jsonencode([local.settings.action, terraform_data.database.id, plantimestamp(), path.cwd])
}»
`);
  const { check, plangate, read, cwd } = stage(pullRequest);
  writeFiles(cwd, { "out/reviewed.json": check("--no-proof", "--values", "hide").stdout });
  const source = read("main.tf");
  const verifyEdit = (from: string, to: string) => {
    writeFiles(cwd, { "main.tf": source.replace(from, to) });
    const { status, stdout } = plangate("verify", "--report", "out/reviewed.json");
    return `${status} ${stdout}`;
  };

  expect(verifyEdit('"first"', '"second"')).toMatch(/^0 /);
  expect(verifyEdit('"read"', '"write"')).toMatch(/^1 .*`input` .* source has changed/s);
  expect(verifyEdit("encrypted = true", "encrypted = false")).toMatch(/^1 .*`input.encrypted` is hidden/s);
  expect(verifyEdit("destroy = false", "destroy = true")).toMatch(/^1 .*reverse order/s);
  expect(verifyEdit("echo reviewed", "echo other")).toMatch(/^1 .*provisioners have changed/s);
});
