import { type Cursor, trimmed } from "./cursor.ts";
import type { Expression, For } from "./syntax.ts";

export type Directive =
  | { readonly directive: "if"; readonly condition: Expression }
  | ({ readonly directive: "for" } & Pick<For, "keyName" | "valueName" | "collection">)
  | { readonly directive: "else" | "endif" | "endfor" };

/** Text within one line: a `~` strips no further than that. */
export interface TextPiece {
  readonly kind: "text";
  readonly start: number;
  end: number;
  text: string;
  endsLine: boolean;
}

interface CodePiece {
  readonly kind: "code";
  readonly start: number;
  readonly end: number;
  readonly content: Expression | Directive;
  readonly stripsBefore: boolean;
  readonly stripsAfter: boolean;
}

export type Piece = TextPiece | CodePiece;

function stripSpaces(pieces: readonly Piece[]): void {
  pieces.forEach((piece, index) => {
    if (piece.kind === "text") return;
    const before = pieces[index - 1];
    const after = pieces[index + 1];
    if (piece.stripsBefore && before?.kind === "text") before.text = before.text.trimEnd();
    if (piece.stripsAfter && after?.kind === "text") after.text = after.text.trimStart();
  });
}

/** Builds the tree of a template that runs from `start` to the cursor, pairing each directive with its end. */
export function assemble(
  cursor: Cursor,
  pieces: readonly Piece[],
  start: number,
  adjustText?: (pieces: readonly Piece[]) => void,
): Expression {
  const { file, at: end } = cursor;
  const [only] = pieces;
  if (pieces.length === 1 && only?.kind === "code" && "kind" in only.content) {
    return { kind: "group", file, start, end, inner: only.content };
  }
  stripSpaces(pieces);
  adjustText?.(pieces);
  let next = 0;

  function readParts(): Expression[] {
    const parts: Expression[] = [];
    for (let piece; (piece = pieces[next]);) {
      if (piece.kind === "text") {
        const last = parts.at(-1);
        const joins = pieces[next - 1]?.kind === "text" && last?.kind === "literal";
        if (joins) parts[parts.length - 1] = { ...last, end: piece.end, value: String(last.value) + piece.text };
        else parts.push({ kind: "literal", file, start: piece.start, end: piece.end, value: piece.text });
        next++;
      } else if ("kind" in piece.content) {
        parts.push(piece.content);
        next++;
      } else if (piece.content.directive === "if" || piece.content.directive === "for") {
        const { content, start: opening } = piece;
        next++;
        parts.push(cursor.nested(false, () => readDirective(content, opening)));
      } else break;
    }
    return trimmed(parts);
  }

  const reached = (): number => pieces[next - 1]?.end ?? start;

  function readBranch(): Expression {
    const from = reached();
    const parts = readParts();
    return { kind: "template", file, start: from, end: reached(), parts };
  }

  function accept(name: string): boolean {
    const piece = pieces[next];
    const found = piece?.kind === "code" && "directive" in piece.content && piece.content.directive === name;
    if (found) next++;
    return found;
  }

  function readDirective(opened: Extract<Directive, { directive: "if" | "for" }>, from: number): Expression {
    const body = readBranch();
    const otherwise = opened.directive === "if" && accept("else") ? readBranch() : undefined;
    if (!accept(`end${opened.directive}`)) cursor.fail(`This directive has no end${opened.directive}`, from);
    const range = { file, start: from, end: reached() };
    if (opened.directive === "if") {
      const whenFalse = otherwise ?? { kind: "literal", file, start: range.end, end: range.end, value: "" };
      return { kind: "conditional", ...range, condition: opened.condition, whenTrue: body, whenFalse };
    }
    const { keyName, valueName, collection } = opened;
    const rest = { key: undefined, value: body, groups: false, filter: undefined };
    return { kind: "join", ...range, loop: { kind: "for", ...range, keyName, valueName, collection, ...rest } };
  }

  const parts = readParts();
  const stray = pieces[next];
  if (stray) cursor.fail("This directive closes nothing", stray.start);
  if (pieces.some((piece) => piece.kind === "code")) return { kind: "template", file, start, end, parts };
  return { kind: "literal", file, start, end, value: parts[0]?.kind === "literal" ? parts[0].value : "" };
}
