import { argumentAt } from "../../analysis/changes/argument-at.ts";
import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import { isOnlyCopyPath } from "../../analysis/copy-paths.ts";
import { argumentsIn } from "../../analysis/planned-root.ts";
import { blockAddress } from "../../modules/address.ts";
import { groupBy, remembered } from "../../report/group.ts";
import type { Rule, RuleInputs } from "../rule.ts";
import { buildFinding, type ConflictingReplacement } from "./describe.ts";
import { type LifecycleSource, listLifecycleSources } from "./lifecycle-sources.ts";
import { findNameConflict } from "./name-conflict.ts";

function* listConflicts({ root, changes }: RuleInputs["changes"]): Generator<ConflictingReplacement> {
  const sourceCache = new Map<string, { item: LifecycleSource[] }>();
  for (const analyzed of changes) {
    const { change } = analyzed;
    if (!change.createsFirst || change.forgetsOldObject || isOnlyCopyPath(root, change)) continue;
    const conflict = findNameConflict(change, (path) => {
      const configured = argumentsIn(root.planned, change.address);
      return !configured || argumentAt(configured, path.split(".")) !== undefined;
    });
    if (!conflict) continue;
    const block = root.blockOf(change.address);
    const sources = block
      ? remembered(sourceCache, blockAddress(change.address), () => listLifecycleSources(block))
      : [];
    yield { ...analyzed, ...conflict, sources };
  }
}

function getCauseKey({ resource, declaredAt, outcome }: ConflictingReplacement): string {
  const { file, line } = locateFinding(resource, declaredAt);
  return JSON.stringify([file, line, resource.origin, outcome]);
}

export const replaceConflict: Rule<"changes"> = {
  name: "replace-conflict",
  summary: "With create_before_destroy, a replacement is created while the old object still has its unique name.",
  worksFrom: "changes",
  headline: { harm: "conflict", noun: "replacement", predicate: "would conflict with the old object" },
  check: (input) =>
    [...groupBy(listConflicts(input), getCauseKey).values()].map((conflicts) => ({ draft: buildFinding(conflicts) })),
};
