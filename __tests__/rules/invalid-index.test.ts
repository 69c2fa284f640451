import { describe, expect, test } from "@jest/globals";
import { changing, findingsOf, summary } from "../support/recorded.ts";

const withOutput = (value: string) => `locals {
  zones = ["a", "b"]
  sizes = { small = 1 }
}

resource "terraform_data" "nat" {
  count = 0
}

output "it" {
  value = «1|${value}»
}
`;

test.each([
  ["terraform_data.nat[0].id", "`count = 0` gives `terraform_data.nat` no instance"],
  ["local.zones[2]", "`local.zones` has 2 items, so it has no index `2`"],
  ["[local.zones[0], local.sizes.large]", '`local.sizes` has no key `"large"`'],
  ["element(terraform_data.nat[*].id, 0)", "`terraform_data.nat[*].id` is empty"],
  ['index(local.zones, "c")', 'has no item `"c"`'],
  ["one(local.zones)", "has 2 items, and `one()` takes one at most"],
  ["zipmap(local.zones, [1])", "`zipmap` gets 2 keys but 1 value"],
  ["slice(local.zones, 0, 3)", "the slice does not fit"],
  ["try(local.zones[3], local.sizes.large)", '`local.sizes` has no key `"large"`'],
  ["toset(local.zones)[0]", "is a set"],
])("explains %s", async (value, reason) => {
  const found = await findingsOf(`failing ${value}`, changing(withOutput(value)));
  expect(summary(found)).toEqual(["error invalid-index main.tf:11"]);
  expect(found[0]?.message).toContain(reason);
});

test("leaves an attribute that the schema lacks to plan-error", async () => {
  const source = `resource "terraform_data" "a" {}\n\noutput "it" {\n  value = terraform_data.a.«id|arn»\n}\n`;
  expect(summary(await findingsOf("no such attribute", changing(source)))).toEqual(["error plan-error main.tf:4"]);
});

test("never tells a key that is sensitive", async () => {
  const source = `variable "k" {\n  default   = "«small|hunter2»"\n  sensitive = true\n}\n\nresource "terraform_data" "a" {\n  input = tomap({ small = 1 })[var.k]\n}\n`;
  const found = await findingsOf("a sensitive key", changing(source));
  expect(found[0]?.message).toContain("has no key that `var.k` asks for");
  expect(JSON.stringify(found)).not.toContain("hunter2");
});

test("points into a template", async () => {
  const found = await findingsOf(
    "in a template",
    changing({
      "main.tf": `output "it" {\n  value = templatefile("\${path.module}/t.tftpl", { zones = ["a"] })\n}\n`,
      "t.tftpl": "first\n${zones[«0|1»]}\n",
    }),
  );
  expect(summary(found)).toEqual(["error invalid-index t.tftpl:2"]);
});

describe("on Terraform 0.13, from text", () => {
  const engine = "terraform-0.13.7";
  const files = `resource "local_file" "site" {\n  for_each = toset(["north"«|, "south"»])\n  filename = "out/\${each.key}"\n  content  = "x"\n}\n`;

  test("names an instance that the state does not have yet", async () => {
    const reads = `\ndata "template_file" "t" {\n  for_each = local_file.site\n  template = each.value.id\n}\n\nresource "null_resource" "n" {\n  for_each = local_file.site\n  triggers = { t = data.template_file.t[each.key].rendered }\n}\n`;
    expect(await findingsOf("stale keys", changing(files + reads, { engine }))).toMatchObject([
      {
        rule: "invalid-index",
        line: 14,
        message: expect.stringContaining('`data.template_file.t["south"]` is not in the state yet'),
      },
    ]);
  });

  test("tells an instance that was deleted by hand", async () => {
    const source = `${files.replace(/«.*»/, ', "south"')}\noutput "it" {\n  value = local_file.site["north"].id\n}\n`;
    expect(await findingsOf("deleted by hand", changing(source, { engine, drift: "rm out/north" }))).toMatchObject([
      { rule: "invalid-index", line: 8, message: expect.stringContaining("deleted outside Terraform") },
    ]);
  });
});

describe("at apply", () => {
  const shuffled = (index: number) =>
    `output "x" {\n  value = 1\n}\n«|resource "random_shuffle" "zones" {\n  input        = ["a", "b", "c"]\n  result_count = 2\n}\n\nresource "terraform_data" "disk" {\n  input = random_shuffle.zones.result[${index}]\n}\n»`;
  const provisioned = (command: string) =>
    `resource "terraform_data" "proxy" {\n  count = 0\n}\n«|\nresource "terraform_data" "server" {\n  provisioner "local-exec" {\n    command = ${command}\n  }\n}\n»`;
  const onItself = (key: string, when: string, more = "") =>
    `resource "null_resource" "server" {\n  triggers = { size = "«small|large»" }\n«|  provisioner "local-exec" {\n    ${when}\n    command = "echo \${self.triggers.${key}}"\n  }\n»${more}}\n`;

  test.each([
    ["of a key that self lacks", onItself("name", ""), ["error invalid-index main.tf:5"]],
    ["of a key that self has", onItself("size", ""), []],
    ["on self at destroy", onItself("name", "when = destroy"), ["error invalid-index main.tf:5"]],
    [
      "in the output of self",
      `«|resource "terraform_data" "a" {\n  input = { a = "true" }\n  provisioner "local-exec" {\n    command = self.output.b\n  }\n}\n»`,
      ["error invalid-index main.tf:4"],
    ],
    [
      "by the keys of a set in self",
      `«|resource "terraform_data" "a" {\n  input = toset(["web"])\n  provisioner "local-exec" {\n    command = join(" ", [for key, _ in self.input : { web = "true" }[key]])\n  }\n}\n»`,
      [],
    ],
    [
      "in a connection that the provisioner overrides",
      `«|resource "terraform_data" "a" {\n  connection {\n    host = compact([""])[0]\n  }\n  provisioner "local-exec" {\n    command = "true"\n    connection {\n      host = "localhost"\n    }\n  }\n}\n»`,
      [],
    ],
    [
      "in a provisioner that create_before_destroy skips",
      onItself("name", "when = destroy", "  lifecycle {\n    create_before_destroy = true\n  }\n"),
      [],
    ],
    ["past the end of a list whose length is settled", shuffled(2), ["error invalid-index main.tf:10"]],
    ["within that list", shuffled(1), []],
    ["in a provisioner", provisioned("terraform_data.proxy[0].id"), ["error invalid-index main.tf:7"]],
    ["in a provisioner, under try()", provisioned('try(terraform_data.proxy[0].id, "true")'), []],
  ])("judges a lookup %s", async (name, source, expected) => {
    expect(summary(await findingsOf(name, changing(source)))).toEqual(expected);
  });

  test("knows that a tainted instance runs no provisioner at destroy", async () => {
    const scenario = changing(onItself("name", "when = destroy"), { drift: "terraform taint null_resource.server" });
    expect(summary(await findingsOf("a tainted instance", scenario))).toEqual([]);
  });

  test("shows nothing that self holds, as a plan does not say what was made from a secret", async () => {
    const source = `«|resource "null_resource" "a" {\n  triggers = { hunter2 = "hunter2" }\n  provisioner "local-exec" {\n    command = join(" ", [for key, value in self.triggers : "\${{ a = 1 }[key]}\${{ a = 1 }[value]}"])\n  }\n}\n»`;
    const found = await findingsOf("a key from self", changing(source));
    expect(summary(found)).toEqual(["error invalid-index main.tf:4"]);
    expect(JSON.stringify(found)).not.toContain("hunter2");
  });
});

test("explains a failed index into a value of which the engine knows only the type", async () => {
  const source = `resource "terraform_data" "a" {\n  input = ["«x|y»"]\n}\n\noutput "it" {\n  value = terraform_data.a.output[«0|1»]\n}\n`;
  const [finding] = await findingsOf("a typed unknown", changing(source));
  expect(finding?.message).toContain("`terraform_data.a.output` has 1 item, so it has no index `1`");
});

describe("names the cause that the line does not show", () => {
  const shown = (value: string) => `«|output "it" {\n  value = ${value}\n}\n»`;
  const state = JSON.stringify({ version: 4, serial: 1, outputs: { zone: { value: "a", type: "string" } } });

  test.each([
    [
      "ignore_changes",
      `resource "null_resource" "a" {\n  triggers = { a = "1"«|, b = "2"» }\n  lifecycle {\n    ignore_changes = [triggers]\n  }\n}\n${shown("null_resource.a.triggers.b")}`,
      "`ignore_changes` keeps the `triggers` that `null_resource.a` has in the state",
    ],
    [
      "the old object",
      `resource "null_resource" "a" {\n  triggers = { a = "1"«|, b = "2"» }\n  provisioner "local-exec" {\n    when = destroy\n    command = "echo \${self.triggers.«a|b»}"\n  }\n}\n`,
      "gets the old object as `self`",
    ],
    [
      "another root",
      {
        "main.tf": `data "terraform_remote_state" "net" {\n  backend = "local"\n  config = { path = "net.json" }\n}\n${shown("data.terraform_remote_state.net.outputs.logs")}`,
        "net.json": state,
      },
      "Have that root publish it",
    ],
    [
      "the caller",
      {
        "main.tf": `module "a" {\n  source = "./m"\n  zones = ["a"]\n}\nmodule "b" {\n  source = "./m"\n  zones = [«"a"|»]\n}\n`,
        "m/main.tf": `variable "zones" {}\noutput "it" {\n  value = var.zones[0]\n}\n`,
      },
      "`module.b` is given `zones` at `main.tf:7`",
    ],
    [
      "the key in decoded files",
      {
        "main.tf": `locals {\n  all = { for name in fileset(path.module, "p/*.json") : jsondecode(file(name)).name => 1 }\n  used = [for name in ["ports"] : local.all[name]]\n}\n`,
        "p/a.json": `{"name": "«ports|admin»"}`,
      },
      'has no key `"ports"`',
    ],
  ])("%s", async (name, files, words) => {
    const found = await findingsOf(`caused by ${name}`, changing(files));
    expect(found.map(({ rule, message, fix }) => `${rule} ${message} ${fix?.description}`)).toEqual([
      expect.stringMatching(/^invalid-index/),
    ]);
    expect(`${found[0].message} ${found[0].fix?.description}`).toContain(words);
  });
});

describe("a list that a filter makes of unknown items", () => {
  const indexing = (value: string) =>
    `«|resource "terraform_data" "a" {}\n\nlocals {\n  ids = [terraform_data.a.id, "b"]\n}\n\noutput "it" {\n  value = ${value}\n}\n»`;

  test.each([
    ["compact(local.ids)[2]", true],
    ["compact(local.ids)[1]", false],
    ["distinct(local.ids)[2]", true],
    ['[for id in local.ids : id if id != ""][2]', true],
    ['try(compact(local.ids)[2], "none")', false],
    ['compact(local.ids)[2] == "c" || length(compact(local.ids)) < 3', false],
    ['concat(compact(local.ids), ["c"])[2]', false],
    ['[for id in compact(local.ids) : split("-", id)][0][2]', false],
  ])("%s", async (value, fails) => {
    const found = await findingsOf(`filtered ${value}`, changing(indexing(value)));
    expect(found.map(({ message }) => message)).toEqual(fails ? [expect.stringContaining("at most 2 items")] : []);
  });
});

describe("a replace_triggered_by of an instance that is not there", () => {
  const files = (count: string, trigger: string) =>
    `resource "terraform_data" "a" {\n  count = ${count}\n}\n\nresource "terraform_data" "b" {\n  lifecycle {\n    replace_triggered_by = [${trigger}]\n  }\n}\n`;

  test.each([
    ["any more", files("«1|0»", "terraform_data.a[0].id"), "will fail every plan after the apply"],
    ["at all", files("0", "«|terraform_data.a[0]»"), "fails the plan"],
  ])("%s", async (name, source, words) => {
    expect(await findingsOf(`trigger not there ${name}`, changing(source))).toMatchObject([
      { rule: "invalid-index", line: 7, message: expect.stringContaining(words) },
    ]);
  });
});
