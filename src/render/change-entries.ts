import { serializeKind } from "../report/effect-phrases.ts";
import type { CauseStep, Place } from "../report/finding.ts";
import { groupBy } from "../report/group.ts";
import { type Report, rootName } from "../report/report.ts";
import {
  type AttributeChange,
  type ChangeOrigin,
  losesObject,
  ORIGIN_KINDS,
  RESOURCE_ACTIONS,
  type ResourceChange,
} from "../report/resource-change.ts";

// The changes of all roots, by their cause. One edit of a module is one entry, however many roots call the module.

/** What one cause does to one resource. */
export interface CausedChange {
  readonly root: string;
  readonly resource: ResourceChange;
  readonly source: ChangeOrigin;
  readonly attributes: readonly AttributeChange[];
}

/** The same action on the same attributes of some resources, so that the first stands for all. */
export interface ChangeBatch {
  readonly changes: readonly [CausedChange, ...CausedChange[]];
  /** How many batches before it in its entry differ from it only in their values. */
  readonly variant: number;
  /** It gathers the variants that are too many to show, so the values of the first do not hold for the others. */
  readonly hasMixedValues: boolean;
}

export interface ChangeEntry {
  readonly source: ChangeOrigin;
  /** From the origin to one of the entry's resources. */
  readonly steps: readonly CauseStep[];
  /** The worst first. */
  readonly batches: readonly ChangeBatch[];
}

/** How much is told of each change. */
export interface ChangeDetail {
  readonly attributesOf: (resource: ResourceChange) => readonly AttributeChange[];
  /** With how many sets of values one kind of change is shown in an entry. */
  readonly mostVariants: number;
}

export const hasPlace = <Item extends Partial<Place>>(item: Item): item is Item & Place =>
  item.file !== undefined && item.line !== undefined;

export const hasOrigin = (attribute: AttributeChange): attribute is AttributeChange & ChangeOrigin =>
  attribute.origin !== undefined;

/** Whether it names the edited line that a change comes from. */
export const isEdit = <Source extends ChangeOrigin>(source: Source): source is Source & Place =>
  source.origin === "change" && hasPlace(source);

const keyOf = (source: ChangeOrigin): string => (isEdit(source) ? `${source.file}:${source.line}` : source.origin);

/** An update with several causes is listed under each, with the attributes that come from it. */
function byCause(root: string, resource: ResourceChange, attributes: readonly AttributeChange[]): CausedChange[] {
  if (resource.action !== "update" || !attributes.some(hasOrigin)) {
    return [{ root, resource, source: resource, attributes }];
  }
  const sourceOf = (attribute: AttributeChange): ChangeOrigin => (hasOrigin(attribute) ? attribute : resource);
  const parts = groupBy(attributes, (attribute) => keyOf(sourceOf(attribute)));
  return [...parts.values()].map((part) => ({ root, resource, source: sourceOf(part[0]), attributes: part }));
}

/** The lower, the worse. */
const rankOf = ({ resource }: CausedChange): number =>
  RESOURCE_ACTIONS.indexOf(resource.action) - (resource.holdsData ? RESOURCE_ACTIONS.length : 0);

function inSourceOrder(a: ChangeOrigin, b: ChangeOrigin): number {
  if (!isEdit(a) || !isEdit(b)) return ORIGIN_KINDS.indexOf(a.origin) - ORIGIN_KINDS.indexOf(b.origin);
  if (a.file === b.file) return a.line - b.line;
  return a.file < b.file ? -1 : 1;
}

/** All that is said of a change but for its address and its values. */
const kindOf = (change: CausedChange): string =>
  JSON.stringify([
    rankOf(change),
    change.resource.imported === true,
    change.resource.forgetsOldObject === true,
    change.resource.createsFirst,
    serializeKind(change.resource.unrecognized),
    change.attributes.map(({ path, forcesReplacement }) => [path, forcesReplacement]),
  ]);

function batchesOfOneKind(changes: readonly CausedChange[], mostVariants: number): ChangeBatch[] {
  const variants = [...groupBy(changes, ({ attributes }) => JSON.stringify(attributes)).values()];
  const batches = variants.map((alike, variant) => ({ changes: alike, variant, hasMixedValues: false }));
  const [first, ...more] = variants.slice(mostVariants).flat();
  if (!first || variants.length === mostVariants + 1) return batches;
  const mixed: ChangeBatch = { changes: [first, ...more], variant: mostVariants, hasMixedValues: true };
  return [...batches.slice(0, mostVariants), mixed];
}

function entriesOf({ roots }: Report, isLoss: boolean, { attributesOf, mostVariants }: ChangeDetail): ChangeEntry[] {
  const changes = roots.flatMap((root) =>
    (root.resources ?? [])
      .filter((resource) => losesObject(resource) === isLoss)
      .flatMap((resource) => byCause(rootName(root), resource, attributesOf(resource))),
  );
  changes.sort((a, b) => rankOf(a) - rankOf(b) || inSourceOrder(a.source, b.source));
  return [...groupBy(changes, ({ source }) => keyOf(source)).values()].map((caused) => ({
    source: caused[0].source,
    // A resource's steps do not explain an attribute that has an origin of its own.
    steps: caused.find(({ source, resource }) => source === resource)?.resource.cause ?? [],
    batches: [...groupBy(caused, kindOf).values()].flatMap((kind) => batchesOfOneKind(kind, mostVariants)),
  }));
}

/** What is destroyed or replaced, the worst first. */
export const lossEntries = (report: Report, detail: ChangeDetail): ChangeEntry[] => entriesOf(report, true, detail);

/** All other changes, the worst first. */
export const otherEntries = (report: Report, detail: ChangeDetail): ChangeEntry[] => entriesOf(report, false, detail);

/**
 * The order in which changes are given room: what holds data, then one of each batch, with the entries taking turns.
 * So a thousand changes of one cause never crowd out the only change of another.
 */
export function queueForRoom(entries: readonly ChangeEntry[], mostOfABatch: number): CausedChange[] {
  const queue = entries.flatMap(({ batches }) =>
    batches
      .toSorted((a, b) => a.variant - b.variant)
      .flatMap(({ changes }, turn) => changes.slice(0, mostOfABatch).map((change, index) => ({ change, index, turn }))),
  );
  const holdsData = ({ resource }: CausedChange): number => Number(resource.holdsData === true);
  return queue
    .sort((a, b) => holdsData(b.change) - holdsData(a.change) || a.index - b.index || a.turn - b.turn)
    .map(({ change }) => change);
}
