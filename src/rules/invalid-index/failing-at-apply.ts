import { failuresOf } from "../../analysis/evaluation-failures.ts";
import { stepOf } from "../../analysis/lookups/syntax.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { deferralOf } from "../../analysis/reads/deferral.ts";
import { isDeferredIn, marksAny } from "../../engine/plan.ts";
import type { Records } from "../../engine/state.ts";
import { lineOf } from "../../hcl/source.ts";
import { getDependencyGraph } from "../../modules/dependency-graph.ts";
import type { Located } from "../../modules/tree.ts";
import { COMPUTING_READS } from "../../providers/index.ts";
import { groupBy } from "../../report/group.ts";
import { failuresInProvisioners } from "./provisioners.ts";
import type { BrokenLookup } from "./reported-lookup.ts";
import { type ResultOfRead, storedResultsIn, valuesAfterApply } from "./values-after-apply.ts";

const hasDependency = (located: Located): boolean =>
  getDependencyGraph(located.node).findUpstream(located, { edges: "reference", stopAt: () => true }).length > 0;

function failingWith(root: PlannedRoot, resultOf: ResultOfRead): BrokenLookup[] {
  const evaluation = valuesAfterApply(root, resultOf);
  const learnsMore = [...root.plan.changes.values()].some(({ unknown }) => marksAny(unknown));
  return root.declarations.flatMap((owner) => {
    const { declaration } = owner;
    const isEvaluatedAtApply =
      declaration.kind !== "resource" ||
      root.changesOf(owner).some(({ unknown, action }) => action !== "no-op" && marksAny(unknown));
    const mayFailLate = learnsMore && isEvaluatedAtApply && declaration.kind !== "variable" && hasDependency(owner);
    const late = mayFailLate ? failuresOf(evaluation, owner) : [];
    // The engine's plan passed. So a failure that also occurs with the plan's own values is a mistake of our evaluator.
    const mistaken = new Set(late.length > 0 ? failuresOf(root.planned, owner).map(({ node }) => node) : []);
    const failures = [
      ...late.filter(({ node }) => !mistaken.has(node)),
      ...failuresInProvisioners(root, evaluation, owner),
    ].filter(({ lookup }) => lookup);
    return [...groupBy(failures, ({ node }) => node)].map(([node, ofNode]) => ({
      owner,
      node,
      line: lineOf(stepOf(node)),
      failures: ofNode,
      errors: [],
    }));
  });
}

/** The deferred reads that a lookup takes from, and whose stored result may be out of date. */
function lookingReadsBehind(root: PlannedRoot, { owner }: BrokenLookup): string[] {
  if (!owner) return [];
  return getDependencyGraph(owner.node)
    .findUpstreamDeclarations(owner, { edges: "reference", stopAt: ({ ordersOnly }) => ordersOnly })
    .flatMap((block) => root.changesOf(block))
    .filter(({ id, address }) => isDeferredIn(root.plan, id) && !COMPUTING_READS.test(address.type))
    .filter(({ id }) => deferralOf(root).needOf(id).kind === "needless")
    .map(({ id }) => id);
}

/** A stored result is from the last apply. What the pull request looks up may have been added since, so it is read again. */
export function readsToConfirm(root: PlannedRoot): string[] {
  const hasDeferredRead = [...root.plan.changes.values()].some(({ action }) => action === "read");
  const failing = hasDeferredRead && !root.plan.errored ? failingWith(root, storedResultsIn(root)) : [];
  return [...new Set(failing.flatMap((broken) => lookingReadsBehind(root, broken)))];
}

/** The lookups that pass the plan and fail at apply. */
export function failingAtApply(root: PlannedRoot, secondReads: Records | undefined): BrokenLookup[] {
  const stored = storedResultsIn(root);
  const likely = failingWith(root, (read) => secondReads?.get(read.id) ?? stored(read));
  if (likely.length === 0) return [];
  const upToDate: ResultOfRead = (read) =>
    COMPUTING_READS.test(read.resource.type) ? stored(read) : secondReads?.get(read.id);
  const certain = new Set(failingWith(root, upToDate).map(({ node }) => node));
  return likely.map((broken) => (certain.has(broken.node) ? broken : { ...broken, restsOnStoredResult: true }));
}
