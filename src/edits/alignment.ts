import { characters } from "../eval/functions/strings.ts";
import { parseDocument } from "../hcl/parse.ts";
import { lastLineOf, lineOf, type Range, type SourceFile } from "../hcl/source.ts";
import type { Document, Expression } from "../hcl/syntax.ts";
import { allAttributes, walk } from "../hcl/walk.ts";

/** The spaces before something that `fmt` lines up, on lines `line` to `lastLine`. */
interface Gap extends Range {
  readonly line: number;
  readonly lastLine: number;
}

function gapBefore(file: SourceFile, end: number, lastLine = file.lineAt(end)): Gap {
  let start = end;
  while (file.text[start - 1] === " " || file.text[start - 1] === "\t") start--;
  return { file, start, end, line: file.lineAt(end), lastLine };
}

const textBefore = ({ file, line, start }: Gap): string => file.text.slice(file.startOfLine(line), start);

function equalsSigns(file: SourceFile, document: Document): Gap[] {
  const gaps: Gap[] = [];
  const add = (keyStart: number, value: Expression): void => {
    const sign = file.text.slice(keyStart, value.start).trimEnd();
    const isOneLine = lineOf(value) === lastLineOf(value) || file.text.startsWith("<<", value.start);
    const startsLine = textBefore(gapBefore(file, keyStart)) === "";
    if (sign.endsWith("=") && isOneLine && startsLine)
      gaps.push(gapBefore(file, keyStart + sign.length - 1, lastLineOf(value)));
  };
  for (const attribute of allAttributes(document)) {
    add(attribute.start, attribute.value);
    walk(attribute.value, (node) => {
      if (node.kind === "object") for (const { key, value } of node.items) add(key.start, value);
    });
  }
  return gaps.sort((a, b) => a.start - b.start);
}

const trailingComments = (file: SourceFile, { comments }: Document): Gap[] =>
  comments
    .filter(({ start }) => !file.text.startsWith("/*", start))
    .map(({ start }) => gapBefore(file, start))
    .filter((gap) => textBefore(gap) !== "");

const widthOf = (text: string): number => characters(text).length;

function lineUp(file: SourceFile, gaps: readonly Gap[]): string {
  const runs: Gap[][] = [];
  for (const gap of gaps) {
    const run = runs.at(-1);
    if (run?.at(-1)?.lastLine === gap.line - 1) run.push(gap);
    else runs.push([gap]);
  }
  let text = "";
  let copied = 0;
  for (const run of runs) {
    const column = run.reduce((widest, gap) => Math.max(widest, widthOf(textBefore(gap))), 0) + 1;
    for (const gap of run) {
      text += file.text.slice(copied, gap.start) + " ".repeat(column - widthOf(textBefore(gap)));
      copied = gap.end;
    }
  }
  return text + file.text.slice(copied);
}

/** A file with its `=` signs lined up as `terraform fmt` does it. */
export const alignEqualsSigns = (file: SourceFile): string => lineUp(file, equalsSigns(file, parseDocument(file)));

/** A file with the comments at the ends of its lines lined up as `terraform fmt` does it. */
export const alignComments = (file: SourceFile): string => lineUp(file, trailingComments(file, parseDocument(file)));
