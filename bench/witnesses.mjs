// A pull request that adds 100 index risks: how many plans it takes to confirm them and their fixes.
import assert from "node:assert/strict";
import { inSeconds, secondsOf, target } from "./support/measure.mjs";
import { countingEngine, resources, stage, times } from "./support/pull-request.mjs";

const RISKS = 100;

const forgottenSwitch = (i) => `variable "create${i}" {
  type    = bool
  default = true
}

resource "terraform_data" "optional${i}" {
  count = var.create${i} ? 1 : 0
}

output "id${i}" {
  value = terraform_data.optional${i}[0].id
}
`;

const { engine, plangate } = stage({
  base: { "main.tf": resources(1) },
  head: { "risks.tf": times(RISKS, forgottenSwitch).join("\n") },
  apply: true,
});
const { env, commands } = countingEngine();
let result;
const ours = await secondsOf(() => (result = plangate("check", { env })));
const theirs = await secondsOf(engine);
const confirmed = result.report.findings.filter(({ proof, fix }) => proof === "confirmed" && fix.confirmed);
assert.equal(confirmed.length, RISKS);
target(`plans for ${RISKS} index risks`, commands().filter((command) => command === "plan").length, {
  atMost: 12,
  unit: "",
  from: `${inSeconds(ours)} against the engine's ${inSeconds(theirs)}`,
});
