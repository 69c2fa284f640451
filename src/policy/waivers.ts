import type { Finding, UnprovedFinding } from "../report/finding.ts";
import { blocks, rootName } from "../report/report.ts";
import type { Configuration } from "../roots/configuration.ts";
import type { FolderLayout } from "../roots/layout.ts";
import type { Selection } from "../roots/selection.ts";
import type { Revisions } from "../roots/target.ts";
import { worksFrom } from "../rules/index.ts";
import type { Options } from "../settings/options.ts";
import { isIgnoredByComment } from "./apply-ignores.ts";
import { policyOf, regrade } from "./grading.ts";

/** All that decides whether a finding counts. */
export interface Waivers {
  readonly options: Options;
  readonly configuration: Configuration;
  readonly revisions: Revisions;
  readonly layout: FolderLayout;
  /** The roots that are named in spite of `exclude`. They are wanted, with their findings. */
  readonly wantedRoots: ReadonlySet<string>;
}

export const waiversOf = (
  { configuration, targets, checkout }: Selection,
  revisions: Revisions,
  options: Options,
): Waivers => ({
  options,
  configuration,
  revisions,
  layout: checkout.head.layout,
  wantedRoots: new Set(targets.filter(({ path }) => configuration.isExcluded(path)).map(rootName)),
});

/** A plan that fails or loses data does so for its root, in whatever file the cause lies. */
export function isInExcludedFile(
  { file, failsPlan, rule }: UnprovedFinding,
  roots: readonly string[],
  { configuration, wantedRoots }: Waivers,
): boolean {
  if (failsPlan === true || worksFrom(rule, "loss")) return false;
  return configuration.isExcluded(file) && !roots.some((root) => wantedRoots.has(root));
}

/** Whether the report will show a finding as an error or a warning that nothing waives. */
export function willCount(finding: UnprovedFinding, root: string, waivers: Waivers): boolean {
  const { options, configuration, revisions } = waivers;
  const severity = regrade(finding, options, configuration.gate)?.severity ?? "notice";
  return (
    severity !== "notice" && !isInExcludedFile(finding, [root], waivers) && !isIgnoredByComment(finding, revisions)
  );
}

/** Whether a finding of one root will fail a check, unless a maintainer accepts it. */
export function willBlock(finding: Finding, root: string, waivers: Waivers): boolean {
  const {
    options,
    configuration: { gate },
  } = waivers;
  const graded = regrade(finding, options, gate);
  return graded !== undefined && blocks(graded, policyOf("check", options, gate)) && willCount(finding, root, waivers);
}
