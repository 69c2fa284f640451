import {
  ANY,
  bool,
  isMapping,
  isSequence,
  number,
  object,
  string,
  tuple,
  type Type,
  type Value,
} from "../../../eval/value.ts";
import { declaredType } from "../../../eval/variable.ts";
import type { Variable } from "../../../modules/module.ts";
import type { Hints } from "./hints.ts";
import { FORMATTED_SAMPLES, SAMPLE_TEXT, sampleTextFor } from "./texts.ts";

/** A small value of `type` for the variable or attribute `name`, without optional attributes. */
export function sampleOf(type: Type, name: string, hints: Hints): Value {
  switch (type.kind) {
    case "bool":
      return bool(true);
    case "number":
      return number(1);
    case "list":
    case "set":
      return tuple([sampleOf(type.element, name, hints)]);
    case "map":
      return object(new Map([[SAMPLE_TEXT, sampleOf(type.element, name, hints)]]));
    case "tuple":
      return tuple(type.elements.map((element) => sampleOf(element, name, hints)));
    case "object": {
      const required = [...type.attributes].filter(([key]) => !type.optional?.has(key));
      return object(new Map(required.map(([key, part]) => [key, sampleOf(part, key, hints)])));
    }
    default: {
      const hint = hints.get(name)?.find((each) => typeof each === "string" && each !== "");
      return string(String(hint ?? sampleTextFor(name)));
    }
  }
}

/** An ARN, a URL and the like, for a string variable whose name does not tell its form. */
export const formattedSamples = (variable: Variable): Value[] =>
  declaredType(variable).kind === "string" ? FORMATTED_SAMPLES.map(string) : [];

/** An item like `item` but distinct from it, so that a set or a `for_each` key does not merge the two. */
export function siblingOf(item: Value, position: number, keep: (name: string) => boolean): Value {
  if (item.kind === "number") return number(item.value + position);
  if (item.kind === "string") {
    const network = /^(\d+\.)(\d+)(\.\d+\.\d+(?:\/\d+)?)$/.exec(item.value);
    if (network) return string([network[1], (Number(network[2]) + position) % 256, network[3]].join(""));
    return string(`${item.value}-${position + 1}`);
  }
  if (!isMapping(item)) return item;
  const vary = ([name, part]: [string, Value]): [string, Value] => [
    name,
    part.kind === "string" && !keep(name) ? siblingOf(part, position, keep) : part,
  ];
  return object(new Map([...item.entries].map(vary)));
}

/** A value from one of the module's examples, with a sample in the place of each part that is unknown or sensitive. */
export function withUnknownsFilled(value: Value, type: Type, name: string, hints: Hints): Value {
  if (value.kind === "unknown" || value.secret) return sampleOf(type, name, hints);
  const typeAt = (key: string): Type =>
    (type.kind === "object" ? type.attributes.get(key) : "element" in type ? type.element : ANY) ?? ANY;
  if (isSequence(value)) return tuple(value.items.map((item) => withUnknownsFilled(item, typeAt(""), name, hints)));
  if (!isMapping(value)) return value;
  const filled = [...value.entries].map(([key, part]): [string, Value] => [
    key,
    withUnknownsFilled(part, typeAt(key), key, hints),
  ]);
  return object(new Map(filled));
}
