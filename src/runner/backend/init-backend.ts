import type { EngineVersion } from "../../engine/version.ts";
import { backendWithoutState, isMissingWorkspace } from "../../engine/faults.ts";
import { backendSettingsOf } from "../../roots/backend-settings.ts";
import { stateSettingsOf } from "../../roots/state-settings.ts";
import { backendOptions, type Initialisation, missingWorkspace, runInit } from "../run-init.ts";
import type { StartedRoot } from "../start-engine.ts";
import { removeMigrationSources, selectBeforeInit, selectedWorkspaceIn } from "./data-folder.ts";
import { initWithEmptyState } from "./empty-state.ts";
import { askedWorkspace, guardBackend, needsWorkspaceFirst, tiedWorkspace } from "./guard.ts";
import { lookForRemoteWorkspace } from "./hcp.ts";

/** Runs a root's `init` so that it migrates nothing, and makes no state or workspace where that can be prevented. */
export async function initReadOnly(started: StartedRoot, version: Promise<EngineVersion>): Promise<Initialisation> {
  const { backend } = started.localSource.tree.module;
  const folder = started.copy.pathOf(started.target.path);
  const settings = backendSettingsOf(
    started.localSource,
    stateSettingsOf({ ...started.target, env: started.env }),
    started.target.path,
  );
  const keepsSavedBackend = removeMigrationSources(started, settings);
  const guard = await guardBackend(started, settings, version);
  const engine = started.engine.with({ env: guard.env });
  const root = { ...started, engine };
  // Any setting would count as a change of the saved backend, whose state the user's own `init` has made already.
  const args = backendOptions(keepsSavedBackend ? [] : [...root.target.backendConfig, ...(guard.settings ?? [])]);

  const tied = backend === "remote" && !keepsSavedBackend ? tiedWorkspace(settings) : undefined;
  const errorsOfLookup = tied === undefined ? [] : await lookForRemoteWorkspace(root, tied, args);
  if (errorsOfLookup.length > 0) return { engine, errors: errorsOfLookup };

  const asked = askedWorkspace(root);
  if (asked !== undefined && needsWorkspaceFirst(backend, settings)) selectBeforeInit(folder, asked);
  const errors = await runInit(root, args);
  const hasNoState = backend !== undefined && errors.some((error) => backendWithoutState(error) === backend);
  const isInDefault = selectedWorkspaceIn(folder) === "default";
  // An engine falls back on the default workspace if the backend has no other.
  const lacksWorkspace = errors.some(isMissingWorkspace) || (hasNoState && isInDefault);
  if (asked !== undefined && asked !== "default" && lacksWorkspace) throw missingWorkspace(asked);
  return hasNoState && isInDefault ? initWithEmptyState(root) : { engine, errors };
}
