import type { Engine, PlanRun } from "../engine/engine.ts";
import { isSourceFault } from "../engine/faults.ts";
import type { Plan } from "../engine/plan.ts";
import { EngineError } from "../engine/process.ts";
import type { Prose } from "../report/finding.ts";
import type { InitialisedRoot } from "../runner/init.ts";
import { planVariation, type Variation } from "../runner/plan.ts";
import { refreshFor } from "./first-refresh.ts";
import type { ProofRoot } from "./proof-root.ts";

/** No plan could say anything about it. */
export interface NotMade {
  readonly kind: "not-made";
  readonly reason: Prose;
}

/** What a second plan shows of a fix or a witness. `Evidence` is what the proof keeps of one that holds. */
export type SecondPlanResult<Evidence = unknown> =
  ({ readonly kind: "holds" } & Evidence) | { readonly kind: "refuted"; readonly reason: Prose } | NotMade;

export const notMade = (reason: Prose): NotMade => ({ kind: "not-made", reason });

export const refuted = (reason: Prose): SecondPlanResult<never> => ({ kind: "refuted", reason });

/** What all the second plans of a run share. */
export interface ProofBudget {
  /** By `performance.now()`. */
  readonly endsAt: number;
  /** How many roots are planned at once. */
  readonly parallelism: number;
  /** Each plan refreshes for itself. */
  readonly refreshes: boolean;
}

export const secondsLeft = ({ endsAt }: ProofBudget): number => (endsAt - performance.now()) / 1000;

const GIVEN_PLAN = notMade("The plan came from an earlier step, and plangate does not plan twice.");
const OUT_OF_TIME = notMade("The time for proofs ran out. Raise `proof-seconds` to allow more.");
const EDITS_DO_NOT_FIT = notMade(
  "Its edits contradict each other, as when environments need different ones, or change a file that is a link.",
);

/** The root in its private copy, if a second plan can be made there. */
export function readyToPlan({
  firstPlan: { root },
  isPartial,
}: ProofRoot): { readonly kind: "ready"; readonly root: InitialisedRoot } | NotMade {
  if (root.target.planFile !== undefined || root.init === "not-run") return GIVEN_PLAN;
  if (isPartial) return notMade("The root's plan is partial, so a second one would not show all that happens.");
  return root.init === "failed" ? notMade("The root's `init` fails.") : { kind: "ready", root };
}

/** A second plan that the engine ran to its end. Its errors, if it has any, are the source's fault. */
export interface SecondPlan extends PlanRun {
  readonly kind: "made";
  readonly engine: Engine;
}

export const OUTAGE = notMade(
  "The second plan failed for a reason outside the source, such as credentials or the network. Run the check again.",
);

/** An engine that is stopped or killed says nothing of the fix, and must not cost the report either. */
async function unlessEngineFails<Result>(budget: ProofBudget, work: () => Promise<Result>): Promise<Result | NotMade> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof EngineError) return secondsLeft(budget) <= 0 ? OUT_OF_TIME : notMade(error.message);
    throw error;
  }
}

export async function makeSecondPlan(
  root: ProofRoot,
  variation: Variation,
  budget: ProofBudget,
): Promise<SecondPlan | NotMade> {
  const ready = readyToPlan(root);
  if (ready.kind === "not-made") return ready;
  if (secondsLeft(budget) <= 0) return OUT_OF_TIME;
  return unlessEngineFails(budget, async (): Promise<SecondPlan | NotMade> => {
    const startsFrom = budget.refreshes ? undefined : refreshFor(root, ready.root, variation);
    const run = await planVariation(ready.root, { ...variation, startsFrom }, secondsLeft(budget));
    if (!run) return EDITS_DO_NOT_FIT;
    return run.errors.every(isSourceFault) ? { kind: "made", engine: ready.root.engine, ...run } : OUTAGE;
  });
}

/** Reads the stored state of `root`, if a second plan can be made from a copy of it. */
export async function pullStoredState(
  root: ProofRoot,
  budget: ProofBudget,
): Promise<{ readonly kind: "pulled"; readonly content: string } | NotMade> {
  const ready = readyToPlan(root);
  if (ready === GIVEN_PLAN) return notMade(`${GIVEN_PLAN.reason} To get them, check again without \`plan-file\`.`);
  if (ready.kind === "not-made") return ready;
  if (secondsLeft(budget) <= 0) return OUT_OF_TIME;
  return unlessEngineFails(budget, async () => {
    const content = await ready.root.engine.pullState();
    return content?.trim() ? { kind: "pulled", content } : notMade("`state pull` failed. Run the check again.");
  });
}

/** The changes of a second plan that passed. */
export const showSecondPlan = (
  { engine, file }: SecondPlan,
  budget: ProofBudget,
): Promise<{ readonly kind: "shown"; readonly plan: Plan } | NotMade> =>
  unlessEngineFails(budget, async () => {
    const plan = file === undefined ? undefined : await engine.show(file);
    return plan ? { kind: "shown", plan } : notMade("The engine could not show the second plan. Run the check again.");
  });
