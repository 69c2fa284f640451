// The merge mode delivers whatever report it is given, so it can try all of delivery with no engine.
import type { Finding } from "../../src/report/finding.ts";
import { makeReport, type Report } from "../../src/report/report.ts";
import { runAction, type Step } from "./action.ts";
import type { GitHub } from "./github-server.ts";
import { temporaryFolder, writeFiles } from "./lab.ts";

/** A file in which line N sets the local `lineN`, and then the lines that differ. */
export const numberedFile = (length: number, changed: Record<number, string> = {}) =>
  Array.from({ length }, (_, index) => `${changed[index + 1] ?? `locals { line${index + 1} = 0 }`}\n`).join("");

export const findingAt = (line: number, rest: Partial<Finding> = {}): Finding => ({
  rule: "spurious-reread",
  severity: "error",
  file: "main.tf",
  line,
  title: "holds a read back",
  message: `The read of line ${line} waits for nothing.`,
  subject: `data.example.at${line}`,
  roots: ["."],
  cause: [],
  impact: [],
  proof: "unchecked",
  ...rest,
});

export const shardReport = (paths: string[], findings: Finding[] = []): Report =>
  makeReport({
    mode: "check",
    policy: { failOn: "error", warnOnly: false },
    errors: [],
    roots: paths.map((path) => ({ path, status: "planned", notes: [] })),
    findings,
  });

/** Lays the reports out as actions/download-artifact does. A string is a file's whole text. */
export function merge(github: GitHub, reports: (Report | string)[], step: Step = {}) {
  const folder = temporaryFolder();
  for (const [index, report] of reports.entries()) {
    const text = typeof report === "string" ? report : JSON.stringify(report);
    writeFiles(folder, { [`plangate-${index + 1}/plangate.json`]: text });
  }
  return runAction(github, { ...step, inputs: { mode: "merge", reports: folder, ...step.inputs } });
}

/** Delivers these findings, as those of the root at the top. */
export const deliver = (github: GitHub, findings: Finding[], step?: Step) =>
  merge(github, [shardReport(["."], findings)], step);
