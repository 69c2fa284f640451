import type { Diagnostic } from "../engine/diagnostics.ts";
import type { Change, Plan } from "../engine/plan.ts";
import type { Records } from "../engine/state.ts";
import { Evaluation } from "../eval/evaluation.ts";
import type { Repetition } from "../eval/expansion.ts";
import type { ModuleInstance } from "../eval/instance.ts";
import { Budget, MAX_STEPS, orOutOfSteps, OutOfSteps } from "../eval/scope.ts";
import { type Mapping, markSecret, object, UNKNOWN, type Value } from "../eval/value.ts";
import type { ResourceInstance, World } from "../eval/world.ts";
import { type Address, blockAddress, type InstanceKey, modulePrefix, resourceId } from "../modules/address.ts";
import type { Resource } from "../modules/module.ts";
import { addressOf, declarationsIn, type Located, type ModuleNode, nodeAt, resourceIn } from "../modules/tree.ts";
import { type ReadKnowledge, readKnowledgeWith } from "../providers/read-knowledge.ts";
import { groupBy } from "../report/group.ts";
import type { RootSource, RootSources } from "../roots/root-source.ts";
import { agreement } from "./agreement.ts";
import { SecretResults } from "./sensitivity/secret-results.ts";
import { mapAttributes, unknownAt, valueAfter, valueBefore, valueRecorded } from "./values.ts";

/** All that is known of a root once the engine has run. */
export interface RootFacts extends RootSources {
  readonly plan: Plan;
  /** The errors of the plan that are the source's fault, with their files named from the repository's top. */
  readonly errors: readonly Diagnostic[];
  /** Its other errors, for which credentials, the backend or the network seem to be at fault. */
  readonly outages: readonly Diagnostic[];
  /** The state before the plan. Absent if it could not be read, or if the plan is such that no rule needs it. */
  readonly stored: Records | undefined;
}

/** An instance found in the source. */
export interface Placed {
  readonly module: ModuleInstance;
  readonly resource: Resource;
  readonly each: Repetition;
}

export function placeIn(evaluation: Evaluation, address: Address): Placed | undefined {
  const module = evaluation.moduleAt(address.module);
  const resource = module?.node.module.declarations.get(resourceId(address));
  if (!module || resource?.kind !== "resource") return undefined;
  return { module, resource, each: evaluation.repetitionOf(module, resource, address.key) };
}

export function argumentsIn(evaluation: Evaluation | undefined, address: Address): Mapping | undefined {
  const placed = evaluation && placeIn(evaluation, address);
  return placed && evaluation.argumentsOf(placed.module, placed.resource, placed.each.key).value;
}

/** Every instance of a resource that an evaluation can find. */
export const instancesIn = (evaluation: Evaluation, { node, declaration }: Located<Resource>): ResourceInstance[] =>
  evaluation
    .instancesOf(node)
    .flatMap((module) =>
      (evaluation.expansion(module, declaration).value.repetitions ?? []).map((each) =>
        evaluation.instanceOf(module, declaration, each.key),
      ),
    );

/** The keys that instances have, by the block that they belong to, such as `module.a[0].aws_eip.nat`. */
function keysByBlock(addresses: Iterable<Address>): Map<string, Set<InstanceKey>> {
  const keys = new Map<string, Set<InstanceKey>>();
  const add = (block: string, key: InstanceKey): unknown =>
    keys.get(block)?.add(key) ?? keys.set(block, new Set([key]));
  for (const address of addresses) {
    address.module.forEach(({ name, key }, depth) =>
      add(`${modulePrefix(address.module.slice(0, depth))}module.${name}`, key),
    );
    add(modulePrefix(address.module) + resourceId(address), address.key);
  }
  return keys;
}

/** A root's source joined to its plan. Rules share one, so that each thing is evaluated once, and only if asked for. */
export class PlannedRoot {
  readonly tree: ModuleNode;
  readonly plan: Plan;
  readonly declarations: readonly Located[];
  readonly readKnowledge: ReadKnowledge;
  /** The source with the plan's values. */
  readonly planned: Evaluation;
  /** The base's source with the values from before the plan. */
  readonly earlier: Evaluation | undefined;
  /** The head's source with those same values, so that it differs from `earlier` only by the pull request. */
  readonly unapplied: Evaluation;
  readonly #changesByBlock: ReadonlyMap<string, readonly Change[]>;
  readonly #budget = new Budget();
  /** An evaluation that was cut short has left values half worked out, so later work gets a new root. */
  #intact: PlannedRoot = this;
  #secretResults: SecretResults | undefined;
  #plannedKeys: Map<string, Set<InstanceKey>> | undefined;
  #storedKeys: Map<string, Set<InstanceKey>> | undefined;

  constructor(readonly facts: RootFacts) {
    this.tree = facts.head.tree;
    this.plan = facts.plan;
    this.declarations = declarationsIn(this.tree);
    this.readKnowledge = facts.readKnowledge ?? readKnowledgeWith();
    this.#changesByBlock = groupBy(facts.plan.changes.values(), ({ address }) => blockAddress(address));
    this.planned = this.supposing(() => undefined);
    this.earlier = facts.base && this.beforePlan(facts.base);
    this.unapplied = this.beforePlan(facts.head);
  }

  /** Gives some work all the steps that an evaluation may take, however many earlier work has used. */
  withOwnSteps<Result>(work: (root: PlannedRoot) => Result): Result | OutOfSteps {
    const root = this.#intact;
    root.#budget.left = MAX_STEPS;
    const result = orOutOfSteps(() => work(root));
    if (result instanceof OutOfSteps) this.#intact = new PlannedRoot(this.facts);
    return result;
  }

  /** The source with the plan's values, but for those instances to which `instead` gives another. */
  supposing(instead: (instance: ResourceInstance) => Value | undefined, intercept?: World["intercept"]): Evaluation {
    return this.evaluate(this.facts.head, {
      valueOf: (instance) => instead(instance) ?? this.plannedValue(instance),
      keysOf: (block) => this.plannedKeys(block),
      intercept,
    });
  }

  plannedKeys(block: string): InstanceKey[] | undefined {
    const kept = (): Address[] =>
      [...this.plan.changes.values()].filter(({ action }) => action !== "destroy").map(({ address }) => address);
    this.#plannedKeys ??= keysByBlock([...kept(), ...[...this.plan.reads.values()].map(({ address }) => address)]);
    const keys = this.#plannedKeys.get(block);
    return keys && [...keys];
  }

  plannedValue(instance: ResourceInstance): Mapping {
    const change = this.plan.changes.get(instance.id);
    if (change && change.action !== "destroy") return valueAfter(change);
    const read = this.plan.reads.get(instance.id);
    return read ? valueRecorded(read) : this.#unplannedValue(instance);
  }

  valueBefore(id: string): Mapping | undefined {
    const change = this.plan.changes.get(id);
    if (change?.previousId === id && change.action !== "read" && change.action !== "create") return valueBefore(change);
    const stored = this.facts.stored?.get(id) ?? this.plan.reads.get(id);
    return stored && valueRecorded(stored);
  }

  storedKeys(block: string): ReadonlySet<InstanceKey> {
    // The plan names every managed instance too, for when the state was not read.
    const existing = (): Change[] =>
      [...this.plan.changes.values()].filter(({ action }) => action !== "create" && action !== "read");
    this.#storedKeys ??= keysByBlock(
      [...(this.facts.stored?.values() ?? []), ...existing()].map(({ address }) => address),
    );
    return this.#storedKeys.get(block) ?? new Set();
  }

  /** The changes of all the instances of a resource, in all the instances of its module. */
  changesOf(resource: Located): readonly Change[] {
    return this.#changesByBlock.get(addressOf(resource)) ?? [];
  }

  resources(mode: Address["mode"]): Located<Resource>[] {
    return this.declarations.flatMap(({ node, declaration }) =>
      declaration.kind === "resource" && declaration.mode === mode ? [{ node, declaration }] : [],
    );
  }

  /** The block of an instance, unless the source no longer has it. */
  blockOf(address: Address, tree = this.tree): Located<Resource> | undefined {
    return resourceIn(tree, address);
  }

  /** The same declaration in the base, if there is a base and it has one. */
  inBase({ node, declaration }: Located): Located | undefined {
    const steps = node.prefix.split(".").flatMap((name, at) => (at % 2 === 1 ? [{ name }] : []));
    const earlier = this.facts.base && nodeAt(this.facts.base.tree, steps);
    const found = earlier?.module.declarations.get(declaration.id);
    return earlier && found && { node: earlier, declaration: found };
  }

  /** A source with the values from before the plan. */
  beforePlan(source: RootSource, intercept?: World["intercept"]): Evaluation {
    return this.evaluate(source, {
      valueOf: ({ id }) => this.valueBefore(id) ?? UNKNOWN,
      keysOf: (block) => [...this.storedKeys(block)],
      intercept,
    });
  }

  /** Any source with any values, within this root's steps. */
  evaluate(
    { tree, inputs, sources }: RootSource,
    values: Pick<World, "valueOf" | "keysOf" | "standIn" | "revise" | "intercept">,
  ): Evaluation {
    const { workspace, shortCircuits } = this.facts;
    const valueOf = (instance: ResourceInstance): Value =>
      (this.#secretResults ??= new SecretResults(this.facts)).mark(instance, values.valueOf(instance));
    return new Evaluation(tree, { inputs, sources, workspace, shortCircuits, ...values, valueOf }, this.#budget);
  }

  /** A failed plan leaves instances out. One has its arguments, and if those are as stored, its stored values too. */
  #unplannedValue(instance: ResourceInstance): Mapping {
    const given = instance.arguments();
    const stored = this.facts.stored?.get(instance.id);
    // An older state does not say which of its values are sensitive.
    const kept =
      stored && agreement(given, stored.values) === "same"
        ? mapAttributes(valueRecorded(stored), (value) => markSecret(value)).entries
        : [];
    const set = [...given.entries].filter(
      ([name, { kind }]) =>
        kind !== "null" && !instance.resource.arguments.blocks.some(({ type, labels }) => name === (labels[0] ?? type)),
    );
    return { ...object(new Map([...kept, ...set])), rest: unknownAt(instance.id, "") };
  }
}

/** The address of the block that an instance belongs to, within its module instance. */
export const withoutKey = (address: Address): string => modulePrefix(address.module) + resourceId(address);
