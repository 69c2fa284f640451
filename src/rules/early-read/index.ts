import { isUnset, sameJson } from "../../analysis/agreement.ts";
import { differingAttributes } from "../../analysis/differences.ts";
import { covers } from "../../analysis/error-location.ts";
import { instancesIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { knownArguments, queryOf, withEffects } from "../../analysis/reads/arguments-and-results.ts";
import { type Effect, effectOf, partAlteredAt } from "../../analysis/reads/effect.ts";
import { PendingChanges } from "../../analysis/reads/pending-changes.ts";
import { finds, findsAfter, isSameObject, relationOf } from "../../analysis/reads/query-matching.ts";
import { unconfiguredProviders } from "../../analysis/reads/unconfigured-providers.ts";
import { type Use, usesIn } from "../../analysis/reads/uses.ts";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { isLanguageError } from "../../engine/faults.ts";
import { type Change, isDeferredIn, isPending } from "../../engine/plan.ts";
import type { JsonObject } from "../../eval/json.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { getDottedName } from "../../hcl/queries.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, literalString, withoutGroups } from "../../hcl/walk.ts";
import type { Address } from "../../modules/address.ts";
import type { Resource } from "../../modules/module.ts";
import { providerOf } from "../../modules/provider-blocks.ts";
import type { Located } from "../../modules/tree.ts";
import { groupBy } from "../../report/group.ts";
import type { Claim, Rule } from "../rule.ts";
import { readsBeforeProvisioners } from "./before-provisioner.ts";
import { describeEarlyRead } from "./describe.ts";
import { fixEarlyRead } from "./fix.ts";

/**
 * A read that happens during the plan, and the resource instance that the read should have been deferred for.
 *
 * ```hcl
 * resource "aws_iam_role" "app" { name = "app" }
 * data "aws_iam_role" "app" { name = "app" }   # no reference, so it is read before the role exists
 * ```
 */
export interface EarlyRead {
  readonly block: Located<Resource>;
  readonly read: ResourceInstance;
  readonly object: { readonly address: Address; readonly id: string; readonly values: JsonObject };
  /** Whether the read finds the object only as it is now, and will not find the object after apply. */
  readonly isOld: boolean;
  /** The provisioner of the resource that writes the path which is read, if that is how the two are tied. */
  readonly provisioner?: Block;
  /** The uses of the stale result. Empty if the read failed. */
  readonly uses: readonly Use[];
}

/** Two aliases of a provider are two accounts or regions, where equal names mean nothing. */
function aliasOf({ syntax }: Resource): string {
  const named = attributeOf(syntax, "provider");
  // Before Terraform 0.12, and in JSON, the reference is a string.
  const reference = named ? (literalString(named.value) ?? getDottedName(withoutGroups(named.value))) : "";
  return reference.includes(".") ? reference : "";
}

const resourcesLookedUpBy = (root: PlannedRoot, { declaration: data }: Located<Resource>): Located<Resource>[] =>
  root
    .resources("managed")
    .filter(
      ({ declaration }) =>
        relationOf({ type: data.type, knowledge: root.readKnowledge }, declaration.type) &&
        aliasOf(declaration) === aliasOf(data),
    );

const errorsIn = (root: PlannedRoot, { declaration }: Located<Resource>): Diagnostic[] =>
  root.facts.errors.filter(
    (error) =>
      covers(declaration.syntax, error) &&
      !isLanguageError(error) &&
      !/multiple|more than one|too many/i.test(error.summary + error.detail),
  );

/**
 * Matches a failed read to the resource that the read looks up. A failed plan may have no change for the resource, so
 * the resource's arguments are compared instead.
 */
function failedReads(root: PlannedRoot, block: Located<Resource>): EarlyRead[] {
  const objects = resourcesLookedUpBy(root, block)
    .flatMap((resource) => instancesIn(root.planned, resource))
    .filter(({ id }) => root.plan.changes.get(id)?.action !== "no-op")
    .map((instance) => ({
      address: instance.address,
      id: instance.id,
      values: knownArguments(root.plannedValue(instance)),
    }));
  return instancesIn(root.planned, block).flatMap((read) => {
    const object = objects.find(
      ({ address, values }) => finds(queryOf(root, read), { type: address.type, values }) === true,
    );
    return object ? [{ block, read, object, isOld: false, uses: [] }] : [];
  });
}

/**
 * Whether a change visibly gives an attribute of the read's result a new value. An update might also alter an
 * attribute that only the data source has. That possibility justifies a deferral, but not a warning.
 */
function visiblyAlters({ plan }: PlannedRoot, id: string, change: Change, attribute: string): boolean {
  const result = plan.reads.get(id)?.values;
  const isOwn = result !== undefined && isSameObject(result, change.before);
  if (change.action !== "update" || !isOwn) return true;
  const value = result[attribute];
  return differingAttributes(change).some(
    (name) => name === attribute || (!isUnset(value) && sameJson(value, change.before[name])),
  );
}

/** The reads that succeeded, but of whose result this plan changes an attribute that is used. */
function staleReads(root: PlannedRoot, blocks: readonly Located<Resource>[]): EarlyRead[] {
  const pending = groupBy([...root.plan.changes.values()].filter(isPending), ({ address }) => address.type);
  const candidates = new Map<string, { block: Located<Resource>; read: ResourceInstance; effects: Effect[] }>();
  for (const block of blocks) {
    const isRelated = (change: Change): boolean =>
      aliasOf(root.blockOf(change.address)?.declaration ?? block.declaration) === aliasOf(block.declaration);
    const changes = [...pending].flatMap(([type, ofType]) =>
      relationOf({ type: block.declaration.type, knowledge: root.readKnowledge }, type) ? ofType.filter(isRelated) : [],
    );
    const indexed = new PendingChanges(changes, root);
    for (const read of changes.length > 0 ? instancesIn(root.planned, block) : []) {
      const result = root.plan.reads.get(read.id)?.values;
      const query = queryOf(root, read);
      // No block is passed, so provisioners are ignored: a provisioner may write anything, which does not show that a
      // result is stale.
      const effects = result
        ? indexed
            .candidatesFor({ ...query, result })
            .flatMap((change) => effectOf({ ...query, result }, change, {}) ?? [])
        : [];
      const certain = effects
        .map(({ change, parts }) => ({ change, parts: parts.filter((part) => part.certain) }))
        .filter(({ parts }) => parts.length > 0);
      if (certain.length > 0) candidates.set(read.id, { block, read, effects: certain });
    }
  }
  if (candidates.size === 0) return [];
  const uses = usesIn(
    root,
    root.supposing((read) => {
      const [candidate, result] = [candidates.get(read.id), root.plan.reads.get(read.id)];
      return candidate && result && withEffects(read, result, candidate.effects);
    }),
  );
  return [...candidates].flatMap(([id, { block, read, effects }]) =>
    effects.flatMap((effect) => {
      const { change } = effect;
      // A resource that is computed from its own earlier value reads the old value on purpose.
      const stale = (uses.get(id) ?? []).filter(
        ({ attribute, path, by }) =>
          partAlteredAt(effect, path) !== undefined && by !== change.id && visiblyAlters(root, id, change, attribute),
      );
      const isOld = findsAfter(queryOf(root, read), change) === false;
      if (stale.length === 0) return [];
      const object = { address: change.address, id: change.id, values: change.after };
      return [{ block, read, object, isOld, uses: stale }];
    }),
  );
}

function findEarlyReads(root: PlannedRoot): Claim<readonly string[]>[] {
  // A provider without its settings looks in the wrong place, so what it finds or fails to find shows nothing.
  const unconfigured = new Set(unconfiguredProviders(root).map(({ provider }) => provider.block));
  const isConfigured = (block: Located<Resource>): boolean => {
    const provider = unconfigured.size > 0 ? providerOf(block) : undefined;
    return !provider || !unconfigured.has(provider.block);
  };
  const blocks = root.resources("data").filter((block) => !block.declaration.inCheck && isConfigured(block));
  const failing = blocks.filter((block) => errorsIn(root, block).length > 0);
  const found = [
    ...failing.flatMap((block) => failedReads(root, block)),
    ...readsBeforeProvisioners(root, blocks),
    ...staleReads(
      root,
      blocks.filter((block) => !failing.includes(block)),
    ),
  ];
  return [...groupBy(found, ({ block }) => block.declaration).values()].map((group) => {
    const explains = errorsIn(root, group[0].block);
    return {
      explains,
      fixDetails: group.map(({ read }) => read.id),
      draft: { ...describeEarlyRead(root, group, explains.length > 0), fix: fixEarlyRead(root, group) },
    };
  });
}

/** The details of a fix are the addresses of the reads that the fix should defer. */
export const earlyRead: Rule<"plan", readonly string[]> = {
  name: "early-read",
  summary: "A data source looks up, during the plan, what this plan creates, renames or replaces.",
  worksFrom: "plan",
  headline: { harm: "stale-value", noun: "data source", predicate: "would be read too early" },
  check: ({ root }) => findEarlyReads(root),
  fix: {
    objection: (reads, plan) =>
      reads.every((id) => isDeferredIn(plan, id))
        ? undefined
        : "With that edit, the read still happens during the plan.",
  },
};
