import { isDeepStrictEqual } from "node:util";
import { type Change, marksAny } from "../../engine/plan.ts";
import { isJsonObject, type Json, memberOf } from "../../eval/json.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { literalString } from "../../hcl/walk.ts";
import { type Address, blockAddress, resourceId } from "../../modules/address.ts";
import { getDependencyGraph, reachesResource } from "../../modules/dependency-graph.ts";
import { listDeclarationNodes, omitDependsOn } from "../../modules/graph-nodes.ts";
import { referencesOf } from "../../modules/declaration-references.ts";
import { chainOf } from "../../modules/references.ts";
import { addressOf, type Located, type ModuleNode, nodeAt } from "../../modules/tree.ts";
import { SECRET_GENERATORS } from "../../providers/index.ts";
import { isSecretName } from "../../providers/secret-name.ts";
import { groupBy } from "../../report/group.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { addressInBase } from "./index.ts";

function isGeneratedSecret({ address: { type, name, mode } }: Change): boolean {
  const generator = mode === "managed" ? SECRET_GENERATORS.get(type) : undefined;
  return generator !== undefined && (!generator.requiresSecretName || isSecretName(name));
}

/** Lists the arguments of `resourceType` whose change requests a new secret, such as `keepers`. */
export const listRotationArguments = (resourceType: string): readonly string[] =>
  SECRET_GENERATORS.get(resourceType)?.rotationArguments ?? [];

/** The values of `action_reason` for `replace_triggered_by`, `-replace` and a taint. */
const REQUESTED_REPLACEMENT_REASONS = ["replace_by_triggers", "replace_by_request", "replace_because_tainted"];

/** Providers treat null, an empty map and a map of nulls as the same `keepers`. */
function normalizeRotationValue(value: Json | undefined): Json {
  if (!isJsonObject(value)) return value === "" ? null : (value ?? null);
  const entries = Object.entries(value).filter(([, element]) => element !== null);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

function isReplacedByArgument({ replacePaths, before, after, unknown }: Change, argument: string): boolean {
  if (replacePaths !== undefined) return replacePaths.some(([name]) => name === argument);
  if (marksAny(memberOf(unknown, argument))) return true;
  return !isDeepStrictEqual(normalizeRotationValue(before[argument]), normalizeRotationValue(after[argument]));
}

/**
 * Returns true if `change` replaces a generated password or private key, and nothing requests a rotation:
 * neither an argument such as `keepers`, nor `replace_triggered_by`, `-replace` or a taint (`isTainted`).
 */
export function isUnrequestedSecretRegeneration(change: Change, isTainted: boolean): boolean {
  const { action, address, reason = "" } = change;
  if (action !== "replace" || !isGeneratedSecret(change)) return false;
  if (isTainted || REQUESTED_REPLACEMENT_REASONS.includes(reason)) return false;
  return !listRotationArguments(address.type).some((argument) => isReplacedByArgument(change, argument));
}

/** Returns the addresses of the resources whose values `consumer` reads without another resource in between. */
function collectReferencedResources(consumer: Located): Set<string> {
  const start = omitDependsOn(listDeclarationNodes(consumer));
  const upstream = getDependencyGraph(consumer.node).findUpstreamDeclarations(start, {
    edges: "reference",
    stopAt: reachesResource,
  });
  return new Set(upstream.map(addressOf));
}

/** Returns true if the module of `address` in `tree` refers to that instance by its literal key. */
export function isSelectedByKey(tree: ModuleNode, address: Address): boolean {
  const declarations = nodeAt(tree, address.module)?.module.declarations.values() ?? [];
  const isKeyLookup = (step: Expression): boolean => step.kind === "index" && literalString(step.key) === address.key;
  return [...declarations]
    .flatMap(referencesOf)
    .some(({ id, whole }) => id === resourceId(address) && chainOf(whole).some(isKeyLookup));
}

/** Lists the resources and outputs that exist before and after the plan of `root` and get new values. */
function listChangedConsumers(root: PlannedRoot, baseTree: ModuleNode): Record<"base" | "head", Located>[] {
  const changed = [...root.plan.changes.values()].filter(({ action }) => action === "update" || action === "replace");
  const resources = [...groupBy(changed, ({ address }) => blockAddress(address)).values()].map(([change]) => ({
    base: root.blockOf(addressInBase(root, change), baseTree),
    head: root.blockOf(change.address),
  }));
  const outputs = root.plan.outputs.map(({ name }) => {
    const declaration = root.tree.module.declarations.get(`output.${name}`);
    const head = declaration && { node: root.tree, declaration };
    return { base: head && root.inBase(head), head };
  });
  return [...resources, ...outputs].flatMap(({ base, head }) => (base && head ? { base, head } : []));
}

const listKeyTypes = ({ address }: Change): string => [...address.module, address].map(({ key }) => typeof key).join();

/**
 * Finds the secrets that the plan of `root` destroys while a consumer switches to a new secret at another address, as
 * when a block is renamed and edited at once. A consumer of all instances does not switch when one `for_each` key
 * takes the place of another.
 */
export function findSupersededSecrets(root: PlannedRoot): Set<Change> {
  const changes = [...root.plan.changes.values()];
  const getBlock = ({ address }: Change): string => blockAddress(address);
  const destroyed = changes.filter((change) => change.action === "destroy" && isGeneratedSecret(change));
  const destroyedTypes = new Set(destroyed.map(({ address }) => address.type));
  const created = changes.filter(
    (change) => change.action === "create" && (isGeneratedSecret(change) || destroyedTypes.has(change.address.type)),
  );
  const baseTree = root.facts.base?.tree;
  if (!baseTree || destroyed.length === 0 || created.length === 0) return new Set();

  const [destroyedByBlock, createdByBlock] = [groupBy(destroyed, getBlock), groupBy(created, getBlock)];
  const hasSuccessorInBlock = (secret: Change): boolean => {
    const successor = createdByBlock.get(getBlock(secret))?.[0];
    if (!successor) return false;
    return listKeyTypes(successor) !== listKeyTypes(secret) || isSelectedByKey(baseTree, secret.address);
  };
  return new Set(
    listChangedConsumers(root, baseTree).flatMap(({ base, head }) => {
      const [baseBlocks, headBlocks] = [collectReferencedResources(base), collectReferencedResources(head)];
      const readsNewSecret = [...headBlocks].some((block) => !baseBlocks.has(block) && createdByBlock.has(block));
      return [...baseBlocks].flatMap((block) =>
        (destroyedByBlock.get(block) ?? []).filter((secret) =>
          headBlocks.has(block) ? hasSuccessorInBlock(secret) : readsNewSecret,
        ),
      );
    }),
  );
}
