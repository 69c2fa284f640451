// Resources that change alike, as one item of a list.
import { losesObject, type ResourceChange } from "../report/resource-change.ts";
import type { CausedChange, ChangeBatch } from "./change-entries.ts";
import { addressText, getActionNote, verbOf } from "./change-wording.ts";
import { bullets, fenced, fold, inlineCode, paragraphs } from "./gfm.ts";
import { describeObject } from "./identity-text.ts";
import { codeList, type CommentLayout, leftOut } from "./markdown-layout.ts";
import { attributeItems, mixedValuesItem } from "./markdown-values.ts";
import { printable } from "./printable.ts";
import { proseToMarkdown } from "./prose.ts";
import { countOf } from "./wording.ts";

export interface ChangesLayout extends CommentLayout {
  /** The changes that there is room for. */
  readonly kept: ReadonlySet<CausedChange>;
  /** How many of a resource's attributes are shown, besides those that force a replacement. */
  readonly attributeRoom: number;
}

export interface BatchItem {
  readonly batch: ChangeBatch;
  readonly markdown: string;
  /** About how many lines of it are seen without a click. */
  readonly height: number;
}

const NAMES_IN_A_LINE = 3;
const LINE_LENGTH = 110;
const SETTINGS_IN_A_LINE = 3;

function addressCode(resource: ResourceChange): string {
  const { previousAddress, address } = resource;
  const move = previousAddress === undefined ? "" : `${inlineCode(previousAddress)} → `;
  const object = describeObject(resource);
  return move + inlineCode(address) + (object && ` ${inlineCode(object)}`);
}

const describeResource = (resource: ResourceChange): string =>
  [addressText(resource), describeObject(resource)].filter(Boolean).join(" ");

/** The names, if they fit in a line. Else their number, and a list of them to go below. */
function namesOf({ changes }: ChangeBatch, layout: ChangesLayout): { readonly label: string; readonly list?: string } {
  const [{ resource: first }] = changes;
  const roots = [...new Set(changes.map(({ root }) => root))];
  const where = layout.namesRoots ? ` in ${codeList(roots)}` : "";
  const addresses = changes.map(({ resource }) => describeResource(resource));
  const isOneAddress = addresses.every((address) => address === describeResource(first));
  if (isOneAddress && changes.length <= NAMES_IN_A_LINE) return { label: addressCode(first) + where };
  if (roots.length === 1 && changes.length <= NAMES_IN_A_LINE && addresses.join().length <= LINE_LENGTH) {
    return { label: changes.map(({ resource }) => addressCode(resource)).join(", ") + where };
  }

  const lines = changes
    .filter((change) => layout.kept.has(change))
    .map(({ root, resource }) => printable((roots.length > 1 ? `${root}: ` : "") + describeResource(resource)));
  const list = paragraphs(fenced("text", lines), leftOut(changes.length - lines.length, "resource"));
  const count = `${countOf(changes.length, "resource")}${where}`;
  if (losesObject(first)) return { label: count, list };
  return { label: `${count}, such as ${addressCode(first)}`, list: fold("Their addresses", list) };
}

export function batchItem(batch: ChangeBatch, layout: ChangesLayout): BatchItem {
  const [first] = batch.changes;
  const { resource } = first;
  const { label, list } = namesOf(batch, layout);
  const note = getActionNote(resource);
  const words = [
    losesObject(resource) ? `**${verbOf(resource)}**` : verbOf(resource),
    label,
    resource.holdsData && `💾 **${batch.changes.length === 1 ? "holds" : "hold"} data**`,
    note && `(${proseToMarkdown(note)})`,
  ];
  const values = batch.hasMixedValues ? [mixedValuesItem(first)] : attributeItems(first, layout.attributeRoom, layout);
  const open = [words.filter(Boolean).join(" "), bullets(values)].filter(Boolean).join("\n");
  const wrappedLines = resource.action === "create" ? Math.floor(first.attributes.length / SETTINGS_IN_A_LINE) : 0;
  return { batch, markdown: paragraphs(open, list), height: open.split("\n").length + wrappedLines + (list ? 1 : 0) };
}
