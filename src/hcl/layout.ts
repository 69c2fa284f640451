// Where comments and whitespace are, for code that locates a change or edits text.
import { Cursor } from "./cursor.ts";
import { parseDocument } from "./parse.ts";
import { ParseError, type Range, type SourceFile } from "./source.ts";
import type { Body, Document } from "./syntax.ts";
import { walk } from "./walk.ts";

/** Returns the offset of the first token in `range`, or its end if it has none. `range` must start between tokens. */
export function findFirstToken({ file, start, end }: Range): number {
  const cursor = new Cursor(file, start, end);
  cursor.peekPastLines();
  return cursor.at;
}

/** Returns `undefined` if `file` is not valid in the native syntax, as with JSON. */
function parseIfValid(file: SourceFile): Document | undefined {
  try {
    return parseDocument(file);
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

const commentCache = new WeakMap<SourceFile, readonly Range[]>();

/** Returns the comments of `file` in order. A file that is not valid in the native syntax has none. */
export function listComments(file: SourceFile): readonly Range[] {
  const comments = commentCache.get(file) ?? parseIfValid(file)?.comments ?? [];
  commentCache.set(file, comments);
  return comments;
}

const maskedTextCache = new WeakMap<SourceFile, string>();

/** Returns the text of `range` with a space for each character of a comment, including its line ends. */
export function maskComments({ file, start, end }: Range): string {
  let masked = maskedTextCache.get(file);
  if (masked === undefined) {
    const comments = listComments(file);
    const segments = comments.map(
      (comment, index) =>
        file.text.slice(comments[index - 1]?.end ?? 0, comment.start) + " ".repeat(comment.end - comment.start),
    );
    masked = segments.join("") + file.text.slice(comments.at(-1)?.end ?? 0);
    maskedTextCache.set(file, masked);
  }
  return masked.slice(start, end);
}

/** A run of word characters, or one other character that is not whitespace. */
export interface Word {
  readonly text: string;
  readonly start: number;
}

/** Splits `range` into words, without its comments. Strings are split too, as a heredoc spans many lines. */
export const listWords = (range: Range): Word[] =>
  Array.from(maskComments(range).matchAll(/[\w-]+|\S/g), ({ 0: text, index }) => ({
    text,
    start: range.start + index,
  }));

/** Adds to `offsets` the start of each argument, block and collection item in `body`, and of their closing brackets. */
function collectLineStarts({ attributes, blocks }: Body, offsets: Set<number>): void {
  for (const { start, value } of attributes) {
    offsets.add(start);
    walk(value, (node) => {
      if (node.kind !== "tuple" && node.kind !== "object") return;
      for (const item of node.items) offsets.add("kind" in item ? item.start : item.key.start);
      offsets.add(node.end - 1);
    });
  }
  for (const block of blocks) {
    offsets.add(block.start).add(block.end - 1);
    collectLineStarts(block, offsets);
  }
}

/** A line as it would be if each argument, block header, collection item and closing bracket had its own. */
export interface LogicalLine extends Range {
  /** Its words, without commas. */
  readonly words: readonly string[];
}

/** Splits `file` into lines that depend on no comment or whitespace. Other syntaxes are split at their line ends. */
export function listLogicalLines(file: SourceFile): LogicalLine[] {
  const document = parseIfValid(file);
  const lineStarts = new Set<number>();
  if (document) collectLineStarts(document, lineStarts);
  const lines: { file: SourceFile; start: number; end: number; words: string[] }[] = [];
  for (const { text, start } of listWords({ file, start: 0, end: file.text.length })) {
    const line = lines.at(-1);
    const end = start + text.length;
    if (!line || (document ? lineStarts.has(start) : file.lineAt(start) > file.lineAt(line.start))) {
      lines.push({ file, start, end, words: [text] });
    } else {
      line.end = end;
      if (text !== ",") line.words.push(text);
    }
  }
  return lines;
}
