import { describe, expect, test } from "@jest/globals";
import { planChangesOf } from "../../src/pipeline/check/plan-changes.ts";
import { changing, recordedRoot, type Scenario } from "../support/recorded.ts";

async function changesOf(name: string, scenario: Scenario) {
  return planChangesOf((await recordedRoot(`origins ${name}`, scenario)).root);
}

/** Each change as "action address: origin", with the text of the edited line in the place of `change`. */
async function originsOf(name: string, scenario: Scenario) {
  const files = { ...scenario.base, ...scenario.head };
  const { resources } = (await changesOf(name, scenario)).shown;
  return resources.map(({ action, address, origin, file = "", line = 0 }) => {
    const edited = files[file]?.split("\n")[line - 1]?.trim().replace(/ +/g, " ");
    return `${action} ${address.replace("terraform_data.", "")}: ${origin === "change" ? edited : origin}`;
  });
}

const MODULE = `
variable "size" { default = 1 }
resource "terraform_data" "disk" { input = var.size }
output "id" { value = terraform_data.disk.id }`;

/** Applies the base with other values than it has, so that the base is not what the state holds. */
const applyWith = (...options: string[]) =>
  `git stash -q -u; git checkout -q main; terraform apply -auto-approve ${options.join(" ")} >/dev/null; git checkout -q pr`;

type Case = [name: string, scenario: Scenario, expected: string[]];

describe("an edit", () => {
  test.each<Case>([
    [
      "of one item of a map",
      changing(`
locals {
  tags = merge({ app = "shop" }, {
    team = "ops"
    cost = "«1|2»"
  })
}
resource "terraform_data" "a" { input = local.tags }`),
      ['update a: cost = "2"'],
    ],
    [
      "among several that feed one argument",
      changing(`
locals {
  sizes = {
    a = «1|2»
    b = «3|4»
    c = «5|6»
  }
}
resource "terraform_data" "each" {
  for_each = local.sizes
  input    = each.value
}`),
      ['update each["a"]: a = 2', 'update each["b"]: b = 4', 'update each["c"]: c = 6'],
    ],
    [
      "beside a renamed variable",
      changing({
        "main.tf": `
module "m" {
  source = "./m"
  «name|label» = "shop"
  zone = "«a|b»"
}`,
        "m/main.tf": `
variable "«name|label»" {}
variable "zone" {}
resource "terraform_data" "a" { input = "\${var.«name|label»}-\${var.zone}" }`,
      }),
      ['update module.m.a: zone = "b"'],
    ],
    [
      "of a default that a var file overrides, beside one that counts",
      changing({
        "main.tf": `
variable "a" { default = "«x|y»" }
variable "b" { default = "«1|2»" }
resource "terraform_data" "a" { input = "\${var.a}\${var.b}" }`,
        "terraform.tfvars": `a = "z"`,
      }),
      ['update a: variable "b" { default = "2" }'],
    ],
    [
      "that removes a line of a var file",
      changing({
        "main.tf": `
variable "a" { default = "x" }
variable "b" {}
resource "terraform_data" "a" { input = var.a }`,
        "terraform.tfvars": `«a = "z"\n|»b = 1\n`,
      }),
      ["update a: b = 1"],
    ],
    [
      "that adds an argument to a call",
      changing({
        "main.tf": `
module "m" {
  source = "./m"«|\n  size = 4»
}`,
        "m/main.tf": MODULE,
      }),
      ["update module.m.disk: size = 4"],
    ],
    [
      "within a heredoc",
      changing(`
resource "terraform_data" "a" {
  input = <<-EOT
    one
    «two|three»
  EOT
}`),
      ["update a: three"],
    ],
    [
      "of a data file",
      changing({
        "main.tf": `
resource "terraform_data" "user" {
  for_each = yamldecode(file("users.yaml"))
  input    = each.value
}`,
        "users.yaml": "ann: «dev|ops»\nbob: «dev|sec»\ncyd: dev\n«|dan: dev\n»",
      }),
      ['update user["ann"]: ann: ops', 'update user["bob"]: bob: sec', 'create user["dan"]: dan: dev'],
    ],
    [
      "behind a function that the evaluator lacks",
      changing({
        "main.tf": `
locals {
  unused = «1|2»
  port   = «80|81»
}
resource "terraform_data" "a" { input = base64gzip(yamlencode({ port = local.port, on = local.unused > 0 })) }`,
      }),
      ["update a: port = 81"],
    ],
    [
      "that adds a file to a fileset",
      {
        base: {
          "main.tf": `resource "terraform_data" "page" {\n  for_each = fileset("site", "*.html")\n}`,
          "site/a.html": "a",
        },
        head: { "site/b.html": "new page" },
      },
      ['create page["b.html"]: new page'],
    ],
    [
      "of a file that a data source reads",
      changing({
        "main.tf": `
data "local_file" "motd" { filename = "motd.txt" }
resource "terraform_data" "a" { input = data.local_file.motd.content }`,
        "motd.txt": "hello\n«old|new»\n",
      }),
      ["update a: new"],
    ],
    [
      "of a data source's argument",
      changing(`
data "external" "e" {
  program = ["cat"]
  query   = { a = "«1|2»" }
}
resource "terraform_data" "a" { input = data.external.e.result.a }`),
      ['update a: query = { a = "2" }'],
    ],
    [
      "that defers a read",
      changing(`
resource "terraform_data" "a" { input = «1|2» }
data "external" "e" {
  program    = ["echo", "{}"]
  depends_on = [terraform_data.a]
}
resource "terraform_data" "b" { triggers_replace = data.external.e.result }`),
      [
        'update a: resource "terraform_data" "a" { input = 2 }',
        'replace b: resource "terraform_data" "a" { input = 2 }',
      ],
    ],
    [
      "of one attribute of a resource that another copies",
      changing(`
resource "terraform_data" "a" {
  input            = «1|2»
  triggers_replace = «3|4»
}
resource "terraform_data" "b" { input = terraform_data.a.input }
resource "terraform_data" "c" { input = terraform_data.a.id }`),
      ["replace a: triggers_replace = 4", "update b: input = 2", "update c: triggers_replace = 4"],
    ],
    [
      "of either of two switches",
      changing(`
locals {
  a = «false|true»
  b = «false|true»
}
resource "terraform_data" "a" { count = local.a || local.b ? 1 : 0 }`),
      ["create a[0]: b = true"],
    ],
    [
      "that removes a key of a module call",
      changing({
        "main.tf": `
module "m" {
  source = "./m"
  for_each = toset([
    «"a",\n    |»"b",
  ])
}`,
        "m/main.tf": MODULE,
      }),
      ['destroy module.m["a"].disk: "b",'],
    ],
    [
      "that adds a module call",
      changing({
        "main.tf": `
resource "terraform_data" "a" {}
«|module "m" { source = "./m" }»`,
        "m/main.tf": MODULE,
      }),
      ['create module.m.disk: module "m" { source = "./m" }'],
    ],
    [
      "that calls another module",
      changing({
        "main.tf": `module "m" {\n  source = "./«v1|v2»"\n}`,
        "v1/main.tf": MODULE,
        "v2/main.tf": `${MODULE.replace("= 1", "= 2")}\nresource "terraform_data" "more" {}`,
      }),
      ['update module.m.disk: source = "./v2"', 'create module.m.more: source = "./v2"'],
    ],
    [
      "of a resource that is renamed too",
      changing(`
resource "terraform_data" "«a|b»" {
  input = «1|2»
}
«|moved {\n  from = terraform_data.a\n  to = terraform_data.b\n}»`),
      ["update b: input = 2"],
    ],
    [
      "of a resource that moves into a module",
      changing({
        "main.tf": `
«resource "terraform_data" "disk" { input = 1 }|module "m" {
  source = "./m"
  size   = 2
}
moved {
  from = terraform_data.disk
  to   = module.m.terraform_data.disk
}»`,
        "m/main.tf": MODULE,
      }),
      ["update module.m.disk: size = 2"],
    ],
    [
      "that gives a block a count",
      changing(`resource "terraform_data" "a" {\n«|  count = 1\n»}`),
      ["move a[0]: count = 1"],
    ],
    [
      "that imports",
      changing(`
resource "terraform_data" "a" {}
«|resource "terraform_data" "b" {}
import {
  to = terraform_data.b
  id = "b"
}»`),
      ["import b: import {"],
    ],
    [
      "that stops ignoring an attribute",
      changing(
        `
variable "size" { default = 1 }
resource "terraform_data" "a" {
  input = var.size
  lifecycle {
    ignore_changes = [«input|»]
  }
}`,
        { drift: `sed -i 's/"value": 1/"value": 5/' terraform.tfstate` },
      ),
      ["update a: ignore_changes = []"],
    ],
    [
      "on an engine that reports neither drift nor what forces a replacement",
      changing(
        `
locals { key = "«a|b»" }
resource "null_resource" "a" { triggers = { key = local.key } }
resource "local_file" "b" {
  filename = "out/b"
  content  = "b"
}`,
        { engine: "terraform-0.13.7", drift: "rm out/b" },
      ),
      ["create local_file.b: drift", 'replace null_resource.a: locals { key = "b" }'],
    ],
    [
      "of the layout of JSON alone",
      changing({
        "main.tf": 'resource "terraform_data" "a" { triggers_replace = file("a.json") }',
        "a.json": '{"a":«|  »1}',
      }),
      ['replace a: {"a": 1}'],
    ],
    [
      "that marks a value as sensitive",
      changing(`
variable "a" {
  default = "x"«|\n  sensitive = true»
}
resource "terraform_data" "a" { input = var.a }`),
      ["update a: sensitive = true"],
    ],
    [
      "that removes a moved block before it is applied",
      changing(
        `
resource "terraform_data" "b" {}
«moved {
  from = terraform_data.a
  to   = terraform_data.b
}|# gone»`,
        { drift: "terraform state mv terraform_data.b terraform_data.a" },
      ),
      ["destroy a: # gone", "create b: # gone"],
    ],
  ])("%s is the origin", async (name, scenario, expected) => {
    expect(await originsOf(name, scenario)).toEqual(expected);
  });
});

describe("the pull request is not blamed for", () => {
  test.each<Case>([
    [
      "a value that it only moves into a local",
      changing(
        `
variable "size" { default = 1 }
«|locals { size = var.size }»
resource "terraform_data" "a" { input = «var|local».size }`,
        { drift: applyWith("-var size=9") },
      ),
      ["update a: unapplied"],
    ],
    [
      "another key of a map that it edits",
      changing(
        `
variable "size" { default = 1 }
locals { sizes = { a = var.size, b = «1|2» } }
resource "terraform_data" "a" { input = local.sizes.a }`,
        { drift: applyWith("-var size=9") },
      ),
      ["update a: unapplied"],
    ],
    [
      "instances that the base already adds and removes",
      changing(
        `
variable "keys" {
  type    = list(string)
  default = ["a"]
}
resource "terraform_data" "a" {
  for_each = toset(concat(var.keys, [«|"c"»]))
}`,
        { drift: applyWith(`-var 'keys=["b"]'`) },
      ),
      [
        'create a["a"]: unapplied',
        'destroy a["b"]: unapplied',
        'create a["c"]: for_each = toset(concat(var.keys, ["c"]))',
      ],
    ],
    [
      "what follows from a tainted resource",
      changing(
        `
resource "terraform_data" "a" { input = «1|2» }
resource "terraform_data" "b" { triggers_replace = terraform_data.a.id }`,
        { drift: "terraform taint terraform_data.a" },
      ),
      ["replace a: tainted", "replace b: tainted"],
    ],
    [
      "what follows from a deleted object",
      changing(
        `
resource "local_file" "a" {
  filename = "out/a"
  content  = "a"
}
resource "terraform_data" "b" { input = local_file.a.id }`,
        { drift: "rm out/a" },
      ),
      ["create local_file.a: drift", "update b: drift"],
    ],
    [
      "a value that is new in every plan",
      changing(`resource "terraform_data" "a" { input = timestamp() }«| # note»`),
      ["update a: unapplied"],
    ],
  ])("%s", async (name, scenario, expected) => {
    expect(await originsOf(name, scenario)).toEqual(expected);
  });
});

test("an edit whose effect cannot be worked out is not guessed at", async () => {
  const scenario = changing(`
locals { rows = csvdecode("a\\n«1|2»") }
resource "terraform_data" "a" { input = local.rows[0].a }`);
  expect(await originsOf("beyond the evaluator", scenario)).toEqual(["update a: unknown"]);
});

test("an attribute has its own origin where that is not its resource's", async () => {
  const scenario = changing(
    `
variable "size" { default = 1 }
resource "terraform_data" "a" {
  input            = var.size
  triggers_replace = "«a|b»"
}`,
    { drift: applyWith("-var size=9") },
  );
  const [resource] = (await changesOf("two origins", scenario)).shown.resources;
  expect(resource).toMatchObject({ origin: "change", line: 4 });
  expect(resource?.attributes.map(({ path, origin }) => [path, origin])).toEqual([
    ["input", "unapplied"],
    ["triggers_replace", undefined],
  ]);
});

test("the cause leads from the edit through each step to the argument", async () => {
  const scenario = changing({
    "main.tf": `
variable "size" {}
module "m" {
  source = "./m"
  size   = var.size
}`,
    "m/main.tf": MODULE,
    "terraform.tfvars": "size = «1|2»",
  });
  const [resource] = (await changesOf("steps", scenario)).shown.resources;
  expect(resource?.cause).toEqual([
    { file: "terraform.tfvars", line: 1, message: "This pull request changes `var.size`." },
    { file: "main.tf", line: 4, message: "It passes through `size` of `module.m`." },
    { file: "m/main.tf", line: 2, message: "It reaches `input` of `module.m.terraform_data.disk`." },
  ]);
});

test("a removed block, a count of zero and a replacement are each a loss at their edit", async () => {
  const scenario = changing(`
«resource "terraform_data" "block" {}|»
resource "terraform_data" "switch" { count = «1|0» }
resource "terraform_data" "replaced" { triggers_replace = «1|2» }
resource "terraform_data" "size" { input = «1|0» }
resource "terraform_data" "follower" { count = terraform_data.size.input }`);
  const { losses } = await changesOf("taken out", scenario);
  expect(losses.map(({ block, kind, origin, isDeclared }) => [block, kind, origin.line, isDeclared])).toEqual([
    ["terraform_data.block", "destroy", 1, false],
    ["terraform_data.follower", "destroy", 4, true],
    ["terraform_data.replaced", "replace", 3, true],
    ["terraform_data.switch", "destroy", 2, true],
  ]);
});

test("hundreds of instances that each copy another are all traced", async () => {
  const scenario = changing(`
locals { size = «1|2» }
resource "null_resource" "a" {
  count    = 400
  triggers = { size = local.size }
}
resource "null_resource" "b" {
  count    = 400
  triggers = null_resource.a[count.index].triggers
}`);
  const { resources } = (await changesOf("many copies", scenario)).shown;
  expect(resources.filter(({ line }) => line === 1)).toHaveLength(800);
});
