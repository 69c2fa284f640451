import { describe, expect, test } from "@jest/globals";
import type { UnprovedFinding } from "../../src/report/finding.ts";
import { scanFiles } from "../support/index-risks.ts";
import { changing, findingsOf, fixedFiles, type Scenario, summary } from "../support/recorded.ts";

/** Each `moved` block that the findings add, as "file: from > to". */
const movesIn = (findings: readonly UnprovedFinding[]) =>
  findings
    .flatMap(({ fix }) => fix?.edits ?? [])
    .flatMap(({ file, after }) =>
      [...after.join("\n").matchAll(/from += (.*)\n +to += (.*)/g)].map(([, from, to]) => `${file}: ${from} > ${to}`),
    )
    .map((move) => move.replace(/(terraform_data|null_resource)\./g, "").replace("main.tf: ", ""))
    .sort();

const find = async (name: string, scenario: Scenario) =>
  (await findingsOf(`move ${name}`, scenario)).filter(({ rule }) => rule === "missing-move");

const SITE = `
variable "name" {}
resource "terraform_data" "bucket" { input = { name = var.name } }
resource "terraform_data" "cdn" { input = { origin = terraform_data.bucket.id } }`;

type Case = [name: string, scenario: Scenario, moves: string[]];

describe("in a plan", () => {
  test.each<Case>([
    [
      "a renamed block with many instances",
      changing(`
resource "terraform_data" "«a|b»" {
  for_each = toset(["x", "y"])
  input    = { name = each.key, tags = { team = "«ops|web»" } }
}`),
      ["a > b"],
    ],
    [
      "for_each to count",
      changing(`
locals { names = ["y", "x"] }
resource "terraform_data" "a" {
  «for_each = toset(local.names)|count = 2»
  input = «each.key|local.names[count.index]»
}`),
      ['a["x"] > a[1]', 'a["y"] > a[0]'],
    ],
    [
      "blocks that are merged",
      changing(`
«resource "terraform_data" "x" { input = "x" }
resource "terraform_data" "y" { input = "y" }|resource "terraform_data" "all" {
  for_each = toset(["x", "y"])
  input    = each.key
}»`),
      ['x > all["x"]', 'y > all["y"]'],
    ],
    [
      "a block that is split",
      changing(`
«resource "terraform_data" "all" {
  count = 2
  input = count.index
}|resource "terraform_data" "x" { input = 1 }
resource "terraform_data" "y" { input = 0 }»`),
      ["all[0] > y", "all[1] > x"],
    ],
    [
      "a renamed call",
      changing({ "main.tf": `module "«a|b»" {\n  source = "./site"\n  name = "shop"\n}`, "site/main.tf": SITE }),
      ["module.a > module.b"],
    ],
    [
      "a call that gains a count",
      changing({
        "main.tf": `module "a" {\n  source = "./site"\n  name = "shop"\n«|  count = 1\n»}`,
        "site/main.tf": SITE,
      }),
      ["module.a > module.a[0]"],
    ],
    [
      "a rename inside a module with two callers",
      changing({
        "main.tf": `module "a" {\n  source = "./site"\n  for_each = toset(["x", "y"])\n  name = each.key\n}`,
        "site/main.tf": SITE.replaceAll("bucket", "«bucket|files»"),
      }),
      ["site/bucket > files"],
    ],
    [
      "new keys inside a module",
      changing({
        "main.tf": `module "a" {\n  source = "./site"\n  names = ["x"]\n}`,
        "site/main.tf": `
variable "names" {}
resource "terraform_data" "a" {
  «count = length(var.names)|for_each = toset(var.names)»
  input = «var.names[count.index]|each.key»
}`,
      }),
      ['module.a.a[0] > module.a.a["x"]'],
    ],
    [
      "a move into one of two calls of a module",
      changing({
        "main.tf": `
«resource "terraform_data" "bucket" { input = { name = "shop" } }
resource "terraform_data" "cdn" { input = { origin = terraform_data.bucket.id } }|module "a" {
  source   = "./site"
  for_each = toset(["blog", "shop"])
  name     = each.key
}»`,
        "site/main.tf": SITE,
      }),
      ['bucket > module.a["shop"].bucket', 'cdn > module.a["shop"].cdn'],
    ],
    [
      "a moved block that covers only some instances",
      changing(`
resource "terraform_data" "a" {
  «count = 2|for_each = toset(["x", "y"])»
  input = «["x", "y"][count.index]|each.key»
}
«|moved {\n  from = terraform_data.a[0]\n  to   = terraform_data.a["x"]\n}»`),
      ['a[1] > a["y"]'],
    ],
    [
      "twins that only an output tells apart",
      changing(`
resource "terraform_data" "«a|y»" {}
resource "terraform_data" "«b|x»" {}
output "first" { value = terraform_data.«a|y».id }`),
      ["a > y", "b > x"],
    ],
    [
      "a module whose deferred read moves with it",
      changing({
        "main.tf": `module "«a|b»" { source = "./m" }`,
        "m/main.tf": `
resource "terraform_data" "a" { input = "a" }
data "external" "e" {
  program = ["cat"]
  query   = { id = terraform_data.a.id }
}
resource "terraform_data" "b" { triggers_replace = data.external.e.result.id }`,
      }),
      ["module.a > module.b"],
    ],
    [
      "a switch between two blocks of a module",
      changing({
        "main.tf": 'module "a" {\n  source = "./m"\n  pinned = «false|true»\n}',
        "m/main.tf": `
variable "pinned" {}
resource "terraform_data" "free" {
  count = var.pinned ? 0 : 1
  input = { name = "x" }
}
resource "terraform_data" "pinned" {
  count = var.pinned ? 1 : 0
  input = { name = "x" }
}`,
      }),
      ["module.a.free[0] > module.a.pinned[0]"],
    ],
    [
      "a new key of a call, whose nameless resource follows its named one",
      changing({
        "main.tf": 'module "a" {\n  source = "./m"\n  for_each = toset(["«tokyo|東京»"])\n}',
        "m/main.tf": 'resource "random_pet" "a" { prefix = "shop" }\nresource "random_id" "b" { byte_length = 4 }',
      }),
      ['module.a["tokyo"] > module.a["東京"]'],
    ],
    [
      "a new key for the same item",
      changing(
        'resource "terraform_data" "a" {\n  for_each = { «main|prod» = "example.com" }\n  input = each.value\n}',
      ),
      ['a["main"] > a["prod"]'],
    ],
    [
      "JSON in another layout",
      changing(String.raw`resource "terraform_data" "«a|b»" { input = «"{\"a\": 1}"|jsonencode({ a = 1 })» }`),
      ["a > b"],
    ],
  ])("%s gets its moved blocks", async (name, scenario, moves) => {
    const findings = await find(name, scenario);
    expect(movesIn(findings)).toEqual(moves);
    expect(findings.filter(({ severity }) => severity !== "error")).toEqual([]);
  });

  test.each<[string, Scenario, number]>([
    [
      "one user leaves and another joins",
      changing(`
resource "terraform_data" "user" {
  for_each = toset(["«ann|bob»"])
  input    = { name = each.key, group = "dev" }
}`),
      0,
    ],
    [
      "a grant is for another member",
      changing(`resource "terraform_data" "«a|b»" { input = { role = "r", member = "«ann|bob»" } }`),
      0,
    ],
    [
      "a password is for another key",
      changing(`
resource "random_id" "password" {
  for_each    = toset(["«ann|bob»"])
  byte_length = 8
}`),
      1,
    ],
    [
      "a password is for another user",
      changing(`
resource "random_id" "«ann|bob»" { byte_length = 8 }
resource "terraform_data" "«ann|bob»" { input = { name = "«ann|bob»", secret = random_id.«ann|bob».hex } }`),
      1,
    ],
    [
      "a call is for another user, and so is its password",
      changing({
        "main.tf": 'module "«ann|bob»" {\n  source = "./m"\n  name = "«ann|bob»"\n}',
        "m/main.tf": `
variable "name" {}
resource "random_id" "password" { byte_length = 8 }
resource "terraform_data" "user" { input = { name = var.name, secret = random_id.password.hex } }`,
      }),
      1,
    ],
    [
      "a server has another key and another Name tag",
      changing(`
resource "terraform_data" "server" {
  for_each = toset(["«ann|bob»"])
  input    = { image = "linux", tags = { Name = each.key } }
}`),
      0,
    ],
    [
      "the user is under ignore_changes",
      changing(`
resource "terraform_data" "«a|b»" {
  input = { username = "«ann|bob»" }
  lifecycle { ignore_changes = all }
}`),
      0,
    ],
    [
      "the state has another name than the base",
      changing('resource "terraform_data" "«a|b»" { input = { name = "bob" } }', {
        drift: "sed -i s/bob/ann/ terraform.tfstate",
      }),
      0,
    ],
    [
      "a generated value is rotated by its key",
      changing(`
resource "random_id" "key" {
  for_each    = toset(["«2025|2026»"])
  byte_length = 8
}
resource "terraform_data" "app" { input = one(values(random_id.key)).hex }`),
      1,
    ],
    [
      "another argument differs",
      changing(`resource "terraform_data" "«a|b»" { input = { name = "a", size = «1|2» } }`),
      1,
    ],
    [
      "an argument is dropped",
      changing(`resource "terraform_data" "«a|b»" { input = { name = "a"«, size = 1|» } }`),
      1,
    ],
    [
      "a provisioner runs something else",
      changing(`
resource "terraform_data" "«v1|v2»" {
  provisioner "local-exec" { command = "echo «1|2»" }
}`),
      0,
    ],
    [
      "what it belongs to is in doubt",
      changing(`
resource "terraform_data" "«a|b»" { input = { name = "a", size = «1|2» } }
resource "terraform_data" "«c|d»" { input = { name = "c", network = terraform_data.«a|b».id } }`),
      2,
    ],
    [
      "a removed block names it",
      changing(`
resource "terraform_data" "«a|b»" { input = "x" }
«|removed {\n  from = terraform_data.a\n  lifecycle { destroy = true }\n}»`),
      0,
    ],
  ])("no block is offered where %s", async (name, scenario, notices) => {
    const findings = await find(name, scenario);
    expect(findings.map(({ severity, fix }) => [severity, fix?.edits])).toEqual(
      Array(notices).fill(["notice", undefined]),
    );
  });

  test("no block moves a whole call if one of its resources is another object", async () => {
    const scenario = changing({
      "main.tf": `module "«a|b»" {\n  source = "./m"\n  user = "«ann|bob»"\n}`,
      "m/main.tf": `
variable "user" {}
resource "terraform_data" "bucket" { input = { name = "files" } }
resource "terraform_data" "user" { input = { name = var.user } }`,
    });
    expect(movesIn(await find("a call with another user", scenario))).toEqual(["module.a.bucket > module.b.bucket"]);
  });

  test.each([
    ["source", "terraform_data.typo", "terraform_data.b"],
    ["target", "terraform_data.a", "terraform_data.typo"],
  ])("a moved block with a misspelt %s is corrected", async (end, from, to) => {
    const scenario = changing(
      `resource "terraform_data" "«a|b»" { input = "x" }\n«|moved {\n  from = ${from}\n  to   = ${to}\n}\n»`,
    );
    const [finding] = await find(`misspelt ${end}`, scenario);
    expect(finding?.title).toContain("terraform_data.typo");
    expect(fixedFiles(scenario, finding)["main.tf"]).toMatch(
      /"x" }\nmoved {\n {2}from = terraform_data.a\n {2}to {3}= terraform_data.b\n}\n$/,
    );
  });

  test("an old moved block that a search and replace has changed is put back", async () => {
    const scenario = changing(
      'resource "terraform_data" "«b|c»" { input = "x" }\nmoved {\n  from = terraform_data.a\n  to   = terraform_data.«b|c»\n}\n',
    );
    const text = fixedFiles(scenario, (await find("search and replace", scenario))[0])["main.tf"] ?? "";
    expect([...text.matchAll(/= terraform_data.(\w)/g)].map(([, name]) => name).join("")).toBe("bcab");
  });

  test("moves that depend on each other are one finding, with the dependents that they spare", async () => {
    const findings = await find(
      "dependents",
      changing(`
resource "terraform_data" "«a|network»" { input = "n" }
resource "terraform_data" "«b|subnet»" { input = terraform_data.«a|network».id }
resource "terraform_data" "server" { triggers_replace = terraform_data.«b|subnet».id }
resource "terraform_data" "«c|apart»" { input = "c" }`),
    );
    expect(summary(findings)).toEqual(["error missing-move main.tf:1", "error missing-move main.tf:4"]);
    expect(findings[0]?.impact.map(({ action, address }) => `${action} ${address}`).sort()).toEqual([
      "destroy terraform_data.a",
      "destroy terraform_data.b",
      "replace terraform_data.server",
    ]);
  });
});

describe("in a scan", () => {
  const scan = ({ base, head }: Scenario) =>
    scanFiles({ ...base, ...head }, { base }).findings.filter(({ rule }) => rule === "missing-move");
  const NAME = 'variable "name" { type = string }\n';

  test.each<Case>([
    [
      "a renamed block that callers switch on",
      changing(`${NAME}
variable "on" { default = false }
resource "aws_s3_bucket" "«a|b»" {
  count  = var.on ? 1 : 0
  bucket = var.name
}
resource "aws_s3_bucket_policy" "«a|b»" {
  count  = var.on ? 1 : 0
  bucket = aws_s3_bucket.«a|b»[0].id
}`),
      ["aws_s3_bucket.a > aws_s3_bucket.b", "aws_s3_bucket_policy.a > aws_s3_bucket_policy.b"],
    ],
    [
      "a rename with a count and a new optional argument",
      changing(`${NAME}
«|variable "tier" { default = null }»
resource "aws_s3_bucket" "«a|b»" {
  bucket = var.name
  «|count = 1\n  tier = var.tier»
}`),
      ["aws_s3_bucket.a > aws_s3_bucket.b[0]"],
    ],
    [
      "a move into a submodule",
      changing({
        "main.tf": `${NAME}«resource "terraform_data" "bucket" { input = { name = var.name } }|module "site" {\n  source = "./site"\n  name = var.name\n}»`,
        "site/main.tf": SITE,
      }),
      ["bucket > module.site.bucket"],
    ],
    [
      "a count that becomes one key of the module's own",
      changing(`
variable "logs" { default = [] }
resource "aws_s3_bucket_logging" "a" {
  «count = length(var.logs) > 0 ? 1 : 0|for_each = toset(length(var.logs) > 0 ? ["on"] : [])»
  target_bucket = var.logs[0].name
}`),
      ['aws_s3_bucket_logging.a[0] > aws_s3_bucket_logging.a["on"]'],
    ],
    [
      "a renamed call with keys that callers choose",
      changing({
        "main.tf":
          'variable "sites" {}\nmodule "«a|b»" {\n source = "./site"\n for_each = var.sites\n name = each.value.name\n}',
        "site/main.tf": SITE,
      }),
      ["module.a > module.b"],
    ],
    [
      "a rename inside a module that is called",
      changing({
        "main.tf": 'module "a" {\n source = "./site"\n name = "x"\n}',
        "site/main.tf": SITE.replaceAll("bucket", "«bucket|files»"),
      }),
      ["site/bucket > files"],
    ],
    [
      "a moved block that covers one key of two",
      changing(`
resource "terraform_data" "«a|b»" {
  for_each = toset(["x", "y"])
  input    = each.key
}
«|moved {\n  from = terraform_data.a["x"]\n  to = terraform_data.b["x"]\n}»`),
      ['a["y"] > b["y"]'],
    ],
    [
      "a renamed call of a remote module",
      changing(`module "«a|b»" {\n  source = "acme/db/aws"\n  name = "x"\n}`),
      ["module.a > module.b"],
    ],
    [
      "blocks that are merged under keys of the module's own",
      changing(`
«resource "terraform_data" "x" { input = "x" }|resource "terraform_data" "all" {
  for_each = toset(["x", "y"])
  input    = each.key
}»`),
      ['x > all["x"]'],
    ],
  ])("%s is a warning with its moved blocks", (_, scenario, moves) => {
    const findings = scan(scenario);
    expect(movesIn(findings)).toEqual(moves);
    expect(findings.filter(({ severity }) => severity !== "warning")).toEqual([]);
  });

  test("a misspelt target is corrected", () => {
    const scenario = changing(
      'resource "terraform_data" "«a|b»" {}\n«|moved {\n  from = terraform_data.a\n  to   = terraform_data.typo\n}\n»',
    );
    expect(fixedFiles(scenario, scan(scenario)[0])["main.tf"]).toContain("to   = terraform_data.b\n");
  });

  test("keys that callers choose give a warning with no edit", () => {
    const findings = scan(
      changing(`
variable "names" { type = list(string) }
resource "terraform_data" "a" {
  «count = length(var.names)|for_each = toset(var.names)»
  input = «var.names[count.index]|each.key»
}`),
    );
    expect(findings.map(({ severity, line, fix }) => [severity, line, fix?.edits])).toEqual([
      ["warning", 3, undefined],
    ]);
  });

  test.each<[string, Scenario]>([
    [
      "a rename with its moved block",
      changing(
        `resource "terraform_data" "«a|b»" {}\n«|moved {\n  from = terraform_data.a\n  to = terraform_data.b\n}»`,
      ),
    ],
    [
      "a new key that is part of a name",
      changing(`
data "aws_region" "here" {}
resource "aws_sqs_queue" "a" {
  for_each = toset(["«x|y»"])
  name     = "\${data.aws_region.here.name}-\${each.key}"
}`),
    ],
    [
      "a block for another part of a variable",
      changing(`variable "people" {}\nresource "aws_iam_user" "«a|b»" { name = var.people.«ann|bob» }`),
    ],
    [
      "a password of another user",
      changing(`
resource "random_id" "«ann|bob»" { byte_length = 8 }
resource "aws_iam_user" "«ann|bob»" {
  name = "«ann|bob»"
  path = random_id.«ann|bob».hex
}`),
    ],
    [
      "new keys that the module's caller moves",
      changing({
        "main.tf": `
module "m" { source = "./m" }
«|moved {\n  from = module.m.terraform_data.a[0]\n  to = module.m.terraform_data.a["x"]\n}»`,
        "m/main.tf": 'resource "terraform_data" "a" {\n  «count = 1|for_each = toset(["x"])»\n}',
      }),
    ],
    [
      "another job",
      changing('resource "terraform_data" "«a|b»" {\n  provisioner "local-exec" { command = "echo «a|b»" }\n}'),
    ],
    ["a resource that gains a count", changing(`resource "terraform_data" "a" {\n«|  count = 1\n»}`)],
    [
      "a block with another name",
      changing(`${NAME}resource "aws_s3_bucket" "«a|b»" { bucket = "\${var.name}-«logs|files»" }`),
    ],
    [
      "a block that is named by another variable",
      changing(`
variable "a" { default = null }
variable "b" { default = null }
resource "aws_s3_bucket" "«a|b»" { bucket = var.«a|b» }`),
    ],
  ])("%s is no warning", (_, scenario) => {
    expect(summary(scan(scenario))).toEqual([]);
  });
});
