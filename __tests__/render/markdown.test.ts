import { describe, expect, test } from "@jest/globals";
import { renderMarkdown } from "../../src/render/markdown.ts";
import { textsOf, unfolded } from "../support/html.ts";
import { reportAround, sampleFinding, sampleReport, sampleRoot } from "../support/sample-report.ts";

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const render = (findings, options) => renderMarkdown(sampleReport({ findings }), options);

test("a clean report of the first release gets its counts in the heading", () => {
  expect(render([], { commit: "9be07d3aa", reportUrl: "https://git.test/run" }).split("\n\n")).toEqual([
    "### ✅ plangate: 2 to add, 1 to change, nothing destroyed",
    "<sub>Terraform 1.15.5 · commit `9be07d3` · [full report](https://git.test/run)</sub>\n",
  ]);
});

test("the victims' table has only the columns with content, and replacements first", () => {
  const impact = [
    { address: "t.a", action: "update" },
    { address: 't.b["x|y"]', action: "replace", attributes: ["name"] },
  ];
  const markdown = render([sampleFinding({ impact })]);
  expect(textsOf(markdown, "th")).toEqual(["now", "resource", "because of"]);
  expect(textsOf(markdown, "td").slice(0, 6)).toEqual(["replace", 't.b["x|y"]', "name", "update", "t.a", ""]);
});

test("a confirmed fix is a diff, with the counts before and after", () => {
  const edits = [{ file: "main.tf", line: 7, endLine: 9, before: ["a {", "  b = 1", "}"], after: ["a {", "}"] }];
  const impact = many(3, (i) => ({ address: `t.a[${i}]`, action: "replace", withFix: "none" }));
  const markdown = render([sampleFinding({ impact, fix: { description: "Drop it.", edits, confirmed: true } })]);
  expect(textsOf(markdown, "pre")).toEqual(["@@ main.tf:7 @@\n a {\n-  b = 1\n }"]);
  expect(markdown).toContain("A second plan confirms this fix: 3 replaced now, 0 with the fix.");
});

test("an unchecked fix says why, and a confirmed witness does not confirm its fix", () => {
  const fix = { description: "Guard it." };
  expect(render([sampleFinding({ fix, proofReason: "Proof is off." })])).toContain("unchecked. Proof is off.");
  const markdown = render([sampleFinding({ fix, witness: { tfvars: "on = false" }, proof: "confirmed" })]);
  expect(markdown).toContain("the engine fails at this line");
  expect(markdown).not.toContain("confirms this fix");
});

test("notices and old ignores are folded, and an ignore that the change adds is not", () => {
  const markdown = render([
    sampleFinding({ severity: "notice", title: "a notice" }),
    sampleFinding({ ignored: { by: "comment", reason: "old reason" } }),
    sampleFinding({ ignored: { by: "comment", reason: "new reason", added: true } }),
  ]);
  expect(textsOf(markdown, "summary")).toEqual(["1 notice", "1 ignored finding"]);
  expect(markdown).toContain("old reason");
  expect(unfolded(markdown)).toContain("new reason");
  expect(unfolded(markdown)).not.toMatch(/old reason|a notice/);
});

test("a notice about code that the pull request did not touch is only in the job's summary", () => {
  const findings = [
    sampleFinding({ severity: "notice", title: "an old notice", introduced: false }),
    sampleFinding({ severity: "notice", title: "a new notice", introduced: true }),
  ];
  expect(render(findings).match(/\w+ notice ·/g)).toEqual(["new notice ·"]);
  expect(render(findings, { isWhole: true }).match(/\w+ notice ·/g)).toEqual(["old notice ·", "new notice ·"]);
});

test("the footer suggests no ignore comment for a loss, whose fix says how to acknowledge it", () => {
  const loss = sampleFinding({ rule: "data-loss" });
  expect(render([loss])).not.toContain("plangate:ignore");
  expect(render([loss, sampleFinding({ line: 20 })])).toContain("plangate:ignore spurious-reread");
});

test("whatever blocks is shown in full: a notice at the threshold, or an ignored finding that fails the plan", () => {
  const findings = [
    sampleFinding({ severity: "notice", message: "First." }),
    sampleFinding({ failsPlan: true, ignored: { by: "comment", reason: "no" }, message: "Second." }),
  ];
  const markdown = renderMarkdown(sampleReport({ findings, policy: { failOn: "notice", warnOnly: false } }));
  expect(unfolded(markdown)).toMatch(/First\.[^]*Second\./);
});

test("a root that could not be checked shows its cause and the engine's words", () => {
  const broken = sampleRoot({
    path: "b",
    status: "error",
    error: "No credentials.",
    detail: "Error: 403",
    changes: undefined,
  });
  const markdown = renderMarkdown(sampleReport({ roots: [sampleRoot({ notes: ["The state is empty."] }), broken] }));
  expect(unfolded(markdown)).toMatch(
    /1 of 2 roots could not be checked[^]*No credentials[^]*Error: 403[^]*state is empty/,
  );
});

test("one fault in many roots is shown once", () => {
  const roots = many(20, (i) => sampleRoot({ path: `r${i}`, status: "error", error: "No credentials." }));
  expect(textsOf(renderMarkdown(sampleReport({ roots })), "h4")).toEqual([
    "🚧 r0, r1, r2, r3, r4 and 15 more: could not be checked",
  ]);
});

test("a new ignore is shown even if it matches nothing yet", () => {
  const unused = sampleFinding({
    rule: "unused-ignore",
    severity: "notice",
    introduced: true,
    title: "ignores nothing",
  });
  expect(unfolded(render([unused]))).toContain("ignores nothing");
});

test("an engine's long line is wrapped at spaces, and loses nothing", () => {
  const detail = "word ".repeat(50).trim();
  const lines = textsOf(render([sampleFinding({ rule: "plan-error", detail })]), "pre")[0].split("\n");
  expect(lines.map(({ length }) => length)).toEqual([99, 99, 49]);
  expect(lines.join(" ")).toBe(detail);
});

describe("past its size limit", () => {
  const findings = many(5000, (i) =>
    sampleFinding({
      severity: i === 4999 ? "error" : "warning",
      file: `環境/${i}.tf`,
      impact: [{ address: `t.a[${i}]`, action: "update" }],
      cause: [{ file: "main.tf", line: 1, message: "changes" }],
    }),
  );
  const options = { reportUrl: "https://git.test/run", link: ({ file }) => `https://git.test/${file}` };

  test.each([2000, 65_535, 1024 * 1024])(
    "5,000 findings fit in %i bytes, the worst first, and say what is cut",
    (maxBytes) => {
      const markdown = render(findings, { ...options, maxBytes });
      const shown = markdown.match(/^(####|-) .*環境/gm);
      const [, cut = "0"] =
        /Cut to fit: ([\d,]+) more findings\. The rest is in \[the full report\]/.exec(markdown) ?? [];
      expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(maxBytes);
      expect(Buffer.byteLength(markdown)).toBeGreaterThan(maxBytes / 2);
      expect(markdown).toMatch(/^### .*\n\n#### .*環境\/4999\.tf/);
      expect(shown.length + Number(cut.replace(",", ""))).toBe(5000);
      expect(markdown.split("<details>")).toHaveLength(markdown.split("</details>").length);
    },
  );

  test("a report that fits is not cut", () => {
    const whole = render(findings.slice(0, 30), options);
    expect(render(findings.slice(0, 30), { ...options, maxBytes: Buffer.byteLength(whole) })).toBe(whole);
  });

  test("one huge finding keeps its place, its reason and its first victims", () => {
    const impact = many(20_000, (i) => ({ address: `t.a[${i}]`, action: "replace" }));
    const markdown = render([sampleFinding({ impact, detail: "line\n".repeat(100_000) })], { maxBytes: 65_535 });
    expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_535);
    expect(markdown).toMatch(
      /20,000 resources would be replaced[^]*held back[^]*t\.a\[0\][^]*and [\d,]+ more resources/,
    );
    expect(markdown).toContain("The rest is in the JSON report.");
  });

  test.each([1000, 10_000, 65_535])("long texts and many roots fit in %i bytes", (maxBytes) => {
    const report = reportAround("<😀>".repeat(50_000));
    const roots = [...report.roots, ...many(3000, (i) => sampleRoot({ path: `r${i}`, notes: ["Empty."] }))];
    expect(Buffer.byteLength(renderMarkdown({ ...report, roots }, { ...options, maxBytes }))).toBeLessThanOrEqual(
      maxBytes,
    );
  });
});
