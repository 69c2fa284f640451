import { type Change, destroysObject, type Plan } from "../engine/plan.ts";
import { blockAddress } from "../modules/address.ts";
import type { Impact } from "../report/finding.ts";
import { groupBy } from "../report/group.ts";

const destroysByBlock = (plan: Plan): Map<string, Change[]> =>
  groupBy([...plan.changes.values()].filter(destroysObject), ({ address }) => blockAddress(address));

/**
 * What the plan with a fix destroys beyond the first plan. Instances are counted by block, as a fix may give them new
 * keys: with `["a", "b"]` cut to `["b"]`, `count` destroys `x[1]` and `for_each` destroys `x[0]`, which is no more.
 */
export function newlyDestroyed(firstPlan: Plan, planWithFix: Plan): string[] {
  const destroyedBefore = destroysByBlock(firstPlan);
  const lostAnyway = new Set([...destroyedBefore.values()].flat().flatMap(({ id, previousId }) => [id, previousId]));
  return [...destroysByBlock(planWithFix)].flatMap(([block, changes]) => {
    const before = destroyedBefore.get(block) ?? [];
    // A plan that failed has only some of its instances, so its counts say nothing.
    if (!firstPlan.errored && changes.length <= before.length) return [];
    return changes.filter(({ previousId }) => !lostAnyway.has(previousId)).map(({ id }) => id);
  });
}

const keptByBlock = (plan: Plan): Map<string, Change[]> =>
  groupBy(
    [...plan.changes.values()].filter(
      ({ address, action }) => address.mode === "managed" && action !== "destroy" && action !== "forget",
    ),
    ({ address }) => blockAddress(address),
  );

/**
 * The blocks of which the plan with a fix no longer creates some instance. What counts is how many instances an apply
 * leaves: when `["b"]` grows to `["a", "b"]`, `count` creates `x[1]` and `for_each` creates `x["a"]`, which is no less.
 */
export function noLongerCreated(firstPlan: Plan, planWithFix: Plan): string[] {
  const keptWithFix = keptByBlock(planWithFix);
  return [...keptByBlock(firstPlan)]
    .filter(([, changes]) => changes.some(({ action }) => action === "create"))
    .filter(([block, changes]) => (keptWithFix.get(block)?.length ?? 0) < changes.length)
    .map(([block]) => block);
}

const knownByOldAddress = new WeakMap<Plan, ReadonlyMap<string, Change>>();

/** An impact with what the plan with a fix does to each resource. One that a `moved` block renames is followed. */
export function impactWithFix(impact: readonly Impact[], plan: Plan): Impact[] {
  // An instance that is created at an address that a move has vacated is another object.
  const listExisting = (): Change[] => [...plan.changes.values()].filter(({ action }) => action !== "create");
  const byOldAddress =
    knownByOldAddress.get(plan) ?? new Map(listExisting().map((change) => [change.previousId, change]));
  knownByOldAddress.set(plan, byOldAddress);
  return impact.map((resource) => {
    const action = (byOldAddress.get(resource.address) ?? plan.changes.get(resource.address))?.action;
    const withFix = action === "replace" || action === "destroy" || action === "update" ? action : "none";
    return { ...resource, withFix };
  });
}

/** The fix leaves the resource alone, or turns its replacement into an update. */
export const isSpared = ({ action, withFix }: Impact): boolean =>
  withFix === "none" || (withFix === "update" && action !== "update");

export const notSpared = (impact: readonly Impact[], planWithFix: Plan): Impact[] =>
  impactWithFix(impact, planWithFix).filter((resource) => !isSpared(resource));

export const lossesIn = (plan: Plan): Impact[] =>
  [...plan.changes.values()]
    .filter(destroysObject)
    .map(({ id, action }) => ({ address: id, action: action === "replace" ? action : "destroy" }));
