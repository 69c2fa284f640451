import { applyIgnores } from "../policy/apply-ignores.ts";
import { policyOf, regrade, showsValues } from "../policy/grading.ts";
import { isInExcludedFile, type Waivers, waiversOf } from "../policy/waivers.ts";
import { redactFindings, redactRoot } from "../redaction/redact.ts";
import { asSecrets, joinSecrets } from "../redaction/secrets.ts";
import { withoutValues } from "../redaction/without-values.ts";
import type { Finding } from "../report/finding.ts";
import { groupByWitness } from "../report/group-by-witness.ts";
import { mergeFindings } from "../report/merge-findings.ts";
import { makeReport, type Report, rootName, type RootReport } from "../report/report.ts";
import { applyOrderNotes } from "../roots/apply-order.ts";
import type { Selection } from "../roots/selection.ts";
import type { Revisions } from "../roots/target.ts";
import type { Options } from "../settings/options.ts";
import { omitRedundantDigests } from "./check/source-digests.ts";
import type { TargetResult } from "./pipeline.ts";
import { atRealPlaces, withRealOrigins } from "./real-places.ts";
import { remarksOn } from "./run-rules.ts";
import { listSelectionFindings } from "./selection-findings.ts";

function rootsOf(
  mode: Report["mode"],
  selection: Selection,
  revisions: Revisions,
  results: readonly TargetResult[],
): RootReport[] {
  const targets = new Map(selection.targets.map((target) => [rootName(target), target]));
  let allRoots: string[] | undefined;
  const listAll = (): string[] => (allRoots ??= selection.allTargets().map(({ path }) => path));
  return results.flatMap(({ root, secrets }) => {
    if (!root) return [];
    const target = mode === "check" ? targets.get(rootName(root)) : undefined;
    const order = target ? applyOrderNotes(target, selection.checkout, revisions, listAll) : [];
    const notes = [...order, ...[selection.notes.get(rootName(root)) ?? []].flat(), ...root.notes];
    return redactRoot(withRealOrigins({ ...root, notes }, selection.checkout.head.layout), secrets);
  });
}

function findingsOf(
  mode: Report["mode"],
  selection: Selection,
  waivers: Waivers,
  results: readonly TargetResult[],
): Finding[] {
  const { checkout, targets } = selection;
  const { revisions } = waivers;
  const { layout } = checkout.head;
  const finished = new Set(
    results.flatMap(({ root }) => (root?.status === "planned" || root?.status === "scanned" ? rootName(root) : [])),
  );
  const checked = targets.filter((target) => finished.has(rootName(target)));
  const redacted = results.flatMap(({ findings, secrets }) => redactFindings(findings, secrets));
  const { findings, unused } = applyIgnores(redacted, { mode, revisions, layout, checked });
  const waived = [...findings, ...unused.flatMap(({ ignore, roots }) => remarksOn("ignore", ignore, roots))];

  const included = waived.filter((finding) => !isInExcludedFile(finding, finding.roots, waivers));
  return groupByWitness(mergeFindings(included.map((finding) => atRealPlaces(finding, layout))));
}

/** Waives, merges and grades the findings of all roots, and takes the secrets out. */
export function buildReport(
  mode: Report["mode"],
  examined: readonly TargetResult[],
  { options, selection, revisions }: { options: Options; selection: Selection; revisions: Revisions },
): Report {
  const { gate } = selection.configuration;
  const tokens = asSecrets(options.secrets ?? []);
  const results = examined.map((result) => ({ ...result, secrets: joinSecrets(tokens, result.secrets) }));
  const findings = findingsOf(mode, selection, waiversOf(selection, revisions, options), results).flatMap(
    (finding) => regrade(finding, options, gate) ?? [],
  );
  const plannedAddresses = new Map(
    results.flatMap(({ root, addresses }) => (root && addresses ? [[rootName(root), addresses] as const] : [])),
  );
  const selectionFindings = listSelectionFindings(mode, selection, options, plannedAddresses);
  const roots = rootsOf(mode, selection, revisions, results);
  return makeReport({
    mode,
    policy: policyOf(mode, options, gate),
    errors: [],
    roots: [
      ...(showsValues(options, selection.configuration) ? roots : roots.map(withoutValues)).map(omitRedundantDigests),
      ...selection.withoutPlan.map((root) => redactRoot(root, tokens)),
    ],
    findings: redactFindings([...findings, ...selectionFindings], tokens),
  });
}
