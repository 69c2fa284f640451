import type { Change } from "../../engine/plan.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { blockAddress } from "../../modules/address.ts";
import { addressOf } from "../../modules/tree.ts";
import { type CauseStep, code, stepAt } from "../../report/finding.ts";
import { snippet } from "../../report/phrases.ts";
import { changeStep, stepsAlong, wayFrom } from "../cause-steps.ts";
import type { PlannedRoot } from "../planned-root.ts";
import type { DeferralCause } from "./causes.ts";
import { deferralOf, type DeferredRead } from "./deferral.ts";

const MOST_CHANGES_SHOWN = 3;

/**
 * A cause's pending changes, without those that needless deferrals bring about. All the changes if none would be left.
 */
export function independentChanges(root: PlannedRoot, cause: DeferralCause): Change[] {
  const all = [...cause.changes];
  const independent = all.filter((change) => deferralOf(root).whatIf.affectedChangeOf(change)?.otherwise !== "no-op");
  return independent.length > 0 ? independent : all;
}

/** The steps from the pending changes to the argument that defers reads because of those changes. */
export function deferralCauseSteps(root: PlannedRoot, cause: DeferralCause): CauseStep[] {
  const owner = code(addressOf(cause.owner));
  const changes = independentChanges(root, cause);
  const [first] = changes;
  const dependency = first && cause.dependencies.find((each) => each.changes.includes(first));
  if (!dependency)
    return [stepAt(cause.argument, `${owner} has \`depends_on\`, for which this engine defers a read in every plan.`)];
  const way = dependency.resources.find(({ to }) => addressOf(to) === blockAddress(first.address));
  const named = snippet(serializeSyntax(dependency.reference.whole));
  const link = {
    depends_on: `depends on ${named}`,
    reference: `refers straight to ${named}, which counts as \`depends_on\``,
    condition: `uses ${named} and has a condition, so it waits for every resource that this comes from`,
  }[cause.kind];
  return [
    ...changes.slice(0, MOST_CHANGES_SHOWN).flatMap((change) => changeStep(root, change)),
    ...stepsAlong(way),
    stepAt(cause.argument, `${owner} ${link}.`),
  ];
}

/** The steps from a pending change to a deferred read, through any deferred reads whose results this read uses. */
export function readSteps(root: PlannedRoot, read: DeferredRead, seen = new Set<DeferredRead>()): CauseStep[] {
  const { reads } = deferralOf(root);
  const own = stepAt(read.block.declaration.syntax, `${code(read.change.id)} is read during apply.`);
  const earlier = read.sources.flatMap((id) => reads.get(id) ?? []).find((each) => !seen.has(each));
  const [cause] = read.causes;
  if (cause && (cause.owner.declaration.kind === "module" || !earlier))
    return [...deferralCauseSteps(root, cause), own];
  const source = earlier?.change ?? read.sources.flatMap((id) => root.plan.changes.get(id) ?? [])[0];
  if (!source) return [own];
  const before = earlier ? readSteps(root, earlier, seen.add(read)) : changeStep(root, source);
  return [...before, ...stepsAlong(wayFrom(new Set([blockAddress(source.address)]), read.block)), own];
}
