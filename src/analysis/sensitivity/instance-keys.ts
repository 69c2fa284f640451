// Decides which `for_each` keys may derive from a sensitive value: in the head, in the base, or in an earlier commit.
import { isJsonArray, isJsonObject, type Json } from "../../eval/json.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { holdsSecret, isMapping } from "../../eval/value.ts";
import { type Address, modulePrefix, type ModuleStep, parseAddress } from "../../modules/address.ts";
import { getDependencyGraph } from "../../modules/dependency-graph.ts";
import { type GraphNode, listDeclarationNodes, listRepetitionNodes } from "../../modules/graph-nodes.ts";
import { isRootVariable, listActions, type Located, type ModuleNode, nodeAt } from "../../modules/tree.ts";
import { groupBy, remembered } from "../../report/group.ts";
import { type AddressLevel, blockAt, instanceSetting, levelsOf } from "../changes/setting.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { isCloudIdentifier, isPlainName } from "./identifiers.ts";
import { getSensitivityAnalysis } from "./index.ts";
import type { MarkedSource } from "./marked-source.ts";
import { listRepositoryStrings } from "./repository-strings.ts";
import { isCredentialName } from "./secret-names.ts";
import type { SourceKind } from "./sources.ts";

interface KeyedLevel extends AddressLevel {
  readonly key: string;
}

const isKeyed = (level: AddressLevel): level is KeyedLevel => typeof level.key === "string";
const listKeyedLevels = (addresses: readonly Address[]): KeyedLevel[] => addresses.flatMap(levelsOf).filter(isKeyed);

function listPlannedAddresses({ plan }: PlannedRoot): Address[] {
  const changes = [...plan.changes.values()].filter(({ action }) => action !== "destroy");
  const invoked = plan.invocations.flatMap(({ address }) => parseAddress(address) ?? []);
  return [...[...changes, ...plan.reads.values()].map(({ address }) => address), ...invoked];
}

function listExistingAddresses({ plan, facts }: PlannedRoot): Address[] {
  const changes = [...plan.changes.values()].filter(({ action }) => action !== "create" && action !== "read");
  return [
    ...changes.map(
      ({ address, id, previousId }) => (previousId === id ? undefined : parseAddress(previousId)) ?? address,
    ),
    ...[...(facts.stored?.values() ?? [])].map(({ address }) => address),
  ];
}

/** Returns the keys that the head evaluates to. A failed plan omits them, and a finding may still name them. */
function listEvaluatedLevels(root: PlannedRoot): KeyedLevel[] {
  return [...root.declarations, ...listActions(root.tree)].flatMap(({ node, declaration }) => {
    if (!("forEach" in declaration) || !declaration.forEach) return [];
    return root.planned.instancesOf(node).flatMap((module) => {
      const { repetitions = [] } = root.planned.expansion(module, declaration).value;
      return repetitions.map(({ key }) => ({ module: module.steps, id: declaration.id, key })).filter(isKeyed);
    });
  });
}

function findBlock(tree: ModuleNode, { module, id }: Pick<AddressLevel, "module" | "id">): Located | undefined {
  const node = nodeAt(tree, module);
  const declaration = node?.module.declarations.get(id) ?? node?.module.actions.get(id);
  return node && declaration && { node, declaration };
}

/** Returns the call in `modulePath` whose module is not installed in `tree`, or `undefined` if there is none. */
export function findUninstalledCall(tree: ModuleNode, modulePath: readonly ModuleStep[]): Located | undefined {
  const depth = modulePath.findIndex((_, index) => !nodeAt(tree, modulePath.slice(0, index + 1)));
  const step = modulePath[depth];
  return step && findBlock(tree, { module: modulePath.slice(0, depth), id: `module.${step.name}` });
}

/** Returns the arguments that determine the keys of `level`. Inside a module that is not installed, any input may. */
function listKeyNodes(tree: ModuleNode, level: AddressLevel): GraphNode[] {
  const block = findBlock(tree, level);
  if (block) return listRepetitionNodes(block);
  const call = findUninstalledCall(tree, level.module);
  return call ? listDeclarationNodes(call) : [];
}

/** Returns the keys that `revision` computes from safe sources alone, for the blocks of `levels`. */
function listSafeKeys(revision: MarkedSource, levels: readonly KeyedLevel[]): string[] {
  const { evaluation, source } = revision;
  return [...groupBy(levels, ({ module, id }) => modulePrefix(module) + id).values()].flatMap(([level]) => {
    const module = evaluation.moduleAt(level.module);
    const declaration = findBlock(source.tree, level)?.declaration;
    if (!module || !declaration || !("forEach" in declaration)) return [];
    const { argumentValue: value, repetitions = [] } = evaluation.expansion(module, declaration).value;
    // The secret values of a map do not make its keys secret.
    if (!value || (isMapping(value) ? value.secret : holdsSecret(value))) return [];
    const setting = {
      key: `${blockAt(level)} keys`,
      valueIn: () => value,
      sitesIn: () => listKeyNodes(source.tree, level),
    };
    return revision.hasUntrackedExpression(setting) ? [] : repetitions.map(({ key }) => String(key));
  });
}

const IDENTIFIER_ATTRIBUTE = /(^|_)(id|name|zone|region|environment|namespace)s?$/;

/** Returns the object keys in `json`, and the strings under an attribute such as `service_names`. */
function listNames(json: Json, isIdentifier: boolean): string[] {
  if (typeof json === "string") return isIdentifier ? [json] : [];
  if (isJsonArray(json)) return json.flatMap((item) => listNames(item, isIdentifier));
  return Object.entries(isJsonObject(json) ? json : {}).flatMap(([name, member]) =>
    isCredentialName(name) ? [] : [name, ...listNames(member, IDENTIFIER_ATTRIBUTE.test(name))],
  );
}

/** Returns true if `nodes` of the base depend on a variable that this run does not set and that the head deletes. */
function usesDeletedVariable({ tree }: PlannedRoot, { source }: MarkedSource, nodes: readonly GraphNode[]): boolean {
  return getDependencyGraph(source.tree)
    .findUpstream(nodes, { edges: "value" })
    .some(
      ({ to }) =>
        isRootVariable(to) &&
        !source.inputs.has(to.declaration.name) &&
        !tree.module.declarations.has(to.declaration.id),
    );
}

/** Returns false if `base` is known not to have the instance `level`. A downloaded module may have had other code. */
function mayProduceKey({ source: { tree }, evaluation }: MarkedSource, level: KeyedLevel): boolean {
  if (findUninstalledCall(tree, level.module) ?? nodeAt(tree, level.module)?.downloaded) return true;
  const isProduced = instanceSetting(level).valueIn(evaluation);
  return isProduced?.kind !== "bool" || isProduced.value;
}

function findSensitiveKeys(
  root: PlannedRoot,
  planned: readonly KeyedLevel[],
  existing: readonly KeyedLevel[],
): string[] {
  const headLevels = [...planned, ...listEvaluatedLevels(root)];
  if (headLevels.length === 0 && existing.length === 0) return [];
  const { head, base } = getSensitivityAnalysis(root);
  const safeKeys = new Set(listSafeKeys(head, headLevels));
  const oldLevels = existing.filter(({ key }) => !safeKeys.has(key));
  for (const key of base ? listSafeKeys(base, oldLevels) : []) safeKeys.add(key);

  const kindCache = new Map<string, { item: SourceKind[] }>();
  const listKinds = (revision: MarkedSource, level: KeyedLevel): SourceKind[] =>
    remembered(kindCache, `${revision === head ? "head" : "base"} ${blockAt(level)}`, () => {
      const sources = [...revision.findSources(listKeyNodes(revision.source.tree, level))];
      return [...new Set(sources.map(({ kind }) => kind))];
    });
  const records = [...root.plan.reads.values(), ...(root.facts.stored?.values() ?? [])];
  let resultNames: ReadonlySet<string> | undefined;
  const isResultName = (key: string): boolean => {
    resultNames ??= new Set(
      records.flatMap(({ address, values }) => (address.mode === "data" ? listNames(values, false) : [])),
    );
    return resultNames.has(key);
  };
  const isReadable = (key: string, kind: SourceKind): boolean =>
    kind === "credential-name"
      ? isCloudIdentifier(key) || isPlainName(key)
      : kind === "unmarked-result" && (isCloudIdentifier(key) || (isPlainName(key) && isResultName(key)));
  const isSensitiveIn = (revision: MarkedSource, level: KeyedLevel): boolean =>
    !safeKeys.has(level.key) && listKinds(revision, level).some((kind) => !isReadable(level.key, kind));

  const deletedVariableCache = new Map<string, { item: boolean }>();
  const mayUseDeletedVariable = (level: KeyedLevel): boolean => {
    if (!base || safeKeys.has(level.key)) return false;
    const isProduced = instanceSetting(level).valueIn(base.evaluation);
    if (isProduced?.kind === "bool" && isProduced.value) return false;
    return remembered(deletedVariableCache, blockAt(level), () =>
      usesDeletedVariable(root, base, listKeyNodes(base.source.tree, level)),
    );
  };

  const headKeys = new Set(headLevels.map(({ key }) => key));
  // An earlier commit created such a key, from sources that are no longer known. A passphrase looks like a name.
  const isUnexplained = (level: KeyedLevel): boolean =>
    !safeKeys.has(level.key) &&
    !headKeys.has(level.key) &&
    !isCloudIdentifier(level.key) &&
    !(base && isPlainName(level.key) && mayProduceKey(base, level));
  return [
    ...headLevels.filter((level) => isSensitiveIn(head, level)),
    ...oldLevels.filter(
      (level) => isUnexplained(level) || mayUseDeletedVariable(level) || isSensitiveIn(base ?? head, level),
    ),
  ].map(({ key }) => key);
}

/** Returns the instance keys of `root` that no output may show. A key that is a literal in the repository is safe. */
export function listSensitiveKeys(root: PlannedRoot): string[] {
  const planned = listKeyedLevels(listPlannedAddresses(root));
  const existing = listKeyedLevels(listExistingAddresses(root));
  const result = root.withOwnSteps((intact) => findSensitiveKeys(intact, planned, existing));
  const keys = new Set(result instanceof OutOfSteps ? [...planned, ...existing].map(({ key }) => key) : result);
  const literals = new Set(keys.size > 0 ? listRepositoryStrings(root.facts) : []);
  return [...keys].filter((key) => !literals.has(key));
}
