import { check } from "../pipeline/check/index.ts";
import { writeFixes } from "../pipeline/write-fixes.ts";
import { proseToText } from "../render/prose.ts";
import { renderText } from "../render/text.ts";
import { countOf, placeName } from "../render/wording.ts";
import { code, type Finding, type Prose } from "../report/finding.ts";
import { EXIT_CODES, makeReport, type Report, rootName, type RootReport } from "../report/report.ts";
import { findCheckoutTop } from "../roots/checkout.ts";
import type { Options } from "../settings/options.ts";
import type { Terminal } from "./terminal.ts";

/** The report as it stands once some fixes are written. A fix is confirmed only by a plan that succeeds. */
function afterFixes(report: Report, written: readonly Finding[]): Report {
  const fixed = written.filter(({ fix }) => !fix?.partial);
  const findings = report.findings.filter((finding) => !fixed.includes(finding));
  const failing = (among: readonly Finding[]): Set<string> =>
    new Set(among.flatMap(({ failsPlan, roots }) => (failsPlan ? roots : [])));
  const [failedBefore, stillFailing] = [failing(fixed), failing(findings)];
  const roots = report.roots.map((root): RootReport => {
    const passesNow = failedBefore.has(rootName(root)) && !stillFailing.has(rootName(root));
    const withoutOldPlan = written.length > 0 && { changes: undefined, resources: undefined, outputs: undefined };
    return { ...root, ...withoutOldPlan, status: passesNow ? "planned" : root.status };
  });
  return makeReport({ ...report, roots, findings });
}

/** Checks, writes the confirmed fixes, and gives the exit code for what is left. */
export async function fix(options: Options, dryRun: boolean, terminal: Terminal): Promise<number> {
  const report = await check(options);
  const { written, skipped, diff } =
    report.findings.length > 0
      ? writeFixes(report, { top: findCheckoutTop(options), dryRun })
      : { written: [], skipped: [], diff: "" };
  const left = afterFixes(report, written);

  const about = (finding: Finding): Prose => `${code(placeName(finding))} (${finding.rule})`;
  const count = countOf(written.length, "finding");
  const total = dryRun
    ? `${count} would be fixed. No file was changed.`
    : `${count} fixed. Review the edits, then commit them. Run \`plangate check\` to see the new plan.`;
  const lines = [
    ...written.map(
      (finding) =>
        `${dryRun ? "Would fix" : "Fixed"} ${about(finding)} by this advice: ${finding.fix?.description ?? ""}`,
    ),
    ...skipped.map(({ finding, reason }) => `Left ${about(finding)}: ${reason}`),
    written.length > 0 ? total : "There is no confirmed fix to write. No file was changed.",
  ];

  // In a dry run, standard output holds the diff alone, so that it can be piped to `git apply`.
  const say = dryRun ? terminal.err : terminal.out;
  if (dryRun) terminal.out(diff);
  say(lines.map((line) => `${proseToText(line)}\n`).join(""));
  if (left.verdict !== "pass" || skipped.length > 0) say(`\n${renderText(left, { color: terminal.color && !dryRun })}`);
  return EXIT_CODES[left.verdict];
}
