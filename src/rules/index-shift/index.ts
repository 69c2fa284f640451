import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { hasFeature } from "../../engine/language-features.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { ownedRange } from "../../modules/tree.ts";
import type { Fix } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { Claim, Rule } from "../rule.ts";
import { type Dependents, dependentsOf, joinDependents } from "./dependents.ts";
import { describeShift, describeSlide } from "./describe.ts";
import { fixShift, type ShiftFix, shiftFixIn } from "./fix.ts";
import { mayBeInPlaceEdits } from "./in-place-edits.ts";
import { type Expectations, expectationsOf, objectionToFix } from "./objection.ts";
import { listInstancesOf, type Shift, shiftsAmong } from "./shift.ts";
import { slidesIn } from "./slides.ts";

type Details = ShiftFix & { readonly expectations: Expectations };

const IF_IT_IS_A_SHIFT: Fix = {
  description: "If each item is to keep its own instance, use `for_each` keyed by item, with `moved` blocks.",
};
const BY_HAND: Fix = { description: "Use `for_each` keyed by item, with a `moved` block for each item that stays." };
const WITHOUT_MOVED_BLOCKS: Fix = { description: "To keep each item with its instance, keep it at its old index." };

const causeOf = ({ module, countedList }: Shift): unknown => ownedRange(module.node, countedList.list);

function* findShifts(root: PlannedRoot): Generator<Claim<Details>> {
  if (![...root.plan.changes.values()].some(({ action }) => action !== "no-op" && action !== "create")) return;
  const lists = listInstancesOf(root);
  const shifts = shiftsAmong(root, lists);
  const groups = [...groupBy(shifts, causeOf).values()].map((group) => ({
    group,
    isCertain: group.some((each) => !mayBeInPlaceEdits(root, each.module, each.countedList, each.block, each.items)),
  }));

  // The rest evaluates far more of the root. A shift is reported even if that is too costly.
  const stops: OutOfSteps[] = [];
  const attempt = <Result>(work: (intact: PlannedRoot) => Result): Result | undefined => {
    const result = stops.length > 1 ? undefined : root.withOwnSteps(work);
    if (!(result instanceof OutOfSteps)) return result;
    stops.push(result);
    return undefined;
  };
  const certain = groups.flatMap(({ group, isCertain }) => (isCertain ? group : []));
  const allDependents =
    certain.length > 0 ? attempt((intact) => dependentsOf(intact, certain, lists)) : new Map<Shift, Dependents>();
  const explained = new Set(shifts.flatMap(({ changes }) => changes.map(({ change }) => change.id)));
  for (const { group, isCertain } of groups) {
    const shifted = group.flatMap(({ impact }) => impact);
    const dependents = joinDependents(group.flatMap((shift) => allDependents?.get(shift) ?? []));
    for (const { address } of dependents.impact) explained.add(address);
    const remedy = isCertain ? attempt((intact) => fixShift(intact, group, dependents)) : undefined;
    const generalFix = isCertain ? BY_HAND : IF_IT_IS_A_SHIFT;
    const fix = remedy?.fix ?? (hasFeature(root.facts.engine, "movedBlock") ? generalFix : WITHOUT_MOVED_BLOCKS);
    const impact = isCertain ? [...shifted, ...dependents.impact] : [];
    const draft = root.withOwnSteps((intact) => describeShift(intact, group, impact, fix));
    if (draft instanceof OutOfSteps) throw draft;
    const details = remedy?.details;
    yield {
      draft,
      stateFix: remedy?.stateFix,
      fixDetails: details && { ...details, expectations: expectationsOf(root, shifted, dependents.impact) },
    };
  }
  for (const slide of attempt((intact) => slidesIn(intact, explained)) ?? []) yield { draft: describeSlide(slide) };
  if (stops[0]) throw stops[0];
}

export const indexShift: Rule<"plan", Details> = {
  name: "index-shift",
  summary: "A list changed, so that surviving instances take over each other's positions.",
  worksFrom: "plan",
  headline: "needless-changes",
  check: ({ root }) => findShifts(root),
  fix: {
    objection: ({ expectations }, plan) => objectionToFix(expectations, plan),
    removedCause: ({ keepsPositions }) => (keepsPositions ? undefined : "shift"),
    inOtherRoot: (details, root) => shiftFixIn(root, details),
    dependsOnState: () => true,
  },
};
