import picocolors from "picocolors";
import type { Finding, Impact } from "../report/finding.ts";
import { type Report, rootName, type RootReport } from "../report/report.ts";
import { diffLines } from "./diff.ts";
import { callsForCare, headline } from "./headline.ts";
import { printable, printableLines, withoutCommands } from "./printable.ts";
import { proseToText } from "./prose.ts";
import { planSections } from "./text-changes.ts";
import { type Colors, indent, paintDiff, quoted, say, spaced } from "./text-layout.ts";
import {
  actionName,
  emptyResultNote,
  fixProof,
  furtherLinesOf,
  furtherLookupsNote,
  isFixConfirmed,
  isOnlyTheTop,
  needsAttention,
  originOf,
  outcomeOf,
  placeName,
  scanNote,
  waiverOf,
  witnessProof,
} from "./wording.ts";

export interface TextOptions {
  readonly color?: boolean;
}

const SEVERITY_COLORS = { error: "red", warning: "yellow", notice: "blue" } as const;
const VERDICTS = { pass: ["PASS", "green"], fail: ["FAIL", "red"], error: ["ERROR", "yellow"] } as const;

function titleLine(finding: Finding, colors: Colors): string {
  const severity = finding.ignored && !finding.failsPlan ? "ignored" : finding.severity;
  const paint = severity === "ignored" ? colors.dim : colors[SEVERITY_COLORS[severity]];
  const place = colors.bold(printable(placeName(finding)));
  return `${paint(severity)} ${place} ${say(finding.title, colors)} ${colors.dim(`[${finding.rule}]`)}`;
}

function impactLine({ address, action, root, attributes, takesPlaceOf, withFix }: Impact, colors: Colors): string {
  const notes = [
    root && `in ${root}`,
    takesPlaceOf && `takes the item of ${takesPlaceOf}`,
    attributes?.[0] && `because of ${attributes.join(", ")}`,
    withFix && `${actionName(withFix)} with the fix`,
  ].filter(Boolean);
  const paint = action === "update" ? colors.yellow : colors.red;
  const line = `${paint(action.padEnd(7))} ${printable(address)}`;
  return notes.length === 0 ? line : `${line} ${colors.dim(`(${printable(notes.join("; "))})`)}`;
}

function witnessLines(finding: Finding, colors: Colors): string[] {
  const { tfvars, emptyResult } = finding.witness ?? {};
  if (!tfvars && !emptyResult) return [];
  return [
    ...(emptyResult ? [say(emptyResultNote(emptyResult), colors)] : []),
    ...(tfvars ? [`${colors.bold("Fails with")} these variables:`, ...indent(printableLines(tfvars))] : []),
    ...furtherLinesOf(finding).map((place) => `${colors.bold("Also at")} ${printable(placeName(place))}`),
    (finding.proof === "confirmed" ? colors.green : colors.dim)(proseToText(witnessProof(finding))),
  ];
}

function fixLines(finding: Finding, colors: Colors): string[] {
  if (!finding.fix) return [];
  const proof = proseToText(fixProof(finding));
  return [
    `${colors.bold("Fix:")} ${say(finding.fix.description, colors)}`,
    ...indent(diffLines(finding.fix.edits ?? []).map((line) => paintDiff(line, colors))),
    ...indent(finding.fix.configuration === undefined ? [] : printableLines(finding.fix.configuration)),
    ...indent((finding.fix.commands ?? []).map(printable)),
    ...(proof ? [(isFixConfirmed(finding) ? colors.green : colors.dim)(proof)] : []),
  ];
}

function findingInFull(finding: Finding, namesRoots: boolean, colors: Colors): string[] {
  const facts = [namesRoots && `in ${printable(finding.roots.join(", "))}`, originOf(finding)].filter(Boolean);
  const steps = finding.cause.map(
    (step, index) => `${index + 1}. ${colors.dim(printable(placeName(step)))} ${say(step.message, colors)}`,
  );
  const body = spaced([
    [say(finding.message, colors), ...(facts.length > 0 ? [colors.dim(`(${facts.join("; ")})`)] : [])],
    finding.impact.map((impact) => impactLine(impact, colors)),
    steps,
    quoted(finding.detail, colors),
    witnessLines(finding, colors),
    fixLines(finding, colors),
  ]);
  return [titleLine(finding, colors), ...indent(body)];
}

function rootLines(root: RootReport, name: string, colors: Colors): string[] {
  const engine = root.engine ? colors.dim(printable(` (${root.engine.name} ${root.engine.version})`)) : "";
  const notes = [...(root.error === undefined ? [] : [root.error]), ...root.notes].map((note) => say(note, colors));
  return [
    `${colors.bold(printable(name))}: ${outcomeOf(root)}${engine}`,
    ...indent([...notes, ...quoted(root.detail, colors)]),
    // The YAML is not indented, so that it can be pasted.
    ...(root.suggestedConfig ? ["", ...printableLines(root.suggestedConfig), ""] : []),
  ];
}

/** The report for a terminal. The findings and the verdict come last, where the eye rests when the output stops. */
export function renderText(report: Report, { color = false }: TextOptions = {}): string {
  const colors = picocolors.createColors(color);
  const open = report.findings.filter((finding) => needsAttention(finding, report));
  const quiet = report.findings.filter((finding) => !needsAttention(finding, report));
  const [verdict, usualPaint] = VERDICTS[report.verdict];
  const paint = report.verdict === "pass" && callsForCare(report) ? "yellow" : usualPaint;
  const lines = spaced([
    ...planSections(report, colors),
    ...open.map((finding) => findingInFull(finding, report.roots.length > 1, colors)),
    quiet.flatMap((finding) => [
      titleLine(finding, colors),
      `  ${say(`${waiverOf(finding) || finding.message}${furtherLookupsNote(finding)}`, colors)}`,
    ]),
    report.roots
      .filter(({ status, notes }) => status !== "scanned" || notes.length > 0)
      .flatMap((root) => rootLines(root, isOnlyTheTop(report) ? "Result" : rootName(root), colors)),
    [scanNote(report)].filter(Boolean),
    report.errors.map((error) => `${colors.red("error")} ${say(error, colors)}`),
    [colors.bold(`${colors[paint](verdict)} ${proseToText(headline(report))}`)],
  ]);
  return `${withoutCommands(lines.join("\n"))}\n`;
}
