import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { commitSources } from "../git/commit-sources.ts";
import { commitOf, type GitContext, type GitError, tryGit } from "../git/git.ts";
import { followLinks, type SymbolicLinks } from "../git/links.ts";
import { fromTop, isWithin, leavesTop, pathIn } from "../git/paths.ts";
import {
  changedSince,
  findTop,
  listFolders,
  listRepository,
  listReviewedFiles,
  type WorkTree,
  writtenSince,
} from "../git/work-tree.ts";
import { isModuleFile, type Tool } from "../modules/files.ts";
import { ModuleLoader } from "../modules/module.ts";
import { folderSources, type Sources } from "../modules/sources.ts";
import { code } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import type { Options } from "../settings/options.ts";
import { formerFolderOf } from "./former-folder.ts";
import { formerUnitOf } from "./former-unit.ts";
import { FolderLayout, foldersOf, isConfigurationFile } from "./layout.ts";
import type { Revisions } from "./target.ts";
import { pinFoldersOf } from "./version-pins.ts";

export interface Revision {
  readonly sources: Sources;
  readonly layout: FolderLayout;
}

/** The files that a run looks at. Paths run from `top`. */
export interface Checkout {
  readonly top: string;
  /** Where roots are sought. */
  readonly scope: string;
  /** The folders that the user named. */
  readonly named: readonly string[];
  /** The folders with configuration that a sparse checkout leaves out. */
  readonly skipped: ReadonlySet<string>;
  readonly isRepository: boolean;
  readonly isTracked: Revisions["isTracked"];
  readonly head: Revision;
  readonly base: (Revision & { readonly changed: readonly string[] }) | undefined;
}

/** Git gives the top with links resolved, so paths are compared in that form. The path need not exist. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = dirname(path);
  return parent === path ? path : resolve(realPath(parent), fromTop(parent, path));
}

const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** Hooks and editors name the files that changed. */
const folderOf = (path: string): string =>
  isConfigurationFile(basename(path)) && existsSync(path) && !isFolder(path) ? dirname(path) : path;

const holdsAll = (folder: string, paths: readonly string[]): boolean =>
  paths.every((path) => !leavesTop(fromTop(folder, path)));

/** The nearest folder, from `start` upwards, that holds all the paths. */
const folderAround = (start: string, paths: readonly string[]): string =>
  dirname(start) === start || (isFolder(start) && holdsAll(start, paths)) ? start : folderAround(dirname(start), paths);

function mergeBase(context: GitContext, base: string): string {
  const commit = commitOf(context, base);
  if (commit === undefined) {
    const remote = `origin/${base}`;
    const wayOut = commitOf(context, remote) ? `Did you mean ${code(remote)}?` : "Check its name, or fetch it first.";
    throw new Refusal(`The base ${code(base)} is not a commit of this repository. ${wayOut}`);
  }
  const shared = tryGit(context, ["merge-base"], { operands: [commit, "HEAD"] });
  if (shared !== undefined) return shared;
  throw new Refusal(
    `The base ${code(base)} shares no history with \`HEAD\`. If this is a shallow clone, run \`git fetch --unshallow\`.`,
  );
}

/** All absolute. */
interface Location {
  readonly here: string;
  readonly named: readonly string[];
  readonly top: string;
  /** Why `top` is not that of a repository. */
  readonly fault?: GitError;
}

/** Folders outside the repository of the working folder are checked as part of their own. */
function locate({ cwd, directories, env }: Options): Location {
  const here = realPath(cwd);
  const named = directories.map((directory) => realPath(folderOf(resolve(here, directory))));
  const nearby = findTop({ cwd: here, env });
  if (typeof nearby === "string" && holdsAll(nearby, named)) return { here, named, top: nearby };
  const around = folderAround(named[0] ?? here, named);
  const own = around === here ? nearby : findTop({ cwd: around, env });
  if (typeof own === "string") return { here, named, top: own };
  return { here, named, top: holdsAll(here, named) ? here : around, fault: own };
}

export const findCheckoutTop = (options: Options): string => locate(options).top;

/** Creates `Revisions.isTracked`. It runs git at the first call, because most runs make none. */
function createTrackedFilePredicate(
  context: GitContext,
  isRepository: boolean,
  links: SymbolicLinks,
): Revisions["isTracked"] {
  const top = context.cwd;
  let reviewedFiles: ReadonlySet<string> | undefined;
  const isReviewed = (path: string): boolean =>
    isRepository
      ? (reviewedFiles ??= listReviewedFiles(context)).has(path)
      : !leavesTop(path) && isModuleFile(basename(path));
  const cache = new Map<string, boolean>();
  return (file) => {
    const cached = cache.get(file);
    if (cached !== undefined) return cached;
    const { real, through } = followLinks(links, file);
    // `links` omits ignored links, so the file system has to confirm the target.
    const isTracked =
      !leavesTop(file) &&
      isReviewed(real) &&
      isReviewed(fromTop(top, realPath(resolve(top, real)))) &&
      (!isRepository || through.every(isReviewed));
    cache.set(file, isTracked);
    return isTracked;
  };
}

/** The common pattern `.terraform*` also has git ignore `.terraform-version`, which chooses the engine all the same. */
function ignoredPins({ sources }: Revision, { files }: WorkTree): string[] {
  const folders = new Set([...foldersOf(files)].flatMap(pinFoldersOf));
  const known = new Set(files);
  return [...folders]
    .map((folder) => pathIn(folder, ".terraform-version"))
    .filter((path) => !known.has(path) && sources.read(path));
}

export function openCheckout(options: Options): Checkout {
  const { base, env } = options;
  const { here, named, top, fault } = locate(options);
  const inTop = (path: string): string => fromTop(top, path);
  const context = { cwd: top, env };
  const workTree = fault
    ? listFolders(top, (named.length > 0 ? named.filter(isFolder) : [here]).map(inTop))
    : listRepository(context);
  const sources = folderSources(top);
  const head = { sources, layout: FolderLayout.of(sources, workTree.files, workTree.links) };
  const scope = leavesTop(inTop(here)) ? "." : inTop(here);
  const checkout = {
    top,
    scope,
    named: [...new Set(named.map(inTop))],
    skipped: foldersOf(workTree.skipped),
    isRepository: !fault,
    isTracked: createTrackedFilePredicate(context, !fault, workTree.links),
    head,
    base: undefined,
  };
  if (base === undefined) return checkout;
  if (fault) {
    throw new Refusal(
      `Comparing with a base needs a git repository: ${code(fault.message)}. Run it in one, or with no base.`,
    );
  }

  // A hook runs before a repository's first commit too, and then everything is new.
  if (base === "HEAD" && commitOf(context, base) === undefined) return checkout;

  const commit = mergeBase(context, base);
  const changed = [
    ...changedSince(context, commit, workTree),
    ...writtenSince(context, commit, ignoredPins(head, workTree)),
  ];
  const baseSources = commitSources(context, commit);
  return { ...checkout, base: { sources: baseSources, layout: head.layout.at(baseSources, changed), changed } };
}

function loadersOf({ sources }: Revision): (tool: Tool) => ModuleLoader {
  const loaders = { terraform: new ModuleLoader(sources, "terraform"), tofu: new ModuleLoader(sources, "tofu") };
  return (tool) => loaders[tool];
}

export function revisionsOf({ top, isTracked, head, base }: Checkout, configFile?: string): Revisions {
  const changed = base?.changed ?? [];
  const [now, before] = [loadersOf(head), base && loadersOf(base)];
  const gone = [...foldersOf(changed)].filter((folder) => !head.layout.holdsConfiguration(folder));
  return {
    top,
    isTracked,
    changed,
    changesSettings: changed.some((path) => path === configFile || isWithin(".github/workflows", path)),
    head: now,
    base: before,
    formerFolder: (folder, tool) => (before ? formerFolderOf(folder, now(tool), before(tool), gone) : folder),
    formerUnit: (folder) => base && formerUnitOf(folder, head.layout, base.layout),
  };
}
