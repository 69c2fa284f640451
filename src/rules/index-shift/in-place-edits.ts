import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { ModuleInstance } from "../../eval/instance.ts";
import { isMapping } from "../../eval/value.ts";
import { getDottedName, usesName } from "../../hcl/queries.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { allAttributes, walk, withoutGroups } from "../../hcl/walk.ts";
import { type CountedBlock, type CountedList, listsPickedBy } from "./counted-list.ts";
import { type Items, itemsIn } from "./items.ts";
import { isDistinct, wholeKeys } from "./pairing.ts";

const INSTANCE_KEYS = ["count.index", "each.key"];

function isInstanceNumber(written: Expression): boolean {
  const node = withoutGroups(written);
  const isOffset = node.kind === "binary" && node.operator === "+" && node.right.kind === "literal";
  return INSTANCE_KEYS.includes(getDottedName(withoutGroups(isOffset ? node.left : node)));
}

/** Whether a block names its instances by their number alone, as in `"node-${count.index}"`. */
function isNumbered({ arguments: body }: CountedBlock): boolean {
  let found = false;
  for (const { value } of allAttributes(body)) {
    walk(value, (node) => {
      const parts =
        node.kind === "template" ? node.parts : node.kind === "call" && node.name === "format" ? node.args : [];
      const uses = parts.filter((part) => usesName(part, ...INSTANCE_KEYS));
      found ||= uses.length > 0 && uses.every(isInstanceNumber);
    });
  }
  return found;
}

const isListOfNames = (list: Expression): boolean =>
  /^(var|local)\.(?!.*(az|zone))(\w+_)?(host)?names$/.test(getDottedName(withoutGroups(list)));

/** Whether a list of names beside the counted list keeps each name at its index. */
function hasNamesInPlace({ planned, earlier }: PlannedRoot, module: ModuleInstance, block: CountedBlock): boolean {
  const moduleBefore = earlier?.moduleAt(module.steps);
  return listsPickedBy(block)
    .filter(isListOfNames)
    .some((list) => {
      const now = wholeKeys(itemsIn(planned, module, list) ?? []);
      const then = wholeKeys((earlier && moduleBefore && itemsIn(earlier, moduleBefore, list)) ?? []);
      return (
        now.length > 1 && then.length > 1 && isDistinct(now) && now.every((name, at) => name === (then[at] ?? name))
      );
    });
}

/**
 * Whether an apparent shift may be edits in place. With one size for each instance, `["s", "m"]` to `["m", "l"]` looks
 * like a shift but is two resizes. The signs are a list of names that stay in place or, if the length is unchanged,
 * numbered instances or repeated values.
 */
export function mayBeInPlaceEdits(
  root: PlannedRoot,
  module: ModuleInstance,
  { list }: CountedList,
  block: CountedBlock,
  { before, after, isMap }: Items,
): boolean {
  if (isMap || !after || after.some(isMapping)) return false;
  if (!isListOfNames(list) && hasNamesInPlace(root, module, block)) return true;
  if (after.length !== root.storedKeys(module.prefix + block.id).size) return false;
  const [then, now] = [wholeKeys(before ?? after), wholeKeys(after)];
  const isReordering = before !== undefined && then.toSorted().join() === now.toSorted().join();
  return !isDistinct(then) || !isDistinct(now) || (isNumbered(block) && !isReordering);
}
