import { diffForPlan } from "../../analysis/base-diff/for-plan.ts";
import { pathText } from "../../analysis/changes/attributes.ts";
import { Drift } from "../../analysis/changes/drift.ts";
import { InvocationOrigins } from "../../analysis/changes/invocation-origins.ts";
import { listConfigAttributes } from "../../analysis/changes/invocations.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { hiddenValues, SafeValues } from "../../analysis/sensitivity/safe-values.ts";
import type { RootReport } from "../../report/report.ts";
import type { ActionInvocation, ResourceChange } from "../../report/resource-change.ts";

/** The fields of a root's report that are absent when the plan has nothing for them. */
export type PlanEffects = Pick<RootReport, "invocations" | "unrecognizedChanges">;

function listInvocations(root: PlannedRoot, resources: readonly ResourceChange[]): ActionInvocation[] {
  const origins = new InvocationOrigins(root, new Map(resources.map((resource) => [resource.address, resource])));
  const buildInvocations = (safeValues: SafeValues | undefined): ActionInvocation[] =>
    root.plan.invocations.map((invocation) => ({
      address: invocation.address,
      trigger: invocation.trigger,
      ...(safeValues ? origins.findOrigin(invocation) : { origin: "unknown" }),
      attributes: listConfigAttributes(invocation).map((part) => ({
        path: pathText(part.steps),
        ...(safeValues?.getConfigValue(invocation, part) ?? hiddenValues(part)),
        forcesReplacement: false,
      })),
    }));
  const invocations = root.withOwnSteps((intact) =>
    buildInvocations(new SafeValues(intact, diffForPlan(root), new Drift(root))),
  );
  return invocations instanceof OutOfSteps ? buildInvocations(undefined) : invocations;
}

/** Lists the action invocations and the unrecognized changes of a plan. `resources` are its traced resource changes. */
export function listPlanEffects(root: PlannedRoot, resources: readonly ResourceChange[]): PlanEffects {
  const { invocations, unrecognizedChanges } = root.plan;
  return {
    ...(invocations.length > 0 && { invocations: listInvocations(root, resources) }),
    ...(unrecognizedChanges.length > 0 && { unrecognizedChanges }),
  };
}
