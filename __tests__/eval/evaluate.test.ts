import { describe, expect, test } from "@jest/globals";
import { toHcl } from "../../src/eval/hcl-text.ts";
import { OutOfSteps } from "../../src/eval/scope.ts";
import { holdsSecret, originsOf } from "../../src/eval/value.ts";
import { lineOf, textOf } from "../../src/hcl/source.ts";
import { consoleOf } from "../support/console.ts";

const doubling = Array.from({ length: 60 }, (_, at) => `d${at + 1} = [local.d${at}, local.d${at}]`);
const chain = Array.from({ length: 5000 }, (_, at) => `c${at + 1} = local.c${at}`);
const { run } = consoleOf({
  "main.tf": `
    variable "password" {
      default   = "a,hunter2"
      sensitive = true
    }
    resource "thing" "a" {}
    locals {
      later = thing.a.id
      d0 = 1
      c0 = 1
      ${[...doubling, ...chain].join("\n")}
    }`,
  "hosts.tftpl": "first ${hosts[0]}\nsecond ${hosts[1]}\n",
  "self.tftpl": '${templatefile("self.tftpl", {})}',
  "../outside.txt": "private",
});

describe("an unknown value", () => {
  test.each([
    [`length(concat([local.later], ["a"]))`, "2"],
    [`merge({ a = local.later }, { b = 1 }).b`, "1"],
    [`lookup({ a = local.later, b = 1 }, "b")`, "1"],
    [`element([local.later, "b"], 3)`, `"b"`],
    [`keys(zipmap(["a"], [local.later]))`, `["a"]`],
    [`length(flatten([["a"], "id-\${local.later}"]))`, "2"],
  ])("leaves the structure around it known in %s", (text, expected) => {
    expect(toHcl(run(text).value)).toBe(expected);
  });

  test.each([
    `upper(local.later)`,
    `try(local.later, "a")`,
    `can(local.later)`,
    `length(compact([local.later]))`,
    `flatten([local.later])`,
    `values({ a = local.later })[0]`,
    `provider::aws::arn_parse(local.later)`,
    `templatefile("hosts.tftpl", { hosts = ["a", local.later] })`,
  ])("passes its origin through %s", (text) => {
    expect(originsOf(run(text).value)).toEqual([{ kind: "attribute", address: "thing.a", attribute: "id" }]);
  });

  test("hides the failures of both branches that it chooses between", () => {
    expect(run(`local.later ? [][0] : {}.a`).failures).toEqual([]);
  });
});

test.each([
  `upper(var.password)`,
  `split(",", var.password)[1]`,
  `jsonencode({ a = [var.password] })`,
  `keys(zipmap([var.password], [1]))`,
  `[for part in split(",", var.password) : part]`,
  `toset([var.password])`,
  `try(var.password, "")`,
  `templatefile("hosts.tftpl", { hosts = ["a", var.password] })`,
])("keeps %s secret", (text) => {
  const { value } = run(text);
  expect(holdsSecret(value)).toBe(true);
  expect(toHcl(value)).not.toMatch(/hunter2/i);
});

test.each([
  [`["a"][1]`, "out-of-range"],
  [`lookup({}, "a")`, "missing-key"],
  [`element([], 0)`, "empty"],
  [`coalescelist([], [])`, "empty"],
  [`index(["a"], "b")`, "not-found"],
  [`one([1, 2])`, "too-many"],
  [`zipmap(["a"], [])`, "unequal-lengths"],
  [`slice(["a"], 0, 2)`, "bad-range"],
  [`element(toset(["a"]), 0)`, "not-indexable"],
  [`try({}.a, [][0])`, "out-of-range"],
])("says why %s fails", (text, fault) => {
  expect(run(text).failures.map(({ lookup }) => lookup?.fault)).toEqual([fault]);
});

test("places a template's failure in the template, within its call", () => {
  const text = `templatefile("hosts.tftpl", { hosts = ["a"] })`;
  const [{ node, within }] = run(text).failures;
  expect([node.file.path, lineOf(node), textOf(within)]).toEqual(["hosts.tftpl", 2, text]);
});

test.each(["../outside.txt", "/etc/hostname"])("does not read %s", (path) => {
  expect(run(`file("${path}")`).value.kind).toBe("unknown");
});

test.each([
  ["a huge product", `setproduct(range(1000), range(1000), range(1000))`],
  ["a huge string", `format("%2000000000s", "a")`],
  ["a value that doubles", `local.d60 == local.d59`],
  ["a very long chain of locals", `local.c5000`],
  ["a template that renders itself", `templatefile("self.tftpl", {})`],
])("runs out of steps on %s", (_, text) => {
  expect(() => run(text)).toThrow(OutOfSteps);
});

test("writes a value as HCL that reads back the same", () => {
  const text = `{ "a b" = ["$\${x}", "\\n\\""], "for" = null, n = 1.5 }`;
  expect(toHcl(run(text).value)).toBe(text);
});

describe("yamldecode", () => {
  const decoded = (yaml: string, steps = "") => run(`yamldecode(${JSON.stringify(yaml)})${steps}`).value;

  test("follows aliases and merge keys", () => {
    expect(toHcl(decoded("a: &a {b: 1}\nc: {<<: *a, d: 'no'}", ".c"))).toBe(`{ b = 1, d = "no" }`);
  });

  test.each([
    "a: no",
    "a: 010",
    "a: 2024-01-01",
    "a: !Ref b",
    "a: [",
    "a: 12345678901234567890",
    "a: &a {b: 1}\nc: {b: 2, <<: *a}",
    "",
    "a: 1\n---\na: 2",
  ])("leaves %j unknown, as the engines may read it otherwise", (yaml) => expect(decoded(yaml).kind).toBe("unknown"));

  test("leaves aliases that double sixty times unknown", () => {
    const levels = Array.from({ length: 60 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
    expect(decoded(["a0: &a0 1", ...levels].join("\n")).kind).toBe("unknown");
  });
});
