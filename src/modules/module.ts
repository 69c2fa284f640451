import { ParseError, type SourceFile } from "../hcl/source.ts";
import type { Attribute, Block, Body, Document, Expression } from "../hcl/syntax.ts";
import { argumentName, attributeOf, blocksOf, literalString } from "../hcl/walk.ts";
import { type Address, resourceId } from "./address.ts";
import { isOverrideFile, moduleFiles, parseModuleFile, type Tool } from "./files.ts";
import type { Sources } from "./sources.ts";

interface Declared<Kind extends string> {
  readonly kind: Kind;
  /** Unique in its module: `var.x`, `local.x`, `output.x`, `module.x`, `aws_vpc.x`, `data.aws_ami.x`. */
  readonly id: string;
  readonly name: string;
}

export interface Variable extends Declared<"variable"> {
  readonly syntax: Block;
  readonly type: Expression | undefined;
  readonly default: Expression | undefined;
  readonly nullable: boolean;
  readonly sensitive: boolean;
  readonly validations: readonly Expression[];
}

export interface Local extends Declared<"local"> {
  readonly syntax: Attribute;
  readonly value: Expression;
}

export interface Output extends Declared<"output"> {
  readonly syntax: Block;
  readonly value: Expression | undefined;
  readonly sensitive: boolean;
  readonly dependsOn: Attribute | undefined;
  readonly preconditions: readonly Expression[];
}

/** What resources and module calls share: they can have several instances, and can wait for others. */
export interface Repeatable {
  readonly syntax: Block;
  readonly count: Attribute | undefined;
  readonly forEach: Attribute | undefined;
  /** OpenTofu's, in a `lifecycle` block. It gives the block one instance or none. */
  readonly enabled: Attribute | undefined;
  readonly dependsOn: Attribute | undefined;
  /** What goes to the provider or the module: the block without its meta-arguments. */
  readonly arguments: Body;
}

export interface Resource extends Declared<"resource">, Repeatable {
  readonly mode: Address["mode"];
  readonly type: string;
  readonly lifecycle: Block | undefined;
  readonly preconditions: readonly Expression[];
  readonly provisioners: readonly Block[];
  /** A data source in a `check` block is read in every plan, and nothing outside can use it. */
  readonly inCheck: boolean;
}

export interface ModuleCall extends Declared<"module">, Repeatable {
  /** Nothing if it is computed. */
  readonly source: string | undefined;
}

export type Declaration = Variable | Local | Output | Resource | ModuleCall;

export const countOrForEach = ({ count, forEach }: Repeatable): Expression | undefined => (count ?? forEach)?.value;

export const isManaged = (declaration: Declaration | undefined): boolean =>
  declaration?.kind === "resource" && declaration.mode === "managed";

export interface ModuleFile {
  readonly source: SourceFile;
  readonly document: Document;
}

/** The files of one folder, with override files merged in. */
export interface Module {
  readonly folder: string;
  readonly files: readonly ModuleFile[];
  /** The files that could not be parsed. What they declare is missing. */
  readonly errors: readonly ParseError[];
  readonly declarations: ReadonlyMap<string, Declaration>;
  /** By id, such as `action.aws_lambda_invoke.x`. An action has no value, so it is not among the `declarations`. */
  readonly actions: ReadonlyMap<string, Resource>;
  /** The blocks that declare no value: `terraform`, `provider`, `moved`, `import`, `removed`, `check`, `action`. */
  readonly otherBlocks: readonly Block[];
  /** The type of its `backend` block, or "cloud". */
  readonly backend: string | undefined;
}

const RESOURCE_META = new Set([
  "count",
  "for_each",
  "depends_on",
  "provider",
  "lifecycle",
  "provisioner",
  "connection",
]);
const CALL_META = new Set(["count", "for_each", "depends_on", "providers", "source", "version", "lifecycle"]);
const MODES = new Map<string, Address["mode"]>([
  ["resource", "managed"],
  ["data", "data"],
  ["ephemeral", "ephemeral"],
]);

const conditionsOf = (body: Body | undefined, type: string): Expression[] =>
  (body ? blocksOf(body, type) : []).flatMap((block) => attributeOf(block, "condition")?.value ?? []);

/** A flag that is computed counts as set: for `sensitive` and for `nullable`, that is the safe side. */
function flagOf(block: Block, name: string): boolean | undefined {
  const value = attributeOf(block, name)?.value;
  return value && (value.kind !== "literal" || String(value.value) !== "false");
}

const repeatable = (syntax: Block, meta: ReadonlySet<string>): Repeatable => ({
  syntax,
  count: attributeOf(syntax, "count"),
  forEach: attributeOf(syntax, "for_each"),
  enabled: blocksOf(syntax, "lifecycle").flatMap((lifecycle) => attributeOf(lifecycle, "enabled") ?? [])[0],
  dependsOn: attributeOf(syntax, "depends_on"),
  arguments: {
    attributes: syntax.attributes.filter(({ name }) => !meta.has(name)),
    blocks: syntax.blocks.filter(({ type }) => !meta.has(type)),
  },
});

function declareResource(syntax: Block, mode: Address["mode"], inCheck: boolean): Resource {
  const [type = "", name = ""] = syntax.labels;
  const [lifecycle] = blocksOf(syntax, "lifecycle");
  // Spreading these fields would take as long as parsing the block.
  const { count, forEach, enabled, dependsOn, arguments: body } = repeatable(syntax, RESOURCE_META);
  return {
    kind: "resource",
    id: resourceId({ mode, type, name }),
    mode,
    type,
    name,
    syntax,
    count,
    forEach,
    enabled,
    dependsOn,
    arguments: body,
    lifecycle,
    preconditions: conditionsOf(lifecycle, "precondition"),
    provisioners: blocksOf(syntax, "provisioner"),
    inCheck,
  };
}

function declare(syntax: Block): Declaration | undefined {
  const [name = ""] = syntax.labels;
  const mode = MODES.get(syntax.type);
  if (mode) return declareResource(syntax, mode, false);
  const valueOf = (argument: string): Expression | undefined => attributeOf(syntax, argument)?.value;
  const sensitive = flagOf(syntax, "sensitive") === true || flagOf(syntax, "ephemeral") === true;
  switch (syntax.type) {
    case "variable":
      return {
        kind: "variable",
        id: `var.${name}`,
        name,
        syntax,
        type: valueOf("type"),
        default: valueOf("default"),
        nullable: flagOf(syntax, "nullable") ?? true,
        sensitive,
        validations: conditionsOf(syntax, "validation"),
      };
    case "output":
      return {
        kind: "output",
        id: `output.${name}`,
        name,
        syntax,
        value: valueOf("value"),
        sensitive,
        dependsOn: attributeOf(syntax, "depends_on"),
        preconditions: conditionsOf(syntax, "precondition"),
      };
    case "module":
      return {
        kind: "module",
        id: `module.${name}`,
        name,
        source: literalString(valueOf("source")),
        ...repeatable(syntax, CALL_META),
      };
    default:
      return undefined;
  }
}

/** The same declaration, written another way. */
export function redeclare(declaration: Declaration, syntax: Attribute | Block): Declaration {
  if ("blocks" in syntax) return declare(syntax) ?? declaration;
  return declaration.kind === "local" ? { ...declaration, syntax, value: syntax.value } : declaration;
}

/** An override replaces arguments by name and nested blocks by type, but merges into `lifecycle`. */
function override(original: Block, patch: Block): Block {
  const replaced = new Set(patch.blocks.map(argumentName));
  const [lifecycle] = blocksOf(original, "lifecycle");
  return {
    ...original,
    attributes: [...original.attributes.filter(({ name }) => !attributeOf(patch, name)), ...patch.attributes],
    blocks: [
      ...original.blocks.filter((block) => !replaced.has(argumentName(block))),
      ...patch.blocks.map((block) => (block.type === "lifecycle" && lifecycle ? override(lifecycle, block) : block)),
    ],
  };
}

/** The `backend` or `cloud` block that counts, among a module's `otherBlocks`. */
export function backendBlockOf(blocks: readonly Block[]): Block | undefined {
  const settings = blocks.flatMap((block) => (block.type === "terraform" ? block.blocks : []));
  return settings.findLast(({ type }) => type === "backend" || type === "cloud");
}

function backendOf(blocks: readonly Block[]): string | undefined {
  const backend = backendBlockOf(blocks);
  return backend && (backend.labels[0] ?? "cloud");
}

/** Returns the `action` blocks among `blocks`, with override files merged in. The `arguments` are those of `config`. */
function declareActions(blocks: readonly Block[]): Map<string, Resource> {
  const actions = new Map<string, Resource>();
  for (const block of blocks.filter(({ type }) => type === "action")) {
    const { id } = declareResource(block, "action", false);
    const overridden = isOverrideFile(block.file.path) ? actions.get(id) : undefined;
    const syntax = overridden ? override(overridden.syntax, block) : block;
    const [config = { attributes: [], blocks: [] }] = blocksOf(syntax, "config");
    actions.set(id, { ...declareResource(syntax, "action", false), arguments: config });
  }
  return actions;
}

export function loadModule(sources: Sources, folder: string, tool: Tool): Module {
  const paths = moduleFiles(sources, folder, tool);
  const files: ModuleFile[] = [];
  const errors: ParseError[] = [];
  for (const path of [...paths.filter((path) => !isOverrideFile(path)), ...paths.filter(isOverrideFile)]) {
    const source = sources.read(path);
    try {
      if (source) files.push({ source, document: parseModuleFile(source) });
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      errors.push(error);
    }
  }

  const declarations = new Map<string, Declaration>();
  const otherBlocks: Block[] = [];
  const add = (declaration: Declaration): void => void declarations.set(declaration.id, declaration);
  for (const block of files.flatMap(({ document }) => document.blocks)) {
    const declaration = declare(block);
    if (declaration) {
      const earlier = declarations.get(declaration.id);
      const overrides = earlier && earlier.kind !== "local" && isOverrideFile(block.file.path);
      add((overrides ? declare(override(earlier.syntax, block)) : undefined) ?? declaration);
    } else if (block.type === "locals") {
      for (const syntax of block.attributes) {
        add({ kind: "local", id: `local.${syntax.name}`, name: syntax.name, syntax, value: syntax.value });
      }
    } else {
      otherBlocks.push(block);
      if (block.type === "check") for (const data of blocksOf(block, "data")) add(declareResource(data, "data", true));
    }
  }
  const actions = declareActions(otherBlocks);
  return { folder, files, errors, declarations, actions, otherBlocks, backend: backendOf(otherBlocks) };
}

/** Loads each folder once, however many roots call it. */
export class ModuleLoader {
  readonly #loaded = new Map<string, Module>();

  constructor(
    readonly sources: Sources,
    readonly tool: Tool,
  ) {}

  load(folder: string): Module {
    const module = this.#loaded.get(folder) ?? loadModule(this.sources, folder, this.tool);
    this.#loaded.set(folder, module);
    return module;
  }
}
