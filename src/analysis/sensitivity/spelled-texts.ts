import { load } from "js-yaml";
import { isJsonArray, isJsonObject, type Json, jsonWithin, stringsIn, toJson } from "../../eval/json.ts";
import { holdsSecret, isWhollyKnown, markSecret, string, type Value } from "../../eval/value.ts";
import type { World } from "../../eval/world.ts";
import { UNKNOWN_PART } from "../../report/resource-change.ts";

function yamlWithin(text: string): Json | undefined {
  try {
    // This is how `yamlencode` starts. Its output has no aliases, which could make a small text large.
    const parsed: unknown = /^["-].*\n/.test(text) ? load(text, { maxAliases: 0 }) : undefined;
    return isJsonObject(parsed) || isJsonArray(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** The texts in a value, with those inside JSON or YAML on their own, as a provider may respell it. */
const textsIn = (json: Json | undefined): string[] =>
  stringsIn(json).flatMap((text) => {
    const inside = jsonWithin(text) ?? yamlWithin(text);
    return inside === undefined ? [text.trim().toLowerCase()] : textsIn(inside);
  });

/** Whether a value in a plan has no text beyond what the source gives. */
export function isSpelledBy(json: Json | undefined, value: Value | undefined): boolean {
  const texts = textsIn(json).filter((text) => !["", "true", "false", UNKNOWN_PART].includes(text));
  const given = new Set(texts.length > 0 && value ? textsIn(toJson(value)) : []);
  return texts.every((text) => given.has(text));
}

/** The evaluator has no `yamlencode`. JSON has the same texts, which is all that `isSpelledBy` needs. */
export const yamlAsJson: World["standIn"] = (name, [value]) =>
  name === "yamlencode" && value && isWhollyKnown(value)
    ? markSecret(string(JSON.stringify(toJson(value))), holdsSecret(value))
    : undefined;
