import { differingAttributes } from "../../analysis/differences.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { ModuleInstance } from "../../eval/instance.ts";
import { usesName } from "../../hcl/queries.ts";
import { subtree } from "../../modules/tree.ts";
import type { Impact } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { type CountedBlock, type CountedList, countedListsOf } from "./counted-list.ts";
import { changesWithin, type IndexedChange } from "./indexed-changes.ts";
import { type Items, itemsBehind } from "./items.ts";
import { type Pairing, shiftedPairsOf } from "./pairing.ts";
import { positionsOf } from "./positions.ts";
import { survivorsOf } from "./survivors.ts";

/** A list in one instance of a module. */
export interface ListInstance {
  readonly module: ModuleInstance;
  readonly countedList: CountedList;
}

/** The items of one list that change their index, and with it their instances. */
export interface Shift extends ListInstance {
  readonly items: Items;
  /** The first block that is harmed. */
  readonly block: CountedBlock;
  readonly changes: readonly IndexedChange[];
  readonly survivors: Pairing;
  /** Without the dependents. */
  readonly impact: readonly Impact[];
}

/**
 * With `ignore_changes` an instance keeps its original values, so the destroyed instance may belong to an item that
 * stays.
 */
const isAltered = ({ change: { action }, block }: IndexedChange): boolean =>
  action === "update" ||
  action === "replace" ||
  (action === "destroy" &&
    block.kind === "resource" &&
    block.lifecycle?.attributes.some(({ name }) => name === "ignore_changes") === true);

/** @param planned the evaluation that gives the list as it is now */
export function shiftOf(
  root: PlannedRoot,
  { module, countedList }: ListInstance,
  planned = root.planned,
): Shift | undefined {
  // Instances that do not look at their index or their item are all alike, and it is no harm which of them goes.
  const blocks = countedList.blocks.filter(({ syntax }) => usesName(syntax, "count.index", "each.key", "each.value"));
  const isUntouched = (block: CountedBlock): boolean =>
    block.kind === "resource" &&
    root.changesOf({ node: module.node, declaration: block }).every(({ action }) => action === "no-op");
  if (countedList.loops.size > 0 && blocks.every(isUntouched)) return undefined;
  const changes = blocks.flatMap((block) => changesWithin(root, module, countedList, block));
  if (!changes.some(isAltered)) return undefined;
  const items = itemsBehind(root, module, countedList, planned);
  const survivors = survivorsOf(root, module, countedList, items, changes);
  const shiftedPairs = shiftedPairsOf(survivors);
  const shiftedFrom = new Set(shiftedPairs.map(([old]) => old));
  const formerIndex = new Map(shiftedPairs.map(([old, index]) => [index, old]));
  const harmed = [...groupBy(changes, ({ role }) => role).values()]
    .filter((ofRole) =>
      ofRole.some((each) => isAltered(each) && (shiftedFrom.has(each.index) || formerIndex.has(each.index))),
    )
    .flatMap((ofRole) => ofRole.filter(({ index }) => shiftedFrom.has(index)));
  const positions = new Map(blocks.map((block) => [block, positionsOf(root, module, countedList, block)]));
  const impact = harmed.flatMap(({ index, block, change }): Impact[] => {
    const { id, action } = change;
    if (action !== "update" && action !== "replace" && action !== "destroy") return [];
    const [own, former] = [index, formerIndex.get(index)].map((each) =>
      each === undefined ? undefined : positions.get(block)?.addressAt(each),
    );
    const attributes =
      action === "destroy"
        ? []
        : (change.replacePaths?.map(([name]) => String(name)) ??
          differingAttributes(change).filter((name) => name in change.after));
    return [
      {
        address: id,
        action,
        attributes: [...new Set(attributes)],
        ...(own && former && { takesPlaceOf: former + id.slice(own.length) }),
      },
    ];
  });
  return harmed[0] && impact.length > 0
    ? { module, countedList, items, block: harmed[0].block, changes, survivors, impact }
    : undefined;
}

export const listInstancesOf = (root: PlannedRoot): ListInstance[] =>
  subtree(root.tree).flatMap((node) =>
    countedListsOf(node).flatMap((countedList) =>
      root.planned.instancesOf(node).map((module) => ({ module, countedList })),
    ),
  );

/** A shift inside a module instance that is itself shifted is an effect, not a second cause, and is left out. */
export function shiftsAmong(root: PlannedRoot, lists: readonly ListInstance[]): Shift[] {
  const seen = new Set<string>();
  return lists
    .flatMap((list) => shiftOf(root, list) ?? [])
    .filter(({ impact }) => {
      const isNew = impact.some(({ address }) => !seen.has(address));
      for (const { address } of impact) seen.add(address);
      return isNew;
    });
}
