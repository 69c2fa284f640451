import { getDottedName, hasExpression } from "../../hcl/queries.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Expression, For } from "../../hcl/syntax.ts";
import { attributeOf, withoutGroups } from "../../hcl/walk.ts";
import type { Repeatable } from "../../modules/module.ts";
import type { ModuleNode } from "../../modules/tree.ts";
import { argumentOfCall, listOfRange, usesOfName } from "./syntax.ts";

/** An expression that makes the keys of a `for_each` from a list's indexes, as `{ for i, x in list : i => x }` does. */
export interface IndexLoop {
  readonly node: Expression;
  readonly list: Expression;
  /** It is written this many module calls above the `for_each`. */
  readonly callsUp: number;
  /** These four are absent for `zipmap`, whose keys are the indexes and whose values are the items. */
  readonly indexName?: string;
  readonly itemName?: string;
  readonly key?: Expression;
  /** In a set, it is the key. */
  readonly value?: Expression;
  readonly filter?: Expression;
}

type WrittenLoop = Omit<IndexLoop, "callsUp">;

function asIndexLoop(node: Expression, loop: For, key: Expression): WrittenLoop | undefined {
  const ranged = listOfRange(loop.collection);
  const [indexName, itemName] = ranged ? [loop.valueName] : [loop.keyName, loop.valueName];
  const list = ranged ?? withoutGroups(loop.collection);
  // A key that takes anything from the item, as `list[i]` does, goes with the item.
  const isOfIndexAlone =
    usesOfName(key, indexName).length > 0 &&
    usesOfName(key, itemName).length === 0 &&
    !hasExpression(key, ({ kind }) => kind === "index" || kind === "splat" || kind === "tuple" || kind === "for");
  const { value, filter, groups } = loop;
  return isOfIndexAlone && !groups ? { node, list, indexName, itemName, key, value, filter } : undefined;
}

function indexLoopAt(node: Expression): WrittenLoop | undefined {
  if (node.kind === "for") return node.key && asIndexLoop(node, node, node.key);
  const inSet = argumentOfCall(node, "toset");
  if (inSet?.kind === "for") return inSet.key ? undefined : asIndexLoop(node, inSet, inSet.value);
  const list = listOfRange(argumentOfCall(node, "zipmap"));
  const values = node.kind === "call" ? node.args[1] : undefined;
  return list && values && spell(list) === spell(values) ? { node, list } : undefined;
}

const MAX_STEPS_BACK = 16;

/** Follows a value back through conditions, locals, variables, and the blocks whose keys it takes over. */
function loopBehind(node: ModuleNode, written: Expression | undefined, steps = 0): IndexLoop | undefined {
  if (!written || steps > MAX_STEPS_BACK) return undefined;
  const expression = withoutGroups(argumentOfCall(written, "tomap") ?? written);
  const loop = indexLoopAt(expression);
  if (loop) return { ...loop, callsUp: 0 };
  if (expression.kind === "conditional")
    return loopBehind(node, expression.whenTrue, steps + 1) ?? loopBehind(node, expression.whenFalse, steps + 1);
  const named = node.module.declarations.get(getDottedName(expression));
  if (named?.kind === "local") return loopBehind(node, named.value, steps + 1);
  if (named && "forEach" in named) return loopBehind(node, named.forEach?.value, steps + 1);
  if (named?.kind !== "variable" || !node.parent) return undefined;
  const inCaller = loopBehind(node.parent.node, attributeOf(node.parent.call.arguments, named.name)?.value, steps + 1);
  return inCaller && { ...inCaller, callsUp: inCaller.callsUp + 1 };
}

export const indexLoopOf = (node: ModuleNode, { forEach }: Repeatable): IndexLoop | undefined =>
  loopBehind(node, forEach?.value);
