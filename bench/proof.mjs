// A failing pull request on 1,000 resources, with its fixes confirmed, against the engine's own init, plan and show.
import assert from "node:assert/strict";
import { inSeconds, race, target } from "./support/measure.mjs";
import { ENGINE, heldReads, resources, SHARED_STATE, stage, stateOf } from "./support/pull-request.mjs";

const FINDINGS = 3;

const { engine, plangate } = stage({
  base: {
    "main.tf": resources(1000),
    "terraform.tfstate": stateOf(1000),
    "reads.tf": heldReads(FINDINGS, "old"),
    ...SHARED_STATE,
  },
  head: { "reads.tf": heldReads(FINDINGS, "new") },
  apply: true,
});
function check() {
  const { findings } = plangate("check", { status: 1 }).report;
  assert.equal(findings.filter(({ proof }) => proof === "confirmed").length, FINDINGS);
}

const [ours, theirs] = await race([check, engine]);
target(`a failing check with proof against ${ENGINE}`, ours / theirs, {
  atMost: 2.2,
  from: `${inSeconds(ours)} against ${inSeconds(theirs)}`,
});
