import { isJsonObject, type Json, textWithinBase64 } from "../eval/json.ts";
import { HIDDEN_PART, type ValueChange } from "../report/resource-change.ts";
import { markedLines } from "./diff.ts";
import { printable } from "./printable.ts";
import { applyPreview, clip, clipPair, oneLine } from "./value-text.ts";

// A value that is too much for one line, such as a policy or a script, as a diff of its inside.

const CONTEXT_LINES = 2;
/** A list or an object that is no longer than this reads best on one line. */
const SHORT_LENGTH = 80;
const WRAPPED_SEGMENT = /[^]{1,990}/gu;
const GAP = " …";

const withSortedKeys = (_key: string, value: unknown): unknown =>
  isJsonObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** Two numbers that are too long to parse exactly could look the same. */
function refusingLongNumbers(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError("Inexact number");
  return value;
}

/**
 * A provider may store JSON in another order and layout than the source has, and neither is a change.
 * Without commas, an item that is added to a list leaves the line before it alone.
 */
function jsonLines(read: () => unknown): string[] | undefined {
  try {
    return JSON.stringify(read(), withSortedKeys, 2).split(/,?\n/);
  } catch {
    // It is not JSON, has an inexact number, or nests deeper than the stack.
    return undefined;
  }
}

/** Nothing for a value that has no inside to show. YAML is compared as text, which keeps its comments. */
function innerLines(value: Json | undefined): string[] | undefined {
  if (typeof value === "string") {
    const decoded = textWithinBase64(value);
    if (decoded?.includes("\n")) return innerLines(decoded);
    const json = /^\s*[[{]/.test(value) ? jsonLines(() => JSON.parse(value, refusingLongNumbers)) : undefined;
    const lines = json ?? value.replace(/\r?\n$/, "").split(/\r?\n/);
    return lines.length > 1 ? lines : undefined;
  }
  const isLong = typeof value === "object" && oneLine(value).length > SHORT_LENGTH;
  return isLong ? jsonLines(() => value) : undefined;
}

/** The side that is short, where the other is not. */
function outerLines(value: Json | undefined): string[] {
  if (value === undefined) return [HIDDEN_PART];
  if (value === null) return [];
  return typeof value === "string" ? [value.replace(/\r?\n$/, "")] : (jsonLines(() => value) ?? []);
}

const isChanged = (line: string): boolean => !line.startsWith(" ");

function withLittleContext(lines: readonly string[]): string[] {
  const isNearChange = lines.map((_, index) =>
    lines.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).some(isChanged),
  );
  return lines.flatMap((line, index) => {
    if (isNearChange[index]) return line;
    return index === 0 || isNearChange[index - 1] ? GAP : [];
  });
}

/** A long line that takes the place of another is clipped to where the two differ. */
function clipLine(lines: readonly string[], index: number, length: number): string {
  const line = lines[index] ?? "";
  const [mark, partner] = [line.charAt(0), lines[line.startsWith("-") ? index + 1 : index - 1] ?? ""];
  const isPair = ["-+", "+-"].includes(mark + partner.charAt(0));
  return mark + (isPair ? clipPair(line.slice(1), partner.slice(1), length)[0] : clip(line.slice(1), length));
}

function changedLines({ before, after }: ValueChange): string[] {
  if (after === undefined) return [];
  const [innerBefore, innerAfter] = [innerLines(before), innerLines(after)];
  if (!innerBefore && !innerAfter) return [];
  const marked = markedLines(innerBefore ?? outerLines(before), innerAfter ?? outerLines(after));
  return marked.some(isChanged) ? withLittleContext(marked) : [];
}

/** Splits `line` into printable lines that each repeat its mark, because `printable` truncates a long one. */
export const wrapDiffLine = (line: string): string[] =>
  (line.slice(1).match(WRAPPED_SEGMENT) ?? [""]).map((segment) => printable(line.charAt(0) + segment));

/** A large plan is rendered several times before it fits. */
const knownLines = new WeakMap<ValueChange, readonly string[]>();

/** Printable lines of about `length` characters at most. Nothing where the two values are better shown on one line. */
export function innerDiff(change: ValueChange, length: number): string[] | undefined {
  const lines = knownLines.get(change) ?? changedLines(applyPreview(change));
  knownLines.set(change, lines);
  return lines.length === 0 ? undefined : lines.flatMap((_, index) => wrapDiffLine(clipLine(lines, index, length)));
}
