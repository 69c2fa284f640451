import { expect, test } from "@jest/globals";
import { type Head, suggestionFor } from "../../src/github/suggestion.ts";
import type { Edit } from "../../src/report/finding.ts";
import { startGitHub } from "../support/github-server.ts";
import { deliver, findingAt, numberedFile } from "../support/shard-reports.ts";

const text = (line: number) => `locals { line${line} = 0 }`;
const replace = (line: number, ...after: string[]): Edit => ({
  file: "main.tf",
  line,
  endLine: line,
  before: [text(line)],
  after,
});
const insert = (line: number, ...after: string[]): Edit => ({
  file: "main.tf",
  line,
  endLine: line - 1,
  before: [],
  after,
});
const fixedBy = (edits: Edit[], confirmed = true) =>
  findingAt(edits[0].line, { fix: { description: "Change it.", edits, confirmed } });

const head: Head = {
  toHead: (file, line) => (line === 9 ? undefined : { file, line }),
  textOf: () => numberedFile(30).replaceAll("\n", "\r\n"),
  hunksOf: () => [
    { line: 1, endLine: 10, replaced: 0 },
    { line: 20, endLine: 25, replaced: 0 },
  ],
};

test.each<[string, Edit[], number, number, string]>([
  ["a replacement", [replace(2, "a")], 2, 2, "```suggestion\na\n```"],
  ["a removal", [replace(2)], 2, 2, "```suggestion\n```"],
  ["an insertion", [insert(3, "a")], 2, 2, `\`\`\`suggestion\n${text(2)}\na\n\`\`\``],
  ["an insertion at the top", [insert(1, "a")], 1, 1, `\`\`\`suggestion\na\n${text(1)}\n\`\`\``],
  ["two edits as one", [replace(4, "b"), replace(2, "a")], 2, 4, `\`\`\`suggestion\na\n${text(3)}\nb\n\`\`\``],
  ["a line that holds a fence", [replace(2, "````")], 2, 2, "`````suggestion\n````\n`````"],
])("suggests %s", (_, edits, line, endLine, block) => {
  expect(suggestionFor(fixedBy(edits), head)).toMatchObject({
    line,
    endLine,
    body: expect.stringContaining(`\n\n${block}\n`),
  });
});

test.each([
  ["is unconfirmed", fixedBy([replace(2, "a")], false)],
  ["lies outside the diff", fixedBy([replace(15, "a")])],
  ["lies in two hunks", fixedBy([replace(10, "a"), replace(20, "b")])],
  ["lies in two files", fixedBy([replace(2, "a"), { ...replace(3, "b"), file: "moved.tf" }])],
  ["spans a line that only the base has", fixedBy([replace(8, "a"), replace(10, "b")])],
  ["was made for other text", fixedBy([{ ...replace(2, "a"), before: ["other"] }])],
  ["hides a control character", fixedBy([replace(2, "a\u202eb")])],
])("has no suggestion for a fix that %s", (_, finding) => {
  expect(suggestionFor(finding, head)).toBeUndefined();
});

test("posts a suggestion on the head's line once, through a 502 and a push that moves it", async () => {
  const github = await startGitHub({ "main.tf": numberedFile(30) }, { "main.tf": numberedFile(32) });
  github.remote.push("main", { "main.tf": `#\n${numberedFile(30)}` });
  const at = (shift: number) =>
    [31, 15]
      .map((line) => fixedBy([{ ...replace(line, "# mended"), line: line + shift, endLine: line + shift }]))
      .map((finding, index) => ({ ...finding, subject: `${index}` }));
  github.outages.push({ operation: "pulls/create-review", reply: [502], effect: "at once" });

  await deliver(github, at(1), { inputs: { suggestions: "false" } });
  expect(github.reviewComments).toEqual([]);
  await deliver(github, at(1));
  github.remote.push("pr", { "main.tf": numberedFile(32, { 5: `${text(5)}\n#` }) });
  await deliver(github, at(2));

  expect(github.reviewComments).toMatchObject([
    { path: "main.tf", line: 31, body: expect.stringContaining("# mended") },
  ]);
});
