import type { BinaryOperator, UnaryOperator } from "../hcl/syntax.ts";
import { convert } from "./convert.ts";
import { equals } from "./equality.ts";
import {
  BOOL,
  bool,
  holdsSecret,
  inherit,
  markSecret,
  NUMBER,
  number,
  type NumberValue,
  unknownFrom,
  type Value,
} from "./value.ts";

const COMPARISONS: Partial<Record<BinaryOperator, (a: number, b: number) => boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const ARITHMETIC: Partial<Record<BinaryOperator, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => (b === 0 ? a : a % b),
};

/** The engines print its sign. */
const NEGATIVE_ZERO: NumberValue = { ...number(0), inexact: true };

/** A short binary fraction, on which a double and the engines' long floats agree. */
const isExact = ({ value, inexact }: NumberValue): boolean => !inexact && Number.isSafeInteger(value * 1024);

function calculate(operator: BinaryOperator, a: NumberValue, b: NumberValue): Value | undefined {
  const compare = COMPARISONS[operator];
  if (compare) {
    const isTooClose = (a.inexact ?? b.inexact) && Math.abs(a.value - b.value) < 1e-9;
    return isTooClose ? undefined : bool(compare(a.value, b.value));
  }
  const result = number(ARITHMETIC[operator]?.(a.value, b.value) ?? Number.NaN);
  if (Object.is(result.value, -0)) return operator === "%" ? number(0) : NEGATIVE_ZERO;
  if (!Number.isFinite(result.value)) return undefined;
  if (isExact(a) && isExact(b) && isExact(result)) return result;
  return Number.isInteger(result.value) || operator === "%" ? undefined : { ...result, inexact: true };
}

/** Nothing if the engine would refuse the operands. */
export function applyBinary(operator: BinaryOperator, left: Value, right: Value): Value | undefined {
  const secret = holdsSecret(left) || holdsSecret(right);
  if (operator === "==" || operator === "!=") {
    const same = equals(left, right);
    return same === undefined
      ? unknownFrom([left, right], BOOL)
      : markSecret(bool(same === (operator === "==")), secret);
  }
  const isLogical = operator === "&&" || operator === "||";
  const a = convert(left, isLogical ? BOOL : NUMBER);
  const b = convert(right, isLogical ? BOOL : NUMBER);
  if (!a || !b || a.kind === "null" || b.kind === "null") return undefined;
  if (a.kind === "bool" && b.kind === "bool") {
    return markSecret(bool(operator === "&&" ? a.value && b.value : a.value || b.value), secret);
  }
  const result = a.kind === "number" && b.kind === "number" ? calculate(operator, a, b) : undefined;
  return result ? markSecret(result, secret) : unknownFrom([a, b], ARITHMETIC[operator] ? NUMBER : BOOL);
}

export function applyUnary(operator: UnaryOperator, operand: Value): Value | undefined {
  const value = convert(operand, operator === "!" ? BOOL : NUMBER);
  if (value?.kind === "bool") return inherit(bool(!value.value), value);
  if (value?.kind === "number")
    return value.value === 0 ? inherit(NEGATIVE_ZERO, value) : { ...value, value: -value.value };
  return value?.kind === "unknown" ? unknownFrom([value], value.type) : undefined;
}
