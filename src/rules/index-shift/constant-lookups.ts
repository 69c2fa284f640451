import { evaluateBody } from "../../eval/body.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { isIndistinguishable } from "../../eval/indistinguishable.ts";
import type { ModuleInstance } from "../../eval/instance.ts";
import { lookUp } from "../../eval/lookup.ts";
import { bound } from "../../eval/scope.ts";
import type { Value } from "../../eval/value.ts";
import type { World } from "../../eval/world.ts";
import type { Expression } from "../../hcl/syntax.ts";
import {
  type DependencyPath,
  getDependencyGraph,
  listShortestPaths,
  reachesResource,
} from "../../modules/dependency-graph.ts";
import { createReferenceNodes, listDeclarationNodes } from "../../modules/graph-nodes.ts";
import { referencesOfValue } from "../../modules/declaration-references.ts";
import type { Declaration } from "../../modules/module.ts";
import { chainOf, referencesIn } from "../../modules/references.ts";
import { addressOf, declarationsIn, type Located, type ModuleNode } from "../../modules/tree.ts";
import { groupBy } from "../../report/group.ts";
import { declarationsBehind } from "./list-source.ts";
import type { ListInstance } from "./shift.ts";
import { valueAside } from "./slid-lists.ts";
import { nodesIn, nodesOfDeclaration, pickAt } from "./syntax.ts";

/** A lookup whose index is the same for every instance and every turn of a loop, as in `subnet[1]` or `ids[var.at]`. */
export interface ConstantLookup extends Located {
  readonly expression: Expression;
  readonly collection: Expression;
  readonly key: Expression;
  /**
   * - `block`: the collection is a shifted block itself.
   * - `instances`: it is made from the instances of one.
   * - `loop`: it comes from the item of a loop that may run over them.
   * - `list`: it only has a source in common with their list.
   */
  readonly source: "block" | "instances" | "loop" | "list";
}

/** Whether an expression has a name that is no declaration's: `count`, `each`, or the item of a loop or a splat. */
function hasBoundName(expression: Expression): boolean {
  const declared = new Set(referencesIn(expression).map(({ whole }) => chainOf(whole)[0]));
  return nodesIn(expression).some((node) => node.kind === "item" || (node.kind === "name" && !declared.has(node)));
}

/** Returns true if the first step of `traversal` that selects no attribute is an index, and not a splat. */
const selectsOneElement = (traversal: Expression): boolean =>
  chainOf(traversal).find(({ kind }) => kind !== "name" && kind !== "attribute")?.kind === "index";

/** The lookups in a tree that may find an item of some lists, or one of the items' instances. */
export function constantLookupsOf(tree: ModuleNode, lists: readonly ListInstance[]): ConstantLookup[] {
  const written = [...new Map(lists.map((list) => [list.module.node, list.countedList]))];
  const blocks = written.flatMap(([node, { blocks: all }]) => all.map(({ id }) => node.prefix + id));
  const listSources = new Set(written.flatMap(([node, { list }]) => declarationsBehind({ node, list }).map(addressOf)));
  const isShifted = (located: Located): boolean =>
    blocks.some((block) => addressOf(located) === block || addressOf(located).startsWith(`${block}.`));

  function sourceOf(located: Located, collection: Expression): ConstantLookup["source"] | undefined {
    const { node } = located;
    const references = referencesOfValue(collection);
    if (references.some(({ id, subject }) => subject === collection && blocks.includes(node.prefix + id)))
      return "block";
    // A loop's item looks like a reference to a resource that does not exist.
    const isRelative = hasBoundName(collection) || references.some(({ id }) => !node.module.declarations.has(id));
    const start = isRelative ? listDeclarationNodes(located) : createReferenceNodes(node, references);
    const stopAt = (path: DependencyPath): boolean => reachesResource(path) || isShifted(path.to);
    const reached = listShortestPaths(getDependencyGraph(node).findUpstream(start, { edges: "reference", stopAt }));
    const shifted = reached.filter(({ to }) => isShifted(to));
    if (shifted.length === 0) return reached.some(({ to }) => listSources.has(addressOf(to))) ? "list" : undefined;
    const takesAll = shifted.some(({ reference }) => !selectsOneElement(reference.whole));
    if (!takesAll) return undefined;
    return isRelative ? "loop" : "instances";
  }

  return declarationsIn(tree).flatMap((located) =>
    nodesOfDeclaration(located.declaration).flatMap((expression) => {
      const pick = pickAt(expression);
      const source = pick && !hasBoundName(pick.key) ? sourceOf(located, pick.collection) : undefined;
      return pick && source ? [{ ...located, expression, collection: pick.collection, key: pick.key, source }] : [];
    }),
  );
}

/** What a lookup met on one occasion. */
export interface LookupResult {
  readonly lookup: ConstantLookup;
  readonly module: ModuleInstance;
  readonly collection: Value;
  readonly key: Value;
  readonly found: Value;
}

function evaluateWholly(evaluation: Evaluation, module: ModuleInstance, declaration: Declaration): void {
  if (declaration.kind !== "resource" && declaration.kind !== "module") {
    evaluation.named(module, declaration);
    return;
  }
  for (const { bindings } of evaluation.expansion(module, declaration).value.repetitions ?? []) {
    // Beside the arguments, a provisioner or a condition may name an instance.
    evaluateBody(declaration.syntax, evaluation.scope(module, bindings));
  }
}

/** Evaluates the declarations that hold some lookups, and notes what each lookup meets. */
export function resultsOf(
  lookups: readonly ConstantLookup[],
  evaluationWith: (intercept: World["intercept"]) => Evaluation,
): LookupResult[] {
  const byExpression = groupBy(lookups, ({ expression }) => expression);
  const results: LookupResult[] = [];
  const lastResults = new Map<ConstantLookup, LookupResult>();
  const evaluation = evaluationWith((expression, scope, module) => {
    const lookup = byExpression.get(expression)?.find(({ node }) => node === module.node);
    if (!lookup || nodesIn(lookup.key).some((node) => node.kind === "name" && bound(scope, node.name)))
      return undefined;
    const [collection, key] = [valueAside(lookup.collection, scope), valueAside(lookup.key, scope)];
    // Each instance of a block mostly meets the same again.
    const last = lastResults.get(lookup);
    if (last?.module === module && isIndistinguishable(last.collection, collection)) return undefined;
    const found = lookUp({ ...scope, failures: [] }, expression, collection, key);
    const result = { lookup, module, collection, key, found };
    results.push(result);
    lastResults.set(lookup, result);
    return undefined;
  });
  for (const [{ node, declaration }] of groupBy(lookups, addressOf).values())
    for (const module of evaluation.instancesOf(node)) evaluateWholly(evaluation, module, declaration);
  return results;
}
