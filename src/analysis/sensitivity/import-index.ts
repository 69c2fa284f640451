import { attributeOf, wordOf } from "../../hcl/walk.ts";
import { type GraphNode, listArgumentNodes } from "../../modules/graph-nodes.ts";
import { chainOf } from "../../modules/references.ts";
import { type ModuleNode, subtree } from "../../modules/tree.ts";
import { groupBy } from "../../report/group.ts";
import type { Block } from "../../hcl/syntax.ts";

const IDENTIFYING_ARGUMENTS = ["id", "identity", "for_each"];

/** Returns the address in the `to` of `block` without instance keys, or `undefined` if `to` is no resource address. */
function findTargetAddress(node: ModuleNode, block: Block): string | undefined {
  const target = attributeOf(block, "to")?.value;
  const chain = target ? chainOf(target) : [];
  const names = chain.flatMap((step) => (step.kind === "attribute" ? step.name : (wordOf(step) ?? [])));
  return names.length < 2 ? undefined : node.prefix + names.join(".");
}

/** The arguments that identify the objects which the `import` blocks of one revision import. */
export class ImportIndex {
  readonly allNodes: readonly GraphNode[];
  readonly #nodesByTarget: ReadonlyMap<string | undefined, readonly GraphNode[]>;

  constructor(tree: ModuleNode) {
    const imports = subtree(tree).flatMap((node) =>
      node.module.otherBlocks
        .filter(({ type }) => type === "import")
        .map((block) => ({
          target: findTargetAddress(node, block),
          nodes: IDENTIFYING_ARGUMENTS.flatMap((name) => listArgumentNodes(node, block.type, block, name)),
        })),
    );
    this.allNodes = imports.flatMap(({ nodes }) => nodes);
    this.#nodesByTarget = new Map(
      [...groupBy(imports, ({ target }) => target)].map(([target, group]) => [
        target,
        group.flatMap(({ nodes }) => nodes),
      ]),
    );
  }

  /** Lists the arguments of each block that imports into `blockAddress`, or whose target cannot be determined. */
  listNodes(blockAddress: string): GraphNode[] {
    return [blockAddress, undefined].flatMap((target) => this.#nodesByTarget.get(target) ?? []);
  }
}
