import { expect, test } from "@jest/globals";
import { parseExpression } from "../../src/hcl/parse.ts";
import { callsFunction, usesName } from "../../src/hcl/queries.ts";
import { serializeSyntax } from "../../src/hcl/serialize.ts";
import { SourceFile } from "../../src/hcl/source.ts";

const parse = (source: string) => parseExpression(new SourceFile("main.tf", source));

test.each([
  `aws_eip.nat[0].id`,
  `aws_eip.nat.0.id`,
  `aws_eip.nat.*.id[0]`,
  `var.groups[*].users[*].name`,
  `!(a || b) ? -1.50 : 12345678901234567890`,
  `merge({ a = 1, "b c" = null, (var.key) = [] }, var.maps...)`,
  `{ for key, item in var.items : key => item... if item != "" }`,
  `"\${var.name}"`,
  `"a\\n$\${b}-\${c}%{for item in var.items}\${item},%{endfor}"`,
])("serializes %s unchanged", (source) => {
  expect(serializeSyntax(parse(source))).toBe(source);
});

test.each([
  [`concat( # first\r\n  var /* a */ . zones,\n  [ "#b" ],\n)`, `concat(var.zones, ["#b"])`],
  [`{\n  a   = 1 // one\n  bcd = 2\n}`, `{ a = 1, bcd = 2 }`],
  [`<<EOT\n"a"\nEOT\n`, `"\\"a\\"\\n"`],
])("serializes %j without its layout", (source, expected) => {
  expect(serializeSyntax(parse(source))).toBe(expected);
});

test.each([
  [`toset(each /* a */ . value.name)`, true],
  [`"\${toset(each.value)}-a"`, true],
  [`"toset(each.value)"`, false],
  [`/* toset(each.value) */ not_toset(var.each.value)`, false],
])("finds a name and a call in %s: %s", (source, expected) => {
  expect([usesName(parse(source), "each.value"), callsFunction(parse(source), "toset")]).toEqual([expected, expected]);
});
