import { sameValues } from "../../analysis/agreement.ts";
import { harmIn } from "../../analysis/cause-steps.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { tuple } from "../../eval/value.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { addressOf, ownedRange } from "../../modules/tree.ts";
import { code, type Fix, type Impact, severityOf, startOf, stepAt } from "../../report/finding.ts";
import { counted, either, snippet } from "../../report/phrases.ts";
import type { DraftFinding } from "../rule.ts";
import { adviseExpendable, keepInPlace } from "./keep-in-place.ts";
import { listSteps, writtenListOf } from "./list-source.ts";
import { shiftedPairsOf } from "./pairing.ts";
import { positionsOf } from "./positions.ts";
import type { Shift } from "./shift.ts";
import type { Slide } from "./slides.ts";

const MAX_PAIRS_SHOWN = 5;

const MAY_BE_SETTINGS = "The list seems to hold a setting for each instance, so these may be edits in place.";

const itemsThatShift = (total: number, list: string): string =>
  `${counted(total, "item")} of ${snippet(list)} ${either(total, "stays", "stay")} in the list but ${either(total, "gets", "get")} another index.`;

const titleOf = (block: string, isUncertain: boolean): string =>
  `ties ${code(block)} to positions in a list that ${isUncertain ? "may have" : "has"} shifted`;

/** An unchanged list means that the shift was already in the base, and has not been applied yet. */
const isInBase = ({ items: { before, after } }: Shift): boolean =>
  before !== undefined && after !== undefined && sameValues(tuple(before), tuple(after));

/** @param impact with the dependents; empty if the shift may be edits in place */
export function describeShift(
  root: PlannedRoot,
  shifts: readonly [Shift, ...Shift[]],
  impact: readonly Impact[],
  fix: Fix,
): DraftFinding {
  const [shift] = shifts;
  const { module, countedList, block, survivors } = shift;
  const repetition = block.count ?? block.forEach ?? block.syntax;
  const total = shifts.reduce((sum, each) => sum + shiftedPairsOf(each.survivors).length, 0);
  const { addressAt } = positionsOf(root, module, countedList, block);
  const isUncertain = impact.length === 0;
  const reason = block.count
    ? "`count` knows an instance only by its index"
    : "The keys of `for_each` are those indexes";
  return {
    severity: severityOf(impact),
    ...startOf(ownedRange(module.node, repetition)),
    title: titleOf(block.id, isUncertain),
    message: `${itemsThatShift(total, serializeSyntax(countedList.list))} ${isUncertain ? MAY_BE_SETTINGS : `${reason}, so ${harmIn(impact)}.`}`,
    subject: block.id,
    cause: [
      ...listSteps(writtenListOf(shift)),
      ...shiftedPairsOf(survivors)
        .slice(0, MAX_PAIRS_SHOWN)
        .map(([old, index]) =>
          stepAt(repetition, `${code(addressAt(index))} takes over the item that ${code(addressAt(old))} had.`),
        ),
    ],
    impact,
    fix,
    ...(shifts.every(isInBase) && { inBase: true }),
  };
}

export function describeSlide({ list, repeated, place, impact, doubt, isInBase: inBase }: Slide): DraftFinding {
  const { use, module, survivors, after } = list;
  const written = { node: module.node, list: use.list };
  const isPick = use.kind === "pick";
  const reason = isPick
    ? "Each instance takes the item at its own index"
    : "Each instance takes a value from its item's index";
  const doubts = { settings: MAY_BE_SETTINGS, order: "Only arguments that set an order change, which may be meant." };
  const advice = [
    keepInPlace(written, survivors, after.length),
    !isPick && "For good, give each item the number that it has today in a map, and look it up by the item's key.",
    module.node.downloaded && adviseExpendable(impact),
  ];
  return {
    severity: doubt ? "notice" : severityOf(impact),
    ...startOf(place),
    title: titleOf(repeated.declaration.id, doubt === "settings"),
    message: `${itemsThatShift(shiftedPairsOf(survivors).length, serializeSyntax(use.list))} ${doubt ? doubts[doubt] : `${reason}, so ${harmIn(impact)}.`}`,
    subject: repeated.declaration.id,
    cause: [...listSteps(written), stepAt(use.node, `${code(addressOf(repeated))} depends on its order here.`)],
    impact: doubt ? [] : impact,
    fix: { description: advice.filter(Boolean).join(" ") },
    ...(inBase && { inBase }),
  };
}
