import { impactOf } from "../../analysis/cause-steps.ts";
import { differingAttributes } from "../../analysis/differences.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { attributeIn, mapAttributes, valueAfter, valueBefore } from "../../analysis/values.ts";
import type { Change } from "../../engine/plan.ts";
import { isWhollyKnown, type Value } from "../../eval/value.ts";
import { blockAddress } from "../../modules/address.ts";
import { getDependencyGraph, reachesManagedResource } from "../../modules/dependency-graph.ts";
import { createReferenceNodes } from "../../modules/graph-nodes.ts";
import { referencesOfArgument } from "../../modules/declaration-references.ts";
import { addressOf } from "../../modules/tree.ts";
import type { Impact } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { Consequences } from "./consequences.ts";
import { counterpartsOf } from "./indexed-changes.ts";
import { shiftedPairsOf } from "./pairing.ts";
import { type ListInstance, type Shift, shiftOf } from "./shift.ts";

/** What a shift takes with it. */
export interface Dependents {
  readonly impact: readonly Impact[];
  /** The shifts of lists that are made from the shifted instances, such as their ids. */
  readonly followers: readonly Shift[];
}

/** The value that an item's object would have if the item kept it: as stored, but for the edits of the item. */
function valueIfKept(old: Change, next: Change): Value {
  const planned = valueAfter(next);
  return mapAttributes(valueBefore(old), (stored, name) => {
    const value = attributeIn(planned, name);
    return value && isWhollyKnown(value) && differingAttributes(old).includes(name) ? value : stored;
  });
}

/** The objects of the items that shift, at their old addresses or at their new ones. */
const keptObjects = ({ changes, survivors }: Shift, at: "old" | "new"): [string, Value][] =>
  counterpartsOf(changes, new Map(shiftedPairsOf(survivors))).map(([old, next]) => [
    (at === "old" ? old : next).id,
    valueIfKept(old, next),
  ]);

/** The blocks whose instances a list's length or keys come from. */
function blocksBehind({ module: { node }, countedList }: ListInstance): Set<string> {
  const references = countedList.blocks.flatMap(({ count, forEach }) => referencesOfArgument(count ?? forEach));
  const upstream = getDependencyGraph(node).findUpstreamDeclarations(createReferenceNodes(node, references), {
    edges: "reference",
    stopAt: reachesManagedResource,
  });
  return new Set(upstream.map(addressOf));
}

/**
 * The dependents of each shift. One that finds its instance by index, as `subnet[1]` does, would be spared if the
 * objects kept their addresses. One that finds it by name would be spared if they went along with their items.
 */
export function dependentsOf(
  root: PlannedRoot,
  shifts: readonly Shift[],
  lists: readonly ListInstance[],
): Map<Shift, Dependents> {
  const supposing = (at: "old" | "new"): Consequences =>
    new Consequences(root, { spared: new Map(shifts.flatMap((shift) => keptObjects(shift, at))) });
  const [inPlace, movedAlong] = [supposing("old"), supposing("new")];
  const direct = new Set(shifts.flatMap(({ impact }) => impact.map(({ address }) => address)));
  // A list of ids is unknown in the plan. With the objects moved along, its items can be compared.
  const downstream = lists
    .flatMap((list) => shiftOf(root, list, movedAlong.evaluation) ?? [])
    .filter(({ impact }) => !impact.some(({ address }) => direct.has(address)))
    .map((shift) => ({ shift, sources: blocksBehind(shift) }));
  return new Map(
    shifts.map((shift) => {
      const blocks = [...new Set(shift.changes.map(({ change }) => blockAddress(change.address)))];
      const followers = downstream
        .filter(({ sources }) => blocks.some((block) => sources.has(block)))
        .map((each) => each.shift);
      const own = shift.changes.map(({ change }) => change.id);
      const affected = [inPlace, movedAlong].flatMap((consequences) => consequences.dependentsOf(own));
      const all = [...followers.flatMap(({ impact }) => impact), ...impactOf(affected)];
      return [shift, { impact: all.filter(({ address }) => !direct.has(address)), followers }];
    }),
  );
}

/** Names each dependent once. */
export function joinDependents(all: readonly Dependents[]): Dependents {
  const impact = all.flatMap((each) => each.impact);
  return {
    impact: [...groupBy(impact, ({ address }) => address).values()].map(([first]) => first),
    followers: all.flatMap(({ followers }) => followers),
  };
}
