import { sameType } from "./types.ts";
import type { Mapping, Sequence, UnknownValue, Value } from "./value.ts";

/** A value can hold one part very many times, so a comparison gives up past this many. */
const MAX_COMPARED = 500;
let left = 0;

const sameUnknown = (a: UnknownValue, b: UnknownValue): boolean =>
  a.hasText === b.hasText &&
  a.maxLength === b.maxLength &&
  same(a.preview, b.preview) &&
  a.origins.length + b.origins.length === 0 &&
  sameType(a.type, b.type);

const sameSequence = (a: Sequence, b: Sequence): boolean =>
  a.items.length === b.items.length &&
  sameType(a.element, b.element) &&
  a.items.every((item, at) => same(item, b.items[at]));

function sameMapping(a: Mapping, b: Mapping): boolean {
  if (a.entries.size !== b.entries.size || a.isBlock !== b.isBlock) return false;
  if (!same(a.rest, b.rest) || !sameType(a.element, b.element)) return false;
  for (const [key, item] of a.entries) if (!same(item, b.entries.get(key))) return false;
  return true;
}

function same(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.secret !== b.secret || --left < 0) return false;
  switch (a.kind) {
    case "string":
    case "bool":
      return b.kind === a.kind && a.value === b.value;
    case "number":
      return b.kind === a.kind && a.value === b.value && a.inexact === b.inexact;
    case "null":
      return b.kind === a.kind && sameType(a.type, b.type);
    case "unknown":
      return b.kind === a.kind && sameUnknown(a, b);
    case "map":
    case "object":
      return b.kind === a.kind && sameMapping(a, b);
    default:
      return b.kind === a.kind && sameSequence(a, b);
  }
}

/** True only if no expression can tell two values apart, by content, type or marks. False may also mean "too large to say". */
export function isIndistinguishable(a: Value, b: Value): boolean {
  left = MAX_COMPARED;
  return same(a, b);
}
