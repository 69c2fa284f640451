import { diffForPlan, diffOfSources } from "../../analysis/base-diff/for-plan.ts";
import type { BaseDiff } from "../../analysis/base-diff/index.ts";
import { pathText } from "../../analysis/changes/attributes.ts";
import { declarationPlace } from "../../analysis/changes/declaration-place.ts";
import { Drift } from "../../analysis/changes/drift.ts";
import { changesIn } from "../../analysis/changes/index.ts";
import type { ListedChange } from "../../analysis/changes/listing.ts";
import { firstFileOf } from "../../analysis/error-location.ts";
import { Origins, type TracedChange, UNTRACED } from "../../analysis/origins/index.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { orOutOfSteps } from "../../eval/scope.ts";
import { hiddenValues, type SafePart, SafeValues } from "../../analysis/sensitivity/safe-values.ts";
import { groupBy } from "../../report/group.ts";
import type { RootReport } from "../../report/report.ts";
import { type AttributeChange, losesObject, type ResourceChange } from "../../report/resource-change.ts";
import type { RootSources } from "../../roots/root-source.ts";
import type { Loss } from "../../rules/loss.ts";
import type { AnalyzedChange } from "../../rules/rule.ts";
import { ChangeDetailFinder, type ChangeDetails } from "./change-details.ts";
import { type ChangeWithOrigins, listLosses } from "./losses.ts";
import { listPlanEffects, type PlanEffects } from "./plan-effects.ts";
import { failedChecksOf } from "./remarks.ts";
import { addSourceDigests } from "./source-digests.ts";

/** What a root's report says of its plan, and what the plan replaces or destroys. */
export interface PlanChanges {
  readonly shown: Required<Pick<RootReport, "resources" | "outputs" | "failedChecks">> & PlanEffects;
  readonly analyzed: readonly AnalyzedChange[];
  readonly losses: readonly Loss[];
}

/** What has been worked out by the time that the steps run out is kept. The rest is left out. */
function asFarAsPossible<Item, Result>(
  root: PlannedRoot,
  items: readonly Item[],
  prepare: (intact: PlannedRoot) => (item: Item) => Result,
): Map<Item, Result> {
  const results = new Map<Item, Result>();
  if (items.length === 0) return results;
  root.withOwnSteps((intact) => {
    const resultOf = prepare(intact);
    for (const item of items) results.set(item, resultOf(item));
  });
  return results;
}

function attributesOf(
  { parts }: ListedChange,
  traced: TracedChange,
  safe: readonly SafePart[] | undefined,
  details: ChangeDetails | undefined,
): AttributeChange[] {
  const all = parts.map((part, at): AttributeChange => {
    const { steps, ...values } = safe?.[at] ?? { steps: part.steps.slice(0, 1), ...hiddenValues(part) };
    const { origin, file, line } = traced.parts.get(part) ?? traced;
    const hasOwnOrigin = origin !== traced.origin || file !== traced.file || line !== traced.line;
    return {
      path: pathText(steps),
      ...values,
      ...details?.attributes[at],
      forcesReplacement: part.forcesReplacement,
      ...(part.isComputed && { computed: true }),
      ...(hasOwnOrigin && { origin, file, line }),
    };
  });
  // Parts whose keys are hidden share a path.
  const byPath = groupBy(all, (each) => ("before" in each || "after" in each ? each : each.path));
  return [...byPath.values()].map((same) => same.find(({ forcesReplacement }) => forcesReplacement) ?? same[0]);
}

function resourceChangeOf(
  listed: ListedChange,
  traced: TracedChange,
  safe: readonly SafePart[] | undefined,
  details: ChangeDetails | undefined,
): ResourceChange {
  const {
    change: { id, previousId, imports, forgetsOldObject, unrecognized },
    action,
  } = listed;
  const { origin, file, line, cause } = traced;
  return {
    address: id,
    ...(previousId !== id && { previousAddress: previousId }),
    action,
    ...(forgetsOldObject && { forgetsOldObject }),
    ...(unrecognized && { unrecognized }),
    ...(action === "replace" && { createsFirst: listed.change.createsFirst }),
    ...(imports && action !== "import" && { imported: true }),
    origin,
    file,
    line,
    cause,
    attributes: attributesOf(listed, traced, safe, details),
    ...details?.resource,
  };
}

/** Does what `planChangesOf` needs of the source alone. */
export function prepareForChanges(sources: RootSources): void {
  orOutOfSteps(() => diffOfSources(sources));
  sources.repository?.isTracked(firstFileOf(sources.head.tree.module));
}

/** Lists each change of a plan with its origin, and with those of its values that are safe to show. */
export function planChangesOf(root: PlannedRoot): PlanChanges {
  const { outputs } = root.plan;
  // If the steps run out, it is not what is lost that goes untraced.
  const listed = changesIn(root);
  const worstFirst = [...listed.filter(losesObject), ...listed.filter((each) => !losesObject(each))];
  let diff: BaseDiff | undefined;
  const drift = new Drift(root);
  const traced = asFarAsPossible(root, worstFirst, (intact) => {
    const origins = new Origins(intact, (diff ??= diffForPlan(root)), drift, listed);
    return ({ change }) => origins.of(change.id);
  });

  const safeValuesIn = (intact: PlannedRoot): SafeValues => new SafeValues(intact, (diff ??= diffForPlan(root)), drift);
  const safeParts = asFarAsPossible(root, worstFirst, (intact) => {
    const values = safeValuesIn(intact);
    return ({ change, parts }) => parts.map((part) => values.ofPart(change, part));
  });
  const safeOutputs = asFarAsPossible(root, outputs, (intact) => {
    const values = safeValuesIn(intact);
    return (output) => values.ofOutput(output);
  });
  const details = asFarAsPossible(root, worstFirst, (intact) => {
    const finder = new ChangeDetailFinder(intact, safeValuesIn(intact));
    return (item) => finder.findForChange(item);
  });
  const outputPreviews = asFarAsPossible(root, outputs, (intact) => {
    const finder = new ChangeDetailFinder(intact, safeValuesIn(intact));
    return (output) => finder.findForOutput(output);
  });

  const all = listed.map((item): ChangeWithOrigins => {
    const origin = traced.get(item) ?? UNTRACED;
    return {
      change: item.change,
      resource: resourceChangeOf(item, origin, safeParts.get(item), details.get(item)),
      declaredAt: declarationPlace(root, item.change.address),
      traced: origin,
    };
  });
  return {
    shown: addSourceDigests(root, {
      resources: all.map(({ resource }) => resource),
      ...listPlanEffects(
        root,
        all.map(({ resource }) => resource),
      ),
      outputs: outputs.map((output) => ({
        name: output.name,
        action: output.action,
        ...safeOutputs.get(output),
        ...outputPreviews.get(output),
      })),
      failedChecks: failedChecksOf(root),
    }),
    analyzed: all,
    losses: listLosses(root, all),
  };
}
