import { regrade } from "../policy/grading.ts";
import { findUnmatchedPatterns } from "../policy/unmatched-patterns.ts";
import type { Finding } from "../report/finding.ts";
import { type Report, rootName } from "../report/report.ts";
import { listDeletedRoots } from "../roots/deleted-roots.ts";
import type { Selection } from "../roots/selection.ts";
import type { Options } from "../settings/options.ts";
import { remarksOn } from "./run-rules.ts";

/**
 * Lists the graded findings that belong to no planned root module: what no plan reads, deleted root modules, and
 * entries of the config file that match nothing.
 *
 * @param plannedAddresses by `rootName`, the addresses of each root module that was planned
 */
export function listSelectionFindings(
  mode: Report["mode"],
  selection: Selection,
  options: Options,
  plannedAddresses: ReadonlyMap<string, readonly string[]> = new Map(),
): Finding[] {
  const { leftOut, targets, configuration } = selection;
  const patterns = mode === "check" ? findUnmatchedPatterns(selection, plannedAddresses) : [];
  const deletedRoots = mode === "check" ? listDeletedRoots(selection) : [];
  const findings = [
    ...leftOut.flatMap((part) => remarksOn("gap", { kind: "left-out", ...part }, targets.map(rootName))),
    ...deletedRoots.flatMap((root) => remarksOn("deletion", root, [root.name])),
    ...patterns.flatMap((pattern) => remarksOn("pattern", pattern, [])),
  ];
  return findings.flatMap((finding) => regrade(finding, options, configuration.gate) ?? []);
}
