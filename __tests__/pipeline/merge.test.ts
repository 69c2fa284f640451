import { describe, expect, test } from "@jest/globals";
import { mergeReports } from "../../src/pipeline/merge/merge-reports.ts";
import { parseReport } from "../../src/pipeline/merge/parse-report.ts";
import type { Edit, Finding } from "../../src/report/finding.ts";
import { mergeFindings } from "../../src/report/merge-findings.ts";
import { makeReport, type Report } from "../../src/report/report.ts";
import { finding } from "../support/examined.ts";

const edit = (file: string, text: string): Edit => ({ file, line: 1, endLine: 1, before: ["old"], after: [text] });
const fixed = (root: string, ...edits: Edit[]) =>
  finding({ roots: [root], proof: "confirmed", fix: { description: "Edit it.", edits, confirmed: true } });
const shard = (path: string, findings: Partial<Finding>[] = [], more: Partial<Report> = {}) =>
  makeReport({
    mode: "check",
    policy: { failOn: "error", warnOnly: false },
    errors: [],
    roots: [{ path, status: "planned", notes: [] }],
    findings: findings.map((fields) => finding({ roots: [path], ...fields })),
    ...more,
  });

describe("one cause in several roots", () => {
  test("is one finding, as severe as the worst, with each root's impact", () => {
    const merged = mergeFindings([
      finding({ roots: ["b"], severity: "warning", impact: [{ address: "x.y", action: "update" }], introduced: true }),
      finding({ roots: ["a"], impact: [{ address: "x.y", action: "replace" }], introduced: false }),
      finding({ roots: ["a"], subject: "data.x.other" }),
    ]);
    expect(merged).toMatchObject([
      {
        severity: "error",
        roots: ["a", "b"],
        introduced: true,
        impact: [{ root: "b" }, { root: "a", action: "replace" }],
      },
      { subject: "data.x.other" },
    ]);
  });

  test("keeps commands only if they are right for each root", () => {
    const moving = (root: string, command: string) =>
      finding({ roots: [root], fix: { description: "Move it.", commands: [command] } });
    expect(mergeFindings([moving("a", "mv 1"), moving("b", "mv 1")])[0]?.fix?.commands).toEqual(["mv 1"]);
    expect(mergeFindings([moving("a", "mv 1"), moving("b", "mv 2")])[0]?.fix).toEqual({
      description: expect.stringContaining("check each alone"),
    });
  });

  test("keeps the blocks of each root, and names the roots if the blocks differ", () => {
    const mergeBlocks = (...blocks: string[]) =>
      mergeFindings(
        blocks.map((configuration, index) =>
          finding({ roots: [`r${index}`], fix: { description: "Add them.", configuration } }),
        ),
      )[0]?.fix?.configuration;
    expect(mergeBlocks("a", "a")).toBe("a");
    expect(mergeBlocks("a", "b", "a")).toBe('# Only for "r0", "r2":\na\n\n# Only for "r1":\nb');
  });

  test("has the shared edit once, and each root's own", () => {
    const [shared, inA, inB] = [
      edit("m/main.tf", "for_each"),
      edit("a/main.tf", "moved a"),
      edit("b/main.tf", "moved b"),
    ];
    expect(mergeFindings([fixed("a", shared, inA), fixed("b", shared, inB)])).toMatchObject([
      { proof: "confirmed", fix: { confirmed: true, edits: [shared, inA, inB] } },
    ]);
  });

  test("is confirmed only if it is in all", () => {
    const doubted = finding({ roots: ["b"], proofReason: "Time ran out." });
    expect(mergeFindings([fixed("a", edit("m.tf", "x")), doubted])).toMatchObject([
      { proof: "unchecked", proofReason: "Time ran out.", fix: { confirmed: false } },
    ]);
  });

  test("has only advice where the roots' edits collide", () => {
    const [merged] = mergeFindings([fixed("a", edit("m.tf", "x")), fixed("b", edit("m.tf", "y"))]);
    expect([merged?.proof, merged?.fix]).toEqual(["unchecked", { description: "Edit it." }]);
  });
});

describe("a merged report", () => {
  const ignored = { by: "comment", reason: "why" } as const;

  test.each<[string, Report[], string]>([
    ["all pass", [shard("a"), shard("b")], "pass"],
    ["one fails", [shard("a"), shard("b", [{}])], "fail"],
    ["one could not check", [shard("a"), shard("b", [], { errors: ["No state."] })], "error"],
    ["there is none", [], "error"],
    ["a scan is among plans", [shard("a"), shard("b", [], { mode: "scan" })], "error"],
    [
      "one has a stricter policy",
      [shard("a"), shard("b", [{ severity: "warning" }], { policy: { failOn: "warning", warnOnly: false } })],
      "fail",
    ],
    ["a cause is ignored in only one", [shard("a", [{ ignored }]), shard("b", [{}])], "fail"],
  ])("when %s", (_, reports, verdict) => {
    expect(mergeReports(reports).verdict).toBe(verdict);
  });

  test("does not call an ignore unused that another shard used", () => {
    const unused = { rule: "unused-ignore", severity: "notice", subject: "spurious-reread why" } as const;
    expect(mergeReports([shard("a", [{ ignored }]), shard("b", [unused])]).findings).toMatchObject([{ ignored }]);
  });

  test("is the same when a report is given twice", () => {
    const report = shard("a", [{ impact: [{ address: "x.y", action: "replace" }] }]);
    expect(mergeReports([report, report])).toEqual(report);
  });
});

describe("a stored report", () => {
  const report = shard("a", [fixed("a", edit("m.tf", "x"))]);
  const json = JSON.stringify(report, undefined, 2);

  test("is read back whole, with a BOM and CRLF too", () => {
    expect(parseReport(`\uFEFF${json.replaceAll("\n", "\r\n")}`, "r.json")).toEqual(report);
  });

  test.each([
    ["", "it is empty"],
    [json.slice(0, 100), "cut short"],
    ["[]", "is not a plangate report"],
    [json.replace('"severity": "error"', '"severity": "fatal"'), "`findings.0.severity` is missing or wrong"],
    [json.replace('"version": 1', '"version": 2'), "of version 2"],
    [json.replace('"verdict": "fail"', '"verdict": "pass"'), "does not follow"],
  ])("is refused with a cause: %#", (text, message) => {
    expect(() => parseReport(text, "r.json")).toThrow(message);
  });
});
