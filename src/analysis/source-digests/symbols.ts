// A symbol is an unknown value that carries the digest of the expression that computes it.
import { createHash } from "node:crypto";
import { isMapping, isSequence, NULL, type Origin, sortedEntries, UNKNOWN, type Value } from "../../eval/value.ts";
import { type Range, SourceFile } from "../../hcl/source.ts";

const DIGEST_LENGTH = 32;
const NO_RANGE: Range = { file: new SourceFile("", ""), start: 0, end: 0 };

export const hashStrings = (...strings: readonly string[]): string =>
  createHash("sha256").update(JSON.stringify(strings)).digest("hex").slice(0, DIGEST_LENGTH);

const digestCache = new WeakMap<object, string>();

function computeUncachedDigest(value: Value): string {
  if (value.kind === "null") return hashStrings("null");
  if (value.kind === "unknown") {
    const digests = value.origins.flatMap((origin) => (origin.kind === "function" ? origin.name : []));
    return (digests.length === 1 ? digests[0] : undefined) ?? hashStrings("unknown", ...digests);
  }
  if (isSequence(value)) return hashStrings("sequence", value.items.map(computeDigest).join());
  if (isMapping(value))
    return hashStrings(
      "mapping",
      JSON.stringify(sortedEntries(value).map(([key, item]) => [key, computeDigest(item)])),
    );
  // `3` in a var file and `TF_VAR_x=3` are the same input, although the second is a string.
  return hashStrings("primitive", String(value.value));
}

/** A copy that differs only in its sensitive mark shares its members, and so its cache key, with the original. */
const getCacheKey = (value: Value): object =>
  isSequence(value) ? value.items : isMapping(value) ? value.entries : value;

/** Returns the digest of `value`, which consists of symbols and of constants from the repository. */
export function computeDigest(value: Value): string {
  const cacheKey = getCacheKey(value);
  const digest = digestCache.get(cacheKey) ?? computeUncachedDigest(value);
  digestCache.set(cacheKey, digest);
  return digest;
}

const volatileOrigins = new WeakSet<Origin>();
const volatilityCache = new WeakMap<object, boolean>();

/** Returns true if `value` depends on the time of the plan or on the checkout directory. */
export function isVolatile(value: Value): boolean {
  if (value.kind === "unknown") return value.origins.some((origin) => volatileOrigins.has(origin));
  if (!isSequence(value) && !isMapping(value)) return false;
  const cacheKey = getCacheKey(value);
  const result =
    volatilityCache.get(cacheKey) ?? (isSequence(value) ? value.items : [...value.entries.values()]).some(isVolatile);
  volatilityCache.set(cacheKey, result);
  return result;
}

/** Returns the symbol for the operation `label` on `operands`. The digest is an origin, which type conversions keep. */
export function createSymbol(
  label: string,
  operands: readonly Value[] = [],
  volatile = operands.some(isVolatile),
): Value {
  const name = hashStrings("symbol", label, operands.map(computeDigest).join());
  const origin: Origin = { kind: "function", name, range: NO_RANGE };
  if (volatile) volatileOrigins.add(origin);
  return { ...UNKNOWN, origins: [origin] };
}

/** Records the structure of symbols, so that one member of a symbol does not depend on its other members. */
export class SymbolTable {
  readonly #memberSelectors = new Map<string, (key: string) => Value>();
  readonly #elements = new Map<string, Value>();
  readonly #elementUnionCache = new Map<string, Value>();

  /** Returns a symbol whose members `selectMember` computes on demand. */
  createObject(label: string, operands: readonly Value[], selectMember: (key: string) => Value): Value {
    const symbol = createSymbol(label, operands);
    const digest = computeDigest(symbol);
    if (this.#memberSelectors.has(digest)) return symbol;
    const memberCache = new Map<string, Value>();
    this.#memberSelectors.set(digest, (key) => {
      const member = memberCache.get(key) ?? selectMember(key);
      memberCache.set(key, member);
      return member;
    });
    return symbol;
  }

  /**
   * Returns a symbol for a value of which each member comes from the same member of one of `alternatives`.
   * `selector` is the condition or key that selects the alternative.
   */
  createUnion(label: string, alternatives: readonly Value[], selector: Value = NULL): Value {
    return this.createObject(`union ${label}`, [selector, ...alternatives], (key) =>
      this.createUnion(
        label,
        alternatives.map((alternative) => this.findMember(alternative, key) ?? NULL),
        selector,
      ),
    );
  }

  /** Returns a symbol for a collection with unknown keys, in which every element has the form `element`. */
  createCollection(keys: Value, element: Value): Value {
    const symbol = createSymbol("collection", [keys, element]);
    this.#elements.set(computeDigest(symbol), element);
    return symbol;
  }

  /**
   * Returns the part of `value` that determines its member `key`, or `undefined` if it has no such member.
   * `key` does not contribute to the result's digest, so it may be a secret.
   */
  findMember(value: Value, key: string): Value | undefined {
    if (isMapping(value)) return value.entries.get(key);
    const selectMember = value.kind === "unknown" ? this.#memberSelectors.get(computeDigest(value)) : undefined;
    return selectMember ? selectMember(key) : value;
  }

  /** Returns the symbol for `collection[key]`, where at least one of the two is a symbol. */
  select(collection: Value, key: Value): Value {
    const selected =
      this.#findElementUnion(collection) ??
      this.#elements.get(computeDigest(collection)) ??
      (key.kind === "string" ? this.findMember(collection, key.value) : undefined);
    return selected ? this.createUnion("select", [selected], key) : createSymbol("select", [collection, key]);
  }

  /** Returns the union of the elements of `collection`, or `undefined` if it is not a sequence or a mapping. */
  #findElementUnion(collection: Value): Value | undefined {
    if (!isSequence(collection) && !isMapping(collection)) return undefined;
    const digest = computeDigest(collection);
    const cached = this.#elementUnionCache.get(digest);
    if (cached) return cached;
    const entries = isMapping(collection) ? sortedEntries(collection) : [];
    const union = this.createUnion(
      `elements ${hashStrings(JSON.stringify(entries.map(([name]) => name)))}`,
      isSequence(collection) ? collection.items : entries.map(([, item]) => item),
    );
    this.#elementUnionCache.set(digest, union);
    return union;
  }
}
