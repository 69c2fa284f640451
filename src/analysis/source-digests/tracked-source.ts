// Removes from a root module's source everything that the repository does not contain.
import type { Value } from "../../eval/value.ts";
import type { Attribute, Block, Expression } from "../../hcl/syntax.ts";
import { walk } from "../../hcl/walk.ts";
import { type Declaration, type Module, redeclare, type Resource } from "../../modules/module.ts";
import { referencesIn } from "../../modules/references.ts";
import type { Sources } from "../../modules/sources.ts";
import type { ModuleNode } from "../../modules/tree.ts";

/** The part of a root module that may contribute to a digest. */
export interface TrackedSource {
  readonly tree: ModuleNode;
  readonly inputs: ReadonlyMap<string, Value>;
  readonly sources: Sources;
  /** Evaluates `fileset(path, pattern)`. Returns `undefined` if the result is unknown. */
  readonly findFileSet: (path: Value, pattern: Value) => Value | undefined;
}

type FileFilter = (path: string) => boolean;

/** Replaces the value of `attribute` with a call that has its references as arguments, and none of its literals. */
function maskAttribute(attribute: Attribute): Attribute {
  const { file, start, end, value } = attribute;
  const args: Expression[] = referencesIn(value).map(({ subject }) => subject);
  walk(value, (node) => {
    if (node.kind === "name" && node.name === "each") args.push(node);
  });
  return { ...attribute, value: { kind: "call", file, start, end, name: "untracked", args, expandsLast: false } };
}

function maskBlock(block: Block, isIncluded: FileFilter): Block {
  const isKept = ({ name, file }: Attribute): boolean =>
    isIncluded(file.path) || (block.type === "dynamic" && name === "iterator");
  return {
    ...block,
    attributes: block.attributes.map((attribute) => (isKept(attribute) ? attribute : maskAttribute(attribute))),
    blocks: block.blocks.map((nested) => maskBlock(nested, isIncluded)),
  };
}

function maskModule(module: Module, isIncluded: FileFilter): Module {
  if (module.files.every(({ source }) => isIncluded(source.path))) return module;
  const maskDeclaration = (declaration: Declaration): Declaration => {
    const { syntax } = declaration;
    if ("blocks" in syntax) return redeclare(declaration, maskBlock(syntax, isIncluded));
    return isIncluded(syntax.file.path) ? declaration : redeclare(declaration, maskAttribute(syntax));
  };
  const isTrackedAction = ({ syntax, arguments: config }: Resource): boolean =>
    [syntax, ...syntax.attributes, ...config.attributes, ...config.blocks].every(({ file }) => isIncluded(file.path));
  return {
    ...module,
    declarations: new Map([...module.declarations].map(([id, declaration]) => [id, maskDeclaration(declaration)])),
    actions: new Map([...module.actions].filter(([, action]) => isTrackedAction(action))),
    otherBlocks: module.otherBlocks.filter(({ file }) => isIncluded(file.path)),
  };
}

/**
 * Returns a copy of `tree` without the literals of the files that `isIncluded` rejects, and without the modules whose
 * addresses are in `excludedModules`. A downloaded module is kept, because a tracked `source` selects its code.
 */
export function maskTree(tree: ModuleNode, isIncluded: FileFilter, excludedModules: ReadonlySet<string>): ModuleNode {
  const maskedModules = new Map<Module, Module>();
  const maskNode = (node: ModuleNode, parent: ModuleNode["parent"]): ModuleNode => {
    const module =
      maskedModules.get(node.module) ?? (node.downloaded ? node.module : maskModule(node.module, isIncluded));
    maskedModules.set(node.module, module);
    const children = new Map<string, ModuleNode>();
    const masked = { ...node, module, parent, children };
    for (const [name, child] of node.children) {
      const call = module.declarations.get(`module.${name}`);
      if (call?.kind !== "module" || excludedModules.has(node.prefix + call.id)) continue;
      children.set(name, maskNode(child, { node: masked, call }));
    }
    return masked;
  };
  return maskNode(tree, undefined);
}
