import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { environmentArguments, optionValues } from "../../engine/arguments.ts";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { type Initialisation, runInit } from "../run-init.ts";
import type { StartedRoot } from "../start-engine.ts";
import { savedBackendPath } from "./data-folder.ts";
import { overrideBackend } from "./override.ts";

/** Runs `init` with what `TF_CLI_ARGS` says of providers, and without its settings for the backend. */
function initWithoutBackendConfig(root: StartedRoot, args: readonly string[]): Promise<Diagnostic[]> {
  const inherited = environmentArguments(root.env, "init");
  const kept = [
    ...optionValues(inherited, "plugin-dir").map(({ value }) => `-plugin-dir=${value}`),
    ...inherited.filter((argument) => /^--?upgrade\b/.test(argument)),
  ];
  const engine = root.engine.with({ env: { TF_CLI_ARGS: undefined, TF_CLI_ARGS_init: undefined } });
  return runInit({ ...root, engine }, [...kept, ...args]);
}

/** A failed `init` has noted the backend, but no command can use that until the locked providers are installed. */
async function workspacesAfterFailedInit(root: StartedRoot): Promise<string[]> {
  const file = savedBackendPath(root.copy.pathOf(root.target.path));
  if (!existsSync(file)) return ["default"];
  const saved = readFileSync(file);
  rmSync(file);
  await initWithoutBackendConfig(root, ["-backend=false"]);
  writeFileSync(file, saved);
  return root.engine.workspaces();
}

/** For a root whose backend has shown that it has no state: an empty local one takes its place in the copy. */
export async function initWithEmptyState(root: StartedRoot): Promise<Initialisation> {
  const folder = root.copy.pathOf(root.target.path);
  const workspaces = await workspacesAfterFailedInit(root);
  rmSync(savedBackendPath(folder), { force: true });
  overrideBackend(folder, "empty-state", ".terraform/empty.tfstate");
  return { engine: root.engine.with({ workspaces }), errors: await initWithoutBackendConfig(root, []) };
}
