import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ChosenRoots } from "../pipeline/list-roots.ts";
import { mergeReports } from "../pipeline/merge/merge-reports.ts";
import { parseReport } from "../pipeline/merge/parse-report.ts";
import { code, type Finding, type Prose } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { DEFAULT_POLICY, makeReport, type Report, type RootReport } from "../report/report.ts";

/** One job of a matrix. `roots` has the form of the input `working-directory`. */
export interface Shard {
  readonly shard: number;
  readonly roots: string;
}

/** Deals the roots out like cards, because neighbours in a sorted list tend to be equally slow. */
export function shardsOf(roots: readonly string[], most: number): Shard[] {
  const count = Math.min(most, roots.length);
  return Array.from({ length: count }, (_, index) => ({
    shard: index + 1,
    roots: roots.filter((_, position) => position % count === index).join("\n"),
  }));
}

/** With no shard there is no artifact, and no folder. */
const reportNames = (folder: string): string[] =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" })
        .filter((name) => name.endsWith(".json") && statSync(join(folder, name)).isFile())
        .sort()
    : [];

function readReport(folder: string, name: string): Report | Prose {
  try {
    const report = parseReport(readFileSync(join(folder, name), "utf8"), name);
    return report.mode === "check"
      ? report
      : `${code(name)} is the report of a scan, which cannot stand in for a plan.`;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

const unreported = (path: string): RootReport => ({
  path,
  status: "error",
  error: "No shard reported on it. See whether a shard failed early, was cancelled, or did not upload its report.",
  notes: [],
});

/** The reports under a folder as one. Each of the chosen roots that none of them covers is an error. */
export function mergeShards(
  folder: string,
  { paths: expected, deleted }: ChosenRoots,
  leftOut: readonly Finding[],
): Report {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new Refusal("`reports` names a file. Give it the folder that holds the shards' reports.");
  }
  const read = reportNames(folder).map((name) => readReport(folder, name));
  const reports = read.filter((item) => typeof item !== "string");
  const covered = new Set(reports.flatMap(({ roots }) => roots.map(({ path }) => path)));
  const rest = makeReport({
    mode: "check",
    policy: reports[0]?.policy ?? DEFAULT_POLICY,
    errors: read.filter((item) => typeof item === "string"),
    roots: [...expected.map(unreported), ...deleted].filter(({ path }) => !covered.has(path)),
    findings: leftOut,
  });
  return mergeReports([...reports, rest]);
}
