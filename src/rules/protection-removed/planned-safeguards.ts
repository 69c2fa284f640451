// The safeguards that a plan's values show: those that a naming convention or the provider metadata describes.
import { changedParts, pathText } from "../../analysis/changes/attributes.ts";
import { findWeakenedPolicies, type WeakenedPolicy } from "../../analysis/changes/retention/index.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { Change } from "../../engine/plan.ts";
import { isJsonArray, isJsonObject, type JsonObject } from "../../eval/json.ts";
import type { RetentionPolicy, SafeguardKind } from "../../providers/retention/policy.ts";
import { SAFEGUARD_CONVENTIONS, SAFEGUARDS } from "../../providers/retention/safeguards.ts";
import { code, type Prose } from "../../report/finding.ts";
import type { AttributeChange, ResourceChange } from "../../report/resource-change.ts";
import type { AnalyzedChange } from "../rule.ts";
import type { LostSafeguard } from "./lost-safeguard.ts";

const DESCRIPTIONS: Readonly<Record<SafeguardKind, Prose>> = {
  "deletion protection": "lose deletion protection",
  "protection against forced deletion": "allow a destroy to delete the contents too",
  "purge protection": "lose purge protection",
  backups: "lose backups",
  "backup retention": "keep fewer backups, or none",
  "point-in-time recovery": "lose point-in-time recovery",
  versioning: "lose versioning",
  "final snapshot": "lose the final snapshot",
  "recovery window": "have a shorter recovery window, or none",
};

/** Lists the paths of the attributes in `block` and its nested blocks. The keys of a map are data, and are left out. */
function listAttributePaths(block: JsonObject): string[][] {
  return Object.entries(block).flatMap(([name, value]) => {
    if (isJsonObject(value)) return "enabled" in value ? [[name, "enabled"]] : [];
    if (!isJsonArray(value)) return [[name]];
    return value.filter(isJsonObject).flatMap((nested) => listAttributePaths(nested).map((path) => [name, ...path]));
  });
}

/** Lists the safeguards that the names of the changed attributes of `change` imply. */
function listConventionalPolicies(change: Change): RetentionPolicy<SafeguardKind>[] {
  const changedNames = new Set(changedParts(change).map(({ steps }) => steps[0]));
  const changedValues = Object.fromEntries(Object.entries(change.before).filter(([name]) => changedNames.has(name)));
  const paths = new Map(listAttributePaths(changedValues).map((names) => [names.join("."), names]));
  return [...paths].flatMap(([path, names]) => {
    const suffixes = [names.slice(-1).join(), names.slice(-2).join(".")];
    const convention = SAFEGUARD_CONVENTIONS.find(({ pattern }) => suffixes.some((suffix) => pattern.test(suffix)));
    return convention ? [convention.definePolicy(path)] : [];
  });
}

function findWeakenedSafeguards(root: PlannedRoot, change: Change): WeakenedPolicy<SafeguardKind>[] {
  const { action, address } = change;
  if (action === "no-op" || action === "forget") return [];
  const listed = Object.hasOwn(SAFEGUARDS, address.type) ? SAFEGUARDS[address.type] : undefined;
  const listedSubjects = new Set(listed?.policies.map(({ subject }) => subject));
  const conventional = action === "update" || action === "replace" ? listConventionalPolicies(change) : [];
  const unlisted = { policies: conventional.filter(({ subject }) => !listedSubjects.has(subject)) };
  return [listed, unlisted].flatMap((metadata) =>
    metadata?.policies.length ? findWeakenedPolicies(root, change, metadata, SAFEGUARDS) : [],
  );
}

/** Finds the entry for `path`, or for the attribute around it, which is all that is listed if its keys are hidden. */
function findAttributeChange({ attributes }: ResourceChange, path: string): AttributeChange | undefined {
  const containsPath = (parent: string): boolean => path.startsWith(`${parent}.`) || path.startsWith(`${parent}[`);
  return attributes.find((attribute) => attribute.path === path || containsPath(attribute.path));
}

/** Lists the safeguards that the planned change of one instance removes. */
export function listPlannedLosses(root: PlannedRoot, analyzed: AnalyzedChange): LostSafeguard[] {
  const { change, resource, declaredAt } = analyzed;
  return findWeakenedSafeguards(root, change).map(({ kind, attributePath, attributeName, isUnknown }) => {
    const attributeChange = findAttributeChange(resource, pathText(attributePath));
    const hasOwnOrigin = attributeChange?.origin !== undefined;
    const { origin = resource.origin, file, line } = hasOwnOrigin ? attributeChange : resource;
    const isDestroyed = change.action === "destroy";
    const attribute = isDestroyed || attributeName === "" ? undefined : attributeName;
    return {
      change,
      attribute,
      description: isDestroyed
        ? `be destroyed, so that an object that remains would ${DESCRIPTIONS[kind]}`
        : `${DESCRIPTIONS[kind]}${attribute === undefined ? "" : ` (${code(attribute)})`}`,
      isUnknown,
      origin,
      location: file === undefined || line === undefined ? declaredAt : { file, line },
      cause: hasOwnOrigin ? [] : resource.cause,
    };
  });
}
