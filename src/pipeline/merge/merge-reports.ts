import { type Finding, ignoreSubject, oneForEachLookup, type Prose, SEVERITIES } from "../../report/finding.ts";
import { mergeFindings } from "../../report/merge-findings.ts";
import {
  DEFAULT_POLICY,
  makeReport,
  type Policy,
  type Report,
  rootName,
  type RootReport,
} from "../../report/report.ts";
import { worksFrom } from "../../rules/index.ts";

/** What failed one shard must fail the whole. */
function strictest(reports: readonly Report[]): Policy {
  const policies = reports
    .filter(({ roots, findings }) => roots.length + findings.length > 0)
    .map(({ policy }) => policy);
  const enforced = policies.filter(({ warnOnly }) => !warnOnly);
  const failOn = SEVERITIES.findLast((severity) => enforced.some((policy) => policy.failOn === severity));
  return failOn ? { failOn, warnOnly: false } : (policies[0] ?? reports[0]?.policy ?? DEFAULT_POLICY);
}

/** A comment on a loss can stand in another file than its finding. `subject` starts with the rule's name. */
const formatIgnoreKey = (file: string, subject: string): string =>
  worksFrom(subject.split(" ", 1)[0] ?? "", "loss") ? subject : `${file}\0${subject}`;

/** An ignore in a shared module is in use if any shard used it. */
function withoutUsedIgnores(findings: readonly Finding[]): Finding[] {
  const used = new Set(
    findings
      .flatMap(oneForEachLookup)
      .flatMap(({ file, rule, ignored }) =>
        ignored ? formatIgnoreKey(file, ignoreSubject(rule, ignored.reason)) : [],
      ),
  );
  return findings.filter(
    ({ rule, file, subject }) => !worksFrom(rule, "ignore") || !used.has(formatIgnoreKey(file, subject)),
  );
}

/** Runs with different inputs can share a root's name, so only exact repeats are dropped. */
const mergeRoots = (roots: readonly RootReport[]): RootReport[] =>
  [...new Map(roots.map((root) => [JSON.stringify(root), root])).values()].sort((a, b) =>
    rootName(a) < rootName(b) ? -1 : Number(rootName(a) > rootName(b)),
  );

/** Several shards' reports as one. `errors` says why others are missing. It passes only if all of them did. */
export function mergeReports(reports: readonly Report[], errors: readonly Prose[] = []): Report {
  const modes = new Set(reports.map(({ mode }) => mode));
  const faults = [...errors, ...reports.flatMap((report) => report.errors)];
  if (reports.length + errors.length === 0) faults.push("There is no report to merge. See why no shard wrote one.");
  if (modes.size > 1) faults.push("A scan cannot stand in for a plan. Merge the reports of `scan` and `check` apart.");
  return makeReport({
    mode: modes.has("scan") && modes.size === 1 ? "scan" : "check",
    policy: strictest(reports),
    errors: [...new Set(faults)],
    roots: mergeRoots(reports.flatMap(({ roots }) => roots)),
    findings: mergeFindings(withoutUsedIgnores(reports.flatMap(({ findings }) => findings))),
  });
}
