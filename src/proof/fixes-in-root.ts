import type { Diagnostic } from "../engine/diagnostics.ts";
import { isStructural } from "../engine/faults.ts";
import type { Plan } from "../engine/plan.ts";
import { code, type Edit, type Prose } from "../report/finding.ts";
import { names } from "../report/phrases.ts";
import type { RuleClaim } from "../rules/rule.ts";
import { newlyDestroyed, noLongerCreated, notSpared } from "./compare-plans.ts";
import { tryEditsOnWitnesses } from "./fixes-with-witnesses.ts";
import { type ProofRoot, usesFile } from "./proof-root.ts";
import type { CompleteFix } from "./proposed-fixes.ts";
import {
  makeSecondPlan,
  notMade,
  type ProofBudget,
  refuted,
  type SecondPlanResult,
  showSecondPlan,
} from "./second-plan.ts";

/** `plannedWith` has all the fixes that were in that plan. */
export type ResultInRoot = SecondPlanResult<{ readonly plan: Plan; readonly plannedWith: readonly CompleteFix[] }>;

export const removedCauseOf = ({ rule, fixDetails }: RuleClaim): string | undefined =>
  fixDetails === undefined ? undefined : rule.fix?.removedCause?.(fixDetails);

const editsIn = (root: ProofRoot, fixes: readonly CompleteFix[]): Edit[] =>
  fixes.flatMap(({ edits }) => edits).filter(({ file }) => usesFile(root, file));

/** The error's line would be that of the edited file, and only an error of structure is sure to hold no secret. */
function describeFirstError([error]: readonly Diagnostic[]): Prose {
  const where = error?.file === undefined ? "" : ` in ${code(error.file)}`;
  return error && isStructural(error) ? `${where}, with ${code(error.summary)}` : where;
}

/** Holds if the root's plan with all these fixes passes, destroys nothing more than the first plan, and creates no less. */
async function planWithFixes(
  root: ProofRoot,
  fixes: readonly CompleteFix[],
  budget: ProofBudget,
): Promise<ResultInRoot> {
  const second = await makeSecondPlan(root, { edits: editsIn(root, fixes) }, budget);
  if (second.kind === "not-made") return second;
  const thePlan = root.name === "." ? "the plan" : `the plan of ${code(root.name)}`;
  if (second.errors.length > 0) return refuted(`With that edit, ${thePlan} fails${describeFirstError(second.errors)}.`);
  const shown = await showSecondPlan(second, budget);
  if (shown.kind === "not-made") return shown;
  const { plan } = shown;
  const dropped = noLongerCreated(root.planned.plan, plan);
  if (dropped.length > 0) return refuted(`With that edit, ${thePlan} creates fewer instances of ${names(dropped)}.`);
  const destroyed = newlyDestroyed(root.planned.plan, plan);
  if (destroyed.length === 0) return { kind: "holds", plan, plannedWith: fixes };
  if (!root.planned.plan.errored)
    return refuted(`With that edit, ${thePlan} also replaces or destroys ${names(destroyed)}.`);
  return notMade(
    `With that edit, ${thePlan} passes, but replaces or destroys ${names(destroyed)}. The first plan failed, so it does not show whether the edit causes that.`,
  );
}

function objectionTo(claim: RuleClaim, planWithFix: Plan): Prose | undefined {
  const { rule, fixDetails, finding } = claim;
  const ofRule = fixDetails === undefined ? undefined : rule.fix?.objection?.(fixDetails, planWithFix);
  if (ofRule !== undefined || removedCauseOf(claim) !== undefined) return ofRule;
  const [stillChanged] = notSpared(finding.impact, planWithFix);
  return stillChanged && `With that edit, ${code(stillChanged.address)} still changes.`;
}

/** What becomes of some fixes that do no harm in one plan, once it is asked whether each mends its findings in the root. */
async function checkThatTheyMend(
  root: ProofRoot,
  fixes: readonly CompleteFix[],
  planned: ResultInRoot,
  budget: ProofBudget,
): Promise<Map<CompleteFix, ResultInRoot>> {
  if (planned.kind !== "holds") return new Map(fixes.map((fix) => [fix, planned]));
  const claimsOf = (fix: CompleteFix): RuleClaim[] =>
    fix.claims.filter((each) => each.root === root).map(({ claim }) => claim);
  const withWitness = fixes.flatMap(claimsOf).filter(({ finding }) => finding.witness?.tfvars !== undefined);
  const failures = await tryEditsOnWitnesses(root, withWitness, editsIn(root, fixes), budget);
  const failureOf = (claim: RuleClaim): ResultInRoot | undefined => {
    const objection = objectionTo(claim, planned.plan);
    return objection === undefined ? failures.get(claim) : refuted(objection);
  };
  return new Map(fixes.map((fix) => [fix, claimsOf(fix).map(failureOf).find(Boolean) ?? planned]));
}

const CLASHES = "It works alone, but not together with another fix. Apply the confirmed one, and check again.";

/**
 * `plangate fix` writes all confirmed fixes at once, so those that each hold alone must also hold together. If they do
 * not, only the first stays confirmed.
 */
async function withoutClashes(
  root: ProofRoot,
  alone: ReadonlyMap<CompleteFix, ResultInRoot>,
  budget: ProofBudget,
): Promise<Map<CompleteFix, ResultInRoot>> {
  const holding = [...alone].flatMap(([fix, { kind }]) => (kind === "holds" ? [fix] : []));
  const isUntried = holding.length > 1 && holding.length < alone.size;
  const holdTogether = isUntried && (await planWithFixes(root, holding, budget)).kind === "holds";
  const withheld = holdTogether ? [] : holding.slice(1);
  return new Map([...alone, ...withheld.map((fix) => [fix, notMade(CLASHES)] as const)]);
}

/** With `sharePlan`, all the fixes are tried in one plan, and each alone only if that plan fails or does harm. */
export async function tryFixesIn(
  root: ProofRoot,
  fixes: readonly CompleteFix[],
  { sharePlan, budget }: { readonly sharePlan: boolean; readonly budget: ProofBudget },
): Promise<Map<CompleteFix, ResultInRoot>> {
  const together = sharePlan && fixes.length > 1 ? await planWithFixes(root, fixes, budget) : undefined;
  if (together?.kind === "holds") return checkThatTheyMend(root, fixes, together, budget);
  const results = new Map<CompleteFix, ResultInRoot>();
  for (const fix of fixes) {
    const alone = await checkThatTheyMend(root, [fix], await planWithFixes(root, [fix], budget), budget);
    for (const [each, result] of alone) results.set(each, result);
  }
  return together ? withoutClashes(root, results, budget) : results;
}
