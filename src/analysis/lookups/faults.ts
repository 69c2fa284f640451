import { toHcl } from "../../eval/hcl-text.ts";
import type { FailedLookup } from "../../eval/scope.ts";
import { holdsSecret, isMapping, isSequence, type Value } from "../../eval/value.ts";
import { serializeStep, serializeSyntax } from "../../hcl/serialize.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { code, type Prose } from "../../report/finding.ts";
import { counted, names, snippet } from "../../report/phrases.ts";
import { collectionOf, keyOf } from "./syntax.ts";

export const lengthOf = (value: Value | undefined): number =>
  value && isSequence(value) ? value.items.length : value && isMapping(value) ? value.entries.size : 0;

export const ADVICE_ON_PATTERN: Prose = "Widen the pattern, or ask with `can(regex(…))` whether it matches.";

const MAX_QUOTED = 120;

const quoteIfShort = (source: string): Prose | undefined => (source.length <= MAX_QUOTED ? code(source) : undefined);

const quotedIfShort = (node: Expression): Prose | undefined => quoteIfShort(serializeSyntax(node));

/** A lookup, for a sentence. Of a long one, the step that fails is kept, and what comes before it is left out. */
export function lookupName(node: Expression): Prose {
  if (node.kind === "call") return quotedIfShort(node) ?? `The call of ${code(node.name)}`;
  const step = node.kind === "attribute" || node.kind === "index" ? quoteIfShort(serializeStep(node)) : undefined;
  return quotedIfShort(node) ?? `The lookup ${step ?? "here"}`;
}

/** What a lookup looks into, for a sentence. */
export function collectionName(node: Expression): Prose {
  const collection = collectionOf(node);
  return (
    (collection === node || collection.kind === "item" ? undefined : quotedIfShort(collection)) ?? "what it looks into"
  );
}

/**
 * Why a lookup fails, as a clause. It shows no secret key, nor the size of a secret collection.
 *
 * @param block the resource or module call whose instances it picks from, if it does
 */
export function describeFault(failed: Expression, lookup: FailedLookup, block?: string): Prose {
  const { fault, collection, key, tried: node = failed } = lookup;
  const name = block === undefined ? collectionName(node) : code(block);
  const asked = keyOf(node);
  const written = asked && asked.kind !== "literal" ? quotedIfShort(asked) : undefined;
  const value = key && !holdsSecret(key) && "value" in key ? snippet(toHcl(key)) : undefined;
  const sought =
    value && written ? `${value}, which ${written} asks for` : (value ?? `that ${written ?? "the lookup"} asks for`);
  const amount = (of: Value | undefined, noun: string): string =>
    of?.secret ? `another number of ${noun}s` : counted(lengthOf(of), noun);
  const size = amount(collection, block === undefined ? "item" : "instance");
  switch (fault) {
    case "out-of-range":
    case "empty":
      if (node.kind === "call" && node.name === "coalescelist")
        return `none of ${names(node.args.map(serializeSyntax))} has an item`;
      if (collection.secret) return `${name} is too short`;
      if (collection.kind === "unknown")
        return `${name} has at most ${counted(collection.maxLength ?? 0, "item")}, so it has no index ${sought}`;
      if (lengthOf(collection) > 0) return `${name} has ${size}, so it has no index ${sought}`;
      return block === undefined ? `${name} is empty` : `${name} has no instances`;
    case "missing-key":
      return `${name} has no ${block === undefined ? "key" : "instance with the key"} ${sought}`;
    case "not-found":
      return `${name} has no item ${sought}`;
    case "null-collection":
      return `${name} is null`;
    case "not-indexable": {
      const { kind } = collection.kind === "unknown" ? collection.type : collection;
      return `${name} is a ${kind}, ${kind === "set" ? "and a set has no indexes" : "in which nothing can be looked up that way"}`;
    }
    case "too-many":
      return `${name} has ${collection.secret ? "several items" : size}, and ${code("one()")} takes one at most`;
    case "unequal-lengths":
      return `${code("zipmap")} gets ${amount(key, "key")} but ${amount(collection, "value")} from ${name}`;
    case "bad-range":
      return `${name} has ${size}, and the slice does not fit in it`;
    case "no-match":
      return `${name} does not match the pattern, and ${code("regex()")} fails where it finds nothing`;
    case "bad-key":
      return `${written ?? "the key"} is ${key?.kind === "null" ? "null" : `not a valid index of ${name}`}`;
  }
}
