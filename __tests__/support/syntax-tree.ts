import { ParseError, SourceFile } from "../../src/hcl/source.ts";
import type { Body, Expression } from "../../src/hcl/syntax.ts";
import { childrenOf } from "../../src/hcl/walk.ts";

export const source = (text: string, path = "main.tf") => new SourceFile(path, text);

/** A tree on one line, with its grouping spelled out: `(+ a (* b c))`. */
export function shapeOf(node: Expression): string {
  const list = (head: string) => `(${[head, ...childrenOf(node).map(shapeOf)].join(" ")})`;
  switch (node.kind) {
    case "literal":
      return JSON.stringify(node.value);
    case "name":
      return node.name;
    case "item":
      return "_";
    case "attribute":
      return list(`.${node.name}`);
    case "call":
      return list(node.name + (node.expandsLast ? "..." : ""));
    case "unary":
    case "binary":
      return list(node.operator);
    case "for":
      return list(`for${node.groups ? "..." : ""} ${[node.keyName, node.valueName].filter(Boolean).join(",")}`);
    default:
      return list(node.kind);
  }
}

export const outlineOf = ({ attributes, blocks }: Body): string =>
  [
    ...attributes.map(({ name, value }) => `${name}=${shapeOf(value)}`),
    ...blocks.map((block) => `${[block.type, ...block.labels].join(" ")} {${outlineOf(block)}}`),
  ].join("; ");

export function parseErrorOf(parse: () => unknown): ParseError {
  try {
    parse();
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
  throw new Error("It parsed.");
}
