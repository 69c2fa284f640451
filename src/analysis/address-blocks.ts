import { serializeSyntax } from "../hcl/serialize.ts";
import { spell } from "../hcl/spelling.ts";
import type { Block, Expression } from "../hcl/syntax.ts";
import { attributeOf } from "../hcl/walk.ts";
import { type Address, formatAddress } from "../modules/address.ts";
import { chainOf } from "../modules/references.ts";
import { type ModuleNode, subtree } from "../modules/tree.ts";
import { groupBy } from "../report/group.ts";
import { blockAt, levelsOf } from "./changes/setting.ts";

type BlockType = "moved" | "import" | "removed";

/** `module.a["x"].aws_eip.nat[0]` as `module.a.aws_eip.nat`. */
export const spellWithoutKeys = (address: Expression): string =>
  chainOf(address)
    .flatMap((step) => (step.kind === "name" || step.kind === "attribute" ? [step.name] : []))
    .join(".");

/** A block that names instances by their address. */
export interface AddressBlock {
  readonly node: ModuleNode;
  readonly block: Block;
  /** The other side of the pull request has no such block. */
  readonly isOnlyHere: boolean;
}

/** The two addresses of a `moved` block. An `import` block has only `to`, and a `removed` block only `from`. */
export const endsOf = (block: Block): Record<"from" | "to", Expression | undefined> => ({
  from: attributeOf(block, "from")?.value,
  to: attributeOf(block, "to")?.value,
});

function blocksIn(tree: ModuleNode): { node: ModuleNode; block: Block; identity: string }[] {
  return subtree(tree).flatMap((node) =>
    node.module.otherBlocks
      .filter((block) => Object.values(endsOf(block)).some(Boolean))
      .map((block) => ({
        node,
        block,
        identity: [
          node.parent ? node.module.folder : "",
          block.type,
          ...Object.values(endsOf(block)).map((end) => end && spell(end)),
        ].join(" "),
      })),
  );
}

/** The `moved`, `import` and `removed` blocks of one side of a pull request. */
export class AddressBlocks {
  readonly #byAddress: ReadonlyMap<string, readonly AddressBlock[]>;

  constructor(tree: ModuleNode, otherSide = tree) {
    const others = new Set(blocksIn(otherSide).map(({ identity }) => identity));
    const entries = blocksIn(tree).flatMap(({ node, block, identity }) =>
      (["from", "to"] as const).flatMap((end) => {
        const address = endsOf(block)[end];
        const spellings = address
          ? [node.prefix + spellWithoutKeys(address), `exactly ${node.prefix}${serializeSyntax(address)}`]
          : [];
        const isOnlyHere = !node.downloaded && !others.has(identity);
        return spellings.map((text) => ({ node, block, isOnlyHere, key: `${block.type} ${end} ${text}` }));
      }),
    );
    this.#byAddress = groupBy(entries, ({ key }) => key);
  }

  /** The block that names an instance, or its resource, or a call around it. One that only this side has comes first. */
  naming(type: BlockType, end: "from" | "to", address: Address): AddressBlock | undefined {
    const at = (text: string): readonly AddressBlock[] | undefined => this.#byAddress.get(`${type} ${end} ${text}`);
    const found =
      at(`exactly ${formatAddress(address)}`) ??
      levelsOf(address)
        .toReversed()
        .flatMap((level) => at(blockAt(level)) ?? []);
    return found.find(({ isOnlyHere }) => isOnlyHere) ?? found[0];
  }
}
