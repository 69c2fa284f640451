import { stepOf } from "../../analysis/lookups/syntax.ts";
import { Budget, MAX_STEPS, orOutOfSteps, type OutOfSteps } from "../../eval/scope.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { startOf } from "../../report/finding.ts";
import type { UntriedPlace } from "../../report/report.ts";
import type { RootSource } from "../../roots/root-source.ts";
import type { DraftFinding, RuleInputs } from "../rule.ts";
import { baseSitesToSearch, matchBaseRisks, replayedInBase } from "./base/match-base.ts";
import { worsenedRisks } from "./base/worsening.ts";
import { describeRisk } from "./describe.ts";
import { RiskFinder, type SearchSettings } from "./finder.ts";
import { adviceFor } from "./fix/advice.ts";
import { fixFor } from "./fix/index.ts";
import { lookupOf, type Risk, type SearchedRevision } from "./risk.ts";
import { Scenario } from "./search/scenario.ts";
import { groupsOf } from "./sites/site-groups.ts";
import { type LookupSite, sitesOf } from "./sites/sites.ts";
import { rootVariablesBehind } from "./sites/upstream.ts";

export interface FoundRisks {
  readonly drafts: readonly DraftFinding[];
  /** For each of them that a plan may be asked about: see `Claim`. */
  readonly variablesOf: ReadonlyMap<DraftFinding, readonly string[]>;
  /** Only in a scan. */
  readonly untried: readonly UntriedPlace[];
  /** The lookups that the drafts are about. */
  readonly atRisk: ReadonlySet<Expression>;
  /** Where the search ran out of steps, if it did. */
  readonly stop: OutOfSteps | undefined;
}

interface SearchResult extends SearchedRevision {
  readonly finder: RiskFinder | undefined;
  readonly risks: readonly Risk[];
  readonly stop?: OutOfSteps;
}

function search(
  sites: readonly LookupSite[],
  today: Scenario,
  settings: SearchSettings,
  only?: ReadonlySet<Expression>,
): SearchResult {
  const wanted = only ? sites.filter(({ lookups }) => lookups.some((lookup) => only.has(lookup))) : sites;
  let finder: RiskFinder | undefined;
  const stop = orOutOfSteps(() => {
    for (const group of groupsOf(wanted)) (finder ??= new RiskFinder(today, settings)).search(group);
  });
  return { today, sites, finder, risks: finder?.risks ?? [], ...(stop && { stop }) };
}

interface Grading {
  /**
   * Maps each risk that the pull request introduced or worsened to the risk to report: the same, or one with a new
   * witness.
   */
  readonly introduced: ReadonlyMap<Risk, Risk>;
  readonly stop?: OutOfSteps;
}

const asThemselves = (risks: readonly Risk[]): Map<Risk, Risk> => new Map(risks.map((risk) => [risk, risk]));

function grade(risks: readonly Risk[], head: SearchResult, base: SearchResult): Grading {
  // An unfinished search of the base cannot show that any risk is new.
  if (base.stop) return { introduced: new Map(), stop: base.stop };
  const baseRiskOf = matchBaseRisks(risks, base.risks, head);
  const unmatched = risks.filter((risk) => !baseRiskOf.has(risk));
  const refined = orOutOfSteps(() => {
    const replayed = base.finder && replayedInBase(unmatched, baseRiskOf.values(), base, base.finder);
    const worsened = head.finder && !head.stop ? worsenedRisks(baseRiskOf, head.finder, head, base) : [];
    return new Map([...asThemselves(unmatched.filter((risk) => !replayed?.has(risk))), ...worsened]);
  });
  return refined instanceof Map ? { introduced: refined } : { introduced: asThemselves(unmatched), stop: refined };
}

/**
 * Finds the lookups that a legal input breaks. A risk that the pull request introduced or worsened is a warning, and
 * any other is a notice.
 *
 * @param only the lookups to search for, if not all
 */
export function findIndexRisks(
  { head, base, workspace, shortCircuits, isScan, searchedFolders }: RuleInputs["source"],
  only?: ReadonlySet<Expression>,
): FoundRisks {
  const settings = { workspace, shortCircuits };
  const todayOf = (source: RootSource): Scenario => Scenario.today(source, settings, new Budget());
  const found = search(sitesOf(head), todayOf(head), { isScan, searchedFolders, ignoresUpstreamFailures: false }, only);
  // In a check, the plan itself shows what fails with today's inputs.
  const risks = found.risks.filter(({ failsToday }) => isScan || !failsToday);
  // A risk that the base already has is not new, even if an upstream failure hid it there.
  const inBase = { isScan, searchedFolders, ignoresUpstreamFailures: true };
  const before =
    base && risks.length > 0
      ? search(baseSitesToSearch(sitesOf(base), found.sites, risks), todayOf(base), inBase)
      : undefined;
  const { introduced, stop } = before ? grade(risks, found, before) : { introduced: asThemselves(risks) };
  const { finder } = found;
  if (!finder) return { drafts: [], variablesOf: new Map(), untried: [], atRisk: new Set(), stop: found.stop };
  const judged = new Map(introduced);
  if (!found.stop) {
    orOutOfSteps(() => {
      for (const [first, risk] of introduced) judged.set(first, finder.doubtedIfFailsAnyway(risk));
    });
  }
  // The search may have used up the budget. Checking the fixes needs a few more steps.
  found.today.context.budget.left = MAX_STEPS;
  const variablesOf = new Map<DraftFinding, readonly string[]>();
  const drafts = risks.map((first) => {
    const risk = judged.get(first) ?? first;
    const draft: DraftFinding = {
      ...describeRisk(risk, head.tree, finder.variables),
      severity: introduced.has(first) && !risk.doubt ? "warning" : "notice",
      fix: found.stop ? { description: adviceFor(risk) } : fixFor(risk, found.today),
      ...(base && { introduced: introduced.has(first) }),
    };
    if (!isScan && draft.severity === "warning") variablesOf.set(draft, rootVariablesBehind(risk.site));
    return draft;
  });
  const untried = finder.untried.map(([lookup, reason]) => ({ ...startOf(stepOf(lookup)), reason }));
  return { drafts, variablesOf, untried, atRisk: new Set(risks.map(lookupOf)), stop: found.stop ?? stop };
}
