import { isDeepStrictEqual } from "node:util";
import { environmentArguments, optionValues } from "../engine/arguments.ts";
import type { EnvironmentVariables } from "../engine/process.ts";
import type { Target } from "./target.ts";

export type StateSettings = NonNullable<Target["formerStateSettings"]>;

/** What a target's settings say of where its state lies. Its `env` can say it too. */
export function stateSettingsOf({
  backendConfig,
  workspace,
  env,
}: StateSettings & { readonly env: EnvironmentVariables }): StateSettings {
  const fromEnv = optionValues(environmentArguments(env, "init"), "backend-config").map(({ value }) => value);
  return {
    backendConfig: [...fromEnv, ...backendConfig],
    workspace: workspace ?? (env.TF_WORKSPACE || undefined),
  };
}

function choiceOfState(target: Target): unknown {
  const { backendConfig, workspace = "default" } = stateSettingsOf(target);
  return [backendConfig, workspace];
}

const choosesAlike = (one: Target, other: Target): boolean =>
  isDeepStrictEqual(choiceOfState(one), choiceOfState(other));

/**
 * Adds `formerStateSettings` to a target if the change has it planned against another state than before.
 *
 * @param planned all environments of the root, as they are planned now
 * @param before those that the base's config gives it
 */
export function withFormerState(target: Target, planned: readonly Target[], before: readonly Target[]): Target {
  const twin = before.find(({ environment }) => environment === target.environment);
  // A root that is split into environments has moved its state, unless one of them keeps that state.
  const unsplit = before.find(
    (old) => old.environment === undefined && !planned.some((each) => choosesAlike(each, old)),
  );
  const former = twin ?? unsplit;
  if (!twin && before.some(({ environment }) => environment !== undefined))
    return { ...target, isNewEnvironment: true };
  return former && !choosesAlike(former, target) ? { ...target, formerStateSettings: stateSettingsOf(former) } : target;
}
