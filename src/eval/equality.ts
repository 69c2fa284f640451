import { sameType } from "./types.ts";
import {
  compareStrings,
  holdsSecret,
  isMapping,
  isSequence,
  isWhollyKnown,
  markSecret,
  type Sequence,
  sequence,
  sortedEntries,
  type Type,
  typeOf,
  type Value,
} from "./value.ts";

/** A text that is the same for two wholly known values of one type just when they are equal. */
export function fingerprint(value: Value): string {
  if (isSequence(value)) return `[${value.items.map(fingerprint).join()}]`;
  if (!isMapping(value)) return "value" in value ? JSON.stringify(value.value) : value.kind;
  return `{${sortedEntries(value)
    .map(([key, item]) => `${JSON.stringify(key)}:${fingerprint(item)}`)
    .join()}}`;
}

const hasText = (value: Value): boolean => value.kind === "unknown" && value.hasText === true;
const isBlank = (value: Value): boolean => value.kind === "null" || (value.kind === "string" && value.value === "");

/** The `==` of the language, which converts nothing. No answer means unknown. */
export function equals(a: Value, b: Value): boolean | undefined {
  if (a.kind === "unknown" || b.kind === "unknown")
    return hasText(a) !== hasText(b) && (isBlank(a) || isBlank(b)) ? false : undefined;
  if (a.kind === "null" || b.kind === "null") return a.kind === b.kind;
  if (a.kind === "number" && b.kind === "number" && (a.inexact ?? b.inexact)) return undefined;
  if (a.kind !== b.kind) return false;
  if ("value" in a && "value" in b) return a.value === b.value;
  if (!isWhollyKnown(a) || !isWhollyKnown(b)) return undefined;
  return sameType(typeOf(a), typeOf(b)) && fingerprint(a) === fingerprint(b);
}

/** The text by which the engines order a set's items that are not primitive. */
function sortKey(value: Value): string {
  const joined = (parts: readonly string[], close: string): string => parts.map((part) => `${part};`).join("") + close;
  if (isSequence(value)) return joined(value.items.map(sortKey), value.kind === "tuple" ? ">" : "]");
  if (value.kind === "object")
    return joined(
      sortedEntries(value).map(([, item]) => sortKey(item)),
      ">",
    );
  if (isMapping(value))
    return joined(
      sortedEntries(value).map(([key, item]) => `${JSON.stringify(key)}:${sortKey(item)}`),
      "}",
    );
  if (value.kind === "bool") return value.value ? "T" : "F";
  return "value" in value ? JSON.stringify(value.value) : "~";
}

function compareItems(a: Value, b: Value): number {
  if (a.kind === "string" && b.kind === "string") return compareStrings(a.value, b.value);
  if ("value" in a && "value" in b) return Number(a.value) - Number(b.value);
  return Number(a.kind === "null") - Number(b.kind === "null") || compareStrings(sortKey(a), sortKey(b));
}

/** A set of items that already have its element type. Unknown items stay, last, as each may be a new one. */
export function set(element: Type, items: readonly Value[]): Sequence {
  const known = new Map(items.filter(isWhollyKnown).map((item) => [fingerprint(item), item]));
  const all = [...[...known.values()].sort(compareItems), ...items.filter((item) => !isWhollyKnown(item))];
  return markSecret(sequence("set", element, all), items.some(holdsSecret));
}
