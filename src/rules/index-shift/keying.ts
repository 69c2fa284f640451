import { attributeIn } from "../../analysis/values.ts";
import { convert } from "../../eval/convert.ts";
import { inherit, isMapping, STRING, type Value } from "../../eval/value.ts";
import { canUseAttributeAsKey, canWriteKey } from "../../analysis/sensitivity/witnesses.ts";
import { groupBy } from "../../report/group.ts";
import type { IndexedChange } from "./indexed-changes.ts";
import type { Items } from "./items.ts";
import { identitiesOf, isNameLike } from "./pairing.ts";

/** How the instances are keyed: by the keys of a map, or by the strings of a list, its numbers, or one attribute of its objects. */
export type Keying = "key" | "string" | "number" | { readonly attribute: string };

/**
 * The attribute to key the instances by. Editing a key replaces the instance, so an attribute that is distinct only by
 * chance, such as a TTL, will not do.
 */
function keyAttribute(items: readonly Value[], earlier: readonly Value[]): string | undefined {
  const [sample] = items;
  const hasName = sample !== undefined && isMapping(sample) && sample.entries.has("name");
  const canName = (name: string): boolean =>
    isNameLike(name) || (!hasName && (attributeIn(sample, name)?.kind === "string" || name.endsWith("port")));
  // An attribute whose values repeated in the base is likely to repeat again.
  return identitiesOf(items, earlier).find(
    (name) => canName(name) && /^[a-z_][\w-]*$/i.test(name) && canUseAttributeAsKey(name),
  );
}

export function keyingOf({ before = [], after, isMap }: Items): Keying | undefined {
  if (!after) return undefined;
  if (isMap) return "key";
  if (after.every(({ kind }) => kind === "string")) return "string";
  if (after.every(({ kind }) => kind === "number")) return "number";
  const attribute = keyAttribute(after, before);
  return attribute === undefined ? undefined : { attribute };
}

/** The keys of the items, if each has its own and none can be a secret, which a `moved` block would show. */
export function keysOf({ after }: Items, keying: Keying, changes: readonly IndexedChange[]): string[] | undefined {
  const byIndex = groupBy(changes, ({ index }) => index);
  const keys = (after ?? []).flatMap((item, index) => {
    const named = typeof keying === "string" ? item : attributeIn(item, keying.attribute);
    const key = named && convert(named, STRING);
    const itemChanges = (byIndex.get(index) ?? []).map(({ change }) => change);
    return key?.kind === "string" && canWriteKey(inherit(key, item), itemChanges) ? [key.value] : [];
  });
  return new Set(keys).size === after?.length ? keys : undefined;
}
