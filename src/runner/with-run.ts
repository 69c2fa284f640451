import pLimit from "p-limit";
import { PrivateFolder } from "../engine/private-folder.ts";
import type { Revisions } from "../roots/target.ts";
import { ProviderCache } from "./provider-cache.ts";
import type { PlanSettings, Run } from "./run.ts";

/**
 * Does some work with a run, whose private folder is removed afterwards.
 *
 * @param providersFolder where providers are installed, if not in that private folder
 */
export async function withRun<Result>(
  revisions: Revisions,
  settings: PlanSettings,
  work: (run: Run) => Promise<Result>,
  providersFolder?: string,
): Promise<Result> {
  const folder = new PrivateFolder();
  try {
    return await work({
      revisions,
      settings,
      folder: folder.path,
      versions: new Map(),
      providerCache: new ProviderCache(folder.path, providersFolder),
      oneAtATime: pLimit(1),
    });
  } finally {
    folder.dispose();
  }
}
