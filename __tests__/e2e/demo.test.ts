import { expect, test } from "@jest/globals";
import { engineEnv, PROJECT, run } from "../support/lab.ts";

test("the demo proves its fix with the engine on PATH", () => {
  const env = engineEnv();
  const { status, stdout, stderr } = run(process.execPath, ["demo/run.mjs"], { cwd: PROJECT, env });
  expect(status).toBe(0);
  for (const rule of ["missing-move", "spurious-reread", "index-risk"]) expect(stdout).toContain(`[${rule}]`);
  expect(stdout).toContain("1 replaced now, 0 with the fix");
  expect(stderr).not.toContain("recorded");
});
