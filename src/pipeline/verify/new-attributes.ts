import { isUnset } from "../../analysis/agreement.ts";
import { pathText } from "../../analysis/changes/attributes.ts";
import type { ListedChange, ListedPart } from "../../analysis/changes/listing.ts";
import { parseAttributePath } from "../../analysis/source-digests/reported-values.ts";
import type { AttributePath } from "../../engine/plan.ts";
import type { Json } from "../../eval/json.ts";
import type { Address } from "../../modules/address.ts";
import { code } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { AttributeChange } from "../../report/resource-change.ts";
import type { NewChange } from "../../report/verification.ts";
import { hasHiddenStep, type HiddenNames } from "./hidden-names.ts";
import type { ReviewedDigests } from "./reviewed-digests.ts";
import { describeSourceEdit, hasShownValue, otherValue } from "./values.ts";

/** What is new about one instance. */
export type Difference = Pick<NewChange, "kind" | "attribute" | "message">;

/** What the comparisons of one root module share. */
export interface ComparisonContext {
  readonly names: HiddenNames;
  readonly digests: ReviewedDigests;
}

/** A resource instance or an action invocation in the plan. */
export interface PlannedObject extends Pick<ListedChange, "action" | "parts"> {
  readonly address: Address | undefined;
  /** All of its planned values, changed or not. */
  readonly values: Json;
}

type SourceComparison = (reviewed: AttributeChange, path: AttributePath) => boolean;

/** A reviewed attribute at a part's path or above it. */
interface Cover {
  readonly reviewed: AttributeChange;
  /** The fresh path that the reviewed one stands for. */
  readonly path: string;
  /** How many of the part's steps that is. */
  readonly depth: number;
}

/** Gives the reviewed attributes that a fresh path may be. */
type AttributesAt = (path: string) => AttributeChange[];

function indexByPath(attributes: readonly AttributeChange[], names: HiddenNames): AttributesAt {
  const byPath = groupBy(attributes, ({ path }) => path);
  const withHiddenKey = attributes.filter(({ path }) => hasHiddenStep(path));
  return (path) => byPath.get(path) ?? withHiddenKey.filter((reviewed) => names.isPath(reviewed.path, path));
}

const coversOf = ({ steps }: ListedPart, attributesAt: AttributesAt): Cover[] =>
  steps.flatMap((_, at) => {
    const path = pathText(steps.slice(0, at + 1));
    return attributesAt(path).map((reviewed) => ({ reviewed, path, depth: at + 1 }));
  });

function differenceFrom(
  { reviewed, depth }: Cover,
  part: ListedPart,
  isEdited: SourceComparison,
  digests: ReviewedDigests,
): Difference | undefined {
  const attribute = reviewed.path;
  if (part.forcesReplacement && !reviewed.forcesReplacement)
    return { kind: "replacement", attribute, message: `${code(attribute)} now forces the replacement.` };
  const how =
    otherValue(digests.omitVolatileValue(reviewed), part, part.steps.slice(depth)) ??
    (isEdited(reviewed, part.steps.slice(0, depth)) ? describeSourceEdit(reviewed) : undefined);
  return how === undefined ? undefined : { kind: "value", attribute, message: `${code(attribute)} ${how}.` };
}

function unlisted({ steps }: ListedPart, names: HiddenNames): Difference {
  const shownSteps = names.safeStartOf(steps);
  const attribute = names.redactPath(pathText(shownSteps));
  const what = shownSteps.length < steps.length ? `A part of ${code(attribute)}` : code(attribute);
  return { kind: "attribute", attribute, message: `${what} changes, which the report does not list.` };
}

/**
 * Compares `reviewed` with a new object in whose plan that attribute does not change. An update that is gone leaves
 * the object as it is, but a new object without, say, `encrypted = true` is not the reviewed one.
 */
function findOmission(
  reviewed: AttributeChange,
  { action, values }: PlannedObject,
  isEdited: SourceComparison,
  digests: ReviewedDigests,
): Difference | undefined {
  const { path: attribute, computed } = reviewed;
  const { after } = digests.omitVolatileValue(reviewed);
  const path = hasHiddenStep(attribute) ? undefined : parseAttributePath(attribute);
  // A replacement may keep a value that the old object has received since the review.
  const lacksShownValue =
    action === "create"
      ? !isUnset(after)
      : after !== undefined && !computed && path !== undefined && !hasShownValue(values, path, after);
  if (lacksShownValue)
    return { kind: "value", attribute, message: `${code(attribute)} does not get the value that the report shows.` };
  if (path && isEdited(reviewed, path))
    return { kind: "value", attribute, message: `${code(attribute)} ${describeSourceEdit(reviewed)}.` };
  return undefined;
}

/** What a change does to an instance's attributes beyond the reviewed ones. */
export function newAttributes(
  planned: PlannedObject,
  attributes: readonly AttributeChange[],
  { names, digests }: ComparisonContext,
): Difference[] {
  const { action, parts, address, values } = planned;
  const isEdited: SourceComparison = (reviewed, path) =>
    address !== undefined && digests.isAttributeEdited(reviewed, address, path, values);
  const attributesAt = indexByPath(attributes, names);
  // Secret keys of a map are all shown alike, so each reviewed path stands for just one fresh path.
  const standsFor = new Map<AttributeChange, string>();
  const differences = parts.flatMap((part) => {
    const covers = coversOf(part, attributesAt).filter(
      ({ reviewed, path }) => (standsFor.get(reviewed) ?? path) === path,
    );
    const cover = covers.find((each) => !differenceFrom(each, part, isEdited, digests)) ?? covers[0];
    if (!cover) return unlisted(part, names);
    standsFor.set(cover.reviewed, cover.path);
    return differenceFrom(cover, part, isEdited, digests) ?? [];
  });
  const met = new Set([...standsFor.keys()].map(({ path }) => path));
  const omitted = action === "create" || action === "replace" ? attributes.filter(({ path }) => !met.has(path)) : [];
  const unset = [...groupBy(omitted, ({ path }) => path).values()].flatMap((versions) => {
    const omissions = versions.map((reviewed) => findOmission(reviewed, planned, isEdited, digests));
    return omissions.includes(undefined) ? [] : (omissions[0] ?? []);
  });
  return [...new Map([...differences, ...unset].map((each) => [each.message, each])).values()];
}
