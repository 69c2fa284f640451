import { impactOf } from "../../analysis/cause-steps.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { unknownAt } from "../../analysis/values.ts";
import type { AffectedChange } from "../../analysis/what-if.ts";
import type { Change } from "../../engine/plan.ts";
import { collectIdentifiers, collectStringLiterals } from "../../hcl/queries.ts";
import type { Range } from "../../hcl/source.ts";
import { ancestry, type Located, ownedRange } from "../../modules/tree.ts";
import type { Impact } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { Consequences } from "./consequences.ts";
import type { CountedBlock } from "./counted-list.ts";
import { interceptPositions } from "./old-positions.ts";
import { leavesOf } from "./pair-in-plan.ts";
import { shiftedPairsOf, wholeKeys } from "./pairing.ts";
import { type SlidList, slidListsBehind } from "./slid-lists.ts";

// A slide harms instances that keep their addresses: a fixed `count` picks other items, or keyed instances get other
// numbers. It counts only where evaluation with the old positions gives the stored values again.

export interface Slide {
  readonly list: SlidList;
  /** The block whose instances take the positions, and its `count` or `for_each`. */
  readonly repeated: Located<CountedBlock>;
  readonly place: Range;
  readonly impact: readonly Impact[];
  /** Why the change may be just what its author meant. */
  readonly doubt: "settings" | "order" | undefined;
  /** It comes from a read that gives the base the same list. */
  readonly isInBase: boolean;
}

function instanceCounts(root: PlannedRoot, { module, declaration }: SlidList): [stored: number, planned: number] {
  const address = module.prefix + declaration.id;
  return [root.storedKeys(address).size, root.plannedKeys(address)?.length ?? 0];
}

/** One instance that picks the first item follows the list on purpose, so an item must pass from one to another. */
function passesBetweenInstances(root: PlannedRoot, list: SlidList): boolean {
  const [stored, planned] = instanceCounts(root, list);
  // A list that keeps one item for each instance, beside the counted one, is edited in place.
  if (list.before.length === list.after.length && list.after.length <= planned) return false;
  return shiftedPairsOf(list.survivors).some(([old, index]) => old < stored && index < planned);
}

/** An object's place is never just a setting. */
const LIST_OF_PLACES = /zone|(?<![a-z])azs?(?![a-z])|region|location|subnet|cidr/i;

function mayHoldSettings(root: PlannedRoot, list: SlidList): boolean {
  const [stored, planned] = instanceCounts(root, list);
  const words = [...collectIdentifiers(list.use.list), ...collectStringLiterals(list.use.list)];
  return (
    list.before.length === stored && list.after.length === planned && !words.some((word) => LIST_OF_PLACES.test(word))
  );
}

const SETS_AN_ORDER = /priorit|preceden|(?<![a-z])order|rank|weight|sequence|position|rule_?(number|no)\b/i;

/** Whether all that differs is an argument such as `priority`, which is meant to follow the list's order. */
function onlySetsOrder({ change, attributes }: AffectedChange): boolean {
  const [before, after] = [change.before, change.after].map(
    (values) => new Map(attributes.flatMap((name) => leavesOf(values[name], name))),
  );
  const differing = [...(after ?? [])].filter(([path, text]) => before?.get(path) !== text);
  return differing.length > 0 && differing.every(([path]) => SETS_AN_ORDER.test(path));
}

/** The outermost block with instances between the use of a position and a change, or else the nearest above it. */
function repeatedBlockOf(root: PlannedRoot, { module }: SlidList, change: Change): Located<CountedBlock> | undefined {
  const resource = root.blockOf(change.address);
  if (!resource) return undefined;
  const calls = ancestry(resource.node).flatMap(({ parent }) =>
    parent ? [{ node: parent.node, declaration: parent.call }] : [],
  );
  const repeated = [...calls, resource].filter(({ declaration }) => declaration.count ?? declaration.forEach);
  return repeated.find(({ node }) => node.prefix.startsWith(module.node.prefix)) ?? repeated.at(-1);
}

const changeOf = ({ before, after }: SlidList): string => JSON.stringify([wholeKeys(before), wholeKeys(after)]);

/** @param explained the addresses of the changes that a shift of instances accounts for */
export function slidesIn(root: PlannedRoot, explained: ReadonlySet<string>): Slide[] {
  const altered = [...root.plan.changes.values()].filter(
    ({ id, action }) => (action === "update" || action === "replace") && id.includes("[") && !explained.has(id),
  );
  if (altered.length === 0) return [];
  const slid = slidListsBehind(root, altered);
  for (const lists of slid.values())
    for (const [occasion, list] of lists)
      if (list.use.kind === "pick" && !passesBetweenInstances(root, list)) lists.delete(occasion);
  const lists = [...slid.values()].flatMap((each) => [...each.values()]);
  if (lists.length === 0) return [];

  // The same edit of the same items is one cause, in however many places their positions are used.
  const causes = new Map([...groupBy(lists, changeOf).values()].flatMap((same, at) => same.map((list) => [list, at])));
  const numbers = new Map(lists.map((list, at) => [list, at]));
  const positions = new Map<string, { readonly list: SlidList; readonly old: number }>();
  const trace = interceptPositions(slid, (list, old) => {
    const name = `position ${old} in list ${String(numbers.get(list))}`;
    positions.set(name, { list, old });
    return unknownAt(name, "");
  });
  const intercept = interceptPositions(slid, (_list, _old, asBefore) => asBefore);
  const consequences = new Consequences(root, { intercept }, trace);

  const direct = consequences.affected.flatMap((affected) => {
    const taken = affected.sources.flatMap((source) => positions.get(source) ?? []);
    const [first] = taken;
    if (!first || explained.has(affected.change.id)) return [];
    // An instance that takes the positions of several items takes the order itself, which has changed.
    if (taken.some(({ list, old }) => list === first.list && old !== first.old)) return [];
    const repeated = repeatedBlockOf(root, first.list, affected.change);
    return repeated ? [{ affected, list: first.list, repeated }] : [];
  });
  const doubtOf = ({ list, affected }: (typeof direct)[number]): Slide["doubt"] => {
    if (list.use.kind === "pick") return mayHoldSettings(root, list) ? "settings" : undefined;
    return onlySetsOrder(affected) ? "order" : undefined;
  };
  const groups = groupBy(direct, (each) => `${String(causes.get(each.list))} ${String(doubtOf(each))}`);
  return [...groups.values()].map((group) => {
    const [{ list, repeated }] = group;
    const own = group.map(({ affected }) => affected);
    const dependents = consequences.dependentsOf(own.map(({ change }) => change.id));
    const { count, forEach, syntax } = repeated.declaration;
    return {
      list,
      repeated,
      place: ownedRange(repeated.node, count ?? forEach ?? syntax),
      impact: impactOf([...own, ...dependents.filter(({ change }) => !explained.has(change.id))]),
      doubt: doubtOf(group[0]),
      isInBase: group.every((each) => each.list.isInBase),
    };
  });
}
