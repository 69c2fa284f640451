import type * as z from "zod/mini";
import type { Tool } from "../modules/files.ts";
import { code, type Severity } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { inputsSchema } from "./schema.ts";

/** The part of the pipeline's options that a user sets by name. */
export interface Inputs {
  /** A git revision. The work tree is compared with its merge base with HEAD. */
  readonly base?: string;
  /** From the working folder. */
  readonly configFile?: string;

  readonly tool?: Tool;
  readonly workspace?: string;
  /** From each root module's folder. */
  readonly varFiles?: readonly string[];
  /** Each is `name=value`. */
  readonly variables?: readonly string[];
  readonly backendConfig?: readonly string[];
  /** From the working folder. */
  readonly planFile?: string;
  /** Each is `NAME=value`, for `init` alone. */
  readonly initEnv?: readonly string[];
  /** A scan has the engine download the modules. */
  readonly fetchModules?: boolean;

  readonly failOnSeverity?: Severity;
  readonly warnOnly?: boolean;
  /** An error that the base has too is a warning. */
  readonly onlyNew?: boolean;
  readonly values?: "show" | "hide";

  readonly proof?: boolean;
  readonly proofRefresh?: boolean;
  readonly proofSeconds?: number;
  readonly timeoutSeconds?: number;
  readonly parallelism?: number;
}

/** Gives the value of an input by its name, such as `var-file`. An empty one counts as not given. */
export type InputReader = (name: string) => unknown;

/** Throws a `Refusal` that names each faulty input as `spell` writes it. */
export function readInputs<Schema extends z.ZodMiniObject>(
  schema: Schema,
  read: InputReader,
  spell: (name: string) => string = String,
): z.infer<Schema> {
  const given = Object.keys(schema.shape).map((name) => [name, read(name)] as const);
  const result = schema.safeParse(Object.fromEntries(given.filter(([, value]) => value !== "" && value !== undefined)));
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => `${code(spell(String(path[0])))} ${message.trim()}`);
  throw new Refusal([...new Set(faults)].join(" "));
}

export function parseInputs(read: InputReader, spell?: (name: string) => string): Inputs {
  const inputs = readInputs(inputsSchema, read, spell);
  return {
    base: inputs.base,
    configFile: inputs["config-file"],
    tool: inputs.tool,
    workspace: inputs.workspace,
    varFiles: inputs["var-file"],
    variables: inputs.variables,
    backendConfig: inputs["backend-config"],
    planFile: inputs["plan-file"],
    initEnv: inputs["init-env"],
    fetchModules: inputs["fetch-modules"],
    failOnSeverity: inputs["fail-on-severity"],
    warnOnly: inputs["warn-only"],
    onlyNew: inputs["only-new"],
    values: inputs.values,
    proof: inputs.proof,
    proofRefresh: inputs["proof-refresh"],
    proofSeconds: inputs["proof-seconds"],
    timeoutSeconds: inputs["timeout-seconds"],
    parallelism: inputs.parallelism,
  };
}

/** `name=value` items by name. The last one of a name wins, as on the engine's command line. */
export const byName = (assignments: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    assignments.map((item) => {
      const [, name = "", value = ""] = /^([^=]*?)(?:\s+=[ \t]*|=)(.*)$/s.exec(item) ?? [];
      return [name, value];
    }),
  );
