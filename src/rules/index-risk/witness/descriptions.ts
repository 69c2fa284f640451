// A module's author often states a rule in a variable's description, and not in a validation.
import { collectionOf, keyOf } from "../../../analysis/lookups/syntax.ts";
import { isMapping } from "../../../eval/value.ts";
import { collectStringLiterals } from "../../../hcl/queries.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { attributeOf } from "../../../hcl/walk.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { repeatedBlockOf, type Risk } from "../risk.ts";
import { sourcesOf } from "../sites/upstream.ts";

const DEMANDS = /(?<!not )\b(required (if|when|for)|must (contain|have|include|be set|match)|at least (one|two|\d))/i;

/** A longer description covers many attributes, and the demand may be about any of them. */
const MAX_SHORT_DESCRIPTION = 300;

/** Whether the description of a variable tells callers not to give the witness. */
export function isRuledOutByDescription(risk: Risk, variables: RootVariables): boolean {
  const { site, failure, witness } = risk;
  const { collection, key, fault } = failure.lookup;
  if (repeatedBlockOf(risk) || failure.within) return false;
  const descriptionsBehind = (expression: Expression): string[] =>
    [...sourcesOf(expression, site)].flatMap((id) => {
      const variable = variables.named(id);
      const description = variable && attributeOf(variable.syntax, "description");
      return description ? [collectStringLiterals(description).join("")] : [];
    });

  const descriptions = descriptionsBehind(collectionOf(failure.node));
  const namesKey = (text: string): boolean => key?.kind === "string" && text.includes(key.value);
  const demandsKey = (text: string): boolean =>
    text.split(/\n|\. /).some((part) => DEMANDS.test(part) && namesKey(part));
  const isPlainDemand = (text: string): boolean => text.length <= MAX_SHORT_DESCRIPTION && DEMANDS.test(text);
  if (descriptions.some((text) => demandsKey(text) || (descriptions.length === 1 && isPlainDemand(text)))) return true;

  // A description that lists every key of a table says which values are meant.
  const [asked, keys] = [keyOf(failure.node), isMapping(collection) ? [...collection.entries.keys()] : []];
  const isMadeUp = witness.some((change) => variables.madeUpTexts(change).some(namesKey));
  if (fault !== "missing-key" || !asked || !isMadeUp || keys.length < 2) return false;
  return descriptionsBehind(asked).some((text) => keys.every((each) => text.includes(each)));
}
