import { showsValues } from "../../policy/grading.ts";
import { readKnowledgeWith } from "../../providers/read-knowledge.ts";
import type { Report } from "../../report/report.ts";
import { openCheckout, revisionsOf } from "../../roots/checkout.ts";
import type { Selection } from "../../roots/selection.ts";
import { createStateOwnerFinder } from "../../roots/state-owners.ts";
import type { Revisions } from "../../roots/target.ts";
import type { Run } from "../../runner/run.ts";
import { withStoredProviders } from "../../runner/stored-providers.ts";
import { withRun } from "../../runner/with-run.ts";
import type { Options } from "../../settings/options.ts";
import { runPipeline, type TargetResult } from "../pipeline.ts";
import { planSettingsFor } from "../plan-settings.ts";
import { Planner } from "./planner.ts";

/** Plans the targets in private copies, runs the rules, and has the engine confirm what it can. */
async function planTargets(selection: Selection, options: Options, run: Run): Promise<TargetResult[]> {
  const planner = new Planner(run);
  const examinations = await Promise.all(selection.targets.map((target) => planner.examine(target)));
  const { provedResults } = await import("./results.ts");
  return provedResults(examinations, planner, selection, options);
}

/** Returns the work tree compared with the target branch, or `undefined` if no entry is ahead in a merge queue. */
const openTargetBranch = ({ configuration }: Selection, options: Options): Revisions | undefined =>
  options.queueBase === undefined
    ? undefined
    : revisionsOf(openCheckout({ ...options, base: options.queueBase }), configuration.path);

/** Plans the chosen roots, and reports on them. Never throws: what stops it is in the report's `errors`. */
export const check = (options: Options): Promise<Report> =>
  runPipeline("check", options, (selection, revisions) => {
    const readKnowledge = readKnowledgeWith(selection.configuration.gate.providers);
    const settings = {
      ...planSettingsFor(selection.targets, options),
      readKnowledge,
      showsValues: showsValues(options, selection.configuration),
      findStateOwners: createStateOwnerFinder(selection, options),
      targetBranchRevisions: openTargetBranch(selection, options),
    };
    const { providerStore } = options;
    const plan = (run: Run): Promise<TargetResult[]> =>
      withStoredProviders(providerStore, selection.targets, run, () => planTargets(selection, options, run));
    return withRun(revisions, settings, plan, providerStore?.folder);
  });
