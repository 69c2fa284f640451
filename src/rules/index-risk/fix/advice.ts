import { ADVICE_ON_PATTERN, collectionName } from "../../../analysis/lookups/faults.ts";
import { collectionOf } from "../../../analysis/lookups/syntax.ts";
import { spell } from "../../../hcl/spelling.ts";
import { code, type Prose } from "../../../report/finding.ts";
import { lookupOf, repeatedBlockOf, type Risk, setsSwitch, shownChanges } from "../risk.ts";
import { sourcesOf } from "../sites/upstream.ts";
import { missingConditionOf } from "./condition.ts";

/** Whether the collection is a variable whose default is not null. A caller's null still overrides that default. */
function hasDefault({ site, failure }: Risk): boolean {
  const variable = site.node.module.declarations.get(spell(collectionOf(failure.node)));
  return variable?.kind === "variable" && variable.default !== undefined && spell(variable.default) !== "null";
}

/** What to do about a risk, in words. */
export function adviceFor(risk: Risk): Prose {
  const { site, failure, witness, failsToday } = risk;
  const sources = sourcesOf(lookupOf(risk), site);
  const [only, ...others] = shownChanges(risk).filter(({ input, value }) => value && sources.has(input));
  const listing = witness.find(({ value }) => !value);
  const block = repeatedBlockOf(risk);
  // Switching a part off is what a switch is for, so it must not be refused.
  const validate =
    only && others.length === 0 && !failsToday && !block && !setsSwitch(risk)
      ? `, or refuse such input with a validation of ${code(only.input)}`
      : "";
  if (site.node.downloaded)
    return `The lookup is in a downloaded module. Pass it values that it can work with${validate}.`;
  if (listing) {
    return `Give ${code(listing.input)} a postcondition that says what it has to find, or handle an empty result before the lookup.`;
  }
  if (failure.lookup.tried) return `End ${code("try")} with a value that cannot fail${validate}.`;
  const collection = block ? code(block.id) : collectionName(failure.node);
  const condition = missingConditionOf(risk);
  if (condition) return `Use ${collection} only where ${code(condition)} holds, as it has no instance otherwise.`;
  switch (failure.lookup.fault) {
    case "no-match":
      return ADVICE_ON_PATTERN;
    case "null-collection": {
      const check = `Check that ${collection} is not null in a conditional around the lookup`;
      if (hasDefault(risk)) return `${check}, or set \`nullable = false\` on it, so that a null gets its default.`;
      if (collectionOf(failure.node).kind === "call" || witness.some(({ value }) => value?.kind === "null"))
        return `${check}${validate}.`;
      return `${check}, or give it a default that is not null.`;
    }
    case "bad-key":
      return `Check the key in a conditional around the lookup${validate}.`;
    case "not-indexable":
      if (failure.node.kind === "attribute")
        return `${collection} has to be one object here. Check for a pair of brackets too many where it is made.`;
      return `Convert ${collection} to a list or a map first, or loop over it.`;
    case "too-many":
      return `Narrow ${collection} to one item, or handle all of its items${validate}.`;
    case "unequal-lengths":
      return `Build the keys and the values from one collection, with a ${code("for")} expression${validate}.`;
    case "missing-key":
    case "not-found":
      if (block) return `Loop over ${collection} itself, or check that it has the key.`;
      if (failure.node.kind === "attribute" && failure.lookup.collection.kind === "object")
        return `Check the name ${code(failure.node.name)} against the type of ${collection}. If it may be left out, make it ${code("optional()")} there, or use ${code("lookup()")} with a default.`;
      return `Add what is missing to ${collection}, or check for it with ${code("contains")}${validate}.`;
    default:
      if (failure.node.kind === "call" && failure.node.name === "coalescelist")
        return `End ${code("coalescelist")} with a list that is never empty${validate}.`;
      if (block) return `Use ${collection} only where it has that instance, as ${code(`length(${block.id})`)} tells.`;
      return `Check the length of ${collection} before the lookup${validate}.`;
  }
}
