import type { AttributePath } from "../../engine/plan.ts";
import { evaluateBody } from "../../eval/body.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import type { Repetition } from "../../eval/expansion.ts";
import { bool, tuple, UNKNOWN, unknownFrom, type Value } from "../../eval/value.ts";
import type { Block } from "../../hcl/syntax.ts";
import { type Address, blockAddress, type InstanceKey, type ModuleStep, resourceId } from "../../modules/address.ts";
import { type GraphNode, listArgumentNodes, listRepetitionNodes } from "../../modules/graph-nodes.ts";
import type { Resource } from "../../modules/module.ts";
import { providerIdOf, providerOf } from "../../modules/provider-blocks.ts";
import { ancestry, type Located, type ModuleNode, nodeAt, resourceIn } from "../../modules/tree.ts";
import { JOINED_LABELS } from "../../providers/conventions.ts";
import { argumentsIn } from "../planned-root.ts";
import { argumentAt } from "./argument-at.ts";

/** Something that the source decides, which can be looked up in any version of it. */
export interface Setting {
  /** The same for all settings that are written at the same sites. */
  readonly key: string;
  /** Nothing if the source does not set it. */
  valueIn(evaluation: Evaluation): Value | undefined;
  sitesIn(tree: ModuleNode): GraphNode[];
}

const firstName = ([name]: AttributePath): string | undefined => (name === undefined ? undefined : String(name));

const ownSetting = (address: Address, steps: AttributePath): Setting => ({
  key: `${blockAddress(address)} ${firstName(steps) ?? ""}`,
  valueIn: (evaluation) => argumentAt(argumentsIn(evaluation, address), steps),
  sitesIn(tree) {
    const block = resourceIn(tree, address);
    return block
      ? listArgumentNodes(block.node, block.declaration.id, block.declaration.arguments, firstName(steps))
      : [];
  },
});

/** Where a resource and the calls around it choose among the `provider` blocks. */
const providerChoiceSites = ({ node, declaration }: Located<Resource>): GraphNode[] => [
  ...listArgumentNodes(node, declaration.id, declaration.syntax, "provider"),
  ...ancestry(node).flatMap(({ parent }) =>
    parent ? listArgumentNodes(parent.node, parent.call.id, parent.call.syntax, "providers") : [],
  ),
];

const knownProviderValues = new WeakMap<Evaluation, Map<Block, Value>>();

function providerValue(evaluation: Evaluation, address: Address): Value | undefined {
  const resource = resourceIn(evaluation.root.node, address);
  const provider = resource && providerOf(resource);
  const module = provider && evaluation.moduleAt(address.module.slice(0, ancestry(provider.node).length - 1));
  if (!module) return undefined;
  // A module that has `provider` blocks cannot be repeated, and what calls it twice is rare.
  if (module.parent) return evaluateBody(provider.block, evaluation.scope(module));
  const known = knownProviderValues.get(evaluation) ?? new Map<Block, Value>();
  const value = known.get(provider.block) ?? evaluateBody(provider.block, evaluation.scope(module));
  knownProviderValues.set(evaluation, known.set(provider.block, value));
  return value;
}

/** An argument of the `provider` block that an instance uses. */
export const providerSetting = (address: Address, steps: AttributePath): Setting => ({
  key: `${blockAddress(address)} provider ${firstName(steps) ?? ""}`,
  valueIn: (evaluation) => argumentAt(providerValue(evaluation, address), steps),
  sitesIn(tree) {
    const resource = resourceIn(tree, address);
    if (!resource) return [];
    const provider = providerOf(resource);
    const own = provider
      ? listArgumentNodes(provider.node, providerIdOf(provider.block) ?? "", provider.block, firstName(steps))
      : [];
    return [...own, ...providerChoiceSites(resource)];
  },
});

/** What the source gives for a path in an instance's plan. With no steps, that is all of its arguments. */
export function attributeSetting(address: Address, steps: AttributePath): Setting {
  const [name, ...keys] = steps;
  const joined = JOINED_LABELS.get(String(name));
  if (!joined) return ownSetting(address, steps);
  const own = ownSetting(address, [joined.own, ...keys]);
  const defaults = providerSetting(address, [...joined.defaults, ...keys]);
  return {
    key: `${own.key} ${defaults.key}`,
    valueIn(evaluation) {
      const [first, second] = [own.valueIn(evaluation), defaults.valueIn(evaluation)];
      return first && second && keys.length === 0 ? tuple([first, second]) : (first ?? second);
    },
    sitesIn: (tree) => [...own.sitesIn(tree), ...defaults.sitesIn(tree)],
  };
}

/** One level of an address: a module call, or at the end the resource. */
export interface AddressLevel {
  /** The calls above it. */
  readonly module: readonly ModuleStep[];
  readonly id: string;
  readonly key: InstanceKey;
}

export const levelsOf = (address: Address): AddressLevel[] => [
  ...address.module.map(({ name, key }, depth) => ({
    module: address.module.slice(0, depth),
    id: `module.${name}`,
    key,
  })),
  { module: address.module, id: resourceId(address), key: address.key },
];

export const blockAt = ({ module, id }: AddressLevel): string =>
  module.map(({ name }) => `module.${name}.`).join("") + id;

const knownKeys = new WeakMap<readonly Repetition[], ReadonlySet<InstanceKey>>();

function hasKey(repetitions: readonly Repetition[], key: InstanceKey): boolean {
  let keys = knownKeys.get(repetitions);
  if (!keys) knownKeys.set(repetitions, (keys = new Set(repetitions.map((each) => each.key))));
  return keys.has(key);
}

/** Whether a block has the instance that a level names, as a bool. */
export const instanceSetting = (level: AddressLevel): Setting => ({
  key: `${blockAt(level)} instances`,
  valueIn(evaluation) {
    const module = evaluation.moduleAt(level.module);
    const block = module?.node.module.declarations.get(level.id);
    if (!module || !block || !("count" in block)) return bool(false);
    const { argumentValue, repetitions } = evaluation.expansion(module, block).value;
    return repetitions ? bool(hasKey(repetitions, level.key)) : unknownFrom([argumentValue ?? UNKNOWN]);
  },
  sitesIn(tree) {
    const node = nodeAt(tree, level.module);
    const declaration = node?.module.declarations.get(level.id);
    return node && declaration ? listRepetitionNodes({ node, declaration }) : [];
  },
});

export const outputSetting = (name: string): Setting => ({
  key: `output.${name}`,
  valueIn(evaluation) {
    const output = evaluation.root.node.module.declarations.get(`output.${name}`);
    return output?.kind === "output" ? evaluation.named(evaluation.root, output).value : undefined;
  },
  sitesIn(tree) {
    const output = tree.module.declarations.get(`output.${name}`);
    return output?.kind === "output" ? listArgumentNodes(tree, output.id, output.syntax, "value") : [];
  },
});
