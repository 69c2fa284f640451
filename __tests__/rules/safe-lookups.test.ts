import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { fromJson } from "../../src/eval/json.ts";
import { Budget } from "../../src/eval/scope.ts";
import { textOf } from "../../src/hcl/source.ts";
import { loadTree } from "../../src/modules/tree.ts";
import { Scenario } from "../../src/rules/index-risk/search/scenario.ts";
import { instanceFailures, sitesOf } from "../../src/rules/index-risk/sites/sites.ts";
import { loaderOf, output, scanFiles, variable } from "../support/index-risks.ts";

const RULE = "object({ port = number, tls = optional(object({ mode = string })) })";
const DECLARATIONS = `
${variable("on", "bool", "true")}
${variable("public", "bool", "true")}
${variable("names", "list(string)", `["a"]`)}
${variable("tags", "set(string)", `["a"]`)}
${variable("rule", RULE, "null")}
${variable("rules", `map(${RULE})`, "{}")}
${variable("loose", "any", "{}")}
resource "thing" "optional" {
  count = var.on ? 1 : 0
}
resource "thing" "named" {
  count = length(var.names)
}
resource "thing" "ruled" {
  for_each = { for key, rule in var.rules : key => rule if var.on && rule.port > 1 }
}
`;

const block = (...lines) => `resource "thing" "user" {\n${lines.join("\n")}\n}\n`;
function sourceOf(text, inputs = {}) {
  const loader = loaderOf({ "main.tf": DECLARATIONS + text });
  const values = new Map(Object.keys(inputs).map((name) => [name, fromJson(inputs[name])]));
  return { tree: loadTree(loader, "."), inputs: values, sources: loader.sources };
}
const sitesIn = (text) => sitesOf(sourceOf(text));
const unsafeIn = (source) => sitesIn(source).flatMap(({ unsafe }) => unsafe.map(textOf));
const FILTERED = "for_each = { for key, rule in var.rules : key => rule if var.on && rule.port > 1 && var.public }";

describe("needs no search for", () => {
  test.each([
    ["a declared attribute of an item", block("for_each = var.rules", "x = each.value.port")],
    ["an attribute behind a test for null", output("var.rule == null ? 0 : var.rule.port")],
    [
      "an attribute behind try() and a test for null",
      output(`try(var.rule.tls, null) != null ? var.rule.tls.mode : ""`),
    ],
    ["an attribute behind a filter", output("[for rule in var.rules : rule.tls.mode if rule.tls != null]")],
    [
      "an attribute in a dynamic block that a null leaves out",
      block(`dynamic "a" {\nfor_each = var.rule == null ? [] : [var.rule]\ncontent {\nx = a.value.port\n}\n}`),
    ],
    [
      "an attribute that merge and flatten pass on",
      output(`[for x in flatten([for key, rule in var.rules : [merge(rule, { key = key })]]) : [x.key, x.port]]`),
    ],
    ["an instance under the same condition", block("count = var.public && var.on ? 1 : 0", "x = thing.optional[0].id")],
    ["an instance of the same count", block("count = length(var.names)", "x = thing.named[count.index].id")],
    ["the item that a count runs over", block("count = length(var.names)", "x = var.names[count.index]")],
    ["an instance of a wider for_each", block(FILTERED, "x = thing.ruled[each.key].id")],
    ["the first of a list that has items", output(`length(var.names) == 0 ? "" : var.names[0]`)],
    ["lookup() with a default in a map", output(`[for rule in var.rules : lookup(rule, "other", 1)]`)],
  ])("%s", (_, source) => {
    const own = sitesIn(source).filter(({ declaration }) => /user|result/.test(declaration.id));
    expect(own.flatMap(({ lookups }) => lookups)).not.toEqual([]);
    expect(unsafeIn(source)).toEqual([]);
  });
});

describe("searches for", () => {
  test.each([
    ["an attribute of what may be null", output("var.rule.port"), "var.rule.port"],
    ["a guard with && alone", output("var.rule != null && var.rule.port > 1"), "var.rule.port"],
    [
      "an attribute of an optional one",
      block("for_each = var.rules", "x = each.value.tls.mode"),
      "each.value.tls.mode",
    ],
    ["an attribute that the type lacks", block("for_each = var.rules", "x = each.value.prot"), "each.value.prot"],
    ["an attribute that one branch lacks", output("(var.on ? { a = 1 } : {}).a"), "(var.on ? { a = 1 } : {}).a"],
    [
      "an attribute that merge may override",
      output("merge({ a = { b = 1 } }, var.loose).a.b"),
      "merge({ a = { b = 1 } }, var.loose).a.b",
    ],
    [
      "an instance under a weaker condition",
      output("var.on || var.public ? thing.optional[0] : null"),
      "thing.optional[0]",
    ],
    [
      "an instance of a narrower for_each",
      block("for_each = var.rules", "x = thing.ruled[each.key]"),
      "thing.ruled[each.key]",
    ],
    ["the first of a set", output(`length(var.tags) > 0 ? var.tags[0] : ""`), "var.tags[0]"],
    [
      "a key of a list that becomes a set",
      block("for_each = var.on ? var.names : toset([])", "x = var.names[each.key]"),
      "var.names[each.key]",
    ],
    [
      "a list that only looks like the one measured",
      output("length(concat(var.loose)) > 0 ? concat(var.loose...)[0] : 1"),
      "concat(var.loose...)[0]",
    ],
    [
      "a name that an inner loop gives another meaning",
      output("[for r in var.rules : [for r in var.rules : r.tls.mode] if r.tls != null]"),
      "r.tls.mode",
    ],
  ])("%s", (_, source, lookup) => {
    expect(unsafeIn(source)).toEqual([lookup]);
  });
});

describe("a null item is found", () => {
  const OFF = variable("on", "bool", "false");
  const LIST = "list(object({ port = number }))";
  const PORTS = output("[for r in var.rules : r.port]");
  const SWITCHED = OFF + block("count = var.on ? 1 : 0", "x = [for r in var.rules : r.port]");
  const passing = (declarations, argument, child = variable("rules", LIST) + PORTS) => ({
    "main.tf": `${declarations}module "m" {\nsource = "./m"\n${argument}\n}\n`,
    "m/main.tf": child,
  });

  test.each([
    ["in a default", variable("rules", LIST, "[null]") + PORTS, "rules = [null]"],
    ["behind a switch", variable("rules", LIST, "[null]") + SWITCHED, "on = true"],
    [
      "in a var file",
      { "main.tf": variable("rules", LIST) + SWITCHED, "terraform.tfvars": "rules = [null]" },
      "on = true",
    ],
    [
      "in the default of an optional attribute",
      variable("sites", `list(object({ rules = optional(${LIST}, [null]) }))`, "[]") +
        output("[for site in var.sites : [for r in site.rules : r.port]]"),
      "sites = [{}]",
    ],
    [
      "in a called module's default",
      passing(OFF, "count = var.on ? 1 : 0", variable("rules", LIST, "[null]") + PORTS),
      "on = true",
    ],
    ["in a caller's list", passing(OFF, "rules = [var.on ? null : { port = 1 }]"), "on = true"],
    [
      "in a caller's splat",
      passing(
        variable("sites", "list(object({ rule = optional(object({ port = number })) }))", "[]"),
        "rules = var.sites[*].rule",
      ),
      "sites = [{}]",
    ],
  ])("%s", (_, files, tfvars) => {
    expect(scanFiles(files).findings).toMatchObject([
      { message: expect.stringContaining("`r` is null"), witness: { tfvars } },
    ]);
  });
});

test("a long chain of locals does not overflow the stack", () => {
  const links = Array.from({ length: 5000 }, (_, at) => `l${at + 1} = concat(local.l${at}, [])`);
  const source = `locals {\nl0 = [{ a = 1 }]\n${links.join("\n")}\n}\n${output("[for x in local.l5000 : x.a]")}`;
  expect(unsafeIn(source)).toEqual(["x.a"]);
});

test("no input breaks a lookup that counts as safe", () => {
  const fill = (parts: fc.Arbitrary<string>[], write) => fc.tuple(...parts).map((texts) => write(...texts));
  const condition = fc.constantFrom(
    ...["var.on", "!var.on", "var.on && var.public", "var.on || var.public", "var.rule != null", "var.rule == null"],
    ...["length(var.names) > 0", "length(var.names) == 0", "try(var.rule.tls, null) != null", "v.tls != null"],
  );
  const { expression } = fc.letrec<Record<string, string>>((tie) => ({
    holder: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("v", "v", "each.value", "var.rule", "var.loose", "{ port = 1 }", "{}", "null"),
      fill([tie("holder"), tie("holder")], (a, b) => `merge(${a}, ${b})`),
      fill([tie("holder"), tie("holder")], (a, b) => `try(${a}.tls, ${b})`),
      fill([tie("holder"), tie("holder")], (a, b) => `lookup(${a}, "tls", ${b})`),
      fill([tie("holder")], (a) => `{ tls = ${a}, mode = 1 }`),
      fill([condition, tie("holder"), tie("holder")], (test, a, b) => `(${test} ? ${a} : ${b})`),
    ),
    collection: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("var.rules", "values(var.rules)", "var.names", "var.tags", "thing.ruled", "[]"),
      fill([tie("holder")], (a) => `[${a}]`),
      fill([tie("collection"), tie("collection")], (a, b) => `flatten([${a}, ${b}])`),
      fill(
        [tie("collection"), tie("holder"), condition],
        (a, b, test) => `{ for k, v in ${a} : k => ${b} if ${test} }`,
      ),
      fill([condition, tie("collection")], (test, a) => `(${test} ? ${a} : [])`),
    ),
    expression: fc.oneof(
      { maxDepth: 3 },
      fill([tie("holder"), fc.constantFrom(".port", ".tls.mode", ".mode", `["port"]`)], (a, step) => a + step),
      fc.constantFrom(
        ...["thing.optional[0]", "thing.ruled[k]", "thing.ruled[each.key]", "thing.named[k]"],
        ...["var.names[0]", "var.names[k]", "var.tags[k]", "var.rules[k]", "var.rules[each.key]"],
      ),
      fill([condition, tie("expression"), tie("expression")], (test, a, b) => `(${test} ? [${a}] : [${b}])`),
      fill([tie("collection"), tie("expression")], (a, b) => `[for k, v in ${a} : ${b}]`),
    ),
  }));
  const repetition = fc.constantFrom("for_each = var.rules", "for_each = var.on ? var.rules : {}", FILTERED);
  const rule = fc.record({ port: fc.constantFrom(1, 2), tls: fc.constantFrom(null, { mode: "a" }) });
  const names = fc.subarray(["a", "b"]);
  const inputs = fc.record({
    on: fc.boolean(),
    public: fc.boolean(),
    names,
    tags: names,
    rule: fc.option(rule, { freq: 2 }),
    rules: fc.dictionary(fc.constantFrom("a", "b"), fc.option(rule, { freq: 8 }), { minKeys: 1 }),
    loose: fc.constantFrom(null, {}, { tls: null }, { port: 1, tls: {} }),
  });

  const seen = { safe: 0, broken: 0 };
  const property = fc.property(repetition, expression, fc.array(inputs, { minLength: 4 }), (each, written, all) => {
    for (const given of all) {
      const source = sourceOf(block(each, `x = [for k, v in var.rules : ${written}]`), given);
      const site = sitesOf(source).find(({ name }) => name === "x");
      if (!site) return;
      seen.safe += site.lookups.length - site.unsafe.length;
      const { evaluation } = Scenario.today(source, { workspace: undefined, shortCircuits: false }, new Budget());
      const broken = instanceFailures(site, site.body, evaluation).flatMap(({ node, lookup }) =>
        lookup ? [node] : [],
      );
      seen.broken += broken.length;
      expect(broken.filter((node) => !site.unsafe.includes(node)).map(textOf)).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect(Math.min(seen.safe, seen.broken)).toBeGreaterThan(200);
});
