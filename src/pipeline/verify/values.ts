import { isUnset } from "../../analysis/agreement.ts";
import type { ChangedPart } from "../../analysis/changes/attributes.ts";
import type { AttributePath } from "../../engine/plan.ts";
import { isJsonArray, type Json, memberOf } from "../../eval/json.ts";
import { isShownAs } from "../../analysis/sensitivity/credentials.ts";
import type { Prose } from "../../report/finding.ts";
import { UNKNOWN_PART, type ValueChange } from "../../report/resource-change.ts";

/** Returns the end of a sentence that says that the digest of `reviewed` has changed. */
export const describeSourceEdit = ({ volatile }: ValueChange): Prose =>
  `${volatile ? "depends on the plan's time or directory" : "is hidden or unknown in the report"}, and its source has changed since the review`;

/** Whether a fresh value is what a report shows at some steps below one of its paths. What it hides is not compared. */
function agrees(shown: Json | undefined, steps: AttributePath, actual: Json): boolean {
  const [step, ...rest] = steps;
  if (shown === undefined) return true;
  // Only the words for a hidden or unknown part stand for all that lies below them.
  if (step === undefined || typeof shown === "string") return isShownAs(shown, step === undefined ? actual : undefined);
  return agrees(memberOf(shown, step) ?? null, rest, actual);
}

/** Lists the values at `path` in `json`. An index selects every element, as a provider may reorder blocks. */
function listValuesAt(json: Json | undefined, [step, ...nestedPath]: AttributePath): Json[] {
  if (step === undefined) return [json ?? null];
  const members = typeof step === "number" && isJsonArray(json) && json.length > 0 ? json : [memberOf(json, step)];
  return members.flatMap((member) => listValuesAt(member, nestedPath));
}

/** Returns true if `planned`, the values of a new object, has the value `shown` at `path`. */
export function hasShownValue(planned: Json, path: AttributePath, shown: Json): boolean {
  // The path of a removed block has its old index, which says nothing about the new object.
  if (isUnset(shown) && path.some((step) => typeof step === "number")) return true;
  return listValuesAt(planned, path).some((value) => (isUnset(shown) && isUnset(value)) || isShownAs(shown, value));
}

/** How a fresh part's values differ from the reviewed ones, as the end of a sentence. Nothing if they do not. */
export function otherValue(shown: ValueChange, part: ChangedPart, below: AttributePath = []): Prose | undefined {
  if (!agrees(shown.after, below, part.after === undefined ? UNKNOWN_PART : part.after)) {
    return part.after === undefined
      ? "is known only after the apply, and the report shows its value"
      : "gets another value than the report shows";
  }
  // An index is that of a block in the new list, and the old list may have had the block elsewhere.
  const isComparable = below.every((step) => typeof step === "string");
  return !isComparable || agrees(shown.before, below, part.before)
    ? undefined
    : "has another old value than the report shows";
}
