import { ANY, list, map, type Mapping, object, STRING, UNKNOWN, type Value } from "../../../eval/value.ts";
import type { Resource } from "../../../modules/module.ts";
import { NEVER_EMPTY_NAME } from "../../../providers/conventions.ts";
import { LISTINGS, NEVER_EMPTY_LISTINGS, PROGRAM_RESULTS } from "../../../providers/index.ts";

function listedAttributes(type: string): readonly string[] {
  const known = LISTINGS.get(type);
  if (known || !type.endsWith("s") || NEVER_EMPTY_NAME.test(type) || NEVER_EMPTY_LISTINGS.has(type)) return known ?? [];
  const words = type.split("_");
  return ["ids", "names", "arns", ...words.slice(1).map((_, at) => words.slice(at + 1).join("_"))];
}

/**
 * Whether a data source runs a program. Its result has the keys that its author expects, so only a lookup by position
 * is at risk.
 */
export const readsFromProgram = ({ type }: Resource): boolean => PROGRAM_RESULTS.has(type);

/**
 * The value of a data source that succeeds and finds nothing, such as `{ ids = [] }`. Undefined if that cannot happen.
 */
export function emptyResultOf(resource: Resource): Mapping | undefined {
  if (resource.mode !== "data") return undefined;
  const result = PROGRAM_RESULTS.get(resource.type);
  const entries =
    result !== undefined
      ? new Map<string, Value>([[result, map(STRING, new Map())]])
      : new Map(listedAttributes(resource.type).map((name) => [name, list(ANY, [])]));
  return entries.size > 0 ? { ...object(entries), rest: UNKNOWN } : undefined;
}
