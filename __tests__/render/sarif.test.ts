import { createRequire } from "node:module";
import { expect, test } from "@jest/globals";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { renderSarif } from "../../src/render/sarif.ts";
import { reportAround, sampleFinding, sampleReport } from "../support/sample-report.ts";

const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
const sarifOf = (report) => JSON.parse(renderSarif(report));
const resultOf = (fields) => sarifOf(sampleReport({ findings: [sampleFinding(fields)] })).runs[0].results[0];

test.each([
  ["a clean report", sampleReport()],
  ["a report with every part", reportAround("my envs/名前 #1.tf")],
  ["a report that names one problem twice", sampleReport({ errors: ["No git.", "No git."] })],
])("%s is valid SARIF", (_, report) => {
  validate(sarifOf(report));
  expect(validate.errors).toBeNull();
});

test("a finding keeps its rule, its level and its place", () => {
  expect(resultOf({ severity: "notice", file: "a b/#.tf", endLine: 9 })).toMatchObject({
    ruleId: "spurious-reread",
    level: "note",
    locations: [
      { physicalLocation: { artifactLocation: { uri: "a%20b/%23.tf" }, region: { startLine: 8, endLine: 9 } } },
    ],
  });
});

test("a fingerprint survives a move, and tells subjects apart", () => {
  const { partialFingerprints } = resultOf({});
  expect(resultOf({ line: 80, file: "other.tf", message: "Other." }).partialFingerprints).toEqual(partialFingerprints);
  expect(resultOf({ subject: "module.b" }).partialFingerprints).not.toEqual(partialFingerprints);
});

test("an ignored finding is suppressed, unless it fails the plan", () => {
  const ignored = { by: "comment", reason: "wanted" };
  expect(resultOf({ ignored }).suppressions).toEqual([{ kind: "inSource", justification: "wanted" }]);
  expect(resultOf({ ignored, failsPlan: true }).suppressions).toBeUndefined();
});

test("a run that could not check everything did not succeed", () => {
  expect(sarifOf(sampleReport({ errors: ["No git."] })).runs[0].invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{ message: { text: "No git." } }] },
  ]);
});
