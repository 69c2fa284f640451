import { join, resolve } from "node:path";
import type { Diagnostic } from "../engine/diagnostics.ts";
import type { Engine } from "../engine/engine.ts";
import { isChecksumMismatch } from "../engine/faults.ts";
import { code } from "../report/finding.ts";
import { withoutValue } from "../report/phrases.ts";
import { Refusal } from "../report/refusal.ts";
import type { StartedRoot } from "./start-engine.ts";

/** How a root's `init` went, and the engine for its further commands. */
export interface Initialisation {
  readonly engine: Engine;
  readonly errors: readonly Diagnostic[];
}

export const backendOptions = (settings: readonly string[]): string[] =>
  settings.map((setting) => `-backend-config=${setting}`);

export const missingWorkspace = (name: string): Refusal =>
  new Refusal(`There is no workspace ${code(withoutValue(name))} that this run may see. plangate never creates one.`);

/** Runs one `init` in the root's copy, in its turn at the providers' cache. */
export function runInit(
  { engine, run, env, copy, target }: StartedRoot,
  args: readonly string[],
): Promise<Diagnostic[]> {
  const folder = copy.pathOf(target.path);
  const usersCache = env.TF_PLUGIN_CACHE_DIR ? resolve(folder, env.TF_PLUGIN_CACHE_DIR) : undefined;
  const init = (cache: string | undefined): Promise<Diagnostic[]> =>
    engine.init(args, { ...run.settings.initEnv, TF_PLUGIN_CACHE_DIR: cache });
  return run.oneAtATime(async () => {
    const errors = await run.providerCache.install(join(folder, ".terraform.lock.hcl"), usersCache, init);
    // Terragrunt initialises a unit's dependencies in the same call, and they fill the cache under other lock files.
    return target.terragrunt && errors.some(isChecksumMismatch) ? init(undefined) : errors;
  });
}
