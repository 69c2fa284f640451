// Decides which files contribute to a digest, and records the omitted ones so that `verify` omits the same.
import { set } from "../../eval/equality.ts";
import { stringsIn, toJson } from "../../eval/json.ts";
import { NULL, string, STRING, type Value } from "../../eval/value.ts";
import { isAbsolute, joinPath, leavesTop } from "../../git/paths.ts";
import { spell } from "../../hcl/spelling.ts";
import { attributeOf } from "../../hcl/walk.ts";
import type { Sources } from "../../modules/sources.ts";
import { type ModuleNode, subtree } from "../../modules/tree.ts";
import type { DigestScope, PartialFileSet } from "../../report/report.ts";
import type { RootSources } from "../../roots/root-source.ts";
import { standInsFor } from "../stand-ins.ts";
import { createSymbol } from "./symbols.ts";

/** Returns the directory of the downloaded module package that contains `path`, or `undefined` if there is none. */
const findPackageDirectory = (path: string): string | undefined =>
  /^(?:.*\/)?\.terraform\/modules\/[^/]+/.exec(path)?.[0];

/** The files that the source reads from downloaded modules. Anyone can put a file there, so none of them is read. */
export class DownloadedFiles {
  /** The `source` and `version` of each module package, by its directory. */
  readonly #packages = new Map<string, Value>();

  constructor(private readonly tree: ModuleNode) {
    for (const { module, parent } of subtree(tree)) {
      const directory = findPackageDirectory(module.folder);
      if (!parent || directory === undefined || directory === findPackageDirectory(parent.node.module.folder)) continue;
      const expressions = ["source", "version"].map((name) => attributeOf(parent.call.syntax, name)?.value);
      const operands = expressions.map((expression) => (expression ? string(spell(expression)) : NULL));
      this.#packages.set(directory, createSymbol("package", operands));
    }
  }

  /** Returns the symbol for the content at `path`, or `undefined` if `path` is not in a downloaded module. */
  findSymbol(path: Value): Value | undefined {
    if (path.kind !== "string") return undefined;
    const repositoryPath = joinPath(this.tree.module.folder, path.value);
    const directory = findPackageDirectory(repositoryPath);
    if (directory === undefined) return undefined;
    return createSymbol("downloaded", [string(repositoryPath), this.#packages.get(directory) ?? NULL]);
  }
}

/** The files of a root module that may contribute to a digest. */
export class SourceFiles {
  readonly sources: Sources;
  readonly #excludedFiles: Set<string>;
  readonly #partialFileSets: Map<string, readonly string[]>;
  readonly #fileSetCache = new Map<string, Value | undefined>();

  /** @param isReviewed true if `scope` is from a stored report. That scope, and not git, then decides. */
  constructor(
    private readonly root: RootSources,
    scope: DigestScope,
    private readonly isReviewed: boolean,
  ) {
    this.#excludedFiles = new Set(scope.excludedFiles);
    this.#partialFileSets = new Map(scope.partialFileSets?.map(({ pattern, files }) => [pattern, files]));
    this.sources = {
      // A listing must go through `findFileSet`, which records what it omits.
      list: () => [],
      read: (path) => {
        const file = findPackageDirectory(path) === undefined ? root.head.sources.read(path) : undefined;
        return file && this.includeFile(path) ? file : undefined;
      },
    };
  }

  /** Returns true if the file at `path` may contribute to a digest. Otherwise records it as excluded. */
  includeFile(path: string): boolean {
    if (!this.isReviewed && !this.#isTracked(path)) this.#excludedFiles.add(path);
    return !this.#excludedFiles.has(path);
  }

  /** Evaluates `fileset(path, pattern)` without the untracked files. Returns `undefined` if it cannot. */
  findFileSet(path: Value, pattern: Value): Value | undefined {
    if (path.kind !== "string" || pattern.kind !== "string" || isAbsolute(path.value)) return undefined;
    const directory = joinPath(this.root.head.tree.module.folder, path.value);
    if (leavesTop(directory) || findPackageDirectory(directory) !== undefined) return undefined;
    const fullPattern = `${directory}/${pattern.value}`;
    const cacheKey = JSON.stringify([directory, pattern.value]);
    if (!this.#fileSetCache.has(cacheKey)) {
      const matches = standInsFor(this.root.head)?.("fileset", [path, pattern]);
      const names = matches && this.#filterMatches(directory, fullPattern, stringsIn(toJson(matches)));
      const items = names?.map((name) => string(name));
      this.#fileSetCache.set(cacheKey, items && set(STRING, items));
    }
    return this.#fileSetCache.get(cacheKey);
  }

  listExcludedFiles(): string[] {
    return [...this.#excludedFiles].sort();
  }

  listPartialFileSets(): PartialFileSet[] {
    return [...this.#partialFileSets].map(([pattern, files]) => ({ pattern, files }));
  }

  #isTracked(path: string): boolean {
    return !this.#excludedFiles.has(path) && this.root.repository?.isTracked(path) === true;
  }

  /** The name of an untracked file may be a secret, so the scope records the tracked matches instead. */
  #filterMatches(directory: string, fullPattern: string, names: readonly string[]): readonly string[] {
    const recordedFiles = this.#partialFileSets.get(fullPattern);
    if (this.isReviewed && !recordedFiles) return names;
    const recorded = new Set(recordedFiles);
    const included = names.filter((name) => {
      const path = joinPath(directory, name);
      return recorded.has(path) || this.#isTracked(path);
    });
    if (!this.isReviewed && included.length < names.length)
      this.#partialFileSets.set(fullPattern, included.map((name) => joinPath(directory, name)).sort());
    return included;
  }
}
