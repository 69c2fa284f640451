import { describe, expect, test } from "@jest/globals";
import { changing } from "../support/changing.ts";
import { replayed } from "../support/replayed-engine.ts";
import { COUNTED_VOLUMES, needlessWait } from "../support/sources.ts";

const shared = `\nresource "terraform_data" "shared" {\n  triggers_replace = [data.template_file.script_a.rendered, data.template_file.script_b.rendered]\n}\n`;
const twoWaits = { "a.tf": needlessWait("_a"), "b.tf": needlessWait("_b") };
const editedFiles = ({ fix }) => [...new Set(fix?.edits?.map(({ file }) => file))].sort();
const stillLost = ({ fix }) => fix?.stillLost?.map(({ address }) => address);

describe("fixes that only work together are one fix:", () => {
  test("two waits that feed one resource", async () => {
    const { report, plans } = await replayed(
      "two waits behind one resource",
      changing({ ...twoWaits, "c.tf": shared }),
    ).check();
    expect(report.findings.map(({ proof }) => proof)).toEqual(["confirmed", "confirmed"]);
    expect(report.findings.map(editedFiles)).toEqual([
      ["a.tf", "b.tf"],
      ["a.tf", "b.tf"],
    ]);
    expect(report.findings[0].fix?.description).toContain("together with the fix for `b.tf:7`");
    expect(plans).toHaveLength(2);
  });

  test("two reads that each fail the plan", async () => {
    const early = (name: string) =>
      `resource "local_file" "${name}" {\n  filename = "out/${name}"\n  content  = "1"\n}\n\ndata "local_file" "${name}" {\n  filename = "out/${name}"\n}\n`;
    const { report } = await replayed("two early reads", { head: { "a.tf": early("a"), "b.tf": early("b") } }).check();
    expect(report.findings.map(editedFiles)).toEqual([
      ["a.tf", "b.tf"],
      ["a.tf", "b.tf"],
    ]);
    expect(report.findings.map(({ proof }) => proof)).toEqual(["confirmed", "confirmed"]);
  });
});

test.each([
  [
    "an ignore comment",
    { "a.tf": needlessWait("_a").replace("release_a]", "$& # plangate:ignore spurious-reread kept") },
  ],
  ["`exclude`", { ".plangate.yml": "exclude: [a.tf]\n" }],
])("a fix is not planned with that of a finding which %s waives", async (name, waiver) => {
  const { report } = await replayed(
    `half a fix beside ${name}`,
    changing({ ...twoWaits, "c.tf": shared, ...waiver }),
  ).check();
  expect(report.findings[0]).toMatchObject({
    file: "b.tf",
    severity: "error",
    proof: "unchecked",
    proofReason: expect.stringContaining("changes `terraform_data.shared` too"),
  });
});

test("a finding that the config makes a notice takes no second plan", async () => {
  const files = { "main.tf": needlessWait(), ".plangate.yml": "rules: { spurious-reread: notice }\n" };
  const { report, plans } = await replayed("a wait that is a notice", changing(files)).check();
  expect([report.findings[0].proof, plans.length]).toEqual(["unchecked", 1]);
});

describe("what is still replaced or destroyed with a fix is named:", () => {
  test("what no finding explains", async () => {
    const others = `resource "terraform_data" "database" {\n  triggers_replace = "«1|2»"\n}\n«resource "terraform_data" "queue" {}\n|»`;
    const pullRequest = replayed(
      "a wait beside other losses",
      changing({ "main.tf": needlessWait(), "others.tf": others }),
    );
    expect((await pullRequest.plangate(["check", "--base", "main", "-f", "markdown"])).stdout).toContain(
      "With this fix alone, the rest of the plan replaces `terraform_data.database`, and destroys `terraform_data.queue`.",
    );
  });

  test("what only another fix spares", async () => {
    const { report } = await replayed("two separate waits", changing(twoWaits)).check();
    expect(report.findings.map(editedFiles)).toEqual([["a.tf"], ["b.tf"]]);
    expect(report.findings.map(stillLost)).toEqual([["terraform_data.server_b"], ["terraform_data.server_a"]]);
  });
});

test.each([
  ["an outage", { failsWith: "Error: reading: dial tcp 127.0.0.1:1: connect: connection refused\n" }],
  ["a killed engine", "killed"],
  ["a timeout", "hangs"],
] as const)("%s in the second plan leaves the fix unchecked, with its edits", async (_, fault) => {
  const pullRequest = replayed("a needless wait", changing(needlessWait()));
  const { report } = await pullRequest.check(["--proof-seconds=3"], { plans: { 2: fault } });
  expect(report).toMatchObject({
    verdict: "fail",
    roots: [{ status: "planned" }],
    findings: [{ severity: "error", proof: "unchecked", fix: { edits: [{}] } }],
  });
});

test("a first plan that failed does not refute a fix for what it never got to", async () => {
  const source = `«|resource "local_file" "made" {\n  filename = "out/a"\n  content  = "1"\n}\n\ndata "local_file" "read" {\n  filename = "out/a"\n}\n»
resource "terraform_data" "user" {\n  triggers_replace = «"old"|data.local_file.read.content»\n}\n`;
  const { report } = await replayed("an early read before a replacement", changing(source)).check();
  expect(report.findings).toMatchObject([
    { proof: "unchecked", proofReason: expect.stringContaining("The first plan failed"), fix: { edits: [{}] } },
  ]);
});

describe("moved blocks stay unchecked while another state may use them:", () => {
  const caller = (names: string) =>
    `terraform {\n  backend "local" {}\n}\n\nmodule "store" {\n  source = "../../store"\n  names  = [${names}]\n}\n`;
  const shifted = { "store/main.tf": COUNTED_VOLUMES, "envs/prod/main.tf": caller(`«"a", |»"b"`) };

  test.each([
    [
      "an excluded caller named like a test",
      { "envs/test/main.tf": caller(`"t"`), ".plangate.yml": "exclude: [envs/test]\n" },
      "envs/test",
    ],
    ["a var file that no plan loads", { "envs/prod/vars/eu.tfvars": "" }, "envs/prod/vars/eu.tfvars"],
  ])("%s", async (name, files, other) => {
    const pullRequest = replayed(
      `a shift beside ${name}`,
      changing({ ...shifted, ...files }, { apply: ["envs/prod"] }),
    );
    expect((await pullRequest.check()).report.findings).toMatchObject([
      { proof: "unchecked", proofReason: expect.stringContaining(`apply under \`${other}\``) },
    ]);
  });

  test("but not an example with no backend", async () => {
    const example = { "examples/basic/main.tf": caller(`"e"`).replace(/^[^]*?\n\n/, "") };
    const pullRequest = replayed(
      "a shift beside an example",
      changing({ ...shifted, ...example }, { apply: ["envs/prod"] }),
    );
    expect((await pullRequest.check()).report.findings).toMatchObject([{ proof: "confirmed" }]);
  });
});
