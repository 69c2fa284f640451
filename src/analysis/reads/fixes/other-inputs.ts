import type { Change } from "../../../engine/plan.ts";
import { usesName } from "../../../hcl/queries.ts";
import type { Syntax } from "../../../hcl/syntax.ts";
import { attributeOf } from "../../../hcl/walk.ts";
import { type DependencyPath, getDependencyGraph, reachesManagedResource } from "../../../modules/dependency-graph.ts";
import {
  createExpressionNodes,
  createReferenceNodes,
  type GraphNode,
  listDeclarationNodes,
  omitDependsOn,
} from "../../../modules/graph-nodes.ts";
import { referencesOf } from "../../../modules/declaration-references.ts";
import { isManaged, type Module, type Resource } from "../../../modules/module.ts";
import { ancestry, type Located, type ModuleNode } from "../../../modules/tree.ts";
import type { PlannedRoot } from "../../planned-root.ts";
import { deferralOf } from "../deferral.ts";
import { effectOf } from "../effect.ts";
import { isConstant, type Query } from "../query-matching.ts";
import type { Assumption, NeedAssumption } from "./deferral-fix.ts";

// A plan shows that a wait is needless with its own inputs. Another workspace or var file may be the one that needs it.

const namesWorkspace = (syntax: Syntax): boolean => usesName(syntax, "terraform.workspace", "tofu.workspace");

/** @param edited its variables count too, as a caller that is not planned may pass anything */
function reachesInput(module: ModuleNode, start: readonly GraphNode[], edited: Module): boolean {
  const stopAt = (path: DependencyPath): boolean => path.ordersOnly || reachesManagedResource(path);
  const upstream = getDependencyGraph(module).findUpstreamDeclarations(omitDependsOn(start), {
    edges: "reference",
    stopAt,
  });
  return upstream.some(({ node, declaration }) => {
    if (declaration.kind !== "variable") return !isManaged(declaration) && namesWorkspace(declaration.syntax);
    const passed = node.parent && attributeOf(node.parent.call.arguments, declaration.name);
    return !node.parent || node.module === edited || (passed !== undefined && namesWorkspace(passed));
  });
}

/** Whether inputs decide which instances a block has, through its own `count` or that of a module call around it. */
function instancesVary({ node, declaration }: Located<Resource>, edited: Module): boolean {
  const calls = ancestry(node).flatMap(({ parent }) => (parent ? { node: parent.node, declaration: parent.call } : []));
  return [{ node, declaration }, ...calls].some(({ node: holder, declaration: { count, forEach, enabled } }) => {
    return [count, forEach, enabled].some(
      (argument) =>
        argument !== undefined &&
        (namesWorkspace(argument) || reachesInput(holder, createExpressionNodes(holder, argument.value), edited)),
    );
  });
}

const varies = (block: Located<Resource>, edited: Module): boolean =>
  namesWorkspace(block.declaration.syntax) ||
  reachesInput(block.node, listDeclarationNodes(block), edited) ||
  instancesVary(block, edited);

/** Whether making a resource can alter a read, by their types alone. */
function mayAlter(query: Query, resource: Resource): boolean {
  const created: Change = {
    address: { module: [], mode: "managed", type: resource.type, name: resource.name, key: undefined },
    id: resource.id,
    previousId: resource.id,
    action: "create",
    createsFirst: false,
    forgetsOldObject: false,
    imports: false,
    isDeposed: false,
    reason: undefined,
    before: {},
    after: {},
    unknown: true,
    beforeSensitive: false,
    afterSensitive: false,
    replacePaths: undefined,
  };
  return effectOf({ ...query, result: {} }, created, { block: resource }) !== undefined;
}

function needVaries(root: PlannedRoot, { read, cause, dependency, keeps }: NeedAssumption): boolean {
  const { causes } = deferralOf(root);
  const edited = cause.owner.node.module;
  const query = { type: read.type, arguments: {}, knowledge: root.readKnowledge };
  if (keeps === "value" || isConstant(query)) return false;
  const blocks = root.resources("data").filter(({ declaration }) => declaration === read);
  const mayBeNeeded = (resource: Resource): boolean =>
    mayAlter(query, resource) ||
    (keeps === "nothing" && query.knowledge.relates(read.type, "enabledBy", resource.type));
  const owners = root.declarations.filter(({ declaration }) => declaration === cause.owner.declaration);
  const references = [dependency.reference];
  // With `depends_on = [var.after]`, each caller chooses what is waited for.
  const isChosenByCaller = owners.some(({ node }) =>
    getDependencyGraph(node)
      .findUpstream(createReferenceNodes(node, references), {
        edges: "reference",
        stopAt: ({ to }) => to.declaration.kind !== "local",
      })
      .some(({ to }) => to.declaration.kind === "variable" && to.node.parent !== undefined),
  );
  const behind = causes
    .resourcesBehind(owners.flatMap(({ node }) => references.map((reference) => causes.dependencyOf(node, reference))))
    .flatMap(({ node, declaration }) => (declaration.kind === "resource" ? { node, declaration } : []));
  return (
    isChosenByCaller ||
    blocks.some((block) =>
      behind.some(
        (resource) => mayBeNeeded(resource.declaration) && (varies(block, edited) || varies(resource, edited)),
      ),
    )
  );
}

function objectVaries(root: PlannedRoot, { read, replacement }: Extract<Assumption, { kind: "same-object" }>): boolean {
  const id = replacement.replace(/\[.*/s, "");
  const blocks = root.resources("data").filter(({ declaration }) => declaration === read);
  return blocks.some((block) => {
    const { node } = block;
    const declaration = node.module.declarations.get(id);
    if (declaration?.kind !== "resource") return true;
    // A read that refers to the resource finds it, whatever the resource's arguments are.
    const followsResource = referencesOf(read).some((each) => each.id === id && each.argument !== read.dependsOn);
    return varies(block, node.module) || (followsResource ? instancesVary : varies)({ node, declaration }, node.module);
  });
}

/** Whether what a fix assumes of a root could be false with other variables, or in another workspace. */
export const assumesInputs = (assumptions: readonly Assumption[], root: PlannedRoot): boolean =>
  assumptions.some((each) => (each.kind === "same-object" ? objectVaries(root, each) : needVaries(root, each)));
