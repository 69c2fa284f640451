import type { Evaluation } from "../../eval/evaluation.ts";
import { evaluate } from "../../eval/expression.ts";
import { stringsIn, toJson } from "../../eval/json.ts";
import { templateOf } from "../../eval/template-file.ts";
import {
  holdsSecret,
  isMapping,
  isSequence,
  isWhollyKnown,
  type Mapping,
  markSecret,
  NULL,
  type Value,
} from "../../eval/value.ts";
import type { ResourceInstance, World } from "../../eval/world.ts";
import type { Call } from "../../hcl/syntax.ts";
import { blockAddress } from "../../modules/address.ts";
import {
  type DependencyPath,
  getDependencyGraph,
  type SearchStart,
  type UpstreamTrace,
  type VisitedNode,
} from "../../modules/dependency-graph.ts";
import { type GraphNode, listArgumentNodes } from "../../modules/graph-nodes.ts";
import type { Resource } from "../../modules/module.ts";
import type { Sources } from "../../modules/sources.ts";
import { addressOf, type Located, type ModuleNode, subtree } from "../../modules/tree.ts";
import { JOINED_LABELS, TYPES_WITH_RANDOM_ID } from "../../providers/conventions.ts";
import { remembered } from "../../report/group.ts";
import type { RootSource } from "../../roots/root-source.ts";
import { oldValuesIn } from "../changes/old-values.ts";
import { attributeSetting, type Setting } from "../changes/setting.ts";
import { ignoredChanges } from "../lifecycle.ts";
import { instancesIn, type PlannedRoot } from "../planned-root.ts";
import { attributeIn, mapAttributes } from "../values.ts";
import { getAssembledSource, mapToTree } from "./assembled-source.ts";
import { withCredentialsMarked } from "./credential-marks.ts";
import { evaluateFileSet } from "./file-set.ts";
import { ImportIndex } from "./import-index.ts";
import { isCredentialName } from "./secret-names.ts";
import { makesResultFromArguments } from "./secret-types.ts";
import {
  classifyAttribute,
  classifyDeclaration,
  containsCredential,
  createTrackedPredicate,
  getFunctionName,
  hasCredentialAssignment,
  hasSensitiveCall,
  hasUnmarkedResult,
  isFileCall,
  listExpressions,
  listUndeclaredReferences,
  type SensitiveSource,
  type SourceKind,
} from "./sources.ts";
import { isSpelledBy, yamlAsJson } from "./spelled-texts.ts";

const listSecretStrings = (value: Value): string[] => {
  if (value.secret) return stringsIn(toJson(value));
  if (!holdsSecret(value)) return [];
  return (isSequence(value) ? value.items : isMapping(value) ? [...value.entries.values()] : []).flatMap(
    listSecretStrings,
  );
};

const isComputedFromArguments = (type: string, attribute: string | undefined): boolean =>
  makesResultFromArguments(type) && !(attribute === "id" && TYPES_WITH_RANDOM_ID.has(type));

const markRest = (result: Mapping): Mapping => (result.rest ? { ...result, rest: markSecret(result.rest) } : result);

/** Returns the arguments of `resource` from which its provider may compute the attribute that `path` selects. */
function listResultInputs({ node, declaration }: Located<Resource>, { reference }: DependencyPath): GraphNode[] {
  const { id, type, arguments: body } = declaration;
  const name = JOINED_LABELS.get(reference.attribute ?? "")?.own ?? reference.attribute;
  const sameNamed = listArgumentNodes(node, id, body, name);
  return sameNamed.length === 0 && isComputedFromArguments(type, name) ? listArgumentNodes(node, id, body) : sameNamed;
}

const selectsCredential = ({ syntax }: GraphNode): boolean =>
  listExpressions(syntax).some((expression) => expression.kind === "attribute" && isCredentialName(expression.name));

/**
 * One revision of a root module, evaluated with a mark on every value that derives from a source in `sources.ts`.
 * Marks are exact but need known values. For any other value, the dependency graph decides.
 */
export class MarkedSource {
  readonly source: RootSource;
  readonly evaluation: Evaluation;
  readonly #credentialFileCache = new Map<string, { item: boolean }>();
  readonly imports: ImportIndex;
  readonly #secretImportCache = new Map<string, boolean>();
  readonly #referenceCache = new Map<string, { item: boolean }>();
  readonly #untrackedCache = new Map<string, { item: boolean }>();
  readonly #untrackedPaths: ReadonlySet<string>;
  readonly #hasStoredValues: boolean;

  /** @param values whether resource instances have their planned values or those stored before the plan */
  constructor(root: PlannedRoot, revision: RootSource, values: "planned" | "stored") {
    this.#hasStoredValues = values === "stored";
    const valueOf: World["valueOf"] = this.#hasStoredValues
      ? oldValuesIn(root)
      : (instance) => root.plannedValue(instance);
    const source = getAssembledSource(revision);
    this.source = source;
    this.imports = new ImportIndex(source.tree);
    const isTracked = createTrackedPredicate(root.facts, source);
    const paths = subtree(source.tree).flatMap(({ module, downloaded }) =>
      downloaded ? [] : module.files.map((file) => file.source.path),
    );
    this.#untrackedPaths = new Set(paths.filter((path) => !isTracked(path)));
    // The content of an untracked file is unknown, so the dependency graph decides for whatever derives from it.
    const sources: Sources = {
      list: (directory) => source.sources.list(directory),
      read: (path) => (isTracked(path) ? source.sources.read(path) : undefined),
    };
    this.evaluation = root.evaluate(
      { ...source, sources },
      {
        valueOf: (instance) => this.#markResult(instance, valueOf(instance)),
        revise: withCredentialsMarked,
        standIn: (name, args) => (name === "fileset" ? evaluateFileSet(source, args) : yamlAsJson?.(name, args)),
      },
    );
  }

  /** Returns true if any part of `value`, the value of `setting`, may be secret. */
  mayBeSecret(setting: Setting, value = setting.valueIn(this.evaluation)): boolean {
    if (value && holdsSecret(value)) return true;
    return value && !isWhollyKnown(value) ? this.mayTakeSecret(setting) : this.hasUntrackedExpression(setting);
  }

  /** Decides by the dependency graph alone, so a secret anywhere in a map counts for the whole map. */
  mayTakeSecret(setting: Setting): boolean {
    return remembered(this.#referenceCache, setting.key, () => {
      const [firstSource] = this.findSources(setting.sitesIn(this.source.tree));
      return firstSource !== undefined;
    });
  }

  /** Returns true if `setting` depends on an untracked configuration file. Literals in such a file carry no marks. */
  hasUntrackedExpression(setting: Setting): boolean {
    return (
      (this.#untrackedPaths.size > 0 || this.source.getTrackedStatus !== undefined) &&
      remembered(this.#untrackedCache, setting.key, () =>
        this.dependsOnUntrackedFile(setting.sitesIn(this.source.tree)),
      )
    );
  }

  /** Returns true if an untracked configuration file declares an argument upstream of `start`. */
  dependsOnUntrackedFile(start: SearchStart): boolean {
    return this.#trace(start).nodes.some((argument) => this.#isUntracked(argument));
  }

  /** Yields every sensitive source upstream of `start`. */
  *findSources(start: SearchStart): Generator<SensitiveSource> {
    const { nodes, paths } = this.#trace(start);
    const declared = paths.map((path) => ({
      path,
      kind: classifyDeclaration(path.to, path.reference.attribute, this.source),
    }));
    for (const { path, kind } of declared) if (kind) yield { kind, subject: addressOf(path.to) };
    for (const argument of nodes)
      for (const id of listUndeclaredReferences(argument))
        yield { kind: "unavailable", subject: argument.node.prefix + id };
    const hasCredentialSelection = nodes.some(selectsCredential);
    for (const argument of nodes)
      for (const kind of this.#classifyArgument(argument, hasCredentialSelection))
        yield {
          kind,
          subject: kind === "untracked-file" ? "an untracked file" : argument.node.prefix + argument.owner,
        };
    for (const { path, kind } of declared) {
      const markKind = kind ? undefined : this.#classifyMarks(path);
      if (markKind) yield { kind: markKind, subject: addressOf(path.to) };
    }
  }

  #trace(start: SearchStart): UpstreamTrace {
    const graph = getDependencyGraph(this.source.tree, this.source.assignments);
    return graph.traceUpstream(this.source.getTrackedStatus ? mapToTree(start, this.source.tree) : start, {
      edges: "value",
      throughResource: (resource, path) => [
        ...listResultInputs(resource, path),
        ...this.imports.listNodes(addressOf(resource)),
      ],
    });
  }

  #isUntracked({ syntax }: GraphNode): boolean {
    return this.#untrackedPaths.has(syntax.file.path) || this.source.getTrackedStatus?.(syntax.file.path) === false;
  }

  *#classifyArgument(argument: VisitedNode, hasCredentialSelection: boolean): Generator<SourceKind> {
    const { node, syntax, usedBy } = argument;
    if (this.#isUntracked(argument)) yield "untracked-file";
    if (hasSensitiveCall(syntax)) yield "secret";
    // In a start node each credential still has its name, by which `maskCredentials` finds it.
    if (usedBy && hasCredentialAssignment(syntax)) yield "credential-name";
    for (const call of listExpressions(syntax).filter(isFileCall))
      yield* this.#classifyFileCall(node, call, hasCredentialSelection);
  }

  *#classifyFileCall(node: ModuleNode, call: Call, hasCredentialSelection: boolean): Generator<SourceKind> {
    const [pathExpression] = call.args;
    const modules = this.evaluation.instancesOf(node);
    if (modules.length === 0) yield "untracked-file";
    for (const module of modules) {
      const scope = this.evaluation.scope(module);
      const path = pathExpression && evaluate(pathExpression, scope);
      const file = path?.kind === "string" ? scope.environment.readFile(path.value) : undefined;
      const template = file && getFunctionName(call) === "templatefile" ? templateOf(file) : undefined;
      const templateBody = template && { ...template, name: "", value: template };
      if (!file || (templateBody && listExpressions(templateBody).some(isFileCall))) yield "untracked-file";
      else if (templateBody && hasSensitiveCall(templateBody)) yield "secret";
      else if (
        hasCredentialSelection ||
        remembered(this.#credentialFileCache, file.path, () => containsCredential(file.text))
      )
        yield "credential-name";
    }
  }

  /** Classifies the marks that the plan or `#markResult` has set on the attribute that `path` selects. */
  #classifyMarks({ to: { node, declaration }, reference: { attribute } }: DependencyPath): SourceKind | undefined {
    if (declaration.kind !== "resource") return undefined;
    const isMarked = instancesIn(this.evaluation, { node, declaration }).some((instance) => {
      const value = this.evaluation.world.valueOf(instance);
      return holdsSecret((attribute === undefined ? undefined : attributeIn(value, attribute)) ?? value);
    });
    return isMarked ? "secret" : undefined;
  }

  /** Returns true if an `import` block may identify an instance of `block` by a secret. */
  hasSecretImport(block: string): boolean {
    const nodes = this.imports.listNodes(block);
    if (nodes.length > 0 && !this.#secretImportCache.has(block)) {
      // An import that refers to its own resource must not recurse.
      this.#secretImportCache.set(block, true);
      const [firstSource] = this.findSources(nodes);
      this.#secretImportCache.set(block, firstSource !== undefined);
    }
    return this.#secretImportCache.get(block) === true;
  }

  /** A provider keeps no mark on what it copies or computes from an argument. */
  #markResult(instance: ResourceInstance, result: Value): Value {
    const { resource, address } = instance;
    if (!isMapping(result)) return markSecret(result, hasUnmarkedResult(resource));
    const isSource = (name: string): boolean => classifyAttribute(resource, name) !== undefined;
    if (hasUnmarkedResult(resource))
      return mapAttributes(markRest(result), (value, name) => markSecret(value, isSource(name)));
    const argumentValues = instance.arguments();
    // A stored value may come from an earlier revision, and `ignore_changes` often guards a placeholder for a secret.
    const hasDrift = (name: string): boolean =>
      ((this.#hasStoredValues && address.mode === "managed") || ignoredChanges(resource, name).length > 0) &&
      argumentValues.entries.has(name) &&
      !isSpelledBy(toJson(attributeIn(result, name) ?? NULL), argumentValues.entries.get(name));
    const takesSecret =
      this.mayBeSecret(attributeSetting(address, []), argumentValues) ||
      [...argumentValues.entries.keys()].some(hasDrift);
    const secretStrings = listSecretStrings(argumentValues).filter((text) => text !== "");
    const hasSecretImport = address.mode === "managed" && this.hasSecretImport(blockAddress(address));
    const isMadeFromSecret = (value: Value, name: string): boolean => {
      if (hasSecretImport && !argumentValues.entries.has(name)) return true;
      if (!takesSecret && !JOINED_LABELS.has(name)) return false;
      const setting = attributeSetting(address, [name]);
      const argument = setting.valueIn(this.evaluation);
      if (argument) return hasDrift(name) || this.mayBeSecret(setting, argument);
      // A cloud's ids are its own, but an ARN or a URL may hold a name.
      return (
        takesSecret &&
        (isComputedFromArguments(resource.type, name) ||
          stringsIn(toJson(value)).some((text) => secretStrings.some((secret) => text.includes(secret))))
      );
    };
    return mapAttributes(result, (value, name) =>
      markSecret(withCredentialsMarked(value, name), isSource(name) || isMadeFromSecret(value, name)),
    );
  }
}
