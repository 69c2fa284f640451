// Eight roots of 100 resources, planned at once against one by one. The target is for two cores.
import assert from "node:assert/strict";
import { availableParallelism } from "node:os";
import { inSeconds, race, target } from "./support/measure.mjs";
import { resources, stage, stateOf, times } from "./support/pull-request.mjs";

const inEachRoot = (name, text) => Object.fromEntries(times(8, (i) => [`root${i}/${name}`, text]));

// Like any real root, each starts a provider.
const WITH_PROVIDER = 'resource "null_resource" "plugin" {}\n';

for (const [kind, more] of [
  ["with a provider", WITH_PROVIDER],
  ["of built-in resources", ""],
]) {
  const { plangate } = stage({
    base: { ...inEachRoot("main.tf", resources(100)), ...inEachRoot("terraform.tfstate", stateOf(100)) },
    head: inEachRoot("main.tf", resources(101) + more),
  });
  const check = (flags) => () => assert.equal(plangate("check", { flags }).report.roots.length, 8);
  const [atOnce, oneByOne] = await race([check([]), check(["--parallelism", "1"])]);
  target(`eight roots ${kind} on ${availableParallelism()} cores against one by one`, atOnce / oneByOne, {
    atMost: 0.65,
    from: `${inSeconds(atOnce)} against ${inSeconds(oneByOne)}`,
  });
}
