import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { replaceText, type TextChange, toEdits } from "../../edits/text-changes.ts";
import { hasFeature } from "../../engine/language-features.ts";
import type { ModuleInstance } from "../../eval/instance.ts";
import { quoteString, serializeSyntax } from "../../hcl/serialize.ts";
import type { Module } from "../../modules/module.ts";
import { referencesIn } from "../../modules/references.ts";
import { code, type Fix, type FixInOtherRoot, type Prose } from "../../report/finding.ts";
import { either, names, snippet } from "../../report/phrases.ts";
import type { Claim } from "../rule.ts";
import { type ConstantIndex, type ConstantIndexes, constantIndexesOf, servesBoth } from "./constant-indexes.ts";
import { type CountedList, listsPickedBy } from "./counted-list.ts";
import type { Dependents } from "./dependents.ts";
import { mayHaveUnknownKeys } from "./first-apply.ts";
import { changesOfList } from "./indexed-changes.ts";
import { adviseExpendable, keepShiftInPlace } from "./keep-in-place.ts";
import { keyedListsIn, movedBlocksFor, reusesAKey } from "./keyed-lists.ts";
import { type Keying, keyingOf, keysOf } from "./keying.ts";
import { ForEachRewrite } from "./rewrite.ts";
import type { Shift } from "./shift.ts";
import { listStateMoves } from "./state-moves.ts";

/** The other blocks from which the instances pick by position, and that gain or lose instances in this plan. */
function otherShiftingBlocks(root: PlannedRoot, module: ModuleInstance, { blocks }: CountedList): string[] {
  const picked = blocks.flatMap(listsPickedBy).flatMap((list) => referencesIn(list).map(({ id }) => id));
  const comingOrGoing = [...root.plan.changes.values()].filter(
    ({ action }) => action === "create" || action === "destroy",
  );
  return [...new Set(picked)]
    .filter((id) => !blocks.some((block) => block.id === id))
    .filter((id) =>
      comingOrGoing.some((change) => ["[", "."].some((next) => change.id.startsWith(module.prefix + id + next))),
    );
}

/** New keys in one module, which each root that calls the module has to follow. */
export interface ShiftFix {
  readonly module: Module;
  readonly countedList: CountedList;
  readonly keying: Keying;
  /** The changes to the module itself. */
  readonly rewrite: readonly TextChange[];
  readonly indexes: ConstantIndexes["indexes"];
  /** Something may still depend on an item's position. */
  readonly keepsPositions: boolean;
}

/** The rewrite sees to the lookups of the block itself. */
const renumbered = (indexes: Iterable<ConstantIndex>): TextChange[] =>
  [...indexes]
    .filter(({ isMoved, lookup }) => isMoved && lookup.source !== "block")
    .map(({ index, lookup }) =>
      replaceText(lookup.key, typeof index === "string" ? quoteString(index) : String(index)),
    );

/** The rewrite with the `moved` blocks and the indexes of another root that calls the module. */
export function shiftFixIn(
  root: PlannedRoot,
  { module, countedList, keying, rewrite, indexes }: ShiftFix,
): FixInOtherRoot {
  const lists = keyedListsIn(root, module, countedList, keying);
  if (!lists || lists.some((list) => reusesAKey(root, list))) {
    return {
      obstacle: "whose items cannot be keys: they repeat, may be secrets, or are known only after apply",
      isHarmful: true,
    };
  }
  const here = constantIndexesOf(root, lists);
  const disputed = [...here.indexes].flatMap(([place, index]) => {
    const written = indexes.get(place);
    const isServed = written ? servesBoth(written, index) : !index.isMoved || index.lookup.source !== "block";
    return isServed ? [] : [index.lookup.expression];
  });
  const [lookup] = [...here.obstacles, ...disputed];
  if (lookup)
    return { obstacle: `where ${snippet(serializeSyntax(lookup))} would then find another item`, isHarmful: true };
  const edits = toEdits([...rewrite, ...renumbered(here.indexes.values()), ...movedBlocksFor(root, lists)]);
  return edits ? { edits } : { obstacle: "whose own files cannot be edited", isHarmful: true };
}

/** A Terragrunt unit may download its root module too. */
const isDownloaded = ({ facts }: PlannedRoot, { module, block }: Shift): boolean =>
  module.node.downloaded ||
  (facts.program === "terragrunt" && facts.repository?.isTracked(block.syntax.file.path) === false);

export interface ShiftRemedy extends Pick<Claim, "stateFix"> {
  readonly fix: Fix;
  readonly details?: ShiftFix;
}

function describeRewriteObstacle({ facts }: PlannedRoot, { module, countedList }: Shift): Prose {
  const list = snippet(serializeSyntax(countedList.list));
  if (!hasFeature(facts.engine, "movedBlock"))
    return "Terraform before 1.1 has no `moved` blocks, which a switch to `for_each` would need.";
  return countedList.callsUp > 0
    ? `For good, key the map that ${code(module.node.prefix.slice(0, -1))} is given by the items of ${list}, with a \`moved\` block for each item that stays.`
    : `The module is downloaded, and ties its instances to positions in ${list}.`;
}

/** For keys that the user cannot change where the instances are. */
function fixFromOutside(root: PlannedRoot, shifts: readonly [Shift, ...Shift[]], { impact }: Dependents): ShiftRemedy {
  const [shift] = shifts;
  const canMove = shifts.every((each) => otherShiftingBlocks(root, each.module, each.countedList).length === 0);
  const moves = canMove ? listStateMoves(root, shifts) : [];
  const parts = [
    describeRewriteObstacle(root, shift),
    keepShiftInPlace(root, shift),
    adviseExpendable(shifts.flatMap((each) => each.impact)),
  ];
  const indexNote = impact.length > 0 ? " An index into the instances must then follow its item." : "";
  const description = `Or keep the list as it is now, and give each item its own object again with these \`state mv\` commands. Let no other apply come between them and this change's.${indexNote}`;
  return {
    fix: { description: parts.filter(Boolean).join(" ") },
    ...(moves.length > 0 && { stateFix: { moves, description } }),
  };
}

function describeKeying({ list, blocks }: CountedList, keying: Keying | undefined): Prose {
  const over = `over ${snippet(serializeSyntax(list))}`;
  const attribute = typeof keying === "object" ? code(keying.attribute) : undefined;
  const keyed = !keying ? "with a key that names each item" : attribute ? `${over}, keyed by ${attribute},` : over;
  const change = blocks.some(({ count }) => count)
    ? `Use \`for_each\` ${keyed} in place of \`count\``
    : `Key the \`for_each\` ${over} by ${attribute ?? (keying ? "item" : "a name for each item")} in place of the index`;
  return `${change}, with a \`moved\` block for each item that stays. An item that left the list is still destroyed.`;
}

/** The fix of a list that has shifted in one or more instances of its module. */
export function fixShift(root: PlannedRoot, shifts: readonly [Shift, ...Shift[]], dependents: Dependents): ShiftRemedy {
  const [shift] = shifts;
  const { module, countedList, items } = shift;
  if (isDownloaded(root, shift) || countedList.callsUp > 0 || !hasFeature(root.facts.engine, "movedBlock"))
    return fixFromOutside(root, shifts, dependents);
  const advice = (...parts: Prose[]): { fix: Fix } => ({ fix: { description: parts.join(" ") } });
  const list = snippet(serializeSyntax(countedList.list));
  const keying = keyingOf(items);
  const description = describeKeying(countedList, keying);
  const rewriterWith = (indexes: ConstantIndexes["indexes"]): ForEachRewrite | undefined =>
    keying && new ForEachRewrite(module.node.module, countedList, keying, indexes);
  if (!keying || !rewriterWith(new Map())?.changes()) return advice(description, keepShiftInPlace(root, shift));
  if (!keysOf(items, keying, changesOfList(root, module, countedList)))
    return advice(
      `The items of ${list} repeat or may be secrets, so they cannot be keys. Keep them where they were, or give each a name to use in \`for_each\`, with \`moved\` blocks.`,
    );
  if (mayHaveUnknownKeys(root, module, countedList, keying))
    return advice(
      `The items of ${list} may be known only after apply, so \`for_each\` would fail for a new one. Keep them where they were, or key them by names that the source gives, with \`moved\` blocks.`,
    );
  const followers = dependents.followers
    .filter(({ impact }) => impact.some(({ action }) => action !== "update"))
    .map((follower) => follower.module.prefix + follower.block.id);
  const otherBlocks = [...otherShiftingBlocks(root, module, countedList), ...followers];
  if (otherBlocks.length > 0)
    return advice(
      description,
      `Do the same for the instances of ${names(otherBlocks)}, or each item gets those of its neighbour.`,
    );
  const lists = keyedListsIn(root, module.node.module, countedList, keying);
  if (!lists) return advice(description);
  if (lists.some((each) => reusesAKey(root, each)))
    return advice(description, "Give the new keys a prefix, as some of them are in use as indexes.");
  const { indexes, obstacles } = constantIndexesOf(root, lists);
  if (obstacles.length > 0) {
    const lookups = [...new Set(obstacles.map(serializeSyntax))];
    const each = either(lookups.length, "it", "each");
    return advice(
      description,
      `${names(lookups)} may then find another item, so point ${each} at the item that it means.`,
    );
  }
  const rewriter = rewriterWith(indexes);
  const rewrite = rewriter?.changes();
  if (!rewriter || !rewrite) return advice(description);
  const edits = toEdits([...rewrite, ...renumbered(indexes.values()), ...movedBlocksFor(root, lists)]);
  const kept = [...indexes.values()]
    .filter(({ isMoved }) => isMoved)
    .map(({ lookup }) => serializeSyntax(lookup.expression));
  const note = ` ${names(kept)} ${either(new Set(kept).size, "is", "are")} changed to find the same item as before.`;
  return {
    fix: { description: description + (edits && kept.length > 0 ? note : ""), ...(edits && { edits }) },
    details: {
      module: module.node.module,
      countedList,
      keying,
      rewrite,
      indexes,
      keepsPositions: rewriter.keepsPositions,
    },
  };
}
