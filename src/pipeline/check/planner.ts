import pLimit, { type LimitFunction } from "p-limit";
import { rootName, type RootReport } from "../../report/report.ts";
import type { Target } from "../../roots/target.ts";
import { ExcludedUnit, type UnitExclusion } from "../../runner/excluded-unit.ts";
import { initRoot } from "../../runner/init.ts";
import { prepareRoot } from "../../runner/prepare.ts";
import { refuseUnplannable } from "../../runner/refusals.ts";
import type { Run } from "../../runner/run.ts";
import type { ExaminedRoot } from "./examine.ts";
import { whyUnchecked } from "./why-unchecked.ts";

/** A root that could not be planned at all has just its report. A unit that is not meant to be planned has none. */
export type Examination =
  | ExaminedRoot
  | { readonly report: RootReport; readonly firstPlan?: undefined }
  | {
      readonly report?: undefined;
      readonly firstPlan?: undefined;
      readonly exclusion: UnitExclusion;
      readonly name: string;
    };

/** Starts `init` before the rules are loaded, which takes about as long. Throws what keeps a root from being checked. */
async function startAndExamine(target: Target, run: Run): Promise<ExaminedRoot> {
  const prepared = prepareRoot(target, run);
  refuseUnplannable(prepared);
  const { planFile } = target;
  const starting = planFile === undefined ? initRoot(prepared) : { planFile };
  const [started, { examine }] = await Promise.all([starting, import("./examine.ts")]);
  return examine(prepared, started);
}

/** Examines each target once, several at a time. One root's failure is its own result, and hides no other. */
export class Planner {
  readonly #examinations = new Map<string, Promise<Examination>>();
  readonly #limit: LimitFunction;

  constructor(readonly run: Run) {
    this.#limit = pLimit(run.settings.parallelism);
  }

  has(target: Target): boolean {
    return this.#examinations.has(rootName(target));
  }

  examine(target: Target, timeoutSeconds = Infinity): Promise<Examination> {
    const name = rootName(target);
    const result = this.#examinations.get(name) ?? this.#limit(() => this.#examine(target, timeoutSeconds));
    this.#examinations.set(name, result);
    return result;
  }

  async #examine(target: Target, seconds: number): Promise<Examination> {
    const { settings } = this.run;
    const { path, environment } = target;
    settings.progress(`${rootName(target)}: ${target.planFile === undefined ? "planning" : "reading the plan"}`);
    try {
      const timeoutSeconds = Math.min(settings.timeoutSeconds, seconds);
      return await startAndExamine(target, { ...this.run, settings: { ...settings, timeoutSeconds } });
    } catch (error) {
      if (error instanceof ExcludedUnit) return { exclusion: error.exclusion, name: rootName(target) };
      return { report: { path, environment, status: "error", error: whyUnchecked(error), notes: [] } };
    }
  }
}
