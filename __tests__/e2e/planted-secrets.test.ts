// Secrets are planted along random paths, many in one configuration, and a real engine plans them.
// For a long run: PROPERTY_RUNS=20000 PROPERTY_SEED=2 npm test -- e2e/planted-secrets
import { rmSync } from "node:fs";
import { expect, test } from "@jest/globals";
import type { Report } from "../../src/report/report.ts";
import { writeFiles } from "../support/lab.ts";
import { generatePaths, type PlantedPath } from "../support/planted-secrets/paths.ts";
import { stagePlantedPaths } from "../support/planted-secrets/repository.ts";
import { CHANGE_SINKS, ERROR_SINKS } from "../support/planted-secrets/sinks.ts";

const PATH_COUNT = Number(process.env.PROPERTY_RUNS ?? 160);
const SEED = Number(process.env.PROPERTY_SEED ?? 1);
/** Terraform's cost grows faster than linearly with the size of a configuration. */
const MAX_BATCH_SIZE = 300;
const FORMATS = ["text", "markdown", "sarif"];

type Repository = ReturnType<typeof stagePlantedPaths>;

/** Lists the alphanumeric runs of `content` that are too long to match by chance. No format escapes or splits one. */
const listTokens = (content: string): string[] => content.toLowerCase().match(/[a-z\d]{10,}/g) ?? [];

/** Returns a predicate that tests whether `content` contains a value, in any case. */
function createValueMatcher(content: string) {
  const tokens = [...new Set(listTokens(content))].join(" ");
  return (value: string) => listTokens(value).some((token) => tokens.includes(token));
}

/** Runs `verify` against a copy of `report` without its changes, so that it prints their addresses and paths. */
function verifyUnreviewedChanges({ cwd, plangate }: Repository, report: Report, batchIndex: number) {
  const roots = report.roots.map((root) => ({
    ...root,
    outputs: [],
    resources: root.resources?.filter((_, index) => index % 2 === 0).map((change) => ({ ...change, attributes: [] })),
  }));
  writeFiles(cwd, { "out/reviewed.json": JSON.stringify({ ...report, roots }) });
  const format = ["json", "text", "markdown"][batchIndex % 3] ?? "json";
  const baseFlags = batchIndex % 2 === 0 ? [] : ["--base", "main"];
  const result = plangate("verify", "--report", "out/reviewed.json", "--format", format, ...baseFlags);
  expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining("_sink") });
  return result;
}

/** Returns the report, and all that plangate printed, by command and format. */
function collectOutputs(repository: Repository, expectedStatus: string, batchIndex: number) {
  // Proof costs further plans, so only the first batch has it.
  const { report, ...checkResult } = repository.check(...(batchIndex === 0 ? [] : ["--no-proof"]));
  // A module that only the head calls counts as a root module of the base, so the report may list others.
  const root = report.roots.find(({ path }) => path === ".");
  expect({ status: root?.status, error: root?.error }).toEqual({ status: expectedStatus });
  writeFiles(repository.cwd, { "out/report.json": checkResult.stdout });
  const results = new Map([["json", checkResult]]);
  for (const format of FORMATS) {
    const result = repository.plangate("merge", "out/report.json", "--format", format);
    expect(result.status).toBe(checkResult.status);
    results.set(format, result);
  }
  if (expectedStatus === "planned") results.set("verify", verifyUnreviewedChanges(repository, report, batchIndex));
  return { report, outputs: [...results].map(([name, { stdout, stderr }]) => ({ name, content: stdout + stderr })) };
}

/** Serializes `report` without the resources of the transforms, which would show a twin that its sink hides. */
const serializeSinks = ({ findings, roots }: Report) =>
  JSON.stringify([
    findings,
    roots.map((root) => ({ ...root, resources: root.resources?.filter(({ address }) => address.includes("_sink")) })),
  ]);

function describePath({ label, code }: PlantedPath) {
  const applied = code.applied === code.base ? "" : `# applied\n${code.applied}\n`;
  return `${label}\n${applied}# base\n${code.base}\n# head\n${code.head}`;
}

function listBatches(pathCount: number) {
  const batchCount = Math.ceil(pathCount / MAX_BATCH_SIZE);
  return Array.from({ length: batchCount }, (_, batchIndex) => ({
    batchIndex,
    batchSize: Math.min(MAX_BATCH_SIZE, pathCount - batchIndex * MAX_BATCH_SIZE),
  }));
}

const errorPathCount = Math.floor(PATH_COUNT / 3);
const batches = [
  ...listBatches(PATH_COUNT - errorPathCount).map((batch) => ({ ...batch, status: "planned", sinks: CHANGE_SINKS })),
  ...listBatches(errorPathCount).map((batch) => ({ ...batch, status: "failed", sinks: ERROR_SINKS })),
].map((batch, index) => ({ ...batch, seed: SEED * 100_000 + index }));

test.each(batches)(
  "a secret that is planted along a random path reaches no output ($status, $batchSize paths, seed $seed)",
  ({ sinks, status, batchIndex, batchSize, seed }) => {
    const { secrets, twins } = generatePaths(sinks, batchSize, seed);
    const repository = stagePlantedPaths([...secrets, ...twins]);
    const { report, outputs } = collectOutputs(repository, status, batchIndex);
    // A long run would otherwise keep a copy of the providers for each batch.
    rmSync(repository.cwd, { recursive: true });

    const matchers = outputs.map(({ name, content }) => ({ name, containsValue: createValueMatcher(content) }));
    const leaks = secrets.flatMap((path) => {
      const names = matchers.filter(({ containsValue }) => path.values.some(containsValue)).map(({ name }) => name);
      return names.length > 0 ? [`leaked in ${names.join(", ")}: ${describePath(path)}`] : [];
    });
    const isInSink = createValueMatcher(serializeSinks(report));
    const hiddenTwins = twins
      .filter(({ values }) => !values.slice(-1).some(isInSink))
      .map((path) => `hidden twin: ${describePath(path)}`);
    // A sink that Terraform never evaluated would prove nothing.
    const reportedSinks = new Set(JSON.stringify(report).match(/\bp\d+_sink\b/g));
    const unreachedSinks = secrets
      .filter(({ sinkName }) => !reportedSinks.has(sinkName))
      .map((path) => `unreached sink: ${describePath(path)}`);
    expect([...leaks, ...hiddenTwins, ...unreachedSinks]).toEqual([]);
  },
  600_000,
);
