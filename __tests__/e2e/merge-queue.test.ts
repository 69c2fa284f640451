import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { runAction } from "../support/action.ts";
import { startGitHub } from "../support/github-server.ts";
import { engineEnv, stage, temporaryFolder } from "../support/lab.ts";

const formatDatabase = (name: string) => `resource "terraform_data" "database" { triggers_replace = "${name}" }\n`;
const formatOther = (input: string) => `resource "terraform_data" "other" { input = "${input}" }\n`;
const REPLACING = { "database.tf": formatDatabase("b") };

test.each([
  ["passes a loss that the entry ahead causes", [{}, REPLACING, { "other.tf": formatOther("y") }], "notice"],
  ["blocks its own loss", [{}, { "other.tf": formatOther("y") }, REPLACING], "error"],
  [
    "blocks a loss that the target branch left unapplied",
    [REPLACING, { "other.tf": formatOther("y") }, { "other.tf": formatOther("z") }],
    "error",
  ],
])("the second entry of a merge queue %s", async (_, [onTarget, firstEntry, secondEntry], expectedSeverity) => {
  const base = {
    "backend.tf": `terraform {\n  backend "local" { path = "${join(temporaryFolder(), "state")}" }\n}\n`,
    "database.tf": formatDatabase("a"),
    "other.tf": formatOther("x"),
    ".plangate.yml": "protect: [terraform_data.database]\n",
  };
  stage({ base });
  const github = await startGitHub(base, {});
  github.remote.push("main", onTarget);
  github.remote.git("branch", "-f", "pr", "main");
  const base_sha = github.remote.push("pr", firstEntry);
  const sha = github.remote.push("pr", secondEntry);

  const event = { name: "merge_group", sha, payload: { merge_group: { base_sha, base_ref: "refs/heads/main" } } };
  const run = await runAction(github, { event, env: engineEnv() });

  expect(run.report().findings).toMatchObject([{ rule: "data-loss", severity: expectedSeverity }]);
  expect(run.status).toBe(expectedSeverity === "error" ? 1 : 0);
});
