import { levelsOf } from "../../analysis/changes/setting.ts";
import { isJsonArray, isJsonObject, type Json } from "../../eval/json.ts";
import type { Address } from "../../modules/address.ts";
import { isLabel, isNameTag, NAME_TAG, type NamePath } from "./argument-roles.ts";

/** Of more candidates than this, not all are compared. */
export const MAX_CANDIDATES = 32;

/** A text or a number in a value. */
export interface Leaf {
  readonly path: NamePath;
  /** Its path and its text together. */
  readonly key: string;
  readonly isNumber: boolean;
}

/** Each leaf of a value that is no label. A `Name` tag counts as a name. */
export function leavesIn(json: Json | undefined, path: NamePath = []): Leaf[] {
  if (isJsonArray(json)) return json.flatMap((item) => leavesIn(item, path));
  if (isJsonObject(json))
    return Object.entries(json).flatMap(([name, member]) => {
      const memberPath = [...path, name];
      const isSkipped = isLabel(memberPath) && name !== NAME_TAG[0] && !isNameTag(memberPath);
      return isSkipped ? [] : leavesIn(member, memberPath);
    });
  const isLeaf = (typeof json === "string" && json !== "") || typeof json === "number";
  return isLeaf && (!isLabel(path) || isNameTag(path))
    ? [{ path, key: `${path.join(".")}=${json}`, isNumber: !Number.isNaN(Number(json)) }]
    : [];
}

/** Finds instances by their values, so that thousands need not each be compared with all. */
export class ValueIndex<Item> {
  readonly #byLeaf = new Map<string, Set<Item>>();

  add(item: Item, type: string, values: Json): void {
    for (const { key } of leavesIn(values))
      this.#byLeaf.set(`${type} ${key}`, (this.#byLeaf.get(`${type} ${key}`) ?? new Set<Item>()).add(item));
  }

  withLeaf(type: string, key: string): ReadonlySet<Item> {
    return this.#byLeaf.get(`${type} ${key}`) ?? new Set();
  }

  /** Those that have the rarest of some leaves. Nothing if none has any of them, or if too many do. */
  withRarestOf(type: string, leaves: readonly Leaf[]): Item[] | undefined {
    const sharing = leaves.map(({ key }) => this.withLeaf(type, key)).filter(({ size }) => size > 0);
    const [rarest] = sharing.sort((a, b) => a.size - b.size);
    return rarest && rarest.size <= MAX_CANDIDATES ? [...rarest] : undefined;
  }
}

/** The same for two instances of a kind that have the same keys. */
export const keysOfAddress = (kind: string, address: Address): string =>
  [kind, ...levelsOf(address).flatMap(({ key }) => key ?? [])].join(" ");
