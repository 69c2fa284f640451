import type { Prose } from "../report/finding.ts";
import { type Report, rootName, type RootReport } from "../report/report.ts";
import { fold, inlineCode, paragraphs, table } from "./gfm.ts";
import { codeList, type CommentLayout, engineLines, listing } from "./markdown-layout.ts";
import { printableLines } from "./printable.ts";
import { proseToMarkdown } from "./prose.ts";
import { type CountedKind, countIn, countOf, isOnlyTheTop, outcomeOf, withCommas } from "./wording.ts";

const OPEN_ROOTS = 10;

export interface Fault {
  readonly first: RootReport;
  readonly roots: string[];
}

/** Expired credentials stop every root in the same words, which are shown once. */
export function faultsOf({ roots }: Report): Fault[] {
  const faults = new Map<string, Fault>();
  for (const root of roots.filter(({ error }) => error !== undefined)) {
    const key = JSON.stringify([root.status, root.error, root.detail, root.suggestedConfig]);
    const fault = faults.get(key) ?? { first: root, roots: [] };
    faults.set(key, fault);
    fault.roots.push(rootName(root));
  }
  return [...faults.values()];
}

export const faultSection = ({ first, roots }: Fault, layout: CommentLayout): string =>
  paragraphs(
    layout.namesRoots && `#### 🚧 ${codeList(roots)}: ${outcomeOf(first)}`,
    proseToMarkdown(first.error ?? ""),
    first.detail && listing("What the engine printed", "text", engineLines(first.detail), layout),
    first.suggestedConfig && listing("The config to add", "yaml", printableLines(first.suggestedConfig), layout),
  );

export const notesOf = ({ roots }: Report): string[] =>
  roots.flatMap((root) =>
    root.notes.map((note) => (roots.length > 1 ? `${inlineCode(rootName(root))}: ` : "") + proseToMarkdown(note)),
  );

function rootRow(root: RootReport, kinds: readonly CountedKind[]): string[] {
  const name = inlineCode(rootName(root));
  if (root.status !== "planned" || !root.changes) return [`${name} (${outcomeOf(root)})`, ...kinds.map(() => "")];
  const cells = kinds.map((kind) => {
    const count = countIn(root, kind);
    return count > 0 && (kind === "replace" || kind === "destroy") ? `**${withCommas(count)}**` : withCommas(count);
  });
  return [name, ...cells];
}

function weightOf({ status, changes }: RootReport): number {
  if (status !== "planned" || !changes) return 3;
  return changes.replace + changes.destroy > 0 ? 2 : Math.sign(changes.add + changes.change);
}

/** The roots that a reviewer most needs to see come first. */
export const worstRootsFirst = ({ roots }: Report): RootReport[] => roots.toSorted((a, b) => weightOf(b) - weightOf(a));

export function countsSection(report: Report, shown: readonly RootReport[], heading: Prose): string {
  const { roots } = report;
  const [first] = shown;
  if (!first) return "";
  if (roots.length === 1) {
    const outcome = outcomeOf(first);
    if (!isOnlyTheTop(report)) return `**Plan** of ${inlineCode(rootName(first))}: ${outcome}.`;
    return first.status === "planned" && !heading.startsWith(outcome) ? `**Plan:** ${outcome}.` : "";
  }
  const rare = (["import", "move", "forget", "invoke", "unrecognized"] as const).filter((kind) =>
    shown.some((root) => countIn(root, kind) > 0),
  );
  const kinds = ["add", "change", "replace", "destroy", ...rare] as const;
  const rows = shown.map((root) => rootRow(root, kinds));
  const counts = table([["root", ...kinds], ...rows], ["l", ...kinds.map(() => "r" as const)]);
  return roots.length > OPEN_ROOTS ? fold(countOf(roots.length, "root"), counts) : counts;
}
