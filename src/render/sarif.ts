import type { Fix, Location, Log, Notification, PhysicalLocation, Result } from "sarif";
import manifest from "../../package.json" with { type: "json" };
import { type Edit, type Finding, furtherLookupsOf, type Place, type Prose } from "../report/finding.ts";
import { fingerprintOf } from "../report/fingerprint.ts";
import { type Report, rootName } from "../report/report.ts";
import { RULE_NAMES, RULES } from "../rules/index.ts";
import { printableJson } from "./json.ts";
import { printable } from "./printable.ts";
import { proseToMarkdown, proseToText } from "./prose.ts";

const LEVELS = { error: "error", warning: "warning", notice: "note" } as const;

const artifactAt = (file: string): { uri: string } => ({
  uri: printable(file).split("/").map(encodeURIComponent).join("/"),
});

// In SARIF's plain text, square brackets make a link and braces a placeholder.
const message = (prose: Prose): { text: string; markdown: string } => ({
  text: proseToText(prose)
    .replace(/\](?=\()/g, "\\]")
    .replace(/\{(\d+)\}/g, "{{$1}}"),
  markdown: proseToMarkdown(prose),
});

const physicalLocation = ({ file, line, endLine }: Place): PhysicalLocation => ({
  artifactLocation: artifactAt(file),
  region: { startLine: Math.max(1, line), endLine: Math.max(1, endLine ?? line) },
});

function fixOf(description: Prose, edits: readonly Edit[]): Fix {
  const artifactChanges = [...new Set(edits.map(({ file }) => file))].map((file) => ({
    artifactLocation: artifactAt(file),
    replacements: edits
      .filter((edit) => edit.file === file)
      .map(({ line, endLine, after }) => ({
        deletedRegion: { startLine: line, startColumn: 1, endLine: endLine + 1, endColumn: 1 },
        insertedContent: { text: after.map((text) => `${text}\n`).join("") },
      })),
  }));
  return { description: message(description), artifactChanges };
}

function resultOf(finding: Finding): Result {
  const { rule, severity, cause, fix, ignored, roots, impact, witness, proof } = finding;
  const further = furtherLookupsOf(finding).map((place) => ({
    ...place,
    message: "The same input breaks this lookup.",
  }));
  const steps = [...cause, ...further].map((step, id): Location => ({
    id,
    physicalLocation: physicalLocation(step),
    message: message(step.message),
  }));
  return {
    ruleId: rule,
    ruleIndex: RULE_NAMES.indexOf(rule),
    level: LEVELS[severity],
    message: message(fix ? `${finding.message} Fix: ${fix.description}` : finding.message),
    locations: [{ physicalLocation: physicalLocation(finding) }],
    partialFingerprints: { "plangate/v1": fingerprintOf(finding) },
    ...(steps.length > 0 && { relatedLocations: steps }),
    ...(fix?.edits?.[0] && { fixes: [fixOf(fix.description, fix.edits)] }),
    ...(ignored &&
      !finding.failsPlan && {
        suppressions: [{ kind: ignored.by === "comment" ? "inSource" : "external", justification: ignored.reason }],
      }),
    properties: { roots, impact, witness, proof, configuration: fix?.configuration, commands: fix?.commands },
  };
}

const problemsOf = ({ errors, roots }: Report): Notification[] =>
  [...errors, ...roots.flatMap((root) => (root.error === undefined ? [] : [`${rootName(root)}: ${root.error}`]))].map(
    (problem) => ({ level: "error", message: message(problem) }),
  );

/** SARIF 2.1.0, for code scanning. */
export function renderSarif(report: Report): string {
  const rules = RULES.map(({ name: id, summary: text }) => {
    const summary = { text };
    return { id, shortDescription: summary, fullDescription: summary, help: summary };
  });
  const problems = problemsOf(report);
  const log: Log = {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "plangate", semanticVersion: manifest.version, rules } },
        invocations: [{ executionSuccessful: problems.length === 0, toolExecutionNotifications: problems }],
        results: report.findings.map(resultOf),
      },
    ],
  };
  return printableJson(log);
}
