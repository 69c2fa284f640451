import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, resolve, sep } from "node:path";
import { applyEdits, editsByFile } from "../edits/apply.ts";
import { CopiedTree } from "../engine/copied-tree.ts";
import { installedModules } from "../engine/modules-manifest.ts";
import { type PathChanges, usesAbsolutePaths, withRealPaths } from "../engine/real-paths.ts";
import { isWithin } from "../git/paths.ts";
import type { SourceFile } from "../hcl/source.ts";
import { isModuleFile } from "../modules/files.ts";
import { decodeSource, folderSources } from "../modules/sources.ts";
import { missingCalls, type ModuleNode, subtree } from "../modules/tree.ts";
import type { Edit } from "../report/finding.ts";
import type { RootSource, RootSources } from "../roots/root-source.ts";
import { filesWrittenBy, mayWriteFiles } from "./written-files.ts";

const filesOf = (nodes: readonly ModuleNode[]): SourceFile[] =>
  [...new Set(nodes.map(({ module }) => module))].flatMap(({ files }) => files.map(({ source }) => source));

/** A path with the links followed in as much of it as exists. */
const followed = (path: string): string =>
  existsSync(path) || dirname(path) === path ? realpathSync(path) : join(followed(dirname(path)), basename(path));

/** A root's own copy of the repository, in which the engine runs and edits are tried. */
export class RootCopy {
  readonly #tree: CopiedTree;
  readonly #realTop: string;
  #paths: PathChanges = { results: undefined, writes: [] };
  /** Absent for a Terragrunt unit. */
  #root: RootSource | undefined;
  #writesFiles = false;
  #isWhole = false;
  #madeAt = 0;
  #generated: { readonly template: string; readonly folder: string } | undefined;

  constructor(folder: string, top: string, leaveOut: string) {
    mkdirSync(folder);
    this.#realTop = realpathSync(top);
    this.#tree = new CopiedTree(folder, this.#realTop, leaveOut);
  }

  pathOf(path: string): string {
    return join(this.#tree.top, path);
  }

  /** An engine's text with the paths of the copy written as the repository's. */
  withoutPaths(text: string): string {
    return text.replaceAll(`${this.#tree.top}/`, "").replaceAll(this.#tree.top, ".");
  }

  /** A downloaded module's `path.cwd` and `abspath()` give paths of the copy. */
  withRealTop(json: string): string {
    const [inCopy = "", real = ""] = [this.#tree.top, this.#realTop].map((path) => path.replaceAll("\\", "/"));
    return json.replaceAll(inCopy, () => real);
  }

  /** For when it is not known where a plan writes. Terragrunt also writes in the units that this one depends on. */
  addEverything(): void {
    if (this.#isWhole) return;
    this.#tree.detachEverything();
    this.#isWhole = true;
    this.#madeAt = Date.now() + 1;
  }

  /** When the whole repository was copied. A file that is newer was written in the copy. */
  get madeAt(): number {
    return this.#madeAt;
  }

  addRoot(root: RootSource): void {
    this.#root = root;
    const { folder } = root.tree.module;
    const nodes = subtree(root.tree);
    const modules = nodes.filter(({ module }) => module.files.length > 0).map(({ module }) => module.folder);
    this.#tree.copy(folder, posix.join(folder, ".terraform"));
    for (const each of new Set(modules)) if (each !== folder) this.#tree.copy(each);
    const withAbsolutePaths = filesOf(nodes).filter(usesAbsolutePaths);
    if (withAbsolutePaths.length > 0)
      this.#paths = { ...this.#paths, results: { from: this.#tree.top, to: this.#realTop } };
    for (const file of withAbsolutePaths) this.#write(file);
  }

  /**
   * Keeps the archives that a plan writes within the copy. It is for after `init`, which downloads modules.
   *
   * @param load called only if some module may write a file, so that most plans need not wait for it
   */
  confineWrites(load: () => RootSources): void {
    if (!this.#root || !this.#mayWriteFiles(this.#root)) return;
    this.#writesFiles = true;
    const sources = load();
    const { tree } = sources.head;
    const written = filesWrittenBy(sources);
    const known = written.filter((path) => path !== undefined);
    const absolute = known.filter((path) => isAbsolute(path) && followed(path).startsWith(this.#realTop + sep));
    // Not joined, as `link/..` is not where `link` lies.
    const relative = known.filter((path) => !isAbsolute(path)).map((path) => `${tree.module.folder}/${path}`);
    for (const path of [...absolute, ...relative]) this.#tree.detach(path);
    if (known.length < written.length) this.addEverything();
    else if (absolute.length === 0) return;

    const starts = new Set([this.#realTop + sep, ...absolute.filter((path) => !path.startsWith(this.#realTop + sep))]);
    const writes = [...starts].map((from) => ({ from, to: this.#tree.inside(from) }));
    this.#paths = { ...this.#paths, writes };
    for (const node of subtree(tree)) {
      const paths = node.downloaded ? { results: undefined, writes } : this.#paths;
      for (const file of filesOf([node]).filter(mayWriteFiles)) this.#write(file, paths);
    }
  }

  #mayWriteFiles({ tree }: RootSource): boolean {
    if (filesOf(subtree(tree)).some(mayWriteFiles)) return true;
    if (missingCalls(tree).length === 0) return false;
    const engineFolder = this.pathOf(tree.module.folder);
    const sources = folderSources(engineFolder);
    const folders = new Set(installedModules(engineFolder).values());
    const paths = [...folders].flatMap((folder) =>
      sources.list(folder).flatMap(({ name }) => (isModuleFile(name) ? `${folder}/${name}` : [])),
    );
    return paths.flatMap((path) => sources.read(path) ?? []).some(mayWriteFiles);
  }

  /** A stack has copied a template to a folder, so an edit of the one has to reach the other. */
  addGenerated(template: string, folder: string): void {
    this.#generated = { template, folder };
  }

  write(path: string, text: string): void {
    this.#tree.write(path, text);
    const { template, folder } = this.#generated ?? {};
    if (template === undefined || folder === undefined || !isWithin(template, path)) return;
    this.#tree.write(posix.join(folder, posix.relative(`/${template}`, `/${path}`)), text);
  }

  /** Does some work with edits in place. Nothing if they cannot all be made. */
  async withEdits<Result>(edits: readonly Edit[], work: () => Promise<Result>): Promise<Result | undefined> {
    const files: [original: SourceFile, edited: SourceFile][] = [];
    for (const [path, ofFile] of editsByFile(edits)) {
      const real = resolve(this.#realTop, path);
      // Through a link, an edit would reach roots that know the file by another name.
      if (!existsSync(real) || realpathSync(real) !== real) return undefined;
      const original = decodeSource(path, readFileSync(real));
      const text = applyEdits(original.text, ofFile);
      if (text === undefined) return undefined;
      files.push([original, decodeSource(path, Buffer.from(text))]);
    }
    // An edit or another input may lead an archive to another path.
    if (this.#writesFiles) this.addEverything();
    try {
      for (const [, edited] of files) this.#write(edited);
      return await work();
    } finally {
      for (const [original] of files) this.#write(original);
    }
  }

  #write(file: SourceFile, paths = this.#paths): void {
    const isAsItIs = !paths.results && paths.writes.length === 0;
    this.write(file.path, isAsItIs ? file.text : withRealPaths(file, paths));
  }
}
