import { describe, expect, test } from "@jest/globals";
import { branch, runCli, type Tree, writeTree } from "../support/branch.ts";
import { output, variable } from "../support/index-risks.ts";

const ON = variable("on", "bool", "true");
const nat = (condition = "var.on") => `resource "aws_eip" "nat" {\n  count = ${condition} ? 1 : 0\n}\n`;
const FIRST = output("aws_eip.nat[0].id");

async function scan(tracked: Tree, untracked: Tree = {}, ...args: string[]) {
  const { cwd } = branch({ ".gitignore": ".terraform\n", ...tracked });
  writeTree(cwd, untracked);
  const { stdout } = await runCli(cwd, ["scan", "--format", "json", ...args]);
  return { ...JSON.parse(stdout), text: async () => (await runCli(cwd, ["scan", ...args])).stdout };
}

describe("a module that an engine has installed", () => {
  const calling = (version) => ({
    "main.tf": `${ON}module "label" {\n  source = "acme/label/null"\n  version = "${version}"\n  on = var.on\n}\n${nat("module.label.on")}${FIRST}`,
  });
  const installed = (more = {}, text = ON + output("var.on", "on")) => {
    const entry = { Key: "label", Source: "registry.terraform.io/acme/label/null", Version: "1.4.2" };
    return {
      ".terraform/modules/modules.json": JSON.stringify({
        Modules: [{ ...entry, Dir: ".terraform/modules/label", ...more }],
      }),
      ".terraform/modules/label/main.tf": text,
      "elsewhere/.hidden/main.tf": text,
    };
  };

  test.each(["1.4.2", "~> 1.2", "~> 1.4.0", ">= 1, < 2", "!= 1.4.1"])("is read for %s", async (version) => {
    const { findings } = await scan(calling(version), installed(), ".");
    expect(findings).toMatchObject([{ severity: "warning", witness: { tfvars: "on = false" } }]);
  });

  test.each([
    ["another version", "1.5.0", installed()],
    ["an older series", "~> 1.2.0", installed()],
    ["another source", "1.4.2", installed({ Source: "registry.terraform.io/other/label/null" })],
    ["a folder outside .terraform", "1.4.2", installed({ Dir: "elsewhere/.hidden" })],
    ["a broken manifest", "1.4.2", { ...installed(), ".terraform/modules/modules.json": "{" }],
    ["code that does not parse", "1.4.2", installed({}, "output {{")],
  ])("is not taken for %s, and the heading says so", async (_, version, files) => {
    const { findings, roots, text } = await scan(calling(version), files, ".");
    expect(findings).toEqual([]);
    expect(roots[0].untried[0]).toEqual({ file: "main.tf", line: 5, reason: "module-not-installed" });
    expect(await text()).toContain("PASS nothing found, but 2 places were not looked into");
  });
});

describe("the shape of a variable with no type", () => {
  const MODULE = {
    "main.tf": `${ON}${variable("pools", "any", "{}")}${nat()}resource "thing" "pool" {\n  for_each = var.pools\n  x = each.value.public ? aws_eip.nat[0].id : null\n}\n`,
  };
  const POOLS = `pools = { web = { public = true, password = "hunter2" } }\n`;
  const call = (source) => `module "it" {\n  source = "${source}"\n  ${POOLS}}\n`;

  test.each([
    ["an example", { "examples/web/main.tf": call("../..") }],
    ["an example that calls the registry", { "examples/web/main.tf": call("acme/pools/aws") }],
    ["a test", { "tests/web.tftest.hcl": `run "web" {\n  variables {\n    ${POOLS}  }\n}\n` }],
    ["a sample var file", { "terraform.tfvars.example": POOLS }],
  ])("comes from %s, without its credentials", async (_, files) => {
    const report = await scan({ ...MODULE, ...files }, {}, ".");
    expect(report.findings).toMatchObject([{ witness: { vars: { on: false, pools: { web: { public: true } } } } }]);
    expect(JSON.stringify(report)).not.toContain("hunter2");
  });

  test.each([
    `url = "postgres://admin:hunter2@db/shop"`,
    `secrets = { db = "hunter2" }`,
    `tokens = ["hunter2"]`,
    `env = [{ name = "DB_PASSWORD", value = "hunter2" }]`,
  ])("leaves %s out of the witness", async (setting) => {
    const report = await scan({
      ...MODULE,
      "terraform.tfvars.example": POOLS.replace(`password = "hunter2"`, setting),
    });
    expect(report.findings).toHaveLength(1);
    expect(JSON.stringify(report)).not.toContain("hunter2");
  });

  test("does not come from a sample that does not parse, which a note names", async () => {
    const { findings, roots } = await scan({ ...MODULE, "terraform.tfvars.example": "\npools = <hunter2>\n" }, {}, ".");
    expect(findings).toEqual([]);
    expect(roots[0].notes[0]).toMatch(/^`terraform.tfvars.example:2` has a syntax error, .*: Expected/);
    expect(JSON.stringify(roots)).not.toContain("hunter2");
  });

  test("does not come through a tracked link to a file that is not tracked", async () => {
    const { findings } = await scan({ ...MODULE, "prod.tfvars": { link: "own.tfvars" } }, { "own.tfvars": POOLS }, ".");
    expect(findings).toEqual([]);
  });

  test("does not come from a file that git does not track", async () => {
    expect((await scan(MODULE, { "own.tfvars": POOLS }, ".")).findings).toEqual([]);
  });
});

test.each([
  ["examples/full", "true", "notice"],
  ["examples/full", "false", "warning"],
  ["tests/full", "true", "notice"],
  ["envs/test", "true", "warning"],
  ["test/app", "true", "warning"],
])("a risk in %s with the default %s is a %s", async (folder, value, severity) => {
  const { findings } = await scan({ [`${folder}/main.tf`]: variable("on", "bool", value) + nat() + FIRST });
  expect(findings).toMatchObject([{ severity }]);
});

describe("lookups that one input breaks", () => {
  const second = output("aws_eip.nat[0].arn", "arn");

  test("are one finding, with the edits for all", async () => {
    const { findings, text } = await scan({ "main.tf": ON + nat() + FIRST, "more.tf": second });
    expect(findings).toMatchObject([{ file: "main.tf", alsoAt: [{ file: "more.tf", line: 2 }] }]);
    expect(findings[0].fix.edits.map(({ file }) => file)).toEqual(["main.tf", "more.tf"]);
    expect(await text()).toMatch(/Also at more.tf:2[^]*FAIL 2 lookups can break/);
  });

  test("say which are left when only some have an edit", async () => {
    const { findings } = await scan({ "main.tf": `${ON}${nat()}locals {\n  id = aws_eip.nat[0].id\n}\n${second}` });
    expect(findings).toMatchObject([{ line: 12, alsoAt: [{ line: 9 }], fix: { partial: true } }]);
  });

  test("are not hidden by an ignore comment on one of them", async () => {
    const ignored = FIRST.replace(".id", ".id # plangate:ignore index-risk always on");
    const { verdict, findings } = await scan({ "main.tf": ON + nat() + ignored + second });
    expect(verdict).toBe("fail");
    expect(findings.map(({ line, alsoAt }) => [line, alsoAt])).toEqual([
      [12, undefined],
      [9, undefined],
    ]);
  });

  test("are kept apart if only one is new", async () => {
    const { findings } = await scan({ "main.tf": ON + nat() + FIRST }, { "more.tf": second }, "--base", "main");
    expect(findings.map(({ severity, file }) => `${severity} ${file}`)).toEqual(["warning more.tf", "notice main.tf"]);
  });
});
