import * as z from "zod/mini";
import { environmentArguments } from "../engine/arguments.ts";
import { EngineError, type EnvironmentVariables, type ProcessOptions, runProcess } from "../engine/process.ts";
import { anyJson } from "../engine/state.ts";
import type { Json } from "../eval/json.ts";
import type { Sources } from "../modules/sources.ts";
import type { TerragruntWorld } from "../roots/terragrunt-functions.ts";
import type { PreparedRoot } from "./prepare.ts";

/** Stands for the folder of a module that Terragrunt downloads. */
export const DOWNLOADED = ".terragrunt-cache";

/** Terragrunt must print the engine's output as it is, and never create or change a backend or ask anything. */
export const terragruntVariables = (
  engine: string,
  cache: string,
  env: EnvironmentVariables,
): EnvironmentVariables => ({
  TG_TF_PATH: engine,
  TG_DOWNLOAD_DIR: cache,
  TG_TF_FORWARD_STDOUT: "true",
  TG_NON_INTERACTIVE: "true",
  TG_BACKEND_BOOTSTRAP: "false",
  // Before 0.87, the line above counts only under this control. A Terragrunt that does not know the control stops.
  TG_STRICT_CONTROL: [env.TG_STRICT_CONTROL, "require-explicit-bootstrap"].filter(Boolean).join(),
  TG_LOG_LEVEL: "error",
  TG_LOG_FORMAT: "bare",
  TG_NO_COLOR: "true",
});

/** For evaluating a unit's files of one revision without Terragrunt. */
export const terragruntWorld = (
  { run, env }: PreparedRoot,
  sources: Sources,
  top = run.revisions.top,
): Omit<TerragruntWorld, "usesStandIns"> => ({ sources, top: top.replaceAll("\\", "/"), env });

const extraArguments = z.object({
  commands: z.nullish(z.array(z.string())),
  arguments: z.nullish(z.array(z.string())),
  env_vars: z.nullish(z.record(z.string(), z.string())),
});

const exclusion = z.object({
  if: z.nullish(z.boolean()),
  actions: z.nullish(z.array(z.string())),
  no_run: z.nullish(z.boolean()),
});

/** A unit's `exclude` block. */
export type Exclusion = z.infer<typeof exclusion>;

const rendered = z.object({
  exclude: z.nullish(exclusion),
  skip: z.nullish(z.boolean()),
  inputs: z.nullish(z.record(z.string(), anyJson)),
  terraform_binary: z.nullish(z.string()),
  terraform: z.nullish(z.object({ extra_arguments: z.nullish(z.record(z.string(), extraArguments)) })),
});
const info = z.object({ working_dir: z.string() });

/** A unit's configuration, as Terragrunt works it out. */
export interface RenderedUnit {
  /** Its `inputs`, as the `TF_VAR_` values that Terragrunt makes of them. */
  readonly inputs: EnvironmentVariables;
  readonly binary: string | undefined;
  /** What each of its `extra_arguments` adds to `plan`, on the command line or through `TF_CLI_ARGS`, by label. */
  readonly planArguments: ReadonlyMap<string, readonly string[]>;
  readonly exclude: Exclusion | undefined;
  /** Terragrunt 1.0 has only `exclude`. */
  readonly skip: boolean;
}

async function ask(program: string, args: readonly string[], options: ProcessOptions): Promise<unknown> {
  const { ok, stdout } = await runProcess(program, args, options);
  if (!ok)
    throw new EngineError(
      `\`terragrunt ${args.join(" ")}\` failed. Run it in the unit to see why. plangate needs Terragrunt 0.80 or later.`,
    );
  return JSON.parse(stdout);
}

/** Formats an input as the `TF_VAR_` string that Terragrunt passes to Terraform. */
export const formatInput = (value: Json | undefined): string =>
  typeof value === "string" ? value : JSON.stringify(value);

export async function renderUnit(program: string, options: ProcessOptions): Promise<RenderedUnit> {
  const unit = rendered.parse(await ask(program, ["render", "--json"], options));
  const inputs = Object.entries(unit.inputs ?? {});
  const ofPlan = Object.entries(unit.terraform?.extra_arguments ?? {}).filter(([, { commands }]) =>
    commands?.includes("plan"),
  );
  return {
    inputs: Object.fromEntries(inputs.map(([name, value]) => [`TF_VAR_${name}`, formatInput(value)])),
    binary: unit.terraform_binary === "" ? undefined : (unit.terraform_binary ?? undefined),
    planArguments: new Map(
      ofPlan.map(([label, extra]) => [
        label,
        [...environmentArguments(extra.env_vars ?? {}, "plan"), ...(extra.arguments ?? [])],
      ]),
    ),
    exclude: unit.exclude ?? undefined,
    skip: unit.skip === true,
  };
}

/** Where Terragrunt runs a unit's engine. */
export const askEngineFolder = async (program: string, options: ProcessOptions): Promise<string> =>
  info.parse(await ask(program, ["info", "print"], options)).working_dir;
