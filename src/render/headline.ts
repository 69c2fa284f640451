import { type Finding, oneForEachLookup, type Prose } from "../report/finding.ts";
import { blocks, type Report } from "../report/report.ts";
import { losesObject } from "../report/resource-change.ts";
import { ruleNamed, RULES } from "../rules/index.ts";
import { type Harm, HARMS } from "../rules/rule.ts";
import { isForeign } from "./change-wording.ts";
import { describeDataDeletions, describeRemovedSafeguards, hasHarm } from "./in-place-harms.ts";
import { addOpaqueEffects, describeOpaqueEffects } from "./effect-wording.ts";
import {
  describeLosses,
  describeMoreLosses,
  describeNeedlessLosses,
  lossesBesides,
  lossesInImpact,
  type PlannedLoss,
  plannedLosses,
} from "./losses.ts";
import { countOf, describeCounts, isGap, needsAttention, placeName } from "./wording.ts";

/** The worst that some findings do, and the losses that those words tell of. */
interface Worst {
  readonly words: Prose;
  readonly losses?: readonly PlannedLoss[];
  readonly harm?: Harm;
}

const isNeedless = ({ rule }: Finding): boolean => ruleNamed(rule)?.headline === "needless-changes";

function lostData(findings: readonly Finding[], planned: readonly PlannedLoss[]): Worst | undefined {
  const losses = lossesInImpact(
    findings.filter((finding) => hasHarm(finding, "lost-data")),
    planned,
  );
  const deletions = describeDataDeletions(findings);
  if (losses.length === 0) return deletions ? { words: deletions } : undefined;
  return { words: [describeLosses(losses), deletions].filter(Boolean).join("; "), losses };
}

function needlessLoss(findings: readonly Finding[], planned: readonly PlannedLoss[]): Worst | undefined {
  const losses = lossesInImpact(findings.filter(isNeedless), planned);
  return losses.length > 0 ? { words: describeNeedlessLosses(losses), losses } : undefined;
}

/** Two findings may update one resource, which counts once. */
function needlessUpdates(findings: readonly Finding[]): Worst | undefined {
  const updated = findings
    .filter(isNeedless)
    .flatMap(({ impact, roots }) =>
      impact.filter(({ action }) => action === "update").map(({ root, address }) => `${root ?? roots[0]}\0${address}`),
    );
  const { size } = new Set(updated);
  return size > 0 ? { words: `${countOf(size, "resource")} would be updated for nothing` } : undefined;
}

function describeHarm(findings: readonly Finding[], harm: Harm, planned: readonly PlannedLoss[]): Worst | undefined {
  const [inRulesWords] = RULES.flatMap(({ name, headline }) => {
    const ofRule = findings.filter(({ rule }) => rule === name);
    const count = ofRule.flatMap(oneForEachLookup).length;
    const applies = count > 0 && typeof headline === "object" && headline.harm === harm;
    return applies ? { words: `${countOf(count, headline.noun)} ${headline.predicate}` } : [];
  });
  if (harm === "lost-data") return lostData(findings, planned) ?? inRulesWords;
  if (harm === "removed-protection") {
    const words = describeRemovedSafeguards(findings);
    return words ? { words } : inRulesWords;
  }
  if (harm === "needless-loss") return needlessLoss(findings, planned) ?? inRulesWords;
  if (harm === "needless-update") return needlessUpdates(findings) ?? inRulesWords;
  return inRulesWords;
}

function worstOf(findings: readonly Finding[], planned: readonly PlannedLoss[]): Worst {
  for (const harm of HARMS) {
    const worst = describeHarm(findings, harm, planned);
    if (worst) return { ...worst, harm };
  }
  return { words: countOf(findings.length, "finding") };
}

/** These outrank the destruction of a resource that holds no data. */
const SERIOUS_HARMS: readonly (Harm | undefined)[] = [
  "lost-data",
  "lost-state",
  "conflict",
  "removed-entries",
  "removed-protection",
];

function failure(report: Report, planned: readonly PlannedLoss[]): Worst {
  const failed = report.roots.filter(({ status }) => status === "failed").length;
  if (failed > 0 && report.roots.length > 1) return { words: `the plan fails in ${countOf(failed, "root")}` };
  if (failed > 0 || report.findings.some(({ failsPlan }) => failsPlan)) {
    return { words: report.mode === "scan" ? "the source has a fault" : "the plan fails" };
  }
  const blocking = report.findings.filter((finding) => blocks(finding, report.policy));
  return worstOf(blocking, planned);
}

function describeUnchecked({ roots, errors }: Report): string {
  const unchecked = roots.filter(({ status }) => status === "error").length;
  if (unchecked > 0 && roots.length > 1) return `${unchecked} of ${countOf(roots.length, "root")} could not be checked`;
  if (unchecked > 0 || (errors.length > 0 && roots.length === 0)) return "nothing could be checked";
  return errors.length > 0 ? "the check is incomplete" : "";
}

function otherLosses(planned: readonly PlannedLoss[], told: readonly PlannedLoss[] = []): Prose {
  const rest = lossesBesides(planned, told);
  if (rest.length === 0) return "";
  return told.length > 0 ? describeMoreLosses(rest) : describeLosses(rest);
}

/** A bare "no index risks" means that all was looked into. */
function describeQuietScan(roots: Report["roots"], findings: Report["findings"]): string {
  const { size } = new Set(roots.flatMap(({ untried = [] }) => untried.map(placeName)));
  const untried = `${countOf(size, "place")} ${size === 1 ? "was" : "were"} not looked into`;
  if (findings.length > 0) return size > 0 ? `no errors or warnings, but ${untried}` : "no errors or warnings";
  return size > 0 ? `nothing found, but ${untried}` : "no index risks";
}

/** Of a report with nothing lost, nothing unchecked and no finding to attend to. */
function describeHarmless(report: Report): string {
  const { mode, roots, findings } = report;
  if (roots.length === 0) return "no root module is affected";
  if (mode === "scan") return describeQuietScan(roots, findings);
  const counts = describeCounts(roots);
  if (counts) return describeOpaqueEffects(report) ? counts : `${counts}, nothing destroyed`;
  const deleted = roots.filter(({ status }) => status === "deleted").length;
  if (deleted > 0) return `${countOf(deleted, "root")} deleted, nothing destroyed`;
  if (roots.some(({ outputs }) => outputs?.[0])) return "only outputs change";
  return roots.every(({ changes }) => changes) ? "no changes" : "passes";
}

/** Ends a clause on losses, if none of them is the pull request's doing. */
function unlessCaused({ roots }: Report): string {
  const lost = roots.flatMap(({ resources = [] }) => resources.filter(losesObject));
  return lost.length > 0 && lost.every(({ origin }) => isForeign(origin)) ? " (not by this pull request)" : "";
}

function passingClauses(report: Report, planned: readonly PlannedLoss[]): Prose[] {
  const open = report.findings.filter((finding) => needsAttention(finding, report));
  const hasGaps = report.findings.some((finding) => isGap(finding) && !needsAttention(finding, report));
  const gaps = hasGaps ? "not all was checked" : "";
  if (open.length > 0) {
    const { words, losses, harm: worstHarm } = worstOf(open, planned);
    const [harm, rest] = [`${words} (not blocking)`, otherLosses(planned, losses)];
    const harmless =
      planned.length === 0 && report.mode === "check" && describeCounts(report.roots) ? describeHarmless(report) : "";
    const deletions = worstHarm === "lost-data" ? "" : describeDataDeletions(report.findings);
    const leads =
      losses !== undefined || (SERIOUS_HARMS.includes(worstHarm) && !planned.some((loss) => loss.holdsData));
    return leads ? [deletions, harm, rest, gaps] : [deletions, rest, harm, deletions ? "" : harmless, gaps];
  }
  const ignoredCount = report.findings.filter((finding) => finding.ignored).flatMap(oneForEachLookup).length;
  const ignored = ignoredCount > 0 ? `${countOf(ignoredCount, "finding")} ignored` : "";
  const deletions = describeDataDeletions(report.findings);
  if (planned.length > 0) return [deletions, describeLosses(planned) + unlessCaused(report), ignored, gaps];
  if (deletions) return [deletions, ignored, gaps];
  if (hasGaps) return [`${report.roots.length === 0 ? "no root module is affected" : "nothing blocks"}, but ${gaps}`];
  return [describeHarmless(report), ignored];
}

/** Drift that an apply undoes is a surprise too. */
function describeForeign({ roots }: Report): string {
  const { length } = roots.flatMap(({ resources = [] }) => resources.filter(({ origin }) => isForeign(origin)));
  return length === 0 ? "" : `${countOf(length, "change")} ${length === 1 ? "is" : "are"} not from this pull request`;
}

function describeFailedChecks({ roots }: Report): string {
  const { length } = roots.flatMap(({ failedChecks = [] }) => failedChecks);
  return length === 0 ? "" : countOf(length, "failed check");
}

function clausesOf(report: Report): Prose[] {
  const planned = plannedLosses(report);
  if (report.verdict === "error") return [describeUnchecked(report), otherLosses(planned)];
  if (report.verdict === "pass") {
    return [...passingClauses(report, planned), describeFailedChecks(report), describeForeign(report)];
  }
  const { words, losses, harm } = failure(report, planned);
  const safeguards = describeRemovedSafeguards(report.findings.filter((finding) => needsAttention(finding, report)));
  return [
    losses ? words + unlessCaused(report) : words,
    harm === "lost-data" ? "" : describeDataDeletions(report.findings),
    harm === "removed-protection" ? "" : safeguards,
    otherLosses(planned, losses),
    describeUnchecked(report),
  ];
}

/** Then a report that passes gets no green tick. */
export const callsForCare = (report: Report): boolean =>
  report.findings.some((finding) => needsAttention(finding, report) || isGap(finding)) ||
  describeFailedChecks(report) !== "" ||
  describeDataDeletions(report.findings) !== "" ||
  describeOpaqueEffects(report) !== "" ||
  plannedLosses(report).length > 0;

/** The verdict and the worst that happens, in a few words. It is never silent on what is destroyed or replaced. */
export const headline = (report: Report): Prose =>
  addOpaqueEffects(clausesOf(report), report).filter(Boolean).join("; ");
