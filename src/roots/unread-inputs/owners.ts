import { posix } from "node:path";
import { foldersAbove, isWithin } from "../../git/paths.ts";
import { allAttributes } from "../../hcl/walk.ts";
import { backendBlockOf, loadModule } from "../../modules/module.ts";
import { remembered } from "../../report/group.ts";
import type { Comparison } from "../comparison.ts";
import { isInputFile } from "../input-files.ts";
import { isVarFile } from "../outline.ts";
import { type InputFile, isBackendFile, isTestInput, parseAssignments, splitWords } from "./input-file.ts";

/** An input file, with the root modules that it is meant for. */
export interface OwnedInputFile extends InputFile {
  readonly owners: readonly string[];
}

/** What a root module takes from input files. */
interface RootInterface {
  readonly variableNames: ReadonlySet<string>;
  /** The arguments that its backend block sets. `undefined` if it has no such block. */
  readonly backendArguments: ReadonlySet<string> | undefined;
}

/** Returns those of `roots` for which `computeScore` is highest. */
function keepHighestScoring(roots: readonly string[], computeScore: (root: string) => number): string[] {
  const scores = roots.map(computeScore);
  const highestScore = Math.max(...scores);
  return roots.filter((_, index) => scores[index] === highestScore);
}

/**
 * Creates a function that determines which of `roots` a file is an input of. That is the nearest root module above the
 * file. For a file outside them, it is those that accept its content and match its path best. The function returns
 * `undefined` for a file that is missing, is a test input, or fits no root module.
 */
export function createOwnerFinder(
  { head, base }: Comparison,
  roots: readonly string[],
): (path: string) => OwnedInputFile | undefined {
  const { layout } = head;
  // Terragrunt passes a unit its input files.
  const plainRoots = roots.filter((root) => !layout.outline(root).unit);
  const interfaceCache = new Map<string, { readonly item: RootInterface }>();
  const getInterface = (root: string): RootInterface =>
    remembered(interfaceCache, root, () => {
      const { declarations, otherBlocks } = loadModule(layout.sources, root, head.targetsOf(root)[0]?.tool ?? "tofu");
      const variables = [...declarations.values()].filter(({ kind }) => kind === "variable");
      const backend = backendBlockOf(otherBlocks);
      return {
        variableNames: new Set(variables.map(({ name }) => name)),
        backendArguments: backend && new Set(allAttributes(backend).map(({ name }) => name)),
      };
    });
  const countDeclared = (root: string, names: readonly string[]): number =>
    names.filter((name) => getInterface(root).variableNames.has(name)).length;

  const findSetting = (root: string, path: string, names: InputFile["names"]): InputFile["setting"] | undefined => {
    const declaredCount = countDeclared(root, names ?? []);
    // `backend.tfvars` can be either kind, and both kinds can assign `region`.
    if (isVarFile(path) && (!names || (names.length > 0 && declaredCount === names.length))) return "var-file";
    const acceptsBackendFile =
      getInterface(root).backendArguments !== undefined || (isInputFile(path) && !isVarFile(path));
    if (acceptsBackendFile && isBackendFile(posix.relative(`/${root}`, `/${path}`), names)) return "backend-config";
    return isVarFile(path) && declaredCount > 0 ? "var-file" : undefined;
  };

  const findOutsideOwners = (path: string, names: readonly string[]): OwnedInputFile | undefined => {
    const pathWords = new Set(splitWords(path));
    const countMatchingWords = (root: string): number =>
      splitWords(root).filter((word) => word && pathWords.has(word)).length;
    const countCommonDirectories = (root: string): number =>
      foldersAbove(path).filter((parent) => isWithin(parent, root)).length;
    // One common name, such as `region`, does not show that a var file is meant for these root modules.
    const declaredNames = names.filter((name) => plainRoots.some((root) => getInterface(root).variableNames.has(name)));
    const isMostlyDeclared = 2 * declaredNames.length >= names.length;
    const candidates = plainRoots.filter((root) => {
      const setting = findSetting(root, path, names);
      if (setting === "var-file") return isMostlyDeclared;
      const { backendArguments } = getInterface(root);
      return setting && backendArguments && names.some((name) => !backendArguments.has(name));
    });
    const criteria = [countCommonDirectories, countMatchingWords, (root: string) => countDeclared(root, names)];
    const owners = criteria.reduce(keepHighestScoring, candidates);
    const setting = owners[0] === undefined ? undefined : findSetting(owners[0], path, names);
    return setting && { path, setting, names, owners };
  };

  return (path) => {
    const file = layout.sources.read(path);
    if (!file || isTestInput(path, layout.sources)) return undefined;
    let assignments = parseAssignments(file);
    // To remove every assignment changes the plan too.
    const baseFile = assignments?.size === 0 ? base.layout.sources.read(path) : undefined;
    if (baseFile) assignments = parseAssignments(baseFile);
    const names = assignments && [...assignments.keys()];

    const directory = foldersAbove(path).find((parent) => layout.holdsConfiguration(parent));
    if (directory !== undefined) {
      if (!plainRoots.includes(directory)) return undefined;
      const setting = findSetting(directory, path, names);
      if (setting) return { path, setting, names, owners: [directory] };
    }
    return names && findOutsideOwners(path, names);
  };
}
