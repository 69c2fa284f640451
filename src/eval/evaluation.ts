import type { SourceFile } from "../hcl/source.ts";
import { formatKey, type InstanceKey, type ModuleStep } from "../modules/address.ts";
import type { Local, ModuleCall, Output, Resource, Variable } from "../modules/module.ts";
import type { ModuleNode } from "../modules/tree.ts";
import { builtInValue } from "./cells.ts";
import { type Expansion, type Repetition, repetition } from "./expansion.ts";
import { type ModuleInstance, rootInstanceOf } from "./instance.ts";
import { type Cell, type CellOutcome, Memo, type Memos } from "./memo.ts";
import { readNamedFile } from "./named-file.ts";
import { type Binding, Budget, type Environment, type Failure, type Scope } from "./scope.ts";
import { Trace, type Tracer } from "./trace.ts";
import { type Mapping, UNKNOWN, unknownFrom, type Value } from "./value.ts";
import type { ResourceInstance, World } from "./world.ts";

export type { ModuleInstance, CellOutcome };

/** Traces an evaluation, so that one in a slightly different world can reuse most of it. */
export interface Tracing {
  readonly tracer: Tracer;
  /** An evaluation with the same tracer, whose world differs in one input alone. */
  readonly like?: { readonly evaluation: Evaluation; readonly differs: string };
}

const NO_FAILURES: readonly Failure[] = [];
const knownRepetitions = new WeakMap<Expansion, Map<unknown, Repetition>>();

const interceptorIn =
  (world: World, module: ModuleInstance): Environment["intercept"] =>
  (node, scope) =>
    world.intercept?.(node, scope, module);

/** One is made for each scope, so it holds no closure unless the world intercepts. */
class ModuleEnvironment implements Environment {
  readonly budget: Budget;
  readonly tracer: Tracer | undefined;
  readonly shortCircuits: boolean;
  readonly standIn: Environment["standIn"];
  readonly revise: Environment["revise"];
  readonly refineUnknown: Environment["refineUnknown"];
  readonly intercept: Environment["intercept"];

  constructor(
    private readonly evaluation: Evaluation,
    private readonly module: ModuleInstance,
  ) {
    this.budget = evaluation.budget;
    this.tracer = evaluation.tracer;
    this.shortCircuits = evaluation.world.shortCircuits;
    this.standIn = evaluation.world.standIn;
    this.revise = evaluation.world.revise;
    this.refineUnknown = evaluation.world.refineUnknown;
    this.intercept = evaluation.world.intercept && interceptorIn(evaluation.world, module);
  }

  resolve(id: string, output?: string): Value {
    return this.evaluation.resolve(this.module, id, output);
  }

  readFile(path: string): SourceFile | undefined {
    const { world, root } = this.evaluation;
    return readNamedFile(world.sources, root.node.module.folder, path);
  }
}

/** A root's source evaluated in one world. Each declaration is evaluated when first needed, and once. */
export class Evaluation {
  readonly root: ModuleInstance;
  readonly tracer: Tracer | undefined;
  readonly #memos: Memos;

  constructor(
    tree: ModuleNode,
    readonly world: World,
    readonly budget = new Budget(),
    tracing?: Tracing,
  ) {
    const like = tracing?.like;
    const shared = like && like.evaluation.#memos;
    this.tracer = tracing?.tracer;
    this.#memos = {
      values: new Memo(shared?.values, like?.differs),
      bodies: new Memo(shared?.bodies, like?.differs),
      expansions: new Memo(shared?.expansions, like?.differs),
    };
    this.root = rootInstanceOf(tree);
  }

  /** A scope for evaluating any expression of a module instance. */
  scope(module: ModuleInstance, bindings?: Binding, failures: Failure[] = []): Scope {
    return { environment: new ModuleEnvironment(this, module), bindings, failures };
  }

  /** The value of a variable, a local or an output. */
  named(module: ModuleInstance, declaration: Variable | Local | Output): CellOutcome<Value> {
    return this.#use(module.cells.named(declaration));
  }

  /** What a reference to a declaration gives. With `output`, a module need hold no other. */
  resolve(module: ModuleInstance, id: string, output?: string): Value {
    const cell = module.cells.referred(id, output);
    return cell ? this.#use(cell).value : builtInValue(this, module, id);
  }

  expansion(module: ModuleInstance, block: Resource | ModuleCall): CellOutcome<Expansion> {
    return this.#use(module.cells.expansion(block));
  }

  /** The `count` or `each` of one instance, even of one that this world does not have. */
  repetitionOf(module: ModuleInstance, block: Resource | ModuleCall, key: InstanceKey): Repetition {
    if (key === undefined) return repetition(key);
    const expansion = this.expansion(module, block).value;
    const first = expansion.repetitions?.[0];
    if (first && first.key === key) return first;
    const byKey = knownRepetitions.get(expansion) ?? new Map(expansion.repetitions?.map((each) => [each.key, each]));
    knownRepetitions.set(expansion, byKey);
    return byKey.get(key) ?? repetition(key, unknownFrom([expansion.argumentValue ?? UNKNOWN]));
  }

  argumentsOf(module: ModuleInstance, resource: Resource, key: InstanceKey): CellOutcome<Mapping> {
    return this.#use(module.cells.body(resource, key));
  }

  instanceOf(module: ModuleInstance, resource: Resource, key: InstanceKey): ResourceInstance {
    const { mode, type, name } = resource;
    return {
      address: { module: module.steps, mode, type, name, key },
      id: module.prefix + resource.id + formatKey(key),
      resource,
      arguments: () => this.argumentsOf(module, resource, key).value,
    };
  }

  /** The instances of a module, as far as they are known. */
  instancesOf(node: ModuleNode): ModuleInstance[] {
    if (!node.parent) return [this.root];
    const { call } = node.parent;
    const instances: ModuleInstance[] = [];
    for (const caller of this.instancesOf(node.parent.node)) {
      for (const { key } of this.expansion(caller, call).value.repetitions ?? []) {
        this.budget.spend(1, call.syntax);
        const instance = caller.child(call.name, key);
        if (instance) instances.push(instance);
      }
    }
    return instances;
  }

  moduleAt(steps: readonly ModuleStep[]): ModuleInstance | undefined {
    return steps.reduce<ModuleInstance | undefined>((caller, { name, key }) => caller?.child(name, key), this.root);
  }

  /** A cell's outcome, which is not noted as a use by whatever is being traced. */
  outcomeOf<Result>(cell: Cell<Result>): CellOutcome<Result> {
    const memo = cell.kind.memoIn(this.#memos);
    const known = memo.get(cell);
    if (known) return known;
    const before = memo.nearest(cell);
    memo.set(cell, { cell, value: cell.kind.inCycle, failures: NO_FAILURES, trace: undefined });
    const outcome = (before && this.#carryOver(cell, before)) ?? this.#compute(cell, before);
    outcome.trace?.compareWith(before?.trace);
    memo.set(cell, outcome);
    return outcome;
  }

  /**
   * If all that a trace of another world used is the same here, so is the result of that work.
   * This then gives the trace that it would leave, and the work can be spared.
   */
  retrace(before: Trace): Trace | undefined {
    if (before.readsWorld) return undefined;
    const trace = new Trace(before.shapes);
    for (const used of before.uses) {
      const now = used.cell.outcomeIn(this);
      if (now.value !== used.value || now.failures !== used.failures) return undefined;
      trace.use(now);
    }
    return trace;
  }

  #use<Result>(cell: Cell<Result>): CellOutcome<Result> {
    const outcome = this.outcomeOf(cell);
    this.tracer?.use(outcome);
    return outcome;
  }

  #carryOver<Result>(
    cell: Cell<Result>,
    { value, failures, trace: before }: CellOutcome<Result>,
  ): CellOutcome<Result> | undefined {
    this.budget.enter(cell.range);
    const trace = before && this.retrace(before);
    this.budget.leave();
    return trace && { cell, value, failures, trace };
  }

  /** A result that is as before is given as the same object, by which `retrace` knows it. */
  #compute<Result>(cell: Cell<Result>, before: CellOutcome<Result> | undefined): CellOutcome<Result> {
    const scope = this.scope(cell.module);
    const trace = this.tracer && new Trace();
    const value = trace ? this.tracer.record(trace, () => cell.compute(this, scope)) : cell.compute(this, scope);
    return {
      cell,
      value: before && cell.kind.isSame(before.value, value) ? before.value : value,
      failures: scope.failures.length > 0 ? scope.failures : NO_FAILURES,
      trace,
    };
  }
}
