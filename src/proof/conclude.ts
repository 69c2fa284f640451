import { type Finding, type Fix, type Place, type Prose, severityOf, type UnprovedFinding } from "../report/finding.ts";
import { names } from "../report/phrases.ts";
import type { RuleClaim } from "../rules/rule.ts";
import { impactWithFix, isSpared, lossesIn } from "./compare-plans.ts";
import type { ConfirmedFix, FixResult } from "./fixes.ts";
import { removedCauseOf } from "./fixes-in-root.ts";
import type { ConfirmedStateMoves, StateMovesResult } from "./state-moves.ts";
import type { WitnessResults } from "./witnesses.ts";

export type ProvedFinding = Omit<Finding, "roots">;

/** What the engine said of each claim that it was asked about. */
export interface Proofs {
  /** The errors and warnings that nothing waives. No other claim is worth a second plan. */
  readonly counting: ReadonlySet<RuleClaim>;
  readonly witnesses: WitnessResults;
  readonly fixes: ReadonlyMap<RuleClaim, FixResult>;
  readonly stateMoves: ReadonlyMap<RuleClaim, StateMovesResult>;
}

function describeFix({ description }: Fix, joinedWith: readonly Place[]): Prose {
  if (joinedWith.length === 0) return description;
  const places = names(joinedWith.map(({ file, line }) => `${file}:${line}`));
  return `${description} It goes together with the fix for ${places}, whose edits are included.`;
}

/** What the plan with the fix still replaces is no fault of a cause that the fix removed, so the finding is graded again. */
function withConfirmedFix(claim: RuleClaim, { edits, plan, joinedWith, stillLost }: ConfirmedFix): ProvedFinding {
  const { finding } = claim;
  const impact = impactWithFix(finding.impact, plan).filter(isSpared);
  const fix = finding.fix && { description: describeFix(finding.fix, joinedWith), edits, confirmed: true, stillLost };
  const confirmed: ProvedFinding = { ...finding, impact, fix, proof: "confirmed" };
  const cause = removedCauseOf(claim);
  if (cause === undefined || impact.length === finding.impact.length || finding.failsPlan) return confirmed;
  const share = impact.length === 0 ? "this" : "some of this";
  const correction = `A second plan shows that ${share} would happen without the ${cause} too, so it does not count.`;
  return { ...confirmed, severity: severityOf(impact), message: `${finding.message} ${correction}` };
}

function addConfirmedCommands(
  { finding, stateFix }: RuleClaim,
  { plan, commands }: ConfirmedStateMoves,
): ProvedFinding {
  const instruction =
    "file" in commands
      ? `Or run the \`state mv\` commands of the finding at ${names([`${commands.file}:${commands.line}`])}, which fix this one too.`
      : stateFix?.description;
  const fix: Fix = {
    description: [finding.fix?.description, instruction].filter(Boolean).join(" "),
    ...(!("file" in commands) && { commands }),
    confirmed: true,
    stillLost: lossesIn(plan),
  };
  return { ...finding, impact: impactWithFix(finding.impact, plan), fix, proof: "confirmed" };
}

function concludeStateFix(claim: RuleClaim, { counting, stateMoves }: Proofs): ProvedFinding {
  const result = stateMoves.get(claim);
  if (result?.kind === "holds") return addConfirmedCommands(claim, result);
  const reason =
    result?.reason ??
    (counting.has(claim)
      ? "Proof is switched off. To get them, check again with proof on."
      : "The finding does not count.");
  const proofReason = `The \`state mv\` commands are omitted, because no plan confirmed them. ${reason}`;
  return { ...claim.finding, proof: "unchecked", proofReason };
}

function whyNotTried({ severity, fix, witness, proofReason }: UnprovedFinding, counts: boolean): Prose {
  if (proofReason !== undefined) return proofReason;
  if (severity === "notice") return "A notice is not worth a second plan.";
  if (!fix?.edits && !witness) return "It has to be made by hand.";
  return counts ? "Proof is switched off." : "The finding is waived, so it is not worth a second plan.";
}

/** A finding after what the engine said of its witness and its fix. Nothing if the witness is refuted. */
export function conclude(claim: RuleClaim, proofs: Proofs): ProvedFinding | undefined {
  if (claim.stateFix) return concludeStateFix(claim, proofs);
  const { counting, witnesses, fixes } = proofs;
  const { finding } = claim;
  const ofWitness = witnesses.get(claim);
  const ofFix = fixes.get(claim);
  if (ofWitness?.kind === "refuted") return undefined;
  if (ofFix?.kind === "holds") return withConfirmedFix(claim, ofFix);
  // Edits that a plan has refuted must not be there to copy.
  const fix = finding.fix && ofFix?.kind === "refuted" ? { description: finding.fix.description } : finding.fix;
  if (ofWitness?.kind === "holds") return { ...finding, fix, proof: "confirmed" };
  return {
    ...finding,
    fix,
    proof: "unchecked",
    proofReason: ofWitness?.reason ?? ofFix?.reason ?? whyNotTried(finding, counting.has(claim)),
  };
}
