import { ParseError, type Range, type SourceFile } from "./source.ts";

export const MAX_NESTING = 256;
// A link of a chain takes fewer stack frames to walk than a pair of brackets.
const LINKS_PER_LEVEL = 2;

const IDENTIFIER = /[\p{ID_Start}_][\p{ID_Continue}-]*/uy;
const TAB = 9;
const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const SPACE = 32;
const HASH = 35;
const STAR = 42;
const SLASH = 47;

const isAsciiLetter = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;
export const isDigit = (code: number): boolean => code >= 48 && code <= 57;

/** Names a cause that the user cannot see in an editor, or that is not a matter of syntax. */
function hintAt(text: string, at: number): string {
  if (/^(?:<{7}|={7}|>{7})/.test(text.slice(at, at + 7))) return " This is the marker of a merge conflict.";
  const code = text.codePointAt(at) ?? SPACE;
  if (code === 0 || code === 0xfffd) return " This file is not text in UTF-8: save it in that encoding.";
  if (code === LINE_FEED || (code >= SPACE && code < 127)) return "";
  return ` The character U+${code.toString(16).toUpperCase().padStart(4, "0")} cannot stand here.`;
}

/** An array that grew by `push` keeps room for 16 more items, which would be a third of a tree's memory. */
export const trimmed = <Item>(items: readonly Item[]): Item[] => items.slice();

/** A position in a file, and the reading of what lies between tokens. The parsers need no list of tokens. */
export class Cursor {
  readonly text: string;
  readonly comments: Range[] = [];
  /** Where the last token ended. */
  tokenEnd = 0;
  /** Line ends separate attributes and object items, but mean nothing inside brackets. */
  skipsNewlines = false;
  /** In links: how far down the tree the cursor is, and the lowest node of what the enclosing `nested` has read. */
  #depth = 0;
  #deepest = 0;

  constructor(
    readonly file: SourceFile,
    public at = 0,
    readonly limit = file.text.length,
  ) {
    this.text = limit < file.text.length ? file.text.slice(0, limit) : file.text;
  }

  /** Moves to the next token and gives its first character, or "" at the end. */
  peek(): string {
    const { text } = this;
    for (;;) {
      if (this.at >= this.limit) return "";
      const code = text.charCodeAt(this.at);
      if (code === SPACE || code === TAB || (code === LINE_FEED && this.skipsNewlines)) this.at++;
      else if (code === CARRIAGE_RETURN && text.charCodeAt(this.at + 1) === LINE_FEED) this.at++;
      else if (code === HASH || (code === SLASH && text.charCodeAt(this.at + 1) === SLASH)) this.#skipLineComment();
      else if (code === SLASH && text.charCodeAt(this.at + 1) === STAR) this.#skipBlockComment();
      else return text.charAt(this.at);
    }
  }

  /** Like `peek`, but past line ends too. */
  peekPastLines(): string {
    while (this.peek() === "\n") this.at++;
    return this.text.charAt(this.at);
  }

  advance(length: number): void {
    this.at += length;
    this.tokenEnd = this.at;
  }

  sees(token: string): boolean {
    return this.peek() === token[0] && (token.length === 1 || this.text.startsWith(token, this.at));
  }

  accept(token: string): boolean {
    if (!this.sees(token)) return false;
    this.advance(token.length);
    return true;
  }

  expect(token: string, purpose: string): void {
    if (!this.accept(token)) this.fail(`Expected "${token}" ${purpose}`);
  }

  /** The identifier that comes next, not yet taken, or "". */
  peekIdentifier(): string {
    this.peek();
    const { text, at } = this;
    let end = at;
    let code = text.charCodeAt(end);
    if (isAsciiLetter(code)) {
      do code = text.charCodeAt(++end);
      while (isAsciiLetter(code) || isDigit(code) || code === 45);
    }
    if (!(code > 127)) return text.slice(at, end);
    IDENTIFIER.lastIndex = at;
    return IDENTIFIER.exec(text)?.[0] ?? "";
  }

  identifier(what: string): string {
    const name = this.peekIdentifier();
    if (name === "") this.fail(`Expected ${what}`);
    this.advance(name.length);
    return name;
  }

  acceptKeyword(keyword: string): boolean {
    if (!this.sees(keyword) || this.peekIdentifier() !== keyword) return false;
    this.advance(keyword.length);
    return true;
  }

  /** Reads something that nests. The limit keeps every later walk of the tree within the stack. */
  nested<Result>(skipsNewlines: boolean, read: (cursor: Cursor) => Result): Result {
    const outer = this.skipsNewlines;
    const depth = this.#depth;
    const deepest = this.#deepest;
    this.#deepest = depth;
    this.deepen();
    this.skipsNewlines = skipsNewlines;
    const result = read(this);
    this.skipsNewlines = outer;
    this.#depth = depth;
    if (deepest > this.#deepest) this.#deepest = deepest;
    return result;
  }

  /** Counts one more level until the enclosing `nested` ends. */
  deepen(): void {
    this.#depth += LINKS_PER_LEVEL;
    this.#sink(LINKS_PER_LEVEL);
  }

  /** Counts an operator or a step of a chain, which puts all that came before it one node further down the tree. */
  link(): void {
    this.#sink(1);
  }

  #sink(links: number): void {
    this.#deepest += links;
    if (this.#deepest <= MAX_NESTING * LINKS_PER_LEVEL) return;
    const message = `This nests more than ${MAX_NESTING} levels deep. Split it into locals.`;
    throw new ParseError(message, { file: this.file, start: this.at, end: this.at }, "limit");
  }

  fail(message: string, start = this.at): never {
    const hint = message.startsWith("Expected") ? hintAt(this.text, start) : "";
    throw new ParseError(`${message}.${hint}`, { file: this.file, start, end: Math.min(start + 1, this.limit) });
  }

  #skipLineComment(): void {
    const lineFeed = this.text.indexOf("\n", this.at);
    const end = lineFeed === -1 ? this.limit : lineFeed;
    this.comments.push({ file: this.file, start: this.at, end: this.text[end - 1] === "\r" ? end - 1 : end });
    this.at = end;
  }

  #skipBlockComment(): void {
    const close = this.text.indexOf("*/", this.at + 2);
    if (close === -1) this.fail("This comment is never closed");
    this.comments.push({ file: this.file, start: this.at, end: close + 2 });
    this.at = close + 2;
  }
}
