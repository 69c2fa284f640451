import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { attributeIn, unknownAt } from "../../analysis/values.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { evaluate } from "../../eval/expression.ts";
import type { ModuleInstance } from "../../eval/instance.ts";
import { isWhollyKnown, object, UNKNOWN, type Value } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { getDependencyGraph, reachesManagedResource } from "../../modules/dependency-graph.ts";
import { createExpressionNodes } from "../../modules/graph-nodes.ts";
import { referencesOf } from "../../modules/declaration-references.ts";
import { isManaged } from "../../modules/module.ts";
import { ancestry } from "../../modules/tree.ts";
import type { CountedList } from "./counted-list.ts";
import { itemsIn } from "./items.ts";
import type { Keying } from "./keying.ts";

/** Whether the engine reads a data source only during apply, while the root's resources are yet to be made. */
function isDeferredAtFirst(root: PlannedRoot, instance: ResourceInstance): boolean {
  const block = root.blockOf(instance.address);
  if (!block) return true;
  const { node, declaration } = block;
  const waits = [declaration, ...ancestry(node).flatMap(({ parent }) => parent?.call ?? [])].some(
    ({ dependsOn }) => dependsOn,
  );
  const namesResource = referencesOf(declaration).some(({ id }) => isManaged(node.module.declarations.get(id)));
  return waits || namesResource || !isWhollyKnown(instance.arguments());
}

const knownEvaluations = new WeakMap<PlannedRoot, Evaluation>();

/** The source as a plan against an empty state sees it. A resource then has only the arguments that it is given. */
function atFirstApply(root: PlannedRoot): Evaluation {
  const valueOf = (instance: ResourceInstance): Value | undefined => {
    if (instance.resource.mode === "data") return isDeferredAtFirst(root, instance) ? UNKNOWN : undefined;
    const given = [...instance.arguments().entries].filter(([, { kind }]) => kind !== "null");
    return { ...object(new Map(given)), rest: unknownAt(instance.id, "") };
  };
  const evaluation = knownEvaluations.get(root) ?? root.supposing(valueOf);
  knownEvaluations.set(root, evaluation);
  return evaluation;
}

/** A resource with no instances adds nothing to the list today, and may add an unknown item with its first one. */
function drawsOnEmptyResource(root: PlannedRoot, { node }: ModuleInstance, { list }: CountedList): boolean {
  const upstream = getDependencyGraph(node).findUpstreamDeclarations(createExpressionNodes(node, list), {
    edges: "reference",
    stopAt: reachesManagedResource,
  });
  return upstream.some(
    (block) => isManaged(block.declaration) && root.changesOf(block).every(({ action }) => action === "destroy"),
  );
}

/**
 * Whether a key may be known only after apply, as with `aws_subnet.a[*].id`. The plan against today's state passes,
 * but `for_each` fails on a first apply and with the next new item, where `count` needs only the length.
 */
export function mayHaveUnknownKeys(
  root: PlannedRoot,
  module: ModuleInstance,
  countedList: CountedList,
  keying: Keying,
): boolean {
  const evaluation = atFirstApply(root);
  const atFirst = evaluation.moduleAt(module.steps);
  const items = atFirst && itemsIn(evaluation, atFirst, countedList.list);
  const isKnown = (item: Value): boolean =>
    isWhollyKnown((typeof keying === "string" ? item : attributeIn(item, keying.attribute)) ?? UNKNOWN);
  const isSwitchedOff = root.planned.expansion(module, countedList.blocks[0]).value.repetitions?.length === 0;
  // A list that is switched off may well be null.
  if (!items) return !isSwitchedOff || evaluate(countedList.list, root.planned.scope(module)).kind !== "null";
  return !items.every(isKnown) || drawsOnEmptyResource(root, module, countedList);
}
