import type { Secrets } from "../redaction/secrets.ts";
import { hideTokens } from "../redaction/tokens.ts";
import type { Finding } from "../report/finding.ts";
import { errorReport, type Report, type RootReport } from "../report/report.ts";
import { revisionsOf } from "../roots/checkout.ts";
import { select, type Selection } from "../roots/selection.ts";
import type { Revisions } from "../roots/target.ts";
import type { Options } from "../settings/options.ts";
import { describeFailure } from "./failure.ts";
import { loadRuleNames } from "./rule-names.ts";

export interface TargetResult {
  /** Absent for a Terragrunt unit that excludes itself, of which a finding tells. */
  readonly root: RootReport | undefined;
  /** Each names just this root. */
  readonly findings: readonly Finding[];
  /** What has to be taken out of the other two before they are shown. */
  readonly secrets: Secrets;
  /** The addresses of its resources, if it was planned. They are never shown. */
  readonly addresses?: readonly string[];
}

/** Plans or scans the selected targets, and gives a result for each. */
export type Examine = (
  selection: Selection,
  revisions: Revisions,
) => Promise<readonly TargetResult[]> | readonly TargetResult[];

/** From options to a report: choose the roots, examine each, then waive, merge and grade the findings. Never throws. */
export async function runPipeline(mode: Report["mode"], options: Options, examine: Examine): Promise<Report> {
  try {
    const selection = await select(mode, options, loadRuleNames);
    const revisions = revisionsOf(selection.checkout, selection.configuration.path);
    const results = selection.targets.length > 0 ? await examine(selection, revisions) : [];
    // A static import would load all the rules before the first engine starts.
    const { buildReport } = await import("./build-report.ts");
    return buildReport(mode, results, { options, selection, revisions });
  } catch (error) {
    return errorReport(mode, [hideTokens(describeFailure(error), options.secrets ?? [])]);
  }
}
