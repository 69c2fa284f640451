// The attributes that identify a changed object or block. Their values may be secrets.
import type { AttributePath, Change, MaskedValues } from "../../engine/plan.ts";
import {
  BLOCK_NAME_ATTRIBUTES,
  BLOCK_RULE_ATTRIBUTES,
  OBJECT_NAME_ATTRIBUTES,
} from "../../providers/identifying-attributes.ts";
import { findUniqueName } from "../../providers/unique-names/index.ts";
import { isUnset, sameJson } from "../agreement.ts";
import { type ChangedPart, type EnclosingBlock, memberValues, wholePart } from "./attributes.ts";

/** Returns the part at `path` in `values`, which are at `prefix` in their resource. */
function getPart(values: MaskedValues, prefix: AttributePath, path: AttributePath): ChangedPart {
  const [step, ...rest] = path;
  if (step === undefined) return wholePart(values, prefix);
  const part = getPart(memberValues(values, step), [...prefix, step], rest);
  return values.beforeSensitive === true || values.afterSensitive === true ? { ...part, isSensitive: true } : part;
}

/** Lists the identifying attributes of `block` that do not change. Those that do are in the report already. */
export function listBlockIdentityParts({ steps, values, hasSiblings }: EnclosingBlock): ChangedPart[] {
  return [...(hasSiblings ? BLOCK_NAME_ATTRIBUTES : []), ...BLOCK_RULE_ATTRIBUTES]
    .map((name) => getPart(values, steps, [name]))
    .filter(({ before, after }) => (after === 0 ? before === 0 : !isUnset(after) && sameJson(before, after)));
}

/** Lists the attributes that name the existing object of `change`, the most specific first. */
export function listObjectNameParts(change: Change): ChangedPart[] {
  const uniqueName = findUniqueName(change.address.type, change.before)?.name;
  return [...new Set([uniqueName ?? [], OBJECT_NAME_ATTRIBUTES].flat())]
    .map((name) => name.split(".").flatMap((step, depth) => (depth === 0 ? [step] : [0, step])))
    .map((path) => getPart(change, [], path))
    .filter(({ before, after }) => typeof before === "string" && before !== "" && (after === null || after === before));
}
