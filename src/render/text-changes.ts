// A plan's changes for a terminal. Nothing is left out for size.
import type { Report } from "../report/report.ts";
import {
  type ActionInvocation,
  type AttributeChange,
  type ChangeOrigin,
  type EngineRemark,
  losesObject,
  type OutputChange,
  UNKNOWN_PART,
  type ValueChange,
} from "../report/resource-change.ts";
import { acrossRoots, type InRoots } from "./across-roots.ts";
import {
  type CausedChange,
  type ChangeBatch,
  type ChangeEntry,
  hasOrigin,
  hasPlace,
  isEdit,
  lossEntries,
  otherEntries,
} from "./change-entries.ts";
import {
  addressText,
  CHANGE_SECTIONS,
  editWords,
  FAILED_CHECKS_TITLE,
  getActionNote,
  LOSSES_TITLE,
  originWords,
  reasonFor,
  verbOf,
} from "./change-wording.ts";
import {
  describeInvocation,
  describeUnrecognizedChange,
  INVOCATIONS_TITLE,
  UNRECOGNIZED_TITLE,
} from "./effect-wording.ts";
import { describeBlocks, describeObject } from "./identity-text.ts";
import { innerDiff } from "./inner-diff.ts";
import { printable } from "./printable.ts";
import { tellingAttributes } from "./telling-attributes.ts";
import { type Colors, indent, paintDiff, quoted, say } from "./text-layout.ts";
import { asNew, valueTexts } from "./value-text.ts";
import { placeName, withCommas } from "./wording.ts";

interface TextLayout {
  readonly colors: Colors;
  readonly namesRoots: boolean;
}

const VALUE_LENGTH = 500;

const whereOf = (roots: readonly string[], { colors, namesRoots }: TextLayout): string =>
  namesRoots ? colors.dim(printable(` (in ${roots.join(", ")})`)) : "";

function valueLines(name: string, change: ValueChange, isNew: boolean, suffix: string, colors: Colors): string[] {
  const note = change.preview ? ` ${UNKNOWN_PART}${suffix}` : suffix;
  const shown = isNew ? asNew(change) : change;
  const diff = innerDiff(shown, VALUE_LENGTH);
  if (diff) return [`${printable(name)}:${note}`, ...indent(diff.map((line) => paintDiff(line, colors)))];
  const [before, after] = valueTexts(shown, VALUE_LENGTH);
  return [printable(isNew ? `${name} = ${after.text}` : `${name}: ${before.text} → ${after.text}`) + note];
}

const renderOrigin = (source: ChangeOrigin, colors: Colors): string =>
  colors.dim(printable(` (${isEdit(source) ? `from ${placeName(source)}` : reasonFor(source.origin)})`));

function attributeLines(attribute: AttributeChange, { resource }: CausedChange, colors: Colors): string[] {
  let note = attribute.forcesReplacement ? colors.red(" (forces the replacement)") : "";
  // An update is listed under the origin of its attributes.
  if (hasOrigin(attribute) && resource.action !== "update") note += renderOrigin(attribute, colors);
  const blocks = describeBlocks(attribute, VALUE_LENGTH);
  return valueLines(
    blocks ? `${attribute.path} in ${blocks}` : attribute.path,
    attribute,
    resource.action === "create",
    note,
    colors,
  );
}

function resourceLine({ resource, root }: CausedChange, layout: TextLayout): string {
  const { colors } = layout;
  const paint = losesObject(resource) ? colors.red : resource.action === "create" ? colors.green : colors.yellow;
  const note = getActionNote(resource);
  const words = [
    paint(verbOf(resource).padEnd(7)),
    printable(addressText(resource)),
    printable(describeObject(resource)),
    resource.holdsData && colors.red("(holds data)"),
    note && `(${say(note, colors)})`,
  ];
  return words.filter(Boolean).join(" ") + whereOf([root], layout);
}

function batchLines({ changes }: ChangeBatch, layout: TextLayout): string[] {
  const [first] = changes;
  const values = first.attributes.flatMap((attribute) => attributeLines(attribute, first, layout.colors));
  const forAll =
    changes.length > 1 && values.length > 0 ? [layout.colors.dim(`each of these ${withCommas(changes.length)}:`)] : [];
  return [...changes.map((change) => resourceLine(change, layout)), ...indent([...forAll, ...values])];
}

function leadOf(entry: ChangeEntry, isLoss: boolean, colors: Colors): string {
  const { source } = entry;
  if (isEdit(source)) return `${colors.bold(printable(placeName(source)))} ${say(editWords(entry), colors)}`.trimEnd();
  const { label, reason } = originWords(source.origin, isLoss);
  return label ? `${colors.bold(label)} ${reason}` : reason;
}

const entryLines = (entry: ChangeEntry, isLoss: boolean, layout: TextLayout): string[] => [
  leadOf(entry, isLoss, layout.colors),
  ...indent(entry.batches.flatMap((batch) => batchLines(batch, layout))),
];

function outputLines({ item, roots }: InRoots<OutputChange>, layout: TextLayout): string[] {
  const where = whereOf(roots, layout);
  if (item.action === "destroy") return [`${printable(item.name)} is removed${where}`];
  const isNew = item.action === "create";
  return valueLines(item.name, item, isNew, isNew ? ` (new)${where}` : where, layout.colors);
}

function renderInvocation({ item, roots }: InRoots<ActionInvocation>, layout: TextLayout): string[] {
  const { colors } = layout;
  return [
    say(describeInvocation(item), colors) + whereOf(roots, layout) + renderOrigin(item, colors),
    ...indent(item.attributes.flatMap((attribute) => valueLines(attribute.path, attribute, true, "", colors))),
  ];
}

function remarkLines({ item, roots }: InRoots<EngineRemark>, layout: TextLayout): string[] {
  const place = hasPlace(item) ? `${printable(placeName(item))} ` : "";
  const line = `${place}${say(item.summary, layout.colors)}${whereOf(roots, layout)}`;
  return [line, ...indent(quoted(item.detail, layout.colors))];
}

/** The lines of each section. The losses come last, where a long plan does not scroll them away. */
export function planSections(report: Report, colors: Colors): string[][] {
  const layout = { colors, namesRoots: report.roots.length > 1 };
  const section = <Item>(
    title: string,
    items: readonly Item[],
    linesOf: (item: Item, layout: TextLayout) => string[],
  ): string[] =>
    items.length === 0 ? [] : [colors.bold(title), ...indent(items.flatMap((item) => linesOf(item, layout)))];
  const detail = { attributesOf: tellingAttributes, mostVariants: Infinity };
  const [losses, others] = [lossEntries(report, detail), otherEntries(report, detail)];
  const warnings = acrossRoots(report, (root) => root.warnings);
  const outputs = acrossRoots(report, (root) => root.outputs);
  const failedChecks = acrossRoots(report, (root) => root.failedChecks);
  const invocations = acrossRoots(report, (root) => root.invocations);
  const unrecognizedChanges = acrossRoots(report, (root) => root.unrecognizedChanges);
  return [
    section("Warnings from the engine", warnings, remarkLines),
    ...CHANGE_SECTIONS.map(([title, origins]) => {
      const entries = others.filter(({ source }) => origins.includes(source.origin));
      return section(title, entries, (entry) => entryLines(entry, false, layout));
    }),
    section("Outputs", outputs, outputLines),
    section(FAILED_CHECKS_TITLE, failedChecks, remarkLines),
    section(UNRECOGNIZED_TITLE, unrecognizedChanges, ({ item, roots }) => [
      say(describeUnrecognizedChange(item), colors) + whereOf(roots, layout),
    ]),
    section(INVOCATIONS_TITLE, invocations, renderInvocation),
    section(LOSSES_TITLE, losses, (entry) => entryLines(entry, true, layout)),
  ];
}
