import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { PlanRun } from "../engine/engine.ts";
import { isAboutBackend, isLanguageError, isTransient } from "../engine/faults.ts";
import { isDeferredIn, type Plan } from "../engine/plan.ts";
import { EngineError, type EnvironmentVariables } from "../engine/process.ts";
import { moveInstances } from "../engine/state-file.ts";
import type { Records } from "../engine/state.ts";
import type { Edit } from "../report/finding.ts";
import { rootName } from "../report/report.ts";
import { variableArguments } from "../roots/root-source.ts";
import type { InitialisedRoot, RootAfterInit } from "./init.ts";
import { withRealPathInputs } from "./path-inputs.ts";
import { inRepositoryTerms } from "./start-engine.ts";
import { type Refresh, withoutRefresh, withStateFile } from "./without-refresh.ts";

/** A variation on a root: its source with some edits, or its inputs with some lines of tfvars that beat all others. */
export interface Variation {
  readonly edits?: readonly Edit[];
  readonly tfvars?: string;
  /** The plan reads a private copy of `storedState`, in which each instance is at its address in `newAddresses`. */
  readonly movedState?: { readonly storedState: string; readonly newAddresses: ReadonlyMap<string, string> };
  /** What an earlier plan saw. Without it, the plan refreshes for itself. */
  readonly startsFrom?: Refresh;
}

/** A connection that breaks is worth one more plan, as a required check must not fail by chance. */
export async function planRoot(
  root: InitialisedRoot,
  extra: readonly string[] = [],
  timeoutSeconds = Infinity,
): Promise<PlanRun> {
  const { version, target, run, copy, pathInputs } = root;
  const limit = Math.min(timeoutSeconds, run.settings.timeoutSeconds);
  const args = [...variableArguments(target), ...extra];
  const planWith = (env: EnvironmentVariables): Promise<PlanRun> =>
    root.engine.with({ env }).plan(version, args, limit);
  const inputs = withRealPathInputs(copy, pathInputs);
  const first = await planWith(inputs);
  // A hook may have built a file that the plan reads, and only the copy has that.
  const afterHooks = withRealPathInputs(copy, pathInputs);
  const isRepeated = first.errors.some(isTransient) || !isDeepStrictEqual(inputs, afterHooks);
  const { errors, warnings, file } = isRepeated ? await planWith(afterHooks) : first;
  return { errors: inRepositoryTerms(root, errors), warnings: inRepositoryTerms(root, warnings), file };
}

/** Nothing if the edits overlap or cannot be made. The copy is left as it was. */
export function planVariation(
  root: InitialisedRoot,
  { edits = [], tfvars, movedState, startsFrom }: Variation,
  timeoutSeconds: number,
): Promise<PlanRun | undefined> {
  root.run.settings.progress(
    `${rootName(root.target)}: planning with ${tfvars === undefined ? "the fix" : "a witness"}`,
  );
  const file = join(root.filesFolder, "witness.tfvars");
  if (tfvars !== undefined) writeFileSync(file, `${tfvars}\n`);
  const variables = tfvars === undefined ? [] : [`-var-file=${file}`];
  const plan = (options: readonly string[] = [], env?: EnvironmentVariables): Promise<PlanRun> =>
    planRoot({ ...root, engine: root.engine.with({ env }) }, [...variables, ...options], timeoutSeconds);
  return root.copy.withEdits(edits, async () => {
    if (movedState) {
      const stateFile = join(root.filesFolder, "moved.tfstate");
      const refreshed = startsFrom?.stateFile === undefined ? undefined : readFileSync(startsFrom.stateFile, "utf8");
      writeFileSync(stateFile, moveInstances(refreshed ?? movedState.storedState, movedState.newAddresses));
      return startsFrom ? withoutRefresh(root, { stateFile }, plan) : withStateFile(root, stateFile, plan);
    }
    const cheap = startsFrom && (await withoutRefresh(root, startsFrom, plan));
    // An engine may not take the state in that way, and that must not cost the proof.
    return cheap && !cheap.errors.some(isAboutBackend) ? cheap : plan();
  });
}

// A clock that counts whole seconds must have ticked between two reads.
const CLOCK_TICK_MS = 1100;

async function readAlone(
  root: InitialisedRoot,
  reads: readonly string[],
  options: readonly string[],
): Promise<Records | undefined> {
  try {
    const { errors, file } = await planRoot(root, [...options, ...reads.map((id) => `-target=${id}`)]);
    // An output that takes from the reads alone is evaluated too, and its lookup may be the one in question.
    return file !== undefined && errors.every(isLanguageError) ? (await root.engine.show(file))?.reads : undefined;
  } catch (error) {
    // The first plan is whole, and its findings must not be lost.
    if (error instanceof EngineError) return undefined;
    throw error;
  }
}

/**
 * What some data sources give when they are read after the first plan. Nothing if that fails, or if the plan came from
 * an earlier step.
 *
 * @param first its `endedAt` is by `performance.now()`
 */
export async function readAgain(
  root: RootAfterInit,
  reads: readonly string[],
  first: { readonly plan: Plan; readonly endedAt: number },
): Promise<Records | undefined> {
  if (reads.length === 0 || root.target.planFile !== undefined || root.init !== "passed") return undefined;
  root.run.settings.progress(`${rootName(root.target)}: reading data sources again`);
  const deferred = reads.filter((id) => isDeferredIn(first.plan, id));
  const repeated = reads.filter((id) => !isDeferredIn(first.plan, id));
  // A plan that changes nothing has no change for a read to wait for.
  const now = deferred.length > 0 ? await readAlone(root, deferred, ["-refresh-only"]) : undefined;
  if (repeated.length === 0) return now;
  await sleep(Math.max(0, first.endedAt + CLOCK_TICK_MS - performance.now()));
  const again = await readAlone(root, repeated, []);
  return again && new Map([...again, ...[...(now ?? [])].filter(([id]) => deferred.includes(id))]);
}
