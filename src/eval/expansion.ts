import type { InstanceKey } from "../modules/address.ts";
import { countOrForEach, type Repeatable } from "../modules/module.ts";
import { convert } from "./convert.ts";
import { evaluate } from "./expression.ts";
import { entriesOf, keyAndValue } from "./iterate.ts";
import { type Binding, fail, observe, type Scope } from "./scope.ts";
import { BOOL, NULL, NUMBER, number, object, string, tuple, UNKNOWN, unknownFrom, type Value } from "./value.ts";

/** One instance of a resource or a module call, with the `count` or `each` that its body sees. */
export interface Repetition {
  readonly key: InstanceKey;
  readonly bindings: Binding | undefined;
}

export interface Expansion {
  /** The value of `count` or `for_each`, if the block has one. */
  readonly argumentValue: Value | undefined;
  /** Nothing when the instances are unknown. */
  readonly repetitions: readonly Repetition[] | undefined;
}

const NO_KEY: Repetition = { key: undefined, bindings: undefined };
const SINGLE: Expansion = { argumentValue: undefined, repetitions: [NO_KEY] };

export function repetition(key: InstanceKey, value: Value = UNKNOWN, keyValue?: Value): Repetition {
  if (key === undefined) return NO_KEY;
  const isCounted = typeof key === "number";
  const fields = isCounted ? object(new Map([["index", number(key)]])) : keyAndValue(keyValue ?? string(key), value);
  return { key, bindings: { name: isCounted ? "count" : "each", value: fields, outer: undefined } };
}

function expandSingle(block: Repeatable, scope: Scope): Expansion {
  const enabled = block.enabled?.value;
  if (!enabled) return SINGLE;
  const argumentValue = convert(observe(scope, enabled, evaluate(enabled, scope)), BOOL) ?? fail(scope, enabled);
  return {
    argumentValue,
    repetitions: argumentValue.kind === "bool" ? (argumentValue.value ? SINGLE.repetitions : []) : undefined,
  };
}

export function expand(block: Repeatable, scope: Scope): Expansion {
  const expression = countOrForEach(block);
  if (!expression) return expandSingle(block, scope);
  const argumentValue = observe(scope, expression, evaluate(expression, scope));
  const invalid = (): Expansion => ({ argumentValue: fail(scope, expression), repetitions: undefined });
  if (block.count) {
    const size = convert(argumentValue, NUMBER);
    if (size?.kind === "unknown") return { argumentValue, repetitions: undefined };
    if (size?.kind !== "number" || !Number.isInteger(size.value) || size.value < 0) return invalid();
    scope.environment.budget.spend(size.value * 40, expression);
    return { argumentValue, repetitions: Array.from({ length: size.value }, (_, index) => repetition(index)) };
  }
  const entries = entriesOf(argumentValue);
  if (entries === "unknown") return { argumentValue, repetitions: undefined };
  if (entries === "invalid" || argumentValue.kind === "list" || argumentValue.kind === "tuple") return invalid();
  const repetitions = entries.flatMap(({ key, value }) =>
    key.kind === "string" ? [repetition(key.value, value, key)] : [],
  );
  return repetitions.length === entries.length ? { argumentValue, repetitions } : invalid();
}

/** What a reference to the whole block gives: one instance, a tuple for `count`, an object for `for_each`. */
export function gatherInstances(
  block: Repeatable,
  { argumentValue, repetitions }: Expansion,
  valueOf: (each: Repetition) => Value,
): Value {
  if (!repetitions) return unknownFrom(argumentValue ? [argumentValue] : []);
  if (block.count) return tuple(repetitions.map(valueOf));
  if (block.forEach) return object(new Map(repetitions.map((each) => [String(each.key), valueOf(each)])));
  return repetitions[0] ? valueOf(repetitions[0]) : NULL;
}
