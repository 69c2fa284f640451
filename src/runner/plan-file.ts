import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isSavedPlan } from "../engine/plan-archive.ts";
import { parsePlan, type Plan } from "../engine/plan.ts";
import { parseConfiguration, type ShownConfiguration } from "../engine/plan-configuration.ts";
import { EngineError } from "../engine/process.ts";
import { readSavedInputs } from "../engine/saved-plan.ts";
import { parseState, type Records } from "../engine/state.ts";
import { orOutOfSteps, OutOfSteps } from "../eval/scope.ts";
import { decodeSource } from "../modules/sources.ts";
import { missingCalls } from "../modules/tree.ts";
import { code, type Prose } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import type { RootSources } from "../roots/root-source.ts";
import { engineSources } from "./downloads.ts";
import { failedInit, type FirstPlan } from "./first-plan.ts";
import { type InitialisedRoot, initRoot, type RootAfterInit } from "./init.ts";
import { loadSources } from "./load-sources.ts";
import type { PreparedRoot } from "./prepare.ts";
import { needsState, type PlanAndState, readSavedPlan } from "./read-plan.ts";
import { refuseOtherConfiguration } from "./stale-plan/configuration.ts";
import { refuseOtherFiles, refuseOtherProviders, refuseOtherWorkspace } from "./stale-plan/files.ts";
import { compareInstances } from "./stale-plan/instances.ts";
import { compareVariables } from "./stale-plan/variables.ts";

/** A plan from an earlier step. */
export interface GivenPlan extends FirstPlan {
  /** On inputs that may differ from those of the plan, where that cannot be shown. */
  readonly notes: readonly Prose[];
}

interface JsonPlan {
  readonly plan: Plan;
  readonly configuration: ShownConfiguration | undefined;
}

/** The plan in a JSON file. Nothing for a binary or an encrypted plan, which only the engine can read. */
function readJsonPlan(file: string): JsonPlan | undefined {
  const name = basename(file);
  if (!existsSync(file)) {
    throw new Refusal(`There is no plan file ${code(file)}. Its path starts from the folder in which plangate runs.`);
  }
  const bytes = readFileSync(file);
  if (isSavedPlan(bytes)) return undefined;
  try {
    const { text } = decodeSource(name, bytes);
    return { plan: parsePlan(text), configuration: parseConfiguration(text) };
  } catch {
    // The parser's own message would quote the file, which holds secrets.
    throw new Refusal(
      `${code(name)} is not a plan. Make it with \`plan -out\`, and then with \`show -json\` if you want JSON, saved as UTF-8.`,
    );
  }
}

/** A JSON plan can be read with no engine, so here a failed `init` only leaves less to analyse. */
async function tryInit(prepared: PreparedRoot): Promise<RootAfterInit> {
  try {
    return await initRoot(prepared);
  } catch (error) {
    if (error instanceof EngineError) return { ...prepared, init: "not-run" };
    throw error;
  }
}

/** The state of a root with no backend lies beside it. */
function localStateOf({ run, target, localSource, workspace }: PreparedRoot): Records | undefined {
  const folder = join(
    run.revisions.top,
    target.path,
    workspace === "default" ? "" : join("terraform.tfstate.d", workspace),
  );
  const file = join(folder, "terraform.tfstate");
  return localSource.tree.module.backend === undefined && existsSync(file)
    ? parseState(readFileSync(file, "utf8"))
    : undefined;
}

const OF_A_UNIT: Prose =
  "The plan came from an earlier step, and its values were not compared with the unit's `inputs` and files.";
const OUT_OF_STEPS: Prose = "Evaluation ran out of steps, so the plan's values were not compared with the source.";

/** Throws a `Refusal` if the plan's values show that it was made from other inputs. */
function accept(root: RootAfterInit, sources: RootSources, saved: PlanAndState): GivenPlan {
  const compare = (): Prose[] => [
    ...compareVariables(root, sources.base, saved.plan),
    ...compareInstances(root, sources, saved.plan),
  ];

  const notes = root.target.terragrunt ? [OF_A_UNIT] : orOutOfSteps(compare);
  return {
    root,
    sources,
    command: "plan",
    errors: [],
    saved,
    notes: notes instanceof OutOfSteps ? [OUT_OF_STEPS] : notes,
  };
}

/** The engine is started only for modules or a state that the work tree does not have. */
async function fromJsonPlan(prepared: PreparedRoot, { plan, configuration }: JsonPlan): Promise<GivenPlan> {
  if (configuration && !prepared.target.terragrunt) refuseOtherConfiguration(prepared.localSource.tree, configuration);
  const notRun = { ...prepared, init: "not-run" } as const;
  const withoutEngine = loadSources(notRun);
  const localState = localStateOf(prepared);
  const { tree } = withoutEngine.head;
  // Only `init` downloads the root module of a Terragrunt unit.
  const lacksSource = missingCalls(tree).length > 0 || tree.module.files.length === 0;
  const wantsEngine = lacksSource || (!localState && needsState(plan));
  const root = wantsEngine ? await tryInit(prepared) : notRun;
  const engine = root.init === "passed" ? root.engine : undefined;
  const state = needsState(plan) ? (localState ?? (await engine?.storedState(undefined))) : undefined;
  // An empty state beside a plan that started from one is another backend's.
  const stored = state?.size === 0 && plan.hasPriorState ? undefined : state;
  const sources = root.init === "not-run" ? withoutEngine : loadSources(root);
  return accept(root, sources, { plan, stored });
}

/** Tells the files that Terragrunt writes or downloads, which may differ from one run to the next. */
function generatedIn({ engineFolder, folder, localSource }: InitialisedRoot): (path: string) => boolean {
  const asRun = engineSources(engineFolder, folder);
  return (path) => asRun.read(path)?.text !== localSource.sources.read(path)?.text;
}

async function fromBinaryPlan(prepared: PreparedRoot, file: string): Promise<GivenPlan> {
  const inputs = readSavedInputs(file);
  refuseOtherWorkspace(prepared, inputs);
  if (!prepared.target.terragrunt) refuseOtherFiles(prepared, inputs);
  refuseOtherProviders(prepared, inputs);
  const root = await initRoot(prepared);
  const sources = loadSources(root);
  if (root.init === "failed") return { ...failedInit(root, sources), notes: [] };
  if (root.target.terragrunt) refuseOtherFiles(root, inputs, generatedIn(root));
  return accept(root, sources, await readSavedPlan(root.engine, file, false));
}

/** Takes the plan that an earlier step made. One of other inputs would say nothing of these, and is refused. */
export function planFromFile(prepared: PreparedRoot, file: string): Promise<GivenPlan> {
  const json = readJsonPlan(file);
  return json ? fromJsonPlan(prepared, json) : fromBinaryPlan(prepared, file);
}
