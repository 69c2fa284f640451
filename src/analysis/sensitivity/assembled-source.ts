// The rules see a Terragrunt unit's module as the repository has it. Sensitivity depends on what the engine loads.
import type { SearchStart } from "../../modules/dependency-graph.ts";
import { type GraphNode, listDeclarationNodes } from "../../modules/graph-nodes.ts";
import { ancestry, type Located, type ModuleNode, nodeAt } from "../../modules/tree.ts";
import type { RootSource } from "../../roots/root-source.ts";

/** Returns the `assembled` form of `source` if it has one. An input that is secret in either form is secret. */
export function getAssembledSource(source: RootSource): RootSource {
  const { assembled } = source;
  if (!assembled) return source;
  const secretInputs = [...assembled.inputs].filter(([, { secret }]) => secret);
  return { ...assembled, inputs: new Map([...assembled.inputs, ...source.inputs, ...secretInputs]) };
}

/** Maps `start`, which may belong to another form of the root module, to `tree`. Adds the arguments that override it. */
export function mapToTree(start: SearchStart, tree: ModuleNode): (GraphNode | Located)[] {
  return [start].flat().flatMap((item): (GraphNode | Located)[] => {
    const calls = ancestry(item.node).flatMap(({ parent }) => parent?.call ?? []);
    const node = nodeAt(tree, calls);
    if (!node || node === item.node) return [item];
    const declaration = node.module.declarations.get("declaration" in item ? item.declaration.id : item.owner);
    if ("declaration" in item) return [declaration ? { node, declaration } : item];
    return [{ ...item, node }, ...(declaration ? listDeclarationNodes({ node, declaration }, [item.name]) : [])];
  });
}
