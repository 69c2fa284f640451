import { isDeepStrictEqual } from "node:util";
import { type AttributePath, marksAny, type MaskedValues } from "../../engine/plan.ts";
import { isJsonArray, isJsonObject, type Json, memberKeys, memberOf } from "../../eval/json.ts";
import { formatKey } from "../../modules/address.ts";
import { groupBy } from "../../report/group.ts";
import { UNKNOWN_PART } from "../../report/resource-change.ts";
import { sameJson } from "../agreement.ts";

/** A part of a resource that a plan changes, with its values as they are. They may be secrets. */
export interface ChangedPart {
  readonly steps: AttributePath;
  readonly before: Json;
  /** Absent if all of it is unknown. Else `UNKNOWN_PART` stands for each part that is. */
  readonly after: Json | undefined;
  /** The engine marks some of it. */
  readonly isSensitive: boolean;
  /** The items of block lists that contain it, outermost first. */
  readonly enclosingBlocks?: readonly EnclosingBlock[];
}

export interface EnclosingBlock {
  readonly steps: AttributePath;
  /** The old block and the new one that it is paired with. */
  readonly values: MaskedValues;
  readonly hasSiblings: boolean;
}

type Equality = (a: Json, b: Json) => boolean;

const stepText = (step: string | number): string =>
  typeof step === "string" && /^[A-Za-z_][\w-]*$/.test(step) ? `.${step}` : formatKey(step);

export const pathText = (steps: AttributePath): string => steps.map(stepText).join("").replace(/^\./, "");

function withUnknownParts(json: Json, unknown: Json): Json {
  if (unknown === true) return UNKNOWN_PART;
  const part = (key: string | number): Json =>
    withUnknownParts(memberOf(json, key) ?? null, memberOf(unknown, key) ?? false);
  if (isJsonArray(json)) return json.map((_, index) => part(index));
  return isJsonObject(json) ? Object.fromEntries(memberKeys(json, unknown).map((key) => [key, part(key)])) : json;
}

/** An item of a list may have another index afterwards. */
export const memberValues = (values: MaskedValues, oldKey: string | number, newKey = oldKey): MaskedValues => ({
  before: memberOf(values.before, oldKey) ?? null,
  after: memberOf(values.after, newKey) ?? null,
  unknown: memberOf(values.unknown, newKey) ?? false,
  beforeSensitive: memberOf(values.beforeSensitive, oldKey) ?? false,
  afterSensitive: memberOf(values.afterSensitive, newKey) ?? false,
});

export const wholePart = (values: MaskedValues, steps: AttributePath): ChangedPart => ({
  steps,
  before: values.before,
  after: values.unknown === true ? undefined : withUnknownParts(values.after, values.unknown),
  isSensitive: marksAny(values.beforeSensitive) || marksAny(values.afterSensitive),
});

const NO_ITEM = -1;
const MAX_PAIRS_COMPARED = 2500;

/** The old and the new index of each block that changes. A set has no order, so blocks are paired by what they share. */
function pairBlocks(before: readonly Json[], after: readonly Json[], unknown: Json): [old: number, now: number][] {
  const oldByText = groupBy(before.keys(), (index) => JSON.stringify(before[index]));
  const left = new Set(before.keys());
  const staysAsItIs = (index: number): boolean =>
    !marksAny(memberOf(unknown, index)) && left.delete(oldByText.get(JSON.stringify(after[index]))?.shift() ?? NO_ITEM);
  const fresh = [...after.keys()].filter((index) => !staysAsItIs(index));

  const likeness = ([old, now]: [number, number]): number =>
    memberKeys(after[now] ?? null).filter((key) => sameJson(memberOf(before[old], key), memberOf(after[now], key)))
      .length;
  const possible =
    left.size * fresh.length > MAX_PAIRS_COMPARED
      ? fresh.map((index): [number, number] => [index, index])
      : fresh.flatMap((now) => [...left].map((old): [number, number] => [old, now]));
  const oldOf = new Map<number, number>();
  for (const {
    pair: [old, now],
  } of possible.map((pair) => ({ pair, shared: likeness(pair) })).sort((a, b) => b.shared - a.shared)) {
    if (!oldOf.has(now) && left.delete(old)) oldOf.set(now, old);
  }
  return [
    ...fresh.map((now): [number, number] => [oldOf.get(now) ?? NO_ITEM, now]),
    ...[...left].map((old): [number, number] => [old, NO_ITEM]),
  ];
}

const blocksIn = (json: Json): readonly Json[] | undefined =>
  json === null ? [] : isJsonArray(json) && json.every(isJsonObject) ? json : undefined;

function partsWithin(values: MaskedValues, steps: AttributePath, isSame: Equality): ChangedPart[] {
  const { before, after, unknown } = values;
  if ([before, after].every((json) => json === null || isJsonObject(json))) {
    const keys = memberKeys(before, after, unknown).sort();
    return keys.flatMap((key) => partsOf(memberValues(values, key), [...steps, key], isSame));
  }
  const [old, now] = [blocksIn(before), blocksIn(after)];
  if (!old || !now) return [];
  return pairBlocks(old, now, unknown).flatMap(([from, to]) => {
    const block: EnclosingBlock = {
      steps: [...steps, to === NO_ITEM ? from : to],
      values: memberValues(values, from, to),
      hasSiblings: Math.max(old.length, now.length) > 1,
    };
    return partsOf(block.values, block.steps, isSame).map((part) => ({
      ...part,
      enclosingBlocks: [block, ...(part.enclosingBlocks ?? [])],
    }));
  });
}

function partsOf(values: MaskedValues, steps: AttributePath, isSame: Equality): ChangedPart[] {
  const { before, after, unknown, beforeSensitive, afterSensitive } = values;
  if (!marksAny(unknown) && isSame(before, after)) return [];
  // Even the keys of a sensitive map are secret.
  const isOpaque = unknown === true || beforeSensitive === true || afterSensitive === true;
  const within = isOpaque ? [] : partsWithin(values, steps, isSame);
  return within.length > 0 ? within : [wholePart(values, steps)];
}

/** Maps and blocks are compared key by key, and what stays is left out. A list of plain values is one part. */
export function changedParts(values: MaskedValues): ChangedPart[] {
  const parts = partsWithin(values, [], sameJson);
  // From null to empty is noise beside a real change, but it may be all that there is.
  return parts.length > 0 ? parts : partsWithin(values, [], isDeepStrictEqual);
}

const isZeroValue = (json: Json | undefined): boolean => json === false || json === 0;

/** Lists the changes between null and `false` or `0`, which `changedParts` omits if anything else changes. */
export const listZeroValueParts = (values: MaskedValues): ChangedPart[] =>
  partsWithin(values, [], isDeepStrictEqual).filter(
    ({ before, after }) => (before === null && isZeroValue(after)) || (after === null && isZeroValue(before)),
  );
