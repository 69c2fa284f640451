// The sections of a comment for action invocations and unrecognized changes.
import type { UnrecognizedChange } from "../engine/unrecognized-changes.ts";
import type { ActionInvocation } from "../report/resource-change.ts";
import type { InRoots } from "./across-roots.ts";
import {
  describeInvocation,
  describeUnrecognizedChange,
  INVOCATIONS_TITLE,
  UNRECOGNIZED_TITLE,
} from "./effect-wording.ts";
import { bullets, fold, paragraphs } from "./gfm.ts";
import { codeList, type CommentLayout } from "./markdown-layout.ts";
import { renderConfigItems, renderOrigin } from "./markdown-values.ts";
import { proseToMarkdown } from "./prose.ts";
import { countOf } from "./wording.ts";

const MAX_OPEN_ITEMS = 10;

const renderRoots = (roots: readonly string[], { namesRoots }: CommentLayout): string =>
  namesRoots ? ` in ${codeList(roots)}` : "";

function renderSection(title: string, noun: string, items: readonly string[]): string {
  if (items.length === 0) return "";
  const folded = items.slice(MAX_OPEN_ITEMS);
  return paragraphs(
    `#### ${title}`,
    bullets(items.slice(0, MAX_OPEN_ITEMS)),
    fold(countOf(folded.length, `more ${noun}`), bullets(folded)),
  );
}

/** Shows at most `maxAttributes` of the `config` of each invocation. */
export function renderInvocations(
  invocations: readonly InRoots<ActionInvocation>[],
  maxAttributes: number,
  layout: CommentLayout,
): string {
  const items = invocations.map(({ item, roots }) => {
    const line = proseToMarkdown(describeInvocation(item)) + renderRoots(roots, layout) + renderOrigin(item, layout);
    return [line, bullets(renderConfigItems(item.attributes, maxAttributes, layout))].filter(Boolean).join("\n");
  });
  return renderSection(INVOCATIONS_TITLE, "invocation", items);
}

export function renderUnrecognizedChanges(
  changes: readonly InRoots<UnrecognizedChange>[],
  layout: CommentLayout,
): string {
  const items = changes.map(
    ({ item, roots }) => proseToMarkdown(describeUnrecognizedChange(item)) + renderRoots(roots, layout),
  );
  return renderSection(UNRECOGNIZED_TITLE, "change", items);
}
