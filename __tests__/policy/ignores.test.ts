import { describe, expect, test } from "@jest/globals";
import { runPipeline } from "../../src/pipeline/pipeline.ts";
import type { Finding } from "../../src/report/finding.ts";
import { branch, callTo } from "../support/branch.ts";
import { examining, finding } from "../support/examined.ts";

const IGNORE = "# plangate:ignore spurious-reread the role must exist first";
const block = (name: string, inner = "") => `data "x" "${name}" {\n${inner}  depends_on = [a.b]\n}\n`;

/** The finding is at the last `depends_on`. */
function judge(source: string, { base = "", found = {} as Partial<Finding> } = {}) {
  const line = source.split("\n").findLastIndex((text) => text.includes("depends_on")) + 1;
  const { options } = branch({ "main.tf": base }, { "main.tf": source });
  return runPipeline("check", { ...options, directories: ["."] }, examining([finding({ line, ...found })]));
}

test.each([
  ["above the line", block("y", `  ${IGNORE}\n`)],
  ["at the end of the line", block("y").replace("[a.b]", `[a.b] ${IGNORE}`)],
  ["above the block", `${IGNORE}\n${block("y")}`],
  ["above other comments and empty lines", `${IGNORE}\n\n# More words.\n${block("y")}`],
  ["after //", `${IGNORE.replace("# ", "//")}\n${block("y")}`],
  ["within /* */", `${IGNORE.replace("#", "/*")} */\n${block("y")}`],
  [
    "in a file with CRLF, a BOM and tabs",
    `\uFEFF${IGNORE.replaceAll(" ", "\t")} \n${block("y")}`.replaceAll("\n", "\r\n"),
  ],
])("an ignore %s waives the finding, which stays listed", async (_, source) => {
  expect(await judge(source)).toMatchObject({
    verdict: "pass",
    findings: [{ severity: "error", ignored: { by: "comment", reason: "the role must exist first", added: true } }],
  });
});

test.each([
  ["is on another block", `${IGNORE}\n${block("other")}${block("y")}`, "No `spurious-reread` finding"],
  ["names another rule", `# plangate:ignore early-read why\n${block("y")}`, "No `early-read` finding"],
  ["has a typo", `# plangate:ignore spurious-read why\n${block("y")}`, "Did you mean `spurious-reread`?"],
  ["has no reason", `# plangate:ignore spurious-reread\n${block("y")}`, "without a reason"],
  ["has no rule", `# plangate:ignore\n${block("y")}`, "names no rule"],
])("an ignore that %s is a notice", async (_, source, message) => {
  expect(await judge(source)).toMatchObject({
    verdict: "fail",
    findings: [
      { rule: "spurious-reread" },
      { rule: "unused-ignore", severity: "notice", line: 1, message: expect.stringContaining(message) },
    ],
  });
});

test("an ignore can name several rules", async () => {
  const report = await judge(`# plangate:ignore early-read, spurious-reread why\n${block("y")}`);
  expect(report).toMatchObject({
    verdict: "pass",
    findings: [{ subject: "early-read why" }, { ignored: { reason: "why" } }],
  });
});

test("text in a string is no ignore", async () => {
  expect(await judge(block("y", `  a = <<EOT\n${IGNORE}\nEOT\n`))).toMatchObject({ verdict: "fail", findings: [{}] });
});

test("a plan that fails cannot be ignored", async () => {
  const report = await judge(`${IGNORE}\n${block("y")}`, { found: { failsPlan: true } });
  expect(report).toMatchObject({
    verdict: "fail",
    findings: [{ failsPlan: true }, { message: expect.stringContaining("cannot be ignored") }],
  });
  expect(report.findings[0]?.ignored).toBeUndefined();
});

test("an ignore is not new because its block moved, but is on another block", async () => {
  const added = async (source: string) =>
    (await judge(source, { base: `${IGNORE}\n${block("y")}` })).findings[0]?.ignored?.added;
  expect(await added(`${block("first")}\n${IGNORE}\n${block("y")}`)).toBe(false);
  expect(await added(`${block("y")}\n${IGNORE}\n${block("second")}`)).toBe(true);
});

test("an unused ignore in a shared module is one notice, and a scan does not judge a plan's rules", async () => {
  const { options } = branch(
    {},
    { "a/main.tf": callTo("../m"), "b/main.tf": callTo("../m"), "m/main.tf": `${IGNORE}\n${block("y")}` },
  );
  expect((await runPipeline("check", options, examining([]))).findings).toMatchObject([
    { file: "m/main.tf", roots: ["a", "b"] },
  ]);
  expect((await runPipeline("scan", options, examining([]))).findings).toEqual([]);
});

describe("an ignore of a loss", () => {
  const COMMENT = "# plangate:ignore data-loss it is rebuilt\n";
  const RESOURCE = 'resource "x" "db" {}\n';

  async function verdictOf(base: Record<string, string>, head: Record<string, string>, found: Partial<Finding>) {
    const { options } = branch({ "main.tf": RESOURCE, ...base }, head);
    const loss = finding({ rule: "data-loss", ...found });
    return (await runPipeline("check", { ...options, directories: ["."] }, examining([loss]))).verdict;
  }

  test("counts in the pull request that adds it, and in no later one", async () => {
    const files = { "main.tf": COMMENT + RESOURCE };
    expect(await verdictOf({}, files, { line: 2 })).toBe("pass");
    expect(await verdictOf(files, { "main.tf": `${files["main.tf"]}# more\n` }, { line: 2 })).toBe("fail");
  });

  test("counts in a var file", async () => {
    expect(await verdictOf({}, { "a.auto.tfvars": `${COMMENT}name = "b"` }, { file: "a.auto.tfvars", line: 2 })).toBe(
      "pass",
    );
  });

  test("counts above the resource, for a cause in a file that has no comments", async () => {
    const found = { file: "names.json", line: 1, alsoAt: [{ file: "main.tf", line: 2 }] };
    expect(await verdictOf({}, { "main.tf": COMMENT + RESOURCE, "names.json": "{}" }, found)).toBe("pass");
  });

  test("above one resource does not waive the loss of another", async () => {
    const head = { "main.tf": COMMENT + RESOURCE + RESOURCE.replace("db", "cache"), "names.json": "{}" };
    const alsoAt = [2, 3].map((line) => ({ file: "main.tf", line }));
    expect(await verdictOf({}, head, { file: "names.json", line: 1, alsoAt })).toBe("fail");
  });

  test("is not new again when its block is renamed", async () => {
    const renamed = { "main.tf": COMMENT + RESOURCE.replace("db", "orders") };
    expect(await verdictOf({ "main.tf": COMMENT + RESOURCE }, renamed, { line: 2 })).toBe("fail");
  });

  test("does not count where only the label does", async () => {
    expect(await verdictOf({}, { "main.tf": COMMENT + RESOURCE }, { line: 2, needsLabel: true })).toBe("fail");
  });
});
