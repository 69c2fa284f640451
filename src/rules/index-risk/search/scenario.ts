import { Evaluation } from "../../../eval/evaluation.ts";
import { knownAfterApply } from "../../../eval/known-after-apply.ts";
import type { Budget } from "../../../eval/scope.ts";
import { Trace, Tracer } from "../../../eval/trace.ts";
import { UNKNOWN, type Value } from "../../../eval/value.ts";
import type { ResourceInstance, World } from "../../../eval/world.ts";
import { blockAddress } from "../../../modules/address.ts";
import { nodeAt } from "../../../modules/tree.ts";
import type { RootSource } from "../../../roots/root-source.ts";
import { emptyResultOf } from "./empty-results.ts";
import {
  indexedDynamicBlocks,
  listsZones,
  mayComputeBlock,
  resultWithZones,
  USUAL_ZONES,
  withBlocksCounted,
} from "./supposed-values.ts";

export interface EngineSettings {
  readonly workspace: string | undefined;
  readonly shortCircuits: boolean;
}

/** A new value for `var.x`. With no value, `input` is the address of a data source that finds nothing. */
export interface InputChange {
  readonly input: string;
  readonly value?: Value;
}

/**
 * A pseudo-input, read by every use of a value that a plan shows as "known after apply" but that the source already
 * decides. Changing this input makes those values unknown, as they are in a plan.
 */
export const KNOWN_AFTER_APPLY = "known-after-apply";

/** A pseudo-input: the zones of the region, which a scan supposes. */
export const ZONES = "zones-of-the-region";

/** A pseudo-input, read where a provider may fill in a block that is left out. Changing it makes those blocks unknown. */
export const COMPUTED_BLOCKS = "computed-blocks";

/** The search never changes one of these. They serve to ask what a failure rests on. */
export const isPseudoInput = (input: string): boolean =>
  input === KNOWN_AFTER_APPLY || input === ZONES || input === COMPUTED_BLOCKS;

export const variableName = (input: string): string | undefined =>
  input.startsWith("var.") ? input.slice("var.".length) : undefined;

interface ScenarioContext extends RootSource, EngineSettings {
  readonly budget: Budget;
  readonly tracer: Tracer;
}

/**
 * A root module under today's inputs (its variable values and defaults) plus some changes. A scenario reuses the
 * evaluation of the scenario that it was made from, except for what depends on the newest change.
 */
export class Scenario {
  readonly evaluation: Evaluation;
  readonly #next = new Map<string, Scenario | undefined>();

  private constructor(
    readonly context: ScenarioContext,
    /** The last change of each input. */
    readonly changes: ReadonlyMap<string, InputChange>,
    like?: { readonly evaluation: Evaluation; readonly differs: string },
    intercept?: World["intercept"],
  ) {
    const { tree, sources, workspace, shortCircuits, budget, tracer } = context;
    const inputs = { get: (name: string) => this.given(name) };
    const valueOf = (instance: ResourceInstance): Value => this.#valueOf(instance);
    const world = { inputs, sources, workspace, shortCircuits, valueOf, intercept };
    this.evaluation = new Evaluation(tree, world, budget, { tracer, like });
  }

  static today(source: RootSource, { workspace, shortCircuits }: EngineSettings, budget: Budget): Scenario {
    return new Scenario({ ...source, workspace, shortCircuits, budget, tracer: new Tracer() }, new Map());
  }

  given(name: string): Value | undefined {
    return this.changes.get(`var.${name}`)?.value ?? this.context.inputs.get(name);
  }

  with(change: InputChange): Scenario {
    const like = { evaluation: this.evaluation, differs: change.input };
    return new Scenario(this.context, new Map(this.changes).set(change.input, change), like);
  }

  withAll(changes: readonly InputChange[]): Scenario {
    return changes.reduce<Scenario>((scenario, change) => scenario.with(change), this);
  }

  /** The same inputs, with some expressions given other values. It reuses nothing. */
  intercepted(intercept: World["intercept"]): Scenario {
    return new Scenario(this.context, this.changes, undefined, intercept);
  }

  /** Caches a scenario made from this one under `name`, because many sites try the same change. */
  next(name: string, make: () => Scenario | undefined): Scenario | undefined {
    if (!this.#next.has(name)) this.#next.set(name, make());
    return this.#next.get(name);
  }

  /** Frees the scenarios that `next` remembers, but for those within `keptDepth` changes of this one. */
  forget(keptDepth = 0): void {
    for (const scenario of this.#next.values()) scenario?.forget(keptDepth - 1);
    if (keptDepth <= 0) this.#next.clear();
  }

  trace<Result>(evaluate: (evaluation: Evaluation) => Result): [Result, Trace] {
    const trace = new Trace();
    return [this.context.tracer.record(trace, () => evaluate(this.evaluation)), trace];
  }

  #valueOf(instance: ResourceInstance): Value {
    const { tracer } = this.context;
    const empty = emptyResultOf(instance.resource);
    if (empty) {
      const address = blockAddress(instance.address);
      tracer.read(address);
      return this.changes.has(address) ? empty : UNKNOWN;
    }
    if (listsZones(instance.resource)) {
      tracer.read(ZONES);
      return resultWithZones(instance.resource, this.changes.get(ZONES)?.value ?? USUAL_ZONES);
    }
    const afterApply = knownAfterApply(instance);
    if (!afterApply) return this.#withBlocks(instance);
    tracer.read(KNOWN_AFTER_APPLY);
    return this.changes.has(KNOWN_AFTER_APPLY) ? UNKNOWN : afterApply;
  }

  #withBlocks(instance: ResourceInstance): Value {
    const { resource, address } = instance;
    const node = resource.arguments.blocks.length > 0 ? nodeAt(this.context.tree, address.module) : undefined;
    const blocks = node ? indexedDynamicBlocks(resource, node.module) : [];
    if (blocks.length === 0) return UNKNOWN;
    if (blocks.some((block) => mayComputeBlock(resource, block))) this.context.tracer.read(COMPUTED_BLOCKS);
    const known = this.changes.has(COMPUTED_BLOCKS)
      ? blocks.filter((block) => !mayComputeBlock(resource, block))
      : blocks;
    return withBlocksCounted(instance, known, this.evaluation);
  }
}
