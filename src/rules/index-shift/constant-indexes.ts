import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { attributeIn, mapAttributes, valueBefore } from "../../analysis/values.ts";
import { convert } from "../../eval/convert.ts";
import { fingerprint } from "../../eval/equality.ts";
import { entriesOf } from "../../eval/iterate.ts";
import { isSequence, isWhollyKnown, STRING, type Value } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { getDottedName } from "../../hcl/queries.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { groupBy } from "../../report/group.ts";
import { type ConstantLookup, constantLookupsOf, type LookupResult, resultsOf } from "./constant-lookups.ts";
import { changesOfList, counterpartsOf } from "./indexed-changes.ts";
import type { KeyedList } from "./keyed-lists.ts";
import { wholeKeys } from "./pairing.ts";
import { positionsOf } from "./positions.ts";
import { nodesIn } from "./syntax.ts";

// A fix gives each item its own object again, but `subnet[1]` then finds the object of another item. This works out
// which index each such lookup needs, however far from the block it is applied.

/** What a lookup has to find after the fix. */
export interface IndexTarget {
  /** An index or, in a map, a key. Of the block itself, the item's index in the list. */
  readonly index: number | string;
  /** The item's key, for a lookup of the block itself in the root module, where a key can be written out. */
  readonly key?: string;
  readonly isMoved: boolean;
}

export interface ConstantIndex extends IndexTarget {
  readonly lookup: ConstantLookup;
}

export interface ConstantIndexes {
  /** By `placeKey` of the lookup. */
  readonly indexes: ReadonlyMap<string, ConstantIndex>;
  /** The lookups that no edit can keep on their items. */
  readonly obstacles: readonly Expression[];
}

export const placeKey = ({ file, start, end }: Expression): string => `${file.path}:${start}-${end}`;

/** Whether the text that is written for one target also finds the other. */
export const servesBoth = (written: IndexTarget, other: IndexTarget): boolean =>
  written.isMoved && written.key !== undefined ? written.key === other.key : written.index === other.index;

/** The value of each instance once the fix has moved the objects along with their items. */
function valuesWithFix(root: PlannedRoot, lists: readonly KeyedList[]): (instance: ResourceInstance) => Value {
  const moved = new Map<string, Value | undefined>();
  for (const { module, countedList, survivors } of lists) {
    const changes = changesOfList(root, module, countedList);
    for (const { change } of changes) moved.set(change.id, undefined);
    for (const [old, next] of counterpartsOf(changes, survivors)) moved.set(next.id, valueBefore(old));
  }
  return (instance) => {
    if (moved.has(instance.id)) return moved.get(instance.id) ?? root.plannedValue(instance);
    const before = root.valueBefore(instance.id);
    return mapAttributes(root.plannedValue(instance), (value, name) =>
      isWhollyKnown(value) ? value : (attributeIn(before, name) ?? value),
    );
  };
}

function keyText(key: Value): string | undefined {
  const text = convert(key, STRING);
  return text?.kind === "string" ? text.value : undefined;
}

function targetInBlock(
  root: PlannedRoot,
  { module, countedList, survivors, keys }: KeyedList,
  { collection }: ConstantLookup,
  key: string,
  isOld: boolean,
): IndexTarget | undefined {
  const block = countedList.blocks.find(({ id }) => id === getDottedName(collection));
  const written = block && positionsOf(root, module, countedList, block).indexOf(block.count ? Number(key) : key);
  if (written === undefined) return undefined;
  const index = (isOld ? survivors.get(written) : undefined) ?? written;
  return { index, key: module.parent ? undefined : keys[index], isMoved: index !== written };
}

/** Where a collection now has one of the values that the lookup used to find. If it has none, the index stays. */
function targetByValue(collection: Value, key: string, foundBefore: EarlierResults["found"]): IndexTarget {
  const entries = entriesOf(collection);
  const places = (Array.isArray(entries) ? entries : [])
    .filter(({ value }) => isWhollyKnown(value) && foundBefore.has(fingerprint(value)))
    .flatMap((entry) => keyText(entry.key) ?? []);
  const place = places.includes(key) ? key : (places[0] ?? key);
  return { index: isSequence(collection) ? Number(place) : place, isMoved: place !== key };
}

const occasionKey = ({ lookup, module }: LookupResult): string =>
  `${module.prefix}${lookup.declaration.id} ${spell(lookup.expression)}`;

/** What a lookup met before the plan, over all the instances of its block. */
interface EarlierResults {
  readonly keys: ReadonlySet<string | undefined>;
  /** As fingerprints. */
  readonly found: ReadonlySet<string | undefined>;
}

function resultsBeforePlan(root: PlannedRoot, lists: readonly KeyedList[]): Map<string, EarlierResults> {
  const source = root.facts.base ?? root.facts.head;
  const results = resultsOf(constantLookupsOf(source.tree, lists), (intercept) => root.beforePlan(source, intercept));
  return new Map(
    [...groupBy(results, occasionKey)].map(([occasion, all]) => [
      occasion,
      { keys: new Set(all.map(({ key }) => keyText(key))), found: new Set(wholeKeys(all.map(({ found }) => found))) },
    ]),
  );
}

const listKey = (items: readonly Value[]): string => JSON.stringify(wholeKeys(items));

/**
 * A lookup that the base has too, letter for letter, means the item that it found there. One that the pull request
 * adds or edits means the item that it finds now.
 */
export function constantIndexesOf(root: PlannedRoot, lists: readonly KeyedList[]): ConstantIndexes {
  const lookups = constantLookupsOf(root.tree, lists);
  const results = resultsOf(lookups, (intercept) => root.supposing(valuesWithFix(root, lists), intercept));
  const resultsBefore = resultsBeforePlan(root, lists);
  const listsByModule = new Map(lists.map((list) => [list.module, list]));
  const listKeys = new Set(lists.flatMap(({ items }) => (items ? [listKey(items)] : [])));
  const isTheList = (collection: Value): boolean => isSequence(collection) && listKeys.has(listKey(collection.items));

  const indexes = new Map<string, ConstantIndex>();
  const obstacles = new Set<Expression>();
  for (const result of results) {
    const { lookup, module, collection } = result;
    const key = keyText(result.key);
    if (key === undefined || (lookup.source === "list" && !isTheList(collection))) continue;
    // In `subnets[1].ports[0]`, keeping the first index on its item is all that it takes.
    if (nodesIn(lookup.collection).some((inner) => indexes.get(placeKey(inner))?.isMoved)) continue;
    const before = resultsBefore.get(occasionKey(result));
    const isOld = before?.keys.has(key) === true;
    const list = listsByModule.get(module);
    const target =
      lookup.source === "block"
        ? list && targetInBlock(root, list, lookup, key, isOld)
        : targetByValue(collection, key, isOld ? before.found : new Set());
    if (!target) continue;
    const written = indexes.get(placeKey(lookup.expression)) ?? { ...target, lookup };
    indexes.set(placeKey(lookup.expression), written);
    // With no base, nothing says whether the index was written for the old list or for the new one.
    const canEdit = root.facts.base !== undefined && lookup.key.kind === "literal" && !lookup.node.downloaded;
    const isUnsure = lookup.source === "instances" && isOld && collection.kind === "unknown";
    if (isUnsure || (target.isMoved && !canEdit) || !servesBoth(written, target)) obstacles.add(lookup.expression);
  }
  return { indexes, obstacles: [...obstacles] };
}
