import { describe, expect, test } from "@jest/globals";
import { loadTree } from "../../src/modules/tree.ts";
import { findIndexRisks } from "../../src/rules/index-risk/find.ts";
import { loaderOf, output, scanFiles, validation, variable } from "../support/index-risks.ts";

const ON = variable("on", "bool", "true");
const ZONES = variable("zones", "list(string)", `["a", "b"]`);
const NAT = `${ON}resource "aws_eip" "nat" {\n  count = var.on ? 1 : 0\n}\n`;
const CORES = `locals {\n  cores = { small = 2, medium = 4 }\n}\n`;
const SUBNETS = `data "aws_subnets" "all" {}\n`;
const lifecycle = (type, condition) =>
  `lifecycle {\n${type} {\ncondition = ${condition}\nerror_message = "No."\n}\n}\n`;
const resource = (name, ...lines) => `resource "thing" "${name}" {\n${lines.join("\n")}\n}\n`;
const calling = (...lines) => `module "m" {\nsource = "./m"\n${lines.join("\n")}\n}\n`;

function witnesses(files) {
  const { root, findings } = scanFiles(files);
  expect(root).toMatchObject({ status: "scanned" });
  return findings.map(({ witness }) => witness?.tfvars ?? witness?.emptyResult);
}

describe("finds the smallest input that breaks", () => {
  test.each([
    [
      "a loop over what is either made or given",
      ON +
        variable("ids", "list(string)", "[]") +
        resource("made") +
        output(`[for id in var.on ? compact([thing.made.id]) : var.ids : [][0]]`),
      `ids = ["example"]\non = false`,
    ],
    [
      "instances that are keyed by a name that may differ from the key",
      variable("logs", "map(object({ name = optional(string) }))", "{}") +
        resource("log", "for_each = { for key, log in var.logs : coalesce(log.name, key) => log }") +
        output("[for key, log in var.logs : thing.log[key].id]"),
      `logs = { example = { name = "example-2" } }`,
    ],
    ["an optional instance", NAT + output("aws_eip.nat[0].id"), "on = false"],
    ["an index in the older style", ZONES + output("var.zones.1"), `zones = ["a"]`],
    ["element", ZONES + output("element(var.zones, 5)"), "zones = []"],
    ["slice", ZONES + output("slice(var.zones, 0, 2)"), `zones = ["a"]`],
    ["the end of a slice", variable("size", "number", "2") + output(`slice(["a", "b", "c"], 0, var.size)`), "size = 4"],
    [
      "a part of a split, behind a validation of the prefix",
      variable("class", "string", `"db.t3.micro"`, validation(`startswith(var.class, "db.")`)) +
        output(`split(".", var.class)[2]`),
      `class = "db.t3"`,
    ],
    [
      "a key whose validation ignores case",
      variable("size", "string", `"small"`, validation(`contains(["small", "medium"], lower(var.size))`)) +
        CORES +
        output("local.cores[var.size]"),
      `size = "SMALL"`,
    ],
    [
      "what an instance makes of each.value",
      variable("pools", "map(list(string))", `{ a = ["x"] }`) +
        `resource "terraform_data" "a" {\nfor_each = var.pools\ninput = each.value\n}\n` +
        output("[for pool in terraform_data.a : pool.output[0]]"),
      "pools = { a = [] }",
    ],
    [
      "a key that is also passed on as it is",
      variable("disk", "object({ size = string })", `{ size = "small" }`) +
        CORES +
        resource("a", "disk {", "size = var.disk.size", "cores = local.cores[var.disk.size]", "}"),
      `disk = { size = "example" }`,
    ],
    ["zipmap", ZONES + output("zipmap(var.zones, [1, 2])"), `zones = ["a"]`],
    ["index", ZONES + output(`index(var.zones, "b")`), `zones = ["a"]`],
    ["coalescelist", ZONES + output("coalescelist(var.zones, [])"), "zones = []"],
    ["one", variable("ids", "list(string)", `["a"]`) + output("one(var.ids)"), `ids = ["a", "a-2"]`],
    [
      "a map's key",
      variable("tags", "map(string)", `{ a = "1", b = "2" }`) + output("var.tags.b"),
      `tags = { a = "1" }`,
    ],
    [
      "a part of a split",
      variable("image", "string", `"shop:1"`) + output(`split(":", var.image)[1]`),
      `image = "shop"`,
    ],
    ["a required list", variable("ids", "list(string)") + output("var.ids[0]"), "ids = []"],
    ["a try with no fallback", ZONES + output("try(var.zones[1], var.zones[0])"), "zones = []"],
    ["a listing", SUBNETS + output("data.aws_subnets.all.ids[0]"), "data.aws_subnets.all"],
    ["a provider's argument", `${ZONES}provider "aws" {\n  region = var.zones[0]\n}\n`, "zones = []"],
    [
      "a count that outgrows a list",
      variable("size", "number", "1") + resource("a", "count = var.size", "x = [1, 2, 3, 4, 5][count.index]"),
      "size = 6",
    ],
    [
      "a key that a validation allows",
      variable("size", "string", `"small"`, validation(`contains(["small", "large"], var.size)`)) +
        CORES +
        output("lookup(local.cores, var.size)"),
      `size = "large"`,
    ],
    [
      "an optional attribute deep in a collection",
      variable("pools", "map(object({ disk = optional(object({ size = number })) }))", "{}") +
        resource("a", "for_each = var.pools", "x = each.value.disk.size"),
      "pools = { example = {} }",
    ],
    [
      "a lookup behind three switches",
      ["a", "b", "c"].map((name) => variable(name, "bool", "false")).join("") +
        NAT +
        output("var.a && var.b && var.c ? aws_eip.nat[0].id : null"),
      expect.stringMatching(/^((([abc] = true)|(on = false))\n?){4}$/),
    ],
    [
      "a counted module",
      { "main.tf": ON + calling("count = var.on ? 1 : 0") + output("module.m[0].result"), "m/main.tf": output("1") },
      "on = false",
    ],
    [
      "a module that is called twice, once",
      {
        "main.tf": `${ON}${calling("on = var.on")}${calling("on = var.on").replace('"m"', '"n"')}`,
        "m/main.tf": NAT + output("aws_eip.nat[0].id"),
      },
      "on = false",
    ],
    [
      "a template",
      { "main.tf": ZONES + output(`templatefile("t", { z = var.zones })`), t: "${z[1]}" },
      `zones = ["a"]`,
    ],
    [
      "&& on an engine that does not short-circuit",
      `terraform {\n  required_version = "~> 1.5.0"\n}\n${ZONES}${output(`length(var.zones) > 0 && var.zones[0] == "a"`)}`,
      "zones = []",
    ],
  ])("%s", (_, files, witness) => {
    expect(witnesses(files)).toEqual([witness]);
  });
});

test.each([
  ["the same guard on both sides", NAT + output("var.on ? aws_eip.nat[0].id : null")],
  ["the same count", NAT + resource("a", "count = var.on ? 1 : 0", "x = aws_eip.nat[0].id")],
  ["the same condition in enabled", NAT + resource("a", "x = aws_eip.nat[0].id", "lifecycle {\nenabled = var.on\n}")],
  ["try()", NAT + output("try(aws_eip.nat[0].id, null)")],
  ["one() of a splat", NAT + output("one(aws_eip.nat[*].id)")],
  ["a length check joined by &&", ZONES + output(`length(var.zones) > 0 && var.zones[0] == "a"`)],
  [
    "a validation",
    variable("zones", "list(string)", `["a"]`, validation("length(var.zones) > 0")) + output("var.zones[0]"),
  ],
  [
    "a validation of another variable",
    ZONES + variable("x", "bool", "true", validation("length(var.zones) > 0")) + output("var.zones[0]"),
  ],
  [
    "a validation that cannot be decided",
    variable("zones", "list(string)", `["a"]`, validation("provider::a::ok(var.zones)")) + output("var.zones[0]"),
  ],
  ["a precondition", ZONES + resource("a", "x = var.zones[0]", lifecycle("precondition", "length(var.zones) > 0"))],
  [
    "a precondition elsewhere",
    ZONES + resource("a", lifecycle("precondition", "length(var.zones) > 0")) + output("var.zones[0]"),
  ],
  [
    "a postcondition on a listing",
    `data "aws_subnets" "all" {\n${lifecycle("postcondition", "length(self.ids) > 0")}}\n${output("data.aws_subnets.all.ids[0]")}`,
  ],
  ["a guard that is unknown", ZONES + resource("a") + output("thing.a.ready ? var.zones[0] : null")],
  [
    "a null that nothing supplies",
    variable("disk", "object({ size = number })", "{ size = 1 }") + output("var.disk.size"),
  ],
  [
    "availability zones",
    `data "aws_availability_zones" "all" {}\n${output("data.aws_availability_zones.all.names[0]")}`,
  ],
  ["a key of a program's result", `data "external" "a" {}\n${output("data.external.a.result.id")}`],
  [
    "a caller that passes a constant",
    { "main.tf": ON + calling("on = true"), "m/main.tf": NAT + output("aws_eip.nat[0].id") },
  ],
])("is quiet with %s", (_, files) => {
  expect(witnesses(files)).toEqual([]);
});

test.each([
  ["a reference", { "main.tf": ZONES + resource("a", "x = var.zones[0]") + output("[thing.a.id, var.zones[0]]") }],
  [
    "an argument of a remote module",
    {
      "main.tf": `${ZONES}module "m" {\nsource = "a/b/c"\nx = var.zones[0]\n}\n${output("[module.m.id, var.zones[0]]")}`,
    },
  ],
  [
    "a module's count",
    {
      "main.tf": ZONES + calling("count = length(var.zones[0])") + output("[module.m[*].result, var.zones[0]]"),
      "m/main.tf": output("1"),
    },
  ],
  [
    "depends_on a module",
    {
      "main.tf": ZONES + calling("zone = var.zones[0]") + resource("a", "x = var.zones[0]", "depends_on = [module.m]"),
      "m/main.tf": variable("zone", "string"),
    },
  ],
])("leaves out a lookup that the engine never reaches, behind %s that fails first", (_, files) => {
  expect(witnesses(files)).toEqual(["zones = []"]);
});

test("names the lookup, the input and the count between them", () => {
  const [finding] = scanFiles(NAT + output("aws_eip.nat[0].id")).findings;
  expect(finding).toMatchObject({
    line: 9,
    message: "`aws_eip.nat[0]` fails with `on = false`: `aws_eip.nat` has no instances.",
    witness: { vars: { on: false } },
    cause: [{ line: 1 }, { line: 6 }, { line: 9 }],
  });
});

test.each([
  ["try(var.zones[1], var.zones[0])", "`var.zones` is empty.", "End `try` with a value that cannot fail"],
  ["coalescelist(var.zones, [])", "none of `var.zones` and `[]` has an item.", "End `coalescelist` with a list"],
])("says why %s fails, and what to do", (lookup, reason, advice) => {
  const [finding] = scanFiles(ZONES + resource("a", "count = 1", `x = ${lookup}`)).findings;
  expect(finding.message).toContain(reason);
  expect(finding.fix?.description).toContain(advice);
});

describe("against a base", () => {
  const RISKY = NAT + output("aws_eip.nat[0].id");
  test.each([
    ["the same risk", RISKY, RISKY, ["notice"]],
    [
      "moved and reformatted code",
      RISKY,
      { "main.tf": NAT, "out.tf": output("(aws_eip.nat.0).id", "other") },
      ["notice"],
    ],
    ["a renamed resource", RISKY, RISKY.replaceAll("nat", "gateway"), ["notice"]],
    ["a renamed variable", RISKY, RISKY.replace('"on"', '"enabled"').replace("var.on", "var.enabled"), ["notice"]],
    [
      "a default that changed",
      variable("size", "number", "1") + ZONES + resource("a", "count = var.size", "x = var.zones[count.index]"),
      variable("size", "number", "2") + ZONES + resource("a", "count = var.size", "x = var.zones[count.index]"),
      ["notice"],
    ],
    [
      "a variable that got another type",
      ZONES + output("var.zones[0]"),
      variable("zones", "list(object({ id = string }))", `[{ id = "a" }]`) + output("var.zones[0].id"),
      ["notice"],
    ],
    [
      "another switch in place of a deleted one",
      RISKY,
      RISKY.replace('"on"', '"queue"').replace("var.on", "var.queue").replaceAll("nat", "queue").replace("result", "q"),
      ["warning"],
    ],
    [
      "a guard that was unknown and is now a variable",
      RISKY.replace("var.on ?", 'var.on && (var.spare || terraform.workspace == "prod") ?') +
        variable("spare", "bool", "true"),
      RISKY.replace("var.on ?", "var.on && (var.spare || var.prod) ?") +
        variable("spare", "bool", "true") +
        variable("prod", "bool", "false"),
      ["notice"],
    ],
    [
      "a renamed attribute of a variable with no type",
      ...["names", "hosts"].map(
        (name) =>
          RISKY.replace("var.on ? 1", `var.on ? length(try(var.site.${name}, [1]))`) +
          variable("site", "any", `{ ${name} = ["a"] }`),
      ),
      ["notice"],
    ],
    [
      "calls that were renamed and reordered",
      ...[
        ["a", "b"],
        ["b", "a"],
      ].map((order, side) => ({
        "a/main.tf": RISKY,
        "b/main.tf": RISKY,
        "main.tf": order
          .map(
            (name) =>
              `${variable(name, "bool", "true")}module "${name}${side}" {\nsource = "./${name}"\non = var.${name}\n}\n`,
          )
          .join(""),
      })),
      ["notice", "notice"],
    ],
    [
      "a lookup written another way",
      ZONES + output("element(var.zones, 0)"),
      ZONES + output("var.zones[0]"),
      ["notice"],
    ],
    [
      "a variable that has only now got a type",
      ...["any", "map(string)"].map((type) => variable("tags", type, `{ a = "1" }`) + output("var.tags.a")),
      ["notice"],
    ],
    [
      "a validation that was removed",
      ...[validation("length(var.zones) > 0"), ""].map(
        (rest) => variable("zones", "list(string)", `["a"]`, rest) + output("var.zones[0]"),
      ),
      ["warning"],
    ],
    ["a count that became conditional", RISKY.replace("var.on ? 1 : 0", "1"), RISKY, ["warning"]],
    ["a guard that was removed", NAT + output("var.on ? aws_eip.nat[0].id : null"), RISKY, ["warning"]],
    ["a copy of an old risk", RISKY, output("aws_eip.nat[0].id", "copy") + RISKY, ["warning", "notice"]],
    [
      "a risk that another one hid",
      ZONES + resource("a", "x = var.zones[0]") + output("[thing.a.id, element(var.zones, 0)]"),
      ZONES + resource("a") + output("[thing.a.id, element(var.zones, 0)]"),
      ["notice"],
    ],
    ["a risk that now comes true", RISKY, { "main.tf": RISKY, "terraform.tfvars": "on = false" }, ["warning"]],
  ])("grades %s", (_, base, head, severities) => {
    const risks = scanFiles(head, { base }).findings.filter(({ rule }) => rule === "index-risk");
    expect(risks.map(({ severity }) => severity)).toEqual(severities);
  });

  const EXTRA = variable("extra", "bool", "true");
  const CHILD = { "m/main.tf": RISKY };
  test.each([
    ["a second switch", RISKY, EXTRA + RISKY.replace("var.on ?", "var.on && var.extra ?")],
    [
      "a second caller",
      { ...CHILD, "main.tf": ON + calling("on = var.on") },
      { ...CHILD, "main.tf": ON + EXTRA + calling("on = var.on") + calling("on = var.extra").replace('"m"', '"n"') },
    ],
  ])("warns of %s that breaks an old lookup, with an input that the base could take", (_, base, head) => {
    expect(scanFiles(head, { base }).findings).toMatchObject([
      { severity: "warning", introduced: true, witness: { tfvars: "extra = false" } },
    ]);
  });
});

test.each([
  ["a sensitive default", variable("key", "string", `"hunter2:a"`, "sensitive = true\n"), {}],
  ["a value from the environment", variable("key", "string"), { TF_VAR_key: "hunter2:a" }],
])("never shows %s", (_, declaration, env) => {
  const { findings } = scanFiles(declaration + output(`split(":", var.key)[1]`) + output("{ a = 1 }[var.key]", "b"), {
    env,
  });
  expect(findings).toHaveLength(2);
  expect(JSON.stringify(findings)).not.toContain("hunter2");
});

describe("in a check", () => {
  function check(files, installed?) {
    const loader = loaderOf(files);
    const tree = loadTree(loader, ".", installed && { folders: new Map(Object.entries(installed)), loader });
    const head = { tree, inputs: new Map(), sources: loader.sources };
    return findIndexRisks({ head, base: undefined, workspace: "default", shortCircuits: true, isScan: false }).drafts;
  }

  test("leaves a lookup that fails today to invalid-index", () => {
    expect(check(ZONES + output("var.zones[2]"))).toEqual([]);
  });

  test("reports a risk in a downloaded module at the call", () => {
    const main = `${ON}module "m" {\nsource = "a/b/c"\non = var.on\n}\n`;
    const [finding] = check({ "main.tf": main, "cache/main.tf": NAT + output("aws_eip.nat[0].id") }, { m: "cache" });
    expect([finding.file, finding.line, finding.cause.at(-1)?.file]).toEqual(["main.tf", 5, "cache/main.tf"]);
  });

  test.each([
    ["a provisioner", resource("a", `provisioner "local-exec" {\ncommand = var.zones[0]\n}`)],
    [
      "terraform_data's output",
      `resource "terraform_data" "a" {\ninput = var.zones\n}\n${output("terraform_data.a.output[0]")}`,
    ],
  ])("says that no plan can confirm a risk in %s", (_, source) => {
    expect(check(ZONES + source).map(({ proofReason }) => proofReason)).toEqual([
      expect.stringContaining("only at apply"),
    ]);
  });
});

test("advises `nullable = false` where a caller's null overrides a default", () => {
  const HEALTH = "object({ path = string })";
  const { findings } = scanFiles({
    "main.tf": variable("health", HEALTH, "null") + calling("health = var.health"),
    "m/main.tf": variable("health", HEALTH, `{ path = "/" }`) + output("var.health.path"),
  });
  expect(findings).toMatchObject([{ fix: { description: expect.stringContaining("set `nullable = false`") } }]);
});

test("an input that broke another argument of the same nested block in the base is no new way to fail", () => {
  const source = (condition) =>
    ON +
    variable("extra", "bool", "true") +
    resource("a", `count = ${condition} ? 1 : 0`) +
    resource("b", "inner {", "id = thing.a[0].id", `size = var.extra ? 1 : tonumber("x")`, "}");
  const { findings } = scanFiles(source("var.on && var.extra"), { base: source("var.on") });
  expect(findings).toMatchObject([{ introduced: false }]);
});
