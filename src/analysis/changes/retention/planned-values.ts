import { type AttributePath, type Change, marksAny } from "../../../engine/plan.ts";
import { isJsonArray, type Json, type JsonObject, memberKeys, memberOf, toJson } from "../../../eval/json.ts";
import { OutOfSteps } from "../../../eval/scope.ts";
import { isWhollyKnown, type Value } from "../../../eval/value.ts";
import { UNKNOWN_PART } from "../../../report/resource-change.ts";
import { argumentsIn, type PlannedRoot } from "../../planned-root.ts";
import { Deferral } from "../../reads/deferral.ts";
import { attributeIn } from "../../values.ts";
import { argumentAt } from "../argument-at.ts";

const deferralCache = new WeakMap<PlannedRoot, Deferral>();

/** Evaluates the argument `name` of `change` as if each data source that is deferred unnecessarily had been read. */
function evaluateWithoutDeferrals(root: PlannedRoot, change: Change, name: string): Value | undefined {
  const deferral = deferralCache.get(root) ?? new Deferral(root);
  deferralCache.set(root, deferral);
  return attributeIn(argumentsIn(deferral.whatIf.evaluation, change.address), name);
}

/** Returns the planned value at `path`, with the result of `resolveUnknown` for each unknown part. */
function replaceUnknowns(change: Change, path: AttributePath, resolveUnknown: (path: AttributePath) => Json): Json {
  const [value, mask] = [getAtPath(change.after, path), getAtPath(change.unknown, path)];
  if (mask === true) return resolveUnknown(path);
  if (!marksAny(mask)) return value;
  const replaceInMember = (key: string | number): Json => replaceUnknowns(change, [...path, key], resolveUnknown);
  if (isJsonArray(value)) return value.map((_, index) => replaceInMember(index));
  return Object.fromEntries(memberKeys(value, mask).map((key) => [key, replaceInMember(key)]));
}

const getAtPath = (json: Json, path: AttributePath): Json =>
  path.reduce<Json>((parent, key) => memberOf(parent, key) ?? null, json);

function resolveAttribute(root: PlannedRoot, change: Change, name: string, isRuleList: boolean): Json {
  const configured = argumentsIn(root.planned, change.address);
  const isComputed = (path: AttributePath): boolean => {
    const argument = argumentAt(configured, path);
    return configured !== undefined && (argument === undefined || isWhollyKnown(argument));
  };
  const undeferred = isComputed([name]) ? undefined : evaluateWithoutDeferrals(root, change, name);
  if (undeferred && isWhollyKnown(undeferred)) return toJson(undeferred);
  return replaceUnknowns(change, [name], (path) => {
    if (!isComputed(path)) return UNKNOWN_PART;
    // The rule that had this index before the plan may be another rule.
    return isRuleList && path.length > 1 ? null : getAtPath(change.before, path);
  });
}

/**
 * Returns the values that the attributes `names` of `change` will have.
 *
 * An unknown value that the source does not set is the provider's default: it keeps its previous value, or is unset
 * inside one of `ruleListNames`. One that only waits for an unnecessarily deferred read gets that read's last result.
 * Any other becomes `UNKNOWN_PART`.
 */
export function resolvePlannedValues(
  root: PlannedRoot,
  change: Change,
  names: readonly string[],
  ruleListNames: readonly string[] = [],
): JsonObject {
  const entries = [...new Set(names)].map((name): [string, Json] => {
    if (!marksAny(memberOf(change.unknown, name))) return [name, change.after[name] ?? null];
    const value = root.withOwnSteps((intact) => resolveAttribute(intact, change, name, ruleListNames.includes(name)));
    return [name, value instanceof OutOfSteps ? replaceUnknowns(change, [name], () => UNKNOWN_PART) : value];
  });
  return Object.fromEntries(entries);
}
