import type { AttributePath } from "../../engine/plan.ts";
import { isJsonArray, type Json, memberOf } from "../../eval/json.ts";

export const getMaskAt = (mask: Json | undefined, [step, ...rest]: AttributePath): Json | undefined =>
  step === undefined || mask === true ? mask : getMaskAt(memberOf(mask, step), rest);

/** The objects in a value that may be the one at a path. An item of a list may have had another index. */
export function listObjectsAt(json: Json | undefined, [step, ...rest]: AttributePath): (Json | undefined)[] {
  if (step === undefined) return [json];
  return typeof step === "number" && isJsonArray(json)
    ? json.flatMap((item) => listObjectsAt(item, rest))
    : listObjectsAt(memberOf(json, step), rest);
}
