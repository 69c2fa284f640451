import { environmentArguments, optionValues } from "../engine/arguments.ts";
import { fromTop, isAbsolute, joinPath } from "../git/paths.ts";
import type { Options } from "../settings/options.ts";
import type { Target } from "./target.ts";

/** `-backend-config` takes a `key=value` or a file. */
export const isBackendAssignment = (item: string): boolean => /^\w+\s*=/.test(item);

/** The var files and backend files that a target is given, from the top. */
export function inputFiles(top: string, target: Target, inherited: Options["env"]): string[] {
  const { TF_CLI_ARGS, TF_CLI_ARGS_init, TF_CLI_ARGS_plan } = inherited;
  const env = { TF_CLI_ARGS, TF_CLI_ARGS_init, TF_CLI_ARGS_plan, ...target.env };
  const args = [...environmentArguments(env, "init"), ...environmentArguments(env, "plan")];
  const extra = optionValues(args, "var-file", "backend-config").map(({ value }) => value);
  return [...target.varFiles, ...target.backendConfig, ...extra]
    .filter((item) => !isBackendAssignment(item))
    .map((file) => (isAbsolute(file) ? fromTop(top, file) : joinPath(target.path, file)));
}

/** By its name alone. A backend file may have any other name too. */
export const isInputFile = (path: string): boolean => /\.(tfvars|tfbackend)(\.json)?$/.test(path);
