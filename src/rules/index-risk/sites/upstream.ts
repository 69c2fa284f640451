import type { Evaluation } from "../../../eval/evaluation.ts";
import type { Failure } from "../../../eval/scope.ts";
import { usesName } from "../../../hcl/queries.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { getDependencyGraph } from "../../../modules/dependency-graph.ts";
import {
  createReferenceNodes,
  type GraphNode,
  listArgumentNodes,
  listExpansionNodes,
} from "../../../modules/graph-nodes.ts";
import { referencesOfArgument, referencesOfValue } from "../../../modules/declaration-references.ts";
import { addressOf, isRootVariable, type Located } from "../../../modules/tree.ts";
import { guardsOf } from "./guards.ts";
import { instanceFailures, type LookupSite, ownFailures } from "./sites.ts";

/** For an installed module, the call's arguments are dependencies of the module's variables, not of the call. */
const isInstalled = ({ node, declaration }: Located): boolean => node.children.has(declaration.name);

/**
 * The declarations that the engine evaluates before a site, by address. An argument of a module call does not depend on
 * the call's other arguments.
 */
export function collectSiteDependencies(site: LookupSite): Map<string, Located> {
  const { node, declaration, body } = site;
  const start =
    declaration.kind === "module"
      ? [...listArgumentNodes(node, declaration.id, body), ...listExpansionNodes(site)]
      : site;
  const upstream = getDependencyGraph(node).findUpstreamDeclarations(start, { edges: "ordering" });
  const dependencies = new Map(upstream.map((located) => [addressOf(located), located]));
  dependencies.delete(addressOf(site));
  return dependencies;
}

/** What fails in a declaration's own text. The engine then evaluates nothing that depends on the declaration. */
export function failuresOfDeclaration(located: Located, evaluation: Evaluation): readonly Failure[] {
  const { node, declaration } = located;
  const own = ownFailures(located, evaluation);
  if (own.length > 0) return own;
  // Any output of a module that is not installed may need any of its arguments.
  if (declaration.kind === "module" && !isInstalled(located))
    return instanceFailures(located, declaration.arguments, evaluation);
  if (declaration.kind !== "resource") return own;
  return evaluation.instancesOf(node).flatMap((module) => {
    const { repetitions = [] } = evaluation.expansion(module, declaration).value;
    return repetitions.flatMap(({ key }) => evaluation.argumentsOf(module, declaration, key).failures);
  });
}

/** Returns start nodes for the references in `expression`, and in the loops whose items it uses. */
export function listSourceNodes(expression: Expression, { node, body, declaration }: LookupSite): GraphNode[] {
  const own = referencesOfValue(expression);
  // A name that is no declaration is the item of a loop, and stands for what the loops around it run over.
  const isItem = own.some(({ id }) => !node.module.declarations.has(id)) || usesName(expression, "each");
  const loops = isItem
    ? guardsOf(expression, body).map((guard) => (guard.kind === "for" ? guard.collection : guard))
    : [];
  const references = [
    ...own,
    ...loops.flatMap(referencesOfValue),
    ...referencesOfArgument(isItem && "forEach" in declaration ? declaration.forEach : undefined),
  ];
  return createReferenceNodes(node, references);
}

/** The addresses of all that an expression takes its value from, at any remove. */
export const sourcesOf = (expression: Expression, site: LookupSite): Set<string> =>
  new Set(
    getDependencyGraph(site.node)
      .findUpstreamDeclarations(listSourceNodes(expression, site), { edges: "reference" })
      .map(addressOf),
  );

/** The names of the root's variables on which it depends whether, and how, the engine evaluates a site. */
export const rootVariablesBehind = (site: LookupSite): string[] =>
  [...collectSiteDependencies(site).values()].filter(isRootVariable).map(({ declaration }) => declaration.name);
