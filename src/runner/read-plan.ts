import { agreement } from "../analysis/agreement.ts";
import { PlannedRoot } from "../analysis/planned-root.ts";
import type { Diagnostic } from "../engine/diagnostics.ts";
import type { Engine } from "../engine/engine.ts";
import { isSourceFault } from "../engine/faults.ts";
import { NO_PLAN, type Plan } from "../engine/plan.ts";
import { EngineError } from "../engine/process.ts";
import type { Records } from "../engine/state.ts";
import { fromJson } from "../eval/json.ts";
import { markSecret, type Value } from "../eval/value.ts";
import { assign } from "../eval/variable.ts";
import type { RootSource, RootSources } from "../roots/root-source.ts";
import type { FirstPlan } from "./first-plan.ts";

export interface PlanAndState {
  readonly plan: Plan;
  /** Absent if it was not read. */
  readonly stored: Records | undefined;
}

/** Whether any rule or origin would look at the stored state. On most clean pull requests none does. */
export function needsState(plan: Plan): boolean {
  if (plan.errored) return true;
  const changes = [...plan.changes.values()];
  const touched = changes.filter(({ action }) => action !== "no-op");
  if (touched.length === 0) return false;
  // Only the state shows what the reads gave before, and for an old engine what has drifted.
  if (plan.reads.size > 0 || !plan.reportsDrift) return true;
  const altersObject = touched.some(({ action }) => action !== "create");
  return altersObject && changes.some(({ id, action }) => action === "read" || /\[\d+\]/.test(id));
}

export async function readSavedPlan(
  engine: Pick<Engine, "show" | "storedState">,
  file: string | undefined,
  failed: boolean,
): Promise<PlanAndState> {
  const shown = file === undefined ? undefined : await engine.show(file);
  if (!shown && !failed) {
    throw new EngineError(
      "The engine could not show the plan as JSON. A plan file needs the engine version and the providers that made it. If OpenTofu made it, set `tool` to `tofu`.",
    );
  }
  const plan = { ...(shown ?? NO_PLAN), errored: failed || shown?.errored === true };
  return { plan, stored: needsState(plan) ? await engine.storedState(file) : undefined };
}

const ERRORED_PLAN: Diagnostic = {
  summary: "The plan file is of a plan that failed",
  detail: "See the log of the step that made it.",
};

/**
 * The values that a plan had and the repository does not show, as with a plan from an earlier step.
 * They came from outside, so they count as secrets, and as the same for the base.
 */
function inputsOnlyIn(plan: Plan, { tree, inputs }: RootSource): Map<string, Value> {
  const hidden = new Map<string, Value>();
  for (const [name, json] of plan.variables) {
    const variable = tree.module.declarations.get(`var.${name}`);
    if (variable?.kind !== "variable") continue;
    const given = inputs.get(name);
    const known = [given, assign(variable, given)].some((value) => value && agreement(value, json, true) === "same");
    if (!known && !given?.secret) hidden.set(name, markSecret(fromJson(json)));
  }
  return hidden;
}

export function joinSourcesToPlan(
  sources: RootSources,
  { plan, stored }: PlanAndState,
  errors: readonly Diagnostic[],
): PlannedRoot {
  const hidden = new Map(
    [sources.head, sources.head.assembled ?? []].flat().flatMap((source) => [...inputsOnlyIn(plan, source)]),
  );
  const withHidden = (source: RootSource): RootSource =>
    hidden.size === 0 ? source : { ...source, inputs: new Map([...source.inputs, ...hidden]) };
  return new PlannedRoot({
    ...sources,
    head: withHidden(sources.head),
    base: sources.base && withHidden(sources.base),
    plan,
    errors: plan.errored && errors.length === 0 ? [ERRORED_PLAN] : errors.filter(isSourceFault),
    outages: errors.filter((error) => !isSourceFault(error)),
    stored,
  });
}

/** Reads the saved plan anew at each call. */
export async function readPlannedRoot({ sources, saved, errors }: FirstPlan): Promise<PlannedRoot> {
  const read = "plan" in saved ? saved : await readSavedPlan(saved.engine, saved.file, errors.length > 0);
  return joinSourcesToPlan(sources, read, errors);
}
