import { posix } from "node:path";
import pLimit from "p-limit";
import type { Diagnostic } from "../engine/diagnostics.ts";
import { isLanguageError } from "../engine/faults.ts";
import { code, type Place, type UnprovedFinding } from "../report/finding.ts";
import { groupBy } from "../report/group.ts";
import type { RuleClaim } from "../rules/rule.ts";
import type { ProofRoot, RootClaim } from "./proof-root.ts";
import {
  makeSecondPlan,
  notMade,
  OUTAGE,
  type ProofBudget,
  refuted,
  type SecondPlan,
  type SecondPlanResult,
} from "./second-plan.ts";
import { settleInBatches, type SharedWitness, sharedWitnessesOf, tfvarsOf } from "./witness-batches.ts";

export type WitnessResults = ReadonlyMap<RuleClaim, SecondPlanResult>;

/** Whether the engine fails at a finding's lookup. In a template or a downloaded module, that is its last step. */
export function failsAt(finding: Pick<UnprovedFinding, keyof Place | "cause">, errors: readonly Diagnostic[]): boolean {
  const isAt = (place: Place, { file, line = 0, detail }: Diagnostic): boolean => {
    const isOnItsLines = file === place.file && place.line <= line && line <= (place.endLine ?? place.line);
    // An error in a template lies at the `templatefile` call, and names the template's own line in its text.
    return isOnItsLines || detail.includes(`${posix.basename(place.file)}:${place.line},`);
  };
  const places = [finding, ...finding.cause.slice(-1)];
  return errors.filter(isLanguageError).some((error) => places.some((place) => isAt(place, error)));
}

function judgeWitness(finding: UnprovedFinding, { errors }: SecondPlan): SecondPlanResult {
  const [error] = errors;
  if (!error) return refuted("With this input the plan passes.");
  if (failsAt(finding, errors)) return { kind: "holds" };
  // The error's own words are left out, as they may hold a secret.
  const where = error.file === undefined ? "" : `, at ${code(`${error.file}:${error.line ?? 1}`)}`;
  return notMade(`With this input the plan fails elsewhere first${where}.`);
}

/** An error on the lines of two witnesses may come from either. */
function sharingAnError(batch: readonly SharedWitness[], errors: readonly Diagnostic[]): Set<SharedWitness> {
  const witnessesAt = (error: Diagnostic): SharedWitness[] =>
    batch.filter(({ claims }) => claims.some(({ finding }) => failsAt(finding, [error])));
  return new Set(errors.map(witnessesAt).flatMap((witnesses) => (witnesses.length > 1 ? witnesses : [])));
}

/** A rule that gives a `proofReason` knows that a plan would wrongly refute its witness. */
const hasTestableWitness = ({ claim: { finding } }: RootClaim): boolean =>
  finding.witness?.tfvars !== undefined && finding.proofReason === undefined;

async function tryWitnessesIn(
  root: ProofRoot,
  claims: readonly RuleClaim[],
  budget: ProofBudget,
): Promise<WitnessResults> {
  const results = new Map<RuleClaim, SecondPlanResult>();
  await settleInBatches(sharedWitnessesOf(root, claims), async (batch) => {
    const plan = await makeSecondPlan(root, { tfvars: tfvarsOf(batch) }, budget);
    for (const claim of batch.flatMap((witness) => witness.claims))
      results.set(claim, plan.kind === "made" ? judgeWitness(claim.finding, plan) : plan);
    // One witness may switch on a read that is not allowed.
    if (plan.kind !== "made") return plan === OUTAGE ? batch : [];
    // Another witness of the batch may have stopped the plan before it got to a place.
    const isUnreached = ({ claims }: SharedWitness): boolean =>
      claims.some((claim) => results.get(claim)?.kind === "not-made");
    const ambiguous = sharingAnError(batch, plan.errors);
    return batch.filter((witness) => isUnreached(witness) || ambiguous.has(witness));
  });
  return results;
}

/** Plans each root with its witnesses as the last var file. */
export async function tryWitnesses(claims: readonly RootClaim[], budget: ProofBudget): Promise<WitnessResults> {
  const byRoot = groupBy(claims.filter(hasTestableWitness), ({ root }) => root);
  const results = await pLimit(budget.parallelism).map(byRoot, ([root, ofRoot]) =>
    tryWitnessesIn(
      root,
      ofRoot.map(({ claim }) => claim),
      budget,
    ),
  );
  return new Map(results.flatMap((ofRoot) => [...ofRoot]));
}
