import { cpSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { runAction } from "../support/action.ts";
import { startGitHub } from "../support/github-server.ts";
import { engineEnv, labProgram, PROJECT, run, stage, temporaryFolder } from "../support/lab.ts";
import { RISKY_MODULE } from "../support/risky-module.ts";

const dist = temporaryFolder();
cpSync(join(PROJECT, "dist"), dist, { recursive: true });

describe.each([
  ["this Node", process.execPath],
  ["Node 24", labProgram("node")],
])("far from any node_modules, on %s", (_, node) => {
  test("the CLI checks a pull request, and Node warns of nothing", () => {
    const { cwd, env } = stage({ head: RISKY_MODULE });
    const args = [join(dist, "cli.js"), "check", ".", "--base", "main", "--format", "json"];
    const { stdout, stderr } = run(node, args, { cwd, env });
    expect(JSON.parse(stdout).findings).toMatchObject([{ rule: "index-risk", line: 11, proof: "confirmed" }]);
    expect(stderr).not.toContain("(node:");
  });

  test("the Action checks it out, plans it and comments", async () => {
    const github = await startGitHub({ "main.tf": "" }, RISKY_MODULE);
    const { status, summary } = await runAction(github, { env: engineEnv(), command: [node, join(dist, "index.js")] });
    expect([status, summary]).toEqual([0, expect.stringContaining("main.tf:11")]);
  });
});
