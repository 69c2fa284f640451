import { Refusal } from "../report/refusal.ts";
import type { RootReport } from "../report/report.ts";
import { select, type Selection } from "../roots/selection.ts";
import type { Options } from "../settings/options.ts";
import { describeFailure } from "./failure.ts";
import { loadRuleNames } from "./rule-names.ts";

export interface ChosenRoots {
  /** The folders that `check` would plan or report an unread input file for, from the top. */
  readonly paths: string[];
  readonly deleted: RootReport[];
  readonly selection: Selection;
}

/** Throws a `Refusal` if the choice cannot be made. */
export async function chooseRoots(options: Options): Promise<ChosenRoots> {
  const selection = await select("check", options, loadRuleNames).catch((error: unknown) => {
    throw new Refusal(describeFailure(error));
  });
  const { targets, withoutPlan } = selection;
  // The shard that is given a root module with an unread input file reports that error, with the config to add.
  const withUnreadInputs = withoutPlan.filter(({ suggestedConfig }) => suggestedConfig !== undefined);
  const others = withoutPlan.filter(({ suggestedConfig }) => suggestedConfig === undefined);
  const errors = others.flatMap(({ error }) => error ?? []);
  if (errors.length > 0) throw new Refusal(errors.join(" "));
  return { paths: [...new Set([...targets, ...withUnreadInputs].map(({ path }) => path))], deleted: others, selection };
}

export const listRoots = async (options: Options): Promise<string[]> => (await chooseRoots(options)).paths;
