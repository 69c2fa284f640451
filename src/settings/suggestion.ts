import { closest, distance } from "fastest-levenshtein";
import { code, type Prose } from "../report/finding.ts";

const MAX_LISTED = 16;

/** The way out of a typo: the name that was most likely meant, or else the names to choose from. */
export function suggest(typed: string, known: readonly string[]): Prose {
  if (known.length === 0) return "";
  const folded = typed.toLowerCase();
  const nearest = closest(folded, known);
  const isShortened = folded.length > 2 && nearest.startsWith(folded);
  if (isShortened || distance(folded, nearest) <= Math.max(2, nearest.length / 3))
    return `Did you mean ${code(nearest)}?`;
  return known.length > MAX_LISTED ? "" : `Use one of ${known.map(code).join(", ")}.`;
}
