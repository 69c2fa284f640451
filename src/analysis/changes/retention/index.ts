// Finds the retention settings and safeguards that a change weakens. `providers/retention` describes them as policies.
// `read-rules.ts` turns the values before and after the plan into rules, and `compare.ts` compares those.
import { type AttributePath, type Change, pathsOverlap } from "../../../engine/plan.ts";
import type { RetentionPolicy, PolicyTable, ResourcePolicies } from "../../../providers/retention/policy.ts";
import type { PlannedRoot } from "../../planned-root.ts";
import { withoutIndexes } from "../../reads/altered-parts.ts";
import { type ChangedPart, changedParts } from "../attributes.ts";
import { findUncoveredRules } from "./compare.ts";
import { parsePathPattern } from "./paths.ts";
import { resolvePlannedValues } from "./planned-values.ts";
import { readRules, type RetentionRule } from "./read-rules.ts";
import { existsAfter, existsBefore, getTargetIndex } from "./targets.ts";

export interface WeakenedPolicy<Kind extends string> {
  readonly kind: Kind;
  /** The changed value that weakens the policy, or else the attribute that contains the policy. */
  readonly attributePath: AttributePath;
  /** The name of the policy's attribute, from the metadata alone, so that it is safe to show. */
  readonly attributeName: string;
  /** The new value is unknown until apply, so the policy may or may not be weakened. */
  readonly isUnknown: boolean;
}

const isDeleting = ({ policy }: RetentionRule): boolean => policy.effect === "deletes";
const isKeeping = ({ policy }: RetentionRule): boolean => policy.effect === "keeps";

/** Lists the paths from the resource to each value that `policy` reads, its limits first. */
export function listPolicyPaths(policy: RetentionPolicy): string[][] {
  const { rules = "", limits = [], filters = [], activeIf, inactiveIf, intersectsIf } = policy;
  const testedPaths = Object.keys({ ...activeIf, ...inactiveIf, ...intersectsIf });
  return [...limits.map(({ path }) => path), ...testedPaths, ...filters.map(({ path }) => path)].map((path) =>
    parsePathPattern(path.startsWith("/") ? path : `${rules}.${path}`),
  );
}

function readPlannedRules<Kind extends string>(
  root: PlannedRoot,
  change: Change,
  policies: readonly RetentionPolicy<Kind>[],
): RetentionRule<Kind>[] {
  const ruleListNames = policies.flatMap(({ rules = "" }) => parsePathPattern(rules).slice(0, 1));
  const names = policies.flatMap(listPolicyPaths).flatMap((path) => path.slice(0, 1));
  return readRules(resolvePlannedValues(root, change, [...ruleListNames, ...names], ruleListNames), policies);
}

interface RuleSets<Kind extends string> {
  readonly before: readonly RetentionRule<Kind>[];
  readonly after: readonly RetentionRule<Kind>[];
}

/**
 * Reads the rules that an object has without a resource for `policies`: those that `object`, the change of its own
 * resource, has inline, or else the service's defaults.
 */
function readImplicitRules<Kind extends string>(
  object: Change | undefined,
  policies: readonly RetentionPolicy<Kind>[],
  table: PolicyTable<Kind>,
): RetentionRule<Kind>[] {
  const subjects = new Set(policies.map(({ subject }) => subject));
  const inlinePolicies = object && table[object.address.type]?.policies.filter(({ subject }) => subjects.has(subject));
  if (object && inlinePolicies?.length) return readRules(object.before, inlinePolicies);
  return readRules({}, policies).filter(({ selection }) => selection.size > 0);
}

/**
 * Collects the rules that apply, before and after the plan, to the existing object that `change` affects.
 * Returns `undefined` if there is no such object.
 */
function collectRuleSets<Kind extends string>(
  root: PlannedRoot,
  change: Change,
  { policies, target }: ResourcePolicies<Kind>,
  table: PolicyTable<Kind>,
): RuleSets<Kind> | undefined {
  const readBefore = ({ before }: Change): RetentionRule<Kind>[] => readRules(before, policies);
  const readAfter = (resource: Change): RetentionRule<Kind>[] => readPlannedRules(root, resource, policies);
  const compareWithItself = (): RuleSets<Kind> | undefined =>
    existsBefore(change) && existsAfter(change) ? { before: readBefore(change), after: readAfter(change) } : undefined;
  if (!target) return compareWithItself();

  const index = getTargetIndex(root, change.address.type, target);
  const keyAfter = existsAfter(change) ? index.findKeyAfter(change) : undefined;
  // Objects in two regions or accounts can have the same key, so a resource that stays with its object is not pooled.
  const keepsObject = change.action === "update" && keyAfter !== undefined && keyAfter === index.getKeyBefore(change);
  if (keepsObject && !index.isObjectDestroyed(keyAfter)) return compareWithItself();
  const hasNewObject = existsAfter(change) && index.isObjectCreated(change);
  if (existsAfter(change) && keyAfter === undefined && !hasNewObject) {
    if (existsBefore(change) || target.appliesIf) return compareWithItself();
    // An object that cannot be identified counts as an existing one.
    return { before: readImplicitRules(undefined, policies, table), after: readAfter(change) };
  }

  // A safeguard is lost by the object that the resource leaves. An expiry deletes data in the one that it joins.
  const isSafeguard = policies.every(({ effect }) => effect === "keeps");
  if (isSafeguard && existsBefore(change)) {
    const keyBefore = index.getKeyBefore(change);
    if (keyBefore === undefined || index.isObjectDestroyed(keyBefore)) return undefined;
    return { before: readBefore(change), after: index.listResourcesAfter(keyBefore).flatMap(readAfter) };
  }
  if (keyAfter === undefined || hasNewObject) return undefined;
  const previousResources = index.listResourcesBefore(keyAfter);
  if (previousResources.length === 0)
    return { before: readImplicitRules(index.findExistingObject(keyAfter), policies, table), after: readAfter(change) };
  // The loss of a safeguard is reported for the resource that provided it.
  return isSafeguard ? undefined : { before: previousResources.flatMap(readBefore), after: readAfter(change) };
}

/** Finds the changed value that `rule` reads, preferring one in the rule's own block. */
function findChangedPath(rule: RetentionRule, parts: readonly ChangedPart[]): AttributePath | undefined {
  const readParts = listPolicyPaths(rule.policy).flatMap((names) =>
    parts.filter(({ steps }) => pathsOverlap(withoutIndexes(steps), names)),
  );
  const partsOfRule = readParts.filter(({ steps }) => pathsOverlap(steps, rule.path));
  // An unknown value is most often one that the provider computes again.
  const knownPart = rule.isUnknown ? undefined : partsOfRule.find(({ after }) => after !== undefined);
  return (knownPart ?? partsOfRule[0] ?? readParts[0])?.steps;
}

/**
 * Lists the policies in `metadata` that `change` weakens for an existing object, once for each rule.
 *
 * @param table has the policies that the object's own resource may declare inline
 */
export function findWeakenedPolicies<Kind extends string>(
  root: PlannedRoot,
  change: Change,
  metadata: ResourcePolicies<Kind>,
  table: PolicyTable<Kind>,
): WeakenedPolicy<Kind>[] {
  const ruleSets = change.isDeposed ? undefined : collectRuleSets(root, change, metadata, table);
  if (!ruleSets) return [];
  const [deletesBefore, deletesAfter] = [ruleSets.before.filter(isDeleting), ruleSets.after.filter(isDeleting)];
  const [keepsBefore, keepsAfter] = [ruleSets.before.filter(isKeeping), ruleSets.after.filter(isKeeping)];
  const rules = [
    ...findUncoveredRules(deletesAfter, deletesBefore),
    ...findUncoveredRules(keepsBefore, keepsAfter).filter(
      ({ policy }) => !policy.isExemption || deletesAfter.length > 0,
    ),
  ];
  const parts = rules.length > 0 ? changedParts(change) : [];
  const unknownSubjects = new Set(keepsAfter.filter(({ isUnknown }) => isUnknown).map(({ policy }) => policy.subject));
  return rules.map((rule) => {
    const { policy } = rule;
    const names = policy.rules === undefined ? (listPolicyPaths(policy)[0] ?? []) : withoutIndexes(rule.path);
    return {
      kind: policy.kind,
      attributePath: findChangedPath(rule, parts) ?? (rule.path.length > 0 ? rule.path : names),
      attributeName: names.join("."),
      isUnknown: isKeeping(rule) ? unknownSubjects.has(policy.subject) : rule.isUnknown,
    };
  });
}
