// For a long run: PROPERTY_RUNS=20000 PROPERTY_SEED=7 npm test -- layout-invariance
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { applyEdits, editsByFile } from "../../src/edits/apply.ts";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { runRules, runRulesOnChanges, runRulesOnPlan, withUnfinishedNoted } from "../../src/pipeline/run-rules.ts";
import { NO_SECRETS } from "../../src/redaction/secrets.ts";
import type { Edit } from "../../src/report/finding.ts";
import { scanFiles } from "../support/index-risks.ts";
import { PROJECT } from "../support/lab.ts";
import { type Files, layoutArbitrary, PositionMap, reformatFiles, stripLayout } from "../support/layout.ts";
import { loadRecordedRoot, PLAN_FIXTURES, type Recording } from "../support/recorded.ts";

const RUN_COUNT = Number(process.env.PROPERTY_RUNS ?? 300);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);
const TIMEOUT_MS = 120_000 + RUN_COUNT * 200;
/** Larger recordings test limits, and would take most of the time. */
const MAX_RECORDING_LENGTH = 60_000;

interface Revisions {
  readonly head: Files;
  readonly base?: Files;
}

/** A sample with a `recording` is checked with that plan. Any other is scanned. */
interface Sample extends Revisions {
  readonly recording?: Recording;
}

function loadSamples(): Map<string, Sample> {
  const samples = new Map<string, Sample>();
  const modules = readFileSync(join(PROJECT, "__tests__/fixtures/layout/scan-modules.jsonl"), "utf8");
  for (const [index, line] of modules.trim().split("\n").entries())
    samples.set(`scan-modules.jsonl:${index + 1}`, JSON.parse(line));
  for (const name of readdirSync(PLAN_FIXTURES).sort()) {
    const content = readFileSync(join(PLAN_FIXTURES, name), "utf8");
    if (content.length > MAX_RECORDING_LENGTH) continue;
    const recording: Recording = JSON.parse(content);
    // An error in text output has no column, so its position cannot be translated.
    if (!recording.scenario || recording.stderr !== "") continue;
    const { base, head } = recording.scenario;
    samples.set(name, { base, head: { ...base, ...head }, recording });
  }
  return samples;
}

async function buildReport({ recording }: Sample, { head, base }: Revisions, positions: PositionMap) {
  if (!recording) {
    const { root, findings } = scanFiles(head, { base });
    // Lookups on one line count as one, so `untried` is compared by original line. The notes repeat that list.
    const untried = root?.untried?.map(({ file, line, reason }) =>
      [file, positions.getOriginalLine(file, line), reason].join(),
    );
    return { root: { ...root, untried: [...new Set(untried)], notes: untried ? [] : root?.notes }, findings };
  }
  const input = await loadRecordedRoot(recording, { base: base ?? {}, head }, (error) => {
    const { file, line, column } = error;
    return file && line && column ? { ...error, ...positions.getReformattedPosition(file, { line, column }) } : error;
  });
  const { root } = input;
  const changes = root.plan.errored ? undefined : planChangesOf(root);
  const results = [
    runRulesOnPlan(input, NO_SECRETS),
    runRules("source", { ...root.facts, isScan: false }),
    ...(changes ? [runRulesOnChanges({ root, changes: changes.analyzed, showsValues: true })] : []),
  ];
  // Losses that one line causes share a finding, so a line that was split has to count as one.
  const losses = (changes?.losses ?? []).map(({ origin, ...loss }) => ({
    ...loss,
    origin: {
      ...origin,
      line: origin.file && origin.line ? positions.getLastSplitLine(origin.file, origin.line) : undefined,
    },
    isProtected: true,
    isExpendable: false,
    acknowledgement: undefined,
    engine: undefined,
  }));
  const findings = [...results, runRules("loss", losses)].flatMap(withUnfinishedNoted).map(({ finding }) => finding);
  return { findings, changes: changes?.shown };
}

/** Replaces each line number in `report` by the original one, and each list of edits by the tokens of its result. */
function normalizeReport(report: unknown, head: Files, positions: PositionMap): unknown {
  const applyFix = (edits: Edit[]) =>
    [...editsByFile(edits)].map(([path, fileEdits]) => [path, stripLayout(applyEdits(head[path] ?? "", fileEdits))]);
  const json = JSON.stringify(report, (key, value) => {
    if (key === "edits" && value) return applyFix(value);
    if (typeof value === "string")
      return value.replace(
        /([\w./-]+\.tf):(\d+)/g,
        (_, path, line) => `${path}:${positions.getOriginalLine(path, Number(line))}`,
      );
    if (typeof value?.file !== "string" || typeof value.line !== "number") return value;
    const [line, endLine] = [value.line, value.endLine ?? value.line].map((reportedLine) =>
      positions.getOriginalLine(value.file, reportedLine),
    );
    return { ...value, line, endLine };
  });
  return JSON.parse(json);
}

async function buildNormalizedReport(sample: Sample, revisions: Revisions): Promise<unknown> {
  const positions = new PositionMap(sample.head, revisions.head);
  return normalizeReport(await buildReport(sample, revisions, positions), revisions.head, positions);
}

test(
  "comments and whitespace never change a report, apart from line numbers",
  async () => {
    const samples = loadSamples();
    const expectedReports = new Map<string, unknown>();
    const property = fc.asyncProperty(
      fc.noShrink(fc.constantFrom(...samples.keys())),
      fc.constantFrom("head", "base", "both", "both differently"),
      layoutArbitrary,
      layoutArbitrary,
      async (name, side, layout, otherLayout) => {
        const sample = samples.get(name);
        if (!sample) throw new Error(`There is no sample named ${name}.`);
        if (!expectedReports.has(name)) expectedReports.set(name, await buildNormalizedReport(sample, sample));
        const { head, base } = sample;
        const reformatted = {
          head: side === "base" && base ? head : reformatFiles(head, layout),
          base:
            side === "head" ? base : base && reformatFiles(base, side === "both differently" ? otherLayout : layout),
        };
        expect(await buildNormalizedReport(sample, reformatted)).toEqual(expectedReports.get(name));
      },
    );
    await fc.assert(property, { numRuns: RUN_COUNT, seed: SEED, unbiased: true });
  },
  TIMEOUT_MS,
);
