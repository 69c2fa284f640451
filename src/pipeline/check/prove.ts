import type { Proofs } from "../../proof/conclude.ts";
import { tryFixes } from "../../proof/fixes.ts";
import type { RootClaim } from "../../proof/proof-root.ts";
import { obstacleTo, type ProposedFix, proposedFixes } from "../../proof/proposed-fixes.ts";
import { type ProofBudget, secondsLeft } from "../../proof/second-plan.ts";
import { proveStateMoves } from "../../proof/state-moves.ts";
import { tryWitnesses } from "../../proof/witnesses.ts";
import { SEVERITIES } from "../../report/finding.ts";
import type { Selection } from "../../roots/selection.ts";
import { planFileUsers } from "./file-users.ts";
import type { Planner } from "./planner.ts";

async function planFixes(
  proposed: readonly ProposedFix[],
  planner: Planner,
  selection: Selection,
  budget: ProofBudget,
): Promise<Proofs["fixes"]> {
  const plannable = proposed.filter((fix) => !obstacleTo(fix));
  return tryFixes(proposed, await planFileUsers(plannable, planner, selection, secondsLeft(budget)), budget);
}

/** Asks the engine about each claim that has a witness or a fix. The time goes to errors first. */
export async function prove(claims: readonly RootClaim[], planner: Planner, selection: Selection): Promise<Proofs> {
  const { proofSeconds, parallelism, proofRefreshes: refreshes = false } = planner.run.settings;
  const budget = { endsAt: performance.now() + proofSeconds * 1000, parallelism, refreshes };
  const severityOf = ({ claim }: RootClaim): number => SEVERITIES.indexOf(claim.finding.severity);
  const wanted = proofSeconds > 0 ? claims.toSorted((a, b) => severityOf(a) - severityOf(b)) : [];

  // A witness is only ever a warning's, and its fix waits for it.
  const withoutWitness = proposedFixes(wanted, new Map());
  const first = await planFixes(withoutWitness, planner, selection, budget);
  const stateMoves = await proveStateMoves(wanted, budget);
  const witnesses = await tryWitnesses(wanted, budget);
  const counting = new Set(claims.map(({ claim }) => claim));

  // `plangate fix` writes all confirmed fixes at once, so the later ones are planned together with the earlier.
  // Of fixes that clash, the first in this order stays confirmed.
  const confirmed = wanted.filter(({ claim }) => !claim.finding.witness && first.get(claim)?.kind === "holds");
  const all = proposedFixes([...confirmed, ...wanted.filter(({ claim }) => claim.finding.witness)], witnesses);
  const hasLaterFix = all.some((fix) => fix.claims[0].claim.finding.witness);
  const later = hasLaterFix ? await planFixes(all, planner, selection, budget) : [];
  const news = [...later].filter(([claim, { kind }]) => kind === "holds" || !first.has(claim));
  return { counting, witnesses, stateMoves, fixes: new Map([...first, ...news]) };
}
