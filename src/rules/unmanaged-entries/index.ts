import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import { findListOwner } from "../../providers/list-owners/index.ts";
import type { Place } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { ChangeOrigin } from "../../report/resource-change.ts";
import type { Rule } from "../rule.ts";
import { buildRemovalFinding, buildTakeoverFinding, isBlocking } from "./describe.ts";
import { type OwnerChange, RemovalAnalysis } from "./removals.ts";

function getCauseKey(changeOrigin: ChangeOrigin, declaredAt: Place): string {
  const { file, line } = locateFinding(changeOrigin, declaredAt);
  return JSON.stringify([file, line, changeOrigin.origin]);
}

export const unmanagedEntries: Rule<"changes"> = {
  name: "unmanaged-entries",
  summary: "A resource that manages a complete list removes entries that its source does not declare.",
  worksFrom: "changes",
  headline: { harm: "removed-entries", noun: "change", predicate: "may remove undeclared entries" },
  *check({ root, changes, showsValues }) {
    const ownerChanges = changes.flatMap((analyzed): OwnerChange[] => {
      const owner = findListOwner(analyzed.change.address.type);
      return owner ? [{ ...analyzed, owner }] : [];
    });
    if (ownerChanges.length === 0) return;
    const analysis = new RemovalAnalysis(root, showsValues);

    const removals = ownerChanges.flatMap((ownerChange) => analysis.listRemovals(ownerChange));
    const removalGroups = groupBy(removals, (removal) =>
      [getCauseKey(removal.listOrigin, removal.declaredAt), isBlocking(removal)].join(),
    );
    for (const group of removalGroups.values()) yield { draft: buildRemovalFinding(root, group) };

    const reported = new Set(removals.map(({ change }) => change));
    const takeovers = ownerChanges.filter(
      (ownerChange) => !reported.has(ownerChange.change) && analysis.isTakeover(ownerChange),
    );
    const takeoverGroups = groupBy(takeovers, ({ resource, declaredAt }) => getCauseKey(resource, declaredAt));
    for (const group of takeoverGroups.values()) yield { draft: buildTakeoverFinding(group) };
  },
};
