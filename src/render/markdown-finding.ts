import { code, type Finding, type Impact } from "../report/finding.ts";
import { worksFrom } from "../rules/index.ts";
import { diffLines } from "./diff.ts";
import { fenced, fold, inlineCode, link, paragraphs, table } from "./gfm.ts";
import {
  causeFold,
  codeList,
  type CommentLayout,
  engineLines,
  leftOut,
  listing,
  OPEN_LINES,
  placeLink,
} from "./markdown-layout.ts";
import { printable, printableLines } from "./printable.ts";
import { proseToMarkdown } from "./prose.ts";
import {
  actionName,
  countOf,
  emptyResultNote,
  fixProof,
  furtherLinesOf,
  furtherLookupsNote,
  isFixConfirmed,
  originOf,
  waiverOf,
  witnessProof,
} from "./wording.ts";

const OPEN_ROWS = 8;
const ICONS = { error: "🔴", warning: "🟡", notice: "🔵" } as const;

const ruleLink = ({ rule }: Finding, layout: CommentLayout): string => link(rule, layout.ruleUrl?.(rule));

const actionCell = (action: Impact["withFix"]): string | undefined =>
  action && (action === "replace" || action === "destroy" ? `**${action}**` : actionName(action));

// The action is first, where a long address cannot push it out of sight.
const COLUMNS: readonly (readonly [string, (impact: Impact) => string | undefined])[] = [
  ["now", ({ action }) => actionCell(action)],
  ["resource", ({ address }) => inlineCode(address)],
  ["root", ({ root }) => root && inlineCode(root)],
  ["with the fix", ({ withFix }) => actionCell(withFix)],
  ["takes the item of", ({ takesPlaceOf }) => takesPlaceOf && inlineCode(takesPlaceOf)],
  ["because of", ({ attributes }) => attributes && codeList(attributes)],
];

function impactTable(impact: readonly Impact[]): string {
  if (impact.length === 0) return "";
  const columns = COLUMNS.filter(([, cell]) => impact.some(cell));
  return table([columns.map(([title]) => title), ...impact.map((row) => columns.map(([, cell]) => cell(row) ?? ""))]);
}

/** Then a table would only repeat the finding's words, and the list of changes below it. */
function namesItsOnlyImpact({ impact: [only, ...more], title, message }: Finding): boolean {
  if (!only || more.length > 0 || only.withFix || only.takesPlaceOf) return false;
  return `${title} ${message}`.includes(code(only.address));
}

function impactSection(finding: Finding, { room, listsChanges }: CommentLayout): string {
  if (listsChanges && namesItsOnlyImpact(finding)) return "";
  const { impact } = finding;
  const shown = impact.toSorted((a, b) => Number(a.action === "update") - Number(b.action === "update")).slice(0, room);
  return paragraphs(
    impactTable(shown.slice(0, OPEN_ROWS)),
    fold(countOf(shown.length - OPEN_ROWS, "more resource"), impactTable(shown.slice(OPEN_ROWS))),
    leftOut(impact.length - room, "resource"),
  );
}

function witnessSection(finding: Finding, layout: CommentLayout): string {
  const { tfvars, emptyResult } = finding.witness ?? {};
  if (!tfvars && !emptyResult) return "";
  const mark = finding.proof === "confirmed" ? "✅ " : "";
  return paragraphs(
    emptyResult && proseToMarkdown(emptyResultNote(emptyResult)),
    tfvars && "**Fails with** these variables:",
    tfvars && listing("The variables", "hcl", printableLines(tfvars), layout),
    `<sup>${mark}${proseToMarkdown(witnessProof(finding))}</sup>`,
    furtherLookups(finding, layout),
  );
}

function furtherLookups(finding: Finding, layout: CommentLayout): string {
  const places = furtherLinesOf(finding);
  const links = places.slice(0, layout.room).map((place) => placeLink(place, layout));
  const rest = leftOut(places.length - links.length, "place");
  return places.length > 0 ? `**Also at** ${[links.join(", "), rest].filter(Boolean).join(" ")}` : "";
}

/** Some of the commands without the rest would leave the state half moved. */
const commandsSection = (commands: readonly string[], layout: CommentLayout): string =>
  commands.length > layout.room
    ? `There is no room here for the ${countOf(commands.length, "command")}. The log has them.`
    : listing("The commands", "sh", commands.map(printable), layout);

/** Never folded or cut: a `removed` block without its `import` block would leave the object unmanaged. */
function renderConfiguration(configuration: string | undefined, layout: CommentLayout): string {
  if (configuration === undefined) return "";
  const lines = printableLines(configuration);
  return lines.length > layout.room
    ? `There is no room here for the ${countOf(lines.length, "line")} of blocks. The log has them.`
    : fenced("hcl", lines);
}

function fixSection(finding: Finding, layout: CommentLayout): string {
  if (!finding.fix) return "";
  const proof = proseToMarkdown(fixProof(finding));
  return paragraphs(
    `**Fix:** ${proseToMarkdown(finding.fix.description)}`,
    listing("The diff", "diff", diffLines(finding.fix.edits ?? []), layout),
    renderConfiguration(finding.fix.configuration, layout),
    commandsSection(finding.fix.commands ?? [], layout),
    isFixConfirmed(finding) ? `✅ ${proof}` : proof && `<sup>${proof}</sup>`,
  );
}

function detailSection({ detail, rule }: Finding, layout: CommentLayout): string {
  if (!detail) return "";
  const lines = engineLines(detail);
  const block = listing("What the engine printed", "text", lines, layout);
  // For a plan error, the engine's words are the explanation.
  return worksFrom(rule, "errors") || lines.length > OPEN_LINES ? block : fold("What the engine printed", block);
}

/** The place and the reason, the impact, the fix; then, folded, the chain. */
export function findingInFull(finding: Finding, layout: CommentLayout): string {
  const isEngineError = worksFrom(finding.rule, "errors");
  const where = layout.namesRoots && finding.roots.length > 0 && `in ${codeList(finding.roots)}`;
  const facts = [finding.severity, ruleLink(finding, layout), where, originOf(finding)].filter(Boolean);
  return paragraphs(
    `#### ${ICONS[finding.severity]} ${placeLink(finding, layout)} ${proseToMarkdown(finding.title)}`,
    `${proseToMarkdown(finding.message)}<br><sub>${facts.join(" · ")}</sub>`,
    impactSection(finding, layout),
    witnessSection(finding, layout),
    isEngineError && detailSection(finding, layout),
    fixSection(finding, layout),
    causeFold(finding.cause, layout),
    !isEngineError && detailSection(finding, layout),
  );
}

export function findingInALine(finding: Finding, layout: CommentLayout): string {
  const { severity, ignored, title, message } = finding;
  const first = `${ignored ? "⚪" : ICONS[severity]} ${placeLink(finding, layout)} ${proseToMarkdown(title)}`;
  const notes = [
    severity === "notice" || ignored?.added ? message + furtherLookupsNote(finding) : "",
    waiverOf(finding),
  ].filter(Boolean);
  return [`${first} · ${ruleLink(finding, layout)}`, ...notes.map(proseToMarkdown)].join("<br>");
}
