import { expect, test } from "@jest/globals";
import { output, scanFiles, variable } from "../support/index-risks.ts";

const NAT = `${variable("on", "bool", "true")}resource "aws_eip" "nat" {\n  count = var.on ? 1 : 0\n}\n`;
const ZONES = variable("zones", "list(string)", `["a", "b"]`);
const thing = (...lines) => `resource "thing" "a" {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const USES_NAT = "x = aws_eip.nat[0].id";
const MORE = variable("more", "bool", "true");

test.each([
  ["a count", NAT + thing(USES_NAT), "count = var.on ? 1 : 0\n\n  x ="],
  ["the missing switch", NAT + MORE + thing("count = var.more ? 2 : 0", USES_NAT), "var.more && var.on ? 2 : 0"],
  [
    "the switch beside an either-or",
    NAT + MORE + ZONES + thing("count = var.more || length(var.zones) > 2 ? 1 : 0", USES_NAT),
    "(var.more || length(var.zones) > 2) && var.on ? 1 : 0",
  ],
  [
    "only the half of a condition that is missing",
    NAT.replace("var.on ?", "var.on && var.more ?") + MORE + thing("count = var.on ? 1 : 0", USES_NAT),
    "count = var.on && var.more ? 1 : 0\n  x",
  ],
  [
    "the opposite of a condition",
    variable("ip", "string", "null") +
      `resource "aws_eip" "nat" {\n  count = var.ip != null ? 0 : 1\n}\n` +
      thing(USES_NAT),
    "count = var.ip == null ? 1 : 0",
  ],
  [
    "a switch around a number",
    NAT + ZONES + thing("count = length(var.zones)", USES_NAT),
    "var.on ? length(var.zones) : 0",
  ],
  [
    "a filter for a set",
    NAT + ZONES + thing("for_each = toset(var.zones)", USES_NAT),
    "{ for key, value in toset(var.zones) : key => value if var.on }",
  ],
  [
    "a filter for a loop",
    NAT + ZONES + thing("for_each = { for zone in var.zones : zone => 1 }", USES_NAT),
    "zone => 1 if var.on }",
  ],
  ["one() for an output", NAT + output("aws_eip.nat[0].id"), "value = one(aws_eip.nat[*].id)"],
  ["a validation of a length", ZONES + output("var.zones[1]"), "condition     = length(var.zones) > 1"],
  [
    "a validation of a map's key",
    variable("tags", "map(string)", `{ a = "1" }`) + output("var.tags.a"),
    "can(var.tags.a)",
  ],
  [
    "a validation of the keys",
    variable("size", "string", `"s"`) + output("{ s = 1, m = 2 }[var.size]"),
    `contains(["s", "m"], var.size)`,
  ],
])("offers %s, after which the risk is gone", (_, source, expected) => {
  const lines = source.split("\n");
  for (const { line, before, after } of scanFiles(source).findings[0].fix?.edits ?? []) {
    lines.splice(line - 1, before.length, ...after);
  }
  expect(lines.join("\n")).toContain(expected);
  expect(scanFiles(lines.join("\n"))).toMatchObject({ root: { status: "scanned" }, findings: [] });
});

test.each([
  ["a count would change the references", NAT + thing("x = aws_eip.nat[0].id") + output("thing.a.id")],
  [
    "the block also works without that instance",
    NAT + variable("ip", "string", "null") + thing("x = var.ip == null ? aws_eip.nat[0].id : var.ip"),
  ],
  [
    "only a dynamic block needs that instance",
    NAT + ZONES + thing(`dynamic "rule" {\n for_each = var.zones\n content {\n x = aws_eip.nat[0].id\n}\n}`),
  ],
  ["the switch would destroy data", `${NAT}resource "aws_db_instance" "a" {\n  ${USES_NAT}\n}\n`],
  ["the block must not be destroyed", NAT + thing(USES_NAT, "lifecycle {\n prevent_destroy = true\n}")],
  ["only a provisioner needs that instance", NAT + thing(`provisioner "local-exec" {\n ${USES_NAT}\n}`)],
  [
    "a sensitive condition cannot be in for_each",
    NAT.replace("default = true", "default = true\n  sensitive = true") +
      ZONES +
      thing("for_each = toset(var.zones)", USES_NAT),
  ],
  ["a module call would need a moved block", `${NAT}module "m" {\n  source = "a/b/c"\n  x = aws_eip.nat[0].id\n}\n`],
  ["a validation would refuse a switch", variable("on", "bool", "true") + output("(var.on ? [1] : [])[0]")],
  [
    "a validation would refuse inputs that work",
    variable("on", "bool", "true") + ZONES + output("var.on ? var.zones[0] : null"),
  ],
  ["a validation would refuse today's value", ZONES + output("var.zones[2]")],
])("gives advice alone where %s", (_, source) => {
  const fixes = scanFiles(source).findings.map(({ fix }) => fix);
  expect(fixes).toEqual([{ description: expect.not.stringContaining("validation of `var.on`") }]);
});
