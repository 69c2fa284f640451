import { setImmediate } from "node:timers/promises";
import { firstFileOf } from "../../analysis/error-location.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { isStructural } from "../../engine/faults.ts";
import { addressOf, declarationsIn } from "../../modules/tree.ts";
import type { ProofRoot } from "../../proof/proof-root.ts";
import { withSecretKeys } from "../../redaction/instance-keys.ts";
import { knownSecrets } from "../../redaction/known-secrets.ts";
import { NO_SECRETS, type Secrets } from "../../redaction/secrets.ts";
import { rootName, type RootReport } from "../../report/report.ts";
import type { RootSources } from "../../roots/root-source.ts";
import type { Loss } from "../../rules/loss.ts";
import type { RootTurnover } from "../../rules/rule.ts";
import { failedInit, type FirstPlan, firstPlanFrom } from "../../runner/first-plan.ts";
import type { FailedInit, InitialisedRoot } from "../../runner/init.ts";
import { loadSources, localSourcesOf } from "../../runner/load-sources.ts";
import { partialPlanOf } from "../../runner/partial-plan.ts";
import { planRoot, readAgain } from "../../runner/plan.ts";
import { planFromFile } from "../../runner/plan-file.ts";
import type { PreparedRoot } from "../../runner/prepare.ts";
import { readPlannedRoot } from "../../runner/read-plan.ts";
import { refuseUnparsed } from "../../runner/refusals.ts";
import {
  NO_RESULTS,
  readsToRepeat,
  type RuleResults,
  runRules,
  runRulesOnChanges,
  runRulesOnPlan,
  withoutYielded,
  withUnfinishedNoted,
} from "../run-rules.ts";
import { downgradeQueuedChanges } from "./merge-queue.ts";
import { planChangesOf, prepareForChanges } from "./plan-changes.ts";
import { warningsOf } from "./remarks.ts";
import { reportOnRoot } from "./root-report.ts";
import { turnoverOf } from "./turnover.ts";
import { atUnit, changesAtUnit } from "./unit-places.ts";

/** A root after its plan and the rules, and before proof. */
export interface ExaminedRoot extends Omit<ProofRoot, "planned"> {
  /** Left out for a root with nothing to prove, to save memory. */
  readonly planned: PlannedRoot | undefined;
  readonly report: RootReport;
  readonly losses: readonly Loss[];
  /** The addresses of its resources in the plan, the head and the base. `undefined` if the plan failed. */
  readonly addresses: readonly string[] | undefined;
  readonly turnover: RootTurnover;
  readonly secrets: Secrets;
}

interface Planned {
  readonly firstPlan: FirstPlan;
  /** Absent if the rules on the source have not run yet. */
  readonly fromSource?: RuleResults;
  /** On a plan from an earlier step. */
  readonly notes?: RootReport["notes"];
}

const checkSource = (sources: RootSources): RuleResults => runRules("source", { ...sources, isScan: false });

/** The rules on the source need no plan, so they run while the engine works. */
async function planAfresh(root: InitialisedRoot | FailedInit): Promise<Planned> {
  if (root.init === "failed") return { firstPlan: failedInit(root, localSourcesOf(root)) };
  root.copy.confineWrites(() => loadSources(root));
  const planning = planRoot(root);
  const checking = setImmediate().then(() => {
    const sources = loadSources(root);
    prepareForChanges(sources);
    return { sources, fromSource: checkSource(sources) };
  });
  // Whatever becomes of the rules, the engine has to end before its folder is removed.
  await Promise.allSettled([planning, checking]);
  const [run, { sources, fromSource }] = await Promise.all([planning, checking]);
  return { firstPlan: await firstPlanFrom(root, sources, run), fromSource };
}

async function readGivenPlan(prepared: PreparedRoot, file: string): Promise<Planned> {
  const firstPlan = await planFromFile(prepared, file);
  return { firstPlan, notes: firstPlan.notes };
}

/** A source that the engine cannot even load has no findings but that one. */
function resultsFromSource({ firstPlan, fromSource }: Planned, { facts }: PlannedRoot): RuleResults {
  if (firstPlan.command === "init" || facts.errors.some(isStructural)) return NO_RESULTS;
  return fromSource ?? checkSource(facts);
}

function listAddresses({ plan, facts: { head, base } }: PlannedRoot): string[] {
  const declarations = [head, base].flatMap((source) => (source ? declarationsIn(source.tree) : []));
  const blocks = declarations.filter(({ declaration }) => declaration.kind === "resource").map(addressOf);
  return [...new Set([...blocks, ...[...plan.changes.values()].flatMap(({ id, previousId }) => [id, previousId])])];
}

/** What a root's first plan comes from: a file that an earlier step wrote, or the root after its `init`. */
type PlanSource = { readonly planFile: string } | InitialisedRoot | FailedInit;

/** From a root to its claims: plan, read the plan, run the rules. Throws what keeps it from being checked. */
export async function examine(prepared: PreparedRoot, from: PlanSource): Promise<ExaminedRoot> {
  const { target, run } = prepared;
  const planned = "planFile" in from ? await readGivenPlan(prepared, from.planFile) : await planAfresh(from);
  const plannedAt = performance.now();
  const { firstPlan } = planned;
  const root = await readPlannedRoot(firstPlan);
  if (!root.plan.errored) refuseUnparsed(root.facts.head);

  const toRepeat = readsToRepeat(root);
  const secondReads = await readAgain(firstPlan.root, toRepeat, { plan: root.plan, endedAt: plannedAt });

  // Finding the secrets walks the whole plan, so it is done only where there is something to take them out of.
  const hasErrors = firstPlan.errors.length > 0 || root.plan.errored;
  const secretsInErrors = hasErrors ? knownSecrets(firstPlan.root, root) : undefined;
  const fromPlan = runRulesOnPlan({ root, secondReads }, secretsInErrors ?? NO_SECRETS);
  const changes = root.plan.errored ? undefined : planChangesOf(root);
  const showsValues = run.settings.showsValues === true;
  const fromChanges = changes ? runRulesOnChanges({ root, changes: changes.analyzed, showsValues }) : NO_RESULTS;
  const partialPlan = partialPlanOf(firstPlan.root, root);
  const onPartialPlan = partialPlan
    ? runRules("gap", { kind: "partial-plan", at: { file: firstFileOf(root.tree.module), line: 1 }, ...partialPlan })
    : NO_RESULTS;
  const found = withoutYielded(
    [fromPlan, fromChanges, resultsFromSource(planned, root), onPartialPlan].flatMap(withUnfinishedNoted),
  );
  const { sources } = run.revisions.head(target.tool);
  const locatedClaims = target.terragrunt ? found.map((claim) => atUnit(claim, sources, target.path)) : found;

  const ofPlan = await reportOnRoot(firstPlan, root, {
    secrets: secretsInErrors ?? NO_SECRETS,
    explained: new Set(found.flatMap(({ explains = [] }) => explains)),
    unfinished: [...fromPlan.unfinished, ...fromChanges.unfinished],
    notReadAgain: secondReads ? [] : toRepeat.filter((id) => root.plan.reads.has(id)),
  });
  const located = changes && target.terragrunt ? changesAtUnit(changes, sources, target.path) : changes;
  const shown = located?.shown;
  const { claims, losses } = downgradeQueuedChanges(locatedClaims, located, firstPlan, root);
  const { warnings = [] } = firstPlan;
  const notes = [...ofPlan.notes, ...(planned.notes ?? [])];
  const texts = [claims, notes, warnings, ...Object.values(shown ?? {})];
  const hasText = texts.some(({ length }) => length > 0) || ofPlan.error !== undefined;
  const secrets = hasText ? withSecretKeys(secretsInErrors ?? knownSecrets(firstPlan.root, root), root) : NO_SECRETS;
  const hasWorkForProof = claims.some(({ finding }) => finding.severity !== "notice");
  return {
    name: rootName(target),
    firstPlan,
    isPartial: partialPlan !== undefined,
    claims,
    planned: hasWorkForProof ? root : undefined,
    report: { ...ofPlan, ...shown, warnings: shown && warningsOf(root, warnings, secrets), notes },
    losses,
    addresses: root.plan.errored ? undefined : listAddresses(root),
    turnover: turnoverOf(root, target),
    secrets,
  };
}
