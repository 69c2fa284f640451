import type { AttributePath } from "../../../engine/plan.ts";
import { isJsonArray, type Json, jsonWithin, memberOf } from "../../../eval/json.ts";
import type { PathPattern } from "../../../providers/retention/policy.ts";
import { UNKNOWN_PART } from "../../../report/resource-change.ts";

/** A part of a resource's values. `UNKNOWN_PART` stands for a value that is unknown until apply. */
export interface LocatedValue {
  readonly value: Json;
  readonly path: AttributePath;
  /** It is inside a JSON string, which is where `path` ends. */
  readonly isEncoded?: boolean;
}

export const parsePathPattern = (pattern: PathPattern): string[] =>
  [...pattern.matchAll(/"([^"]*)"|[^./]+/g)].map(([name, quotedName]) => quotedName ?? name);

function getMember({ path, isEncoded }: LocatedValue, key: string | number, value: Json): LocatedValue {
  return { value, path: isEncoded ? path : [...path, key], isEncoded };
}

function selectByNames(node: LocatedValue, names: readonly string[], decodesLast: boolean): LocatedValue[] {
  const { value } = node;
  if (value === null) return [];
  if (isJsonArray(value))
    return value.flatMap((item, index) => selectByNames(getMember(node, index, item), names, decodesLast));
  const [name, ...remainingNames] = names;
  const decoded = typeof value === "string" && (name !== undefined || decodesLast) ? jsonWithin(value) : undefined;
  if (decoded) return selectByNames({ ...node, value: decoded, isEncoded: true }, names, decodesLast);
  if (name === undefined || value === UNKNOWN_PART) return value === "" ? [] : [node];
  return selectByNames(getMember(node, name, memberOf(value, name) ?? null), remainingNames, decodesLast);
}

/**
 * Lists the values at `pattern` below `node`, one for each element of a list, without nulls and empty strings.
 * An unknown value on the way is returned in place of what it contains.
 */
export const selectValues = (node: LocatedValue, pattern: PathPattern): LocatedValue[] =>
  selectByNames(node, parsePathPattern(pattern), false);

/** Like `selectValues`, but also decodes a JSON string at the end of `pattern`. */
export const selectBlocks = (node: LocatedValue, pattern: PathPattern): LocatedValue[] =>
  selectByNames(node, parsePathPattern(pattern), true);
