import { sameJson } from "../../analysis/agreement.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { type Change, marksAny } from "../../engine/plan.ts";
import type { AddressMove } from "../../engine/state-file.ts";
import { type Json, memberOf } from "../../eval/json.ts";
import { referencesIn } from "../../modules/references.ts";
import { groupBy } from "../../report/group.ts";
import { type CountedBlock, listsPickedBy } from "./counted-list.ts";
import { counterpartsOf } from "./indexed-changes.ts";
import { type Pairing, shiftedPairsOf } from "./pairing.ts";
import { endOf, positionsOf } from "./positions.ts";
import type { Shift } from "./shift.ts";

/**
 * Moves that take each stored item to its new index, in an order in which no target is occupied. An item that left
 * and is in the way goes past the end, where the next plan destroys it.
 *
 * @param end an index from which on there is no instance, stored or planned
 */
export function movesInOrder(
  survivors: Pairing,
  stored: ReadonlySet<number>,
  end: number,
): [from: number, to: number][] {
  const waiting = new Map(
    shiftedPairsOf(survivors)
      .filter(([old]) => stored.has(old))
      .map(([old, index]) => [index, old]),
  );
  const leaving = new Set(waiting.values());
  const moves: [number, number][] = [];
  let spare = end;
  const fill = (free: number): void => {
    for (let to = free, from = waiting.get(to); from !== undefined; to = from, from = waiting.get(to)) {
      moves.push([from, to]);
      waiting.delete(to);
    }
  };
  for (const index of [...waiting.keys()].filter((each) => !leaving.has(each))) {
    if (stored.has(index)) moves.push([index, spare++]);
    fill(index);
  }
  // What is left are items that trade places. One of each ring waits past the end.
  for (const [index, old] of waiting) {
    moves.push([old, spare]);
    waiting.set(index, spare);
    fill(old);
  }
  return moves;
}

/** An argument that is made from the index, such as an address range, replaces the object at its new index too. */
const isReplacedAfterMove = ([old, next]: readonly [Change, Change]): boolean =>
  [...(old.replacePaths ?? []), ...(next.replacePaths ?? [])].some((path) => {
    const [before, after, unknown] = [old.before, next.after, next.unknown].map((values) =>
      path.reduce<Json | undefined>((json, step) => (json === true ? json : memberOf(json, step)), values),
    );
    return !marksAny(unknown) && !sameJson(before, after);
  });

/** The blocks that count in a way of their own, and have an instance for each shifted one that they pick. */
function blocksAlongside(root: PlannedRoot, { module, countedList, block }: Shift): CountedBlock[] {
  const ids = new Set(countedList.blocks.map(({ id }) => id));
  const counts = ({ id }: CountedBlock): string =>
    [root.storedKeys(module.prefix + id).size, root.plannedKeys(module.prefix + id)?.length].join();
  return [...module.node.module.declarations.values()]
    .filter((other) => "count" in other)
    .filter((other) => other.count && !ids.has(other.id) && counts(other) === counts(block))
    .filter((other) => listsPickedBy(other).some((list) => referencesIn(list).some(({ id }) => ids.has(id))));
}

/** Returns the moves of `shift` for each of its blocks, by the block's address. Empty if they would avoid no change. */
function listMovesByBlock(root: PlannedRoot, shift: Shift): { block: string; moves: AddressMove[] }[] {
  const { module, countedList, survivors, changes } = shift;
  const shiftedPairs = shiftedPairsOf(survivors);
  const replaced = counterpartsOf(changes, new Map(shiftedPairs)).filter(isReplacedAfterMove);
  const stillLost = new Set(replaced.map(([old]) => old.id));
  if (shift.impact.every(({ address }) => stillLost.has(address))) return [];
  return [...countedList.blocks, ...blocksAlongside(root, shift)]
    .filter(({ id }) => !id.startsWith("data."))
    .flatMap((block) => {
      const { stored, planned, addressAt } = positionsOf(root, module, countedList, block);
      // With a count such as `var.single ? 1 : length(var.zones)`, an instance moved past the count would be destroyed.
      if (shiftedPairs.some(([oldIndex, newIndex]) => stored.has(oldIndex) && !planned.has(newIndex))) return [];
      const indexMoves = movesInOrder(survivors, stored, endOf([...stored, ...planned, ...survivors.values()]));
      const moves = indexMoves.map(([from, to]) => ({ from: addressAt(from), to: addressAt(to) }));
      return moves.length > 0 ? [{ block: module.prefix + block.id, moves }] : [];
    });
}

/** Returns the moves that give each item of `shifts` its own object again. A block that follows two lists moves once. */
export function listStateMoves(root: PlannedRoot, shifts: readonly Shift[]): AddressMove[] {
  const blockMoves = shifts.flatMap((shift) => listMovesByBlock(root, shift));
  return [...groupBy(blockMoves, ({ block }) => block).values()].flatMap(([{ moves }]) => moves);
}
