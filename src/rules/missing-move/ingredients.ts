import { getDottedName } from "../../hcl/queries.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { allAttributes, asBody, attributeOf, childrenOf } from "../../hcl/walk.ts";
import {
  type DependencyPath,
  getDependencyGraph,
  listTargets,
  type VisitedNode,
} from "../../modules/dependency-graph.ts";
import type { GraphNode } from "../../modules/graph-nodes.ts";
import { type Reference, referencesIn } from "../../modules/references.ts";
import { addressOf, isRootVariable, type Located } from "../../modules/tree.ts";
import type { RootSource } from "../../roots/root-source.ts";

/** What an argument is made from, however it is put together. */
export interface Ingredients {
  /** The ids of the scanned module's own variables. */
  readonly variables: ReadonlySet<string>;
  /** Its literals, and the names that it picks from values. */
  readonly words: ReadonlySet<string>;
  readonly resources: readonly DependencyPath[];
}

/** `try(x[0].id, "none")` and `x.id` give the same where `x` exists, so fallbacks and empty values do not count. */
function wordsIn(node: Expression, references: readonly Reference[]): string[] {
  if (node.kind === "literal") return node.value ? [String(node.value)] : [];
  const reference = references.find(({ whole }) => whole === node);
  // What is taken from a resource or a call is compared with that block, which may be renamed.
  if (reference && !/^(var|local)\./.test(reference.id)) return [];
  if (references.some(({ subject }) => subject === node)) return [];
  const parts = node.kind === "call" && node.name === "try" ? node.args.slice(0, 1) : childrenOf(node);
  const isItem = node.kind === "attribute" && ["each.key", "each.value", "count.index"].includes(getDottedName(node));
  return [
    ...(node.kind === "attribute" && !isItem ? [node.name] : []),
    ...parts.flatMap((part) => wordsIn(part, references)),
  ];
}

/** Returns the literals in `value`, and the attribute names that it selects from variables and locals. */
export const listLiteralWords = (value: Expression): string[] => wordsIn(value, referencesIn(value));

const wordsAt = ({ syntax }: VisitedNode): string[] =>
  allAttributes(asBody(syntax)).flatMap(({ value }) => listLiteralWords(value));

/** A variable's type is no part of its value, and its default is one only where a call passes nothing. */
function isValueOfVariable({ node, owner, name }: VisitedNode): boolean {
  const call = node.parent?.call;
  return name === "default" && call !== undefined && !attributeOf(call.arguments, owner.slice("var.".length));
}

/** @param withItems whether what the block's own `for_each` is made from counts too */
export function ingredientsOf(
  source: RootSource,
  { node, declaration }: Located,
  start: readonly GraphNode[],
  withItems: boolean,
): Ingredients {
  // `self` in a provisioner has the same meaning at any address.
  const isSelf = ({ to }: DependencyPath): boolean => to.node === node && to.declaration === declaration;
  const graph = getDependencyGraph(source.tree, source.assignments);
  const { nodes, paths } = graph.traceUpstream(start, { edges: "value", stopAt: isSelf });
  const isOwnForEach = (site: VisitedNode): boolean =>
    site.node === node && site.owner === declaration.id && site.name === "for_each";
  const onlyDecidesInstances = (site: VisitedNode | undefined): boolean =>
    site !== undefined &&
    ((/^(count|for_each)$/.test(site.name) && !(withItems && isOwnForEach(site))) || onlyDecidesInstances(site.usedBy));
  const givesValue = (site: VisitedNode): boolean =>
    !onlyDecidesInstances(site) && (!site.owner.startsWith("var.") || isValueOfVariable(site));
  const taken = paths.filter((path) => !isSelf(path) && !onlyDecidesInstances(path.argument));
  const isOpaque = ({ node: at, declaration: each }: Located): boolean =>
    each.kind === "resource" || (each.kind === "module" && !at.children.has(each.name));
  return {
    variables: new Set(listTargets(taken).filter(isRootVariable).map(addressOf)),
    words: new Set(nodes.filter(givesValue).flatMap(wordsAt)),
    resources: taken.filter(({ to }) => isOpaque(to)),
  };
}
