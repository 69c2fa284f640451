// A key that is missing only because the search made an item up shows a wrong input, and no fault of the module.
import { collectionOf } from "../../../analysis/lookups/syntax.ts";
import { isMapping, isSequence, type Value } from "../../../eval/value.ts";
import { isSample, stringsOfInput } from "../inputs/texts.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { repeatedBlockOf, type Risk } from "../risk.ts";
import type { InputChange } from "../search/scenario.ts";
import { hasComputedKey } from "../sites/lookups.ts";
import { sourcesOf } from "../sites/upstream.ts";

const keysOf = (value: Value): string[] => (isMapping(value) ? [...value.entries.keys()] : []);

const partsOfValue = (value: Value): readonly Value[] =>
  isSequence(value) ? value.items : isMapping(value) ? [...value.entries.values()] : [];

/** A map that has none of the keys that a user would give it. */
const isBareMap = (value: Value): boolean => isMapping(value) && keysOf(value).every(isSample);

const holdsBareMap = (value: Value): boolean => isBareMap(value) || partsOfValue(value).some(holdsBareMap);

/** As `pool.name` with `pools = [{}]`. A variable that is `{}` as a whole is an input that people do give. */
function lacksWhatEachItemHas(risk: Risk): boolean {
  const { node, lookup } = risk.failure;
  const isNamedInSource = node.kind === "attribute" || !hasComputedKey(node);
  const givesBareItem = ({ value }: InputChange): boolean =>
    value !== undefined && partsOfValue(value).length > 0 && holdsBareMap(value);
  return isNamedInSource && isBareMap(lookup.collection) && !repeatedBlockOf(risk) && risk.witness.some(givesBareItem);
}

/** A table that the module writes out, such as `{ small = 2, large = 8 }`. */
function looksIntoFixedTable(risk: Risk): boolean {
  const keys = keysOf(risk.failure.lookup.collection);
  return !repeatedBlockOf(risk) && keys.length > 0 && !keys.some(isSample);
}

/** A variable that has a working string today may well get another tomorrow, as `region = "west"` may. */
function hasTextToday({ input }: InputChange, variables: RootVariables): boolean {
  const variable = variables.named(input);
  const value = variable && variables.shownValue(variable);
  return value ? stringsOfInput(value).some(Boolean) : variable !== undefined && variables.isGiven(variable);
}

export function needsMadeUpKey(risk: Risk, variables: RootVariables): boolean {
  const { witness, failure, site } = risk;
  const { fault, key } = failure.lookup;
  if ((fault !== "missing-key" && fault !== "not-found") || !key || !("value" in key)) return false;
  const isFixedTable = looksIntoFixedTable(risk);
  // The search counts a number up and down, and no table has every number.
  if (/^\d+$/.test(String(key.value))) return isFixedTable && hasComputedKey(failure.node);

  const givers = witness.filter((change) => variables.madeUpTexts(change).includes(String(key.value)));
  if (givers.length === 0) return lacksWhatEachItemHas(risk);
  if (isFixedTable && site.node.downloaded) return true;
  // Where the collection is made from the same variable, a filter has dropped the item, whatever its name.
  const sources = isFixedTable ? new Set() : sourcesOf(collectionOf(failure.node), site);
  return givers.every((change) => !sources.has(change.input) && !hasTextToday(change, variables));
}
