import { instancesIn, type PlannedRoot } from "../analysis/planned-root.ts";
import { environmentArguments } from "../engine/arguments.ts";
import { OutOfSteps } from "../eval/scope.ts";
import type { Resource } from "../modules/module.ts";
import { addressOf, ancestry, type Located } from "../modules/tree.ts";
import { optionsIn } from "../roots/steering.ts";
import type { RootAfterInit } from "./init.ts";

/** What shows that a plan is not that of the whole root. One of the two is not empty. */
export interface PartialPlan {
  /** The options that narrow it, without their values. */
  readonly options: readonly string[];
  /** The blocks that have instances, none of which is in the plan. */
  readonly missing: readonly string[];
}

/** OpenTofu's `enabled = false` leaves no instance, which the evaluator does not know. */
const mayBeDisabled = ({ node, declaration }: Located<Resource>): boolean =>
  [declaration, ...ancestry(node).flatMap(({ parent }) => parent?.call ?? [])].some(({ enabled }) => enabled);

const isRepeated = ({ node, declaration }: Located<Resource>): boolean =>
  [declaration, ...ancestry(node).flatMap(({ parent }) => parent?.call ?? [])].some(
    ({ count, forEach }) => count ?? forEach,
  );

/** A whole plan lists every managed instance, changed or not. This finds options that a wrapper or an earlier step gave. */
function missingBlocks(root: PlannedRoot): string[] {
  const unlisted = root
    .resources("managed")
    .filter((block) => root.changesOf(block).length === 0 && !mayBeDisabled(block));
  const found = root.withOwnSteps(({ planned }) => unlisted.filter((block) => instancesIn(planned, block).length > 0));
  return (found instanceof OutOfSteps ? unlisted.filter((block) => !isRepeated(block)) : found).map(addressOf);
}

/** Nothing for a whole plan. What a failed plan lacks does not count, as it stopped early. */
export function partialPlanOf(started: RootAfterInit, root: PlannedRoot): PartialPlan | undefined {
  const { target, env } = started;
  const ofUnit = started.init === "passed" ? started.extraArguments : [];
  const given = target.planFile === undefined ? [...environmentArguments(env, "plan"), ...ofUnit] : [];
  const options = [...new Set(optionsIn(given.join(" ")).flatMap(({ name }) => name ?? []))];
  const missing = root.plan.errored ? [] : missingBlocks(root);
  return options.length + missing.length > 0 ? { options, missing } : undefined;
}
