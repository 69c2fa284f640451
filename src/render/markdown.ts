import type { Finding } from "../report/finding.ts";
import { type Report, rootName } from "../report/report.ts";
import { worksFrom } from "../rules/index.ts";
import type { CausedChange } from "./change-entries.ts";
import { longestFitting } from "./fit.ts";
import { bullets, fold, inlineCode, link, paragraphs } from "./gfm.ts";
import { callsForCare } from "./headline.ts";
import type { ChangesLayout } from "./markdown-batch.ts";
import { lossesSection, otherChangesSections } from "./markdown-changes.ts";
import { commentContent, type CommentContent, withBriefChanges, withBriefLosses } from "./markdown-content.ts";
import { renderInvocations, renderUnrecognizedChanges } from "./markdown-effects.ts";
import { findingInALine, findingInFull } from "./markdown-finding.ts";
import type { CommentLayout, LinkTargets } from "./markdown-layout.ts";
import { failedChecksSection, outputsSection, warningsSection } from "./markdown-remarks.ts";
import { countsSection, faultSection, faultsOf, notesOf, worstRootsFirst } from "./markdown-roots.ts";
import { withoutCommands } from "./printable.ts";
import { proseToMarkdown } from "./prose.ts";
import { countOf, enginesOf, isGap, needsAttention, scanNote } from "./wording.ts";

export interface MarkdownOptions extends LinkTargets {
  /** Tells this run from others on the same pull request. */
  readonly label?: string;
  readonly commit?: string;
  /** Where what is cut can be read. */
  readonly reportUrl?: string;
  /** In UTF-8, so it bounds the characters too. The heading and the footer, under 1,000 bytes, are never cut. */
  readonly maxBytes?: number;
  /** For the job's summary: with what a comment leaves out as noise, and with long lists and values in full. */
  readonly isWhole?: boolean;
}

const OPEN_FINDINGS = 5;
const LINES_PER_FULL_FINDING = 10;
/** An address, such as `t.a[1]`, on a line of its own. */
const SHORTEST_ITEM_BYTES = 8;

/** While losses are cut, other lists keep this many items, so that the comment still says why the check fails. */
const SCANT_ROOM = 10;

/** The most items of each kind that are shown. */
interface Rooms {
  readonly losses: number;
  /** Findings, roots and what else decides the verdict. */
  readonly verdict: number;
  readonly rest: number;
}

/**
 * The report, as a comment. If it is too large, values go before addresses, and each list is cut from the end, where
 * the least bad is. What is destroyed or replaced is cut only when no other change is left.
 */
export function renderMarkdown(report: Report, options: MarkdownOptions = {}): string {
  const { maxBytes = Infinity, isWhole = false } = options;
  const full = commentContent(report, isWhole);
  const [top, bottom] = [heading(full, options), footer(report, options)];
  const most = Math.floor(maxBytes / SHORTEST_ITEM_BYTES);
  const render = (content: CommentContent, rooms: Rooms): string =>
    withoutCommands(`${paragraphs(top, body(content, rooms, options, content !== full), bottom)}\n`);

  const uncut = render(full, { losses: most, verdict: most, rest: most });
  if (Buffer.byteLength(uncut) <= maxBytes) return uncut;

  const withAllLosses = (content: CommentContent): string | undefined =>
    longestFitting(most, maxBytes, (room) =>
      render(content, { losses: most, verdict: Math.max(room, SCANT_ROOM), rest: room }),
    );
  const withOnlyLosses = (content: CommentContent): string => {
    const renderIn = (room: number): string =>
      render(content, { losses: room, verdict: Math.min(room, SCANT_ROOM), rest: 0 });
    const enough = Math.min(most, Math.max(content.losses.queue.length, SCANT_ROOM));
    return longestFitting(enough, maxBytes, renderIn) ?? renderIn(0);
  };
  const brief = withBriefChanges(full, isWhole);
  const briefest = withBriefLosses(brief);
  return withAllLosses(brief) ?? withAllLosses(briefest) ?? withOnlyLosses(briefest);
}

function heading({ report, title }: CommentContent, { label }: MarkdownOptions): string {
  const icon = { fail: "❌", error: "🚧", pass: callsForCare(report) ? "⚠️" : "✅" }[report.verdict];
  const name = report.mode === "scan" ? "plangate scan" : "plangate";
  return `### ${icon} ${name}${label ? ` ${inlineCode(label.slice(0, 100))}` : ""}: ${proseToMarkdown(title)}`;
}

const showsNewIgnore = ({ ignored, rule, introduced }: Finding): boolean =>
  ignored?.added === true || (worksFrom(rule, "ignore") && introduced === true);

const isAboutUntouchedCode = ({ introduced, inBase }: Finding): boolean => introduced === false || inBase === true;

function body(content: CommentContent, rooms: Rooms, options: MarkdownOptions, isShortened: boolean): string {
  const { report } = content;
  const isWhole = options.isWhole ?? false;
  const layout: CommentLayout = {
    ...options,
    isWhole,
    room: rooms.verdict,
    namesRoots: report.roots.length > 1,
    listsChanges: report.roots.some(({ resources }) => resources),
  };
  const cuts: string[] = [];
  const keep = <Item>(items: readonly Item[], noun: string, room = rooms.verdict): readonly Item[] => {
    if (items.length > room) cuts.push(countOf(items.length - room, `more ${noun}`));
    return items.slice(0, room);
  };
  const list = (findings: readonly Finding[], noun: string, room?: number): string =>
    bullets(keep(findings, noun, room).map((finding) => findingInALine(finding, layout)));
  const changesLayout = (kept: readonly CausedChange[]): ChangesLayout => ({
    ...layout,
    kept: new Set(kept),
    attributeRoom: rooms.rest,
  });

  const open = report.findings.filter((finding) => needsAttention(finding, report));
  const quiet = report.findings.filter((finding) => !needsAttention(finding, report));
  const added = quiet.filter(showsNewIgnore);
  const ignored = quiet.filter((finding) => finding.ignored && !showsNewIgnore(finding));
  const gaps = quiet.filter(isGap);
  const notices = quiet
    .filter((finding) => !finding.ignored && !isGap(finding) && !showsNewIgnore(finding))
    .filter((finding) => isWhole || !isAboutUntouchedCode(finding));

  const findings = findingsSection(keep(open, "finding"), layout);
  const problems = paragraphs(
    ...keep(report.errors, "problem").map(proseToMarkdown),
    ...keep(faultsOf(report), "unchecked root").map((fault) => faultSection(fault, layout)),
  );
  const sections = paragraphs(
    // What decides the verdict comes first.
    report.verdict === "error" ? paragraphs(problems, findings) : paragraphs(findings, problems),
    report.mode === "scan"
      ? scanNote(report)
      : countsSection(report, keep(worstRootsFirst(report), "root"), content.title),
    bullets(keep(notesOf(report), "note")),
    lossesSection(
      content.losses.entries,
      changesLayout(keep(content.losses.queue, "destroyed or replaced resource", rooms.losses)),
    ),
    renderInvocations(keep(content.invocations, "invocation"), rooms.rest, layout),
    renderUnrecognizedChanges(keep(content.unrecognizedChanges, "unrecognized change"), layout),
    gaps.length > 0 && "#### Not checked",
    list(gaps, "unchecked part"),
    added.length > 0 && "#### Ignore comments that this change adds",
    list(added, "new ignore"),
    failedChecksSection(keep(content.failedChecks, "failed check"), layout),
    otherChangesSections(content.others.entries, changesLayout(content.others.queue.slice(0, rooms.rest))),
    outputsSection(keep(content.outputs, "output", rooms.rest), layout),
    warningsSection(keep(content.warnings, "warning", rooms.rest), layout),
    fold(countOf(notices.length, "notice"), list(notices, "notice", rooms.rest)),
    fold(countOf(ignored.length, "ignored finding"), list(ignored, "ignored finding")),
  );
  if (content.others.queue.length > rooms.rest) cuts.push("changes that destroy nothing");
  if (cuts.length === 0 && !isShortened) return sections;
  const rest = options.reportUrl ? link("the full report", options.reportUrl) : "the JSON report";
  return paragraphs(sections, `✂️ Cut to fit: ${cuts.join(", ") || "some details"}. The rest is in ${rest}.`);
}

function findingsSection(findings: readonly Finding[], layout: CommentLayout): string {
  const detailed = Math.ceil(layout.room / LINES_PER_FULL_FINDING);
  const full = findings.slice(0, detailed).map((finding) => findingInFull(finding, layout));
  const lines = findings.slice(detailed).map((finding) => findingInALine(finding, layout));
  const shown = full.slice(0, OPEN_FINDINGS);
  const rest = paragraphs(full.slice(OPEN_FINDINGS).join("\n\n"), bullets(lines));
  return paragraphs(...shown, fold(countOf(findings.length - shown.length, "more finding"), rest));
}

/** A finding that an ignore comment would waive. The fix of a loss says itself how to acknowledge it. */
function findingToIgnore(report: Report): Finding | undefined {
  const open = report.findings.filter((finding) => needsAttention(finding, report));
  // A deleted root module has no line left to comment on.
  const plannedRoots = new Set(report.roots.filter(({ status }) => status !== "deleted").map(rootName));
  return open.find(
    ({ rule, failsPlan, roots }) =>
      !failsPlan &&
      !worksFrom(rule, "ignore", "loss") &&
      (roots.length === 0 || roots.some((root) => plannedRoots.has(root))),
  );
}

function footer(report: Report, { commit, reportUrl }: MarkdownOptions): string {
  const waivable = findingToIgnore(report);
  const parts = [
    ...enginesOf(report)
      .slice(0, 3)
      .map((engine) => proseToMarkdown(engine.slice(0, 40))),
    commit && `commit ${inlineCode(commit.slice(0, 7))}`,
    reportUrl && link("full report", reportUrl),
    report.policy.warnOnly && "warn-only",
    waivable && `Intended? Put \`# plangate:ignore ${waivable.rule} REASON\` above the line.`,
  ].filter(Boolean);
  return parts.length === 0 ? "" : `<sub>${parts.join(" · ")}</sub>`;
}
