import { applyBinary } from "../operators.ts";
import { list, NUMBER, number, type Value } from "../value.ts";
import {
  asInteger,
  asNumber,
  asSequence,
  asText,
  asType,
  type Builtin,
  type Builtins,
  computed,
  refuse,
} from "./builtin.ts";

const MAX_RANGE = 1_024;

const whole = (value: number): Value | undefined => (Number.isSafeInteger(value) ? number(value + 0) : undefined);

const ofNumber = (run: (value: number) => Value | undefined): Builtin =>
  computed(NUMBER, ([value]) => run(asNumber(value)));

const extreme = (pick: (a: number, b: number) => number): Builtin =>
  computed(NUMBER, (args) =>
    args.length === 0 ? refuse() : number(args.map(asNumber).reduce((best, each) => pick(best, each))),
  );

/** Rounding needs no exact digits, unless the number is next to a whole one. */
const rounding = (round: (value: number) => number): Builtin => ({
  needs: "shape",
  returns: NUMBER,
  run([value]) {
    const given = asNumber(value);
    const isTooClose = value?.kind === "number" && value.inexact && Math.abs(given - Math.round(given)) < 1e-9;
    return isTooClose ? undefined : whole(round(given));
  },
});

export const NUMBERS: Builtins = {
  abs: ofNumber((value) => number(Math.abs(value))),
  ceil: rounding(Math.ceil),
  floor: rounding(Math.floor),
  signum: computed(NUMBER, ([value]) => whole(Math.sign(asInteger(value)))),
  min: extreme(Math.min),
  max: extreme(Math.max),
  pow: computed(NUMBER, ([base, power]) => whole(asNumber(base) ** asNumber(power))),
  log: computed(NUMBER, ([value, base]) => {
    const result = Math.log(asNumber(value)) / Math.log(asNumber(base));
    return Number.isFinite(result) ? { ...number(result), inexact: true } : undefined;
  }),

  sum: computed(NUMBER, ([value]) => {
    const [first, ...others] = asSequence(value).items.map((item) => asType(item, NUMBER));
    return others.reduce((total, item) => applyBinary("+", total, item) ?? refuse(), first ?? refuse());
  }),

  parseint: computed(NUMBER, ([value, baseValue]) => {
    const [text, base] = [value?.kind === "string" ? asText(value) : refuse(), asInteger(baseValue)];
    if (base < 2 || base > 62) return refuse();
    if (base > 36) return undefined;
    const digits = Array.from(text.replace(/^[-+]/, ""), (digit) => Number.parseInt(digit, base));
    return digits.length === 0 || digits.some(Number.isNaN) ? refuse() : whole(Number.parseInt(text, base));
  }),

  range: computed({ kind: "list", element: NUMBER }, (args, { spend }) => {
    const given = args.map(asNumber);
    const [start = 0, limit = refuse(), step = limit < start ? -1 : 1] = given.length === 1 ? [0, ...given] : given;
    if (step === 0 || !given.every((each) => Number.isInteger(each * 1024))) return undefined;
    const length = Math.ceil((limit - start) / step);
    if ((limit - start) * step < 0 || length > MAX_RANGE) return refuse();
    spend(length);
    return list(
      NUMBER,
      Array.from({ length }, (_, at) => number(start + at * step)),
    );
  }),
};
