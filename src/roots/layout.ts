import { posix } from "node:path";
import { followLinks, type SymbolicLinks } from "../git/links.ts";
import { isModuleFile } from "../modules/files.ts";
import type { Sources } from "../modules/sources.ts";
import { type Outline, outliner } from "./outline.ts";
import { findSharedFolders, type SharedFolder } from "./shared-files.ts";
import { STACK_FILE, UNIT_FILES } from "./terragrunt-files.ts";

export function isConfigurationFile(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return isModuleFile(name) || UNIT_FILES.includes(name) || name === STACK_FILE;
}

export const foldersOf = (files: readonly string[]): Set<string> =>
  new Set(files.filter(isConfigurationFile).map((path) => posix.dirname(path)));

interface LayoutParts {
  readonly sources: Sources;
  readonly workTreeFiles: readonly string[];
  /** The folders that may hold configuration. */
  readonly candidates: ReadonlySet<string>;
  readonly read: (folder: string) => Outline;
  readonly links: SymbolicLinks;
  /** Those of the links that are known to be in this revision. */
  readonly ownLinks: SymbolicLinks;
  /** The folders that a root calls under any of its environments, if it has a computed source. */
  readonly computedCalls: (root: string) => readonly string[];
}

/** Which folders of one revision hold configuration, and which of them call which. */
export class FolderLayout {
  readonly sources: Sources;
  readonly links: SymbolicLinks;
  readonly #outlines = new Map<string, Outline>();
  #shared: ReadonlyMap<string, SharedFolder> | undefined;

  private constructor(private readonly parts: LayoutParts) {
    this.sources = parts.sources;
    this.links = parts.links;
  }

  static of(sources: Sources, files: readonly string[], links: SymbolicLinks): FolderLayout {
    const candidates = foldersOf(files);
    const read = outliner(sources);
    return new FolderLayout({
      sources,
      workTreeFiles: files,
      candidates,
      read,
      links,
      ownLinks: links,
      computedCalls: () => [],
    });
  }

  /** The layout of another revision. Only the folders in which it differs are read. */
  at(sources: Sources, changedFiles: readonly string[]): FolderLayout {
    const changed = foldersOf(changedFiles);
    const readAnew = outliner(sources);
    // A stack's units lie in folders that no commit has, so no changed file names them.
    const mayBeGenerated = (folder: string): boolean => this.outline(folder).unit?.generated !== undefined;
    const isSame = (folder: string): boolean =>
      !changed.has(folder) && this.holdsConfiguration(folder) && !mayBeGenerated(folder);
    const read = (folder: string): Outline => (isSame(folder) ? this.outline(folder) : readAnew(folder));
    const ownLinks = new Map(this.links);
    for (const file of changedFiles) ownLinks.delete(file);
    const candidates = new Set([...this.parts.candidates, ...changed]);
    return new FolderLayout({ ...this.parts, sources, candidates, read, ownLinks });
  }

  withComputedCalls(computedCalls: LayoutParts["computedCalls"]): FolderLayout {
    return new FolderLayout({ ...this.parts, read: (folder) => this.outline(folder), computedCalls });
  }

  /** The files of the work tree that git does not ignore. Some may have been deleted. */
  get workTreeFiles(): readonly string[] {
    return this.parts.workTreeFiles;
  }

  real(folder: string): string {
    return followLinks(this.links, folder).real;
  }

  outline(folder: string): Outline {
    const outline = this.#outlines.get(folder) ?? this.parts.read(folder);
    this.#outlines.set(folder, outline);
    return outline;
  }

  holdsConfiguration(folder: string): boolean {
    const { files, unit } = this.outline(folder);
    return files.length > 0 || unit !== undefined;
  }

  keepsState(folder: string): boolean {
    const { hasBackend, unit } = this.outline(folder);
    return hasBackend || unit !== undefined;
  }

  sharedFolders(): ReadonlyMap<string, SharedFolder> {
    return (this.#shared ??= findSharedFolders(this.sources, this.parts.ownLinks));
  }

  /** In order. */
  folders(): string[] {
    const candidates = [...this.parts.candidates];
    const templates = new Set(candidates.flatMap((folder) => this.outline(folder).stack?.templates ?? []));
    const withUnits = candidates.flatMap((folder) =>
      templates.has(folder) && this.outline(folder).stack ? [] : this.rootsAt(folder),
    );
    return [...new Set(withUnits)].filter((folder) => this.holdsConfiguration(folder)).sort();
  }

  /** What a folder stands for: itself, or the units of its stack. */
  rootsAt(folder: string): string[] {
    const units = this.outline(folder).stack?.units.map(({ path }) => path) ?? [];
    return units.length === 0 || this.holdsConfiguration(folder) ? [folder, ...units] : units;
  }

  /** The folders that the given ones call as modules, whose `terragrunt.hcl` they include or whose files they share, and all templates of stacks. */
  usedBy(callers: readonly string[]): Set<string> {
    const used = new Set([...this.parts.candidates].flatMap((folder) => this.outline(folder).stack?.templates ?? []));
    for (const caller of callers) {
      const { calls, unit } = this.outline(caller);
      const parents = (unit?.includes ?? []).filter((path) => UNIT_FILES.includes(posix.basename(path)));
      for (const folder of [...calls, ...parents.map((path) => posix.dirname(path))]) used.add(this.real(folder));
    }
    // Only a root's inputs say where a computed source leads.
    for (const root of callers.filter((caller) => !used.has(caller))) {
      for (const folder of this.#computedFrom(root)) if (folder !== root) used.add(this.real(folder));
    }
    for (const [folder, { users }] of this.sharedFolders()) {
      if (users.some((user) => callers.includes(user))) used.add(folder);
    }
    return used;
  }

  /** A root's folder and those of its local modules at any depth, as their callers name them. */
  reachedFrom(root: string): string[] {
    return [...new Set([...this.spelledFrom(root), ...this.#computedFrom(root)])];
  }

  /** Those of them that are reached by sources that are spelled out. */
  spelledFrom(root: string): string[] {
    const reached = new Set([root]);
    for (const folder of reached) for (const called of this.outline(this.real(folder)).calls) reached.add(called);
    return [...reached];
  }

  /** Whether a root, or a module that it calls, has a computed source that may be local. */
  hasComputedSource(root: string): boolean {
    return this.spelledFrom(root).some((folder) => this.outline(this.real(folder)).hasComputedSource);
  }

  #computedFrom(root: string): readonly string[] {
    return this.hasComputedSource(root) ? this.parts.computedCalls(root) : [];
  }
}
