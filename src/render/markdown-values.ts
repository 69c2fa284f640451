// Old and new values, as the items of a list.
import {
  type AttributeChange,
  type ChangeOrigin,
  type OutputChange,
  UNKNOWN_PART,
  type ValueChange,
} from "../report/resource-change.ts";
import { type CausedChange, hasOrigin, isEdit } from "./change-entries.ts";
import { reasonFor } from "./change-wording.ts";
import { fenced, inlineCode } from "./gfm.ts";
import { describeBlocks } from "./identity-text.ts";
import { innerDiff, wrapDiffLine } from "./inner-diff.ts";
import { codeList, type CommentLayout, leftOut, placeLink } from "./markdown-layout.ts";
import { asNew, type ValueText, valueTexts } from "./value-text.ts";

const COMMENT_LIMITS = { attributes: 30, diffLines: 40, valueLength: 120, lineLength: 200 };
const WHOLE_LIMITS = { attributes: Infinity, diffLines: Infinity, valueLength: Infinity, lineLength: Infinity };
/** A longer value goes into a code block. */
const MAX_INLINE_LENGTH = 1900;

const limitsOf = ({ isWhole }: CommentLayout): typeof COMMENT_LIMITS => (isWhole ? WHOLE_LIMITS : COMMENT_LIMITS);

const valueMarkdown = ({ text, isValue }: ValueText): string => (isValue ? inlineCode(text) : `_${text}_`);

function diffBlock(lines: readonly string[], layout: CommentLayout): string {
  const room = Math.min(layout.room, limitsOf(layout).diffLines);
  return [fenced("diff", lines.slice(0, room)), leftOut(lines.length - room, "line")].filter(Boolean).join("\n");
}

/** `name` and `suffix` are Markdown. */
function valueItem(name: string, change: ValueChange, isNew: boolean, suffix: string, layout: CommentLayout): string {
  const note = change.preview ? ` _${UNKNOWN_PART}_${suffix}` : suffix;
  const { valueLength, lineLength } = limitsOf(layout);
  const shown = isNew ? asNew(change) : change;
  const diff = innerDiff(shown, lineLength);
  if (diff) return `${name}${note}\n${diffBlock(diff, layout)}`;
  const [before, after] = valueTexts(shown, valueLength);
  if (Math.max(before.text.length, after.text.length) > MAX_INLINE_LENGTH) {
    const lines = [...(isNew ? [] : [`-${before.text}`]), `+${after.text}`];
    return `${name}${note}\n${diffBlock(lines.flatMap(wrapDiffLine), layout)}`;
  }
  if (isNew) return `${name} = ${valueMarkdown(after)}${note}`;
  if (shown.before === undefined && shown.after === undefined && !shown.unknown) {
    return `${name} changes _(values hidden)_${note}`;
  }
  return `${name}: ${valueMarkdown(before)} → ${valueMarkdown(after)}${note}`;
}

/** Returns a parenthesis with a leading space. */
export const renderOrigin = (source: ChangeOrigin, layout: CommentLayout): string =>
  isEdit(source) ? ` (from ${placeLink(source, layout)})` : ` (${reasonFor(source.origin)})`;

/** What forces a replacement comes first. Of the other attributes, `room` are shown. */
export function attributeItems({ resource, attributes }: CausedChange, room: number, layout: CommentLayout): string[] {
  const most = limitsOf(layout).attributes;
  const shown = [
    ...attributes.filter(({ forcesReplacement }) => forcesReplacement).slice(0, Math.min(layout.room, most)),
    ...attributes.filter(({ forcesReplacement }) => !forcesReplacement).slice(0, Math.min(room, most)),
  ];
  const isNew = resource.action === "create";
  const items = shown.map((attribute) => {
    const forces = attribute.forcesReplacement ? " **forces the replacement**" : "";
    // An update is listed under the origin of its attributes.
    const origin = resource.action !== "update" && hasOrigin(attribute) ? renderOrigin(attribute, layout) : "";
    const blocks = describeBlocks(attribute, limitsOf(layout).lineLength);
    const name = inlineCode(attribute.path) + (blocks ? ` in ${inlineCode(blocks)}` : "");
    return valueItem(name, attribute, isNew, forces + origin, layout);
  });
  const rest = leftOut(attributes.length - shown.length, "attribute");
  return [...(isNew ? sideBySide(items) : items), rest].filter(Boolean);
}

/** Renders at most `maxAttributes` of the `config` of an action, like the attributes of a new resource. */
export function renderConfigItems(
  attributes: readonly AttributeChange[],
  maxAttributes: number,
  layout: CommentLayout,
): string[] {
  const items = attributes
    .slice(0, Math.min(maxAttributes, limitsOf(layout).attributes))
    .map((attribute) => valueItem(inlineCode(attribute.path), attribute, true, "", layout));
  return [...sideBySide(items), leftOut(attributes.length - items.length, "attribute")].filter(Boolean);
}

/** Stands for the attributes of resources that change them to different values. */
export function mixedValuesItem({ attributes }: CausedChange): string {
  const paths = (some: readonly AttributeChange[]): string => codeList(some.map(({ path }) => path));
  const forcing = attributes.filter(({ forcesReplacement }) => forcesReplacement);
  return forcing.length > 0
    ? `other values of ${paths(forcing)} **force the replacement**`
    : `other values of ${paths(attributes)}`;
}

/** The many settings of a new resource share one item, but for those with a diff. */
function sideBySide(items: readonly string[]): string[] {
  const hasDiff = (item: string): boolean => item.includes("\n");
  return [items.filter((item) => !hasDiff(item)).join(" · "), ...items.filter(hasDiff)];
}

/** `where` is Markdown. */
export function outputItem(output: OutputChange, where: string, layout: CommentLayout): string {
  const name = `${inlineCode(output.name)}${where}`;
  if (output.action === "destroy") return `${name} is removed`;
  const isNew = output.action === "create";
  return valueItem(name, output, isNew, isNew ? " (new)" : "", layout);
}
