// plangate's own processor time and peak memory, without the engine's, when its input grows tenfold.
import assert from "node:assert/strict";
import { inSeconds, target } from "./support/measure.mjs";
import { heldReads, resources, SHARED_STATE, stage, stateOf, times } from "./support/pull-request.mjs";

function withResources(count) {
  const { plangate } = stage({
    base: { "main.tf": resources(count), "terraform.tfstate": stateOf(count) },
    head: { "main.tf": resources(count).replaceAll('"value"', '"changed"') },
  });
  const usage = plangate("check");
  assert.equal(usage.report.roots[0].changes.change, count);
  return usage;
}

const lookup = (i, guard) => `variable "on${i}" {
  type    = bool
  default = true
}

resource "terraform_data" "gateway${i}" {
  count = var.on${i} ? 1 : 0
}

output "gateway${i}" {
  value = ${guard ? `var.on${i} ? terraform_data.gateway${i}[0].id : null` : `terraform_data.gateway${i}[0].id`}
}
`;

function withFiles(count) {
  const head = Object.fromEntries(times(count, (i) => [`file${i}.tf`, lookup(i, true)]));
  const usage = stage({ base: { "main.tf": "" }, head }).plangate("check");
  assert.equal(usage.report.roots[0].changes.add, count);
  return usage;
}

function withRisks(count) {
  const head = { "main.tf": times(count, (i) => lookup(i, false)).join("\n") };
  const usage = stage({ base: { "main.tf": "" }, head }).plangate("scan", { status: 1 });
  assert.equal(usage.report.findings.length, count);
  return usage;
}

function withRereads(count) {
  const { plangate } = stage({
    base: { "main.tf": heldReads(count, "old"), ...SHARED_STATE },
    head: { "main.tf": heldReads(count, "new") },
    apply: true,
  });
  const usage = plangate("check", { status: 1 });
  assert.equal(usage.report.findings.length, count);
  return usage;
}

function grow(name, count, measure) {
  const [small, large] = [measure(count), measure(count * 10)];
  const what = `${count * 10} ${name} against ${count}`;
  target(`time for ${what}`, large.seconds / small.seconds, {
    atMost: 12,
    from: `${inSeconds(large.seconds)} against ${inSeconds(small.seconds)}`,
  });
  target(`memory for ${what}`, large.megabytes / small.megabytes, {
    atMost: 12,
    from: `${Math.round(large.megabytes)} MB against ${Math.round(small.megabytes)} MB`,
  });
  return large;
}

grow("files", 200, withFiles);
grow("index risks", 500, withRisks);
grow("needless re-reads", 30, withRereads);
target("memory for 10000 resources", grow("resources", 1000, withResources).megabytes, { atMost: 512, unit: " MB" });
