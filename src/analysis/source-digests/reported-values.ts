// Reads the attributes of a report, for the check that stores their digests and for `verify`.
import type { AttributePath } from "../../engine/plan.ts";
import { stringsIn } from "../../eval/json.ts";
import { parseExpression } from "../../hcl/parse.ts";
import { ParseError, SourceFile } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { chainOf } from "../../modules/references.ts";
import { CHANGED_HIDDEN_PART, HIDDEN_PART, UNKNOWN_PART, type ValueChange } from "../../report/resource-change.ts";

const PLACEHOLDERS = [UNKNOWN_PART, HIDDEN_PART, CHANGED_HIDDEN_PART];

/** Returns true if the report contains the new value with no hidden or unknown part. */
export const isFullyShown = ({ after }: ValueChange): boolean =>
  after !== undefined &&
  !stringsIn(after).some((text) => PLACEHOLDERS.some((placeholder) => text.includes(placeholder)));

/** Returns true if `verify` compares the digest of `value`, as the report does not determine the new value. */
export const needsDigest = (value: ValueChange): boolean => value.volatile === true || !isFullyShown(value);

function parseStep(step: Expression): AttributePath {
  if (step.kind === "attribute") return [step.name];
  const key = step.kind === "index" && step.key.kind === "literal" ? step.key.value : undefined;
  return typeof key === "string" || typeof key === "number" ? [key] : [];
}

/** The inverse of `pathText`. Returns `undefined` if `path` is not a traversal with constant keys. */
export function parseAttributePath(path: string): AttributePath | undefined {
  try {
    const traversal = new SourceFile("path", path.startsWith("[") ? `self${path}` : `self.${path}`);
    const steps = chainOf(parseExpression(traversal)).slice(1);
    const parsed = steps.flatMap(parseStep);
    return parsed.length > 0 && parsed.length === steps.length ? parsed : undefined;
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}
