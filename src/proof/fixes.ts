import pLimit from "p-limit";
import type { Plan } from "../engine/plan.ts";
import { code, type Edit, type Impact, type Place } from "../report/finding.ts";
import { causeKey } from "../report/merge-findings.ts";
import type { RuleClaim } from "../rules/rule.ts";
import { impactWithFix, isSpared, lossesIn, notSpared } from "./compare-plans.ts";
import { type ResultInRoot, tryFixesIn } from "./fixes-in-root.ts";
import { groupFixes, joinFixes } from "./joint-fixes.ts";
import type { RootClaim } from "./proof-root.ts";
import { type CompleteFix, completeFix, type FileUsers, obstacleTo, type ProposedFix } from "./proposed-fixes.ts";
import { notMade, type ProofBudget, type SecondPlanResult } from "./second-plan.ts";

export interface ConfirmedFix {
  /** The plan of the finding's own root. */
  readonly plan: Plan;
  /** For all roots, with those of the fixes that it is joined with. */
  readonly edits: readonly Edit[];
  /** The other findings that these edits mend. */
  readonly joinedWith: readonly Place[];
  readonly stillLost: readonly Impact[];
}

export type FixResult = SecondPlanResult<ConfirmedFix>;

/**
 * A resource that two findings change is still replaced while only one of them is mended. That shows nothing about
 * either finding, so the plan must not be taken to excuse one.
 */
function unlessShared({ root, claim }: RootClaim, result: FixResult): FixResult {
  if (result.kind !== "holds") return result;
  const isInOtherImpact = ({ address }: Impact): boolean =>
    root.claims.some((other) => other !== claim && other.finding.impact.some((each) => each.address === address));
  const shared = notSpared(claim.finding.impact, result.plan).find(isInOtherImpact);
  return shared
    ? notMade(`Another finding changes ${code(shared.address)} too, and the two have to be fixed together.`)
    : result;
}

function confirmed(
  own: RootClaim,
  fix: CompleteFix,
  { plan, plannedWith }: Extract<ResultInRoot, { kind: "holds" }>,
): FixResult {
  // Another fix that shared the plan is offered apart, so what only that one spares is still lost with this one.
  const sparedByOthers = plannedWith
    .filter((other) => other !== fix)
    .flatMap(({ claims }) => claims.filter(({ root }) => root === own.root))
    .flatMap(({ claim }) => impactWithFix(claim.finding.impact, plan))
    .filter((resource) => resource.action !== "update" && isSpared(resource))
    .map(({ address, action }) => ({ address, action }));
  const joinedWith = fix.claims
    .map(({ claim }) => claim.finding)
    .filter((other) => causeKey(other) !== causeKey(own.claim.finding));
  return { kind: "holds", plan, edits: fix.edits, joinedWith, stillLost: [...lossesIn(plan), ...sparedByOthers] };
}

/** A fix holds only if it holds in every root that it touches. One refutation outweighs plans that were not made. */
async function tryInAllRoots(
  fixes: readonly CompleteFix[],
  sharePlan: boolean,
  budget: ProofBudget,
): Promise<Map<RuleClaim, FixResult>> {
  const allRoots = new Set(fixes.flatMap(({ roots }) => roots));
  const byRoot = new Map(
    await pLimit(budget.parallelism).map(allRoots, async (root) => {
      const touching = fixes.filter(({ roots }) => roots.includes(root));
      return [root, await tryFixesIn(root, touching, { sharePlan, budget })] as const;
    }),
  );
  const results = new Map<RuleClaim, FixResult>();
  for (const fix of fixes) {
    const inRoots = fix.roots.flatMap((root) => byRoot.get(root)?.get(fix) ?? []);
    const failure = inRoots.find(({ kind }) => kind === "refuted") ?? inRoots.find(({ kind }) => kind === "not-made");
    for (const each of fix.claims) {
      const result = failure ?? byRoot.get(each.root)?.get(fix);
      if (result)
        results.set(each.claim, result.kind === "holds" ? unlessShared(each, confirmed(each, fix, result)) : result);
    }
  }
  return results;
}

/** Tries the fixes that lean on each other as one. Where that does not hold, one of them may still hold alone. */
async function tryCompleteFixes(
  fixes: readonly CompleteFix[],
  budget: ProofBudget,
): Promise<Map<RuleClaim, FixResult>> {
  const groups = groupFixes(fixes);
  const joint = await tryInAllRoots(groups.map(joinFixes), true, budget);
  const holds = ({ claims }: CompleteFix): boolean => claims.some(({ claim }) => joint.get(claim)?.kind === "holds");
  const toSplit = groups.filter((group) => group.length > 1 && !group.some(holds)).flat();
  const alone = await tryInAllRoots(toSplit, false, budget);
  // A plan that fails with just one of the fixes does not refute it, where the plan with all could not be judged.
  const isNews = ([claim, { kind }]: [RuleClaim, FixResult]): boolean =>
    kind === "holds" || joint.get(claim)?.kind === "refuted";
  return new Map([...joint, ...[...alone].filter(isNews)]);
}

/** What second plans show of each fix. `users` has an entry for each fix that `obstacleTo` lets pass. */
export async function tryFixes(
  proposed: readonly ProposedFix[],
  users: ReadonlyMap<ProposedFix, FileUsers>,
  budget: ProofBudget,
): Promise<Map<RuleClaim, FixResult>> {
  const complete: CompleteFix[] = [];
  const notTried = new Map<RuleClaim, FixResult>();
  for (const fix of proposed) {
    const itsUsers = users.get(fix);
    const result = itsUsers ? completeFix(fix, itsUsers) : obstacleTo(fix);
    if (result?.kind === "complete") complete.push(result);
    else if (result) for (const { claim } of fix.claims) notTried.set(claim, result);
  }
  return new Map([...notTried, ...(await tryCompleteFixes(complete, budget))]);
}
