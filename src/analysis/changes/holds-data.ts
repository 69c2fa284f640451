import type { Change } from "../../engine/plan.ts";
import { isJsonArray, isJsonObject, type Json, type JsonObject, jsonWithin, memberOf } from "../../eval/json.ts";
import type { Resource } from "../../modules/module.ts";
import { DATA_HOLDERS_BY_PROVIDER } from "../../providers/data-holders/index.ts";
import type { AttributeCondition, ConditionsByType } from "../../providers/data-holders/metadata.ts";
import { CONVENTIONAL_RETAIN_CONDITIONS, isStatefulTypeName } from "../../providers/data-holders/type-name.ts";
import { matching, providerNameOf } from "../../providers/type-patterns.ts";
import { ignoredChanges } from "../lifecycle.ts";

/** `metadata`: the provider's list has the type. `type-name`: the provider has no list, and the name suggests it. */
export type DataEvidence = "metadata" | "type-name";

/** Returns the values at `path` in `value`, other than null, `false` and `""`. See `AttributeCondition` for the syntax. */
function collectValues(value: Json | undefined, path: readonly string[]): Json[] {
  if (value === undefined || value === null || value === false || value === "") return [];
  if (isJsonArray(value)) return value.flatMap((element) => collectValues(element, path));
  const [key, ...remainingPath] = path;
  if (key === undefined) return [value];
  if (typeof value === "string") return collectValues(jsonWithin(value), path);
  const child = key === "*" && isJsonObject(value) ? Object.values(value) : memberOf(value, key);
  return collectValues(child, remainingPath);
}

function isConditionMet(condition: AttributeCondition, attributes: JsonObject): boolean {
  return Object.entries(condition).every(([path, expected]) => {
    const values = collectValues(attributes, path.split("."));
    if (typeof expected === "boolean") return values.length > 0 === expected;
    return values.some((value) => typeof value !== "object" && expected.test(String(value)));
  });
}

const listConditions = (conditionsByType: ConditionsByType | undefined, resourceType: string): AttributeCondition[] =>
  Object.entries(conditionsByType ?? {}).flatMap(([pattern, conditions]) =>
    matching([pattern]).test(resourceType) ? conditions : [],
  );

const isAnyMet = (conditions: readonly AttributeCondition[], { before }: Change): boolean =>
  conditions.some((condition) => isConditionMet(condition, before));

/** Returns true if the old object of `change` continues to exist after it has left the state. */
export function isObjectRetained(change: Change): boolean {
  const { type } = change.address;
  const holders = DATA_HOLDERS_BY_PROVIDER.get(providerNameOf(type));
  const conditions = holders ? listConditions(holders.retainedWhen, type) : CONVENTIONAL_RETAIN_CONDITIONS;
  return change.forgetsOldObject || isAnyMet(conditions, change);
}

/** Lists the arguments that have the content of `resource` and are under `ignore_changes`, so that no apply restores it. */
export function listExternalContentArguments(resource: Resource | undefined): string[] {
  const holders = resource && DATA_HOLDERS_BY_PROVIDER.get(providerNameOf(resource.type));
  const contentArguments = (resource && holders?.contentArguments?.[resource.type]) ?? [];
  return contentArguments.filter((name) => ignoredChanges(resource, name).length > 0);
}

/**
 * Returns why the old object of `change` is thought to hold data that is lost or abandoned.
 * Returns `undefined` if it holds none, or if it survives a destroy and no empty object takes its address.
 *
 * @param resource the object's block in the base, if it is available
 */
export function findDataEvidence(change: Change, resource?: Resource): DataEvidence | undefined {
  const { type } = change.address;
  if (change.action !== "replace" && isObjectRetained(change)) return undefined;
  const holders = DATA_HOLDERS_BY_PROVIDER.get(providerNameOf(type));
  if (!holders) return isStatefulTypeName(type) ? "type-name" : undefined;

  const isSetExternally = listExternalContentArguments(resource).length > 0;
  const isListed =
    holders.types.includes(type) || isSetExternally || isAnyMet(listConditions(holders.typesWhen, type), change);
  return isListed && !isAnyMet(listConditions(holders.emptyWhen, type), change) ? "metadata" : undefined;
}
