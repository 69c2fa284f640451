// `plangate roots` on 500 roots and 5,000 files, against one `init` and `plan` of a small root.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { affected, base, head } from "../__tests__/support/monorepo.mjs";
import { inSeconds, PROJECT, race, run, target, temporaryFolder, writeFiles } from "./support/measure.mjs";

const lab = process.env.LAB ?? join(homedir(), ".cache/plangate-lab");
const terraform = join(lab, "engines/terraform-1.15.5/terraform");
const env = { ...process.env, TF_CLI_CONFIG_FILE: join(lab, "cli.tfrc"), CHECKPOINT_DISABLE: "1" };

const repository = temporaryFolder();
const git = (...args) =>
  run("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: repository });
git("init", "-q");
for (const files of [base, head]) {
  writeFiles(repository, files);
  git("add", "-A");
  git("commit", "-qm", "Write files");
}

const small = temporaryFolder();
writeFiles(small, {
  "main.tf": `resource "random_pet" "name" {}\n\nresource "null_resource" "app" {\n  triggers = { name = random_pet.name.id }\n}\n`,
});

const [choosing, planning] = await race([
  () => {
    const args = [join(PROJECT, "dist/cli.js"), "roots", "--base", "HEAD^", "--format", "json"];
    assert.deepEqual(JSON.parse(run(process.execPath, args, { cwd: repository })), affected);
  },
  () => {
    for (const name of [".terraform", ".terraform.lock.hcl"])
      rmSync(join(small, name), { recursive: true, force: true });
    for (const command of ["init", "plan"]) run(terraform, [command, "-input=false"], { cwd: small, env });
  },
]);
target("roots on 500 roots and 5,000 files, against one init and plan", choosing / planning, {
  atMost: 1,
  from: `${inSeconds(choosing)} against ${inSeconds(planning)}`,
});
