import { changesIn } from "../../analysis/changes/index.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { isSourceFault } from "../../engine/faults.ts";
import { redactEngineError } from "../../redaction/engine-errors.ts";
import { withSecretKeys } from "../../redaction/instance-keys.ts";
import { knownSecrets } from "../../redaction/known-secrets.ts";
import { redactRoot } from "../../redaction/redact.ts";
import { asSecrets, joinSecrets, type Secrets } from "../../redaction/secrets.ts";
import { code, type Prose } from "../../report/finding.ts";
import { rootName, type RootReport } from "../../report/report.ts";
import type { NewChange, VerifiedRoot } from "../../report/verification.ts";
import type { Target } from "../../roots/target.ts";
import { failedInit, type FirstPlan, firstPlanFrom } from "../../runner/first-plan.ts";
import { initRoot } from "../../runner/init.ts";
import { loadSources, localSourcesOf } from "../../runner/load-sources.ts";
import { partialPlanOf } from "../../runner/partial-plan.ts";
import { planRoot } from "../../runner/plan.ts";
import { planFromFile } from "../../runner/plan-file.ts";
import { prepareRoot } from "../../runner/prepare.ts";
import { readPlannedRoot } from "../../runner/read-plan.ts";
import { refuseUnparsed, refuseUnplannable } from "../../runner/refusals.ts";
import type { Run } from "../../runner/run.ts";
import { describeOutage, whyUnchecked } from "../check/why-unchecked.ts";
import { HiddenNames } from "./hidden-names.ts";
import { newOutputChanges, newResourceChanges } from "./new-changes.ts";
import { listNewInvocations, listNewUnrecognizedChanges } from "./new-effects.ts";
import { type ReviewedReport, reviewedRoot } from "./reviewed.ts";
import { ReviewedDigests } from "./reviewed-digests.ts";

const NOT_IN_REPORT: Prose = "The report does not have this root, so every change in it is new.";
const PARTIAL_FILE: Prose = "The plan file covers a part of the root. Apply that file, and no other plan.";
const UNRECOGNIZED_NOT_COMPARED: Prose =
  "The plan has changes that plangate does not recognize. Their addresses and kinds were compared, but not their values.";
const OTHER_STATE: NewChange = {
  address: "terraform.backend",
  action: "move",
  kind: "address",
  message: "The backend settings that select the state have changed since the review.",
};

async function planToApply(target: Target, run: Run): Promise<FirstPlan> {
  const prepared = prepareRoot(target, run);
  refuseUnplannable(prepared);
  if (target.planFile !== undefined) return planFromFile(prepared, target.planFile);
  const root = await initRoot(prepared);
  if (root.init === "failed") return failedInit(root, localSourcesOf(root));
  root.copy.confineWrites(() => loadSources(root));
  return firstPlanFrom(root, loadSources(root), await planRoot(root));
}

/** Only an error's summary is given: its detail may quote the plan's values. */
function whyFailed({ command, errors }: FirstPlan, root: PlannedRoot, secrets: Secrets): Prose {
  const [error] = errors;
  if (!error) return "The plan file is of a plan that failed. See the log of the step that made it.";
  const shown = redactEngineError(error, root, secrets);
  return isSourceFault(error)
    ? `${code(command)} failed with ${code(shown.summary)}. \`plangate check\` tells more.`
    : describeOutage(command, shown);
}

/** A saved plan is all that its apply does. One that is made here stands for a later one, which may not be narrowed alike. */
function whyUnfit(firstPlan: FirstPlan, root: PlannedRoot, secrets: Secrets): Prose | undefined {
  if (root.plan.errored) return whyFailed(firstPlan, root, secrets);
  if (firstPlan.root.target.planFile !== undefined || !partialPlanOf(firstPlan.root, root)) return undefined;
  return "An option such as `-target` or `-refresh=false` narrows the plan, so an apply may do more. Remove it, or save the plan and give it as `plan-file`.";
}

/** A root's words leave by the same exit as those of a check. */
export function verifiedRoot(
  { path, environment, error, notes }: Omit<RootReport, "status">,
  secrets: Secrets,
  changes: readonly NewChange[] = [],
): VerifiedRoot {
  const shown = redactRoot({ path, status: "error", error, notes }, secrets);
  const verdict = changes.length > 0 ? "fail" : error === undefined ? "pass" : "error";
  return { path, environment, verdict, error: shown.error, new: changes, notes: shown.notes };
}

/** Plans a target, or reads its saved plan, and holds that against the reports. Never throws. */
export async function verifyRoot(target: Target, run: Run, reports: readonly ReviewedReport[]): Promise<VerifiedRoot> {
  const { path, environment, planFile } = target;
  const tokens = asSecrets(run.settings.secrets);
  try {
    const reviewed = reviewedRoot(reports, rootName(target));
    run.settings.progress(`${rootName(target)}: ${planFile === undefined ? "planning" : "reading the plan"}`);
    const firstPlan = await planToApply(target, run);
    const root = await readPlannedRoot(firstPlan);
    // The source tells what is secret.
    if (!root.plan.errored) refuseUnparsed(root.facts.head);
    const secrets = joinSecrets(tokens, withSecretKeys(knownSecrets(firstPlan.root, root), root));
    const digests = new ReviewedDigests(root, reviewed.rootReports);
    const error = whyUnfit(firstPlan, root, secrets) ?? digests.describeMissingSource();
    if (error !== undefined) return verifiedRoot({ path, environment, error, notes: [] }, secrets);

    const names = new HiddenNames(root, secrets);
    const resourceChanges = changesIn(root);
    const hasChanges = resourceChanges.length + root.plan.outputs.length + root.plan.invocations.length > 0;
    const changes = [
      ...(hasChanges && digests.isStateLocationEdited() ? [OTHER_STATE] : []),
      ...newResourceChanges(resourceChanges, reviewed.instances, { names, digests }),
      ...listNewInvocations(root.plan.invocations, reviewed.invocationsByReport, { names, digests }),
      ...listNewUnrecognizedChanges(root.plan.unrecognizedChanges, reviewed.unrecognizedByReport, names),
      ...newOutputChanges(root.plan.outputs, reviewed.outputs, digests),
    ];
    const notes = [
      reviewed.rootReports.length === 0 && changes.length > 0 && NOT_IN_REPORT,
      planFile !== undefined && partialPlanOf(firstPlan.root, root) !== undefined && PARTIAL_FILE,
      root.plan.unrecognizedChanges.length > 0 && UNRECOGNIZED_NOT_COMPARED,
      digests.describeUncomparedValues(),
      ...(hasChanges ? digests.describeExcludedFiles() : []),
    ].filter((note) => typeof note === "string");
    return verifiedRoot({ path, environment, notes }, secrets, changes);
  } catch (error) {
    return verifiedRoot({ path, environment, error: whyUnchecked(error), notes: [] }, tokens);
  }
}
