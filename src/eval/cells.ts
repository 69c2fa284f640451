import { posix } from "node:path";
import type { Range } from "../hcl/source.ts";
import type { Expression } from "../hcl/syntax.ts";
import { attributeOf, literalString } from "../hcl/walk.ts";
import type { InstanceKey } from "../modules/address.ts";
import type { Local, ModuleCall, Output, Resource, Variable } from "../modules/module.ts";
import { evaluateBody } from "./body.ts";
import type { Evaluation } from "./evaluation.ts";
import { expand, type Expansion, gatherInstances, repetition } from "./expansion.ts";
import { evaluate } from "./expression.ts";
import { isIndistinguishable } from "./indistinguishable.ts";
import type { ModuleInstance } from "./instance.ts";
import type { Cell, CellKind } from "./memo.ts";
import { fail, revised, type Scope } from "./scope.ts";
import { type Mapping, markSecret, object, string, UNKNOWN, unknownFrom, type Value } from "./value.ts";
import { assign } from "./variable.ts";

const VALUE: CellKind<Value> = { memoIn: ({ values }) => values, inCycle: UNKNOWN, isSame: isIndistinguishable };

const BODY: CellKind<Mapping> = {
  memoIn: ({ bodies }) => bodies,
  inCycle: { ...object(new Map()), rest: UNKNOWN },
  isSame: isIndistinguishable,
};

const EXPANSION: CellKind<Expansion> = {
  memoIn: ({ expansions }) => expansions,
  inCycle: { argumentValue: undefined, repetitions: undefined },
  isSame: (a, b) =>
    a.argumentValue && b.argumentValue ? isIndistinguishable(a.argumentValue, b.argumentValue) : a === b,
};

function variableValue(evaluation: Evaluation, module: ModuleInstance, variable: Variable, scope: Scope): Value {
  const call = module.node.parent?.call;
  if (!module.parent || !call) {
    evaluation.tracer?.read(variable.id);
    return assign(variable, evaluation.world.inputs.get(variable.name)) ?? UNKNOWN;
  }
  const passed = attributeOf(call.arguments, variable.name)?.value;
  if (!passed) return assign(variable, undefined) ?? UNKNOWN;
  const { bindings } = evaluation.repetitionOf(module.parent, call, module.steps.at(-1)?.key);
  const given = evaluate(passed, evaluation.scope(module.parent, bindings, scope.failures));
  return (
    assign(variable, evaluation.budget.admit(given, passed)) ?? { ...fail(scope, passed), ...unknownFrom([given]) }
  );
}

function writtenValue(declaration: Local | Output, scope: Scope): Value {
  const value = declaration.value ? evaluate(declaration.value, scope) : UNKNOWN;
  return markSecret(value, declaration.kind === "output" && declaration.sensitive);
}

function outputsOf(evaluation: Evaluation, module: ModuleInstance | undefined, only: string | undefined): Value {
  if (!module) return UNKNOWN;
  const { declarations, errors, files } = module.node.module;
  if (errors.length > 0 || files.length === 0) return UNKNOWN;
  const named = only === undefined ? undefined : declarations.get(`output.${only}`);
  const outputs = (named ? [named] : [...declarations.values()]).filter((each) => each.kind === "output");
  return object(new Map(outputs.map((output) => [output.name, evaluation.named(module, output).value])));
}

/** One item of an object that is written out, with no key that is computed. */
function itemOf(node: Expression, key: string): Expression | undefined {
  if (node.kind !== "object" || node.items.some((item) => item.key.kind !== "literal")) return undefined;
  return node.items.findLast((item) => literalString(item.key) === key)?.value;
}

/** The value of a name that nothing declares, such as `path.module`. */
export function builtInValue({ world, root }: Evaluation, module: ModuleInstance, id: string): Value {
  if (id === "path.root") return string(".");
  if (id === "path.module")
    return string(posix.relative(`/${root.node.module.folder}`, `/${module.node.module.folder}`) || ".");
  const isWorkspace = id === "terraform.workspace" || id === "tofu.workspace";
  return isWorkspace && world.workspace !== undefined ? string(world.workspace) : UNKNOWN;
}

/** What there is to evaluate in one module instance, and how. Each cell is made when it is first asked for. */
export class Cells {
  readonly #values = new Map<string, Cell<Value>>();
  /** By a module call or a local, and then by one of its outputs or items. */
  readonly #parts = new Map<string, Map<string, Cell<Value>>>();
  readonly #expansions = new Map<string, Cell<Expansion>>();
  readonly #bodies = new Map<Resource, Map<InstanceKey, Cell<Mapping>>>();

  constructor(private readonly module: ModuleInstance) {}

  named(declaration: Variable | Local | Output): Cell<Value> {
    return this.#values.get(declaration.id) ?? this.#makeNamed(declaration);
  }

  /** What a reference stands for, unless it is built in. With `part`, a module need hold no other output, nor a local another item. */
  referred(id: string, part: string | undefined): Cell<Value> | undefined {
    if (part === undefined) return this.#values.get(id) ?? this.#makeReferred(this.#values, id, undefined);
    let parts = this.#parts.get(id);
    if (!parts) this.#parts.set(id, (parts = new Map<string, Cell<Value>>()));
    return parts.get(part) ?? this.#makeReferred(parts, id, part);
  }

  expansion(block: Resource | ModuleCall): Cell<Expansion> {
    return this.#expansions.get(block.id) ?? this.#makeExpansion(block);
  }

  body(resource: Resource, key: InstanceKey): Cell<Mapping> {
    return this.#bodies.get(resource)?.get(key) ?? this.#makeBody(resource, key);
  }

  #makeNamed(declaration: Variable | Local | Output): Cell<Value> {
    return this.#add(this.#values, declaration.id, VALUE, declaration.syntax, (evaluation, scope) => {
      const value =
        declaration.kind === "variable"
          ? variableValue(evaluation, this.module, declaration, scope)
          : writtenValue(declaration, scope);
      return revised(scope, value, declaration.name);
    });
  }

  #makeReferred(cells: Map<string, Cell<Value>>, id: string, part: string | undefined): Cell<Value> | undefined {
    const name = part ?? id;
    const { module } = this;
    const declaration = module.node.module.declarations.get(id);
    if (!declaration || declaration.kind === "output") return undefined;
    const item = declaration.kind === "local" && part !== undefined ? itemOf(declaration.value, part) : undefined;
    if (item && part !== undefined)
      return this.#add(cells, name, VALUE, item, (_, scope) => object(new Map([[part, evaluate(item, scope)]])));
    if (declaration.kind === "variable" || declaration.kind === "local") {
      const whole = this.named(declaration);
      cells.set(name, whole);
      return whole;
    }
    return this.#add(cells, name, VALUE, declaration.syntax, (evaluation) =>
      gatherInstances(declaration, evaluation.expansion(module, declaration).value, ({ key }) =>
        declaration.kind === "resource"
          ? evaluation.world.valueOf(evaluation.instanceOf(module, declaration, key))
          : outputsOf(evaluation, module.child(declaration.name, key), part),
      ),
    );
  }

  #makeExpansion(block: Resource | ModuleCall): Cell<Expansion> {
    return this.#add(this.#expansions, block.id, EXPANSION, block.syntax, ({ world }, scope) => {
      const expansion = expand(block, scope);
      const keys = expansion.repetitions ? undefined : world.keysOf?.(this.module.prefix + block.id);
      if (!keys) return expansion;
      const item = unknownFrom([expansion.argumentValue ?? UNKNOWN]);
      return { ...expansion, repetitions: keys.map((key) => repetition(key, item)) };
    });
  }

  #makeBody(resource: Resource, key: InstanceKey): Cell<Mapping> {
    const byKey = this.#bodies.get(resource) ?? new Map<InstanceKey, Cell<Mapping>>();
    this.#bodies.set(resource, byKey);
    return this.#add(byKey, key, BODY, resource.syntax, (evaluation, { failures }) => {
      const { bindings } = evaluation.repetitionOf(this.module, resource, key);
      return evaluateBody(resource.arguments, evaluation.scope(this.module, bindings, failures));
    });
  }

  #add<Key, Result>(
    cells: Map<Key, Cell<Result>>,
    key: Key,
    kind: CellKind<Result>,
    range: Range,
    compute: Cell<Result>["compute"],
  ): Cell<Result> {
    const cell: Cell<Result> = {
      kind,
      module: this.module,
      range,
      compute,
      outcomeIn: (evaluation) => evaluation.outcomeOf(cell),
    };
    cells.set(key, cell);
    return cell;
  }
}
