import { getDottedName } from "../../hcl/queries.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { allAttributes, childrenOf, walk, withoutGroups } from "../../hcl/walk.ts";
import type { Module, ModuleCall, Resource } from "../../modules/module.ts";
import { referencesIn } from "../../modules/references.ts";
import type { ModuleNode } from "../../modules/tree.ts";
import { groupBy } from "../../report/group.ts";
import { type IndexLoop, indexLoopOf } from "./index-loop.ts";
import { isInstanceKey, pickAt } from "./syntax.ts";

export type CountedBlock = Resource | ModuleCall;

/** A list or a map, and the blocks of one module that have an instance for each of its items. */
export interface CountedList {
  readonly list: Expression;
  /** The list is written this many module calls further up, where the keys of a `for_each` are made. */
  readonly callsUp: number;
  /** For each of the blocks that has a `for_each`, by its id: what makes its keys from the indexes. */
  readonly loops: ReadonlyMap<string, IndexLoop>;
  readonly blocks: readonly [CountedBlock, ...CountedBlock[]];
}

export const sameText = (a: Expression, b: Expression): boolean => spell(a) === spell(b);

/** The collection of `x[count.index]` or `element(x, count.index)`, or of the same with `each.key`. */
export function pickedFrom(node: Expression): Expression | undefined {
  const pick = pickAt(node);
  return pick && isInstanceKey(pick.key) ? withoutGroups(pick.collection) : undefined;
}

const MAX_INDIRECTIONS = 16;

/** Functions that give the items of their argument in an order of their own. */
const REORDERING = new Set(["sort", "reverse", "toset"]);
/** Functions that keep the order of their argument: its items, or the keys of a map. */
const LISTING = new Set(["tolist", "keys"]);

/** The map of `keys(x)` or `values(x)`, which have an item for each of its keys. Anything else is itself. */
export const withoutListing = (list: Expression): Expression =>
  (list.kind === "call" && (list.name === "keys" || list.name === "values") ? list.args[0] : undefined) ?? list;

/** The expression of the local that a node names, if it names one. */
export function localAt(module: Module, node: Expression): Expression | undefined {
  const declaration = module.declarations.get(getDottedName(node));
  return declaration?.kind === "local" ? declaration.value : undefined;
}

/** The collection whose length a count is: directly, through locals and conditions, or by way of another counted block. */
export function measuredBy(module: Module, node: Expression | undefined, depth = 0): Expression | undefined {
  if (!node || depth > MAX_INDIRECTIONS) return undefined;
  const inner = withoutGroups(node);
  if (inner.kind === "call" && inner.name === "length") {
    const [list] = inner.args;
    const named = list && module.declarations.get(getDottedName(list.kind === "splat" ? list.collection : list));
    return named && "count" in named && named.count ? listOf(module, named, depth + 1) : list && withoutListing(list);
  }
  const isProduct = inner.kind === "binary" && inner.operator === "*";
  const parts =
    inner.kind === "conditional"
      ? childrenOf(inner).slice(1)
      : isProduct
        ? childrenOf(inner)
        : [localAt(module, inner)];
  return parts.map((part) => measuredBy(module, part, depth + 1)).find((list) => list !== undefined);
}

/** An expression with all its parts, and those of the locals that it names. */
function partsBehind(module: Module, list: Expression): Expression[] {
  const reached = new Set([list]);
  for (const node of reached) for (const part of [localAt(module, node) ?? childrenOf(node)].flat()) reached.add(part);
  return [...reached];
}

/** Whether a list is made from another, and by a function that changes the order, as `sort(var.users[*].name)` is. */
const reorders = (module: Module, list: Expression, source: Expression): boolean =>
  partsBehind(module, list).some(
    (node) =>
      node.kind === "call" &&
      REORDERING.has(node.name) &&
      partsBehind(module, node).some((part) => part.kind === source.kind && sameText(part, source)),
  );

const valuesBehind = (module: Module, node: Expression): string[] =>
  partsBehind(module, node).flatMap((part) =>
    part.kind === "attribute" ? referencesIn(part).map(({ id }) => id) : [],
  );

/** Whether two expressions read any declaration in common, themselves or through locals. */
export function shareASource(module: Module, a: Expression, b: Expression): boolean {
  const ofA = new Set(valuesBehind(module, a));
  return valuesBehind(module, b).some((id) => ofA.has(id));
}

/** Whether a list holds just the items of another, in whatever order. */
export function hasItemsOf(module: Module, list: Expression, source: Expression, depth = 0): boolean {
  if (sameText(list, source)) return true;
  const keepsItems = list.kind === "call" && (REORDERING.has(list.name) || LISTING.has(list.name));
  const inner = keepsItems ? list.args[0] : localAt(module, list);
  return inner !== undefined && depth < MAX_INDIRECTIONS && hasItemsOf(module, inner, source, depth + 1);
}

export function listsPickedBy(block: CountedBlock): Expression[] {
  const picked: Expression[] = [];
  for (const { value } of allAttributes(block.arguments)) {
    walk(value, (node) => picked.push(...[pickedFrom(node) ?? []].flat()));
  }
  return picked;
}

/**
 * The list that has an item for each instance of a block, in the instances' order. Normally that is the list in `count
 * = length(list)`. If the block indexes only a reordered copy, such as `sort(list)`, it is the copy. If the count is
 * not a length, it is the first list from a variable or local that the block indexes with `count.index`.
 */
function listOf(module: Module, block: CountedBlock, depth = 0): Expression | undefined {
  if (!block.count) return undefined;
  const measured = measuredBy(module, block.count.value, depth);
  const picked = listsPickedBy(block);
  if (!measured)
    return picked.map(withoutListing).find((list) => referencesIn(list).some(({ id }) => /^(var|local)\./.test(id)));
  if (picked.some((list) => sameText(list, measured))) return measured;
  return picked.find((list) => reorders(module, list, measured)) ?? measured;
}

export function countedListsOf(node: ModuleNode): CountedList[] {
  const { module } = node;
  const blocksWithList = [...module.declarations.values()].flatMap((block) => {
    if (!("count" in block)) return [];
    const loop = indexLoopOf(node, block);
    const list = loop?.list ?? listOf(module, block);
    return list ? [{ list, block, loop, callsUp: loop?.callsUp ?? 0 }] : [];
  });
  return [...groupBy(blocksWithList, ({ list, callsUp }) => `${callsUp} ${spell(list)}`).values()].map((group) => {
    const [{ list, callsUp, block }, ...others] = group;
    return {
      list,
      callsUp,
      loops: new Map(group.flatMap((each) => (each.loop ? [[each.block.id, each.loop]] : []))),
      blocks: [block, ...others.map((other) => other.block)],
    };
  });
}
