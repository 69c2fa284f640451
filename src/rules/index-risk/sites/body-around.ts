import { contains, type Range } from "../../../hcl/source.ts";
import type { Body, Expression } from "../../../hcl/syntax.ts";

/** A body with only the arguments that hold some lookups, and the `dynamic` blocks around those. */
export function bodyAround(lookups: readonly Expression[], { attributes, blocks }: Body, isDynamic = false): Body {
  const holdsLookup = (range: Range): boolean => lookups.some((lookup) => contains(range, lookup));
  return {
    attributes: isDynamic ? attributes : attributes.filter(holdsLookup),
    blocks: blocks
      .filter((block) => isDynamic || holdsLookup(block))
      .map((block) => ({ ...block, ...bodyAround(lookups, block, block.type === "dynamic") })),
  };
}
