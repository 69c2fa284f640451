import { serializeSyntax } from "../../hcl/serialize.ts";
import type { Syntax } from "../../hcl/syntax.ts";
import { groupBy } from "../../report/group.ts";
import { hunksBetween } from "./source-edit.ts";

/** An item in the head and in the base. One that is added or removed has only one side. */
export interface ItemPair<Item> {
  readonly head?: Item;
  readonly base?: Item;
}

export function pairByKey<Item>(
  head: readonly Item[],
  base: readonly Item[],
  keyOf: (item: Item) => string,
): ItemPair<Item>[] {
  const left = groupBy(base, keyOf);
  const kept = head.map((item) => ({ head: item, base: left.get(keyOf(item))?.shift() }));
  return [...kept, ...[...left.values()].flat().map((item) => ({ base: item }))];
}

// eslint-disable-next-line no-restricted-syntax -- The words of the canonical form only measure similarity.
const wordsOf = (syntax: Syntax): string[] => serializeSyntax(syntax).match(/[\w.-]+/g) ?? [];

const MAX_ITEMS_COMPARED = 50;

/** Each item of the shorter list, in order, goes with the most alike of those that are left for it in the longer. */
function partnersOf<Item extends Syntax>(shorter: readonly Item[], longer: readonly Item[]): Map<Item, Item> {
  const partners = new Map<Item, Item>();
  let next = 0;
  for (const [at, item] of shorter.entries()) {
    const words = new Set(wordsOf(item));
    const end = Math.min(longer.length - (shorter.length - at - 1), next + MAX_ITEMS_COMPARED);
    const shared = longer.slice(next, end).map((other) => wordsOf(other).filter((word) => words.has(word)).length);
    next += shared.indexOf(Math.max(...shared));
    const partner = longer[next++];
    if (partner) partners.set(partner, item);
  }
  return partners;
}

function pairChanged<Item extends Syntax>(head: readonly Item[], base: readonly Item[]): ItemPair<Item>[] {
  const isHeadLonger = head.length > base.length;
  const partners = isHeadLonger ? partnersOf(base, head) : partnersOf(head, base);
  return isHeadLonger
    ? head.map((item) => ({ head: item, base: partners.get(item) }))
    : base.map((item) => ({ head: partners.get(item), base: item }));
}

/** For items with no names. Taking each pair's head, or each pair's base, gives that side in its order. */
export function pairInOrder<Item extends Syntax>(head: readonly Item[], base: readonly Item[]): ItemPair<Item>[] {
  if (head.length <= 1 && base.length <= 1) return [{ head: head[0], base: base[0] }];
  const texts = (items: readonly Item[]): string[] => items.map(serializeSyntax);
  const runs: ItemPair<Item>[][] = [];
  let [old, now] = [0, 0];
  const keepUntil = (end: number): number =>
    runs.push(head.slice(now, end).map((item, at) => ({ head: item, base: base[old + at] })));
  for (const hunk of hunksBetween(texts(base), texts(head))) {
    keepUntil(hunk.head[0]);
    runs.push(pairChanged(head.slice(...hunk.head), base.slice(...hunk.base)));
    [old, now] = [hunk.base[1], hunk.head[1]];
  }
  keepUntil(head.length);
  return runs.flat();
}
