import { type Change, isPending } from "../../engine/plan.ts";
import type { Attribute } from "../../hcl/syntax.ts";
import type { Address } from "../../modules/address.ts";
import {
  type DependencyPath,
  getDependencyGraph,
  listShortestPaths,
  listTargets,
  type PathFilter,
  reachesManagedResource,
} from "../../modules/dependency-graph.ts";
import { createReferenceNodes } from "../../modules/graph-nodes.ts";
import { referencesOf, referencesOfArgument } from "../../modules/declaration-references.ts";
import { isManaged, type ModuleCall, type Resource } from "../../modules/module.ts";
import type { BodyReference } from "../../modules/references.ts";
import { addressOf, ancestry, declarationsIn, type Located, type ModuleNode } from "../../modules/tree.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { PendingChanges } from "./pending-changes.ts";

/**
 * One reference of a `DeferralCause`, such as an entry of `depends_on`, with the pending changes behind the reference.
 */
export interface Dependency {
  readonly reference: BodyReference;
  /** The managed resources that the reference stands for, each with the chain of references that leads there. */
  readonly resources: readonly DependencyPath[];
  readonly changes: readonly Change[];
}

/**
 * An argument that makes the engine defer reads until apply, while a resource behind the argument has a pending
 * change.
 *
 * ```hcl
 * module "app" { depends_on = [aws_vpc.main] }   # depends_on: defers every read in the module
 * data "aws_vpc" "a" { id = aws_vpc.main.id }    # reference: defers the read although the id is known
 * ```
 */
export interface DeferralCause {
  /** A `condition` is any reference, however indirect, of a data source that has a precondition or a postcondition. */
  readonly kind: "depends_on" | "reference" | "condition";
  /** The data source or the module call that has the argument. */
  readonly owner: Located<Resource | ModuleCall>;
  readonly argument: Attribute;
  readonly dependencies: readonly Dependency[];
  /** The pending changes of all the dependencies. */
  readonly changes: readonly Change[];
}

const deferralCause = (
  kind: DeferralCause["kind"],
  owner: DeferralCause["owner"],
  argument: Attribute,
  dependencies: readonly Dependency[],
): DeferralCause => ({
  kind,
  owner,
  argument,
  dependencies,
  changes: [...new Set(dependencies.flatMap(({ changes }) => changes))],
});

/** The module calls that lead to a module, the outermost first. */
const callsAround = (node: ModuleNode): Located<ModuleCall>[] =>
  ancestry(node).flatMap(({ parent }) => (parent ? [{ node: parent.node, declaration: parent.call }] : []));

/** Returns the shortest path to each managed resource upstream of `reference`, which is written in the module `node`. */
function findManagedResources(node: ModuleNode, reference: BodyReference, stopAt?: PathFilter): DependencyPath[] {
  const start = createReferenceNodes(node, [reference]);
  const paths = getDependencyGraph(node).findUpstream(start, { edges: "reference", stopAt });
  return listShortestPaths(paths.filter(reachesManagedResource));
}

/** Finds the arguments that defer each read, by the engines' own rules. */
export class DeferralCauses {
  readonly #ofArgument = new Map<string, DeferralCause[]>();
  readonly #upstream = new Map<DeferralCause, PendingChanges>();
  readonly #pending: readonly Change[];

  constructor(private readonly root: PlannedRoot) {
    this.#pending = [...root.plan.changes.values()].filter(isPending);
  }

  /** The causes that have a pending change for this instance of a read, from the outermost module call inwards. */
  of(address: Address, read: Located<Resource>): DeferralCause[] {
    const all = [...callsAround(read.node), read].flatMap((owner) => this.#causesDeclaredBy(owner));
    // A change in `module.a[1]` does not defer a read in `module.a[0]`.
    const isInSiblingInstance = ({ address: other }: Change): boolean =>
      other.module.some((step, depth) => {
        const own = address.module[depth];
        return (
          own?.name === step.name &&
          own.key !== step.key &&
          other.module.slice(0, depth).every(({ name }, above) => address.module[above]?.name === name)
        );
      });
    return all.filter((cause) => cause.changes.some((change) => !isInSiblingInstance(change)));
  }

  /** A read's own `depends_on`, with or without pending changes. Terraform 0.12 defers such a read in every plan. */
  ownDependsOn(read: Located<Resource>): DeferralCause[] {
    return this.#causesDeclaredBy(read).filter(({ kind }) => kind === "depends_on");
  }

  /**
   * The pending changes that are applied before a cause's reads: the cause's own changes, and those upstream of them.
   */
  upstreamOf(cause: DeferralCause): PendingChanges {
    let changes = this.#upstream.get(cause);
    if (!changes) {
      const behind = this.resourcesBehind(cause.dependencies).flatMap((resource) =>
        this.root.changesOf(resource).filter(isPending),
      );
      changes = new PendingChanges([...new Set([...cause.changes, ...behind])], this.root);
      this.#upstream.set(cause, changes);
    }
    return changes;
  }

  /** The managed resources that some dependencies stand for, and every managed resource upstream of those. */
  resourcesBehind(dependencies: readonly Dependency[]): Located[] {
    const found = new Map<string, Located>();
    const graph = getDependencyGraph(this.root.tree);
    const isFound = ({ to }: DependencyPath): boolean => found.has(addressOf(to));
    for (let next = dependencies.flatMap(({ resources }) => resources); next.length > 0;) {
      const upstream = graph.findUpstream(listTargets(next), { edges: "reference", stopAt: isFound });
      const fresh = listTargets([...next, ...upstream].filter((path) => !isFound(path)));
      for (const located of fresh) found.set(addressOf(located), located);
      // Beyond `reference` edges, a `depends_on` also covers all the resources of a module that it names, and a block
      // inherits the `depends_on` of the module calls around it.
      const owners = fresh.flatMap((located) => [located, ...callsAround(located.node)]);
      next = owners
        .flatMap(({ node, declaration }) =>
          "dependsOn" in declaration
            ? referencesOfArgument(declaration.dependsOn).flatMap((reference) => this.#resourcesOf(node, reference))
            : [],
        )
        .filter((path) => !isFound(path));
    }
    return [...found.values()].filter(({ declaration }) => isManaged(declaration));
  }

  #causesDeclaredBy(owner: Located<Resource | ModuleCall>): DeferralCause[] {
    let causes = this.#ofArgument.get(addressOf(owner));
    if (causes) return causes;
    const { node, declaration } = owner;
    const { dependsOn } = declaration;
    const dependencyOf = (reference: BodyReference): Dependency => this.dependencyOf(node, reference);
    causes = dependsOn
      ? [deferralCause("depends_on", owner, dependsOn, referencesOfArgument(dependsOn).map(dependencyOf))]
      : [];
    if (declaration.kind === "resource") {
      const references = referencesOf(declaration).filter(({ argument }) => argument !== dependsOn);
      const hasCondition = (declaration.lifecycle?.blocks.length ?? 0) > 0;
      const all = hasCondition
        ? references.map((reference) => this.#transitiveDependencyOf(node, reference))
        : references.filter(({ id }) => isManaged(node.module.declarations.get(id))).map(dependencyOf);
      const dependencies = all.filter(({ changes }) => changes.length > 0);
      const kind = hasCondition ? "condition" : "reference";
      if (dependencies[0]) causes.push(deferralCause(kind, owner, dependencies[0].reference.argument, dependencies));
    }
    this.#ofArgument.set(addressOf(owner), causes);
    return causes;
  }

  /** A data source with a condition depends on every resource behind a reference, however indirectly. */
  #transitiveDependencyOf(node: ModuleNode, reference: BodyReference): Dependency {
    const resources = findManagedResources(node, reference);
    return { reference, resources, changes: resources.flatMap(({ to }) => this.root.changesOf(to).filter(isPending)) };
  }

  dependencyOf(node: ModuleNode, reference: BodyReference): Dependency {
    const resources = this.#resourcesOf(node, reference);
    const changes = resources.flatMap(({ to }) => this.root.changesOf(to).filter(isPending));
    // The destruction of a block that was removed from the named module is a pending change too.
    const prefix = `${node.prefix}${reference.id}.`;
    const removed = reference.id.startsWith("module.")
      ? this.#pending.filter(
          ({ address }) =>
            !this.root.blockOf(address) &&
            address.module
              .map(({ name }) => `module.${name}.`)
              .join("")
              .startsWith(prefix),
        )
      : [];
    return { reference, resources, changes: [...changes, ...removed] };
  }

  /** The managed resources that an entry of `depends_on` stands for. The search stops at each managed resource. */
  #resourcesOf(node: ModuleNode, reference: BodyReference): DependencyPath[] {
    const target = node.module.declarations.get(reference.id);
    const child = target?.kind === "module" ? node.children.get(target.name) : undefined;
    if (child) {
      const resources = declarationsIn(child).filter(({ declaration }) => isManaged(declaration));
      return createReferenceNodes(node, [reference]).flatMap((argument) =>
        resources.map((to) => ({ to, argument, reference, ordersOnly: true, previous: undefined })),
      );
    }
    return findManagedResources(node, reference, reachesManagedResource);
  }
}
