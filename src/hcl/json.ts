import { type Node, parseTree, printParseErrorCode, type ParseError as JsonError, visit } from "jsonc-parser";
import { MAX_NESTING } from "./cursor.ts";
import { parseExpression, parseTemplate, refuseIfTooLarge } from "./parse.ts";
import { ParseError, type Range, SourceFile } from "./source.ts";
import type { Attribute, Block, Body, Document, Expression } from "./syntax.ts";
import { relocate } from "./walk.ts";

/** JSON does not show what is a block, or how a string is meant, so the caller says. */
export interface JsonSchema {
  /** The labels and the body of a block type, or nothing if the name is an argument. */
  block(name: string): { readonly labels: number; readonly body: JsonSchema } | undefined;
  strings(argument: string): "literal" | "template" | "expression";
}

interface Property {
  readonly name: string;
  readonly key: Node;
  readonly value: Node;
}

const rangeOf = (file: SourceFile, node: Node): Range => ({ file, start: node.offset, end: node.offset + node.length });

const propertiesOf = (node: Node): Property[] =>
  node.type === "array"
    ? (node.children ?? []).flatMap(propertiesOf)
    : (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
        key && value ? [{ name: String(key.value), key, value }] : [],
      );

function refuseIfTooDeep(file: SourceFile): void {
  let depth = 0;
  const enter = (start: number): void => {
    if (++depth <= MAX_NESTING) return;
    throw new ParseError(`This nests more than ${MAX_NESTING} levels deep.`, { file, start, end: start }, "limit");
  };
  const leave = (): number => depth--;
  visit(file.text, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave });
}

/** A file in HCL's JSON syntax, as the same tree that the native syntax gives. */
export function parseJsonDocument(file: SourceFile, schema: JsonSchema): Document {
  refuseIfTooLarge(file);
  refuseIfTooDeep(file);
  const errors: JsonError[] = [];
  const root = parseTree(file.text, errors, { disallowComments: true });
  const [error] = errors;
  if (error || !root) {
    const start = error?.offset ?? 0;
    const cause = error ? printParseErrorCode(error.error) : "ValueExpected";
    throw new ParseError(`This is not valid JSON (${cause}).`, { file, start, end: start });
  }
  if (root.type !== "object" && root.type !== "array") {
    throw new ParseError("Expected a JSON object.", rangeOf(file, root));
  }
  return { ...readBody(file, root, schema), comments: [] };
}

function readBody(file: SourceFile, node: Node, schema: JsonSchema): Body {
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  for (const { name, key, value } of propertiesOf(node)) {
    if (name === "//") continue;
    const block = schema.block(name);
    if (!block) {
      const expression = readValue(file, value, schema.strings(name));
      attributes.push({ file, start: key.offset, end: expression.end, name, value: expression });
      continue;
    }
    const collect = (content: Node, labels: readonly string[], start: number): void => {
      if (content.type === "array") for (const item of content.children ?? []) collect(item, labels, item.offset);
      else if (labels.length < block.labels) {
        for (const inner of propertiesOf(content)) collect(inner.value, [...labels, inner.name], inner.key.offset);
      } else if (content.type !== "null") {
        blocks.push({ ...rangeOf(file, content), start, type: name, labels, ...readBody(file, content, block.body) });
      }
    };
    collect(value, [], key.offset);
  }
  return { attributes, blocks };
}

function readValue(file: SourceFile, node: Node, strings: ReturnType<JsonSchema["strings"]>): Expression {
  const range = rangeOf(file, node);
  if (node.type === "array") {
    return { kind: "tuple", ...range, items: (node.children ?? []).map((item) => readValue(file, item, strings)) };
  }
  if (node.type === "object") {
    const items = propertiesOf(node).map(({ key, value }) => ({
      key: readValue(file, key, strings === "literal" ? strings : "template"),
      value: readValue(file, value, strings),
    }));
    return { kind: "object", ...range, items };
  }
  const value: unknown = node.value;
  if (typeof value === "number" || typeof value === "boolean") return { kind: "literal", ...range, value };
  if (typeof value !== "string") return { kind: "literal", ...range, value: null };
  if (strings === "literal" || (strings === "template" && !/[$%]\{/.test(value)))
    return { kind: "literal", ...range, value };
  return readString(range, value, strings === "template" ? parseTemplate : parseExpression);
}

function readString(range: Range, value: string, parse: typeof parseTemplate): Expression {
  const inside = { start: range.start + 1, end: range.end - 1 };
  if (value.length === inside.end - inside.start) return { ...parse(range.file, inside), ...range };
  // Escapes shift the offsets, so every node of such a string gets the range of the whole.
  try {
    return relocate(parse(new SourceFile(range.file.path, value)), range);
  } catch (error) {
    throw error instanceof ParseError ? new ParseError(error.message, range, error.kind) : error;
  }
}
