import { diffArrays } from "diff";
import { listComments, maskComments } from "../hcl/layout.ts";
import { lastLineOf, lineOf, ParseError, type Range, SourceFile, textOf } from "../hcl/source.ts";
import type { Block } from "../hcl/syntax.ts";
import type { Edit } from "../report/finding.ts";
import { alignComments, alignEqualsSigns } from "./alignment.ts";
import { blockGroupsOf } from "./block-groups.ts";

/** Puts `text` in the place of a range. Its line ends are `\n`, whatever the file has. */
export interface TextChange extends Range {
  readonly text: string;
}

export const replaceText = ({ file, start, end }: Range, text: string): TextChange => ({ file, start, end, text });

/** The spaces that the line of a range starts with. */
export const indentOf = (range: Range): string =>
  /^[ \t]*/.exec(range.file.text.slice(range.file.startOfLine(lineOf(range)), range.start))?.[0] ?? "";

/** Returns the block comment that the start of `line` is inside of, if any. */
function findCommentAcross(file: SourceFile, line: number): Range | undefined {
  const offset = file.startOfLine(line);
  return listComments(file).find(({ start, end }) => start < offset && offset < end);
}

/** Adds whole lines, each ending in `\n`, before the line on which a range starts. */
export function insertBefore(range: Range, text: string): TextChange {
  const { file } = range;
  const comment = findCommentAcross(file, lineOf(range));
  if (comment) return { file, start: comment.end, end: comment.end, text: `\n${text}` };
  const start = file.startOfLine(lineOf(range));
  return { file, start, end: start, text };
}

/** Adds whole lines, each ending in `\n`, after the line on which a range ends. */
export function insertAfter(range: Range, text: string): TextChange {
  const { file } = range;
  const comment = findCommentAcross(file, lastLineOf(range) + 1);
  if (comment) return insertAfter(comment, text);
  const start = file.startOfLine(lastLineOf(range) + 1);
  return { file, start, end: start, text: file.text[start - 1] === "\n" ? text : `\n${text}` };
}

/** Returns the range of `block` from its opening brace on. */
function getBodyRange(block: Block): Range {
  const headerEnd = Math.min(block.attributes[0]?.start ?? block.end, block.blocks[0]?.start ?? block.end);
  const start = block.start + maskComments({ ...block, end: headerEnd }).lastIndexOf("{");
  return { file: block.file, start, end: block.end };
}

/** Returns true if `block` has the form `name { argument = value }`, which holds at most one argument. */
export const isSingleLineBlock = (block: Block): boolean => !/^\{[ \t\r]*\n/.test(maskComments(getBodyRange(block)));

/** Adds an argument as the last one of a top-level block, set apart as `fmt` leaves it. */
export function appendArgument(syntax: Block, line: string): TextChange {
  if (!isSingleLineBlock(syntax)) return insertBefore({ ...syntax, start: syntax.end - 1 }, `\n  ${line}\n`);
  const [only] = syntax.attributes;
  return replaceText(getBodyRange(syntax), `{\n${only ? `  ${textOf(only)}\n\n` : ""}  ${line}\n}`);
}

/** Adds an argument as the first one of a top-level block. */
export function prependArgument(syntax: Block, line: string): TextChange {
  if (isSingleLineBlock(syntax)) return appendArgument(syntax, line);
  const body = getBodyRange(syntax);
  return insertAfter({ ...body, end: body.start + 1 }, `  ${line}\n`);
}

/** Removes an argument or a block with its lines, and a blank line that would be left over. Comments beside it stay. */
export function removeLines(range: Range): TextChange {
  const { file } = range;
  const lineText = (line: number): string => file.text.slice(file.startOfLine(line), file.startOfLine(line + 1)).trim();
  let first = lineOf(range);
  let last = lastLineOf(range);
  const before = file.text.slice(file.startOfLine(first), range.start);
  const after = file.text.slice(range.end, file.startOfLine(last + 1));
  if (before.trim() !== "" || after.trim() !== "") {
    return { file, start: range.start, end: range.end + after.length - after.replace(/^[ \t]+/, "").length, text: "" };
  }
  const isAtEnd = file.startOfLine(last + 1) === file.text.length;
  const opens = first === 1 || lineText(first - 1) === "" || lineText(first - 1).endsWith("{");
  if (opens && !isAtEnd && lineText(last + 1) === "") last++;
  else if (first > 1 && lineText(first - 1) === "" && (isAtEnd || lineText(last + 1) === "}")) first--;
  return { file, start: file.startOfLine(first), end: file.startOfLine(last + 1), text: "" };
}

function applyChanges(file: SourceFile, changes: readonly TextChange[]): string | undefined {
  const distinct = new Map(changes.map((change) => [`${change.start} ${change.end} ${change.text}`, change]));
  let text = "";
  let copied = 0;
  for (const change of [...distinct.values()].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (change.start < copied) return undefined;
    text += file.text.slice(copied, change.start) + change.text;
    copied = change.end;
  }
  text += file.text.slice(copied);
  // Only text that was lined up is lined up again. Parsing also shows that the result is valid.
  for (const align of [alignEqualsSigns, alignComments]) {
    const aligned = align(new SourceFile(file.path, text));
    if (align(file) === file.text) text = aligned;
  }
  return text;
}

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));

function editsBetween(file: SourceFile, text: string, firstLine: number): Edit[] {
  const edits: Edit[] = [];
  let line = firstLine;
  let open: Edit | undefined;
  for (const { added, removed, value } of diffArrays(linesOf(file.text), linesOf(text))) {
    if (added || removed) {
      const { before, after, line: first } = open ?? { before: [], after: [], line };
      if (open) edits.pop();
      const lines = added ? { before, after: [...after, ...value] } : { before: [...before, ...value], after };
      open = { file: file.path, line: first, endLine: first + lines.before.length - 1, ...lines };
      edits.push(open);
    } else open = undefined;
    if (!added) line += value.length;
  }
  return edits;
}

/**
 * Changes as edits of whole lines, which leave `terraform fmt -check` as it was.
 * Nothing if there is no safe edit: changes overlap, the result does not parse, or a file is JSON or a template.
 */
export function toEdits(changes: readonly TextChange[]): Edit[] | undefined {
  const edits: Edit[] = [];
  for (const file of new Map(changes.map((change) => [change.file.path, change.file])).values()) {
    if (!/\.(tf|tofu)$/.test(file.path)) return undefined;
    try {
      const own = changes.filter((change) => change.file.path === file.path);
      for (const { start, end, changes: within } of blockGroupsOf(file, own)) {
        const part = new SourceFile(file.path, file.text.slice(start, end));
        const relative = within.map((change) => ({ ...change, start: change.start - start, end: change.end - start }));
        const text = applyChanges(part, relative);
        if (text === undefined) return undefined;
        edits.push(...editsBetween(part, text, file.lineAt(start)));
      }
    } catch (error) {
      if (error instanceof ParseError) return undefined;
      throw error;
    }
  }
  return edits.length > 0 ? edits : undefined;
}
