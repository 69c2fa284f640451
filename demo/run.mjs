// Stages a small pull request in a temporary folder, and prints plangate's report on it.
// usage: node demo/run.mjs [--record] [OPTION_OF_CHECK...]
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const demo = dirname(fileURLToPath(import.meta.url));
const top = mkdtempSync(join(tmpdir(), "plangate-demo-"));
const env = { ...process.env, CHECKPOINT_DISABLE: "1" };
const isRecording = process.argv.includes("--record");
const options = process.argv.slice(2).filter((option) => option !== "--record");

function run(folder, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: join(top, folder), env, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stderr}`);
  return stdout;
}

function commit(side) {
  cpSync(join(demo, side), top, { recursive: true });
  run(".", "git", "add", "--", "*.tf");
  run(".", "git", "-c", "user.name=demo", "-c", "user.email=demo@example.com", "commit", "--no-gpg-sign", "-m", side);
}

/** An engine on PATH that has `terraform_data`, which came with Terraform 1.4. */
const engine = ["terraform", "tofu"].find((name) =>
  /^\w+ v(?!0\.|1\.[0-3]\.)/m.test(spawnSync(name, ["version"], { env, encoding: "utf8" }).stdout ?? ""),
);

try {
  console.error("The pull request changes one label, renames a queue, and adds alerts that can be switched off.");
  run(".", "git", "init");
  writeFileSync(join(top, ".gitignore"), ".*\n*.tfstate*\n*.tfplan\n");
  commit("base");
  for (const root of engine ? ["network", "app"] : []) {
    run(root, engine, "init");
    run(root, engine, "apply", "-auto-approve");
  }
  commit("head");
  if (isRecording) {
    run("app", engine, "plan", "-out=demo.tfplan");
    writeFileSync(join(demo, "recorded/plan.json"), run("app", engine, "show", "-json", "demo.tfplan"));
    cpSync(join(top, "app/terraform.tfstate"), join(demo, "recorded/state.json"));
  }
  if (!engine) {
    console.error("Neither Terraform 1.4 or later nor OpenTofu is on PATH, so the rules run on a recorded plan.");
    cpSync(join(demo, "recorded/state.json"), join(top, "app/terraform.tfstate"));
  }
  const source = engine ? ["--tool", engine] : ["--plan-file", join(demo, "recorded/plan.json")];
  const check = [join(demo, "../dist/cli.js"), "check", "app", "--base", "HEAD~", ...source, ...options];
  const { status } = spawnSync(process.execPath, check, { cwd: top, env, stdio: "inherit" });
  // The demo has worked when the check has failed this pull request.
  process.exitCode = status === 1 ? 0 : 1;
} finally {
  rmSync(top, { recursive: true, force: true });
}
