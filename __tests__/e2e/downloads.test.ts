import { execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "@jest/globals";
import { CLI, engineEnv, LAB, stage, temporaryFolder, TERRAFORM, writeFiles } from "../support/lab.ts";

test("several roots share one download of a provider", () => {
  const folder = temporaryFolder();
  const [log, real] = [join(folder, "log"), join(LAB, "engines", TERRAFORM, "terraform")];
  writeFiles(folder, { terraform: `#!/bin/sh\n[ "$1" = init ] && exec >> ${log}\nexec ${real} "$@"\n` });
  chmodSync(join(folder, "terraform"), 0o755);
  const roots = ["a", "b", "c"].map((name) => [`${name}/main.tf`, 'resource "null_resource" "it" {}\n']);
  const env = { PATH: [folder, engineEnv().PATH].join(delimiter) };
  const { report } = stage({ head: Object.fromEntries(roots), env }).check("--parallelism", "3");
  expect(report.roots.map(({ status }) => status)).toEqual(["planned", "planned", "planned"]);
  expect(readFileSync(log, "utf8").match(/Installing hashicorp\/null/g)).toHaveLength(1);
});

test("a failing lookup in a registry module is reported at its call, with the inner place as its cause", async () => {
  const source = `variable "zones" {}\n\noutput "first" {\n  value = var.zones[0]\n}\n`;
  const module = stage({ base: { "main.tf": source }, apply: [] });
  const registry = createServer(({ url }, response) => {
    if (url?.endsWith("/versions")) response.end(JSON.stringify({ modules: [{ versions: [{ version: "1.0.0" }] }] }));
    else response.writeHead(204, { "X-Terraform-Get": `git::file://${module.cwd}` }).end();
  }).listen(0, "127.0.0.1");
  await once(registry, "listening");
  const address = `http://127.0.0.1:${(registry.address() as AddressInfo).port}/`;
  const settings = temporaryFolder();
  const host = `host "modules.test" {\n  services = { "modules.v1" = "${address}" }\n}\n`;
  writeFiles(settings, { "cli.tfrc": readFileSync(join(LAB, "cli.tfrc"), "utf8") + host });

  const call = `\nmodule "net" {\n  source  = "modules.test/acme/net/local"\n  version = "1.0.0"\n  zones   = []\n}\n`;
  const { cwd, env } = stage({ head: { "main.tf": call }, env: { TF_CLI_CONFIG_FILE: join(settings, "cli.tfrc") } });
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "check", "--format", "json"], { cwd, env })
    .catch((failure) => failure)
    .finally(() => registry.close());
  expect(JSON.parse(stdout).findings).toMatchObject([
    {
      rule: "invalid-index",
      file: "main.tf",
      line: 2,
      cause: [
        { file: "main.tf", line: 5 },
        { file: ".terraform/modules/net/main.tf", line: 4 },
      ],
    },
  ]);
});
