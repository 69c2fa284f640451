// The fix of a risk has to survive the witness, or to refuse it with a validation.
import { editsByFile } from "../edits/apply.ts";
import type { Diagnostic } from "../engine/diagnostics.ts";
import type { Edit, Place } from "../report/finding.ts";
import type { RuleClaim } from "../rules/rule.ts";
import type { ProofRoot } from "./proof-root.ts";
import { makeSecondPlan, OUTAGE, type ProofBudget, refuted, type SecondPlanResult } from "./second-plan.ts";
import { settleInBatches, type SharedWitness, sharedWitnessesOf, tfvarsOf } from "./witness-batches.ts";
import { failsAt } from "./witnesses.ts";

const STILL_FAILS = refuted("With that edit, the witness still fails the plan.");

const isRefusedInput = ({ summary }: Diagnostic): boolean => summary.startsWith("Invalid value for");

const addsValidation = ({ claims }: SharedWitness): boolean =>
  claims.some(({ finding }) =>
    finding.fix?.edits?.some(({ after }) => after.some((line) => line.trim() === "validation {")),
  );

/** Where a place is once the edits are made. */
function afterEdits<Placed extends Place>(place: Placed, byFile: ReadonlyMap<string, readonly Edit[]>): Placed {
  const above = byFile.get(place.file)?.filter(({ endLine }) => endLine < place.line) ?? [];
  const added = above.reduce((sum, { before, after }) => sum + after.length - before.length, 0);
  return { ...place, line: place.line + added, endLine: (place.endLine ?? place.line) + added };
}

/**
 * Plans a root with some edits and the witnesses of the claims that they are for. Gives the claims whose edits are not
 * shown to work. One witness may break other lookups too, and the errors of those do not count against the edits.
 */
export async function tryEditsOnWitnesses(
  root: ProofRoot,
  claims: readonly RuleClaim[],
  edits: readonly Edit[],
  budget: ProofBudget,
): Promise<Map<RuleClaim, SecondPlanResult<never>>> {
  const byFile = editsByFile(edits);
  const edited = new Set(claims);
  const otherLookups = root.claims
    .filter((claim) => claim.finding.witness && !edited.has(claim))
    .map(({ finding }) => ({
      ...afterEdits(finding, byFile),
      cause: finding.cause.map((step) => afterEdits(step, byFile)),
    }));
  const failures = new Map<RuleClaim, SecondPlanResult<never>>();

  const tryBatch = async (batch: readonly SharedWitness[]): Promise<readonly SharedWitness[]> => {
    const plan = await makeSecondPlan(root, { edits, tfvars: tfvarsOf(batch) }, budget);
    const errors = plan.kind === "made" ? plan.errors : [];
    // The engine reports all the refusals of one variable at one place.
    const { size: refused } = new Set(errors.filter(isRefusedInput).map(({ file, line }) => `${file}:${line}`));
    const isOwn = (error: Diagnostic): boolean =>
      !isRefusedInput(error) && !otherLookups.some((other) => failsAt(other, [error]));
    // A refusal may end the plan, which then shows nothing of a witness that was not refused.
    const works = !errors.some(isOwn) && (refused === 0 || refused === batch.length || batch.length === 1);
    if ((!works || plan === OUTAGE) && batch.length > 1) return batch;
    const failure = plan.kind === "made" ? !works && STILL_FAILS : plan;
    if (failure) for (const claim of batch.flatMap((witness) => witness.claims)) failures.set(claim, failure);
    return [];
  };

  const witnesses = sharedWitnessesOf(root, claims);
  await settleInBatches(
    witnesses.filter((witness) => !addsValidation(witness)),
    tryBatch,
  );
  await settleInBatches(witnesses.filter(addsValidation), tryBatch);
  return failures;
}
