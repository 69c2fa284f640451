// Checks and verifies a recorded JSON plan with edits, for what no engine in the lab can plan.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../../src/report/report.ts";
import type { Verification } from "../../src/report/verification.ts";
import { replayed } from "./replayed-engine.ts";

export type PlanJson = ReturnType<typeof JSON.parse>;
type PlanEdit = (plan: PlanJson) => unknown;

export function usePlanFile(...scenario: Parameters<typeof replayed>) {
  const repository = replayed(...scenario);
  let recordedPlan: string | undefined;

  function runOnPlan(editPlan: PlanEdit | undefined, args: string[]) {
    recordedPlan ??= readFileSync(join(repository.savePlan(), "out/plan.json"), "utf8");
    const plan = JSON.parse(recordedPlan);
    editPlan?.(plan);
    repository.write({ "out/plan.json": JSON.stringify(plan) });
    return repository.plangate([...args, ".", "--plan-file=out/plan.json"]);
  }

  return {
    async check(editPlan?: PlanEdit, option = "--format=json") {
      const format = option.startsWith("--format") ? [] : ["--format=json"];
      const result = await runOnPlan(editPlan, ["check", "--base=main", option, ...format]);
      return {
        ...result,
        get report(): Report {
          return JSON.parse(result.stdout);
        },
      };
    },
    /** Returns each new change as "kind action address attribute". */
    async verify(reviewed: { stdout: string }, editPlan?: PlanEdit) {
      repository.write({ "out/reviewed.json": reviewed.stdout });
      const { status, stdout } = await runOnPlan(editPlan, ["verify", "--report=out/reviewed.json", "--format=json"]);
      const { roots }: Verification = JSON.parse(stdout);
      const newChanges = roots.flatMap((root) =>
        root.new.map(({ kind, action, address, attribute }) => [kind, action, address, attribute].join(" ").trim()),
      );
      return { status, newChanges };
    },
  };
}
