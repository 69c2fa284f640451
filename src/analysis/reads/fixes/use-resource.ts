import { removeLines, replaceText } from "../../../edits/text-changes.ts";
import type { Change } from "../../../engine/plan.ts";
import type { ResourceInstance } from "../../../eval/world.ts";
import { attributeOf } from "../../../hcl/walk.ts";
import { formatKey, modulePrefix } from "../../../modules/address.ts";
import { referencesOfArgument } from "../../../modules/declaration-references.ts";
import type { Resource } from "../../../modules/module.ts";
import type { Reference } from "../../../modules/references.ts";
import type { Located } from "../../../modules/tree.ts";
import { READS_WITH_HASHED_ID } from "../../../providers/index.ts";
import { code } from "../../../report/finding.ts";
import { groupBy } from "../../../report/group.ts";
import { isUnset, sameJson } from "../../agreement.ts";
import { instancesIn, type PlannedRoot } from "../../planned-root.ts";
import { lastResultOf, queryOf } from "../arguments-and-results.ts";
import { deferralOf } from "../deferral.ts";
import { findsAfter, isSameObject, relationOf } from "../query-matching.ts";
import { type Assumption, type DeferralFix, referencesToRead } from "./deferral-fix.ts";

/** Whether a read looks up a resource instance, and the two have the same value for every attribute in `uses`. */
function matchesInstance(
  root: PlannedRoot,
  read: ResourceInstance,
  object: Change,
  uses: readonly Reference[],
): boolean {
  const result = lastResultOf(root, read);

  const isIt =
    (result !== undefined && !READS_WITH_HASHED_ID.has(read.address.type) && isSameObject(result, object.before)) ||
    findsAfter(queryOf(root, read), object) === true;
  const isShared = ({ attribute }: Reference): boolean =>
    attribute !== undefined &&
    (object.action === "create" ||
      (!isUnset(result?.[attribute]) && sameJson(result?.[attribute], object.before[attribute])));
  return isIt && uses.every(isShared);
}

/** Whatever else a read waits for may write to the object, as may somebody whose changes the resource ignores. */
const canStandIn = (resource: Resource, read: Resource): boolean =>
  referencesOfArgument(read.dependsOn).every(({ id }) => id === resource.id) &&
  !(resource.lifecycle && attributeOf(resource.lifecycle, "ignore_changes"));

/**
 * The references that could replace a data source in one module call: a resource with the same instance keys
 * (`aws_vpc.main`), or a single instance (`aws_vpc.main[0]`).
 */
function replacementsFor(root: PlannedRoot, block: Located<Resource>, uses: readonly Reference[]): string[] {
  const reads = instancesIn(deferralOf(root).whatIf.evaluation, block);
  const related = root
    .resources("managed")
    .filter(
      ({ node, declaration }) =>
        node === block.node &&
        canStandIn(declaration, block.declaration) &&
        relationOf({ type: block.declaration.type, knowledge: root.readKnowledge }, declaration.type) === "one",
    );
  return related.flatMap((resource) => {
    const objects = root.changesOf(resource).filter(({ action }) => action !== "destroy");
    const byAddress = groupBy(objects, ({ address }) => modulePrefix(address.module) + formatKey(address.key));
    const allMatch = (keyOf: (read: ResourceInstance) => string): boolean =>
      reads.every((read) =>
        byAddress
          .get(modulePrefix(read.address.module) + keyOf(read))
          ?.some((object) => matchesInstance(root, read, object, uses)),
      );
    const { id } = resource.declaration;
    if (objects.length === reads.length && allMatch((read) => formatKey(read.address.key))) return [id];
    const isSingle = reads.length > 0 && reads.every(({ address }) => address.key === undefined);
    const keys = isSingle ? [...new Set(objects.map(({ address }) => formatKey(address.key)))] : [];
    return keys.filter((key) => allMatch(() => key)).map((key) => id + key);
  });
}

export const looksUpSameObject = (
  root: PlannedRoot,
  { read, uses, replacement }: Extract<Assumption, { kind: "same-object" }>,
): boolean =>
  root
    .resources("data")
    .every((block) => block.declaration !== read || replacementsFor(root, block, uses).includes(replacement));

/** Removes a data source that only looks up a resource of the same module, and refers to the resource instead. */
export function useResource(root: PlannedRoot, block: Located<Resource>): DeferralFix | undefined {
  const {
    node: { module },
    declaration,
  } = block;
  const uses = referencesToRead(module, declaration);
  const [replacement] = replacementsFor(root, block, uses);
  if (replacement === undefined) return undefined;
  const assumption = { kind: "same-object", read: declaration, uses, replacement } as const;
  if (!looksUpSameObject(root, assumption)) return undefined;
  return {
    description: `Use the attributes of ${code(replacement)} itself, and drop ${code(declaration.id)}, which only looks it up.`,
    changes: [removeLines(declaration.syntax), ...uses.map(({ subject }) => replaceText(subject, replacement))],
    assumptions: [assumption],
  };
}
