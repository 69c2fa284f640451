import { posix } from "node:path";
import { blocksOf } from "../hcl/walk.ts";
import { isModuleFile, type Tool } from "../modules/files.ts";
import type { Sources } from "../modules/sources.ts";
import type { PathMentions } from "./affected/path-mentions.ts";
import { isExact, type NamedPath } from "./affected/path-pattern.ts";
import type { Texts } from "./affected/possible-texts.ts";
import {
  AUTOINCLUDE_FILE,
  isRemoteSource,
  isTemplate,
  mapToTemplate,
  overlayTemplate,
  STACK_FILE,
  UNIT_FILES,
  unitFileIn,
} from "./terragrunt-files.ts";
import { NO_VALUES, type ReadFile, TerragruntReader, textsIn, textsOfArgument } from "./terragrunt-reader.ts";
import { stackIn, type StackUnit, stackUnitAt } from "./terragrunt-stack.ts";

export const UNIT_FILE = "terragrunt.hcl";

/** What a Terragrunt unit's configuration draws on. Paths run from the top. */
export interface Unit {
  /** Its own file, or that of its template. Nothing if a stack downloads it. */
  readonly file: string | undefined;
  /** Its own file, and all that it includes or reads as configuration. */
  readonly files: readonly string[];
  readonly includes: readonly string[];
  /** The local folders that can hold its module: what its `terraform` block can name, then its template. */
  readonly sources: readonly string[];
  readonly named: readonly NamedPath[];
  /** What its `terraform_binary` can be. Empty if it sets none. */
  readonly binaries: Texts;
  /** Set if a stack generates it. */
  readonly generated: StackUnit | undefined;
}

function addPathsOf({ body, scope }: ReadFile, mentions: PathMentions, origins: Texts): void {
  mentions.add(
    origins.filter((text) => !isExact(text) && text.includes("/")),
    true,
  );
  for (const { blocks } of blocksOf(body, "terraform")) mentions.addBody({ attributes: [], blocks }, scope);
  mentions.addBody({ attributes: body.attributes, blocks: [] }, scope);
}

/** Reads the unit in a folder, or the one that a stack generates there. */
export function readUnit(sources: Sources, folder: string): Unit {
  const generated = stackUnitAt(sources, folder);
  const unit = readUnitFiles(sources, folder, generated);
  const stack = generated ? undefined : stackIn(sources, folder);
  if (!stack) return unit;
  // The stack's own directory stands for the units that cannot be listed, so their inputs must affect it.
  const unlistedUnits = stack.unlistedUnits.map((unlisted) => readUnitFiles(sources, unlisted.path, unlisted));
  return {
    ...unit,
    sources: [...unit.sources, ...unlistedUnits.flatMap((unlisted) => unlisted.sources)],
    named: [...unit.named, ...stack.named, ...unlistedUnits.flatMap((unlisted) => unlisted.named)],
  };
}

function readUnitFiles(sources: Sources, folder: string, generated: StackUnit | undefined): Unit {
  const template = generated?.template;
  const home = generated ? template : folder;
  const file = home === undefined ? undefined : unitFileIn(sources, home);
  const reader = new TerragruntReader(
    overlayTemplate(sources, folder, template),
    folder,
    generated?.values ?? NO_VALUES,
  );
  // A unit's file that appears or disappears changes which one counts.
  reader.mentions.add([...UNIT_FILES, AUTOINCLUDE_FILE], false);
  if (file !== undefined) reader.read(file, folder);
  const autoincludePath = posix.join(home ?? folder, AUTOINCLUDE_FILE);
  if (!generated?.autoinclude && sources.read(autoincludePath)) reader.read(autoincludePath, folder);
  const autoincludes = generated?.autoinclude ? [generated.autoinclude] : [];
  const files = [...reader.files, ...autoincludes];

  const moduleSources: string[] = [];
  for (const each of files) {
    const origins = textsIn(each, "terraform", "source").filter((text) => !isRemoteSource(text));
    moduleSources.unshift(...reader.exactPaths(origins));
    addPathsOf(each, reader.mentions, origins);
  }
  const inTemplate = (path: string): string => mapToTemplate(path, folder, template);
  const mergedPaths = new Set([file, autoincludePath, ...reader.includes]);
  const merged = [...reader.files.filter(({ path }) => mergedPaths.has(path)), ...autoincludes];
  const binaries = merged.map(({ body, scope }) => textsOfArgument(body, "terraform_binary", scope));
  return {
    file,
    files: files.map(({ path }) => path),
    includes: reader.includes,
    sources: template === undefined ? moduleSources : [...moduleSources.map(inTemplate), template],
    named: [...reader.mentions.found, ...(generated?.named ?? [])],
    binaries: binaries.findLast((texts) => texts.length > 0) ?? [],
    generated,
  };
}

/**
 * The unit that is planned in a folder, if there is one. A stack whose units cannot all be listed counts as one,
 * so that a change of it is reported as not checked.
 *
 * @param names those of the folder's files
 */
export function unitIn(sources: Sources, folder: string, names: readonly string[]): Unit | undefined {
  const file = UNIT_FILES.find((name) => names.includes(name));
  const isUnit = file !== undefined && !isTemplate(sources, posix.join(folder, file));
  const isUnlisted = names.includes(STACK_FILE) && Boolean(stackIn(sources, folder)?.unlisted.length);
  // Most folders hold a module, and are spared the search for a stack above them.
  const mayBeGenerated = file !== undefined || !names.some(isModuleFile);
  return isUnit || isUnlisted || (mayBeGenerated && stackUnitAt(sources, folder))
    ? readUnit(sources, folder)
    : undefined;
}

type Variables = Readonly<Record<string, string | undefined>>;

/** The program that the user's environment chooses. For Terragrunt, it beats a unit's `terraform_binary`. */
export const binaryFromEnvironment = (env: Variables): string | undefined =>
  [env.TG_TF_PATH, env.TERRAGRUNT_TFPATH].find(Boolean);

/** Which engine's files a unit's module is read for, if the environment or the unit names a program. */
export function toolOfUnit({ binaries }: Unit, env: Variables): Tool | undefined {
  const given = binaryFromEnvironment(env);
  const programs = (given === undefined ? binaries : [given]).map((text) => text.split(/[\\/]/).at(-1) ?? "");
  const tools: readonly Tool[] = ["tofu", "terraform"];
  return programs.length === 0 ? undefined : tools.find((tool) => programs.every((name) => name.includes(tool)));
}
