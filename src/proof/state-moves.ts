// Proves `state mv` commands with one plan of a private copy of the state. No other code makes `Fix.commands`.
import pLimit from "p-limit";
import { stateMoveCommand } from "../edits/moved-blocks.ts";
import type { Plan } from "../engine/plan.ts";
import { listAddresses, resolveMoves, type AddressMove } from "../engine/state-file.ts";
import { QuotedSecrets } from "../redaction/quoted-secrets.ts";
import { code, type Impact, type Place, type Prose } from "../report/finding.ts";
import { groupBy } from "../report/group.ts";
import { names } from "../report/phrases.ts";
import type { RuleClaim } from "../rules/rule.ts";
import { impactWithFix, isSpared, newlyDestroyed } from "./compare-plans.ts";
import type { ProofRoot, RootClaim } from "./proof-root.ts";
import {
  makeSecondPlan,
  notMade,
  type ProofBudget,
  pullStoredState,
  refuted,
  type SecondPlanResult,
  showSecondPlan,
} from "./second-plan.ts";

export interface ConfirmedStateMoves {
  /** The plan after the moves. The `previousId` of each change is the address of its object in the first plan. */
  readonly plan: Plan;
  /** A move cannot run twice, so the first finding of a root has the commands for all. The others have its location. */
  readonly commands: readonly string[] | Place;
}

export type StateMovesResult = SecondPlanResult<ConfirmedStateMoves>;

const listMoves = (claims: readonly RuleClaim[]): AddressMove[] =>
  claims.flatMap(({ stateFix }) => stateFix?.moves ?? []);

function restorePreviousAddresses(plan: Plan, newAddresses: ReadonlyMap<string, string>): Plan {
  const originalAddresses = new Map([...newAddresses].map(([original, address]) => [address, original]));
  const changes = [...plan.changes.values()].map((change) => {
    const original = originalAddresses.get(change.previousId);
    return original === undefined || original === change.previousId ? change : { ...change, previousId: original };
  });
  return { ...plan, changes: new Map(changes.map((change) => [change.id, change])) };
}

/** Returns true if `plan` avoids a replacement or a destroy in `impact`, or an update if `impact` has only updates. */
function reducesImpact(impact: readonly Impact[], plan: Plan): boolean {
  const losses = impact.filter(({ action }) => action !== "update");
  return impactWithFix(losses.length > 0 ? losses : impact, plan).some(isSpared);
}

function findRejectionReason(firstPlan: Plan, plan: Plan, claims: readonly RuleClaim[]): Prose | undefined {
  const destroyed = newlyDestroyed(firstPlan, plan);
  if (destroyed.length > 0) return `After them, the plan also replaces or destroys ${names(destroyed)}.`;
  const updated = [...plan.changes.values()].find(
    ({ action, previousId }) => action === "update" && firstPlan.changes.get(previousId)?.action === "no-op",
  );
  if (updated) return `After them, the plan also updates ${code(updated.id)}.`;
  const isEffective = claims.every(({ finding }) => reducesImpact(finding.impact, plan));
  return isEffective ? undefined : "After them, the plan still changes the same objects.";
}

async function planAfterMoves(
  root: ProofRoot,
  storedState: string,
  claims: readonly RuleClaim[],
  budget: ProofBudget,
): Promise<SecondPlanResult<{ readonly plan: Plan }>> {
  const moves = listMoves(claims);
  const secrets = new QuotedSecrets(root.secrets);
  if (moves.flatMap(({ from, to }) => [from, to]).some((address) => secrets.hideInAddress(address) !== address))
    return notMade("An instance key may be a secret.");
  const resolved = resolveMoves(listAddresses(storedState), moves);
  if ("rejectedMove" in resolved) {
    const { from, to } = resolved.rejectedMove;
    return refuted(`The state has no ${code(from)}, or already has ${code(to)}.`);
  }
  const { newAddresses } = resolved;
  const secondPlan = await makeSecondPlan(root, { movedState: { storedState, newAddresses } }, budget);
  if (secondPlan.kind === "not-made") return secondPlan;
  if (secondPlan.errors.length > 0) return refuted("After them, the plan fails.");
  const output = await showSecondPlan(secondPlan, budget);
  if (output.kind === "not-made") return output;
  const plan = restorePreviousAddresses(output.plan, newAddresses);
  const reason = findRejectionReason(root.planned.plan, plan, claims);
  return reason === undefined ? { kind: "holds", plan } : refuted(reason);
}

function confirmClaims(root: ProofRoot, claims: readonly RuleClaim[], plan: Plan): [RuleClaim, StateMovesResult][] {
  const [first] = claims;
  if (!first) return [];
  const commands = listMoves(claims).map(({ from, to }) => stateMoveCommand(from, to, root.planned.facts.program));
  const { file, line } = first.finding;
  return claims.map((claim) => [claim, { kind: "holds", plan, commands: claim === first ? commands : { file, line } }]);
}

/** Plans the moves of all `claims` together. If that plan refutes them, it adds the claims one at a time. */
async function proveInRoot(
  root: ProofRoot,
  claims: readonly RuleClaim[],
  budget: ProofBudget,
): Promise<Map<RuleClaim, StateMovesResult>> {
  const state = root.planned.plan.errored
    ? notMade("The first plan failed. Fix its errors, and check again.")
    : await pullStoredState(root, budget);
  if (state.kind === "not-made") return new Map(claims.map((claim) => [claim, state]));
  const combined = await planAfterMoves(root, state.content, claims, budget);
  if (combined.kind === "holds") return new Map(confirmClaims(root, claims, combined.plan));
  if (combined.kind === "not-made" || claims.length === 1) return new Map(claims.map((claim) => [claim, combined]));

  const results = new Map<RuleClaim, StateMovesResult>();
  const accepted: RuleClaim[] = [];
  for (const claim of claims) {
    const result = await planAfterMoves(root, state.content, [...accepted, claim], budget);
    if (result.kind !== "holds") {
      results.set(claim, result);
      continue;
    }
    accepted.push(claim);
    for (const [confirmed, confirmation] of confirmClaims(root, accepted, result.plan))
      results.set(confirmed, confirmation);
  }
  return results;
}

/** Returns a result for each of `claims` that has a `stateFix`. */
export async function proveStateMoves(
  claims: readonly RootClaim[],
  budget: ProofBudget,
): Promise<Map<RuleClaim, StateMovesResult>> {
  const claimsByRoot = groupBy(
    claims.filter(({ claim }) => claim.stateFix),
    ({ root }) => root,
  );
  const results = await pLimit(budget.parallelism).map(claimsByRoot, ([root, rootClaims]) =>
    proveInRoot(
      root,
      rootClaims.map(({ claim }) => claim),
      budget,
    ),
  );
  return new Map(results.flatMap((rootResults) => [...rootResults]));
}
