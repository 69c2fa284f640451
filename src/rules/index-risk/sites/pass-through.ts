import { isLookupCall } from "../../../eval/call.ts";
import type { Body, Expression } from "../../../hcl/syntax.ts";
import { childrenOf } from "../../../hcl/walk.ts";

/**
 * The operands that only flow into the result of `node`: they are no condition, and no collection or key of a lookup.
 */
function passedOn(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "conditional":
      return [node.whenTrue, node.whenFalse];
    case "for":
      return [node.value];
    case "call":
      if (node.name === "lookup") return node.args.slice(2);
      return isLookupCall(node) || node.name === "templatefile" ? [] : node.args;
    case "group":
    case "template":
    case "join":
    case "tuple":
    case "object":
      return childrenOf(node);
    default:
      return [];
  }
}

/**
 * The expressions whose values only pass through to an argument, so that no lookup in the body depends on them. In
 * `name = each.value.name`, no value of the attribute `name` can break a lookup, so the search need not vary it.
 */
export function passThroughExpressionsOf(...bodies: readonly Body[]): Set<Expression> {
  const expressions = new Set<Expression>();
  const visit = ({ attributes, blocks }: Body, isDynamic: boolean): void => {
    if (!isDynamic) for (const { value } of attributes) expressions.add(value);
    for (const block of blocks) visit(block, block.type === "dynamic");
  };
  for (const body of bodies) visit(body, false);
  for (const node of expressions) for (const part of passedOn(node)) expressions.add(part);
  return expressions;
}
