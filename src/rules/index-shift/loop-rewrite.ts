import { replaceText, type TextChange } from "../../edits/text-changes.ts";
import { getDottedName } from "../../hcl/queries.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { contains, type Range, textOf } from "../../hcl/source.ts";
import { spell, spellWithReplacements } from "../../hcl/spelling.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { withoutGroups } from "../../hcl/walk.ts";
import { referencesOf } from "../../modules/declaration-references.ts";
import type { Module } from "../../modules/module.ts";
import { type CountedBlock, type CountedList, localAt, sameText } from "./counted-list.ts";
import type { IndexLoop } from "./index-loop.ts";
import { argumentOfCall, usesOfName } from "./syntax.ts";

// The parts of a rewrite that concern a `for_each` whose keys are made from indexes.

/** The text of a range, with some ranges within it replaced. They are in order. */
function textWith(whole: Range, parts: readonly Range[], text: string): string {
  const starts = [whole.start, ...parts.map(({ end }) => end)];
  return starts.map((start, at) => textOf({ ...whole, start, end: parts[at]?.start ?? whole.end })).join(text);
}

/** The key that the loop makes for an index, before it is turned into a string. */
export const oldKeyAt = ({ key, indexName }: IndexLoop, index: string): string =>
  key ? textWith(key, usesOfName(key, indexName), index) : index;

/** The same for two blocks whose instances have equal keys. With `count`, or a key that is just the index, it is "". */
export function keyPatternOf(loop: IndexLoop | undefined): string {
  if (!loop?.key) return "";
  const isIndex = spell(argumentOfCall(loop.key, "tostring") ?? loop.key) === loop.indexName;
  if (isIndex) return "";
  const indexUses = new Set(usesOfName(loop.key, loop.indexName));
  return spellWithReplacements(loop.key, (node) => (indexUses.has(node) ? "\0" : undefined));
}

export function valueIsItem({ value, itemName, indexName, list }: IndexLoop): boolean {
  if (!value) return true;
  const node = withoutGroups(value);
  if (node.kind === "name") return node.name === itemName;
  return node.kind === "index" && sameText(node.collection, list) && spell(node.key) === indexName;
}

/** Whether the index goes into anything but the key. */
export const keepsIndex = (loop: IndexLoop): boolean =>
  [valueIsItem(loop) ? undefined : loop.value, loop.filter].some((part) => usesOfName(part, loop.indexName).length > 0);

/** The loop with other keys, and the same values. */
export function withItemKeys(loop: IndexLoop, keyOf: (item: string) => string): string {
  const { list, indexName = "", itemName: item = "item", value, filter } = loop;
  const names = keepsIndex(loop) ? `${indexName}, ${item}` : item;
  const result = value && !valueIsItem(loop) ? textOf(value) : item;
  return `{ for ${names} in ${textOf(list)} : ${keyOf(item)} => ${result}${filter ? ` if ${textOf(filter)}` : ""} }`;
}

function isEmptyCollection(expression: Expression): boolean {
  const node = withoutGroups(argumentOfCall(expression, "tomap") ?? argumentOfCall(expression, "toset") ?? expression);
  return "items" in node && node.items.length === 0;
}

/**
 * Gives a block's `for_each` the keys of `rekeyed`. A local that nothing else uses is edited where it stands, and any
 * other is written out in the `for_each`. Undefined if a branch of a condition has keys of its own.
 */
export function rekeyForEach(
  module: Module,
  { blocks }: CountedList,
  { forEach }: CountedBlock,
  loop: IndexLoop,
  rekeyed: string,
): TextChange[] | undefined {
  const isOnlyForBlocks = (local: string): boolean =>
    [...module.declarations.values()]
      .flatMap(referencesOf)
      .every(
        ({ id, whole }) => id !== local || blocks.some((block) => block.forEach && contains(block.forEach, whole)),
      );

  function textFor(written: Expression): string | undefined {
    const node = withoutGroups(argumentOfCall(written, "tomap") ?? written);
    if (node === loop.node) return rekeyed;
    if (isEmptyCollection(node)) return "{}";
    if (blocks.some(({ id }) => id === getDottedName(node))) return getDottedName(node);
    const local = localAt(module, node);
    if (local) return textFor(local);
    if (node.kind !== "conditional") return undefined;
    const [whenTrue, whenFalse] = [textFor(node.whenTrue), textFor(node.whenFalse)];
    return whenTrue && whenFalse && `${serializeSyntax(node.condition)} ? ${whenTrue} : ${whenFalse}`;
  }

  if (!forEach) return undefined;
  const local = localAt(module, forEach.value);
  const edited = local && isOnlyForBlocks(getDottedName(forEach.value)) ? local : forEach.value;
  const text = textFor(edited);
  return text === undefined ? undefined : [replaceText(edited, text)];
}
