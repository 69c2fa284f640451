import { replaceText, type TextChange } from "../../edits/text-changes.ts";
import { getDottedName, hasExpression } from "../../hcl/queries.ts";
import { quoteString, serializeSyntax } from "../../hcl/serialize.ts";
import { contains, type Range, textOf } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { allAttributes, childrenOf, withoutGroups } from "../../hcl/walk.ts";
import { referencesOf, referencesOfArgument } from "../../modules/declaration-references.ts";
import type { Module } from "../../modules/module.ts";
import { type BodyReference, chainOf, referencesIn } from "../../modules/references.ts";
import { type ConstantIndexes, placeKey } from "./constant-indexes.ts";
import {
  type CountedBlock,
  type CountedList,
  hasItemsOf,
  localAt,
  pickedFrom,
  sameText,
  shareASource,
  withoutListing,
} from "./counted-list.ts";
import type { IndexLoop } from "./index-loop.ts";
import type { Keying } from "./keying.ts";
import { keepsIndex, keyPatternOf, oldKeyAt, rekeyForEach, valueIsItem, withItemKeys } from "./loop-rewrite.ts";
import { argumentOfCall } from "./syntax.ts";

/** The steps of a splat as text: `.id` of `x[*].id`. */
const stepsOf = (splat: Extract<Expression, { kind: "splat" }>): string => serializeSyntax(splat.each);

/** Keys the instances of each block that counts over a list by their items, within one module. */
export class ForEachRewrite {
  /** After `changes`: something may still depend on an item's position. */
  keepsPositions: boolean;
  readonly #collection: string;
  /** Its items in order, which for a map are its keys. */
  readonly #list: string;
  readonly #isOfStrings: boolean;
  readonly #ids: ReadonlySet<string>;

  constructor(
    private readonly module: Module,
    private readonly countedList: CountedList,
    private readonly keying: Keying,
    private readonly indexes: ConstantIndexes["indexes"],
  ) {
    const { kind } = countedList.list;
    const text = textOf(countedList.list);
    // A line break that was valid within `length(...)` is not valid outside of brackets.
    const operand = serializeSyntax(countedList.list);
    this.#collection = kind === "conditional" || kind === "binary" ? `(${text})` : operand;
    this.#list = keying === "key" ? `keys(${text})` : this.#collection;
    this.#isOfStrings = keying === "key" || keying === "string";
    // Objects, and the values of a map, may have been made from their positions.
    this.keepsPositions = keying !== "string" && keying !== "number";
    this.#ids = new Set(countedList.blocks.map(({ id }) => id));
  }

  /** Undefined if a `count` has no equivalent `for_each`. */
  changes(): TextChange[] | undefined {
    const changes: TextChange[] = [];
    for (const block of this.countedList.blocks) {
      const keyed = this.#keyed(block);
      if (!keyed) return undefined;
      changes.push(...keyed, ...this.#withinBlock(block));
    }
    const outside = [...this.module.declarations.values()].flatMap(referencesOf).filter(({ id }) => this.#ids.has(id));
    return [
      ...changes,
      ...outside
        .filter(({ subject }) => !changes.some((change) => contains(change, subject)))
        .flatMap((reference) => this.#reference(reference)),
    ];
  }

  #keyed(block: CountedBlock): TextChange[] | undefined {
    const loop = this.countedList.loops.get(block.id);
    if (loop) {
      this.keepsPositions ||= keepsIndex(loop);
      const rekeyed = withItemKeys(loop, (item) => this.#keyOf(item));
      return rekeyForEach(this.module, this.countedList, block, loop, rekeyed);
    }
    const forEach = block.count && this.#forEach(block.count.value);
    return block.count && forEach !== undefined ? [replaceText(block.count, `for_each = ${forEach}`)] : undefined;
  }

  /** Whether a block's `each.value` is its item after the rewrite. One that takes over another's keys has an instance there. */
  #hasItemAsValue({ id, forEach }: CountedBlock): boolean {
    const loop = this.countedList.loops.get(id);
    if (!loop || !forEach) return true;
    const references = referencesOfArgument(forEach).flatMap((reference) => {
      const local = localAt(this.module, reference.whole);
      return local ? referencesIn(local) : [reference];
    });
    return valueIsItem(loop) && !references.some((reference) => this.#ids.has(reference.id));
  }

  /** What takes the place of `count.index`, or of an `each.key` that was made from the index. */
  #oldKey(block: CountedBlock, loop: IndexLoop | undefined): string {
    const position = this.#hasItemAsValue(block)
      ? `index(${this.#list}, each.value)`
      : `index([for item in ${this.#list} : tostring(${this.#keyOf("item")})], each.key)`;
    if (!loop) return position;
    const isText = loop.key?.kind === "template" || loop.key?.kind === "call";
    return isText ? oldKeyAt(loop, position) : `tostring(${oldKeyAt(loop, position)})`;
  }

  #keyOf(item: string): string {
    return typeof this.keying === "string" ? item : `${item}.${this.keying.attribute}`;
  }

  /** What takes the place of `list[count.index]`, if the list is the counted list itself, or its keys or values. */
  #itemOf(list: Expression): string | undefined {
    const { list: counted } = this.countedList;
    if (sameText(list, counted)) return "each.value";
    if (list.kind !== "call" || !list.args[0] || !sameText(list.args[0], counted)) return undefined;
    if (list.name === "values") return `${this.#collection}[each.key]`;
    return list.name === "keys" || list.name === "tolist" ? "each.value" : undefined;
  }

  #forEach(count: Expression): string | undefined {
    const node = withoutGroups(count);
    if (node.kind === "literal" && node.value === 0) return this.#isOfStrings ? "toset([])" : "{}";
    if (node.kind === "call" && node.name === "length" && node.args[0]) {
      const [list] = node.args;
      const other = this.countedList.blocks.find(
        ({ id }) => id === getDottedName(list.kind === "splat" ? list.collection : list),
      );
      if (other?.count) return this.#forEach(other.count.value);
      if (!hasItemsOf(this.module, this.countedList.list, withoutListing(list))) return undefined;
      return this.#isOfStrings
        ? `toset(${this.keying === "key" ? this.#list : textOf(this.countedList.list)})`
        : `{ for item in ${this.#list} : ${this.#keyOf("item")} => item }`;
    }
    const local = localAt(this.module, node);
    if (local) return this.#forEach(local);
    if (node.kind !== "conditional") return undefined;
    const [whenTrue, whenFalse] = [this.#forEach(node.whenTrue), this.#forEach(node.whenFalse)];
    return whenTrue && whenFalse && `${serializeSyntax(node.condition)} ? ${whenTrue} : ${whenFalse}`;
  }

  #withinBlock(block: CountedBlock): TextChange[] {
    const { syntax, count, forEach } = block;
    const { loops } = this.countedList;
    const loop = loops.get(block.id);
    const isKeyedAlike = (id: string): boolean =>
      this.#ids.has(id) && keyPatternOf(loops.get(id)) === keyPatternOf(loop);
    const itemOf = (list: Expression): string | undefined => {
      const item = keyPatternOf(loop) === "" ? this.#itemOf(list) : undefined;
      if (item === undefined || this.#hasItemAsValue(block)) return item;
      return this.keying === "string"
        ? "each.key"
        : `{ for item in ${this.#list} : ${this.#keyOf("item")} => item }[each.key]`;
    };
    const visit = (node: Expression, isTrigger: boolean): TextChange[] => {
      const from = pickedFrom(node);
      const item = from && itemOf(from);
      if (item !== undefined) return [replaceText(node, item)];
      const named = from?.kind === "splat" ? from.collection : from;
      if (from && named && isKeyedAlike(getDottedName(named)))
        return [replaceText(node, `${getDottedName(named)}[each.key]${from.kind === "splat" ? stepsOf(from) : ""}`)];
      // Any other use keeps its meaning: a list beside this one is still read at the item's own position.
      if (getDottedName(node) === (loop ? "each.key" : "count.index") && !isTrigger) {
        this.keepsPositions = true;
        return [replaceText(node, this.#oldKey(block, loop))];
      }
      // Whatever else is made from the list may hold the positions, as `index(list, item)` does.
      if (node.kind === "attribute" && node.object.kind === "name")
        this.keepsPositions ||= shareASource(this.module, node, this.countedList.list);
      return childrenOf(node).flatMap((child) => visit(child, isTrigger));
    };
    return allAttributes(syntax)
      .filter((attribute) => attribute !== count && attribute !== forEach)
      .flatMap(({ name, value }) => visit(value, name === "replace_triggered_by"));
  }

  /** A reference from elsewhere goes on seeing a list in the same order, or a map with the same keys. */
  #reference({ id, subject, whole, argument }: BodyReference): TextChange[] {
    const [step] = chainOf(whole).filter(({ end }) => end > subject.end);
    const upTo = (node: Range | undefined): Range => ({ ...subject, end: node?.end ?? subject.end });
    if (argument.name === "depends_on") return step ? [replaceText(whole, id)] : [];
    const indexLoop = this.countedList.loops.get(id);
    if (step?.kind === "index" && step.key.kind === "literal") {
      const target = this.indexes.get(placeKey(step));
      if (target?.isMoved && target.key !== undefined)
        return [replaceText(upTo(step), `${id}[${quoteString(target.key)}]`)];
      const index = target?.index ?? (indexLoop ? undefined : textOf(step.key));
      if (index !== undefined) return [replaceText(upTo(step), `${id}[${this.#keyOf(`${this.#list}[${index}]`)}]`)];
    }
    if (!step && hasExpression(argument, (node) => argumentOfCall(node, "length") === whole)) return [];
    const isSwitched = this.countedList.blocks.some(({ count, forEach }) =>
      count ? count.value.kind !== "call" : forEach?.value.kind !== "for" || forEach.value.filter !== undefined,
    );
    const key = this.#keyOf("item");
    const filter = isSwitched ? ` if contains(keys(${id}), ${this.#isOfStrings ? key : `tostring(${key})`})` : "";
    if (indexLoop) {
      const oldKey = oldKeyAt(indexLoop, "i");
      return [replaceText(subject, `{ for i, item in ${this.#list} : ${oldKey} => ${id}[${key}]${filter} }`)];
    }
    const loop = (steps: string): string => `[for item in ${this.#list} : ${id}[${key}]${steps}${filter}]`;
    return [
      whole.kind === "splat" && whole.collection === subject
        ? replaceText(whole, loop(stepsOf(whole)))
        : replaceText(subject, loop("")),
    ];
  }
}
