import { hasExpression } from "../../hcl/queries.ts";
import type { Attribute, Block, Expression } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { getDependencyGraph, reachesResource } from "../../modules/dependency-graph.ts";
import { createExpressionNodes } from "../../modules/graph-nodes.ts";
import { addressOf, ancestry, type Located, type ModuleNode } from "../../modules/tree.ts";
import { type CauseStep, code, stepAt } from "../../report/finding.ts";
import type { ListInstance } from "./shift.ts";

/** A list as it is written in one module. */
export interface WrittenList {
  readonly node: ModuleNode;
  readonly list: Expression;
}

export const writtenListOf = ({ module: { node }, countedList: { list, callsUp } }: ListInstance): WrittenList => ({
  node: ancestry(node).at(-1 - callsUp) ?? node,
  list,
});

/** The declarations that a value comes from, the nearest first. A resource or a read ends the search. */
export const declarationsBehind = ({ node, list }: WrittenList): Located[] =>
  getDependencyGraph(node).findUpstreamDeclarations(createExpressionNodes(node, list), {
    edges: "reference",
    stopAt: reachesResource,
  });

function whereGiven({ node, declaration }: Located): Attribute | Block {
  const passed =
    declaration.kind === "variable" && node.parent
      ? attributeOf(node.parent.call.arguments, declaration.name)
      : undefined;
  return passed ?? declaration.syntax;
}

/** Where the list is written, as near to its source as references lead. */
export const listSteps = (written: WrittenList): CauseStep[] =>
  declarationsBehind(written)
    .slice(0, 3)
    .reverse()
    .map((source) => stepAt(whereGiven(source), `The list comes from ${code(addressOf(source))}.`));

/** The data source that gives a list its items, if one does. */
export const readBehind = (written: WrittenList): Located | undefined =>
  declarationsBehind(written).find(({ declaration }) => declaration.kind === "resource" && declaration.mode === "data");

/** Matches the functions and type constructors whose result is sorted. */
const SORTING_FUNCTION = /(^|::)(sort|keys|values|\w*set|set\w+)$/;

/** Whether a list passes through a function or a type that sorts it, so that its author cannot choose its order. */
export function mayBeSorted(written: WrittenList): boolean {
  const upstream = declarationsBehind(written).flatMap((source) => [source.declaration.syntax, whereGiven(source)]);
  return [written.list, ...upstream].some((syntax) =>
    hasExpression(syntax, (node) => node.kind === "call" && SORTING_FUNCTION.test(node.name)),
  );
}
