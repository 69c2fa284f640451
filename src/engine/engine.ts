import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { strFromU8 } from "fflate";
import { environmentArguments } from "./arguments.ts";
import { parseVersion } from "./binary.ts";
import { type EngineVersion, isAtLeast } from "./version.ts";
import { type Diagnostic, parseJsonDiagnostics, parseTextDiagnostics } from "./diagnostics.ts";
import { needsRemoteRun } from "./faults.ts";
import { entriesOfPlan } from "./plan-archive.ts";
import { parsePlan, type Plan } from "./plan.ts";
import {
  EngineError,
  type EnvironmentVariables,
  type ProcessOptions,
  type ProcessResult,
  runProcess,
} from "./process.ts";
import { isSlowedByWarnings, joinWarnings } from "./slow-warnings.ts";
import { parseState, type Records } from "./state.ts";

export interface EngineOptions {
  readonly program: string;
  /** A program that runs the engine's commands for it, with the arguments that come before them. */
  readonly launcher?: readonly [string, ...string[]];
  readonly cwd: string;
  readonly env: EnvironmentVariables;
  readonly timeoutSeconds: number;
  /** Gives the paths of the private copy in a plan's JSON as the real ones, which is how the state has them. */
  readonly inPlace: (json: string) => string;
  /** A private folder for plans. */
  readonly filesFolder: string;
}

/** What a root's variables and its backend add to the commands of its engine. */
export interface Additions {
  readonly env?: EnvironmentVariables;
  readonly options?: Partial<Record<"init" | "get" | "plan" | "show" | "state" | "workspace", readonly string[]>>;
  /** The workspaces of the root's own backend, where an empty local one stands in for it. */
  readonly workspaces?: readonly string[];
}

export interface PlanRun {
  /** Empty if the plan passed. */
  readonly errors: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
  /** The saved plan. Newer engines save a failed one too. */
  readonly file: string | undefined;
}

type PlanFormat = "-json" | "-no-color";

interface PlanAttempt extends PlanRun {
  readonly wasStopped?: boolean;
}

// Logs would mix with diagnostics, and the data folder must be the one in `cwd`, as `path.module` shows it.
// A plan that is forced to be local would lack the variables that its workspace has in HCP Terraform.
const DROPPED_VARIABLES = /^TF_(LOG|DATA_DIR$|WORKSPACE$|FORCE_LOCAL_BACKEND$)/;

// Twice Go's default. A plan spends a fifth of its time collecting garbage, and this trades some memory for that.
const HEAP_GROWTH_PERCENT = "200";

const REMOTE_EXECUTION =
  "This workspace runs its plans in HCP Terraform, and a check starts no run. In an earlier step, run `plan -out=pr.tfplan` and `show -json pr.tfplan > plan.json`, and pass `plan.json` as `plan-file`. " +
  "A `remote` backend and a workspace with a VCS connection save no plan: there, download the run's JSON from the API, at `runs/ID/plan/json-output`.";

// An engine that gets SIGINT or SIGTERM winds down, and reports each call that it cut short as an error of its block.
const INTERRUPTED = /(^|"@message":"(\\n)?)Interrupt received\./m;

// Engines that are made from one another share a folder.
let filesMade = 0;

function errorsOf(result: ProcessResult, json = ""): Diagnostic[] {
  if (result.ok) return [];
  if ([json, result.stdout, result.stderr].some((output) => INTERRUPTED.test(output)))
    throw new EngineError("The engine was stopped by a signal from outside. Run the check again.");
  const found = [...parseJsonDiagnostics(json), ...parseTextDiagnostics(result.stderr)];
  if (found.some(needsRemoteRun)) throw new EngineError(REMOTE_EXECUTION);
  if (found.length > 0) return found;
  // A state that cannot be loaded is reported in a bare line, such as "Error loading state: …".
  const printed = stripVTControlCharacters(result.stderr).trim();
  return [{ summary: /^Error \w.*/m.exec(printed)?.[0] ?? "The engine failed", detail: printed.slice(-4000) }];
}

/** Terraform or OpenTofu in one folder. No command here locks or writes state. */
export class Engine {
  readonly #env: EnvironmentVariables;

  constructor(
    private readonly options: EngineOptions,
    private readonly added: Additions = {},
  ) {
    const kept = Object.entries(options.env).filter(([name]) => !DROPPED_VARIABLES.test(name));
    this.#env = {
      GOGC: HEAP_GROWTH_PERCENT,
      ...Object.fromEntries(kept),
      TF_IN_AUTOMATION: "1",
      TF_INPUT: "0",
      CHECKPOINT_DISABLE: "1",
      ...added.env,
    };
  }

  /** The same engine with more added. The options of a command take the place of those that it had. */
  with({ env, options, workspaces = this.added.workspaces }: Additions): Engine {
    const { added } = this;
    return new Engine(this.options, {
      env: { ...added.env, ...env },
      options: { ...added.options, ...options },
      workspaces,
    });
  }

  /** The workspace that every command is given, whichever is selected. */
  get fixedWorkspace(): string | undefined {
    return this.#env.TF_WORKSPACE;
  }

  /** Asked in the root's folder, where a version manager decides it. */
  async version(): Promise<EngineVersion> {
    const { program, cwd, timeoutSeconds } = this.options;
    const env = { ...this.#env, TF_CLI_ARGS: undefined };
    return parseVersion((await runProcess(program, ["version"], { cwd, env, timeoutSeconds })).stdout);
  }

  async init(args: readonly string[], env: EnvironmentVariables): Promise<Diagnostic[]> {
    if (environmentArguments(this.#env, "init").some((argument) => /^--?(force-copy|migrate-state)/.test(argument))) {
      throw new EngineError(
        "`TF_CLI_ARGS` asks `init` to migrate the state, which a check never does. Take that option out.",
      );
    }
    const command = ["init", "-input=false", "-no-color", ...this.#optionsOf("init"), ...args];
    return errorsOf(await this.#run(command, { env: { ...this.#env, ...env } }));
  }

  /** Downloads the modules, and neither asks a backend nor installs a provider. */
  async getModules(env: EnvironmentVariables): Promise<Diagnostic[]> {
    const command = ["get", "-no-color", ...this.#optionsOf("get")];
    return errorsOf(await this.#run(command, { env: { ...this.#env, TF_CLI_ARGS: undefined, ...env } }));
  }

  /** Unlike `TF_WORKSPACE`, this fails where the workspace does not exist, and never creates it. */
  async selectWorkspace(name: string): Promise<boolean> {
    return (
      !name.startsWith("-") && (await this.#run(["workspace", "select", ...this.#optionsOf("workspace"), name])).ok
    );
  }

  async workspaces(): Promise<string[]> {
    if (this.added.workspaces) return [...this.added.workspaces];
    const { ok, stdout } = await this.#run(["workspace", "list", ...this.#optionsOf("workspace")]);
    return ok ? [...stdout.matchAll(/^[* ] (\S+)\s*$/gm)].map(([, name = ""]) => name) : [];
  }

  async plan(version: EngineVersion, args: readonly string[], timeoutSeconds: number): Promise<PlanRun> {
    const planAs = (format: PlanFormat, mayStop = false): Promise<PlanAttempt> =>
      this.#planAs(format, args, timeoutSeconds, mayStop);
    if (!isAtLeast(version, "0.15.3")) return planAs("-no-color");
    // A launcher's hooks run after the engine, and must not be cut short.
    const first = await planAs("-json", !this.options.launcher);
    if (!first.wasStopped) return first;
    // Only the exit code shows that a plan has passed, so a plan that was stopped is made again.
    const inText = await planAs("-no-color");
    // Text does not tell enough of an error.
    if (inText.errors.length > 0) return planAs("-json");
    return { ...inText, warnings: joinWarnings(first.warnings, inText.warnings) };
  }

  /** Nothing if the engine cannot show it. */
  async show(file: string): Promise<Plan | undefined> {
    const [result, output] = await this.#runToFile(["show", "-json", ...this.#optionsOf("show"), file]);
    return result.ok ? parsePlan(this.options.inPlace(readFileSync(output, "utf8"))) : undefined;
  }

  /** The state as it was stored before a plan. Newer plan files hold it; else it is pulled, if it can be. */
  async storedState(planFile: string | undefined): Promise<Records | undefined> {
    const saved =
      planFile === undefined ? undefined : entriesOfPlan(planFile, (name) => name === "tfstate-prev")["tfstate-prev"];
    if (saved) return parseState(strFromU8(saved));
    const content = await this.pullState();
    return content === undefined ? undefined : parseState(content);
  }

  /** Returns the content of the stored state, or `undefined` if `state pull` fails. That command takes no lock. */
  async pullState(): Promise<string | undefined> {
    const [result, output] = await this.#runToFile(["state", "pull", ...this.#optionsOf("state")]);
    return result.ok ? readFileSync(output, "utf8") : undefined;
  }

  /** With `mayStop`, an engine that only has many warnings left to print is stopped, and its errors are then unknown. */
  async #planAs(
    format: PlanFormat,
    args: readonly string[],
    timeoutSeconds: number,
    mayStop: boolean,
  ): Promise<PlanAttempt> {
    const [file, output] = [this.#newFile("tfplan"), this.#newFile("out")];
    const fixed = ["-input=false", "-lock=false", "-detailed-exitcode=false", `-out=${file}`, format];
    const ended = new AbortController();
    const shouldStop = mayStop ? isSlowedByWarnings(file, output, ended.signal).catch(() => false) : undefined;
    const options = { env: this.#env, timeoutSeconds, stdoutFile: output, shouldStop };
    const result = await this.#run(["plan", ...args, ...fixed, ...this.#optionsOf("plan")], options).finally(() => {
      ended.abort();
    });
    const printed = readFileSync(output, "utf8");
    // In text, the plan with its values may follow a warning, and nothing marks where the warning ends.
    const summariesOnly = (): Diagnostic[] =>
      parseTextDiagnostics(printed, "warn").map((each) => ({ ...each, detail: "" }));
    return {
      errors: errorsOf(result, printed),
      warnings: format === "-json" ? parseJsonDiagnostics(printed, "warn") : summariesOnly(),
      file: existsSync(file) ? file : undefined,
      ...(result.wasStopped && { wasStopped: true }),
    };
  }

  #optionsOf(command: keyof NonNullable<Additions["options"]>): readonly string[] {
    return this.added.options?.[command] ?? [];
  }

  #newFile(ending: string): string {
    return join(this.options.filesFolder, `${++filesMade}.${ending}`);
  }

  /** `TF_CLI_ARGS` is meant for `init` and `plan`, which pass their own `env`; other commands would refuse its options. */
  #run(args: readonly string[], overrides: Partial<ProcessOptions> = {}): Promise<ProcessResult> {
    const { program, launcher, cwd, timeoutSeconds } = this.options;
    const [file, ...before] = launcher ?? [program];
    return runProcess(file, [...before, ...args], {
      cwd,
      env: { ...this.#env, TF_CLI_ARGS: undefined },
      timeoutSeconds,
      ...overrides,
    });
  }

  async #runToFile(args: readonly string[], overrides?: Partial<ProcessOptions>): Promise<[ProcessResult, string]> {
    const output = this.#newFile("out");
    return [await this.#run(args, { ...overrides, stdoutFile: output }), output];
  }
}
