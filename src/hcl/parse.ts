import { Cursor, trimmed } from "./cursor.ts";
import { readExpression } from "./expression.ts";
import { ParseError, type Range, type SourceFile } from "./source.ts";
import type { Attribute, Block, Body, Document, Expression } from "./syntax.ts";
import { readBareTemplate, readQuoted } from "./template.ts";

export const MAX_FILE_LENGTH = 8 * 1024 * 1024;

export function refuseIfTooLarge(file: SourceFile): void {
  if (file.text.length <= MAX_FILE_LENGTH) return;
  const message = `This file is larger than ${MAX_FILE_LENGTH / 1024 / 1024} MiB. Split it into smaller files.`;
  throw new ParseError(message, { file, start: 0, end: 0 }, "limit");
}

function open(file: SourceFile, start?: number, end?: number): Cursor {
  refuseIfTooLarge(file);
  return new Cursor(file, start, end);
}

/** A file in HCL's native syntax. Like the other parsers here, it throws a `ParseError` at the first fault. */
export function parseDocument(file: SourceFile): Document {
  const cursor = open(file);
  return { ...readBody(cursor, ""), comments: cursor.comments };
}

/** A file that holds one expression, or that part of a file which does. */
export function parseExpression(file: SourceFile, within?: Omit<Range, "file">): Expression {
  const cursor = open(file, within?.start, within?.end);
  cursor.skipsNewlines = true;
  const expression = readExpression(cursor);
  if (cursor.peek() !== "") cursor.fail("Expected the end of the expression");
  return expression;
}

/** A file as `templatefile` reads it, or a part of a file in the same syntax. */
export function parseTemplate(file: SourceFile, within?: Omit<Range, "file">): Expression {
  return readBareTemplate(open(file, within?.start, within?.end));
}

function readBody(cursor: Cursor, close: "" | "}"): Body {
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  const names = new Set<string>();
  while (cursor.peekPastLines() !== close) {
    const start = cursor.at;
    const name = cursor.identifier(start < cursor.limit ? "an argument or a block" : '"}" to close the block');
    if (cursor.peek() !== "=") blocks.push(readBlock(cursor, name, start));
    else if (names.has(name)) cursor.fail(`The argument "${name}" is set twice`, start);
    else {
      names.add(name);
      attributes.push(readAttribute(cursor, name, start));
    }
    const next = cursor.peek();
    if (next !== "\n" && next !== "") cursor.fail("Expected a new line after an argument or a block");
  }
  return { attributes: trimmed(attributes), blocks: trimmed(blocks) };
}

function readAttribute(cursor: Cursor, name: string, start: number): Attribute {
  cursor.expect("=", "after the name of an argument");
  const value = readExpression(cursor);
  return { file: cursor.file, start, end: value.end, name, value };
}

function readLabel(cursor: Cursor): string {
  if (cursor.peek() !== '"') return cursor.identifier('"=" for an argument, or "{" for a block');
  const label = readQuoted(cursor);
  return label.kind === "literal" ? String(label.value) : cursor.fail("A label cannot be a template", label.start);
}

function readBlock(cursor: Cursor, type: string, start: number): Block {
  const labels: string[] = [];
  while (!cursor.accept("{")) labels.push(readLabel(cursor));
  const { attributes, blocks } = cursor.nested(false, readBlockBody);
  cursor.expect("}", "to close the block");
  return { file: cursor.file, start, end: cursor.tokenEnd, type, labels: trimmed(labels), attributes, blocks };
}

/** A block on one line holds at most one argument. */
function readBlockBody(cursor: Cursor): Body {
  const next = cursor.peek();
  if (next === "\n" || next === "}") return readBody(cursor, "}");
  const start = cursor.at;
  return { attributes: [readAttribute(cursor, cursor.identifier("an argument"), start)], blocks: [] };
}
