import { expect, test } from "@jest/globals";
import { runPipeline } from "../../src/pipeline/pipeline.ts";
import { NO_SECRETS } from "../../src/redaction/secrets.ts";
import { branch } from "../support/branch.ts";

const BASE = {
  "app/main.tf": 'resource "a_db" "main" {}\nmodule "store" { source = "../modules/store" }\n',
  "modules/store/main.tf": 'resource "a_bucket" "logs" {}\n',
  "network/main.tf": 'module "vpc" { source = "acme/vpc/aws" }\nresource "a_zone" "old" {}\n',
};

/** Returns the findings for a config file with `pattern`, if the plan of `app` has `addresses`. */
async function checkPattern(pattern: string, addresses?: string[]) {
  const head = {
    ".plangate.yml": `version: 1\nprotect:\n  - '${pattern}'\n`,
    "network/main.tf": 'module "vpc" { source = "acme/vpc/aws" }\n',
  };
  const { options } = branch(BASE, head);
  const root = { path: "app", status: "planned" as const, notes: [] };
  const report = await runPipeline("check", options, () => [{ root, findings: [], secrets: NO_SECRETS, addresses }]);
  return report.findings.filter(({ rule }) => rule === "data-loss");
}

test.each([
  ["a resource", "a_db.main"],
  ["an instance key, without a plan", 'a_db.main["x"]'],
  ["a resource in a local module", 'module.store["eu"].a_bucket.logs'],
  ["a wildcard", "*a_bucket.*"],
  ["a resource that only the base has", "a_zone.old"],
  ["anything in a module that is not downloaded", "module.vpc.a_vpc.this"],
])("an entry that matches %s gets no notice", async (_, pattern) => {
  expect(await checkPattern(pattern)).toEqual([]);
});

test.each([
  ["a mistyped name", "a_db.mian", undefined],
  ["an address without its module", "a_bucket.logs", undefined],
  ["a mistyped module", "module.stor.*", undefined],
  ["an instance key that the plan lacks", 'a_db.main["y"]', ["a_db.main", 'a_db.main["x"]']],
])("%s gets a notice at its line", async (_, pattern, addresses) => {
  expect(await checkPattern(pattern, addresses)).toMatchObject([
    { severity: "notice", file: ".plangate.yml", line: 3 },
  ]);
});
