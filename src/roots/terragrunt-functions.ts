import { createHash } from "node:crypto";
import { posix } from "node:path";
import type { EnvironmentVariables } from "../engine/process.ts";
import { convert } from "../eval/convert.ts";
import { fingerprint } from "../eval/equality.ts";
import { asText, type Builtin, computed, refuse, texts } from "../eval/functions/builtin.ts";
import type { Environment } from "../eval/scope.ts";
import { ANY, bool, STRING, string, tuple, type Value } from "../eval/value.ts";
import { foldersAbove, isAbsolute, leavesTop } from "../git/paths.ts";
import type { Sources } from "../modules/sources.ts";

/** What Terragrunt's files are evaluated against. */
export interface TerragruntWorld {
  readonly sources: Sources;
  /** The absolute path that the functions give for the repository's top, with forward slashes. */
  readonly top: string;
  readonly env: EnvironmentVariables;
  /**
   * What the source does not tell, such as `get_aws_account_id()`, is then a text that is the same wherever it is
   * written the same. Such values serve only to compare two revisions.
   */
  readonly usesStandIns: boolean;
  /** If true, `get_env` returns an unknown value, even if the variable is unset and the call has a default. */
  readonly isEnvironmentUnknown?: boolean;
  /** Applied to each local, object and function result. */
  readonly revise?: Environment["revise"];
}

/** The folders that the functions in one file answer for. They run from the top. */
export interface FunctionFolders {
  /** The unit that Terragrunt was started for. */
  readonly unit: string;
  /** The same, except in a file that `read_terragrunt_config` reads, where it is that file's. */
  readonly current: string;
  /** That of the included file. A file that includes others may name one of them by its label. */
  readonly parent: (label: string | undefined) => string;
}

export const textOfValue = (value: Value | undefined): string | undefined => {
  const text = value && convert(value, STRING);
  return text?.kind === "string" ? text.value : undefined;
};

/** It holds no quote, so that generated code with it still parses. */
export const standInFor = (spelling: string): Value =>
  string(`unknown-${createHash("sha256").update(spelling).digest("hex")}`);

/** A path as a function is given it, from the top. Nothing for one outside the repository. */
export function pathInWorld({ top }: TerragruntWorld, from: string, path: string): string | undefined {
  const inside = isAbsolute(path) ? posix.relative(top, path) || "." : posix.join(from, path);
  return leavesTop(inside) ? undefined : inside;
}

type Answer = (args: readonly Value[]) => Value | undefined;

const COMMANDS_THAT_NEED = {
  vars: ["apply", "console", "destroy", "import", "plan", "push", "refresh"],
  locking: ["apply", "destroy", "import", "plan", "refresh", "taint", "untaint"],
  input: ["apply", "import", "init", "plan", "refresh"],
  parallelism: ["apply", "plan", "destroy"],
};

const ASKS_THE_OUTSIDE = /^(get_|run_cmd$|sops_decrypt_file$)/;

/** Unlike a module, a unit is read before anything could make the file. */
const FILE_EXISTS = computed(ANY, ([path], { readFile }) => bool(readFile(asText(path)) !== undefined));

const relative = (from: string, to: string): Value => string(posix.relative(`/${from}`, `/${to}`) || ".");

/**
 * Terragrunt's own functions, as they answer during `plan`.
 *
 * @param readConfig gives the value of a file that exists
 */
export function terragruntFunctions(
  world: TerragruntWorld,
  { unit, current, parent }: FunctionFolders,
  readConfig: (path: string) => Value,
): (name: string) => Builtin | undefined {
  const { sources, top, env, usesStandIns } = world;
  const absolute = (path: string): Value => string(posix.join(top, path));
  const parentFor = (label: Value | undefined): string => parent(label && asText(label));
  const exists = (path: string): boolean => sources.read(path) !== undefined || sources.list(path).length > 0;

  const answers = new Map<string, Answer>(
    Object.entries({
      get_repo_root: () => absolute("."),
      get_terragrunt_dir: () => absolute(current),
      get_original_terragrunt_dir: () => absolute(unit),
      get_parent_terragrunt_dir: ([label]) => absolute(parentFor(label)),
      get_path_from_repo_root: () => string(current),
      get_path_to_repo_root: () => relative(current, "."),
      path_relative_to_include: ([label]) => relative(parentFor(label), current),
      path_relative_from_include: ([label]) => relative(current, parentFor(label)),
      get_terraform_command: () => string("plan"),
      get_env([name, fallback]) {
        if (world.isEnvironmentUnknown) return undefined;
        const text = env[asText(name)];
        return text === undefined ? (fallback ?? refuse()) : string(text);
      },
      find_in_parent_folders([name = string("terragrunt.hcl"), fallback]) {
        const places = foldersAbove(current).map((folder) => posix.join(folder, asText(name)));
        const found = places.find(exists);
        return found === undefined ? (fallback ?? refuse()) : absolute(found);
      },
      read_terragrunt_config([name, fallback]) {
        const path = pathInWorld(world, current, asText(name));
        if (path === undefined) return undefined;
        return sources.read(path) ? readConfig(path) : (fallback ?? refuse());
      },
    } satisfies Record<string, Answer>),
  );
  for (const [need, commands] of Object.entries(COMMANDS_THAT_NEED))
    answers.set(`get_terraform_commands_that_need_${need}`, () => texts(commands));

  return (name) => {
    if (name === "fileexists") return FILE_EXISTS;
    const answer = answers.get(name);
    if (answer) return computed(ANY, answer);
    if (!usesStandIns || !ASKS_THE_OUTSIDE.test(name)) return undefined;
    return computed(ANY, (args) => standInFor(name + fingerprint(tuple(args))));
  };
}
