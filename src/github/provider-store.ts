import { realpathSync } from "node:fs";
import { join } from "node:path";
import { warning } from "@actions/core";
import { context } from "@actions/github";
import type { ProviderStore } from "../settings/options.ts";
import { messageOf } from "./client.ts";
import type { Subject } from "./event.ts";

const EVENTS_OF_A_BRANCH = ["push", "schedule", "workflow_dispatch"];

/**
 * GitHub files a cache under the run's own ref, and a run can read those of its base and of the default branch. Under
 * `pull_request_target` or a comment's event, that ref is the default branch, though the code is a pull request's.
 */
const plansItsOwnRef = ({ pull }: Subject): boolean =>
  pull ? context.ref === `refs/pull/${pull.number}/merge` : EVENTS_OF_A_BRANCH.includes(context.eventName);

const fullKey = (key: string): string => `plangate-providers-${process.platform}-${process.arch}-${key}`;

/** A cache only saves time, so one that fails must not fail the check. */
async function unlessFailing<Result>(
  work: (cache: typeof import("@actions/cache")) => Promise<Result>,
): Promise<Result | undefined> {
  try {
    // It is large, and a run with no lock file never needs it.
    return await work(await import("@actions/cache"));
  } catch (error) {
    warning(`The cache of providers could not be used: ${messageOf(error)}`);
    return undefined;
  }
}

/** GitHub's cache, on a runner that has one. */
export function providerStoreFor(subject: Subject): ProviderStore | undefined {
  const { RUNNER_TEMP, ACTIONS_CACHE_URL, ACTIONS_RESULTS_URL } = process.env;
  if (!RUNNER_TEMP || !(ACTIONS_CACHE_URL || ACTIONS_RESULTS_URL)) return undefined;
  const folder = join(realpathSync(RUNNER_TEMP), "plangate-providers");
  return {
    folder,
    restore: async (key) => (await unlessFailing((cache) => cache.restoreCache([folder], fullKey(key)))) !== undefined,
    async save(key) {
      if (plansItsOwnRef(subject)) await unlessFailing((cache) => cache.saveCache([folder], fullKey(key)));
    },
  };
}
