// Compares a value in a plan with its evaluated counterpart leaf by leaf, since a provider may reorder the leaves.
import { isJsonArray, isJsonObject, type Json, jsonWithin, memberOf } from "../../eval/json.ts";
import { isMapping, isSequence, isWhollyKnown, type Value } from "../../eval/value.ts";
import { CHANGED_HIDDEN_PART, HIDDEN_PART, UNKNOWN_PART } from "../../report/resource-change.ts";
import { isUnset } from "../agreement.ts";
import { isPlainName } from "./identifiers.ts";

/** The scalars and the map keys of an evaluated value, as strings. */
interface Leaves {
  readonly safe: Set<string>;
  readonly secret: Set<string>;
}

function collectLeaves(value: Value, isSecret: boolean, leaves: Leaves): Leaves {
  const isMarked = isSecret || value.secret === true;
  const target = isMarked ? leaves.secret : leaves.safe;
  if ("value" in value) target.add(String(value.value));
  if (isSequence(value)) for (const item of value.items) collectLeaves(item, isMarked, leaves);
  if (!isMapping(value)) return leaves;
  for (const [key, member] of value.entries) {
    target.add(key);
    collectLeaves(member, isMarked, leaves);
  }
  return leaves;
}

function listScalars(json: Json | undefined): Json[] {
  return isJsonArray(json) || isJsonObject(json) ? Object.values(json).flatMap(listScalars) : [json ?? null];
}

/**
 * Replaces each leaf of `json` that is not a known, unmarked leaf of `value`. Returns `undefined` if no leaf remains.
 *
 * @param before the old value, if `json` is the new one. A hidden leaf that it lacks is labelled as changed.
 */
export function keepSafeLeaves(json: Json | undefined, value: Value | undefined, before?: Json): Json | undefined {
  if (!value || !(isJsonArray(json) || isJsonObject(json))) return undefined;
  const { safe, secret } = collectLeaves(value, false, { safe: new Set(), secret: new Set() });
  const isSafe = (leaf: string): boolean => safe.has(leaf) && !secret.has(leaf);
  const oldScalars = new Set(listScalars(before));
  const hide = (element: Json): string =>
    isUnset(before) || listScalars(element).every((scalar) => oldScalars.has(scalar))
      ? HIDDEN_PART
      : CHANGED_HIDDEN_PART;
  const mask = (element: Json): Json => {
    if (element === null || element === UNKNOWN_PART) return element;
    if (isJsonArray(element)) return element.map(mask);
    if (!isJsonObject(element)) return isSafe(String(element)) ? element : hide(element);
    const entries = Object.entries(element);
    return entries.every(([key]) => isSafe(key))
      ? Object.fromEntries(entries.map(([key, member]) => [key, mask(member)]))
      : hide(element);
  };
  const masked = mask(json);
  const placeholders = new Set<Json>([null, HIDDEN_PART, CHANGED_HIDDEN_PART, UNKNOWN_PART]);
  return listScalars(masked).every((scalar) => placeholders.has(scalar)) ? undefined : masked;
}

/**
 * Returns true if the scalar `json` is one of `candidates`, the values of one attribute in all items of a list, and
 * equals no secret one. A number or a flag may equal an unknown secret by chance, so it needs known candidates.
 */
export function isSafeCandidate(json: Json | undefined, candidates: Value | undefined): boolean {
  if (json === undefined || typeof json === "object" || candidates?.kind !== "tuple") return false;
  if (typeof json !== "string" && !isWhollyKnown(candidates)) return false;
  const { safe, secret } = collectLeaves(candidates, false, { safe: new Set(), secret: new Set() });
  return safe.has(String(json)) && !secret.has(String(json));
}

/** Returns the object keys in `json`, also inside JSON strings. It omits flags and empty members, which providers add. */
export function listObjectKeys(json: Json | undefined, includesFlags = false): string[] {
  if (typeof json === "string") return listObjectKeys(jsonWithin(json), includesFlags);
  if (isJsonArray(json)) return json.flatMap((item) => listObjectKeys(item, includesFlags));
  return Object.keys(isJsonObject(json) ? json : {}).flatMap((key) => {
    const member = memberOf(json, key);
    const isDefault = (member === true || isUnset(member)) && isPlainName(key);
    return isDefault && !includesFlags ? [] : [key, ...listObjectKeys(member, includesFlags)];
  });
}
