import type { Binary, Conditional, Expression, For, GetAttribute, ObjectLiteral, Splat } from "../hcl/syntax.ts";
import { chainOf } from "../modules/references.ts";
import { call } from "./call.ts";
import { convert } from "./convert.ts";
import { entriesOf } from "./iterate.ts";
import { lookUp, lookUpName } from "./lookup.ts";
import { applyBinary, applyUnary } from "./operators.ts";
import { bind, bound, dropFailures, fail, observe, refineResult, revised, type Scope } from "./scope.ts";
import { unify } from "./types.ts";
import {
  ANY,
  bool,
  BOOL,
  filteredFrom,
  inherit,
  isMarked,
  isSequence,
  isWhollyKnown,
  list,
  markSecret,
  NULL,
  number,
  object,
  string,
  STRING,
  tuple,
  typeOf,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./value.ts";

// No identifier can spell it.
const SPLAT_ITEM = "*";

// The commonest of collections. Being shared, they keep what has been worked out about them.
const EMPTY_TUPLE = tuple([]);
const EMPTY_OBJECT = object(new Map());

/** The value of an expression. What the engine would report as an error is added to the scope's failures. */
export function evaluate(node: Expression, scope: Scope): Value {
  if (node.kind === "literal") {
    const { value } = node;
    return typeof value === "string"
      ? string(value)
      : typeof value === "number"
        ? number(value)
        : value === null
          ? NULL
          : bool(value);
  }
  const { budget, intercept } = scope.environment;
  budget.enter(node);
  const value = intercept?.(node, scope) ?? evaluateCompound(node, scope);
  budget.leave();
  return value;
}

export const evaluateAll = (nodes: readonly Expression[], scope: Scope): Value[] =>
  nodes.map((node) => evaluate(node, scope));

function evaluateCompound(node: Exclude<Expression, { kind: "literal" }>, scope: Scope): Value {
  switch (node.kind) {
    case "name":
      return bound(scope, node.name) ?? UNKNOWN;
    case "item":
      return bound(scope, SPLAT_ITEM) ?? UNKNOWN;
    case "group":
      return evaluate(node.inner, scope);
    case "template":
      return concatenate(node, scope, evaluateAll(node.parts, scope));
    case "join": {
      const parts = evaluate(node.loop, scope);
      return isSequence(parts) ? inherit(concatenate(node, scope, parts.items), parts) : unknownFrom([parts], STRING);
    }
    case "attribute":
      return resolveName(node, scope) ?? lookUpName(scope, node, evaluateHolder(node.object, scope, node.name));
    case "index":
      return lookUp(scope, node, evaluate(node.collection, scope), evaluate(node.key, scope));
    case "splat":
      return evaluateSplat(node, scope);
    case "call":
      return call(node, scope);
    case "unary":
      return applyUnary(node.operator, evaluate(node.operand, scope)) ?? fail(scope, node);
    case "binary":
      return evaluateBinary(node, scope);
    case "conditional":
      return evaluateConditional(node, scope);
    case "tuple":
      return node.items.length === 0 ? EMPTY_TUPLE : tuple(evaluateAll(node.items, scope));
    case "object":
      return node.items.length === 0 ? EMPTY_OBJECT : revised(scope, evaluateObject(node, scope));
    case "for":
      return evaluateFor(node, scope);
  }
}

/** A string that is built anew has to be read again by each map that it is sought in. */
const knownIds = new WeakMap<GetAttribute, string>();

/** The value of a node that spells the id of a declaration, such as `var.x` or `data.a.b`. */
function resolveName(node: GetAttribute, scope: Scope, output?: string): Value | undefined {
  const holder = node.object;
  const middle = holder.kind === "attribute" ? holder : undefined;
  const root = middle ? middle.object : holder;
  if (root.kind !== "name") return undefined;
  const hasThreeParts = root.name === "data" || root.name === "ephemeral";
  if (hasThreeParts !== (middle !== undefined) || bound(scope, root.name)) return undefined;
  let id = knownIds.get(node);
  if (id === undefined) knownIds.set(node, (id = `${root.name}.${middle ? `${middle.name}.` : ""}${node.name}`));
  return scope.environment.resolve(id, output);
}

/**
 * Evaluates what an attribute is taken from. Of a module it takes that output alone, as modules may feed each other.
 * A traced evaluation does the same with a local, so that `local.config.name` depends on no other item of `config`.
 */
function evaluateHolder(node: Expression, scope: Scope, attribute: string | undefined): Value {
  const isLocal = node.kind === "attribute" && node.object.kind === "name" && node.object.name === "local";
  if (isLocal && scope.environment.tracer) return resolveName(node, scope, attribute) ?? evaluate(node, scope);
  const named = node.kind === "index" ? node.collection : node;
  const isModule = named.kind === "attribute" && named.object.kind === "name" && named.object.name === "module";
  const module = isModule ? resolveName(named, scope, attribute) : undefined;
  if (!module) return evaluate(node, scope);
  return node.kind === "index" ? lookUp(scope, node, module, evaluate(node.key, scope)) : module;
}

function concatenate(node: Expression, scope: Scope, parts: readonly Value[]): Value {
  let text = "";
  let known = true;
  for (const part of parts) {
    const converted = convert(part, STRING);
    if (!converted || converted.kind === "null") return fail(scope, node);
    if (converted.kind === "string") text += converted.value;
    else known = false;
  }
  scope.environment.budget.spend(text.length >> 4, node);
  if (known) return markSecret(string(text), parts.some(isMarked));
  // With an origin it is unknown to the engine too, which then decides nothing by it.
  const unknown = unknownFrom(parts, STRING);
  const result: Value = text !== "" && unknown.origins.length === 0 ? { ...unknown, hasText: true } : unknown;
  return refineResult(scope, result, node, "template", parts);
}

function evaluateSplat(node: Splat, scope: Scope): Value {
  const firstStep = chainOf(node.each)[1];
  const source = evaluateHolder(node.collection, scope, firstStep?.kind === "attribute" ? firstStep.name : undefined);
  if (source.kind === "null") {
    const isTyped = ["list", "set", "tuple"].includes(source.type.kind);
    return isTyped ? fail(scope, node) : inherit(tuple([]), source);
  }
  if (source.kind === "unknown" || (source.kind === "set" && !isWhollyKnown(source))) return unknownFrom([source]);
  const items = (isSequence(source) ? source.items : [source]).map((item) =>
    evaluate(node.each, bind(scope, SPLAT_ITEM, item)),
  );
  if (source.kind !== "list" && source.kind !== "set") return inherit(tuple(items), source);
  const sample = items[0] ?? evaluate(node.each, bind(scope, SPLAT_ITEM, unknownFrom([], source.element)));
  return inherit(list(typeOf(sample), items), source);
}

/** Evaluates for the value alone, and drops any failure. */
function quietly(node: Expression, scope: Scope): Value {
  const before = scope.failures.length;
  const value = evaluate(node, scope);
  dropFailures(scope, before);
  return value;
}

function evaluateBinary(node: Binary, scope: Scope): Value {
  const { failures } = scope;
  const beforeLeft = failures.length;
  const left = evaluate(node.left, scope);
  const beforeRight = failures.length;
  const right = evaluate(node.right, scope);
  if (node.operator === "&&" || node.operator === "||") {
    const a = convert(observe(scope, node.left, left), BOOL);
    const b = convert(observe(scope, node.right, right), BOOL);
    // Where it can short-circuit, the engine takes null for false.
    const decisive = node.operator === "||";
    const decides = (side: Value): boolean =>
      side.kind !== "unknown" && (side.kind === "bool" && side.value) === decisive;
    if (a && b && scope.environment.shortCircuits) {
      if (decides(a) || (a.kind === "unknown" && beforeRight === beforeLeft && !decides(b))) {
        dropFailures(scope, beforeRight);
        return decides(a) ? inherit(bool(decisive), a) : unknownFrom([a, b], BOOL);
      }
      if (decides(b)) {
        failures.splice(beforeLeft, beforeRight - beforeLeft);
        return inherit(bool(decisive), b);
      }
    }
  }
  const { budget } = scope.environment;
  return applyBinary(node.operator, budget.admit(left, node), budget.admit(right, node)) ?? fail(scope, node);
}

function evaluateConditional(node: Conditional, scope: Scope): Value {
  const condition = convert(observe(scope, node.condition, evaluate(node.condition, scope)), BOOL);
  if (!condition || condition.kind === "null") return fail(scope, node.condition);
  const { budget } = scope.environment;
  if (condition.kind !== "bool") {
    const branches = [quietly(node.whenTrue, scope), quietly(node.whenFalse, scope)];
    const types = branches.map((branch) => typeOf(budget.admit(branch, node)));
    return unknownFrom([condition, ...branches], types.includes(ANY) ? ANY : unify(types));
  }
  const taken = evaluate(condition.value ? node.whenTrue : node.whenFalse, scope);
  const other = observe(scope, node, quietly(condition.value ? node.whenFalse : node.whenTrue, scope));
  // Where the types cannot be unified the engine fails too, but an unknown may hide the real ones.
  const type = unify([typeOf(budget.admit(taken, node)), typeOf(budget.admit(other, node))]);
  return inherit((type && convert(taken, type)) ?? unknownFrom([taken]), condition);
}

function evaluateObject(node: ObjectLiteral, scope: Scope): Value {
  const entries = new Map<string, Value>();
  const unknowns: Value[] = [];
  let secret = false;
  for (const item of node.items) {
    const key = convert(evaluate(item.key, scope), STRING);
    const value = evaluate(item.value, scope);
    if (key?.kind === "string") entries.set(key.value, value);
    else unknowns.push(key?.kind === "unknown" ? key : fail(scope, item.key), value);
    secret ||= key?.secret === true;
  }
  return unknowns.length > 0 ? unknownFrom([...unknowns, ...entries.values()]) : markSecret(object(entries), secret);
}

function evaluateFor(node: For, scope: Scope): Value {
  const collection = observe(scope, node, evaluate(node.collection, scope));
  const entries = entriesOf(collection);
  if (entries === "invalid") return fail(scope, node.collection);
  const scopeOf = (key: Value, value: Value): Scope =>
    bind(node.keyName ? bind(scope, node.keyName, key) : scope, node.valueName, value);
  const unknownResult = (sources: readonly Value[]): Value =>
    node.key ? unknownFrom(sources) : filteredFrom(collection, unknownFrom(sources));
  if (entries === "unknown") return unknownResult([collection]);
  // The engine tries the filter on unknown items first, which shows when there are no others.
  if (entries.length === 0 && node.filter) {
    const keeps = convert(evaluate(node.filter, scopeOf(UNKNOWN, UNKNOWN)), BOOL);
    if (!keeps || keeps.kind === "null") return fail(scope, node.filter);
  }

  const items: Value[] = [];
  const groups = node.key && new Map<string, Value[]>();
  const unknowns: Value[] = [];
  let secret = collection.secret === true;
  for (const entry of entries) {
    scope.environment.budget.spend(1, node);
    const inner = scopeOf(entry.key, entry.value);
    const keeps = node.filter ? convert(observe(scope, node.filter, evaluate(node.filter, inner)), BOOL) : bool(true);
    secret ||= keeps?.secret === true;
    if (keeps?.kind !== "bool") unknowns.push(keeps?.kind === "unknown" ? keeps : fail(scope, node));
    if (keeps?.kind !== "bool" || !keeps.value) continue;
    const key = node.key && convert(evaluate(node.key, inner), STRING);
    const value = evaluate(node.value, inner);
    items.push(value);
    if (!node.key || !groups) continue;
    secret ||= key?.secret === true;
    if (key?.kind !== "string") unknowns.push(key?.kind === "unknown" ? key : fail(scope, node.key));
    else if (!groups.has(key.value)) groups.set(key.value, [value]);
    else if (node.groups) groups.get(key.value)?.push(value);
    else unknowns.push(fail(scope, node.key));
  }
  if (unknowns.length > 0) return unknownResult([...unknowns, ...items]);
  if (!groups) return markSecret(tuple(items), secret);
  const result = new Map<string, Value>();
  groups.forEach((values, key) => result.set(key, node.groups ? tuple(values) : (values[0] ?? NULL)));
  return markSecret(object(result), secret);
}
