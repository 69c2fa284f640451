import { leavesTop } from "../git/paths.ts";
import type { Finding, Place } from "../report/finding.ts";
import type { RootReport } from "../report/report.ts";
import type { FolderLayout } from "../roots/layout.ts";

// A link has no lines to point at, and a file that several roots link to holds one cause, not one for each.
function atRealPlace<Item extends { readonly file?: string }>(item: Item, layout: FolderLayout): Item {
  const file = item.file === undefined ? undefined : layout.real(item.file);
  return file === undefined || leavesTop(file) ? item : { ...item, file };
}

export function atRealPlaces(finding: Finding, layout: FolderLayout): Finding {
  if (layout.links.size === 0) return finding;
  const moved = <Item extends Place>(item: Item): Item => atRealPlace(item, layout);
  const { cause, fix } = finding;
  return {
    ...moved(finding),
    cause: cause.map(moved),
    ...(finding.alsoAt && { alsoAt: finding.alsoAt.map(moved) }),
    fix: fix && { ...fix, edits: fix.edits?.map(moved) },
  };
}

export function withRealOrigins(root: RootReport, layout: FolderLayout): RootReport {
  if (layout.links.size === 0) return root;
  const moved = <Item extends { readonly file?: string }>(item: Item): Item => atRealPlace(item, layout);
  return {
    ...root,
    resources: root.resources?.map((each) => ({
      ...moved(each),
      cause: each.cause.map(moved),
      attributes: each.attributes.map(moved),
    })),
    invocations: root.invocations?.map(moved),
    failedChecks: root.failedChecks?.map(moved),
    warnings: root.warnings?.map(moved),
  };
}
