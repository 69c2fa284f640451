import type { Expression, GetAttribute } from "../hcl/syntax.ts";
import { convert } from "./convert.ts";
import { fail, type LookupFault, observe, refineResult, type Scope } from "./scope.ts";
import { isPrimitive } from "./types.ts";
import { ANY, inherit, isMapping, NUMBER, STRING, string, type Type, unknownFrom, type Value } from "./value.ts";

function typeWithin(type: Type, key: Value): Type {
  if (type.kind === "list" || type.kind === "map") return type.element;
  return (type.kind === "object" && key.kind === "string" ? type.attributes.get(key.value) : undefined) ?? ANY;
}

function pick(collection: Value, key: Value, byName: boolean): Value | LookupFault {
  if (collection.kind === "null") return "null-collection";
  if (key.kind === "null") return "bad-key";
  if (collection.kind === "unknown") {
    if (collection.type.kind === "set" || isPrimitive(collection.type)) return "not-indexable";
    if (byName && (collection.type.kind === "list" || collection.type.kind === "tuple")) return "not-indexable";
    const type = typeWithin(collection.type, key);
    const isPlain = collection.maxLength === undefined && !collection.preview;
    return type === collection.type && key.kind !== "unknown" && !key.secret && isPlain
      ? collection
      : unknownFrom([collection, key], type);
  }
  const isIndexed = !byName && (collection.kind === "list" || collection.kind === "tuple");
  if (!isIndexed && !isMapping(collection)) return "not-indexable";
  const converted = convert(key, isIndexed ? NUMBER : STRING);
  if (converted?.kind === "unknown") return unknownFrom([collection, key], collection.element);
  if (converted?.kind === "string" && isMapping(collection)) {
    return collection.entries.get(converted.value) ?? collection.rest ?? "missing-key";
  }
  if (converted?.kind !== "number" || isMapping(collection) || !Number.isInteger(converted.value)) return "bad-key";
  return collection.items[converted.value] ?? "out-of-range";
}

/** `collection[key]`, or `collection.key` when the node is an attribute step. */
export function lookUp(scope: Scope, node: Expression, collection: Value, key: Value): Value {
  const found = pick(observe(scope, node, collection), key, node.kind === "attribute");
  if (typeof found === "string") return fail(scope, node, { fault: found, collection, key });
  const result = inherit(inherit(found, collection), key);
  return collection.kind === "unknown" ? refineResult(scope, result, node, "index", [collection, key]) : result;
}

/** `holder.name`, with a short way for the commonest step of all. */
export function lookUpName(scope: Scope, node: GetAttribute, holder: Value): Value {
  const found = holder.kind === "object" ? holder.entries.get(node.name) : undefined;
  return found ? inherit(found, observe(scope, node, holder)) : lookUp(scope, node, holder, string(node.name));
}
