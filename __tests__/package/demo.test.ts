import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import which from "which";
import { PROJECT, run, temporaryFolder } from "../support/lab.ts";

test("with no engine, the demo runs the rules on a recorded plan, and says so", () => {
  const onlyGit = temporaryFolder();
  symlinkSync(which.sync("git"), join(onlyGit, "git"));
  const { status, stdout, stderr } = run(process.execPath, ["demo/run.mjs"], { cwd: PROJECT, env: { PATH: onlyGit } });
  expect(status).toBe(0);
  expect(stderr).toContain("the rules run on a recorded plan");
  expect(stdout).toMatch(/^error app\/main\.tf:7 .*\[spurious-reread\]/m);
  for (const rule of ["missing-move", "index-risk"]) expect(stdout).toContain(`[${rule}]`);
});
