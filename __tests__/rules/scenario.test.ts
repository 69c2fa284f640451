import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { failuresOf } from "../../src/analysis/evaluation-failures.ts";
import { toHcl } from "../../src/eval/hcl-text.ts";
import { fromJson } from "../../src/eval/json.ts";
import { Budget } from "../../src/eval/scope.ts";
import { holdsSecret, typeOf } from "../../src/eval/value.ts";
import { declarationsIn, loadTree } from "../../src/modules/tree.ts";
import { Scenario } from "../../src/rules/index-risk/search/scenario.ts";
import { loaderOf, output, variable } from "../support/index-risks.ts";

const loader = loaderOf({
  "main.tf": `
    ${variable("on", "bool", "true")}
    ${variable("zones", "list(string)", `["a"]`)}
    ${variable("pools", "map(object({ size = optional(number), tags = list(string) }))", "{}")}
    locals {
      many   = length(var.zones) > 1
      first  = var.zones[0]
      tags   = flatten([for pool in var.pools : pool.tags])
      hidden = var.on ? sensitive("a") : "a"
      typed  = var.on ? tolist(["a"]) : toset(["a"])
      either = try(local.tags[1], local.many ? local.first : local.hidden)
    }
    resource "terraform_data" "pool" {
      for_each = var.pools
      input    = each.value.tags
    }
    module "site" {
      source = "./site"
      count  = var.on ? length(var.zones) : 0
      names  = concat(local.tags, [var.zones[count.index]])
    }
    ${output("[for pool in terraform_data.pool : pool.output[0]]", "inputs")}
    ${output("[module.site[*].last, module.site[0].second]", "sites")}
    ${output("[local.either, local.typed]", "locals")}
    ${output("local.hidden", "hidden")}`,
  "site/main.tf": `
    ${variable("names", "list(string)")}
    ${output("var.names[length(var.names) - 1]", "last")}
    ${output("var.names[1]", "second")}`,
});

function start(changes: { input: string; value: ReturnType<typeof fromJson> }[]) {
  const inputs = new Map(changes.map(({ input, value }) => [input.slice("var.".length), value]));
  const side = { tree: loadTree(loader, "."), inputs, sources: loader.sources };
  return Scenario.today(side, { workspace: undefined, shortCircuits: true }, new Budget());
}

/** All that can be seen of one declaration. */
function look(scenario: Scenario, position: number) {
  const all = declarationsIn(scenario.context.tree).filter(({ declaration }) => !("count" in declaration));
  const located = all[position % all.length];
  const [seen, { inputs, usesFailure }] = scenario.trace((evaluation) => ({
    failures: failuresOf(evaluation, located).map(({ node, instance }) => [node.start, node.end, instance]),
    values: evaluation
      .instancesOf(located.node)
      .map((module) => evaluation.named(module, located.declaration).value)
      .map((value) => [toHcl(value), typeOf(value), holdsSecret(value)]),
  }));
  return { ...seen, inputs: [...inputs].sort(), usesFailure };
}

const names = fc.array(fc.constantFrom("a", "b"), { maxLength: 2 });
const pools = fc.dictionary(fc.constantFrom("x", "y"), fc.record({ size: fc.constantFrom(null, 1), tags: names }));
const change = fc
  .oneof(
    ...Object.entries({ on: fc.boolean(), zones: names, pools }).map(([name, json]) =>
      fc.tuple(fc.constant(name), json),
    ),
  )
  .map(([name, json]) => ({ input: `var.${name}`, value: fromJson(json) }));
const step = fc.record({ from: fc.nat(), change, looks: fc.array(fc.nat(), { maxLength: 12, size: "max" }) });

test("a scenario that reuses the work of others sees what a fresh evaluation does", () => {
  const property = fc.property(fc.array(step, { minLength: 4, maxLength: 10 }), (steps) => {
    const scenarios = [start([])];
    for (const { from, change, looks } of steps) {
      const scenario = scenarios[from % scenarios.length].with(change);
      scenarios.push(scenario);
      const fresh = start([...scenario.changes.values()]);
      for (const position of looks) expect(look(scenario, position)).toEqual(look(fresh, position));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
