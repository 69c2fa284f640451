import { getDependencyGraph } from "../modules/dependency-graph.ts";
import { listArgumentNodes } from "../modules/graph-nodes.ts";
import { providersIn } from "../modules/provider-blocks.ts";
import { isRootVariable, type ModuleNode } from "../modules/tree.ts";

/** What decides where a root's providers look for their objects. Default tags do not. */
export interface ProviderSources {
  /** A resource or a data source does. */
  readonly includeResource: boolean;
  /** The names of the root's variables that do. */
  readonly variables: readonly string[];
}

export function providerSourcesOf(tree: ModuleNode): ProviderSources {
  const start = providersIn(tree).flatMap(({ node, block }) => {
    const blocks = block.blocks.filter(({ type }) => type !== "default_tags");
    return listArgumentNodes(node, "provider", { attributes: block.attributes, blocks });
  });
  const sources = getDependencyGraph(tree).findUpstreamDeclarations(start, { edges: "reference" });
  return {
    includeResource: sources.some(({ declaration }) => declaration.kind === "resource"),
    variables: sources.filter(isRootVariable).map(({ declaration }) => declaration.name),
  };
}
