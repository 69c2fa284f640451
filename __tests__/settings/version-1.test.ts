// The files in fixtures/version-1 are a config file that release 0.1.0 read, and what that release wrote.
// Its comments are opened in github/acceptance.test.ts.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { select } from "../../src/roots/selection.ts";
import { RULE_NAMES } from "../../src/rules/index.ts";
import { BACKEND, branch, runCli } from "../support/branch.ts";
import { PROJECT } from "../support/lab.ts";

const FOLDER = join(PROJECT, "__tests__/fixtures/version-1");
const read = (name) => readFileSync(join(FOLDER, name), "utf8");

test("a config file with every setting of version 1 keeps its meaning", async () => {
  const base = {
    ".plangate.yml": read("config.yml"),
    "app/main.tf": BACKEND,
    "app/common.tfvars": "",
    "app/prod.tfvars": "",
    "unlisted/main.tf": BACKEND,
  };
  const { options } = branch(base, { "app/more.tf": "", "unlisted/more.tf": "" });
  const selection = await select("check", options, RULE_NAMES);
  expect(selection.targets).toMatchObject([
    {
      path: "app",
      environment: "prod",
      tool: "terraform",
      workspace: "default",
      varFiles: ["common.tfvars", "prod.tfvars"],
      variables: { replicas: "3", zone: "b" },
      backendConfig: ["path=terraform.tfstate"],
      env: { AWS_REGION: "eu-west-1" },
    },
  ]);
  expect(selection.configuration.gate).toMatchObject({
    "fail-on-severity": "warning",
    "warn-only": false,
    "only-new": true,
    rules: { "index-shift": "warning", "unused-ignore": "off" },
  });
  expect(selection.configuration.isExcluded("sandbox/main.tf")).toBe(true);
});

test("a JSON report of version 1 is read whole, and renders in every format", async () => {
  const merge = (format) => runCli(FOLDER, ["merge", "report.json", "--format", format]);
  const stored = JSON.parse(read("report.json"));
  const { status, stdout } = await merge("json");
  expect([status, JSON.parse(stdout)]).toEqual([1, stored]);
  for (const format of ["text", "markdown", "sarif"]) {
    const rendered = (await merge(format)).stdout;
    for (const { rule } of stored.findings) expect(rendered).toContain(rule);
  }
});
