import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { DIGEST_VERSION } from "../../src/analysis/source-digests/index.ts";
import { errorReport, makeReport, type Report, type RootReport } from "../../src/report/report.ts";
import type { Verification } from "../../src/report/verification.ts";
import { changing } from "../support/changing.ts";
import { temporaryFolder, writeFiles } from "../support/lab.ts";
import { replayed } from "../support/replayed-engine.ts";

function stored(report: Report | string) {
  const folder = temporaryFolder();
  writeFiles(folder, { "reviewed.json": typeof report === "string" ? report : JSON.stringify(report) });
  return join(folder, "reviewed.json");
}

/** A pull request that is checked, and then verified with its `main.tf` edited as a later merge would. */
function reviewed(name: string, source: string, env?: Record<string, string>) {
  const pullRequest = changing(source, { env });
  const repository = replayed(name, pullRequest);
  const original = pullRequest.head["main.tf"];
  const reports = new Map<string, Report>();

  async function check(...args: string[]) {
    repository.write({ "main.tf": original });
    const report = reports.get(args.join()) ?? (await repository.check(["--no-proof", ...args])).report;
    reports.set(args.join(), report);
    return report;
  }

  async function verify(report: Report | string, [from, to]: Edit = ["", ""], ...args: string[]) {
    expect(original).toContain(from);
    repository.write({ "main.tf": original.replace(from, to) });
    const result = await repository.plangate(["verify", "--report", stored(report), "-f", "json", ...args]);
    const verification: Verification = JSON.parse(result.stdout);
    const news = verification.roots.flatMap((root) =>
      root.new.map(({ kind, action, address, attribute }) => [kind, action, address, attribute].join(" ").trim()),
    );
    return { ...result, verification, news };
  }
  return { ...repository, check, verify };
}

type Edit = readonly [from: string, to: string];

const withRoot = (report: Report, differences: Partial<RootReport>) =>
  makeReport({ ...report, roots: report.roots.map((root) => ({ ...root, ...differences })) });

const KEPT = 'resource "terraform_data" "kept" {}';
const OLD = 'resource "terraform_data" "old" {}';

const shop = reviewed(
  "verify a shop",
  `
resource "terraform_data" "server" {
  input = { size = "«small|large»", zone = "a", password = "«first-secret|second-secret»" }
}

${KEPT}
«${OLD}|»
«|resource "terraform_data" "disk" {
  input = { encrypted = true, size = 10, owner = terraform_data.user.id }
}
resource "terraform_data" "user" {}
moved {
  from = terraform_data.before
  to   = terraform_data.after
}»
resource "terraform_data" "«before|after»" {}

output "release" {
  value = "«v1|v2»"
}
`,
);

describe("a plan", () => {
  test.each<[string, Edit]>([
    ["is the reviewed one", ["", ""]],
    ["no longer destroys something", [KEPT, `${KEPT}\n${OLD}`]],
    ["no longer changes an attribute", ['"large"', '"small"']],
  ])("passes if it %s", async (_, edit) => {
    const { status, news, calls } = await shop.verify(await shop.check(), edit);
    expect({ status, news }).toEqual({ status: 0, news: [] });
    expect(calls.map(({ command }) => command)).not.toContain("apply");
  });

  test.each<[Edit, ...string[]]>([
    [[KEPT, ""], "address destroy terraform_data.kept"],
    [[KEPT, `${KEPT}\nresource "terraform_data" "more" {}`], "address create terraform_data.more"],
    [['"server" {', '"server" {\n  triggers_replace = 1'], "action replace terraform_data.server"],
    [['zone = "a"', 'zone = "b"'], "attribute update terraform_data.server input.zone"],
    [['"large"', '"huge"'], "value update terraform_data.server input.size"],
    [['"large"', "terraform_data.user.id"], "value update terraform_data.server input.size"],
    [["encrypted = true", "encrypted = false"], "value create terraform_data.disk input.encrypted"],
    [["size = 10", "size = 10, public = true"], "attribute create terraform_data.disk input.public"],
    [["terraform_data.user.id", '{ name = "me" }'], "value create terraform_data.disk input.owner"],
    [["second-secret", "third-secret"], "value update terraform_data.server input.password"],
    [['"v2"', '"v3"'], "value update output.release"],
    [
      [
        KEPT,
        `resource "terraform_data" "other" {}\nmoved {\n  from = terraform_data.kept\n  to = terraform_data.other\n}`,
      ],
      "address move terraform_data.other",
    ],
    [
      ["from = terraform_data.before", "from = terraform_data.old"],
      "action move terraform_data.after",
      "address destroy terraform_data.before",
    ],
  ])("fails after the edit %j, and names what is new", async (edit, ...expected) => {
    const { status, news, stdout } = await shop.verify(await shop.check(), edit);
    expect({ status, news }).toEqual({ status: 1, news: expected });
    expect(stdout).not.toMatch(/huge|v3|-secret/);
  });

  test("is compared by its source if the report hides its values", async () => {
    const report = await shop.check("--values", "hide");
    expect((await shop.verify(report)).status).toBe(0);
    expect((await shop.verify(report, ['"large"', '"huge"'])).news).toContain(
      "value update terraform_data.server input.size",
    );
    expect((await shop.verify(report, ['zone = "a"', 'zone = "b"'])).status).toBe(1);
  });

  test.each([
    ["no digests", undefined],
    ["digests of another version", { version: 1000 }],
  ])("is compared without its hidden values if the report has %s", async (_, digestScope) => {
    const report = withRoot(await shop.check("--values", "hide"), { digestScope });
    const { status, verification } = await shop.verify(report, ['"large"', '"huge"']);
    expect([status, verification.roots[0].notes]).toEqual([0, [expect.stringContaining("were not compared")]]);
  });

  test("is compared by its digest alone where a shown value is volatile", async () => {
    const [[shownRoot], [hiddenRoot]] = [(await shop.check()).roots, (await shop.check("--values", "hide")).roots];
    const digest = hiddenRoot.outputs?.[0].digest;
    const outputs = shownRoot.outputs?.map((output) => ({ ...output, after: "earlier", volatile: true, digest }));
    const report = withRoot(await shop.check(), { outputs });
    expect((await shop.verify(report)).status).toBe(0);
    expect((await shop.verify(report, ['"v2"', '"v3"'])).news).toEqual(["value update output.release"]);
  });

  test("has a note that names the files that the digests exclude", async () => {
    const report = await shop.check();
    const digestScope = { version: DIGEST_VERSION, excludedFiles: ["build.tf"] };
    const { verification } = await shop.verify(withRoot(report, { digestScope }));
    expect(verification.roots[0].notes).toEqual([expect.stringContaining("without the content of `build.tf`")]);
  });

  test("has digests in the report only for the values that it does not show", async () => {
    const [root] = (await shop.check()).roots;
    const disk = root.resources?.find(({ address }) => address === "terraform_data.disk");
    expect(disk?.attributes.filter(({ digest }) => digest !== undefined).map(({ path }) => path)).toEqual([
      "input.owner",
    ]);
  });

  test("is new as a whole if the report does not have its root", async () => {
    const { status, verification } = await shop.verify(
      makeReport({ ...(await shop.check()), roots: [], findings: [] }),
    );
    expect([status, verification.roots[0].notes]).toEqual([1, [expect.stringContaining("does not have this root")]]);
  });

  test("that fails cannot be verified", async () => {
    const { status, stderr } = await shop.verify(await shop.check(), ['"large"', "var.missing"]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("undeclared input variable")]);
  });
});

describe("a report", () => {
  test.each<[string, (report: Report) => Report | string, string]>([
    ["of the first release", (report) => withRoot(report, { resources: undefined }), "an earlier plangate"],
    ["whose root was not planned", (report) => withRoot(report, { status: "error" }), "no plan of it was reviewed"],
    [
      "that has the root twice",
      (report) => ({ ...report, roots: [...report.roots, ...report.roots] }),
      "more than once",
    ],
    ["of a scan", (report) => ({ ...report, mode: "scan" }), "A scan makes no plan"],
    ["of a check that broke off", () => errorReport("check", ["The run was cancelled."]), "The run was cancelled."],
    ["that is empty", () => "", "it is empty"],
  ])("%s cannot tell, and nothing is planned", async (_, change, message) => {
    const { status, stderr, plans } = await shop.verify(change(await shop.check()));
    expect({ status, stderr, plans }).toEqual({ status: 2, stderr: expect.stringContaining(message), plans: [] });
  });

  test("may have a byte order mark and CRLF", async () => {
    const text = JSON.stringify(await shop.check(), undefined, 2).replaceAll("\n", "\r\n");
    expect((await shop.verify(`\uFEFF${text}`)).status).toBe(0);
  });

  test.each([
    [[], "required option '--report <file>'"],
    [["--report", "missing.json"], "There is no report at `missing.json`"],
    [["--report", "."], "There is no report at `.`"],
  ])("given as %j is an error", async (args, message) => {
    expect(await shop.plangate(["verify", ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

test("the text and the Markdown name what is new, and the way out", async () => {
  const report = await shop.check();
  await shop.verify(report, [KEPT, ""]);
  for (const format of ["text", "markdown"]) {
    const { stdout } = await shop.plangate(["verify", "--report", stored(report), "-f", format]);
    expect(stdout).toContain("destroy `terraform_data.kept`: The report does not list it.");
    expect(stdout).toContain("the plan does more than was reviewed, at 1 address");
    expect(stdout).toContain("Do not apply this plan.");
  }
});

describe("keys that are made from a secret", () => {
  const TENANTS = '[for n in [1, 2] : upper("${var.tenant}-${n}")]';
  const tenants = reviewed(
    "verify secret keys",
    `
variable "tenant" {}

«|resource "terraform_data" "tenant" {
  for_each = toset(${TENANTS})
}»

resource "terraform_data" "labels" {
  input = { team = "shop"«|, (var.tenant) = "first", (upper(var.tenant)) = "second"» }
}

resource "terraform_data" "other" {
  input = { team = "«red|blue»" }
}
`,
    { TF_VAR_tenant: "planted" },
  );

  test.each<[string, Edit, string[]]>([
    ["the same", ["", ""], []],
    ["fewer instances", ["[1, 2]", "[2]"], []],
    ["one more instance", ["[1, 2]", "[1, 2, 3]"], ["address create terraform_data.tenant[(hidden key)]"]],
    [
      "an instance that the source names, in the place of a hidden one",
      [TENANTS, '["admin", upper("${var.tenant}-1")]'],
      ['address create terraform_data.tenant["admin"]'],
    ],
    [
      "in another resource's map",
      ['team = "blue"', 'team = "blue", (upper(var.tenant)) = "x"'],
      ["attribute update terraform_data.other input"],
    ],
  ])("are matched, and never shown: %s", async (_, edit, expected) => {
    const { status, news, stdout, stderr } = await tenants.verify(await tenants.check(), edit);
    expect({ status, news }).toEqual({ status: expected.length > 0 ? 1 : 0, news: expected });
    expect(stdout + stderr).not.toMatch(/planted/i);
  });

  test("are matched and hidden if only the base tells that they are", async () => {
    const source = `«variable "tenant" {}\nresource "terraform_data" "tenant" {\n  for_each = toset(${TENANTS})\n}|»\n${KEPT}`;
    const former = reviewed("verify former keys", source, { TF_VAR_tenant: "planted" });
    const report = await former.check();
    expect((await former.verify(report)).status).toBe(0);
    const { news } = await former.verify(withRoot(report, { resources: [] }), undefined, "--base", "main");
    expect(news).toEqual(Array(2).fill("address destroy terraform_data.tenant[(hidden key)]"));
  });
});
