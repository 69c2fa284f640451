import { convert } from "../convert.ts";
import { equals } from "../equality.ts";
import {
  ANY,
  isMapping,
  isSequence,
  isWhollyKnown,
  holdsSecret,
  map,
  markSecret,
  NULL,
  NUMBER,
  number,
  object,
  type Sequence,
  type Value,
} from "../value.ts";
import { asInteger, asText, asTexts, type Builtins, refuse, structural, tolerant } from "./builtin.ts";

/** A list or a tuple: a set has no positions. */
function asIndexed(collection: Value | undefined, key?: Value): Sequence {
  if (!collection) return refuse();
  if (isSequence(collection) && collection.kind !== "set") return collection;
  return refuse({ fault: collection.kind === "null" ? "null-collection" : "not-indexable", collection, key });
}

/** The functions that pick from a collection, and fail when it does not hold what is asked for. */
export const LOOKUPS: Builtins = {
  element: structural(([from, key]) => {
    const collection = asIndexed(from, key);
    const index = asInteger(key);
    if (collection.items.length === 0) return refuse({ fault: "empty", collection, key });
    // Older engines refuse a negative index, and newer ones count from the end.
    return index < 0 ? undefined : collection.items[index % collection.items.length];
  }),

  lookup: tolerant(ANY, ([collection, key, fallback]) => {
    if (!collection || !key) return refuse();
    if (collection.kind === "null") return refuse({ fault: "null-collection", collection, key });
    if (key.kind === "null") return refuse({ fault: "bad-key", collection, key });
    if (collection.kind === "unknown" || key.kind === "unknown") return undefined;
    if (!isMapping(collection)) return refuse({ fault: "not-indexable", collection, key });
    const otherwise = fallback && (convert(fallback, collection.element) ?? refuse());
    const found = collection.entries.get(asText(key)) ?? collection.rest ?? otherwise;
    return found ?? refuse({ fault: "missing-key", collection, key });
  }),

  one: structural(([collection]) => {
    if (collection?.kind === "null") return refuse({ fault: "null-collection", collection });
    if (!collection || !isSequence(collection)) return refuse();
    if (collection.items.length <= 1) return collection.items[0] ?? { ...NULL, type: collection.element };
    if (collection.kind === "set" && !isWhollyKnown(collection)) return undefined;
    return refuse({ fault: "too-many", collection });
  }),

  index: {
    ...structural(([from, key]) => {
      const collection = asIndexed(from, key);
      if (!key || key.kind === "null") return refuse();
      for (const [position, item] of collection.items.entries()) {
        const same = equals(item, key);
        if (same === undefined) return undefined;
        if (same) return markSecret(number(position), holdsSecret(collection) || holdsSecret(key));
      }
      return refuse({ fault: collection.items.length === 0 ? "empty" : "not-found", collection, key });
    }),
    returns: NUMBER,
  },

  slice: structural(([from, first, last]) => {
    const collection = asIndexed(from);
    const [start, end] = [asInteger(first), asInteger(last)];
    if (end < 0 || end > collection.items.length) return refuse({ fault: "bad-range", collection, key: last });
    if (start < 0 || start > end) return refuse({ fault: "bad-range", collection, key: first });
    return { ...collection, items: collection.items.slice(start, end) };
  }),

  zipmap: structural(([key, values]) => {
    if (!key || !isWhollyKnown(key)) return undefined;
    const names = asTexts(key);
    const collection = asIndexed(values, key);
    if (names.length !== collection.items.length) return refuse({ fault: "unequal-lengths", collection, key });
    const entries = new Map(collection.items.map((item, position) => [names[position] ?? "", item]));
    return markSecret(
      collection.kind === "list" ? map(collection.element, entries) : object(entries),
      holdsSecret(key),
    );
  }),

  coalescelist: tolerant(ANY, (args) => {
    for (const each of args) {
      if (each.kind === "unknown") break;
      const { kind } = each.kind === "null" ? each.type : each;
      if (kind !== "list" && kind !== "tuple") return refuse();
    }
    const found = args.find((each) => each.kind === "unknown" || (isSequence(each) && each.items.length > 0));
    if (found) return found.kind === "unknown" ? undefined : found;
    return refuse({ fault: "empty", collection: args.at(-1) ?? refuse() });
  }),
};
