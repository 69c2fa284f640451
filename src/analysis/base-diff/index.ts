import { posix } from "node:path";
import { evaluate } from "../../eval/expression.ts";
import { constantScope } from "../../eval/scope.ts";
import { isWithin } from "../../git/paths.ts";
import type { SourceFile } from "../../hcl/source.ts";
import type { Attribute, Block } from "../../hcl/syntax.ts";
import { type GraphNode, VAR_FILE_ASSIGNMENT } from "../../modules/graph-nodes.ts";
import type { Module } from "../../modules/module.ts";
import { type ModuleNode, subtree } from "../../modules/tree.ts";
import { code } from "../../report/finding.ts";
import type { RootSource, RootSources } from "../../roots/root-source.ts";
import { type DataFileDiff, diffFile } from "./file-diff.ts";
import { ModuleDiff } from "./module-diff.ts";
import type { Revertible, SourceEdit } from "./source-edit.ts";
import { SyntaxDiff } from "./syntax-diff.ts";

/** A module of the head, with what it was in the base. One that only the base calls is its own `head`. */
interface NodeDiff {
  readonly head: ModuleNode;
  /** Absent where only one side has the module, or where its old code is not at hand. */
  readonly diff: ModuleDiff | undefined;
  readonly children: ReadonlyMap<string, NodeDiff>;
}

const callName = (id: string): string => id.slice("module.".length);

const undivided = (node: ModuleNode): NodeDiff => ({
  head: node,
  diff: undefined,
  children: new Map([...node.children].map(([name, child]) => [name, undivided(child)])),
});

/**
 * A pull request as edits to one root, any of which can be taken back. Evaluating such a version shows what an edit
 * does to a value, with no further plan.
 */
export class BaseDiff {
  readonly #head: RootSource;
  readonly #base: RootSource;
  readonly #changed: ReadonlySet<string>;
  readonly #renames: ReadonlyMap<Module, ReadonlyMap<string, string>>;
  readonly #modules = new Map<Module, Map<Module, ModuleDiff>>();
  readonly #diffByPrefix = new Map<string, ModuleDiff>();
  readonly #otherCode = new Map<string, SourceEdit>();
  readonly #assignments = new Map<
    string,
    { edits: readonly SourceEdit[]; written: Revertible<(Attribute | Block)[]> }
  >();
  readonly #files = new Map<string, DataFileDiff>();
  readonly #root: NodeDiff;
  /** With no edit taken back, and with all of them. Both have the head's addresses. */
  readonly asHead: RootSource;
  readonly asBase: RootSource;

  /** @param renames for each module, the base's id of each declaration that has another in the head */
  constructor(
    { head, base = head, repository }: Pick<RootSources, "head" | "base" | "repository">,
    renames: ReadonlyMap<Module, ReadonlyMap<string, string>> = new Map(),
  ) {
    [this.#head, this.#base] = [head, base];
    this.#changed = new Set(repository?.changed);
    this.#renames = renames;
    this.#root = this.#compare(head.tree, base.tree);
    this.#compareAssignments();
    this.asHead = this.version(() => false);
    const reverted = this.version(() => true);
    const assembled = this.#revertAssembled(repository);
    this.asBase = { ...reverted, inputs: this.#revertUnitInputs(reverted.inputs), assembled };
  }

  editsAt({ node, owner, name }: Pick<GraphNode, "node" | "owner" | "name">): readonly SourceEdit[] {
    if (name === VAR_FILE_ASSIGNMENT) return this.#assignments.get(owner.slice("var.".length))?.edits ?? [];
    return this.#diffByPrefix.get(node.prefix)?.editsAt(owner, name) ?? [];
  }

  /** The edit that adds or removes a declaration of a module that both sides have. */
  wholeEditOf(node: ModuleNode, id: string): SourceEdit | undefined {
    return this.#diffByPrefix.get(node.prefix)?.wholeEditOf(id);
  }

  /** The edit of `source` or `version` that gives a module, or one around it, other code than the base had. */
  otherCodeIn(node: ModuleNode): SourceEdit | undefined {
    return this.#otherCode.get(node.prefix) ?? (node.parent && this.otherCodeIn(node.parent.node));
  }

  /** The edits of a file that is no Terraform source. */
  editsOfFile(path: string): readonly SourceEdit[] {
    return this.#fileDiff(path)?.edits ?? [];
  }

  /** The edits of all the changed files that any version has been asked for. */
  editsOfFilesRead(): SourceEdit[] {
    return [...this.#files.values()].flatMap(({ edits }) => edits);
  }

  changedFilesIn(folder: string): string[] {
    return [...this.#changed].filter((path) => isWithin(folder, path));
  }

  readonly version: Revertible<RootSource> = (isReverted) => {
    const { sources } = this.#head;
    const read = (path: string): SourceFile | undefined => {
      const file = this.#fileDiff(path);
      return file ? file.version(isReverted) : sources.read(path);
    };
    return {
      ...this.#inputs(isReverted),
      tree: this.#tree(this.#root, undefined, isReverted, new Map()),
      sources: { read, list: (folder) => sources.list(folder) },
    };
  };

  /** Also where the pull request moves the root, and its files keep their names. */
  readonly #headFileOf = ({ path }: SourceFile): SourceFile | undefined => {
    const [from, to] = [this.#base.tree.module.folder, this.#head.tree.module.folder];
    return this.#head.sources.read(
      isWithin(from, path) ? posix.join(to, posix.relative(`/${from}`, `/${path}`)) : path,
    );
  };

  #fileDiff(path: string): DataFileDiff | undefined {
    if (!this.#changed.has(path)) return undefined;
    const diff = this.#files.get(path) ?? diffFile(path, this.#head.sources.read(path), this.#base.sources.read(path));
    this.#files.set(path, diff);
    return diff;
  }

  #moduleDiff(head: Module, base: Module): ModuleDiff {
    const known = this.#modules.get(head) ?? new Map<Module, ModuleDiff>();
    const renames = [...(this.#renames.get(head) ?? [])].filter(([id]) => !base.declarations.has(id));
    const diff = known.get(base) ?? new ModuleDiff(head, base, new Map(renames), this.#headFileOf);
    this.#modules.set(head, known.set(base, diff));
    return diff;
  }

  #compare(head: ModuleNode, base: ModuleNode): NodeDiff {
    const diff = this.#moduleDiff(head.module, base.module);
    this.#diffByPrefix.set(head.prefix, diff);
    const children = new Map([...base.children].map(([name, child]) => [name, undivided(child)]));
    for (const [name, child] of head.children) {
      const id = `module.${name}`;
      const old = base.children.get(callName(diff.formerIds.get(id) ?? id));
      const [sourceEdit] = [...diff.editsAt(id, "version"), ...diff.editsAt(id, "source")];
      // A folder that is only renamed is the same module, and one that the base had too is another.
      const isOtherCode =
        sourceEdit &&
        (!old || old.downloaded || child.downloaded || this.#base.sources.list(child.module.folder).length > 0);
      if (isOtherCode) this.#otherCode.set(child.prefix, sourceEdit);
      children.set(name, old && !isOtherCode && !child.downloaded ? this.#compare(child, old) : undivided(child));
    }
    return { head, diff, children };
  }

  #compareAssignments(): void {
    const [head, base] = [this.#head, this.#base];
    for (const name of new Set([...head.inputs.keys(), ...base.inputs.keys()])) {
      const [now, old] = [head, base].map(({ assignments }) => assignments?.get(name));
      // What comes from outside the repository is the same for both sides.
      if (typeof now === "string" || typeof old === "string" || head.inputs.get(name)?.secret) continue;
      const diff = new SyntaxDiff(code(`var.${name}`), this.#headFileOf);
      // If the head's line is in a file that is not edited, it counts because the base's line is gone.
      const isUncovered = now && old && now.file.path !== old.file.path && !this.#changed.has(now.file.path);
      const written = diff.argument(now && !isUncovered ? [now] : [], old ? [old] : [], "whole");
      if (diff.edits.length > 0) this.#assignments.set(name, { edits: diff.edits, written });
    }
  }

  /** Returns the `assembled` form of a Terragrunt unit's base, under the addresses of the head. */
  #revertAssembled(repository: RootSources["repository"]): RootSource | undefined {
    const [head, base] = [this.#head.assembled, this.#base.assembled];
    if (!head || !base) return undefined;
    const renamesByDirectory = new Map([...this.#renames].map(([{ folder }, ids]) => [folder, ids]));
    const renames = new Map(
      subtree(head.tree).map(({ module }) => [
        module,
        renamesByDirectory.get(module.folder) ?? new Map<string, string>(),
      ]),
    );
    const { asBase } = new BaseDiff({ head, base, repository }, renames);
    const getTrackedStatus = (path: string): boolean | undefined =>
      head.getTrackedStatus?.(path) === false ? false : base.getTrackedStatus?.(path);
    return { ...asBase, getTrackedStatus };
  }

  /** The inputs of a Terragrunt unit are strings with no syntax to compare, so no edit reverts them. */
  #revertUnitInputs(inputs: RootSource["inputs"]): RootSource["inputs"] {
    const [head, base] = [this.#head, this.#base];
    const reverted = new Map(inputs);
    for (const name of new Set([...head.inputs.keys(), ...base.inputs.keys()])) {
      if (![head, base].some(({ assignments }) => typeof assignments?.get(name) === "string")) continue;
      const value = base.inputs.get(name);
      if (value) reverted.set(name, value);
      else reverted.delete(name);
    }
    return reverted;
  }

  #inputs(isReverted: (edit: SourceEdit) => boolean): Pick<RootSource, "inputs" | "assignments"> {
    const [inputs, assignments] = [new Map(this.#head.inputs), new Map(this.#head.assignments)];
    for (const [name, { edits, written }] of this.#assignments) {
      if (!edits.some(isReverted)) continue;
      const [assignment] = written(isReverted);
      if (assignment && "value" in assignment) {
        assignments.set(name, assignment);
        inputs.set(name, evaluate(assignment.value, constantScope()));
      } else for (const each of [inputs, assignments]) each.delete(name);
    }
    return { inputs, assignments };
  }

  #tree(
    { head, diff, children: below }: NodeDiff,
    parent: ModuleNode["parent"],
    isReverted: (edit: SourceEdit) => boolean,
    modules: Map<ModuleDiff, Module>,
  ): ModuleNode {
    const module = diff ? (modules.get(diff) ?? diff.version(isReverted)) : head.module;
    if (diff) modules.set(diff, module);
    const children = new Map<string, ModuleNode>();
    const node = { ...head, module, prefix: parent ? `${parent.node.prefix}${parent.call.id}.` : "", parent, children };
    for (const [name, child] of below) {
      const call = module.declarations.get(`module.${name}`);
      if (call?.kind === "module") children.set(name, this.#tree(child, { node, call }, isReverted, modules));
    }
    return node;
  }
}
