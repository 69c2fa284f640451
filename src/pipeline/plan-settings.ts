import { availableParallelism } from "node:os";
import { code } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { rootName } from "../report/report.ts";
import type { Target } from "../roots/target.ts";
import type { PlanSettings } from "../runner/run.ts";
import { byName } from "../settings/inputs.ts";
import type { Options } from "../settings/options.ts";

const DEFAULT_TIMEOUT_SECONDS = 1800;
const DEFAULT_PROOF_SECONDS = 600;

/** A plan mostly waits, so a core has room for two. But each starts its own providers, which take hundreds of megabytes. */
const MAX_DEFAULT_PARALLELISM = 8;

/** Throws a `Refusal` if the options do not fit the targets. */
export function planSettingsFor(targets: readonly Target[], options: Options): PlanSettings {
  if (options.planFile !== undefined && targets.length > 1) {
    const some = targets.slice(0, 2).map((target) => code(rootName(target)));
    throw new Refusal(
      `A plan file is the plan of one root, but ${targets.length} are chosen, such as ${some.join(" and ")}. ` +
        "Name its folder, and its workspace if the root has several environments.",
    );
  }
  return {
    env: options.env,
    initEnv: byName(options.initEnv ?? []),
    secrets: options.secrets ?? [],
    parallelism: options.parallelism ?? Math.min(2 * availableParallelism(), MAX_DEFAULT_PARALLELISM),
    timeoutSeconds: options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    proofSeconds: options.proof === false ? 0 : (options.proofSeconds ?? DEFAULT_PROOF_SECONDS),
    proofRefreshes: options.proofRefresh,
    progress: options.progress,
  };
}
