import { ANY, STRING, type Type } from "./value.ts";

export const isPrimitive = ({ kind }: Type): boolean => kind === "string" || kind === "number" || kind === "bool";

/** The types directly inside a type. */
export function partsOf(type: Type): readonly Type[] {
  if (type.kind === "tuple") return type.elements;
  if (type.kind === "object") return [...type.attributes.values()];
  return "element" in type ? [type.element] : [];
}

const knownToHoldAny = new WeakMap<Type, boolean>();

export function holdsAny(type: Type): boolean {
  if (type.kind !== "object") return type.kind === "any" || partsOf(type).some(holdsAny);
  let holds = knownToHoldAny.get(type);
  if (holds === undefined) knownToHoldAny.set(type, (holds = partsOf(type).some(holdsAny)));
  return holds;
}

const familyOf = (type: Type): string =>
  isPrimitive(type) ? "primitive" : type.kind === "map" || type.kind === "object" ? "mapping" : "sequence";

/** False only where no value of one type converts to the other. */
export function mayConvert(from: Type, to: Type): boolean {
  if (from === to || from.kind === "any" || to.kind === "any") return true;
  if (isPrimitive(from) && isPrimitive(to))
    return from.kind === to.kind || from.kind === "string" || to.kind === "string";
  return (
    familyOf(from) === familyOf(to) && (!("element" in from && "element" in to) || mayConvert(from.element, to.element))
  );
}

export function sameType(a: Type, b: Type): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind) return false;
  if ("element" in a && "element" in b) return sameType(a.element, b.element);
  if (a.kind === "object" && b.kind === "object") {
    if (a.attributes.size !== b.attributes.size) return false;
    for (const [name, type] of a.attributes) {
      const other = b.attributes.get(name);
      if (!other || !sameType(type, other)) return false;
    }
    return true;
  }
  const left = partsOf(a);
  const right = partsOf(b);
  return left.length === right.length && left.every((part, at) => sameType(part, right[at] ?? ANY));
}

function unifyEach<Key>(keys: readonly Key[], column: (key: Key) => Type[]): Map<Key, Type> | undefined {
  const unified = new Map<Key, Type>();
  for (const key of keys) {
    const type = unify(column(key));
    if (!type) return undefined;
    unified.set(key, type);
  }
  return unified;
}

function unifyAlike(types: readonly Type[], first: Type): Type | undefined {
  if (
    first.kind === "tuple" &&
    types.every((type) => type.kind === "tuple" && type.elements.length === first.elements.length)
  ) {
    const elements = unifyEach([...first.elements.keys()], (at) => types.map((type) => partsOf(type)[at] ?? ANY));
    return elements && { kind: "tuple", elements: [...elements.values()] };
  }
  if (first.kind !== "object") return undefined;
  const names = [...first.attributes.keys()];
  const objects = types.filter((type) => type.kind === "object");
  const alike = objects.filter(
    ({ attributes }) => attributes.size === names.length && names.every((name) => attributes.has(name)),
  );
  if (alike.length < types.length) return undefined;
  const attributes = unifyEach(names, (name) => alike.map((type) => type.attributes.get(name) ?? ANY));
  return attributes && { kind: "object", attributes };
}

/** The one type to which all of these convert, if there is any. */
export function unify(all: readonly Type[]): Type | undefined {
  let first = ANY;
  for (const type of all) {
    if (type.kind === "any") continue;
    if (first === ANY) first = type;
    else if (!sameType(type, first)) return unifyDifferent(all.filter(isSpecific), first);
  }
  return first;
}

const isSpecific = ({ kind }: Type): boolean => kind !== "any";

function distinctParts(types: readonly Type[]): Type[] {
  const parts = new Set<Type>();
  for (const type of types) for (const part of partsOf(type)) parts.add(part);
  return [...parts];
}

function unifyDifferent(types: readonly Type[], first: Type): Type | undefined {
  const has = (kind: Type["kind"]): boolean => types.some((type) => type.kind === kind);
  const family = familyOf(first);
  if (types.some((type) => familyOf(type) !== family)) return undefined;
  if (family === "primitive") return has("string") ? STRING : undefined;
  const alike = unifyAlike(types, first);
  const isOneLength = types.every((type) => type.kind === "tuple" && type.elements.length === partsOf(first).length);
  if (alike ?? isOneLength) return alike;
  const isSet = has("set") && !has("list");
  const kind = family === "mapping" ? "map" : isSet ? "set" : "list";
  const element = unify(distinctParts(types));
  // The engines fit a tuple to a set as it is, and fail if its items do not convert.
  const widensSet =
    kind === "set" &&
    has("tuple") &&
    types.some((type) => type.kind === "set" && !sameType(type.element, element ?? ANY));
  return element && !widensSet ? { kind, element } : undefined;
}
