import { posix } from "node:path";
import { foldersAbove, isWithin } from "../../git/paths.ts";
import { ParseError, type SourceFile } from "../../hcl/source.ts";
import { isModuleFile, parseVariablesFile } from "../../modules/files.ts";
import { loadTree } from "../../modules/tree.ts";
import type { CallFollower } from "../computed-sources.ts";
import { isInputFile } from "../input-files.ts";
import type { FolderLayout } from "../layout.ts";
import { isVarFile } from "../outline.ts";
import type { Target } from "../target.ts";
import type { Changes } from "./changes.ts";
import { LinkFollowingLoader } from "./link-following-loader.ts";
import { type GivenTexts, pathsNamedBy } from "./named-paths.ts";
import { isExact, type NamedPath } from "./path-pattern.ts";
import { possibleTexts } from "./possible-texts.ts";

/** A root module with the inputs of one of its environments. Paths run from the top. */
export interface RootInputs {
  readonly target: Target;
  /** The var files and backend files that its settings name. */
  readonly files: readonly string[];
  /** Those that any environment of this root names. */
  readonly filesOfAll: readonly string[];
}

/** All that the plan of one target can read. */
export interface Footprint {
  /** The real paths of its own folder and of its local modules. */
  readonly moduleFolders: readonly string[];
  /** Whether changes can alter the plan. In doubt, they can. */
  readonly isTouchedBy: (changes: Changes) => boolean;
  /** The same, but for var files and backend files that the plan is not given, and files that only a broad pattern matches. */
  readonly reads: (changes: Changes) => boolean;
}

export const isInputOrLockFile = (path: string): boolean =>
  isInputFile(path) || posix.basename(path) === ".terraform.lock.hcl";

const ALWAYS_LOADED = /(^|\/)terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$/;

/** `file(var.key_path)` and `source_dir = path.module` match every file of `root`, which shows no use of any one. */
const isSpecificPath = ({ pattern }: NamedPath, root: string): boolean =>
  isExact(pattern) ? !isWithin(pattern, root) : /\.\w+$/.test(pattern);

function unlessUnparsable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

function givenTexts(varFiles: readonly SourceFile[], variables: Target["variables"]): GivenTexts {
  const values = varFiles.flatMap((file) => unlessUnparsable(() => parseVariablesFile(file).attributes) ?? []);
  return (variable) => [
    ...Object.entries(variables).flatMap(([name, value]) => (name === variable ? value : [])),
    ...values.flatMap(({ name, value }) =>
      name === variable ? possibleTexts(value, { lookUp: () => undefined }) : [],
    ),
  ];
}

export function footprintsIn(layout: FolderLayout, followCalls: CallFollower): (root: RootInputs) => Footprint {
  const loaders = {
    terraform: new LinkFollowingLoader(layout, "terraform"),
    tofu: new LinkFollowingLoader(layout, "tofu"),
  };

  const changedModulesUnder = (changes: Changes, folder: string): string[] =>
    changes.under(folder).flatMap((path) => (isModuleFile(posix.basename(path)) ? posix.dirname(path) : []));

  const moduleChanged = (changes: Changes, folder: string): boolean =>
    changes.redirect(folder) || changedModulesUnder(changes, folder).includes(layout.real(folder));

  /** A var file that no setting names can still be given on the command line, for the nearest root above it. */
  const changedInputs = (changes: Changes, { target, filesOfAll }: RootInputs): string[] =>
    changes
      .under(target.path)
      .filter((path) => isInputOrLockFile(path) && (ALWAYS_LOADED.test(path) || !filesOfAll.includes(path)))
      .filter((path) => foldersAbove(path).find((folder) => layout.holdsConfiguration(folder)) === target.path);

  const isInNestedUnit = (home: string, path: string): boolean =>
    foldersAbove(path).some((folder) => folder !== home && isWithin(home, folder) && layout.outline(folder).unit);

  const varFilesOf = ({ target: { path }, files }: RootInputs): SourceFile[] =>
    [...layout.outline(path).varFiles.map((name) => posix.join(path, name)), ...files.filter(isVarFile)].flatMap(
      (file) => layout.sources.read(file) ?? [],
    );

  return (root) => {
    const { target } = root;
    const { unit } = layout.outline(target.path);
    const followed = followCalls(target);
    const mayCall = (folder: string): boolean => followed?.mayCall(folder) === true && !layout.keepsState(folder);
    const candidates = followed?.unresolved.length ? layout.folders().filter(mayCall) : [];
    const folders = [
      ...layout.spelledFrom(target.path),
      ...(followed?.folders ?? []),
      ...candidates.flatMap((folder) => layout.reachedFrom(folder)),
    ];

    let named: NamedPath[] | undefined;
    const findNamed = (): NamedPath[] => {
      const given = givenTexts(varFilesOf(root), target.variables);
      const spelled = followed ? candidates : [target.path, ...(unit?.sources ?? [])];
      const trees = spelled.flatMap((folder) => unlessUnparsable(() => loadTree(loaders[target.tool], folder)) ?? []);
      return [...(followed?.trees ?? []), ...trees].flatMap((tree) => pathsNamedBy(tree, layout.sources, given));
    };

    const mayNamePaths = (changes: Changes): boolean =>
      folders
        .map((folder) => layout.outline(layout.real(folder)).pathHints())
        .some(({ isOpen, spelled }) => isOpen || spelled.some((file) => changes.redirect(file))) ||
      [...varFilesOf(root).map(({ text }) => text), ...Object.values(target.variables)].some((text) =>
        /\.[/\\]/.test(text),
      );

    const namedPathChanged = (changes: Changes, counts: (path: NamedPath) => boolean): boolean => {
      const inModules = named ?? (mayNamePaths(changes) ? (named = findNamed()) : []);
      return [...inModules.filter(counts), ...(unit?.named ?? [])].some((path) => changes.touch(path));
    };

    /** Terragrunt copies all of a unit's folder beside the module, which may read any of it. */
    const unitFolderChanged = (changes: Changes): boolean =>
      (unit ? [target.path, unit.generated?.template ?? []].flat() : []).some((home) =>
        changes.under(home).some((path) => !isInNestedUnit(layout.real(home), path)),
      );

    /** A unit's files are Terragrunt's to pass on. */
    const isLoaded = (path: string): boolean =>
      !isInputFile(path) || unit !== undefined || (ALWAYS_LOADED.test(path) && posix.dirname(path) === target.path);

    const touches = (changes: Changes, counts: (input: string) => boolean): boolean =>
      folders.some((folder) => moduleChanged(changes, folder)) ||
      // A module that the change deletes is in no list of folders.
      (followed !== undefined && changedModulesUnder(changes, ".").some(mayCall)) ||
      root.files.some((file) => changes.redirect(file)) ||
      changedInputs(changes, root).some(counts);

    return {
      moduleFolders: folders.map((folder) => layout.real(folder)),
      isTouchedBy: (changes) =>
        unitFolderChanged(changes) || touches(changes, () => true) || namedPathChanged(changes, () => true),
      reads: (changes) =>
        touches(changes, isLoaded) || namedPathChanged(changes, (path) => isSpecificPath(path, target.path)),
    };
  };
}
