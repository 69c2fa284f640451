import { expect, test } from "@jest/globals";
import { parseModuleFile } from "../../src/modules/files.ts";
import { getDependencyGraph, listPathSteps, listTargets } from "../../src/modules/dependency-graph.ts";
import { listArgumentNodes, listDeclarationNodes } from "../../src/modules/graph-nodes.ts";
import { ModuleLoader } from "../../src/modules/module.ts";
import { addressOf, declarationsIn, loadTree } from "../../src/modules/tree.ts";
import { memorySources } from "../support/memory.ts";

function loadGraph(files) {
  const sources = memorySources({ "terraform.tfvars": "", ...files });
  const tree = loadTree(new ModuleLoader(sources, "terraform"), ".");
  const { attributes } = parseModuleFile(sources.read("terraform.tfvars"));
  const graph = getDependencyGraph(tree, new Map(attributes.map((attribute) => [attribute.name, attribute])));
  const findDeclaration = (address) => declarationsIn(tree).find((located) => addressOf(located) === address);
  return { tree, graph, findDeclaration };
}
const listAddresses = (paths) => listTargets(paths).map(addressOf);

const FILES = {
  "main.tf": `
    resource "t" "a" {}
    resource "t" "b" {}
    resource "t" "keys" {}
    module "m" {
      source   = "./m"
      for_each = t.keys.all
      x        = t.a.id # not each.value
      y        = t.b.id
      z        = each.value
      w        = each["value"]
      shadowed = [for each in [1] : each]
    }
    locals {
      one = module.m["k"].x
      all = module.m
    }
    data "t" "d" {
      id         = local.one
      depends_on = [t.b, t.undeclared]
    }
    data "t" "after" { depends_on = [module.m] }`,
  "m/main.tf": `
    variable "x" {}
    variable "y" {}
    variable "z" {}
    variable "w" {}
    variable "shadowed" {}
    resource "t" "inner" {}
    output "x" { value = var.x }
    output "y" { value = var.y }`,
};

test.each([
  ["local.one", ["module.m.output.x"]],
  ["local.all", ["module.m.output.x", "module.m.output.y"]],
  ["module.m.var.x", ["t.a"]],
  ["module.m.var.z", ["t.keys"]],
  ["module.m.var.w", ["t.keys"]],
  ["module.m.var.shadowed", []],
])("%s directly references %j", (address, expected) => {
  const { graph, findDeclaration } = loadGraph(FILES);
  const paths = graph.findUpstream(findDeclaration(address), { edges: "reference", stopAt: () => true });
  expect(listAddresses(paths)).toEqual(expected);
});

test("depends_on is an edge that carries no value", () => {
  const { graph, findDeclaration } = loadGraph(FILES);
  const start = listDeclarationNodes(findDeclaration("data.t.d"));
  const listDirectEdges = (edges) =>
    graph.findUpstream(start, { edges, stopAt: () => true }).map(({ to, ordersOnly }) => [addressOf(to), ordersOnly]);
  expect(listDirectEdges("reference")).toEqual([
    ["local.one", false],
    ["t.b", true],
  ]);
  expect(listDirectEdges("value")).toEqual([["local.one", false]]);
});

test("a path enters a module through the argument that is used", () => {
  const { graph, findDeclaration } = loadGraph(FILES);
  const paths = graph.findUpstream(findDeclaration("data.t.d"), { edges: "reference" });
  const steps = listPathSteps(paths.find(({ to }) => addressOf(to) === "t.a"));
  expect(listAddresses(steps)).toEqual(["t.a", "module.m.var.x", "module.m.output.x", "local.one"]);
});

test("ordering edges include the enclosing calls, and all of a module in depends_on", () => {
  const { graph, findDeclaration } = loadGraph(FILES);
  const listUpstream = (address) => listAddresses(graph.findUpstream(findDeclaration(address), { edges: "ordering" }));
  expect(listUpstream("module.m.t.inner")).toEqual(["t.keys"]);
  expect(listUpstream("data.t.after")).toContain("module.m.t.inner");
  expect(listUpstream("local.one")).not.toContain("t.b");
});

test("a downstream search crosses module boundaries and ends at stopAt", () => {
  const { graph, findDeclaration } = loadGraph(FILES);
  const stopAt = ({ to }) => to.declaration.kind === "local";
  const paths = graph.findDownstream(findDeclaration("t.a"), { edges: "value", stopAt });
  expect(listAddresses(paths)).toEqual(["module.m.var.x", "module.m.output.x", "local.one", "local.all"]);
});

const SCOPED_FILES = {
  "terraform.tfvars": `name = "a"`,
  "main.tf": `
    variable "name" {}
    variable "rules" {}
    variable "ids" {}
    resource "t" "a" {
      name = var.name
      dynamic "rule" {
        for_each = var.rules
        content { port = rule.value }
      }
      provisioner "local-exec" { command = self.name }
    }
    import {
      for_each = var.ids
      to       = t.a
      id       = each.value
    }`,
};

test("value edges resolve self, continue through the selected argument, and end in a var file", () => {
  const { graph, findDeclaration } = loadGraph(SCOPED_FILES);
  const start = listDeclarationNodes(findDeclaration("t.a"), ["provisioner"]);
  expect(listAddresses(graph.findUpstream(start, { edges: "value" }))).toEqual(["t.a"]);
  const throughResource = (resource, { reference }) => listDeclarationNodes(resource, [reference.attribute]);
  const { nodes } = graph.traceUpstream(start, { edges: "value", throughResource });
  expect(nodes.map(({ name, syntax }) => `${syntax.file.path} ${name}`)).toEqual([
    "main.tf provisioner",
    "main.tf name",
    "terraform.tfvars =",
  ]);
});

test("an iterator resolves to the for_each of its dynamic block", () => {
  const { tree, graph, findDeclaration } = loadGraph(SCOPED_FILES);
  const [content] = findDeclaration("t.a").declaration.syntax.blocks[0].blocks;
  const paths = graph.findUpstream(listArgumentNodes(tree, "t.a", content), { edges: "value" });
  expect(listAddresses(paths)).toEqual(["var.rules"]);
});

test("each resolves to the for_each of an import block", () => {
  const { tree, graph } = loadGraph(SCOPED_FILES);
  const start = listArgumentNodes(tree, "import", tree.module.otherBlocks[0], "id");
  expect(listAddresses(graph.findUpstream(start, { edges: "value" }))).toEqual(["var.ids"]);
});

test("a search terminates on a long cycle", () => {
  const length = 20_000;
  const locals = Array.from({ length }, (_, index) => `l${index} = local.l${(index + 1) % length}`);
  const { graph, findDeclaration } = loadGraph({ "main.tf": `locals {\n${locals.join("\n")}\n}` });
  const start = findDeclaration("local.l0");
  expect(listPathSteps(graph.findUpstream(start, { edges: "reference" }).at(-1))).toHaveLength(length);
  expect(graph.findDownstream(start, { edges: "reference" })).toHaveLength(length);
});
