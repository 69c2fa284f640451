import type { Range } from "../hcl/source.ts";

export type Type =
  | { readonly kind: "any" | "string" | "number" | "bool" }
  | { readonly kind: "list" | "set" | "map"; readonly element: Type }
  | { readonly kind: "tuple"; readonly elements: readonly Type[] }
  | {
      readonly kind: "object";
      readonly attributes: ReadonlyMap<string, Type>;
      /** Only in a variable's type: the `optional()` attributes, with their defaults. */
      readonly optional?: ReadonlyMap<string, Value | undefined>;
    };

export const ANY: Type = { kind: "any" };
export const STRING: Type = { kind: "string" };
export const NUMBER: Type = { kind: "number" };
export const BOOL: Type = { kind: "bool" };

/** Where an unknown value comes from. Origins flow with the value, which traces it by attribute and by instance. */
export type Origin =
  | {
      readonly kind: "attribute";
      readonly address: string;
      readonly attribute: string;
      /** From the attribute to the part of it that is unknown, where that is traced. */
      readonly path?: readonly (string | number)[];
    }
  | { readonly kind: "function"; readonly name: string; readonly range: Range };

interface Marked<Kind extends string> {
  readonly kind: Kind;
  /** Sensitive, supplied from outside the repository, or made from such a value: it is never shown. */
  readonly secret?: true;
}

export interface StringValue extends Marked<"string"> {
  readonly value: string;
}

export interface NumberValue extends Marked<"number"> {
  readonly value: number;
  /** The engines keep more digits than this holds, so its text and its equality are unknown. */
  readonly inexact?: true;
}

export interface BoolValue extends Marked<"bool"> {
  readonly value: boolean;
}

export interface NullValue extends Marked<"null"> {
  readonly type: Type;
}

/** Unknown to the engine until apply, or beyond this evaluator. */
export interface UnknownValue extends Marked<"unknown"> {
  readonly type: Type;
  readonly origins: readonly Origin[];
  /** A string of which some text is known, so that it is neither null nor empty. */
  readonly hasText?: true;
  /** A list that a filter made of so many items. */
  readonly maxLength?: number;
  /** The value with a placeholder for each unknown part, for display only. See `preview.ts`. */
  readonly preview?: Value;
}

/** A set's items are distinct and in the engines' order. A tuple's `element` is `ANY`. */
export interface Sequence extends Marked<"list" | "set" | "tuple"> {
  readonly items: readonly Value[];
  readonly element: Type;
  derived?: Derived;
}

/** Entries are in no special order: see `sortedEntries`. An object's `element` is `ANY`. */
export interface Mapping extends Marked<"map" | "object"> {
  readonly entries: ReadonlyMap<string, Value>;
  readonly element: Type;
  /** Set on a resource or a map of which only some entries are listed: any other is this. */
  readonly rest?: UnknownValue;
  /** Set on a block, which lists only the arguments that are set, where a map lists all that it has. */
  readonly isBlock?: true;
  derived?: Derived;
}

export type Value = StringValue | NumberValue | BoolValue | NullValue | UnknownValue | Sequence | Mapping;

export const UNKNOWN: UnknownValue = { kind: "unknown", type: ANY, origins: [] };
export const NULL: NullValue = { kind: "null", type: ANY };
const TRUE: BoolValue = { kind: "bool", value: true };
const FALSE: BoolValue = { kind: "bool", value: false };

export const string = (value: string): StringValue => ({ kind: "string", value });
export const number = (value: number): NumberValue => ({ kind: "number", value });
export const bool = (value: boolean): BoolValue => (value ? TRUE : FALSE);

export const sequence = (kind: Sequence["kind"], element: Type, items: readonly Value[]): Sequence => ({
  kind,
  items,
  element,
  derived: undefined,
});

const mapping = (kind: Mapping["kind"], element: Type, entries: ReadonlyMap<string, Value>): Mapping => ({
  kind,
  entries,
  element,
  derived: undefined,
});

export const tuple = (items: readonly Value[]): Sequence => sequence("tuple", ANY, items);
export const list = (element: Type, items: readonly Value[]): Sequence => sequence("list", element, items);
export const map = (element: Type, entries: ReadonlyMap<string, Value>): Mapping => mapping("map", element, entries);
export const object = (entries: ReadonlyMap<string, Value>): Mapping => mapping("object", ANY, entries);

export function isSequence(value: Value): value is Sequence {
  const { kind } = value;
  return kind === "list" || kind === "set" || kind === "tuple";
}

export function isMapping(value: Value): value is Mapping {
  const { kind } = value;
  return kind === "map" || kind === "object";
}

/** What has been worked out about a collection, since one large collection is used many times. */
interface Derived {
  /** A copy made by spreading starts with the record of its original, which does not hold for it. */
  readonly owner: Sequence | Mapping;
  marks: Marks | undefined;
  type: Type | undefined;
  sorted: readonly (readonly [string, Value])[] | undefined;
  /** The last conversion that was asked for. */
  conversion: { readonly type: Type; readonly result: Value | undefined } | undefined;
}

export function derivedFrom(owner: Sequence | Mapping): Derived {
  const { derived } = owner;
  if (derived?.owner === owner) return derived;
  return (owner.derived = { owner, marks: undefined, type: undefined, sorted: undefined, conversion: undefined });
}

const FIRST_SURROGATE = 0xd800;

/** The engines sort strings by their bytes, which is the order of their code points. */
export function compareStrings(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let at = 0; at < shared; at++) {
    const left = a.charCodeAt(at);
    const right = b.charCodeAt(at);
    if (left === right) continue;
    return Math.max(left, right) < FIRST_SURROGATE ? left - right : Buffer.compare(Buffer.from(a), Buffer.from(b));
  }
  return a.length - b.length;
}

export const sortedEntries = (value: Mapping): readonly (readonly [string, Value])[] =>
  (derivedFrom(value).sorted ??= [...value.entries].sort((a, b) => compareStrings(a[0], b[0])));

function typeOfObject({ entries }: Mapping): Type {
  const attributes = new Map<string, Type>();
  entries.forEach((item, name) => attributes.set(name, typeOf(item)));
  return { kind: "object", attributes };
}

export function typeOf(value: Value): Type {
  switch (value.kind) {
    case "string":
      return STRING;
    case "number":
      return NUMBER;
    case "bool":
      return BOOL;
    case "null":
    case "unknown":
      return value.type;
    case "tuple":
      return (derivedFrom(value).type ??= { kind: "tuple", elements: value.items.map(typeOf) });
    case "object":
      return value.rest ? ANY : (derivedFrom(value).type ??= typeOfObject(value));
    default:
      return { kind: value.kind, element: value.element };
  }
}

interface Marks {
  readonly known: boolean;
  readonly exact: boolean;
  readonly secret: boolean;
  readonly size: number;
  readonly origins: readonly Origin[];
}

const PLAIN: Marks = { known: true, exact: true, secret: false, size: 1, origins: [] };
const OPEN: Marks = { known: false, exact: false, secret: false, size: 1, origins: PLAIN.origins };

function combine(values: readonly Value[], secret = false): Marks {
  let known = true;
  let exact = true;
  let size = 1;
  let origins: Set<Origin> | undefined;
  for (const value of values) {
    const marks = marksOf(value);
    size += marks.size;
    if (marks === PLAIN) continue;
    known &&= marks.known;
    exact &&= marks.exact;
    secret ||= marks.secret;
    if (marks.origins.length > 0) for (const origin of marks.origins) (origins ??= new Set()).add(origin);
  }
  return { known, exact, secret, size, origins: origins ? [...origins] : PLAIN.origins };
}

const leaf = (exact: boolean, secret: boolean, size: number): Marks =>
  exact && !secret && size === 1 ? PLAIN : { known: true, exact, secret, size, origins: PLAIN.origins };

/** What a value holds at any depth. */
function marksOf(value: Value): Marks {
  switch (value.kind) {
    case "string":
      return leaf(true, value.secret === true, 1 + (value.value.length >> 6));
    case "null":
    case "bool":
      return leaf(true, value.secret === true, 1);
    case "number":
      return leaf(!value.inexact, value.secret === true, 1);
    case "unknown": {
      const { secret = false, origins } = value;
      return secret || origins.length > 0 ? { known: false, exact: false, secret, size: 1, origins } : OPEN;
    }
    case "object":
    case "map":
      return (derivedFrom(value).marks ??= combine([...value.entries.values(), value.rest ?? NULL], value.secret));
    default:
      return (derivedFrom(value).marks ??= combine(value.items, value.secret));
  }
}

export const isWhollyKnown = (value: Value): boolean => marksOf(value).known;
/** Wholly known, down to the last digit of each number. */
export const isExactlyKnown = (value: Value): boolean => marksOf(value).exact;
/** The steps that it takes to visit all of a value, where a part that it holds twice counts twice. */
export const sizeOf = (value: Value): number => marksOf(value).size;
export const holdsSecret = (value: Value): boolean => marksOf(value).secret;
export const originsOf = (value: Value): readonly Origin[] => marksOf(value).origins;

/** Secret as a whole, whatever it holds. */
export const isMarked = ({ secret }: Value): boolean => secret === true;

export const markSecret = <Kind extends Value>(value: Kind, secret = true): Kind =>
  secret && !value.secret ? { ...value, secret: true } : value;

/** Passes on the mark of the value that another was taken from. */
export const inherit = <Kind extends Value>(value: Kind, from: Value): Kind =>
  from.secret ? markSecret(value) : value;

/** An unknown list that has some of the items of `source`, and so is no longer. */
export function filteredFrom(source: Value | undefined, result: UnknownValue): UnknownValue {
  if (source?.kind === "unknown")
    return source.maxLength === undefined ? result : { ...result, maxLength: source.maxLength };
  if (!source || (isMapping(source) && source.rest)) return result;
  if (isMapping(source)) return { ...result, maxLength: source.entries.size };
  return isSequence(source) ? { ...result, maxLength: source.items.length } : result;
}

/** An unknown that depends on these values, and so has their origins and their secrecy. */
export function unknownFrom(values: readonly Value[], type: Type = ANY): UnknownValue {
  const { origins, secret } = combine(values);
  return markSecret<UnknownValue>({ kind: "unknown", type, origins }, secret);
}
