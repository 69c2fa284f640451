import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { agreement } from "../../analysis/agreement.ts";
import { argumentsIn, instancesIn } from "../../analysis/planned-root.ts";
import { type Change, marksAny, type Plan } from "../../engine/plan.ts";
import { Evaluation } from "../../eval/evaluation.ts";
import type { Expansion } from "../../eval/expansion.ts";
import type { ModuleInstance } from "../../eval/instance.ts";
import { fromJson, type Json, memberOf, toJson } from "../../eval/json.ts";
import { isExactlyKnown, type Mapping, UNKNOWN, type Value } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { attributeOf } from "../../hcl/walk.ts";
import { type Address, blockAddress, type InstanceKey, resourceId } from "../../modules/address.ts";
import type { Declaration } from "../../modules/module.ts";
import type { Sources } from "../../modules/sources.ts";
import { declarationsIn } from "../../modules/tree.ts";
import { code, type Prose } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import { Refusal } from "../../report/refusal.ts";
import type { RootSource, RootSources } from "../../roots/root-source.ts";
import type { PreparedRoot } from "../prepare.ts";
import { givenWorkspace } from "./files.ts";
import { sameInput, stalePlan } from "./same-input.ts";

/** Other types may store a digest or a normal form of an argument, or keep an old value that means the same. */
const STORED_AS_GIVEN = /^(?:terraform_data|null_resource|local_file|local_sensitive_file|data\.template_file)$/;
const FILE_DIGEST = /^file(?:base64)?(?:md5|sha\d+)$/;

/** `Sources` drops a byte order mark, which `file()` and the digests keep, so such a file has to stay unknown. */
const withoutMarkedFiles = (sources: Sources, top: string): Sources => ({
  list: (folder) => sources.list(folder),
  read(path) {
    const file = sources.read(path);
    const onDisk = resolve(top, path);
    return file && existsSync(onDisk) && readFileSync(onDisk, "utf8").startsWith("\ufeff") ? undefined : file;
  },
});

/** The source under the plan's own variables. All that comes from a provider is unknown, so the rest is certain. */
function evaluationOf({ tree, sources }: RootSource, root: PreparedRoot, plan: Plan): Evaluation {
  const { backend } = tree.module;
  const get = (name: string): Value => {
    const json = plan.variables.get(name);
    const variable = tree.module.declarations.get(`var.${name}`);
    const isBlanked = json === null && variable?.kind === "variable" && variable.sensitive;
    return json === undefined || isBlanked ? UNKNOWN : fromJson(json);
  };
  return new Evaluation(tree, {
    inputs: { get },
    sources: withoutMarkedFiles(sources, root.run.revisions.top),
    // A remote run has its own name for the workspace.
    workspace: backend === "cloud" || backend === "remote" ? undefined : givenWorkspace(root),
    shortCircuits: true,
    valueOf: () => UNKNOWN,
  });
}

/** Whether the source certainly has no such instance. */
function isUndeclared(evaluation: Evaluation, address: Address): boolean {
  let module: ModuleInstance | undefined = evaluation.root;
  const steps = [
    ...address.module.map(({ name, key }) => ({ id: `module.${name}`, key })),
    { id: resourceId(address), key: address.key },
  ];
  for (const { id, key } of steps) {
    if (!module || module.node.downloaded || module.node.module.errors.length > 0) return false;
    const block: Declaration | undefined = module.node.module.declarations.get(id);
    if (block?.kind !== "resource" && block?.kind !== "module") return true;
    if (keysOfBlock(evaluation.expansion(module, block).value)?.has(key) === false) return true;
    module = block.kind === "module" ? module.child(block.name, key) : undefined;
  }
  return false;
}

const knownKeys = new WeakMap<Expansion, ReadonlySet<InstanceKey>>();

function keysOfBlock(expansion: Expansion): ReadonlySet<InstanceKey> | undefined {
  if (expansion.repetitions && !knownKeys.has(expansion))
    knownKeys.set(expansion, new Set(expansion.repetitions.map(({ key }) => key)));
  return knownKeys.get(expansion);
}

/** An object that was deleted outside the engine, and whose block is gone too, is a `no-op` with no values. */
const isKept = ({ action, after, unrecognized }: Change): boolean =>
  unrecognized !== undefined ||
  (action === "no-op" ? Object.keys(after).length > 0 : action !== "destroy" && action !== "forget");

function refuseOtherKeys(head: Evaluation, instances: readonly ResourceInstance[], plan: Plan): void {
  const kept = [...plan.changes.values()].filter(isKept);
  const foreign = kept.find(({ address, unrecognized }) => !unrecognized && isUndeclared(head, address));
  // A key may be a secret, so only its block is named.
  if (foreign)
    throw stalePlan(
      `The plan has an instance of ${code(blockAddress(foreign.address))}, which this root does not declare.`,
    );
  const isDestroyPlan = kept.length === 0 && plan.changes.size > 0;
  const keptIds = new Set(kept.map(({ id }) => id));
  const listedBlocks = new Set([...plan.changes.values()].map(({ address }) => blockAddress(address)));
  // Other blocks that are wholly left out are reported as a partial plan.
  const mustBeListed = (address: Address): boolean =>
    listedBlocks.has(blockAddress(address)) ? !isDestroyPlan : address.module.length === 0 && address.key === undefined;
  const absent = instances.find(
    ({ id, address }) => address.mode === "managed" && !keptIds.has(id) && mustBeListed(address),
  );
  if (absent)
    throw new Refusal(
      `The plan lacks ${code(blockAddress(absent.address))}, or an instance of it. Pass a whole plan of this root and this commit.`,
    );
}

function knownArgument(values: Mapping | undefined, name: string): Json | undefined {
  const value = values?.entries.get(name);
  return value && value.kind !== "null" && isExactlyKnown(value) ? toJson(value) : undefined;
}

/** Throws for an argument that the plan certainly has from other inputs. Gives those for which that is only likely. */
function compareArguments(instance: ResourceInstance, base: Evaluation | undefined, plan: Plan): string[] {
  const { id, address, resource } = instance;
  const change = plan.changes.get(id);
  const after = change?.after ?? plan.reads.get(id)?.values;
  if (change?.unrecognized) return [];
  if (!after || (resource.lifecycle && attributeOf(resource.lifecycle, "ignore_changes"))) return [];

  const isStoredAsGiven = STORED_AS_GIVEN.test(resource.id.slice(0, -resource.name.length - 1));
  return resource.arguments.attributes.flatMap(({ name, value: expression }) => {
    const expected = knownArgument(instance.arguments(), name);
    const planned = memberOf(after, name);
    const isHidden = marksAny(memberOf(change?.unknown, name)) || planned === null;
    if (expected === undefined || planned === undefined || isHidden || sameInput(expected, planned)) return [];
    if (agreement(fromJson(expected), planned) === "same") return [];

    const inBase = knownArgument(argumentsIn(base, address), name);
    const hasBaseValue = inBase !== undefined && sameInput(inBase, planned);
    const isDigest = expression.kind === "call" && FILE_DIGEST.test(expression.name);
    const argument = `${blockAddress(address)}.${name}`;
    if (isStoredAsGiven || (isDigest && hasBaseValue)) {
      throw stalePlan(`The plan has another ${code(argument)} than the source and the files here give.`);
    }
    return hasBaseValue ? [argument] : [];
  });
}

/**
 * Holds what the source gives against the instances of the plan. That shows a change of what no plan saves:
 * a template, a data file, and for a JSON plan a local. Throws a `Refusal`, or gives a note on what is in doubt.
 */
export function compareInstances(root: PreparedRoot, sources: RootSources, plan: Plan): Prose[] {
  if (plan.errored) return [];
  const head = evaluationOf(sources.head, root, plan);
  const base = sources.base && evaluationOf(sources.base, root, plan);
  // The earlier step may have got another version of a downloaded module.
  const owned = declarationsIn(sources.head.tree).filter(({ node }) => !node.downloaded);
  const instances = owned.flatMap(({ node, declaration }) =>
    declaration.kind === "resource" ? instancesIn(head, { node, declaration }) : [],
  );
  refuseOtherKeys(head, instances, plan);
  const doubtful = instances.flatMap((instance) => compareArguments(instance, base, plan));
  if (doubtful.length === 0) return [];
  return [
    `This change edits ${names(doubtful)}, but the plan has the value of the base. Either the provider takes both for the same, or the plan is of an older commit.`,
  ];
}
