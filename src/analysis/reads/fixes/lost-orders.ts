import {
  collectUpstreamAddresses,
  type DependencyPath,
  getDependencyGraph,
  listTargets,
} from "../../../modules/dependency-graph.ts";
import { listDeclarationNodes, omitDependsOn } from "../../../modules/graph-nodes.ts";
import type { Resource } from "../../../modules/module.ts";
import { addressOf, type Located } from "../../../modules/tree.ts";
import type { PlannedRoot } from "../../planned-root.ts";
import type { DeferralCause, Dependency } from "../causes.ts";
import { deferralOf } from "../deferral.ts";

// A `depends_on` that defers a read also orders resources: those of its module, or those that use the read.

/** A resource that is no longer applied after another, once some entries of a `depends_on` are gone. */
export interface LostOrder {
  readonly user: Located<Resource>;
  readonly dependency: Located<Resource>;
}

/** Whether a first apply may well fail without an order: a provisioner is part of it, or a grant, an API or a sleep. */
export const mayBeNeeded = (root: PlannedRoot, { user, dependency }: LostOrder): boolean =>
  [user, dependency].some(({ declaration }) => declaration.provisioners.length > 0) ||
  root.readKnowledge.relates(user.declaration.type, "enabledBy", dependency.declaration.type);

/** @param collectUpstream the blocks that a resource is still applied after, by its own references */
export function ordersLostWithout(
  root: PlannedRoot,
  { dependencies }: DeferralCause,
  dropped: readonly Dependency[],
  users: readonly Located<Resource>[],
  collectUpstream: (user: Located) => ReadonlySet<string> = collectUpstreamAddresses,
): LostOrder[] {
  const { causes } = deferralOf(root);
  const kept = new Set(causes.resourcesBehind(dependencies.filter((each) => !dropped.includes(each))).map(addressOf));
  const awaited = causes.resourcesBehind(dropped).flatMap(({ node, declaration }) => {
    const resource = declaration.kind === "resource" ? { node, declaration } : undefined;
    return resource && !kept.has(addressOf(resource)) && root.changesOf(resource).length > 0 ? [resource] : [];
  });
  return users.flatMap((user) => {
    const upstream = collectUpstream(user);
    return awaited.filter((each) => !upstream.has(addressOf(each))).map((dependency) => ({ user, dependency }));
  });
}

/** The resources that take a value from a read, with no other resource in between. */
function listUsers(root: PlannedRoot, read: Located): Located<Resource>[] {
  const stopAt = ({ to: { declaration } }: DependencyPath): boolean =>
    declaration.kind === "resource" && declaration.mode !== "data";
  const paths = getDependencyGraph(root.tree).findDownstream(read, { edges: "reference", stopAt });
  const addresses = new Set(listTargets(paths).map(addressOf));
  return root.resources("managed").filter((resource) => addresses.has(addressOf(resource)));
}

/** The orders that only some entries of a read's own `depends_on` give to the resources that use the read. */
export function ordersLostThroughRead(
  root: PlannedRoot,
  cause: DeferralCause,
  dropped: readonly Dependency[],
): LostOrder[] {
  const read = cause.owner;
  const graph = getDependencyGraph(root.tree);
  const readArguments = omitDependsOn(listDeclarationNodes(read));
  const stopAt = ({ to }: DependencyPath): boolean => addressOf(to) === addressOf(read);
  const collectUpstream = (user: Located): Set<string> =>
    new Set(graph.findUpstreamDeclarations([user, ...readArguments], { edges: "reference", stopAt }).map(addressOf));
  return ordersLostWithout(root, cause, dropped, listUsers(root, read), collectUpstream);
}
