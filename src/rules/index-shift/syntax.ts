import { getDottedName } from "../../hcl/queries.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { allAttributes, childrenOf, withoutGroups } from "../../hcl/walk.ts";
import type { Declaration } from "../../modules/module.ts";

/** The parts of `x[key]` or `element(x, key)`. */
export function pickAt(node: Expression): { readonly collection: Expression; readonly key: Expression } | undefined {
  if (node.kind === "index") return node;
  const [collection, key] = node.kind === "call" && node.name === "element" ? node.args : [];
  return collection && key && { collection, key };
}

/** The first argument of a call of a function, if the node is such a call. */
export function argumentOfCall(written: Expression | undefined, name: string): Expression | undefined {
  const node = written && withoutGroups(written);
  return node?.kind === "call" && node.name === name ? node.args[0] : undefined;
}

/** Returns true if `node` is `count.index`, `each.key` or `tonumber(each.key)`. */
export function isInstanceKey(node: Expression): boolean {
  const key = withoutGroups(argumentOfCall(node, "tonumber") ?? node);
  return getDottedName(key) === "each.key" || getDottedName(withoutGroups(node)) === "count.index";
}

/** The list of `range(length(list))`. */
export function listOfRange(written: Expression | undefined): Expression | undefined {
  const node = written && withoutGroups(written);
  const isFromZero = node?.kind === "call" && node.args.length === 1;
  return isFromZero ? argumentOfCall(argumentOfCall(node, "range"), "length") : undefined;
}

/** An expression and all within it, parents first. */
export const nodesIn = (node: Expression): Expression[] => [node, ...childrenOf(node).flatMap(nodesIn)];

export const nodesOfDeclaration = ({ syntax }: Declaration): Expression[] =>
  ("blocks" in syntax ? allAttributes(syntax) : [syntax]).flatMap(({ value }) => nodesIn(value));

/** The uses of a name that a loop binds, but for those within an inner loop that binds it anew. */
export function usesOfName(node: Expression | undefined, name: string | undefined): Expression[] {
  if (!node || name === undefined) return [];
  if (node.kind === "name") return node.name === name ? [node] : [];
  const isBoundAnew = node.kind === "for" && (node.keyName === name || node.valueName === name);
  return (isBoundAnew ? [node.collection] : childrenOf(node)).flatMap((child) => usesOfName(child, name));
}
