import {
  inherit,
  isMapping,
  isSequence,
  isWhollyKnown,
  type Mapping,
  number,
  object,
  sortedEntries,
  string,
  type Value,
} from "./value.ts";

export interface Entry {
  readonly key: Value;
  readonly value: Value;
}

/** What `each` is, or the iterator of a `dynamic` block. */
export const keyAndValue = (key: Value, value: Value): Mapping =>
  object(new Map<string, Value>().set("key", key).set("value", value));

/** The keys and values that a loop over a collection sees, in the engines' order. */
export function entriesOf(collection: Value): Entry[] | "unknown" | "invalid" {
  if (collection.kind === "unknown" || (collection.kind === "set" && !isWhollyKnown(collection))) return "unknown";
  if (isMapping(collection)) {
    if (collection.rest) return "unknown";
    return sortedEntries(collection).map(([key, item]) => ({
      key: inherit(string(key), collection),
      value: inherit(item, collection),
    }));
  }
  if (!isSequence(collection)) return "invalid";
  return collection.items.map((plain, index) => {
    const item = inherit(plain, collection);
    return { key: collection.kind === "set" ? item : number(index), value: item };
  });
}
