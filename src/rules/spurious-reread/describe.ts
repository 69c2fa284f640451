import { affectedChangeSteps, harmIn, impactOf, stepsAlong, wayFrom } from "../../analysis/cause-steps.ts";
import { isConfiguredAsInBase, isIntroduced } from "../../analysis/compare-with-base.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import type { DeferralCause } from "../../analysis/reads/causes.ts";
import { deferralOf, type DeferredRead } from "../../analysis/reads/deferral.ts";
import { deferralCauseSteps, independentChanges, readSteps } from "../../analysis/reads/deferral-steps.ts";
import type { Effect } from "../../analysis/reads/effect.ts";
import { onlyRelabels } from "../../analysis/reads/label-changes.ts";
import type { UnconfiguredProvider } from "../../analysis/reads/unconfigured-providers.ts";
import type { Change } from "../../engine/plan.ts";
import { originsOf } from "../../eval/value.ts";
import { blockAddress } from "../../modules/address.ts";
import { nameOfProvider } from "../../modules/provider-blocks.ts";
import { addressOf, type ModuleNode, ownedRange } from "../../modules/tree.ts";
import {
  type CauseStep,
  code,
  type Place,
  type Prose,
  type Severity,
  severityOf,
  startOf,
  stepAt,
} from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { counted, either, names } from "../../report/phrases.ts";
import type { DraftFinding } from "../rule.ts";
import type { Reread } from "./index.ts";

/**
 * The name of the block at the reported line: the cause's owner, or the call of the downloaded module that contains
 * the owner.
 */
function ownerName({ owner }: DeferralCause): string {
  const nameOf = (node: ModuleNode, id: string): string =>
    node.downloaded && node.parent ? nameOf(node.parent.node, node.parent.call.id) : id;
  return nameOf(owner.node, owner.declaration.id);
}

const placeOfCause = (cause: DeferralCause): Place => startOf(ownedRange(cause.owner.node, cause.argument));

const waitingFor = (changes: readonly Change[]): Prose =>
  changes.length === 0
    ? "in every plan"
    : changes.every(onlyRelabels)
      ? "for a tag change"
      : `for ${names(changes.map(({ address }) => blockAddress(address)))} without need`;

const providerStep = ({ provider }: UnconfiguredProvider): CauseStep =>
  stepAt(
    provider.block,
    `${code(nameOfProvider(provider))} takes a setting from it, and is planned without that setting.`,
  );

function causeSteps(root: PlannedRoot, { cause, reads, affectedChanges, failures, providers }: Reread): CauseStep[] {
  const affected = affectedChanges.find(({ change }) => change.action === "replace") ?? affectedChanges[0];
  const [failure] = failures;
  const [unconfigured] = providers;
  const sources = (failure ?? unconfigured ?? affected)?.sources ?? [];
  const read = reads.find(({ change }) => sources.includes(change.id)) ?? reads[0];
  const steps = read ? readSteps(root, read) : deferralCauseSteps(root, cause);
  if (failure && read) {
    const way = wayFrom(new Set([blockAddress(read.change.address)]), failure.block);
    const message = `${code(failure.argument.name)} of ${code(addressOf(failure.block))} is unknown, which fails the plan.`;
    return [...steps, ...stepsAlong(way), stepAt(failure.argument, message)];
  }
  if (unconfigured) return [...steps, providerStep(unconfigured)];
  if (!affected) return steps;
  const readAddresses = reads.map(({ change }) => change.address);
  return [...steps, ...affectedChangeSteps(root, readAddresses, affected, "unknown")];
}

/** Names reads by their block, or by instance if the finding covers only some of the block's instances. */
function namesOfReads(root: PlannedRoot, reads: readonly DeferredRead[]): string[] {
  return [...groupBy(reads, ({ change }) => blockAddress(change.address))].flatMap(([address, ofBlock]) =>
    ofBlock.length < root.changesOf(ofBlock[0].block).length ? ofBlock.map(({ change }) => change.id) : [address],
  );
}

/**
 * The base has the finding too if the pull request causes neither the affected changes nor the pending changes that
 * defer the reads.
 */
const isInBase = (root: PlannedRoot, { cause, affectedChanges, providers }: Reread): boolean =>
  providers.length === 0 &&
  [...affectedChanges.map(({ change }) => change), ...deferralOf(root).causes.upstreamOf(cause).all].every(
    ({ address }) => isConfiguredAsInBase(root, address),
  );

function harmOf({ failures: [failure], providers, affectedChanges }: Reread): Prose | undefined {
  if (failure) return `the ${code(failure.argument.name)} of ${code(addressOf(failure.block))} fails the plan`;
  if (providers.length === 0) return affectedChanges.length > 0 ? harmIn(impactOf(affectedChanges)) : undefined;
  const outcome = providers.some(({ errors }) => errors.length > 0)
    ? "the plan fails"
    : "the plan may create what exists";
  const unconfigured = names(providers.map(({ provider }) => nameOfProvider(provider)));
  return `${unconfigured} ${either(providers.length, "falls back to its", "fall back to their")} defaults, and ${outcome}`;
}

/** Whether a resource gets a new value in each plan, from a function such as `timestamp`. */
function changesInEveryPlan(root: PlannedRoot, change: Change): boolean {
  const given = argumentsIn(root.planned, change.address);
  const ignoresChanges = root
    .blockOf(change.address)
    ?.declaration.lifecycle?.attributes.some(({ name }) => name === "ignore_changes");
  return !ignoresChanges && given !== undefined && originsOf(given).some(({ kind }) => kind === "function");
}

function recurrenceOf(root: PlannedRoot, changes: readonly Change[]): Prose {
  const recurring = changes.find((change) => changesInEveryPlan(root, change));
  return recurring ? ` This comes back in every plan, as ${code(recurring.id)} changes in each.` : "";
}

function severityOfReread({ cause, providers, affectedChanges }: Reread, introduced: boolean | undefined): Severity {
  if (providers.length > 0) return "error";
  const severity = severityOf(impactOf(affectedChanges));
  // Nobody who reads the comment can edit a downloaded module, and its updates change nothing.
  return severity === "warning" && cause.owner.node.downloaded && introduced === false ? "notice" : severity;
}

export function describeReread(root: PlannedRoot, reread: Reread, failsPlan: boolean): DraftFinding {
  const { cause, reads, affectedChanges } = reread;
  const changes = independentChanges(root, cause);
  const impact = impactOf(affectedChanges);
  const blocks = namesOfReads(root, reads);
  const deferred = blocks.length > 2 ? counted(blocks.length, "data source") : names(blocks);
  const causeName = {
    depends_on: "`depends_on`",
    reference: "A direct reference",
    condition: "A precondition or postcondition",
  }[cause.kind];
  const until =
    changes.length > 0
      ? `until ${names(changes.map(({ id }) => id))} ${either(changes.length, "is", "are")} applied`
      : "until apply, in every plan on this engine";
  const introduced = isIntroduced(root, cause.owner, cause.argument);
  const harm = harmOf(reread);
  const result = `The attributes that the code reads from ${either(blocks.length, "it", "them")} cannot change, but the plan has to treat them as unknown`;
  return {
    ...placeOfCause(cause),
    severity: failsPlan ? "error" : severityOfReread(reread, introduced),
    title: `makes ${code(ownerName(cause))} wait ${waitingFor(changes)}`,
    message: `${causeName} holds back ${deferred} ${until}. ${result}${harm ? `, so ${harm}.${recurrenceOf(root, changes)}` : ". No resource changes because of it today."}`,
    subject: `${ownerName(cause)} ${cause.kind}`,
    cause: causeSteps(root, reread),
    reads: reads.map(({ change }) => change.id),
    impact,
    introduced,
    ...(introduced === false && isInBase(root, reread) && { inBase: true }),
    ...(failsPlan && { failsPlan }),
  };
}

/** A deferred read with a used attribute that a pending change may or may not alter. */
interface UncertainDeferral {
  readonly read: DeferredRead;
  readonly cause: DeferralCause;
  readonly effect: Effect;
  readonly attribute: string;
}

function replacedBy(root: PlannedRoot, { change: read }: DeferredRead): Prose {
  const { whatIf } = deferralOf(root);
  const replaced = [...root.plan.changes.values()].filter(
    ({ action, address }) => action === "replace" && whatIf.sourcesOf(address).includes(read.id),
  );
  return replaced.length > 0
    ? ` It may be why ${names(replaced.map(({ id }) => id))} ${either(replaced.length, "is", "are")} replaced.`
    : "";
}

export const describeUncertain = (
  root: PlannedRoot,
  { read, cause, effect, attribute }: UncertainDeferral,
): DraftFinding => ({
  ...placeOfCause(cause),
  severity: "notice",
  title: `makes ${code(ownerName(cause))} wait, perhaps for nothing`,
  message:
    `${code(read.change.id)} has the same arguments as before, and waits for ${code(effect.change.id)}. ` +
    `plangate cannot tell whether that change alters its ${code(attribute)}, so this does not block.${replacedBy(root, read)}`,
  subject: `${ownerName(cause)} ${cause.kind} in doubt`,
  cause: readSteps(root, read),
  impact: [],
  fix: { description: "If the result cannot depend on that change, take the dependency away." },
  introduced: isIntroduced(root, cause.owner, cause.argument),
});

export const describeUntraced = ({ change, block }: DeferredRead): DraftFinding => ({
  severity: "notice",
  ...startOf(ownedRange(block.node, block.declaration.syntax)),
  title: `has ${code(block.declaration.id)} wait, for a reason that was not found`,
  message: `${code(change.id)} is read during apply with the same arguments as before. plangate cannot tell what holds it back, so this does not block.`,
  subject: `${block.declaration.id} untraced`,
  cause: [],
  impact: [],
});

export function describeUnconfigured(root: PlannedRoot, unconfigured: UnconfiguredProvider): DraftFinding {
  const { provider, sources } = unconfigured;
  const [read] = sources.flatMap((id) => deferralOf(root).reads.get(id) ?? []);
  const name = nameOfProvider(provider);
  return {
    severity: "notice",
    ...startOf(ownedRange(provider.node, provider.block)),
    title: `plans ${code(name)} without its settings`,
    message: `${code(name)} takes settings from ${names(sources)}, which ${either(sources.length, "is", "are")} read only during apply. It falls back to its defaults, which may be why the plan fails.`,
    subject: `${name} unconfigured`,
    cause: [...(read ? readSteps(root, read) : []), providerStep(unconfigured)],
    impact: [],
    fix: { description: "Apply what the read waits for by itself first, with `-target`." },
  };
}
