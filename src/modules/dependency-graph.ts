import type { Attribute } from "../hcl/syntax.ts";
import {
  type GraphNode,
  listArgumentNodes,
  listBindingNodes,
  listDeclarationNodes,
  listFreeNames,
  listReferences,
  listRepetitionNodes,
  VAR_FILE_ASSIGNMENT,
} from "./graph-nodes.ts";
import type { Declaration, Resource } from "./module.ts";
import type { BodyReference, Reference } from "./references.ts";
import { addressOf, declarationsIn, type Located, type ModuleNode } from "./tree.ts";

/**
 * Which edges a search follows. Each kind resolves `count`, `each` and iterators to the argument that binds them, and
 * a child module's variable to the one argument that its caller passes.
 *
 * - `value`: what a value is computed from. Omits `depends_on`. A reference to a module reaches the call and the
 *   outputs that it reads. `self` reaches the enclosing resource. From a resource or a call, the search continues at
 *   `count`, `for_each` and `enabled`, and at what `throughResource` returns.
 * - `reference`: every reference in every argument of a declaration, `depends_on` included. A reference to an
 *   installed module reaches only the outputs that it reads.
 * - `ordering`: all that the engine evaluates first. Adds to `reference` the module calls themselves, every declaration
 *   of a module that `depends_on` names, and the `count`, `for_each` and `depends_on` of the enclosing calls.
 */
export type EdgeKind = "value" | "reference" | "ordering";

/** A chain of references from the start of a search. Its own fields describe the last reference. */
export interface DependencyPath {
  /** The declaration that is reached: upstream the referenced one, downstream the one that depends on `argument`. */
  readonly to: Located;
  /** The node that contains `reference`. */
  readonly argument: VisitedNode;
  /** Its `attribute` is the attribute or output that is selected, and its `whole` is the source range. */
  readonly reference: BodyReference;
  /** True for an entry of `depends_on`, which carries no value. */
  readonly ordersOnly: boolean;
  /** The path without its last reference, or `undefined` if that reference is at the start. */
  readonly previous: DependencyPath | undefined;
}

/** A node that a search has visited. */
export interface VisitedNode extends GraphNode {
  /** The node through which an upstream search first reached this one. Absent for a start node. */
  readonly usedBy?: VisitedNode;
}

export type PathFilter = (path: DependencyPath) => boolean;

export interface SearchOptions {
  readonly edges: EdgeKind;
  /** A path for which this returns true is in the result, but is not extended. */
  readonly stopAt?: PathFilter;
}

export interface UpstreamOptions extends SearchOptions {
  /** For `value` edges: returns the nodes of `resource` at which the search continues. Called once for each path. */
  readonly throughResource?: (resource: Located<Resource>, path: DependencyPath) => readonly GraphNode[];
}

/** A declaration stands for its `listInputNodes`. */
export type SearchStart = GraphNode | Located | readonly (GraphNode | Located)[];

export interface UpstreamTrace {
  /** The start nodes and every node upstream, each once, nearest first. */
  readonly nodes: readonly VisitedNode[];
  /** One path for each reference in `nodes` and each declaration that it resolves to, shortest first. */
  readonly paths: DependencyPath[];
}

/** What sets each root variable, by name: an assignment in a var file, or a label for any other source. */
export type VariableAssignments = ReadonlyMap<string, Attribute | string>;

type Edge = Omit<DependencyPath, "previous">;

const toArray = <Item extends GraphNode | Located>(items: Item | readonly Item[]): readonly Item[] =>
  "node" in items ? [items] : items;

/** Returns the module that `declaration` calls, or `undefined` if it is no call or the module is not installed. */
const findCalledModule = ({ node, declaration }: Located): ModuleNode | undefined =>
  declaration.kind === "module" ? node.children.get(declaration.name) : undefined;

/** Returns the declarations that `reference` reads. For an installed module: the output that it names, else all. */
export function resolveReference(node: ModuleNode, { id, attribute }: Reference): Located[] {
  const declaration = node.module.declarations.get(id);
  if (!declaration) return [];
  const child = findCalledModule({ node, declaration });
  if (!child) return [{ node, declaration }];
  const named = attribute === undefined ? undefined : child.module.declarations.get(`output.${attribute}`);
  const outputs = named ? [named] : [...child.module.declarations.values()].filter(({ kind }) => kind === "output");
  return outputs.map((output) => ({ node: child, declaration: output }));
}

function listSelfEdges(argument: GraphNode): Edge[] {
  const { node, owner, syntax } = argument;
  const declaration = node.module.declarations.get(owner);
  if (declaration?.kind !== "resource") return [];
  return listFreeNames(syntax)
    .filter(({ name }) => name === "self")
    .map(({ attribute, expression, argument: innermost }) => {
      const reference = { id: owner, subject: expression, whole: expression, attribute, argument: innermost };
      return { to: { node, declaration }, argument, reference, ordersOnly: false };
    });
}

function listEdges(argument: GraphNode, edgeKind: EdgeKind): Edge[] {
  const { node, syntax, references } = argument;
  const edges = edgeKind === "value" && !references ? listSelfEdges(argument) : [];
  for (const reference of references ?? listReferences(syntax)) {
    const declaration = node.module.declarations.get(reference.id);
    const ordersOnly = reference.argument.name === "depends_on";
    if (!declaration || (ordersOnly && edgeKind === "value")) continue;
    const child = edgeKind === "reference" ? undefined : findCalledModule({ node, declaration });
    if (child) edges.push({ to: { node, declaration }, argument, reference, ordersOnly });
    for (const to of child && ordersOnly ? declarationsIn(child) : resolveReference(node, reference))
      edges.push({ to, argument, reference, ordersOnly });
  }
  return edges;
}

/** Returns the nodes that the engine evaluates before anything in the module that `call` calls. */
const listExpansionNodes = (call: Located): GraphNode[] => [
  ...listRepetitionNodes(call),
  ...listDeclarationNodes(call, ["depends_on"]),
];

/** A set of objects that belong to a module's source. A module that is called twice has each of them twice. */
class VisitedSet<Item> {
  readonly #itemsByModule = new Map<ModuleNode, Set<Item>>();

  /** Adds `item`, and returns true if it was absent. */
  add(node: ModuleNode, item: Item): boolean {
    let items = this.#itemsByModule.get(node);
    if (!items) this.#itemsByModule.set(node, (items = new Set()));
    return items.size < items.add(item).size;
  }
}

/** The references between the arguments of one module tree. Searches are breadth-first and visit each node once. */
export class DependencyGraph {
  readonly #reverseIndexes = new Map<EdgeKind, Map<string, Edge[]>>();

  constructor(
    private readonly tree: ModuleNode,
    private readonly assignments?: VariableAssignments,
  ) {}

  /** Returns the nodes at which a search over `edgeKind` continues after it has reached `located`. */
  listInputNodes(located: Located, edgeKind: EdgeKind): GraphNode[] {
    const { kind } = located.declaration;
    if (kind === "variable") {
      const names = edgeKind === "value" ? ["type", "nullable", "sensitive", "default"] : [];
      return [...listDeclarationNodes(located, names), ...this.#listAssigningNodes(located)];
    }
    // The arguments of an installed module's call are inputs of the module's variables, not of the call.
    if (edgeKind === "ordering" && findCalledModule(located)) return listExpansionNodes(located);
    if (edgeKind !== "value" || kind === "local") return listDeclarationNodes(located);
    return kind === "output" ? listDeclarationNodes(located, ["value", "sensitive"]) : listRepetitionNodes(located);
  }

  /** Returns a path for every reference upstream of `start`, shortest first. Several may reach one declaration. */
  findUpstream(start: SearchStart, options: UpstreamOptions): DependencyPath[] {
    return this.traceUpstream(start, options).paths;
  }

  /** Like `findUpstream`, but also returns the visited nodes: all expressions that `start` depends on. */
  traceUpstream(start: SearchStart, { edges, stopAt, throughResource }: UpstreamOptions): UpstreamTrace {
    const queue: { argument: VisitedNode; previous: DependencyPath | undefined }[] = [];
    const paths: DependencyPath[] = [];
    const visited = new VisitedSet<GraphNode["syntax"]>();
    const expanded = new VisitedSet<Declaration>();
    const enteredModules = new Set<ModuleNode>();
    const enqueue = (nodes: readonly GraphNode[], usedBy?: VisitedNode, previous?: DependencyPath): void => {
      for (const graphNode of nodes)
        if (graphNode.references || visited.add(graphNode.node, graphNode.syntax))
          queue.push({ argument: { ...graphNode, usedBy }, previous });
    };
    const enterModule = (node: ModuleNode, usedBy?: VisitedNode, previous?: DependencyPath): void => {
      if (edges !== "ordering" || !node.parent || enteredModules.has(node)) return;
      enteredModules.add(node);
      enqueue(listExpansionNodes({ node: node.parent.node, declaration: node.parent.call }), usedBy, previous);
      enterModule(node.parent.node, usedBy, previous);
    };

    const startItems = toArray(start);
    for (const item of startItems) enqueue("declaration" in item ? this.listInputNodes(item, edges) : [item]);
    for (const { node } of startItems) enterModule(node);
    for (const { argument, previous } of queue) {
      if (!argument.references) enqueue(listBindingNodes(argument), argument, previous);
      for (const { to, reference, ordersOnly } of listEdges(argument, edges)) {
        const path = { to, argument, reference, ordersOnly, previous };
        paths.push(path);
        if (stopAt?.(path)) continue;
        const { node, declaration } = to;
        if (expanded.add(node, declaration)) enqueue(this.listInputNodes(to, edges), argument, path);
        if (throughResource && declaration.kind === "resource")
          enqueue(throughResource({ node, declaration }, path), argument, path);
        enterModule(node, argument, path);
      }
    }
    return { nodes: queue.map(({ argument }) => argument), paths };
  }

  /**
   * Returns a path for every reference that leads to `start`, shortest first. The `to` of a path is the dependent
   * declaration. A resource, or the call of a module that is not installed, depends on all of its arguments.
   */
  findDownstream(
    start: Located | readonly Located[],
    { edges, stopAt }: { readonly edges: Exclude<EdgeKind, "ordering">; readonly stopAt?: PathFilter },
  ): DependencyPath[] {
    const reverseIndex = this.#getReverseIndex(edges);
    const paths: DependencyPath[] = [];
    const expanded = new Set<string>();
    const expand = (located: Located, previous?: DependencyPath): void => {
      const address = addressOf(located);
      if (expanded.has(address)) return;
      expanded.add(address);
      for (const edge of reverseIndex.get(address) ?? []) paths.push({ ...edge, previous });
    };
    for (const located of toArray(start)) expand(located);
    for (const path of paths) if (!stopAt?.(path)) expand(path.to, path);
    return paths;
  }

  /** Returns the argument that a caller passes for `variable`, or for a root variable its assignment in a var file. */
  #listAssigningNodes({ node, declaration: { id, name } }: Located): GraphNode[] {
    if (node.parent) return listArgumentNodes(node.parent.node, node.parent.call.id, node.parent.call.arguments, name);
    const syntax = this.assignments?.get(name);
    return typeof syntax === "object" ? [{ node, owner: id, name: VAR_FILE_ASSIGNMENT, syntax }] : [];
  }

  /** Returns the reversed edges by the address of the referenced declaration. Builds the index on first use. */
  #getReverseIndex(edgeKind: EdgeKind): ReadonlyMap<string, readonly Edge[]> {
    const cached = this.#reverseIndexes.get(edgeKind);
    if (cached) return cached;
    const reverseIndex = new Map<string, Edge[]>();
    for (const dependent of declarationsIn(this.tree)) {
      const isOpaque = "arguments" in dependent.declaration && !findCalledModule(dependent);
      const inputs = this.listInputNodes(dependent, isOpaque ? "reference" : edgeKind);
      const bindings = dependent.declaration.kind === "variable" ? inputs.flatMap(listBindingNodes) : [];
      for (const edge of [...inputs, ...bindings].flatMap((input) => listEdges(input, edgeKind))) {
        const address = addressOf(edge.to);
        const reversedEdges = reverseIndex.get(address) ?? [];
        reversedEdges.push({ ...edge, to: dependent });
        reverseIndex.set(address, reversedEdges);
      }
    }
    this.#reverseIndexes.set(edgeKind, reverseIndex);
    return reverseIndex;
  }
}

const graphCache = new WeakMap<ModuleNode, Map<VariableAssignments | undefined, DependencyGraph>>();

/**
 * Returns the memoized graph of the tree that contains `node`.
 *
 * @param assignments the `assignments` of a `RootSource`. Without them, the graph has no nodes in var files.
 */
export function getDependencyGraph(node: ModuleNode, assignments?: VariableAssignments): DependencyGraph {
  if (node.parent) return getDependencyGraph(node.parent.node, assignments);
  const graphs = graphCache.get(node) ?? new Map<VariableAssignments | undefined, DependencyGraph>();
  const graph = graphs.get(assignments) ?? new DependencyGraph(node, assignments);
  graphCache.set(node, graphs.set(assignments, graph));
  return graph;
}

/** Returns the declarations that `paths` reach, each once, in the order of `paths`. */
export function listTargets(paths: readonly DependencyPath[]): Located[] {
  const visited = new VisitedSet<Declaration>();
  return paths.map(({ to }) => to).filter(({ node, declaration }) => visited.add(node, declaration));
}

/** Returns `path` and each of its prefixes, from the declaration that was reached back to the start. */
export function listPathSteps(path: DependencyPath | undefined): DependencyPath[] {
  const steps: DependencyPath[] = [];
  for (let step = path; step; step = step.previous) steps.push(step);
  return steps;
}
