import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { deferralOf } from "../../analysis/reads/deferral.ts";
import { listedFilesFor } from "../../analysis/stand-ins.ts";
import { mapAttributes } from "../../analysis/values.ts";
import { marksAny } from "../../engine/plan.ts";
import type { Recorded } from "../../engine/state.ts";
import { convert } from "../../eval/convert.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { evaluate } from "../../eval/expression.ts";
import { knownAfterApply } from "../../eval/known-after-apply.ts";
import { lookUp } from "../../eval/lookup.ts";
import { fail, type Scope } from "../../eval/scope.ts";
import { BOOL, isWhollyKnown, NUMBER, unknownFrom, type Value } from "../../eval/value.ts";
import type { ResourceInstance, World } from "../../eval/world.ts";
import type { Binary, Index } from "../../hcl/syntax.ts";

/** An index past the greatest length that an unknown list can have fails at apply, although a plan lets it pass. */
function indexAtApply(node: Index, scope: Scope): Value {
  const [collection, key] = [evaluate(node.collection, scope), evaluate(node.key, scope)];
  const index = convert(key, NUMBER);
  const maxLength = (collection.kind === "unknown" ? collection.maxLength : undefined) ?? Infinity;
  const isPast = index?.kind === "number" && index.value >= maxLength;
  return isPast ? fail(scope, node, { fault: "out-of-range", collection, key }) : lookUp(scope, node, collection, key);
}

/** At apply, a right side that is unknown now may decide `&&` or `||`, and so hide a failure on the left. */
function undecidedAtPlan({ operator, right }: Binary, scope: Scope): Value | undefined {
  if ((operator !== "&&" && operator !== "||") || !scope.environment.shortCircuits) return undefined;
  const value = evaluate(right, { ...scope, failures: [] });
  return value.kind === "unknown" ? unknownFrom([value], BOOL) : undefined;
}

const atApply: World["intercept"] = (node, scope) =>
  node.kind === "index" ? indexAtApply(node, scope) : node.kind === "binary" ? undecidedAtPlan(node, scope) : undefined;

/** What a deferred read would give before the apply, if that is to be relied on. */
export type ResultOfRead = (read: ResourceInstance) => Recorded | undefined;

function valueAfterApply(root: PlannedRoot, instance: ResourceInstance, resultOf: ResultOfRead): Value {
  const planned = root.plannedValue(instance);
  const change = root.plan.changes.get(instance.id);
  if (!change || !marksAny(change.unknown)) return planned;
  if (change.action === "read") return deferralOf(root).resultAtApply(instance, resultOf(instance)) ?? planned;
  const decided = knownAfterApply(instance)?.entries;
  if (!decided) return planned;
  return mapAttributes(planned, (value, name) => (isWhollyKnown(value) ? value : (decided.get(name) ?? value)));
}

export const storedResultsIn =
  ({ facts }: PlannedRoot): ResultOfRead =>
  ({ id }) =>
    facts.stored?.get(id);

/** The plan's values, with those unknown values filled in that the source or a read's result already decides. */
export function valuesAfterApply(root: PlannedRoot, resultOf: ResultOfRead, { listsFiles = false } = {}): Evaluation {
  return root.evaluate(root.facts.head, {
    valueOf: (instance) => valueAfterApply(root, instance, resultOf),
    keysOf: (block) => root.plannedKeys(block),
    intercept: atApply,
    standIn: listsFiles ? listedFilesFor(root.facts) : undefined,
  });
}
