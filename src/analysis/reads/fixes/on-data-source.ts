import type { TextChange } from "../../../edits/text-changes.ts";
import { referencesOf } from "../../../modules/declaration-references.ts";
import { isManaged, type Resource } from "../../../modules/module.ts";
import { addressOf, type Located } from "../../../modules/tree.ts";
import { FILE_WRITING_READS } from "../../../providers/index.ts";
import { code, type Prose } from "../../../report/finding.ts";
import { either, names } from "../../../report/phrases.ts";
import type { PlannedRoot } from "../../planned-root.ts";
import type { DeferralCause, Dependency } from "../causes.ts";
import { creationConditionOf, joinConditions } from "./creation-condition.ts";
import { assuming, type DeferralFix } from "./deferral-fix.ts";
import { activeDependencies, addDependency, entryOf, removeDependencies } from "./depends-on.ts";
import { mayBeNeeded, ordersLostThroughRead } from "./lost-orders.ts";
import { throughLocal } from "./through-local.ts";
import { useResource } from "./use-resource.ts";
import { delayOwnRead } from "./wait-at-creation.ts";
import { canDropWait, keptFor, keptOfDependsOn, type WaitNeed, waitNeedOf } from "./wait-need.ts";

type Needs = ReadonlyMap<Dependency, WaitNeed>;

function adviceFor(cause: DeferralCause, needs: Needs): DeferralFix {
  const wait = cause.kind === "depends_on" ? "`depends_on`" : "reference";
  const isAtCreation = [...needs.values()].every(({ kind }) => kind === "existence");
  const needed = `${code(cause.owner.declaration.id)} may need its wait for ${names([...needs.keys()].map(entryOf))}`;
  return {
    description: isAtCreation
      ? `In a first apply, ${needed}, so do not just remove the ${wait}. Apply the pending change by itself first, with \`-target\`, or give the read an argument that is unknown only while that is being created.`
      : `This change leaves the result as it is, but after another one ${needed}. So do not just remove the ${wait}. Apply the pending change by itself first, with \`-target\`, or take the values from a resource instead of the read.`,
  };
}

const adviceOnOrder = ({ owner }: DeferralCause, dependencies: readonly Dependency[]): DeferralFix => ({
  description: `Move the \`depends_on\` from ${code(owner.declaration.id)} to the resources that use the read. They may need to come after ${names(dependencies.map(entryOf))}, and the read does not.`,
});

/** What the `depends_on` did for a read that needs none of it. */
const whatItGave = ({ type }: Resource, dropped: readonly Dependency[]): Prose =>
  FILE_WRITING_READS.has(type)
    ? "It had the file written during apply. Now the plan writes it, so keep the file along with the plan."
    : `It put the read after ${names(dropped.map(entryOf))}, which the read does not need.`;

/**
 * What becomes of the order that some entries of a read's `depends_on` gave to the resources that use the read. Those
 * that may need it get the entries. Undefined if one of them is in another module.
 */
function orderOfUsers(
  root: PlannedRoot,
  cause: DeferralCause,
  dropped: readonly Dependency[],
): { sentences: Prose[]; changes: TextChange[] } | undefined {
  const lost = ordersLostThroughRead(root, cause, dropped);
  const keeping = [...new Set(lost.filter((order) => mayBeNeeded(root, order)).map(({ user }) => user))];
  if (keeping.some(({ node }) => node !== cause.owner.node)) return undefined;
  const losing = [...new Set(lost.map(({ user }) => user))].filter((user) => !keeping.includes(user));
  const kept = `It also ordered ${names(keeping.map(addressOf))}, so the \`depends_on\` moves there.`;
  const givenUp = `${names(losing.map(addressOf))} no longer ${either(losing.length, "comes", "come")} after that dependency either.`;
  return {
    sentences: [...(keeping.length > 0 ? [kept] : []), ...(losing.length > 0 ? [givenUp] : [])],
    changes: keeping.map(({ declaration }) => addDependency(declaration, dropped.map(entryOf).join(", "))),
  };
}

function fixReferences(root: PlannedRoot, cause: DeferralCause, read: Resource, needs: Needs): DeferralFix {
  // Through a local, a value such as an `id` still defers the read for as long as it is unknown.
  const unmet = new Map([...needs].filter(([, need]) => !need.isMetByArguments));
  const conditions = new Map<Dependency, string>();
  for (const [dependency, need] of unmet) {
    const condition = creationConditionOf(root, cause.owner.node, dependency, need);
    if (!condition) return adviceFor(cause, unmet);
    conditions.set(dependency, condition.text);
  }
  const assumptions = [...needs].map(([dependency, need]) => ({
    cause,
    read,
    dependency,
    keeps: unmet.has(dependency) ? keptFor(need) : ("value" as const),
  }));
  return assuming(throughLocal(cause, conditions), ...assumptions);
}

function fixDependsOn(root: PlannedRoot, cause: DeferralCause, block: Located<Resource>, needs: Needs): DeferralFix {
  const read = block.declaration;
  const dependencies = [...needs.keys()];
  // A direct reference to the same resource is a cause of its own, whose fix keeps the wait.
  const isAlsoReferredTo = ({ reference }: Dependency): boolean =>
    isManaged(block.node.module.declarations.get(reference.id)) &&
    referencesOf(read).some(({ id, argument }) => id === reference.id && argument !== read.dependsOn);
  const isStillMet = (dependency: Dependency, need: WaitNeed): boolean =>
    canDropWait(need) || (need.kind !== "each-change" && isAlsoReferredTo(dependency));
  const unmet = new Map([...needs].filter(([dependency, need]) => !isStillMet(dependency, need)));
  const assumptions = [...needs].map(([dependency, need]) => ({
    cause,
    read,
    dependency,
    keeps: keptOfDependsOn(need),
  }));
  const dropped = dependencies.filter((dependency) => !unmet.has(dependency));
  const order = orderOfUsers(root, cause, dropped);
  if (!order) return adviceOnOrder(cause, dependencies);
  const removal = removeDependencies(cause, dependencies);
  const changes = [...(removal.changes ?? []), ...order.changes];
  if (unmet.size === 0) {
    const isNeeded = [...needs.values()].some(({ kind }) => kind !== "nothing");
    const reason = isNeeded
      ? "The read's own arguments keep the order of a first apply."
      : whatItGave(read, dependencies);
    const description = [removal.description, reason, ...order.sentences].join(" ");
    return assuming({ description, changes }, ...assumptions);
  }

  const condition = joinConditions(
    [...unmet].map(([dependency, need]) => creationConditionOf(root, block.node, dependency, need)),
  );
  const delay = condition && delayOwnRead(root, block, { cause, dependencies: [...unmet.keys()], condition });
  if (!delay) return adviceFor(cause, unmet);
  const reason = `A first apply needs the wait for ${names([...unmet.keys()].map(entryOf))}. In place of the \`depends_on\`, give ${code(read.id)} an argument that is unknown only while that is being created or replaced, so that the read waits only then.`;
  const description = [reason, ...order.sentences].join(" ");
  return assuming({ description, changes: [...changes, ...delay] }, ...assumptions);
}

/** The fix for a cause in a data block itself. */
export function fixOnDataSource(root: PlannedRoot, cause: DeferralCause, block: Located<Resource>): DeferralFix {
  const read = block.declaration;
  const needs = new Map(
    activeDependencies(cause).map((dependency) => [dependency, waitNeedOf(root, read, cause, dependency)]),
  );
  const needed = new Map([...needs].filter(([, { kind }]) => kind !== "nothing"));
  const direct = needed.size > 0 ? useResource(root, block) : undefined;
  if (direct) return direct;
  if (cause.kind === "reference") return fixReferences(root, cause, read, needs);
  if (cause.kind === "depends_on") return fixDependsOn(root, cause, block, needs);
  if (needed.size > 0) return adviceFor(cause, needed);
  return {
    description: `Move the conditions of ${code(read.id)} to a resource or an output that uses it, and pass any direct reference through a local.`,
  };
}
