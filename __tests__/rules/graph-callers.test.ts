import { expect, test } from "@jest/globals";
import { ModuleLoader } from "../../src/modules/module.ts";
import { addressOf, declarationsIn, loadTree } from "../../src/modules/tree.ts";
import { mayBeSorted } from "../../src/rules/index-shift/list-source.ts";
import { listLifecycleSources } from "../../src/rules/replace-conflict/lifecycle-sources.ts";
import { scanFiles, variable } from "../support/index-risks.ts";
import { memorySources } from "../support/memory.ts";

const loadFiles = (files) => loadTree(new ModuleLoader(memorySources(files), "terraform"), ".");

test.each([
  [`["b", # not sort(...)\n"a"]`, false],
  [`["sort(a)"]`, false],
  [`sort (["b", "a"])`, true],
])("mayBeSorted for %j is %s", (expression, expected) => {
  const node = loadFiles({ "main.tf": `locals {\n  source = ${expression}\n  list = local.source\n}` });
  expect(mayBeSorted({ node, list: node.module.declarations.get("local.list").value })).toBe(expected);
});

test.each([
  ["module.m", "module.m.t.other", ["t.user"]],
  ["module.m.id", "module.m.t.exported", ["t.user"]],
  ["module.m.id", "module.m.t.other", []],
  ["module.m.id", "t.first", ["t.user"]],
])("create_before_destroy with depends_on = [%s] is inherited by %s from %j", (dependency, address, expected) => {
  const tree = loadFiles({
    "main.tf": `
      resource "t" "first" {}
      module "m" {
        source     = "./m"
        depends_on = [t.first]
      }
      resource "t" "user" {
        depends_on = [${dependency}]
        lifecycle { create_before_destroy = true }
      }`,
    "m/main.tf": `
      resource "t" "exported" {}
      resource "t" "other" {}
      output "id" { value = t.exported.id }`,
  });
  const block = declarationsIn(tree).find((located) => addressOf(located) === address);
  expect(listLifecycleSources(block).map(addressOf)).toEqual(expected);
});

function listFixDescriptions(condition, otherFiles = {}) {
  const source = `${variable("on", "bool", "true")}
    resource "aws_eip" "nat" {
      count = ${condition} ? 1 : 0
    }
    resource "thing" "a" {
      x = aws_eip.nat[0].id
    }`;
  const { findings } = scanFiles({ "main.tf": source, ...otherFiles });
  return findings.filter(({ fix }) => fix?.edits).map(({ fix }) => fix.description);
}

test("a condition that spans lines gets the same fix as on one line", () => {
  expect(listFixDescriptions("anytrue([\n var.on, # the switch\n])")).toEqual([
    expect.stringContaining("`anytrue([var.on])`"),
  ]);
});

test.each([
  ["only a comment", `run "a" {\n  # thing.a\n}`, 1],
  ["an assertion", `run "a" {\n  assert {\n    condition = thing.a.x != ""\n  }\n}`, 0],
])("a count is added depending on references: %s of a test file has the address", (_, content, fixCount) => {
  const descriptions = listFixDescriptions("var.on", { "main.tftest.hcl": content });
  expect(descriptions.filter((description) => description.startsWith("Give `thing.a`"))).toHaveLength(fixCount);
});
