// With `-json`, an engine parses a whole file again for each warning that it prints. It does so once the plan is saved:
// 300 deprecated blocks in one file add 15 seconds to a plan of one. In text it folds them, and takes no such time.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Diagnostic } from "./diagnostics.ts";

const MANY_WARNINGS = 10;
const POLL_MS = 100;

const MORE_WARNINGS: Diagnostic = {
  summary: "The engine has more warnings than are listed here",
  detail: "It takes long to print so many. Run the plan yourself to read them all.",
};

/**
 * Whether a running `plan -json` has printed many warnings, and has gone on for half the time that a new plan would
 * take. False if it ends first.
 */
export async function isSlowedByWarnings(planFile: string, outputFile: string, ended: AbortSignal): Promise<boolean> {
  const stillRunsAfter = (ms: number): Promise<boolean> => sleep(ms, true, { signal: ended }).catch(() => false);
  const start = performance.now();
  while (!existsSync(planFile)) if (!(await stillRunsAfter(POLL_MS))) return false;
  if (!(await stillRunsAfter((performance.now() - start) / 2))) return false;
  do {
    const warnings = (await readFile(outputFile, "utf8")).split('"@level":"warn"').length - 1;
    if (warnings >= MANY_WARNINGS) return true;
  } while (await stillRunsAfter(POLL_MS));
  return false;
}

/** The first warnings in full, and every other kind as the engine has folded it. */
export function joinWarnings(printedAsJson: readonly Diagnostic[], folded: readonly Diagnostic[]): Diagnostic[] {
  const first = printedAsJson.slice(0, MANY_WARNINGS);
  const otherKinds = folded.filter(({ summary }) => !first.some((each) => each.summary === summary));
  return [...first, ...otherKinds, MORE_WARNINGS];
}
