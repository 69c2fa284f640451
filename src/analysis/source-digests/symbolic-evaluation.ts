import { Evaluation, type ModuleInstance } from "../../eval/evaluation.ts";
import { evaluate } from "../../eval/expression.ts";
import { entriesOf, keyAndValue } from "../../eval/iterate.ts";
import { bind, Budget, MAX_STEPS, type Scope } from "../../eval/scope.ts";
import {
  isMapping,
  isSequence,
  isWhollyKnown,
  NULL,
  object,
  string,
  tuple,
  UNKNOWN,
  type Value,
} from "../../eval/value.ts";
import { isAbsolute, joinPath, leavesTop } from "../../git/paths.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Block, Body } from "../../hcl/syntax.ts";
import { argumentName, argumentsWritten, attributeOf, blocksOf, walk } from "../../hcl/walk.ts";
import { formatKey, type InstanceKey, type ModuleStep } from "../../modules/address.ts";
import type { ModuleCall, Resource, Variable } from "../../modules/module.ts";
import { iteratorOf } from "../../modules/references.ts";
import { DERIVED_ATTRIBUTES, FILE_READS } from "../../providers/index.ts";
import { AbsolutePaths } from "./absolute-paths.ts";
import { DownloadedFiles } from "./source-files.ts";
import { SymbolicExpressions, UNTRACKED_KEY } from "./symbolic-expressions.ts";
import { createSymbol, SymbolTable } from "./symbols.ts";
import type { TrackedSource } from "./tracked-source.ts";

/** A symbolic expression takes more stack frames than a plain one, so the usual depth would overflow the stack. */
const MAX_SYMBOLIC_DEPTH = 300;

/** One instance of a resource, a data source or an action. Its keys are in the repository, or are `UNTRACKED_KEY`. */
export interface BlockInstance {
  readonly module: ModuleInstance;
  readonly resource: Resource;
  readonly key: InstanceKey;
}

const formatInstance = ({ module, resource, key }: BlockInstance): string =>
  module.prefix + resource.id + formatKey(key);

/** Serializes the defaults that Terraform inserts into a value for `variable`. Returns "" if there are none. */
function serializeDefaults({ type, nullable, default: fallback }: Variable): string {
  const defaults = !nullable && fallback ? [spell(fallback)] : [];
  if (type) {
    walk(type, (node) => {
      if (node.kind === "call" && node.name === "optional" && node.args[1]) defaults.push(spell(node.args[1]));
    });
  }
  return defaults.join();
}

/** Evaluates a `TrackedSource` with no plan and no state. Each declaration and each argument is evaluated once. */
export class SymbolicEvaluation {
  readonly symbols = new SymbolTable();
  readonly #evaluation: Evaluation;
  readonly #paths: AbsolutePaths;
  readonly #downloadedFiles: DownloadedFiles;
  readonly #variableCache = new Map<string, Value>();
  readonly #expressions = new Map<ModuleInstance, SymbolicExpressions>();
  readonly #argumentCache = new Map<string, Value | undefined>();
  readonly #instanceCache = new Map<string, Value>();
  readonly #keyCache = new WeakMap<object, ReadonlySet<InstanceKey>>();

  constructor(
    private readonly source: TrackedSource,
    workspace: string | undefined,
  ) {
    this.#paths = new AbsolutePaths(source.tree.module.folder);
    this.#downloadedFiles = new DownloadedFiles(source.tree);
    this.#evaluation = new Evaluation(
      source.tree,
      {
        inputs: source.inputs,
        sources: source.sources,
        workspace,
        // A digest must not depend on the engine's version, which a JSON plan does not have.
        shortCircuits: true,
        standIn: (name, [path = NULL, pattern = NULL]) =>
          name === "fileset" ? source.findFileSet(path, pattern) : undefined,
        valueOf: ({ address, resource }) => {
          const module = this.#evaluation.moduleAt(address.module);
          return module ? this.#getInstanceSymbol({ module, resource, key: address.key }) : UNKNOWN;
        },
        intercept: (node, scope, module) => this.#getExpressions(module).evaluate(node, scope),
      },
      new Budget(MAX_STEPS, MAX_SYMBOLIC_DEPTH),
    );
  }

  get root(): ModuleInstance {
    return this.#evaluation.root;
  }

  /** Restores the evaluation limit, so that it applies to each digest and not to their sum. */
  resetBudget(): void {
    this.#evaluation.budget.left = MAX_STEPS;
  }

  /** Returns the module instance at `steps`, with each key that the repository does not determine replaced. */
  findModule(steps: readonly ModuleStep[]): ModuleInstance | undefined {
    let module: ModuleInstance | undefined = this.root;
    for (const { name, key } of steps) {
      const call: ModuleCall | undefined = module?.node.children.get(name)?.parent?.call;
      module = module && call && module.child(name, this.maskKey(module, call, key));
    }
    return module;
  }

  /** Returns `key` if the repository alone gives `block` an instance with that key, else `UNTRACKED_KEY`. */
  maskKey(module: ModuleInstance, block: Resource | ModuleCall, key: InstanceKey): InstanceKey {
    if (key === undefined) return undefined;
    const expansion = this.#evaluation.expansion(module, block).value;
    const keys = this.#keyCache.get(expansion) ?? new Set(expansion.repetitions?.map((repetition) => repetition.key));
    this.#keyCache.set(expansion, keys);
    return keys.has(key) ? key : UNTRACKED_KEY;
  }

  createModuleScope(module: ModuleInstance): Scope {
    return this.#evaluation.scope(module);
  }

  createInstanceScope({ module, resource, key }: BlockInstance): Scope {
    return this.#evaluation.scope(module, this.#evaluation.repetitionOf(module, resource, key).bindings);
  }

  /** Returns the argument or the nested blocks `name` of `instance`, or `undefined` if the source does not set it. */
  findArgument(instance: BlockInstance, name: string): Value | undefined {
    const cacheKey = `${formatInstance(instance)} ${name}`;
    if (!this.#argumentCache.has(cacheKey)) {
      const value = this.findBodyMember(instance.resource.arguments, name, this.createInstanceScope(instance));
      this.#argumentCache.set(cacheKey, value);
    }
    return this.#argumentCache.get(cacheKey);
  }

  /** Like `findArgument`, but also for an attribute that the provider derives from another argument. */
  #findAttribute(instance: BlockInstance, name: string): Value | undefined {
    const derived = DERIVED_ATTRIBUTES.get(instance.resource.type);
    return this.findArgument(instance, derived?.attribute === name ? derived.argument : name);
  }

  findBodyMember(body: Body, name: string, scope: Scope): Value | undefined {
    const attribute = attributeOf(body, name);
    if (attribute) return evaluate(attribute.value, scope);
    const blocks = body.blocks.filter((block) => argumentName(block) === name);
    return blocks.length > 0 ? tuple(blocks.flatMap((block) => this.#expandBlock(block, scope))) : undefined;
  }

  evaluateBody(body: Body, scope: Scope): Value {
    const names = new Set(argumentsWritten(body).map(argumentName));
    return object(new Map([...names].map((name) => [name, this.findBodyMember(body, name, scope) ?? NULL])));
  }

  #expandBlock(block: Block, scope: Scope): Value[] {
    const forEach = attributeOf(block, "for_each");
    const [content] = blocksOf(block, "content");
    if (block.type !== "dynamic" || !forEach || !content) return [this.evaluateBody(block, scope)];
    const collection = evaluate(forEach.value, scope);
    const entries = entriesOf(collection);
    const iterators = Array.isArray(entries)
      ? entries.map(({ key, value }) => keyAndValue(key, value))
      : [createSymbol("iterator", [collection])];
    return iterators.map((iterator) => this.evaluateBody(content, bind(scope, iteratorOf(block), iterator)));
  }

  #getExpressions(module: ModuleInstance): SymbolicExpressions {
    const expressions =
      this.#expressions.get(module) ??
      new SymbolicExpressions(this.symbols, this.#paths, this.#downloadedFiles, (id, output) =>
        this.#resolveReference(module, id, output),
      );
    this.#expressions.set(module, expressions);
    return expressions;
  }

  #resolveReference(module: ModuleInstance, id: string, output: string | undefined): Value {
    const declaration = module.node.module.declarations.get(id);
    if (declaration?.kind === "resource" || declaration?.kind === "module") {
      const { repetitions, argumentValue = NULL } = this.#evaluation.expansion(module, declaration).value;
      if (!repetitions) {
        const isRepeated = (declaration.count ?? declaration.forEach) !== undefined;
        const instance = this.#evaluateAnyInstance(module, declaration, isRepeated ? UNTRACKED_KEY : undefined, output);
        return isRepeated ? this.symbols.createCollection(argumentValue, instance) : instance;
      }
    }
    const value = this.#evaluation.resolve(module, id, output);
    if (value.kind === "unknown" && value.origins.length === 0) return createSymbol(id);
    if (declaration?.kind !== "variable") return value;
    const cacheKey = module.prefix + id;
    const variable = this.#variableCache.get(cacheKey) ?? this.#addDefaults(value, serializeDefaults(declaration));
    this.#variableCache.set(cacheKey, variable);
    return variable;
  }

  /** Makes each unknown part of `value` depend on `defaults`. The type conversion has applied them to the rest. */
  #addDefaults(value: Value, defaults: string): Value {
    if (defaults === "" || isWhollyKnown(value)) return value;
    if (isSequence(value)) return { ...value, items: value.items.map((item) => this.#addDefaults(item, defaults)) };
    if (isMapping(value)) {
      const entries = [...value.entries].map(([key, item]) => [key, this.#addDefaults(item, defaults)] as const);
      return { ...value, entries: new Map(entries) };
    }
    return this.#paths.register(
      this.symbols.createUnion(`defaults ${defaults}`, [value]),
      this.#paths.substitute(value),
    );
  }

  /** Returns the value that represents every instance of `block`, whose instances the repository does not determine. */
  #evaluateAnyInstance(
    module: ModuleInstance,
    block: Resource | ModuleCall,
    key: InstanceKey,
    output: string | undefined,
  ): Value {
    if (block.kind === "resource") return this.#getInstanceSymbol({ module, resource: block, key });
    const child = module.child(block.name, key);
    if (!child) return createSymbol(block.id);
    const { declarations } = child.node.module;
    const selected = output === undefined ? undefined : declarations.get(`output.${output}`);
    const outputs = (selected ? [selected] : [...declarations.values()]).filter((item) => item.kind === "output");
    return object(new Map(outputs.map((item) => [item.name, this.#evaluation.named(child, item).value])));
  }

  #getInstanceSymbol(instance: BlockInstance): Value {
    const address = formatInstance(instance);
    const symbol = this.#instanceCache.get(address) ?? this.#createInstanceSymbol(instance);
    this.#instanceCache.set(address, symbol);
    return symbol;
  }

  /**
   * The result of a data source depends on all of its arguments. An attribute of a managed resource depends only on
   * the argument of that name: an edit of any other argument is a change of its own, which `verify` compares.
   */
  #createInstanceSymbol(instance: BlockInstance): Value {
    const { resource } = instance;
    const address = formatInstance(instance);
    const files = (FILE_READS.get(resource.type) ?? []).map((name) =>
      this.#readFiles(this.#paths.toRelative(this.findArgument(instance, name) ?? NULL)),
    );
    if (resource.mode === "managed") {
      return this.symbols.createObject(address, files, (name) =>
        this.symbols.createUnion(address, [this.#findAttribute(instance, name) ?? NULL, ...files]),
      );
    }
    const provider = attributeOf(resource.syntax, "provider");
    const body = this.evaluateBody(resource.arguments, this.createInstanceScope(instance));
    const label = `${address} ${provider ? spell(provider.value) : ""}`;
    if (files.length === 0) return createSymbol(label, [body]);
    // A checksum of files does not depend on the checkout directory, so only a copy of an argument can be volatile.
    const result = createSymbol(label, [body, ...files], false);
    return this.symbols.createObject(label, [result], (name) =>
      createSymbol(label, [result, this.symbols.findMember(body, name) ?? NULL]),
    );
  }

  /** Returns the content of the tracked file at `path`, or of each tracked file in that directory. */
  #readFiles(path: Value): Value {
    if (path.kind !== "string" || isAbsolute(path.value)) return NULL;
    const downloadedFile = this.#downloadedFiles.findSymbol(path);
    if (downloadedFile) return downloadedFile;
    const { sources, tree } = this.source;
    const repositoryPath = joinPath(tree.module.folder, path.value);
    if (leavesTop(repositoryPath)) return NULL;
    const readFile = (filePath: string): Value => {
      const file = sources.read(filePath);
      return file ? createSymbol("file", [string(file.text)]) : NULL;
    };
    const names = this.source.findFileSet(path, string("**"));
    const entries = (names?.kind === "set" ? names.items : []).flatMap((name) =>
      name.kind === "string" ? [tuple([name, readFile(joinPath(repositoryPath, name.value))])] : [],
    );
    return tuple([readFile(repositoryPath), ...entries]);
  }
}
