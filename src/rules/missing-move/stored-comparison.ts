import { agreement, isUnset, sameJson } from "../../analysis/agreement.ts";
import { isBeyondEvaluator, meaningOf } from "../../analysis/meaning.ts";
import { attributeIn } from "../../analysis/values.ts";
import { marksAny } from "../../engine/plan.ts";
import { fromJson, isJsonArray, isJsonObject, type Json, memberOf } from "../../eval/json.ts";
import { isMapping, isSequence, isWhollyKnown, type Value } from "../../eval/value.ts";
import { isLabel, mayIdentify, NAME_TAG, type NamePath } from "./argument-roles.ts";

/** One argument, or a part of one, in all the places that know of it. */
export interface ArgumentSides {
  /** By the head's source, and by the base's. */
  readonly now: Value | undefined;
  readonly old: Value | undefined;
  readonly stored: Json | undefined;
  /** What the plan gives the new instance, and its `after_unknown`. */
  readonly planned: Json | undefined;
  readonly unknown: Json | undefined;
}

export interface ArgumentDifference {
  readonly path: NamePath;
  /** It takes from something new, or this evaluator cannot tell. */
  readonly isPending: boolean;
}

const isSet = (value: Value | undefined): value is Value => meaningOf(value) !== "";

/** A block that a schema allows once is stored as a list of one. */
const single = (json: Json | undefined): Json | undefined => (isJsonArray(json) && json.length === 1 ? json[0] : json);

function singleValue(value: Value | undefined): Value | undefined {
  const [only, other] = value && isSequence(value) ? value.items : [];
  return only && !other && isMapping(only) ? only : value;
}

const memberSides = ({ now, old, stored, planned, unknown }: ArgumentSides, name: string): ArgumentSides => ({
  now: attributeIn(singleValue(now), name),
  old: attributeIn(singleValue(old), name),
  stored: memberOf(single(stored), name),
  planned: memberOf(single(planned), name),
  unknown: single(unknown) === true || memberOf(single(unknown), name),
});

/** A provider may lower a name's case, end it with a dot or turn it into an ARN, but it stores no other name. */
function isOtherName(now: Value, stored: Json | undefined): boolean {
  if (now.kind !== "string" || typeof stored !== "string" || stored === "") return false;
  const lastWord = (text: string): string | undefined =>
    text.toLowerCase().split(/[/:]/).findLast(Boolean)?.replace(/\.$/, "");
  return lastWord(now.value) !== lastWord(stored);
}

function isSame({ now, old, stored, planned, unknown }: ArgumentSides, path: NamePath): boolean {
  // What neither source sets is the provider's doing, and so is a value that it spells in its own way.
  if (!isSet(now)) return !isSet(old) || isUnset(stored) || sameJson(planned, stored);
  // The base may not have been applied, so the state has the last word on names.
  const holdsOtherName = mayIdentify(path) && isOtherName(now, stored);
  if (
    !holdsOtherName &&
    !isBeyondEvaluator(now) &&
    meaningOf(now) === meaningOf(old) &&
    !isMapping(singleValue(now) ?? now)
  )
    return true;
  return (
    !marksAny(unknown) && planned !== undefined && meaningOf(fromJson(planned)) === meaningOf(fromJson(stored ?? null))
  );
}

/** A `Name` tag that only one side has does not make it another object. */
function compareNameTags(tags: ArgumentSides, path: NamePath): ArgumentDifference[] {
  const sides = memberSides(tags, NAME_TAG[1]);
  const tagPath = [...path, NAME_TAG[1]];
  const name = tags.now?.kind === "unknown" ? tags.now : sides.now;
  if (!isSet(name) || isUnset(sides.stored) || isSame({ ...sides, now: name }, tagPath)) return [];
  // Neither this evaluator nor the plan knows the tag, and no pair would make it known.
  if (isBeyondEvaluator(name) && sides.planned === undefined) return [];
  return agreement(name, sides.stored) === "same" ? [] : [{ path: tagPath, isPending: !isWhollyKnown(name) }];
}

/** Where the arguments of a new instance differ from a stored object, beyond descriptions, spelling and tags but `Name`. */
export function differencesIn(sides: ArgumentSides, path: NamePath = []): ArgumentDifference[] {
  if (path.at(-1) === NAME_TAG[0]) return compareNameTags(sides, path);
  if (isLabel(path) || (path.length > 0 && isSame(sides, path))) return [];
  const [now, old] = [singleValue(sides.now), singleValue(sides.old)];
  if (now && isMapping(now)) {
    const stored = single(sides.stored);
    const keys = [now.entries.keys(), old && isMapping(old) ? old.entries.keys() : []].flatMap((each) => [...each]);
    // Without the base's source, only the state shows a key that a map has lost.
    const lost =
      !old && !now.isBlock && isJsonObject(stored)
        ? Object.keys(stored).filter((key) => !now.entries.has(key) && !isLabel([key]))
        : [];
    return [
      ...[...new Set(keys)].flatMap((name) => differencesIn(memberSides(sides, name), [...path, name])),
      ...lost.map((name) => ({ path: [...path, name], isPending: false })),
    ];
  }
  if (now && now.kind !== "null" && agreement(now, sides.stored) === "same") return [];
  return [{ path, isPending: now !== undefined && !isWhollyKnown(now) }];
}
