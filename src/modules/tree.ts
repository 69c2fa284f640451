import { posix } from "node:path";
import { ParseError, type Range } from "../hcl/source.ts";
import type { Expression } from "../hcl/syntax.ts";
import { attributeOf } from "../hcl/walk.ts";
import { type Address, type ModuleStep, resourceId } from "./address.ts";
import type { Declaration, Module, ModuleCall, ModuleLoader, Resource, Variable } from "./module.ts";

export const MAX_MODULE_DEPTH = 32;
const MAX_MODULE_CALLS = 20_000;

/** A module at one place in a root's tree of calls. A module that is called twice has two. */
export interface ModuleNode {
  readonly module: Module;
  /** As its caller names it, which differs from the module's own folder if a loader follows links. */
  readonly folder: string;
  /** "" for the root, `module.a.module.b.` below it. */
  readonly prefix: string;
  readonly parent: { readonly node: ModuleNode; readonly call: ModuleCall } | undefined;
  /** By the name of the call. A module that is not installed has no entry. */
  readonly children: ReadonlyMap<string, ModuleNode>;
  /** It came from a registry or another repository, or is called by one that did: the user cannot edit it. */
  readonly downloaded: boolean;
}

/** A declaration at one place in the tree. */
export interface Located<Kind extends Declaration = Declaration> {
  readonly node: ModuleNode;
  readonly declaration: Kind;
}

/** Where `init` put a downloaded module, by its names from the root (`a.b`), and the loader that can read it. */
export interface InstalledModules {
  readonly folders: ReadonlyMap<string, string>;
  readonly loader: ModuleLoader;
}

export const isLocalSource = (source: string): boolean => /^\.\.?[/\\]/.test(source);

/** Works out a `source` that is not spelled out. Gives nothing if it cannot. */
export type SourceEvaluator = (caller: ModuleNode, source: Expression, call: ModuleCall) => string | undefined;

interface CalledFolder {
  readonly folder: string;
  readonly isLocal: boolean;
}

function calledFolder(
  caller: Module,
  source: string | undefined,
  installed: string | undefined,
): CalledFolder | undefined {
  if (source !== undefined && isLocalSource(source))
    return { folder: posix.join(caller.folder, source.replaceAll("\\", "/"), "."), isLocal: true };
  if (installed === undefined) return undefined;
  // `init` also records where it found a local module, which tells a source that could not be worked out.
  return { folder: installed, isLocal: source === undefined && !/(^|\/)\.terraform\//.test(installed) };
}

export const callsOf = (module: Module): ModuleCall[] =>
  [...module.declarations.values()].filter((declaration) => declaration.kind === "module");

/** Throws a `ParseError` when calls form a cycle, or go past the limits above. */
export function loadTree(
  loader: ModuleLoader,
  rootFolder: string,
  installed?: InstalledModules,
  evaluateSource?: SourceEvaluator,
): ModuleNode {
  const sourceOf = (node: ModuleNode, call: ModuleCall): string | undefined => {
    const expression = attributeOf(call.syntax, "source")?.value;
    return call.source ?? (expression && evaluateSource?.(node, expression, call));
  };

  let size = 0;
  const loadCalls = (node: ModuleNode, children: Map<string, ModuleNode>, names: readonly string[]): void => {
    for (const call of callsOf(node.module)) {
      const path = [...names, call.name];
      const called = calledFolder(node.module, sourceOf(node, call), installed?.folders.get(path.join(".")));
      if (!called) continue;
      const { folder } = called;
      const excess = findExcess(node, folder, ++size);
      if (excess) throw new ParseError(excess, call.syntax, "limit");
      const downloaded = node.downloaded || !called.isLocal;
      const module = (downloaded && installed ? installed.loader : loader).load(folder);
      const below = new Map<string, ModuleNode>();
      const prefix = `${node.prefix}${call.id}.`;
      const child = { module, folder, prefix, parent: { node, call }, children: below, downloaded };
      // The child is in the tree before its own calls are loaded, as their sources may use its variables.
      children.set(call.name, child);
      loadCalls(child, below, path);
    }
  };

  const children = new Map<string, ModuleNode>();
  const module = loader.load(rootFolder);
  const root = { module, folder: rootFolder, prefix: "", parent: undefined, children, downloaded: false };
  loadCalls(root, children, []);
  return root;
}

function findExcess(caller: ModuleNode, folder: string, size: number): string | undefined {
  const callers = ancestry(caller);
  if (callers.some(({ module }) => module.folder === folder)) return "This module calls itself. Break the cycle.";
  if (callers.length > MAX_MODULE_DEPTH) return `Module calls nest more than ${MAX_MODULE_DEPTH} deep. Flatten them.`;
  return size > MAX_MODULE_CALLS ? `This root makes more than ${MAX_MODULE_CALLS} module calls. Split it.` : undefined;
}

/** The root first, the node itself last. */
export const ancestry = (node: ModuleNode): ModuleNode[] =>
  node.parent ? [...ancestry(node.parent.node), node] : [node];

/** A node and all that it calls, callers first. */
export const subtree = (node: ModuleNode): ModuleNode[] => [node, ...[...node.children.values()].flatMap(subtree)];

export const declarationsIn = (root: ModuleNode): Located[] =>
  subtree(root).flatMap((node) => [...node.module.declarations.values()].map((declaration) => ({ node, declaration })));

export const nodeAt = (root: ModuleNode, steps: readonly Pick<ModuleStep, "name">[]): ModuleNode | undefined =>
  steps.reduce<ModuleNode | undefined>((node, { name }) => node?.children.get(name), root);

/** The block of an instance, if a tree has it. */
export function resourceIn(root: ModuleNode, address: Address): Located<Resource> | undefined {
  const node = nodeAt(root, address.module);
  const declaration = node?.module.declarations.get(resourceId(address));
  return node && declaration?.kind === "resource" ? { node, declaration } : undefined;
}

/** Returns the `action` block of `address`, or `undefined` if the tree under `root` lacks it. */
export function findAction(root: ModuleNode, address: Address): Located<Resource> | undefined {
  const node = nodeAt(root, address.module);
  const declaration = node?.module.actions.get(resourceId(address));
  return node && declaration && { node, declaration };
}

export const listActions = (root: ModuleNode): Located<Resource>[] =>
  subtree(root).flatMap((node) => [...node.module.actions.values()].map((declaration) => ({ node, declaration })));

/** Unique in a root, and for a resource the same as its `blockAddress`. */
export const addressOf = ({ node, declaration }: Located): string => node.prefix + declaration.id;

/** Whether a declaration is a variable of the root module, whose value comes from outside the configuration. */
export const isRootVariable = <Item extends Located>(located: Item): located is Item & Located<Variable> =>
  located.declaration.kind === "variable" && !located.node.parent;

/** Where to report something: at itself, or for a downloaded module at the call that the user owns. */
export const ownedRange = (node: ModuleNode, range: Range): Range =>
  node.downloaded && node.parent ? ownedRange(node.parent.node, node.parent.call.syntax) : range;

/** The addresses of the module calls whose source is not installed. */
export const missingCalls = (root: ModuleNode): string[] =>
  subtree(root).flatMap(({ module, children, prefix }) =>
    callsOf(module).flatMap(({ name, id }) => (children.has(name) ? [] : [prefix + id])),
  );
