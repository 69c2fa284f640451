import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { ChangeOrigin } from "../../report/resource-change.ts";
import { type Loss, QUEUED_AHEAD_MESSAGE } from "../../rules/loss.ts";
import type { RuleClaim } from "../../rules/rule.ts";
import type { FirstPlan } from "../../runner/first-plan.ts";
import { loadSources } from "../../runner/load-sources.ts";
import { joinSourcesToPlan } from "../../runner/read-plan.ts";
import { type PlanChanges, planChangesOf } from "./plan-changes.ts";

// A merge group contains the entries ahead of it, which cannot have been applied. Against its own base, their changes
// have the origin `unapplied`; against the target branch, they have the origin `change`. A change that was left
// unapplied on the target branch has the origin `unapplied` against both, and still blocks.

/** The findings of one root module before proof. */
interface RootFindings {
  readonly claims: readonly RuleClaim[];
  readonly losses: readonly Loss[];
}

const getLossKey = ({ resource, deletions }: Loss): string => JSON.stringify([resource.address, deletions]);

function traceAgainstTargetBranch({ root: prepared }: FirstPlan, { facts }: PlannedRoot): PlanChanges | undefined {
  const revisions = prepared.run.settings.targetBranchRevisions;
  if (!revisions) return undefined;
  const sources = loadSources({ ...prepared, run: { ...prepared.run, revisions } });
  return planChangesOf(joinSourcesToPlan(sources, facts, []));
}

const isUnapplied = ({ origin }: ChangeOrigin): boolean => origin === "unapplied";

function downgradeClaim(claim: RuleClaim): RuleClaim {
  const message = `${claim.finding.message} ${QUEUED_AHEAD_MESSAGE}`;
  return { ...claim, finding: { ...claim.finding, severity: "notice", message, fix: undefined } };
}

/** Returns `claims` and the losses of `changes`, with those that an entry ahead in the merge queue causes downgraded. */
export function downgradeQueuedChanges(
  claims: readonly RuleClaim[],
  changes: PlanChanges | undefined,
  firstPlan: FirstPlan,
  root: PlannedRoot,
): RootFindings {
  const losses = changes?.losses ?? [];
  const unappliedAddresses = new Set(changes?.shown.resources.filter(isUnapplied).map(({ address }) => address));
  const hasUnapplied = unappliedAddresses.size > 0 || losses.some(({ origin }) => isUnapplied(origin));
  const againstTarget = hasUnapplied ? traceAgainstTargetBranch(firstPlan, root) : undefined;
  if (!againstTarget) return { claims, losses };

  const queuedLosses = new Set(againstTarget.losses.filter(({ origin }) => origin.origin === "change").map(getLossKey));
  const queuedAddresses = new Set(
    againstTarget.shown.resources
      .filter(({ origin, address }) => origin === "change" && unappliedAddresses.has(address))
      .map(({ address }) => address),
  );
  const isQueuedClaim = ({ finding: { impact, failsPlan } }: RuleClaim): boolean =>
    failsPlan !== true && impact.length > 0 && impact.every(({ address }) => queuedAddresses.has(address));
  return {
    claims: claims.map((claim) => (isQueuedClaim(claim) ? downgradeClaim(claim) : claim)),
    losses: losses.map((loss) =>
      isUnapplied(loss.origin) && queuedLosses.has(getLossKey(loss)) ? { ...loss, isQueuedAhead: true } : loss,
    ),
  };
}
