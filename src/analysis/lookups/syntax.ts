import { findFirstToken } from "../../hcl/layout.ts";
import type { Range } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";

const LOOKS_INTO_LAST = new Set(["zipmap", "coalescelist", "regex"]);

/** The expression that a lookup looks into. */
export function collectionOf(node: Expression): Expression {
  if (node.kind === "attribute") return node.object;
  if (node.kind === "index") return node.collection;
  if (node.kind !== "call" || node.name === "try") return node;
  return node.args.at(LOOKS_INTO_LAST.has(node.name) ? -1 : 0) ?? node;
}

/** The index or key of a lookup that is written as an expression. */
export const keyOf = (node: Expression): Expression | undefined =>
  node.kind === "index" ? node.key : node.kind === "call" ? node.args[1] : undefined;

/** Where the engines point: at the step alone, or at the call. */
export function stepOf(node: Expression): Range {
  const after = node.kind === "call" ? node.start : collectionOf(node).end;
  const start = findFirstToken({ file: node.file, start: after, end: node.end });
  return start < node.end && start >= node.start ? { file: node.file, start, end: node.end } : node;
}
