import { posix, resolve } from "node:path";
import { suppliedVariables } from "../engine/arguments.ts";
import type { EngineVersion } from "../engine/version.ts";
import { earlyEvaluator } from "../eval/early-evaluation.ts";
import { rootAssignments, rootInputs, type SuppliedVariables } from "../eval/inputs.ts";
import { OutOfSteps } from "../eval/scope.ts";
import type { Value } from "../eval/value.ts";
import { fromTop, isWithin, joinPath, leavesTop } from "../git/paths.ts";
import { ParseError } from "../hcl/source.ts";
import type { Attribute } from "../hcl/syntax.ts";
import { moduleFiles } from "../modules/files.ts";
import type { ModuleLoader } from "../modules/module.ts";
import type { Sources } from "../modules/sources.ts";
import {
  type InstalledModules,
  isLocalSource,
  loadTree,
  type ModuleNode,
  type SourceEvaluator,
} from "../modules/tree.ts";
import type { ReadKnowledge } from "../providers/read-knowledge.ts";
import type { Options } from "../settings/options.ts";
import type { BackendSettings } from "./backend-settings.ts";
import { realPath } from "./checkout.ts";
import type { ExampleInputs } from "./example-inputs.ts";
import { withFormerCalls } from "./former-calls.ts";
import type { FormerUnit } from "./former-unit.ts";
import type { StateSettings } from "./state-settings.ts";
import type { Revisions, Target } from "./target.ts";

/** A root module at one commit, with what its variables are given there. */
export interface RootSource {
  readonly tree: ModuleNode;
  readonly inputs: ReadonlyMap<string, Value>;
  readonly sources: Sources;
  /** What gives each input, by name. Absent if the var files were not read. */
  readonly assignments?: ReadonlyMap<string, Attribute | string>;
  /** Only in a scan. */
  readonly examples?: readonly ExampleInputs[];
  /** Only for a Terragrunt unit: the module with the files that Terragrunt generates and copies into it. */
  readonly assembled?: RootSource;
  /** Only in `assembled`: whether an added or downloaded file counts as tracked. `undefined` if git decides. */
  readonly getTrackedStatus?: (path: string) => boolean | undefined;
}

export interface RootStateSettings extends StateSettings {
  /** Set for a Terragrunt unit, whose backend is not its module's alone. */
  readonly unit?: { readonly folder: string; readonly backend: BackendSettings };
}

/** A root's source before and after a pull request, with all else that decides how it evaluates. */
export interface RootSources {
  readonly head: RootSource;
  /** Absent with no base to compare with, or with one that cannot be read. */
  readonly base: RootSource | undefined;
  readonly workspace: string | undefined;
  /** Whether the engine hides the failure of the right source of `false && x[0]`. */
  readonly shortCircuits: boolean;
  /** Absent if no engine ran, as in a scan or for a plan in JSON. */
  readonly engine?: EngineVersion;
  /** What a user runs in the root's folder, where it is planned. */
  readonly program?: "terraform" | "tofu" | "terragrunt";
  /** Only where the root is planned. */
  readonly repository?: Pick<Revisions, "isTracked" | "changed" | "changesSettings">;
  /** Only where the root is planned: lists the other root modules of the repository that use its state. */
  readonly listStateOwners?: () => readonly string[];
  /** Only where the root is planned and has a base. */
  readonly stateSettings?: Readonly<Record<"head" | "base", RootStateSettings>> & {
    /** See `Target`. */
    readonly isNewEnvironment?: boolean;
    /** The folder of a Terragrunt unit. */
    readonly unit?: string;
    /** Where the base has that unit. Absent for a new one, whose module may well be old. */
    readonly formerUnit?: FormerUnit;
  };
  /** Only where the root is planned: what is known of its providers' reads, with what the base's config adds. */
  readonly readKnowledge?: ReadKnowledge;
  /** Only for a Terragrunt unit: the absolute path of the repository's top, as its plan spells it. */
  readonly realTop?: string;
}

/** The options of `plan` that give a target its variables. */
export const variableArguments = ({ varFiles, variables }: Target): string[] => [
  ...varFiles.map((file) => `-var-file=${file}`),
  ...Object.entries(variables).map(([name, text]) => `-var=${name}=${text}`),
];

export const suppliedTo = (
  target: Target,
  folder: string,
  env: Options["env"],
  { isTracked }: Pick<Revisions, "isTracked">,
): SuppliedVariables => ({
  ...suppliedVariables({ ...env, ...target.env }, variableArguments(target), folder),
  isPrivate: (file) => !isTracked(file),
  workspace: target.workspace ?? ({ ...env, ...target.env }.TF_WORKSPACE || "default"),
});

/** A link in a fork's code may lead `file()` to any file of the machine, whose content could end up in a message. */
export function confined(source: RootSource, top: string): RootSource {
  const { sources } = source;
  const isInside = (path: string): boolean => {
    const real = fromTop(top, realPath(resolve(top, path)));
    return !leavesTop(real) && !real.split(posix.sep).includes(".git");
  };
  return {
    ...source,
    sources: {
      list: (folder) => sources.list(folder),
      read: (path) => (isInside(path) ? sources.read(path) : undefined),
    },
  };
}

/** Throws the `ParseError` of a var file, or of module calls that are past a limit. */
export function loadRootSource(
  loader: ModuleLoader,
  folder: string,
  supplied: SuppliedVariables,
  installed?: InstalledModules,
): RootSource {
  const downloads = installed?.loader.sources;
  const sources: Sources = {
    list: (path) => loader.sources.list(path),
    read: (path) => (downloads && /(^|\/)\.terraform\//.test(path) ? downloads : loader.sources).read(path),
  };
  const assignments = rootAssignments(loader.sources, loader.load(folder), supplied);
  const inputs = rootInputs(loader.sources, loader.load(folder), supplied, assignments);
  const evaluate = earlyEvaluator({ inputs, sources, workspace: supplied.workspace });
  const evaluateSource: SourceEvaluator = (caller, expression) => {
    const source = evaluate(caller, expression);
    if (source.kind !== "string") return undefined;
    // The name of a folder is shown in reports. One that holds no module may be made of a secret, and is left unresolved.
    const isAbsent =
      isLocalSource(source.value) &&
      moduleFiles(loader.sources, joinPath(caller.module.folder, source.value), loader.tool).length === 0;
    return isAbsent ? undefined : source.value;
  };
  return { tree: loadTree(loader, folder, installed, evaluateSource), inputs, sources, assignments };
}

/** What is supplied to a root, for when it lay in another folder, with the var files that are within it. */
function asIfIn(former: string, supplied: SuppliedVariables, folder: string): SuppliedVariables {
  if (former === folder) return supplied;
  const moved = (file: string, from: string, to: string): string =>
    isWithin(from, file) ? posix.join(to, posix.relative(`/${from}`, `/${file}`)) : file;
  return {
    ...supplied,
    options: supplied.options.map((each) => ("file" in each ? { file: moved(each.file, folder, former) } : each)),
    isPrivate: (file) => supplied.isPrivate?.(moved(file, former, folder)) === true,
  };
}

/** What comes from outside the repository is the same for the base. One that cannot be read has nothing to compare with. */
export function loadBaseSource(
  head: RootSource,
  ...[loader, folder, supplied, installed]: Parameters<typeof loadRootSource>
): RootSource | undefined {
  try {
    const load = (modules: InstalledModules | undefined): RootSource =>
      loadRootSource(loader, folder, asIfIn(folder, supplied, head.tree.module.folder), modules);
    const asInstalled = load(installed);
    const renamed = installed && withFormerCalls(installed, head.tree, asInstalled.tree);
    const base = renamed ? load(renamed) : asInstalled;
    return { ...base, inputs: new Map([...base.inputs, ...[...head.inputs].filter(([, { secret }]) => secret)]) };
  } catch (error) {
    if (error instanceof ParseError || error instanceof OutOfSteps) return undefined;
    throw error;
  }
}
