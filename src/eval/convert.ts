import { set } from "./equality.ts";
import { holdsAny, isPrimitive, mayConvert, unify } from "./types.ts";
import {
  bool,
  derivedFrom,
  inherit,
  isMapping,
  isSequence,
  isWhollyKnown,
  list,
  map,
  type Mapping,
  number,
  object,
  string,
  tuple,
  type Type,
  typeOf,
  unknownFrom,
  type Value,
} from "./value.ts";

const NUMERIC = /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/;
const BOOLEANS = new Map(Object.entries({ true: true, 1: true, false: false, 0: false }));

export const formatNumber = (value: number): string =>
  Number.isSafeInteger(value)
    ? String(value)
    : value.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: 17 });

function toPrimitive(value: Value, type: Type): Value | undefined {
  if (value.kind === type.kind) return value;
  if (type.kind === "string") {
    if (value.kind === "number") return value.inexact ? unknownFrom([value], type) : string(formatNumber(value.value));
    return value.kind === "bool" ? string(String(value.value)) : undefined;
  }
  if (value.kind !== "string") return undefined;
  if (type.kind === "number") return NUMERIC.test(value.value) ? number(Number(value.value)) : undefined;
  const flag = BOOLEANS.get(value.value);
  return flag === undefined ? undefined : bool(flag);
}

function convertAll(items: readonly Value[], typeAt: (position: number) => Type | undefined): Value[] | undefined {
  const converted: Value[] = [];
  for (const item of items) {
    const type = typeAt(converted.length);
    const result = type && convert(item, type);
    if (!result) return undefined;
    converted.push(result);
  }
  return converted;
}

/** The items of a collection, all of one type even where `any` left it open. */
function toElements(items: readonly Value[], wanted: Type, present: Type): [Type, Value[]] | undefined {
  if (!mayConvert(present, wanted)) return undefined;
  if (items.length === 0) return [wanted.kind === "any" ? present : withoutOptional(wanted), []];
  const converted = convertAll(items, () => wanted);
  if (!converted || !holdsAny(wanted)) return converted && [withoutOptional(wanted), converted];
  const element = unify(converted.map(typeOf));
  const unified = element && convertAll(converted, () => element);
  return unified && [element, unified];
}

interface Field {
  readonly name: string;
  readonly type: Type;
  readonly isOptional: boolean;
  /** What it holds when it is null or left out. Nothing if its default does not convert. */
  readonly fallback: Value | undefined;
}

type ObjectType = Extract<Type, { kind: "object" }>;

const knownFields = new WeakMap<ObjectType, readonly Field[]>();

function fieldsOf(whole: ObjectType): readonly Field[] {
  let fields = knownFields.get(whole);
  if (fields) return fields;
  const { attributes, optional } = whole;
  fields = Array.from(attributes, ([name, type]) => ({
    name,
    type,
    isOptional: optional?.has(name) === true,
    fallback: convert(optional?.get(name) ?? { kind: "null", type }, type),
  }));
  // Only a variable's type lasts.
  if (optional) knownFields.set(whole, fields);
  return fields;
}

function toObject(value: Mapping, wanted: ObjectType): Value | undefined {
  const entries = new Map<string, Value>();
  for (const { name, type, isOptional, fallback } of fieldsOf(wanted)) {
    const given = value.entries.get(name) ?? value.rest;
    if (!given && !isOptional) return undefined;
    const converted = given && given.kind !== "null" ? convert(given, type) : fallback;
    if (!converted) return undefined;
    entries.set(name, converted);
  }
  return object(entries);
}

const plainTypes = new WeakMap<Type, Type>();

function withoutOptional(type: Type): Type {
  if (type.kind === "any" || isPrimitive(type)) return type;
  let plain = plainTypes.get(type);
  if (plain) return plain;
  if (type.kind === "object") {
    plain = {
      kind: "object",
      attributes: new Map([...type.attributes].map(([name, part]) => [name, withoutOptional(part)])),
    };
  } else if (type.kind === "tuple") plain = { kind: "tuple", elements: type.elements.map(withoutOptional) };
  else plain = "element" in type ? { kind: type.kind, element: withoutOptional(type.element) } : type;
  plainTypes.set(type, plain).set(plain, plain);
  return plain;
}

function convertKnown(value: Value, type: Type): Value | undefined {
  switch (type.kind) {
    case "list":
    case "set": {
      if (!isSequence(value)) return undefined;
      if (value.kind === "set" && type.kind === "list" && !isWhollyKnown(value)) return unknownFrom([value], type);
      const elements = toElements(value.items, type.element, value.element);
      return elements && (type.kind === "set" ? set(...elements) : list(...elements));
    }
    case "tuple": {
      if (value.kind !== "tuple" || value.items.length !== type.elements.length) return undefined;
      const items = convertAll(value.items, (position) => type.elements[position]);
      return items && tuple(items);
    }
    case "map": {
      if (!isMapping(value)) return undefined;
      if (value.rest) return unknownFrom([value], type);
      const elements = toElements([...value.entries.values()], type.element, value.element);
      if (!elements) return undefined;
      const keys = [...value.entries.keys()];
      const entries = new Map<string, Value>();
      elements[1].forEach((item, at) => entries.set(keys[at] ?? "", item));
      return map(elements[0], entries);
    }
    case "object":
      return isMapping(value) ? toObject(value, type) : undefined;
    default:
      return toPrimitive(value, type);
  }
}

function convertMarked(value: Value, type: Type): Value | undefined {
  const converted = convertKnown(value, type);
  return converted && inherit(converted, value);
}

/** A placeholder may stand for any type. It cannot show the defaults that an object type adds. */
function convertPreview(preview: Value, type: Type): Value | undefined {
  if (preview.kind !== "string") return convert(preview, type);
  return isPrimitive("element" in type ? type.element : type) ? preview : undefined;
}

/** A value as another type, with `optional()` defaults filled in; nothing if the engine would refuse it. */
export function convert(value: Value, type: Type): Value | undefined {
  if (type.kind === "any" || (value.kind === type.kind && isPrimitive(type))) return value;
  if (value.kind === "null" && !mayConvert(value.type, type)) return undefined;
  if (value.kind === "null" || value.kind === "unknown") {
    const isAlike = value.type.kind === type.kind && "element" in type && type.element.kind === "any";
    if (isAlike) return value;
    const plain = withoutOptional(type);
    if (value.type === plain) return value;
    if (value.kind === "null") return inherit({ kind: "null", type: plain }, value);
    if (value.preview) return { ...value, type: plain, preview: convertPreview(value.preview, type) };
    return value.hasText || value.maxLength !== undefined ? { ...value, type: plain } : unknownFrom([value], plain);
  }
  if (!isSequence(value) && !isMapping(value)) return convertMarked(value, type);
  const isAlready = value.kind === type.kind && "element" in type && value.element === type.element;
  if (isAlready && type.element.kind !== "any") return value;
  const derived = derivedFrom(value);
  if (derived.type === type) return value;
  if (derived.conversion?.type !== type) derived.conversion = { type, result: convertMarked(value, type) };
  return derived.conversion.result;
}
