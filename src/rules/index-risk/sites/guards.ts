import { contains } from "../../../hcl/source.ts";
import type { Body, Expression } from "../../../hcl/syntax.ts";
import { attributeOf, childrenOf } from "../../../hcl/walk.ts";

function guardsWithin(node: Expression, lookup: Expression): Expression[] {
  const holder = node === lookup ? undefined : childrenOf(node).find((child) => contains(child, lookup));
  if (!holder) return [];
  const own = node.kind === "conditional" ? [node.condition] : node.kind === "for" ? [node, node.filter ?? node] : [];
  return [...own.filter((guard) => guard !== holder), ...guardsWithin(holder, lookup)];
}

/** What may stop the engine from evaluating a lookup: the conditions and the loops around it. */
export function guardsOf(lookup: Expression, body: Body): Expression[] {
  const block = body.blocks.find((each) => contains(each, lookup));
  const attribute = body.attributes.find((each) => contains(each, lookup));
  if (!block) return attribute ? guardsWithin(attribute.value, lookup) : [];
  const loop = block.type === "dynamic" ? attributeOf(block, "for_each")?.value : undefined;
  return [...(loop ? [loop] : []), ...guardsOf(lookup, block)];
}
