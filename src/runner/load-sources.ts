import { join } from "node:path";
import { shortCircuits } from "../engine/binary.ts";
import { ModuleLoader } from "../modules/module.ts";
import { loadBaseSource, type RootSource, type RootSources, type RootStateSettings } from "../roots/root-source.ts";
import { stateSettingsOf } from "../roots/state-settings.ts";
import { backendOfUnit } from "../roots/terragrunt-state.ts";
import { downloadedModules, engineSources } from "./downloads.ts";
import type { RootAfterInit } from "./init.ts";
import { loadHeadSource, type PreparedRoot } from "./prepare.ts";
import { DOWNLOADED, terragruntWorld } from "./terragrunt.ts";
import { addAssembledSource } from "./unit-files.ts";
import { getBaseSuppliedVariables, separateTrackedInputs } from "./unit-inputs.ts";

const settingsOf = (root: RootAfterInit): Omit<RootSources, "head" | "base"> => ({
  workspace: root.workspace,
  shortCircuits: root.version === undefined || shortCircuits(root.version),
  engine: root.version,
  program: root.target.terragrunt ? "terragrunt" : root.target.tool,
  readKnowledge: root.run.settings.readKnowledge,
  realTop: root.target.terragrunt ? root.run.revisions.top.replaceAll("\\", "/") : undefined,
});

/** For a root whose `init` failed: its errors need lines to point at, and no more. */
export const localSourcesOf = (root: RootAfterInit): RootSources => ({
  head: root.localSource,
  base: undefined,
  ...settingsOf(root),
});

function compareStateSettings(root: PreparedRoot): NonNullable<RootSources["stateSettings"]> {
  const { target, env, run } = root;
  const head = stateSettingsOf({ ...target, env });
  // What the workflow's own environment says of the state is the same for the base.
  const base =
    target.formerStateSettings &&
    stateSettingsOf({ workspace: undefined, ...target.formerStateSettings, env: run.settings.env });
  if (!target.terragrunt) return { head, base: base ?? head };

  const former = run.revisions.formerUnit(target.path);
  const baseLoader = run.revisions.base?.(target.tool);
  if (!former || !baseLoader) return { head, base: head, unit: target.path };
  const unitIn = ({ sources }: ModuleLoader, folder: string): RootStateSettings["unit"] => ({
    folder,
    backend: backendOfUnit(terragruntWorld(root, sources), folder),
  });
  return {
    head: { ...head, unit: unitIn(run.revisions.head(target.tool), target.path) },
    base: { ...(base ?? head), unit: unitIn(baseLoader, former.folder) },
    unit: target.path,
    formerUnit: former,
  };
}

/** Reads the head and the base, with the modules that `init` installed, or else those in the user's own `.terraform`. */
export function loadSources(root: RootAfterInit): RootSources {
  const { folder, target } = root;
  const supplied =
    target.terragrunt && root.init === "not-run" ? separateTrackedInputs(root, root.supplied) : root.supplied;
  const { revisions } = root.run;
  const { tool } = target;
  const engineFolder = root.init === "passed" ? root.engineFolder : join(revisions.top, target.path);
  const installed = downloadedModules(engineFolder, folder, tool);
  const isDownloaded = folder.endsWith(DOWNLOADED);
  const headLoader = isDownloaded ? new ModuleLoader(engineSources(engineFolder, folder), tool) : revisions.head(tool);
  const baseLoader = isDownloaded ? revisions.base && headLoader : revisions.base?.(tool);
  const baseFolder = isDownloaded ? folder : revisions.formerFolder(folder, tool);
  const head = loadHeadSource(headLoader, folder, supplied, installed);
  const baseSupplied = target.terragrunt ? getBaseSuppliedVariables(root, supplied) : supplied;
  const base = baseLoader && loadBaseSource(head, baseLoader, baseFolder, baseSupplied, installed);
  const assemble = (
    source: RootSource,
    revision: "head" | "base",
    loader: ModuleLoader,
    assembledHead?: RootSource,
  ): RootSource => {
    if (!target.terragrunt) return source;
    const baseSources = revision === "base" ? revisions.base?.(tool).sources : undefined;
    return addAssembledSource(
      root,
      source,
      {
        revision,
        sources: baseSources ?? root.localSource.sources,
        directory: (baseSources && revisions.formerUnit(target.path)?.folder) ?? target.path,
        loader,
        supplied: revision === "base" ? baseSupplied : supplied,
        installed,
      },
      assembledHead,
    );
  };
  const unitHead = assemble(head, "head", headLoader);
  return {
    head: unitHead,
    base: base && assemble(base, "base", baseLoader, unitHead.assembled),
    ...settingsOf(root),
    repository: revisions,
    listStateOwners: () => root.run.settings.findStateOwners?.(target) ?? [],
    stateSettings: base && { ...compareStateSettings(root), isNewEnvironment: target.isNewEnvironment },
  };
}
