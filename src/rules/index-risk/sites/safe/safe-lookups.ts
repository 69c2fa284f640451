// Most lookups cannot fail, and the source shows it: `each.value.name` over a map of objects that have a `name`, or
// `aws_eip.nat[0]` in a block with the same condition. Those need no search. Whatever is in doubt here gets one.
import { spell } from "../../../../hcl/spelling.ts";
import type { Body, Call, Expression, Index } from "../../../../hcl/syntax.ts";
import { attributeOf, childrenOf, literalString, withoutGroups } from "../../../../hcl/walk.ts";
import { countOrForEach, type Repeatable } from "../../../../modules/module.ts";
import { iteratorOf } from "../../../../modules/references.ts";
import { lookupsIn } from "../lookups.ts";
import { factsOfAnyInstance, factsOfKey, hasItems, isIndexOf, isKeyOf, withoutSwitch } from "./facts.ts";
import { formsOfEntry, isOnly, mayBe } from "./forms.ts";
import type { Surroundings } from "./surroundings.ts";

const hasEntry = (holder: Expression, name: string, at: Surroundings): boolean =>
  !mayBe(formsOfEntry(at.formsOf(holder), name), "absent");

/** Whether a block has the instance that a key names, by its own `count` or `for_each`. */
function hasInstance(block: Repeatable, key: Expression, at: Surroundings): boolean {
  const repetition = countOrForEach(block);
  if (!repetition) return false;
  const size = withoutSwitch(repetition);
  if (block.count && key.kind === "literal" && size.kind === "literal")
    return key.value === 0 && size.value === 1 && at.knows(factsOfAnyInstance(repetition));
  // A `for_each` that is the same as a loop's collection has the same keys. For a `count`, only another count has.
  return (block.forEach !== undefined || spell(key) === "count.index") && at.knows(factsOfKey(spell(key), repetition));
}

function isSafeIndex({ collection, key: written }: Index, at: Surroundings): boolean {
  const key = withoutGroups(written);
  const name = literalString(key);
  if (name !== undefined && hasEntry(collection, name, at)) return true;
  const block = at.declarationNamedBy(collection);
  if (block && "count" in block && hasInstance(block, key, at)) return true;
  const isFirst = key.kind === "literal" && key.value === 0;
  if (at.knows([isFirst ? hasItems(collection) : isIndexOf(spell(key), collection)]))
    return isOnly(at.formsOf(collection), "list", "null");
  return at.knows([isKeyOf(spell(key), collection)]) && isOnly(at.formsOf(collection), "list", "mapping", "null");
}

/** With a default, `lookup` fails only on a null, or on what is no map. */
function isSafeCall({ name, args: [collection, key, fallback] }: Call, at: Surroundings): boolean {
  if (name !== "lookup" || !collection || !fallback || literalString(key) === undefined) return false;
  return isOnly(at.formsOf(collection), "mapping", "unknown");
}

/** Finds, among some lookups, those that the source does not show to be safe. */
class UnsafeLookups {
  readonly found = new Set<Expression>();
  readonly #lookups: ReadonlySet<Expression>;

  constructor(lookups: readonly Expression[]) {
    this.#lookups = new Set(lookups);
  }

  inBody({ attributes, blocks }: Body, at: Surroundings): void {
    for (const { value } of attributes) this.#inExpression(value, at);
    for (const block of blocks) {
      const repetition = block.type === "dynamic" ? attributeOf(block, "for_each")?.value : undefined;
      if (!repetition) this.inBody(block, at);
      else {
        const within = at.withinForEach(iteratorOf(block), repetition);
        for (const { value } of block.attributes) this.#inExpression(value, value === repetition ? at : within);
        this.inBody({ attributes: [], blocks: block.blocks }, within);
      }
    }
  }

  #inExpression(node: Expression, at: Surroundings): void {
    if (node.kind === "conditional") {
      this.#inExpression(node.condition, at);
      this.#inExpression(node.whenTrue, at.given(node.condition, true));
      this.#inExpression(node.whenFalse, at.given(node.condition, false));
    } else if (node.kind === "for") {
      this.#inExpression(node.collection, at);
      const within = at.withinLoop(node);
      const kept = node.filter ? within.given(node.filter, true) : within;
      if (node.filter) this.#inExpression(node.filter, within);
      for (const part of [node.key, node.value]) if (part) this.#inExpression(part, kept);
    } else if (node.kind !== "call" || (node.name !== "try" && node.name !== "can")) {
      for (const child of childrenOf(node)) this.#inExpression(child, at);
    }
    if (this.#lookups.has(node) && !this.#isSafe(node, at)) this.found.add(node);
  }

  #isSafe(node: Expression, at: Surroundings): boolean {
    if (node.kind === "attribute") return hasEntry(node.object, node.name, at);
    if (node.kind === "index") return isSafeIndex(node, at);
    if (node.kind !== "call") return false;
    if (node.name !== "try") return isSafeCall(node, at);
    // A `try` fails only if its last argument does.
    const last = node.args.at(-1);
    if (!last) return false;
    const inLast = new UnsafeLookups(lookupsIn(last, at.module));
    inLast.#inExpression(last, at);
    return inLast.found.size === 0;
  }
}

/** Those of the lookups in an argument or a nested block that some input may break. */
export function unsafeAmong(lookups: readonly Expression[], body: Body, at: Surroundings): Expression[] {
  const unsafe = new UnsafeLookups(lookups);
  unsafe.inBody(body, at);
  return lookups.filter((lookup) => unsafe.found.has(lookup));
}
