import { wholePart } from "../../analysis/changes/attributes.ts";
import type { ListedChange } from "../../analysis/changes/listing.ts";
import type { Change, PlannedOutput } from "../../engine/plan.ts";
import { describeUnrecognized, serializeKind } from "../../report/effect-phrases.ts";
import { code } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { OutputChange, ResourceChange } from "../../report/resource-change.ts";
import type { NewChange } from "../../report/verification.ts";
import { hasHiddenKey, withoutKeys } from "./hidden-names.ts";
import { type ComparisonContext, type Difference, newAttributes } from "./new-attributes.ts";
import type { ReviewedInstance } from "./reviewed.ts";
import type { ReviewedDigests } from "./reviewed-digests.ts";
import { describeSourceEdit, otherValue } from "./values.ts";

const NOT_LISTED: Difference = { kind: "address", message: "The report does not list it." };
const ONE_MORE: Difference = { kind: "address", message: "The report lists fewer instances with a hidden key." };

const OTHER_IMPORT: Difference = {
  kind: "action",
  message: "The `id` or `identity` of its import has changed since the review.",
};
const OTHER_PROVISIONERS: Difference = { kind: "action", message: "Its provisioners have changed since the review." };

const otherAction = (reviewed: string): Difference => ({
  kind: "action",
  message: `Its action in the report is ${code(reviewed)}.`,
});

/** Compares how `change` and `reviewed`, which have the same action, carry it out. Returns `undefined` if they agree. */
function findVariantDifference(
  change: Change,
  reviewed: ResourceChange,
  digests: ReviewedDigests,
): Difference | undefined {
  if (serializeKind(change.unrecognized) !== serializeKind(reviewed.unrecognized)) {
    const [planned, listed] = [change, reviewed].map(({ unrecognized, action }) =>
      unrecognized ? describeUnrecognized(unrecognized) : code(action),
    );
    return { kind: "action", message: `The plan has ${planned ?? ""}, and the report has ${listed ?? ""}.` };
  }
  if (change.forgetsOldObject !== (reviewed.forgetsOldObject ?? false)) {
    const message = change.forgetsOldObject
      ? "The old object only leaves the state, and the report says that it is destroyed."
      : "The old object is destroyed, and the report says that it only leaves the state.";
    return { kind: "action", message };
  }
  if (change.createsFirst !== (reviewed.createsFirst ?? change.createsFirst)) {
    const message = change.createsFirst
      ? "The new object is created before the old one is destroyed, and the report has the reverse order."
      : "The old object is destroyed before the new one is created, and the report has the reverse order.";
    return { kind: "action", message };
  }
  const [attribute] = digests.listRemovedArguments(reviewed, change);
  if (attribute !== undefined)
    return { kind: "value", attribute, message: `${code(attribute)} was set at the review, and is now unset.` };
  return digests.hasEditedProvisioners(reviewed, change) ? OTHER_PROVISIONERS : undefined;
}

/** A move and an import go along with any action, and may be all that is left of one. */
function newActions(
  { change, action }: ListedChange,
  reviewed: ReviewedInstance,
  { names, digests }: ComparisonContext,
): Difference[] {
  if (action !== "move" && action !== "import") {
    const differences = reviewed
      .filter((resource) => resource.action === action)
      .map((resource) => findVariantDifference(change, resource, digests));
    if (!differences.includes(undefined)) return [differences[0] ?? otherAction(reviewed[0].action)];
  }
  const isMoveNew =
    change.previousId !== change.id &&
    !reviewed.some(({ previousAddress = "" }) => names.isAddress(previousAddress, change.previousId));
  const imports = reviewed.filter((resource) => resource.imported === true || resource.action === "import");
  const isImportNew = change.imports && imports.length === 0;
  if (change.imports && !isImportNew && imports.every((resource) => digests.isImportEdited(resource, change)))
    return [OTHER_IMPORT];
  const from = isMoveNew && code(names.redactAddress(change.previousId));
  return [from && `It moves from ${from}`, isImportNew && "It is imported"]
    .filter((deed) => deed !== false)
    .map((deed) => ({ kind: "action", message: `${deed}, which the report does not say.` }));
}

function differencesFrom(reviewed: ReviewedInstance, fresh: ListedChange, context: ComparisonContext): Difference[] {
  const ofAction = newActions(fresh, reviewed, context);
  const attributes = reviewed.flatMap((each) => each.attributes);
  const planned = { ...fresh, address: fresh.change.address, values: fresh.change.after };
  return ofAction.length > 0 ? ofAction : newAttributes(planned, attributes, context);
}

/**
 * Each reviewed instance answers for one fresh one, so those that share an address are counted. The report and the
 * plan have them in the same order, so the first that fits is never one that a later instance needs.
 */
export function newResourceChanges(
  fresh: readonly ListedChange[],
  instances: readonly ReviewedInstance[],
  context: ComparisonContext,
): NewChange[] {
  const { names } = context;
  const byAddress = groupBy(instances, ([{ address }]) => address);
  const hiddenAddresses = groupBy([...byAddress.keys()].filter(hasHiddenKey), withoutKeys);
  const candidatesFor = ({ change: { id } }: ListedChange): ReviewedInstance[] =>
    byAddress.get(id) ??
    (hiddenAddresses.get(withoutKeys(id)) ?? [])
      .filter((shown) => names.isAddress(shown, id))
      .flatMap((shown) => byAddress.get(shown) ?? []);

  const used = new Set<ReviewedInstance>();
  const unmatched = fresh.filter((change) => {
    const match = candidatesFor(change).find(
      (reviewed) => !used.has(reviewed) && differencesFrom(reviewed, change, context).length === 0,
    );
    if (match) used.add(match);
    return !match;
  });

  return unmatched.flatMap((change) => {
    const candidates = candidatesFor(change);
    const nearest = candidates.find((reviewed) => !used.has(reviewed));
    if (nearest) used.add(nearest);
    const address = (nearest ?? candidates[0])?.[0].address ?? names.redactAddress(change.change.id);
    const differences = nearest
      ? differencesFrom(nearest, change, context)
      : [candidates.length > 0 ? ONE_MORE : NOT_LISTED];
    return differences.map((difference) => ({ address, action: change.action, ...difference }));
  });
}

function outputDifference(
  reviewed: OutputChange,
  fresh: PlannedOutput,
  digests: ReviewedDigests,
): Difference | undefined {
  if (reviewed.action !== fresh.action) return otherAction(reviewed.action);
  const how =
    otherValue(digests.omitVolatileValue(reviewed), wholePart(fresh, [])) ??
    (digests.isOutputEdited(reviewed) ? describeSourceEdit(reviewed) : undefined);
  return how === undefined ? undefined : { kind: "value", message: `It ${how}.` };
}

/** Other roots read a root's outputs, so these count as its resources do. */
export const newOutputChanges = (
  fresh: readonly PlannedOutput[],
  outputs: readonly OutputChange[],
  digests: ReviewedDigests,
): NewChange[] =>
  fresh.flatMap((output) => {
    const differences = outputs
      .filter(({ name }) => name === output.name)
      .map((reviewed) => outputDifference(reviewed, output, digests));
    if (differences.includes(undefined)) return [];
    return { address: `output.${output.name}`, action: output.action, ...(differences[0] ?? NOT_LISTED) };
  });
