// Digests of the tracked source behind the values that a report does not show.
//
// The source is evaluated with nothing but the repository: no plan, no state, no variable from outside, no untracked
// file. What is constant there is folded, and every other operation is hashed together with its operands. So a digest
// reveals nothing that the repository does not, and depends only on the map keys and elements that the value selects.
import type { AttributePath, Change } from "../../engine/plan.ts";
import type { ModuleInstance } from "../../eval/evaluation.ts";
import { evaluate } from "../../eval/expression.ts";
import { isJsonObject, type Json, memberOf } from "../../eval/json.ts";
import { holdsSecret, isMapping, isSequence, NULL, string, tuple, type Value } from "../../eval/value.ts";
import { isAbsolute, joinPath, leavesTop } from "../../git/paths.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Block } from "../../hcl/syntax.ts";
import { argumentName, argumentsWritten, attributeOf, blocksOf, wordOf } from "../../hcl/walk.ts";
import { type Address, blockAddress, resourceId } from "../../modules/address.ts";
import { backendBlockOf } from "../../modules/module.ts";
import { providerOf } from "../../modules/provider-blocks.ts";
import { missingCalls, subtree } from "../../modules/tree.ts";
import type { DigestScope } from "../../report/report.ts";
import type { ValueChange } from "../../report/resource-change.ts";
import { backendSettingsOf } from "../../roots/backend-settings.ts";
import type { RootSource, RootSources } from "../../roots/root-source.ts";
import { stateLocationOf } from "../../roots/state-location.ts";
import { ImportSources } from "./import-sources.ts";
import { SourceFiles } from "./source-files.ts";
import { type BlockInstance, SymbolicEvaluation } from "./symbolic-evaluation.ts";
import { computeDigest, createSymbol, isVolatile } from "./symbols.ts";
import { maskTree, type TrackedSource } from "./tracked-source.ts";

/** Increase this whenever the same source gets another digest, also when the evaluator gains a function. */
export const DIGEST_VERSION = 1;

/** A longer list is digested as a whole, as matching each planned element to its source takes quadratic time. */
const MAX_MATCHED_ELEMENTS = 100;

/**
 * For each attribute into which a provider merges defaults: their path in the `provider` block. The resource's own
 * contribution, such as `tags`, is an attribute with its own digest.
 */
const PROVIDER_DEFAULT_PATHS = new Map<string, readonly [string, ...string[]]>([
  ["tags_all", ["default_tags", "tags"]],
  ["effective_labels", ["default_labels"]],
  ["terraform_labels", ["default_labels"]],
]);

export type ValueDigest = Pick<ValueChange, "digest" | "volatile">;

const computeOptionalDigest = (value: Value | undefined): string | undefined =>
  value && value.kind !== "null" ? computeDigest(value) : undefined;

const computeValueDigest = (value: Value | undefined): ValueDigest => ({
  digest: computeOptionalDigest(value),
  volatile: value && isVolatile(value) ? true : undefined,
});

function combineValues(values: readonly (Value | undefined)[]): Value | undefined {
  return values.some((value) => value && value.kind !== "null")
    ? tuple(values.map((value) => value ?? NULL))
    : undefined;
}

/** Returns true if each primitive constant in `element` equals the same attribute of `planned`. */
const canProduce = (element: Value, planned: Json | undefined): boolean =>
  isMapping(element) &&
  isJsonObject(planned) &&
  [...element.entries].every(([name, member]) => {
    const plannedMember = memberOf(planned, name);
    return (
      !("value" in member) || (typeof plannedMember !== "object" && String(plannedMember) === String(member.value))
    );
  });

/** Returns the path of the var file that sets the root variable `name`, or `undefined` if none does. */
function findVariableFile({ assignments }: RootSource, name: string): string | undefined {
  const assignment = assignments?.get(name);
  return typeof assignment === "object" ? assignment.file.path : undefined;
}

/** Returns the scope for a check of `root`, without the untracked files that evaluation has yet to find. */
function createInitialScope({ head, stateSettings, repository }: RootSources): DigestScope {
  const { module } = head.tree;
  const excludedVariables = [...module.declarations.values()].flatMap((declaration) => {
    if (declaration.kind !== "variable") return [];
    const input = head.inputs.get(declaration.name);
    return (input ? holdsSecret(input) : !declaration.default) ? declaration.name : [];
  });
  const backendFiles = (stateSettings?.head.backendConfig ?? []).filter(
    (item) => !item.includes("=") && !isAbsolute(item) && repository?.isTracked(joinPath(module.folder, item)) === true,
  );
  const excludedFiles = excludedVariables
    .flatMap((name) => findVariableFile(head, name) ?? [])
    .filter((path) => !leavesTop(path));
  const excludedModules = missingCalls(head.tree);
  return { version: DIGEST_VERSION, excludedVariables, excludedFiles, excludedModules, backendFiles };
}

/** Computes the digests of one root module. A digest is `undefined` if the source does not set its subject. */
export class SourceDigests {
  readonly #scope: DigestScope;
  readonly #files: SourceFiles;
  readonly #source: TrackedSource;
  readonly #evaluation: SymbolicEvaluation;
  #importSources: ImportSources | undefined;
  #removedBlocks: ReadonlyMap<string, Block> | undefined;

  /**
   * @param reviewedScope the scope of a stored report, to reproduce its digests. Each variable and file that it
   * does not exclude contributes even if it is now untracked, so these digests must never be stored or shown.
   */
  constructor(
    private readonly root: RootSources,
    reviewedScope?: DigestScope,
  ) {
    const { head } = root;
    this.#scope = reviewedScope ?? createInitialScope(root);
    const files = new SourceFiles(root, this.#scope, reviewedScope !== undefined);
    this.#files = files;
    const inputs = new Map(head.inputs);
    for (const name of this.#scope.excludedVariables ?? []) {
      const input = inputs.get(name);
      const variableFile = findVariableFile(head, name);
      const isExcluded =
        !input || holdsSecret(input) || (variableFile !== undefined && !files.includeFile(variableFile));
      // Otherwise tracked source has set the variable since the review, and its value changes the digests.
      if (isExcluded) inputs.set(name, createSymbol(`var.${name}`));
    }
    this.#source = {
      tree: maskTree(head.tree, (path) => files.includeFile(path), new Set(this.#scope.excludedModules)),
      inputs,
      sources: files.sources,
      findFileSet: (path, pattern) => files.findFileSet(path, pattern),
    };
    this.#evaluation = new SymbolicEvaluation(this.#source, root.workspace);
  }

  /** Returns what `verify` needs to reproduce the digests that were computed so far. */
  getScope(): DigestScope {
    const omitEmpty = <Item>(items: readonly Item[] = []): readonly Item[] | undefined =>
      items.length > 0 ? items : undefined;
    return {
      version: DIGEST_VERSION,
      excludedVariables: omitEmpty(this.#scope.excludedVariables),
      excludedFiles: omitEmpty(this.#files.listExcludedFiles()),
      partialFileSets: omitEmpty(this.#files.listPartialFileSets()),
      excludedModules: omitEmpty(this.#scope.excludedModules),
      backendFiles: omitEmpty(this.#scope.backendFiles),
    };
  }

  /** Returns the digest for `path` in the resource or action at `address`. `planned` contains its planned values. */
  computeAttributeDigest(address: Address, path: AttributePath, planned: Json): ValueDigest {
    const instance = this.#findInstance(address);
    const [name, ...nestedPath] = path;
    if (!instance || typeof name !== "string") return {};
    const value = this.#evaluation.findArgument(instance, name) ?? this.#findProviderDefaults(instance, name);
    return computeValueDigest(this.#selectPath(value, nestedPath, memberOf(planned, name)));
  }

  computeOutputDigest(name: string): ValueDigest {
    this.#evaluation.resetBudget();
    const output = this.#source.tree.module.declarations.get(`output.${name}`);
    const expression = output?.kind === "output" ? output.value : undefined;
    const scope = this.#evaluation.createModuleScope(this.#evaluation.root);
    return computeValueDigest(expression && evaluate(expression, scope));
  }

  /** Returns the digest of the `id` or `identity` with which `address` is imported. */
  computeImportDigest(address: Address): string | undefined {
    this.#evaluation.resetBudget();
    this.#importSources ??= new ImportSources(this.#evaluation);
    return computeOptionalDigest(combineValues(this.#importSources.listSources(address)));
  }

  /** Returns the digest of the provisioners that `change` runs, with their connection. */
  computeProvisionerDigest({ address, action }: Change): string | undefined {
    const instance = this.#findInstance(address);

    const block = instance?.resource.syntax ?? this.#findRemovedBlock(address);
    const provisioners = (block ? blocksOf(block, "provisioner") : []).filter((provisioner) => {
      const trigger = wordOf(attributeOf(provisioner, "when")?.value) === "destroy" ? "destroy" : "create";
      return action === "replace" || action === trigger;
    });
    if (!block || provisioners.length === 0) return undefined;
    const scope = instance
      ? this.#evaluation.createInstanceScope(instance)
      : this.#evaluation.createModuleScope(this.#evaluation.root);
    const values = [...provisioners, ...blocksOf(block, "connection")].map((nested) =>
      createSymbol(nested.labels.join(), [this.#evaluation.evaluateBody(nested, scope)]),
    );
    return computeDigest(tuple(values));
  }

  /** Returns the digest of the backend's type and of its settings that select a state. */
  computeStateLocationDigest(): string | undefined {
    // Terragrunt generates the backend of a unit.
    if (this.root.program === "terragrunt") return undefined;
    const { module } = this.#source.tree;
    const block = backendBlockOf(module.otherBlocks);
    const settings = backendSettingsOf(this.#source, { backendConfig: this.#scope.backendFiles ?? [] }, module.folder);
    const location = stateLocationOf({ ...module, backend: block && (block.labels[0] ?? "cloud") }, settings);
    const entries = [...location].sort(([left], [right]) => (left < right ? -1 : 1));
    return computeDigest(tuple(entries.map(([name, { value }]) => tuple([string(name), value]))));
  }

  /** Lists the top-level arguments and nested block types to which the source of `address` gives a value. */
  listArgumentNames(address: Address): string[] {
    const instance = this.#findInstance(address);
    if (!instance) return [];
    return [...new Set(argumentsWritten(instance.resource.arguments).map(argumentName))].filter((name) => {
      const value = this.#evaluation.findArgument(instance, name) ?? NULL;
      return isSequence(value) ? value.items.length > 0 : value.kind !== "null";
    });
  }

  #findInstance(address: Address): BlockInstance | undefined {
    this.#evaluation.resetBudget();
    const module = this.#evaluation.findModule(address.module);
    const id = resourceId(address);
    const resource = module?.node.module.declarations.get(id) ?? module?.node.module.actions.get(id);
    if (!module || resource?.kind !== "resource") return undefined;
    return { module, resource, key: this.#evaluation.maskKey(module, resource, address.key) };
  }

  #findRemovedBlock(address: Address): Block | undefined {
    this.#removedBlocks ??= new Map(
      subtree(this.#source.tree).flatMap(({ module, prefix }) =>
        module.otherBlocks.flatMap((block) => {
          const from = block.type === "removed" ? attributeOf(block, "from") : undefined;
          return from ? [[prefix + spell(from.value), block] as const] : [];
        }),
      ),
    );
    return this.#removedBlocks.get(blockAddress(address));
  }

  #findProviderDefaults(instance: BlockInstance, name: string): Value | undefined {
    const providerPath = PROVIDER_DEFAULT_PATHS.get(name);
    if (!providerPath) return undefined;
    const provider = providerOf({ node: instance.module.node, declaration: instance.resource });
    let module: ModuleInstance | undefined = instance.module;
    while (module && module.node !== provider?.node) module = module.parent;
    const [setting, ...nestedPath] = providerPath;
    const defaults =
      provider &&
      module &&
      this.#evaluation.findBodyMember(provider.block, setting, this.#evaluation.createModuleScope(module));
    const block = defaults && isSequence(defaults) ? defaults.items[0] : defaults;
    return this.#selectPath(block, nestedPath, undefined);
  }

  /** Returns the part of `value` that determines `path`. `planned` is the plan's counterpart of `value`. */
  #selectPath(value: Value | undefined, path: AttributePath, planned: Json | undefined): Value | undefined {
    const [step, ...nestedPath] = path;
    if (!value || step === undefined) return value;
    const plannedMember = memberOf(planned, step);
    if (!isSequence(value)) {
      if (typeof step === "number") return value;
      return this.#selectPath(this.#evaluation.symbols.findMember(value, step), nestedPath, plannedMember);
    }
    if (value.items.length > MAX_MATCHED_ELEMENTS) return value;
    // The plan may have an object for a single block.
    if (typeof step === "string")
      return combineValues(value.items.map((item) => this.#selectPath(item, path, planned)));
    // A provider may reorder blocks, so an index in the plan is not an index in the source.
    const matches = value.items.filter((item) => item.kind === "unknown" || canProduce(item, plannedMember));
    const candidates = matches.some(isMapping) ? matches : value.items;
    return combineValues(candidates.map((item) => this.#selectPath(item, nestedPath, plannedMember)));
  }
}
