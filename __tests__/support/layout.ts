// Inserts comments and whitespace into HCL. It has its own lexer, so that it shares no fault with the parser.
import fc from "fast-check";

export type Files = Readonly<Record<string, string>>;

/** What HCL accepts after a token. `none` is within a string, or between a comment or heredoc and its line end. */
type Gap = "none" | "inline" | "multiline";

interface Token {
  readonly text: string;
  readonly start: number;
  readonly kind: "code" | "newline" | "comment";
  readonly gap: Gap;
}

const CODE_TOKEN = new RegExp(
  [
    /#[^\r\n]*|\/\/[^\r\n]*|\/\*[^]*?\*\//,
    /<<-?(?<marker>\w+)\r?\n(?:[^]*?\n)??[ \t]*\k<marker>(?=\r?\n|$)/,
    /\r?\n|\.\.\.|\.?\d+(?:\.\d+)?|\w[\w-]*|[=!<>]=|=>|&&|\|\||::|~\}|\S/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const STRING_TOKEN = /"|[$%]\{~?|(?:\\.|\$\$\{|%%\{|(?![$%]\{)[^"])+/g;

function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const openers: string[] = [];
  for (let offset = 0; ;) {
    const isInString = openers.at(-1) === '"';
    const pattern = isInString ? STRING_TOKEN : CODE_TOKEN;
    pattern.lastIndex = offset;
    const match = pattern.exec(source);
    if (!match) return tokens;
    const { 0: text, index: start } = match;
    offset = start + text.length;
    if (isInString ? text === '"' : /^~?[)\]}]$/.test(text)) openers.pop();
    else if ((isInString ? /^[$%]\{~?$/ : /^["([{]$/).test(text)) openers.push(text);
    const kind = isInString ? "code" : /^(#|\/[/*])/.test(text) ? "comment" : /^\r?\n$/.test(text) ? "newline" : "code";
    const opener = openers.at(-1) ?? "{";
    const isClosed = opener === '"' || (!isInString && (kind === "comment" || text.startsWith("<<")));
    const gap = isClosed ? "none" : opener === "{" && kind !== "newline" ? "inline" : "multiline";
    tokens.push({ text, start, kind, gap });
  }
}

const isHcl = (path: string): boolean => /\.(tf|tofu|tfvars)$/.test(path);

/** Returns the tokens of `source` without comments, line ends, and the optional comma before a closing bracket. */
export const stripLayout = (source: string): string =>
  tokenize(source)
    .filter(({ kind }) => kind === "code")
    .map(({ text }) => text)
    .join(" ")
    .replace(/ ,(?= [)\]}])/g, "");

/** Text that a rule would react to if it searched the source. */
// prettier-ignore
const COMMENT_TEXTS = [
  "each.key each.value", "count.index", "exclude_names zone-name", "sensitive(var.x)", "path.module", "self.id",
  'password = "hunter2hunter2"', '"quoted"', 'a lone " quote', "[0] [*] (", "{", "}", "] )", ",", "null", "optional(",
  "terraform.workspace", "sort(keys(toset(", "length(", "before_create after_update before_destroy", "aws.west",
  "required if set; must contain it", "timestamp() uuid()", "all", "<<EOT", "${var.x}", "a b c prod web db",
];

const insertion = fc.record({
  position: fc.nat(),
  style: fc.constantFrom("#", "//", "/*", "/*\n", " ", "\t", "\n", "\n\n"),
  text: fc.constantFrom(...COMMENT_TEXTS),
});

/** With a `stride`, each insertion is repeated after every nth token, so that few cases reach every token. */
export const layoutArbitrary = fc.record({
  insertions: fc.array(insertion, { minLength: 1, maxLength: 8 }),
  stride: fc.constantFrom(0, 23, 7, 3),
  usesCrlf: fc.boolean(),
});

export type Layout = typeof layoutArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

function formatInsertion({ style, text }: Layout["insertions"][number], allowsNewline: boolean): string {
  if (style === " " || style === "\t") return style;
  if (!allowsNewline || style === "/*") return ` /* ${text} */ `;
  if (style === "/*\n") return ` /* ${text}\n${text} */ `;
  return style === "#" || style === "//" ? ` ${style} ${text}\n` : style;
}

function reformatFile(source: string, { insertions, stride, usesCrlf }: Layout): string {
  const tokens = tokenize(source);
  const segments = tokens.map(({ text, start, kind, gap }, index) => {
    const next = tokens[index + 1];
    const period = stride || tokens.length;
    const inserted = insertions
      .filter(({ position }) => gap !== "none" && position % period === index % period)
      .map((selected) => formatInsertion(selected, gap === "multiline" || next?.kind === "newline"))
      .join("");
    const convertLineEnds = (layout: string): string => (usesCrlf ? layout.replace(/\r?\n/g, "\r\n") : layout);
    const spaces = source.slice(start + text.length, next?.start);
    return (kind === "newline" ? convertLineEnds(text) : text) + convertLineEnds(inserted) + spaces;
  });
  return source.slice(0, tokens[0]?.start) + segments.join("");
}

export const reformatFiles = (files: Files, layout: Layout): Files =>
  Object.fromEntries(
    Object.entries(files).map(([path, source]) => [path, isHcl(path) ? reformatFile(source, layout) : source]),
  );

interface Position {
  readonly line: number;
  readonly column: number;
}

/** Returns the position of each token of `source`. A heredoc has one position for each of its lines. */
function listPositions(source: string): Position[] {
  const positions: Position[] = [];
  let line = 1;
  for (const { text, start, kind } of tokenize(source)) {
    const column = start - source.lastIndexOf("\n", start - 1);
    const lineCount = text.split("\n").length;
    for (let index = 0; kind === "code" && index < lineCount; index++)
      positions.push({ line: line + index, column: index === 0 ? column : 1 });
    line += lineCount - 1;
  }
  return positions;
}

/** Translates positions between the `original` and the `reformatted` version of some files, by token. */
export class PositionMap {
  readonly #cache = new Map<string, { original: Position[]; reformatted: Position[] }>();

  constructor(
    private readonly original: Files,
    private readonly reformatted: Files,
  ) {}

  /** Returns the original line of the first token at or after `line` of the reformatted file, else of the last token. */
  getOriginalLine(path: string, line: number): number {
    if (!isHcl(path)) return line;
    const { original, reformatted } = this.#getPositions(path);
    return original.at(reformatted.findIndex((position) => position.line >= line))?.line ?? line;
  }

  /** Returns the last line of the reformatted file that comes from the same original line as `line`. */
  getLastSplitLine(path: string, line: number): number {
    return this.getReformattedPosition(path, { line: this.getOriginalLine(path, line), column: Infinity }).line;
  }

  getReformattedPosition(path: string, { line, column }: Position): Position {
    if (!isHcl(path)) return { line, column };
    const { original, reformatted } = this.#getPositions(path);
    const index = original.findLastIndex((position) => position.line === line && position.column <= column);
    const [before, after] = [original[index], reformatted[index]];
    return before && after ? { line: after.line, column: after.column + column - before.column } : { line, column };
  }

  #getPositions(path: string) {
    const positions = this.#cache.get(path) ?? {
      original: listPositions(this.original[path] ?? ""),
      reformatted: listPositions(this.reformatted[path] ?? ""),
    };
    this.#cache.set(path, positions);
    return positions;
  }
}
