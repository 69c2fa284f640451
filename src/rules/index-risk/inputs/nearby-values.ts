import { convert } from "../../../eval/convert.ts";
import { MAX_TRACED_SIZE } from "../../../eval/trace.ts";
import {
  ANY,
  bool,
  isMapping,
  isSequence,
  type Mapping,
  NULL,
  number,
  object,
  type Sequence,
  string,
  tuple,
  type Type,
  type Value,
} from "../../../eval/value.ts";
import type { Hints } from "./hints.ts";
import { sampleOf, siblingOf } from "./samples.ts";
import { isSample, nextOfKind, SAMPLE_TEXT, withoutLastPart } from "./texts.ts";

/**
 * A value that differs from a given one by one small change, at any depth: a flipped bool, a shorter list, a dropped
 * key.
 */
export interface NearbyValue {
  /** The path and the kind of the change, such as `0/empty`. It stays the same when other parts of the value differ. */
  readonly id: string;
  /** A lower rank means a smaller and likelier change, which is tried earlier. */
  readonly rank: number;
  readonly build: () => Value;
}

/** The properties of a value that the searched code reacts to. Changes to anything else are not worth trying. */
export interface Relevance {
  /** The attribute names and literal keys that the code reads. */
  readonly attributes: Pick<ReadonlySet<string>, "has">;
  /** The subset of `attributes` whose values a lookup or a guard can depend on. */
  readonly usedAttributes: Pick<ReadonlySet<string>, "has">;
  /** The sizes of the collections that the code indexes with a computed key. */
  readonly sizes: ReadonlySet<number>;
  /** The code splits strings or uses them as keys, so even a string that no hint names can matter. */
  readonly readsText: boolean;
}

/** A position in a variable's value: the whole value, or an item or attribute at any depth. */
export interface ValuePosition {
  readonly type: Type;
  readonly name: string;
  /** Null is meant to occur here, as `default = null`, an `optional()` with no default or a comparison shows. */
  readonly takesNull: boolean;
  readonly comparedWithNull: ReadonlySet<string>;
  readonly hints: Hints;
  readonly relevance: Relevance;
}

const MAX_ITEMS_ENTERED = 3;
const MAX_KEYS_DROPPED = 24;
const NO_ENTRIES = object(new Map());

const changeTo = (id: string, rank: number, value: Value): NearbyValue => ({ id, rank, build: () => value });

const inside = (step: string, nearby: readonly NearbyValue[], rebuild: (part: Value) => Value): NearbyValue[] =>
  nearby.map(({ id, rank, build }) => ({ id: `${step}/${id}`, rank, build: () => rebuild(build()) }));

/** A copy of an object with `key` set to `value`, or removed if there is no `value`. */
function edited(entries: Mapping["entries"], key: string, value?: Value): Value {
  const copy = new Map(entries);
  if (value) copy.set(key, value);
  else copy.delete(key);
  return object(copy);
}

const innerPosition = (
  { hints, relevance, comparedWithNull }: ValuePosition,
  type: Type,
  name: string,
  takesNull = false,
): ValuePosition => ({
  type,
  name,
  takesNull,
  comparedWithNull,
  hints,
  relevance,
});

/** A trace records every large size as MAX_TRACED_SIZE, so exceeding that size takes a much larger number. */
const sizeAbove = (size: number): number => (size < MAX_TRACED_SIZE ? size + 1 : 256);

const rankOfStep = (distance: number): number => 3 - 1 / (1 + Math.abs(distance));

function ofString(text: string | undefined, { name, hints, relevance }: ValuePosition): NearbyValue[] {
  // A numeric hint comes from a check of the string's length, so the empty string is worth trying.
  const hinted = hints.get(name)?.map((hint) => (typeof hint === "string" ? hint : "")) ?? [];
  const texts = new Set(hinted.length > 0 || !text ? [...hinted, SAMPLE_TEXT] : []);
  if (relevance.readsText) {
    const firstPart = /^[\w-]+(?=[^\w-])|^\w+(?=-)/.exec(text ?? "")?.[0];
    const variants = text === undefined || isSample(text) ? [] : [nextOfKind(text), withoutLastPart(text)];
    for (const each of [firstPart ?? SAMPLE_TEXT, SAMPLE_TEXT, ...variants, ""]) texts.add(each);
    // The key that the search adds to a map is the sample too, and a name need not be the same as its key.
    if (text === undefined || text === SAMPLE_TEXT) texts.add(`${SAMPLE_TEXT}-2`);
    // A validation may ignore case where a key does not.
    if (text && hinted.includes(text)) texts.add(text.toUpperCase());
  }
  return [...texts].filter((each) => each !== text).map((each) => changeTo(`"${each}`, each ? 3 : 5, string(each)));
}

function ofNumber(value: number | undefined, { name, hints, relevance }: ValuePosition): NearbyValue[] {
  const hinted = (hints.get(name) ?? []).flatMap((hint) => (typeof hint === "number" ? [hint, hint + 1] : []));
  const past = [...relevance.sizes].flatMap((size) => [size, sizeAbove(size)]);
  const others = [...new Set([0, 1, 2, ...hinted, ...past])].filter((other) => other !== value && other >= 0);
  return others.map((other) => changeTo(`${other}`, rankOfStep(other - (value ?? 0)), number(other)));
}

function ofSequence({ items }: Sequence, position: ValuePosition): NearbyValue[] {
  const { type, name, hints, relevance } = position;
  const typeAt = (at: number): Type =>
    (type.kind === "tuple" ? type.elements[at] : "element" in type ? type.element : ANY) ?? ANY;
  const within = items
    .slice(0, MAX_ITEMS_ENTERED)
    .flatMap((item, at) =>
      inside(`${at}`, nearbyValuesOf(item, innerPosition(position, typeAt(at), name)), (part) =>
        tuple(items.with(at, part)),
      ),
    );
  // A tuple has a fixed length, and an empty `list(any)` gives no model for a new item.
  if (type.kind === "tuple" || (items.length === 0 && typeAt(0).kind === "any")) return within;
  const shorter = items.length > 1 ? [changeTo(`first ${items.length - 1}`, 1, tuple(items.slice(0, -1)))] : [];
  const empty = items.length > 0 ? [changeTo("empty", 1.5, tuple([]))] : [];
  const itemAt = (_: unknown, at: number): Value => {
    const model = items.at(-1) ?? sampleOf(typeAt(0), name, hints);
    return items[at] ?? (at === 0 ? model : siblingOf(model, at, (attribute) => hints.has(attribute)));
  };
  const lengths = new Set([
    items.length + 1,
    ...[...relevance.sizes].map(sizeAbove).filter((each) => each > items.length),
  ]);
  const longer = [...lengths].map((length) => ({
    id: `grow ${length}`,
    rank: rankOfStep(length - items.length),
    build: () => tuple(Array.from({ length }, itemAt)),
  }));
  return [...shorter, ...empty, ...longer, ...within];
}

function ofMap({ entries }: Mapping, position: ValuePosition, element: Type): NearbyValue[] {
  const without = (key: string): NearbyValue => ({ id: `drop ${key}`, rank: 1, build: () => edited(entries, key) });
  const keys = [...entries.keys()];
  const named = keys.filter((key) => position.relevance.attributes.has(key));
  const dropped = new Set([...named, ...keys.slice(0, position.relevance.readsText ? MAX_KEYS_DROPPED : 1)]);
  const newKey = entries.has(SAMPLE_TEXT) ? `${SAMPLE_TEXT}-${entries.size + 1}` : SAMPLE_TEXT;
  const [model] = entries.values();
  const build = (): Value => edited(entries, newKey, model ?? sampleOf(element, position.name, position.hints));
  const entered = (key: string): NearbyValue[] =>
    inside(key, nearbyValuesOf(entries.get(key) ?? NULL, innerPosition(position, element, position.name)), (part) =>
      edited(entries, key, part),
    );
  return [
    ...[...dropped].map(without),
    ...(entries.size > 1 ? [changeTo("empty", 1.5, NO_ENTRIES)] : []),
    ...(model || element.kind !== "any" ? [{ id: `add ${newKey}`, rank: 2.5, build }] : []),
    ...[...new Set([...keys.slice(0, MAX_ITEMS_ENTERED), ...named])].flatMap(entered),
  ];
}

function ofObject({ entries }: Mapping, position: ValuePosition, attributes: Iterable<[string, Type]>): NearbyValue[] {
  const optional = position.type.kind === "object" ? position.type.optional : undefined;
  const found: NearbyValue[] = [];
  for (const [name, type] of attributes) {
    if (!position.relevance.usedAttributes.has(name)) continue;
    const fallback = optional?.get(name) ?? NULL;
    const given = entries.get(name) ?? NULL;
    const isOptional = optional?.has(name) === true;
    const takesNull = isOptional ? fallback.kind === "null" : position.comparedWithNull.has(name);
    const inner = innerPosition(position, type, name, takesNull);
    const rebuild = (value: Value): Value => edited(entries, name, value === NULL && isOptional ? undefined : value);
    found.push(...inside(name, nearbyValuesOf(given.kind === "null" ? fallback : given, inner), rebuild));
  }
  return found;
}

function ofMapping(given: Mapping, position: ValuePosition): NearbyValue[] {
  const { type, relevance } = position;
  if (type.kind === "object") return ofObject(given, position, type.attributes);
  if (type.kind === "map") return ofMap(given, position, type.element);
  // An untyped object whose keys the source names is treated as a record: its values vary, but its keys do not.
  const keys = [...given.entries.keys()];
  const isRecord = keys.some((key) => relevance.attributes.has(key));
  return isRecord
    ? ofObject(
        given,
        position,
        keys.map((key) => [key, ANY]),
      )
    : ofMap(given, position, ANY);
}

/** The values to try where there is none yet. */
function ofMissingValue(position: ValuePosition): NearbyValue[] {
  const { type, name, hints } = position;
  if (type.kind === "bool") return [changeTo("true", 0, bool(true)), changeTo("false", 0, bool(false))];
  if (type.kind === "string") return ofString(undefined, position);
  if (type.kind === "number") return ofNumber(undefined, position);
  if (type.kind === "any") return [changeTo("empty", 4, tuple([])), ...ofString(undefined, position)];
  const empty = "element" in type ? [changeTo("empty", 2, type.kind === "map" ? NO_ENTRIES : tuple([]))] : [];
  if ("element" in type && type.element.kind === "any") return empty;
  return [...empty, { id: "sample", rank: 2, build: () => sampleOf(type, name, hints) }];
}

/**
 * The values one small change away from `given`, as a user would write them: unconverted, and without unset optional
 * attributes.
 */
export function nearbyValuesOf(given: Value, position: ValuePosition): NearbyValue[] {
  const toNull = position.takesNull && given.kind !== "null" ? [changeTo("null", 1, NULL)] : [];
  if (given.kind === "null" || given.kind === "unknown") return [...toNull, ...ofMissingValue(position)];
  if (isSequence(given)) return [...toNull, ...ofSequence(given, position)];
  if (isMapping(given)) return [...toNull, ...ofMapping(given, position)];
  const value = convert(given, position.type);
  if (value?.kind === "bool") return [...toNull, changeTo(String(!value.value), 0, bool(!value.value))];
  if (value?.kind === "number") return [...toNull, ...ofNumber(value.value, position)];
  return value?.kind === "string" ? [...toNull, ...ofString(value.value, position)] : [];
}
