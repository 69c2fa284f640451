import { setImmediate } from "node:timers/promises";
import { findProgram } from "../engine/binary.ts";
import type { EngineVersion } from "../engine/version.ts";
import type { Diagnostic } from "../engine/diagnostics.ts";
import { code } from "../report/finding.ts";
import { names, withoutValue } from "../report/phrases.ts";
import { Refusal } from "../report/refusal.ts";
import { suppliedTo } from "../roots/root-source.ts";
import { savedBackendIn, selectedWorkspaceIn } from "./backend/data-folder.ts";
import { askedWorkspace } from "./backend/guard.ts";
import { withoutRemoteRuns } from "./backend/hcp.ts";
import { initReadOnly } from "./backend/init-backend.ts";
import { withEarlyVariables } from "./early-variables.ts";
import { refuseAddedNarrowing } from "./extra-arguments.ts";
import { pathInputsOf } from "./path-inputs.ts";
import type { PreparedRoot } from "./prepare.ts";
import { backendOptions, type Initialisation, runInit } from "./run-init.ts";
import { inRepositoryTerms, type StartedRoot, startEngine } from "./start-engine.ts";
import { startUnit } from "./start-unit.ts";
import { askEngineFolder, renderUnit } from "./terragrunt.ts";
import { engineChoiceOf } from "./versions.ts";

/** A root that can be planned. Its workspace and its variables are now those that a plan gets. */
export interface InitialisedRoot extends StartedRoot {
  readonly init: "passed";
  readonly version: EngineVersion;
  /** Where the engine runs, and has installed the modules. */
  readonly engineFolder: string;
  /** What Terragrunt adds to the options of `plan`. */
  readonly extraArguments: readonly string[];
  /** The `TF_VAR_` values of a unit that hold a path of the copy, and may be given the real one. */
  readonly pathInputs: ReadonlyMap<string, string>;
}

export interface FailedInit extends PreparedRoot {
  readonly init: "failed";
  readonly version: EngineVersion;
  readonly errors: readonly Diagnostic[];
}

/** `not-run` is for a plan that came as JSON, which can be read with no engine. */
export type RootAfterInit =
  InitialisedRoot | FailedInit | (PreparedRoot & { readonly init: "not-run"; readonly version?: undefined });

function askVersion({ target, localSource, run, engine, program }: StartedRoot): Promise<EngineVersion> {
  const choice = program + engineChoiceOf(target, localSource);
  const version = run.versions.get(choice) ?? engine.version();
  run.versions.set(choice, version);
  return version;
}

/** Only Terragrunt itself can say where it runs the engine, and what it makes of a unit's `inputs`. */
async function askTerragrunt(
  root: StartedRoot,
): Promise<Pick<InitialisedRoot, "engineFolder" | "supplied" | "extraArguments" | "pathInputs">> {
  const { target, run, folder, copy, engineEnv } = root;
  const options = { cwd: copy.pathOf(target.path), env: engineEnv, timeoutSeconds: run.settings.timeoutSeconds };
  const terragrunt = findProgram("terragrunt", root.env);
  const rendered = await renderUnit(terragrunt, options);
  const { inputs, planArguments } = rendered;
  if (target.planFile === undefined) refuseAddedNarrowing(root, rendered);
  const engineFolder = await askEngineFolder(terragrunt, options);
  // Imported here, so that it does not delay the first `init`.
  const { separateTrackedInputs } = await import("./unit-inputs.ts");
  const supplied = suppliedTo(target, folder, { ...inputs, ...run.settings.env }, run.revisions);
  return {
    engineFolder,
    extraArguments: [...planArguments.values()].flat(),
    pathInputs: pathInputsOf(root, inputs, engineFolder),
    supplied: separateTrackedInputs(root, supplied),
  };
}

/** Gives the workspace that a plan will use. Throws a `Refusal` if the one that is asked for does not exist. */
async function selectWorkspace(root: StartedRoot, engineFolder: string): Promise<string> {
  const { engine } = root;
  // A `.terraform` folder of the user's may have a workspace selected already.
  const selected = engine.fixedWorkspace ?? selectedWorkspaceIn(engineFolder);
  const asked = askedWorkspace(root) ?? selected;
  if (asked === selected || (await engine.selectWorkspace(asked))) return asked;
  const existing = names(await engine.workspaces());
  throw new Refusal(
    `There is no workspace ${code(withoutValue(asked))}, only ${existing}. plangate never creates one.`,
  );
}

async function initialise(started: StartedRoot, version: Promise<EngineVersion>): Promise<Initialisation> {
  const engine = await withEarlyVariables(started, () => version);
  const root = { ...started, engine };
  if (!root.target.terragrunt) return initReadOnly(root, version);
  // Terragrunt makes a unit's backend, and the folder in which its engine runs, only during `init`.
  return { engine, errors: await runInit(root, backendOptions(root.target.backendConfig)) };
}

/** Makes the root's private copy, installs what the root needs there, and selects its workspace. */
export async function initRoot(prepared: PreparedRoot): Promise<InitialisedRoot | FailedInit> {
  const started = prepared.target.terragrunt ? await startUnit(prepared) : startEngine(prepared);
  const { target, env, copy } = started;
  const asking = setImmediate().then(() => askVersion(started));
  const [{ engine, errors }, version] = await Promise.all([initialise(started, asking), asking]);
  if (errors.length > 0) return { ...prepared, init: "failed", version, errors: inRepositoryTerms(started, errors) };
  const { engineFolder, ...given } = target.terragrunt
    ? await askTerragrunt(started)
    : {
        engineFolder: copy.pathOf(target.path),
        supplied: started.supplied,
        extraArguments: [],
        pathInputs: new Map<string, string>(),
      };
  const backend = savedBackendIn(engineFolder)?.type ?? prepared.localSource.tree.module.backend;
  const root = { ...started, engine: withoutRemoteRuns(engine, backend, env) };
  const workspace = await selectWorkspace(root, engineFolder);
  return { ...root, init: "passed", version, engineFolder, ...given, workspace };
}
