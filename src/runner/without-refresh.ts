// On a real cloud, a plan's time and its requests go into the refresh. A further plan starts from what the first saw.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Plan } from "../engine/plan.ts";
import type { EnvironmentVariables } from "../engine/process.ts";
import { refreshedStateOf } from "../engine/refreshed-state.ts";
import { blocksOf } from "../hcl/walk.ts";
import { savedBackendIn, savedBackendPath } from "./backend/data-folder.ts";
import { overrideBackend } from "./backend/override.ts";
import type { InitialisedRoot } from "./init.ts";

/** What a first plan saw, in the form in which a further plan can start from it. */
export interface Refresh {
  /** Absent if the stored state is just what the refresh found. */
  readonly stateFile?: string;
}

/** What `init` would note of a local backend. A real `init` would check every provider again, which takes seconds. */
const SAVED_LOCAL_BACKEND = { version: 3, backend: { type: "local", config: { path: null, workspace_dir: null } } };

/** Terragrunt chooses the backend anew for each command, and OpenTofu may refuse a state that is not encrypted. */
const canTakeStateFile = ({ target, env, localSource }: InitialisedRoot): boolean =>
  !target.terragrunt &&
  !env.TF_ENCRYPTION &&
  localSource.tree.module.otherBlocks.every((block) => blocksOf(block, "encryption").length === 0);

/** Nothing if a further plan has to refresh for itself. */
export function keepRefresh(root: InitialisedRoot, planFile: string, plan: Plan): Refresh | undefined {
  if (plan.errored || !plan.reportsDrift) return undefined;
  const state = canTakeStateFile(root) ? refreshedStateOf(planFile, plan) : undefined;
  if (state === undefined) return plan.drifted.size === 0 ? {} : undefined;
  const stateFile = join(root.filesFolder, "refreshed.tfstate");
  writeFileSync(stateFile, state);
  return { stateFile };
}

/** A `.terraform` folder with the root's providers and modules, and a local backend. */
function dataFolderWithLocalBackend({ engineFolder, filesFolder }: InitialisedRoot): string {
  const [original, folder] = [join(engineFolder, ".terraform"), join(filesFolder, "local", ".terraform")];
  if (existsSync(folder)) return folder;
  mkdirSync(folder, { recursive: true });
  for (const entry of readdirSync(original, { withFileTypes: true })) {
    const [from, to] = [join(original, entry.name), join(folder, entry.name)];
    if (from === savedBackendPath(engineFolder)) writeFileSync(to, JSON.stringify(SAVED_LOCAL_BACKEND));
    else if (entry.isFile()) copyFileSync(from, to);
    else symlinkSync(from, to, "junction");
  }
  return folder;
}

type PlanCallback<Result> = (options: readonly string[], env: EnvironmentVariables) => Promise<Result>;

/** Terragrunt would pass `TF_DATA_DIR` on to the unit's dependencies, so the copy's own saved backend is swapped. */
async function withLocalBackendInUnit<Result>(root: InitialisedRoot, plan: () => Promise<Result>): Promise<Result> {
  const path = savedBackendPath(root.engineFolder);
  renameSync(path, `${path}.original`);
  try {
    writeFileSync(path, JSON.stringify(SAVED_LOCAL_BACKEND));
    return await plan();
  } finally {
    renameSync(`${path}.original`, path);
  }
}

/** Calls `plan` with the options and the variables that make it read `stateFile` instead of the root's backend. */
export async function withStateFile<Result>(
  root: InitialisedRoot,
  stateFile: string,
  plan: PlanCallback<Result>,
): Promise<Result> {
  const options = [`-state=${stateFile}`];
  if ((savedBackendIn(root.engineFolder)?.type ?? "local") === "local") return plan(options, {});

  // Only a local backend heeds `-state`.
  const override = overrideBackend(root.engineFolder, "refreshed-state");
  try {
    return await (root.target.terragrunt
      ? withLocalBackendInUnit(root, () => plan(options, { TG_NO_AUTO_INIT: "true" }))
      : plan(options, { TF_DATA_DIR: dataFolderWithLocalBackend(root), TF_WORKSPACE: root.workspace }));
  } finally {
    rmSync(override);
  }
}

/** Makes a plan that refreshes nothing. `plan` gets the options and the variables for that. */
export function withoutRefresh<Result>(
  root: InitialisedRoot,
  { stateFile }: Refresh,
  plan: PlanCallback<Result>,
): Promise<Result> {
  const planWithoutRefresh: PlanCallback<Result> = (options, env) => plan(["-refresh=false", ...options], env);
  return stateFile === undefined ? planWithoutRefresh([], {}) : withStateFile(root, stateFile, planWithoutRefresh);
}
