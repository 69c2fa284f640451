import type { Prose } from "../report/finding.ts";
import { inline, inlineCode, literal } from "./gfm.ts";
import { printable, printableLines, withoutCommands } from "./printable.ts";

// GitHub finds mentions, addresses, issue numbers, emoji and formulas after it has undone escapes, but never in code.
const LIVE_WORD = /[@$]|:\/\/|www\.|#\d|GH-\d|:[\w+-]+:/i;

interface Span {
  text: string;
  readonly isCode: boolean;
}

/** A backtick with no partner is taken to open a name that runs to the end. */
const spansOf = (prose: Prose): Span[] =>
  printable(prose)
    .trim()
    .split("`")
    .map((text, index) => ({ text, isCode: index % 2 === 1 }));

const setApartLiveWords = (span: Span): Span[] =>
  span.isCode || !LIVE_WORD.test(span.text)
    ? [span]
    : span.text.split(/(\s+)/).map((text) => ({ text, isCode: LIVE_WORD.test(text) }));

/** Two code spans that touch would not parse as two, and two harmless words that touch may make a live one. */
function joinNeighbours(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans) {
    const last = joined.at(-1);
    if (last?.isCode === span.isCode) last.text += span.text;
    else if (span.text !== "") joined.push({ ...span });
  }
  return joined;
}

/** One line of Markdown, in which nothing but the names between backticks is markup. */
export const proseToMarkdown = (prose: Prose): string =>
  inline(
    joinNeighbours(joinNeighbours(spansOf(prose)).flatMap(setApartLiveWords))
      .map(({ text, isCode }) => (isCode ? inlineCode(text) : literal(text.replaceAll("\t", " "))))
      .join(""),
  );

/** One line for a terminal, a log or an annotation. `quote` shows the names. */
export const proseToText = (prose: Prose, quote = (name: string): string => `\`${name}\``): string =>
  withoutCommands(
    spansOf(prose)
      .map(({ text, isCode }) => (isCode ? quote(text) : text))
      .join(""),
  );

/** Any text of any number of lines, such as progress or what an engine printed, made safe for a terminal or a log. */
export const plainText = (text: string): string => withoutCommands(printableLines(text).join("\n"));
