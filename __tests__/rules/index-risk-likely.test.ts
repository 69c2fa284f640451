import { describe, expect, test } from "@jest/globals";
import { output, scanFiles, validation, variable } from "../support/index-risks.ts";

const ON = variable("on", "bool", "true");
const NAT = `${ON}resource "aws_eip" "nat" {\n  count = var.on ? 1 : 0\n}\n`;
const block = (type, name, ...lines) => `resource "${type}" "${name}" {\n${lines.join("\n")}\n}\n`;
const local = (text) => `locals {\n  ${text}\n}\n`;
const found = (files) => scanFiles(files).findings.map(({ severity, witness }) => `${severity} ${witness?.tfvars}`);

const optionalBlock = (type, name) =>
  ON +
  block(type, "a", `dynamic "${name}" {\nfor_each = var.on ? [1] : []\ncontent {}\n}`) +
  output(`${type}.a.${name}[0].id`);

describe("warns of", () => {
  test.each([
    ["an index after an older splat", NAT + output("aws_eip.nat.*.id[0]"), "on = false"],
    ["a fallback that is no list", NAT + output(`element(concat(aws_eip.nat[*].ips, [""])[0], 0)`), "on = false"],
    [
      "null, where the source compares with it",
      variable("zone", "string") +
        block("thing", "a", "count = var.zone == null ? 0 : 1") +
        output("var.zone == null ? thing.a[0].id : var.zone"),
      "zone = null",
    ],
    [
      "a null attribute that the source compares with null",
      variable("db", "object({ disk = object({ size = number }) })", "{ disk = { size = 1 } }") +
        output("[var.db.disk == null, var.db.disk.size]"),
      "db = { disk = null }",
    ],
    [
      "a pattern that misses an allowed value",
      variable("size", "string", `"t4g"`, validation(`contains(["t4g", "t3"], var.size)`)) +
        output(`regex("g$", var.size)`),
      `size = "t3"`,
    ],
    ["a block that dynamic leaves out", optionalBlock("azurerm_linux_web_app", "identity"), "on = false"],
    [
      "a trigger",
      NAT + block("thing", "a", "lifecycle {\nreplace_triggered_by = [aws_eip.nat[0].id]\n}"),
      "on = false",
    ],
    [
      "a lookup behind defaults that fail",
      NAT + variable("a", "string", `""`) + local(`a = coalesce(var.a, "")`) + output("[local.a, aws_eip.nat[0].id]"),
      `a = "example"\non = false`,
    ],
    [
      "a lookup behind a resource whose defaults fail",
      NAT +
        variable("sizes", "list(number)", "[]") +
        block("thing", "a", "x = sum(var.sizes)") +
        output("[thing.a.id, aws_eip.nat[0].id]"),
      "on = false\nsizes = [1]",
    ],
    [
      "a lookup in a block for each zone",
      `${NAT}data "aws_availability_zones" "all" {}\n` +
        block("thing", "a", "for_each = toset(data.aws_availability_zones.all.names)", "x = aws_eip.nat[0].id"),
      "on = false",
    ],
    [
      "a switch, without the required variable that any value serves",
      NAT + variable("name", "string") + block("thing", "a", "for_each = toset([var.name])", "x = aws_eip.nat[0].id"),
      "on = false",
    ],
    [
      "an item that a filter drops",
      variable("queues", "map(object({ keyed = optional(bool, false) }))", "{}") +
        block("thing", "key", "for_each = { for name, queue in var.queues : name => queue if queue.keyed }") +
        block("thing", "queue", "for_each = var.queues", "x = thing.key[each.key].id"),
      "queues = { example = {} }",
    ],
  ])("%s", (_, source, witness) => {
    expect(found(source)).toEqual([`warning ${witness}`]);
  });
});

test.each([
  ["a required ARN", variable("arn", "string") + output(`split(":", var.arn)[4]`), "wrong form"],
  [
    "an ARN with a default",
    variable("a", "string", `"arn:aws:sns:r:1:t"`) + output(`split(":", var.a)[5]`),
    "wrong form",
  ],
  ["a pattern on any string", variable("name", "string") + output(`regex("^[0-9]+$", var.name)`), "wrong form"],
  [
    "an item that names nothing",
    variable("taints", "list(string)", "[]") + output("[for taint in var.taints : { NoSchedule = 1 }[taint]]"),
    "made-up item",
  ],
  [
    "an item without what each has",
    variable("pools", "list(map(string))", "[]") + output("[for pool in var.pools : pool.name]"),
    "made-up item",
  ],
  [
    "a switch that fails the module anyway",
    NAT + output("aws_eip.nat[0].id") + output(`coalesce(var.on ? "a" : "", "")`, "other"),
    "another reason",
  ],
  [
    "a list that its description demands",
    variable("zones", "list(string)", "[]", `description = "Required if the cluster is zonal."\n`) +
      variable("zonal", "bool", "false") +
      output("var.zonal ? var.zones[0] : null"),
    "description of the variable",
  ],
  [
    "a value that its description does not list",
    variable("size", "string", `"small"`, `description = "One of small and large."\n`) +
      output("{ small = 1, large = 2 }[var.size]"),
    "description of the variable",
  ],
  ["a block that a provider may fill in", optionalBlock("google_container_cluster", "master_auth"), "fill that block"],
])("gives a notice for %s", (_, source, doubt) => {
  expect(scanFiles(source).findings).toMatchObject([{ severity: "notice", message: expect.stringContaining(doubt) }]);
});

const ZONES = `data "aws_availability_zones" "all" {}\n${local("zones = data.aws_availability_zones.all.names")}`;

test.each([
  ["a fourth zone", output("local.zones[3]")],
  ["a zone by its name", block("thing", "a", "for_each = toset(local.zones)") + output(`thing.a["eu-west-2a"].id`)],
  ["a table of zones", output(`[for zone in local.zones : { "eu-west-2a" = 1 }[zone]]`)],
  ["a table of their letters", output(`[for zone in local.zones : { x = 1 }[substr(zone, -1, 1)]]`)],
])("guesses nothing of the region for %s", (_, source) => {
  expect(found(ZONES + source)).toEqual([]);
});

test("tells the part of a large value that matters, and cuts no lookup short", () => {
  const members = Array.from({ length: 12 }, (_, at) => `setting_number_${at} = "a"`).join(", ");
  const names = Array.from({ length: 12 }, () => "var.settings").join(", ");
  const source = variable("settings", "map(string)", `{ ${members} }`) + output(`merge(${names}).setting_number_11`);
  expect(scanFiles(source).findings[0].message).toBe(
    "The lookup `.setting_number_11` fails with `settings` lacking `setting_number_11`: " +
      'what it looks into has no key `"setting_number_11"`.',
  );
});

test.each([
  ["unknown-instances", NAT + block("thing", "a", "count = length(thing.b.ids)", "x = aws_eip.nat[0].id")],
  ["unknown-value", local("ids = thing.b.ids") + output("local.ids[0]")],
  ["unknown-value", NAT + output("thing.b.ready ? aws_eip.nat[0].id : null")],
  ["not-reached", variable("pools", "any", "[]") + output("[for pool in var.pools : pool.ids[0]]")],
  ["module-not-installed", `module "m" {\n  source = "a/b/c"\n}\n`],
])("lists what it could not try: %s", (reason, source) => {
  const { root, findings } = scanFiles(block("thing", "b") + source);
  expect(findings).toEqual([]);
  expect(root).toMatchObject({ untried: [{ file: "main.tf", reason }], notes: [expect.stringMatching(/^Not looked/)] });
});

test("lists nothing where every lookup was tried", () => {
  const { root } = scanFiles(NAT + output("[try(aws_eip.nat[0].id, null), var.on ? aws_eip.nat[0].id : null]"));
  expect(root).toEqual({ path: ".", status: "scanned", notes: [] });
});

test("finds each of many lookups that need their own three attributes of one variable", () => {
  const numbers = Array.from({ length: 12 }, (_, i) => i);
  const attributes = numbers.flatMap((i) => ["a", "b", "c"].map((name) => `${name}${i} = optional(bool, false)`));
  const lookup = (i) => output(`["x"][var.on.a${i} ? (var.on.b${i} ? (var.on.c${i} ? 1 : 0) : 0) : 0]`, `o${i}`);
  const source = variable("on", `object({ ${attributes.join(", ")} })`, "{}") + numbers.map(lookup).join("");
  expect(found(source)).toEqual(numbers.map((i) => `warning on = { a${i} = true, b${i} = true, c${i} = true }`));
});
