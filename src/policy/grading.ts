import type { UnprovedFinding } from "../report/finding.ts";
import type { Policy, Report } from "../report/report.ts";
import type { Configuration } from "../roots/configuration.ts";
import { worksFrom } from "../rules/index.ts";
import type { Options } from "../settings/options.ts";
import type { Config } from "../settings/schema.ts";
import { isExpendable } from "./address-patterns.ts";
import { listLostImpact } from "./lost-impact.ts";

export const policyOf = (mode: Report["mode"], options: Options, gate: Config): Policy => ({
  failOn: options.failOnSeverity ?? gate["fail-on-severity"] ?? (mode === "scan" ? "warning" : "error"),
  warnOnly: options.warnOnly ?? gate["warn-only"] ?? false,
});

/** A pull request can hide values at once, but shows them only once it is merged. */
export function showsValues({ values, defaultValues }: Options, { head, gate }: Configuration): boolean {
  const configured = head.values === "hide" ? "hide" : gate.values;
  return (values ?? configured ?? defaultValues) !== "hide";
}

/** Gives a finding the severity that the team has chosen. Nothing if its rule is off. */
export function regrade<Graded extends UnprovedFinding>(
  finding: Graded,
  options: Options,
  gate: Config,
): Graded | undefined {
  if (finding.failsPlan) return finding;
  const chosen = gate.rules?.[finding.rule];
  if (chosen === "off") return undefined;
  // Where a rule gives a notice, it has found no harm or is unsure. Raising that would block on a guess.
  const isOpen = finding.severity !== "notice" || worksFrom(finding.rule, "ignore", "gap");
  const severity = isOpen ? (chosen ?? finding.severity) : finding.severity;
  const lost = listLostImpact(finding);
  const losesOnlyExpendable = lost.length > 0 && lost.every((item) => isExpendable(item, gate));
  const isExcused = losesOnlyExpendable || ((options.onlyNew ?? gate["only-new"]) === true && finding.inBase === true);
  return { ...finding, severity: isExcused && severity === "error" ? "warning" : severity };
}
