import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { findStateAdoption } from "../../analysis/state-adoption.ts";
import { addressesOf } from "../../analysis/what-if.ts";
import { type Action, destroysObject, isPending, type Plan, startsEmpty } from "../../engine/plan.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { originsOf, UNKNOWN } from "../../eval/value.ts";
import { blockAddress } from "../../modules/address.ts";
import { missingCalls } from "../../modules/tree.ts";
import { code, fileAndLine, type Prose } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import type { ChangeCounts } from "../../report/report.ts";
import { needsState } from "../../runner/read-plan.ts";
import type { RuleResults } from "../run-rules.ts";

export function countChanges({ changes }: Plan): ChangeCounts {
  const pending = [...changes.values()].filter(isPending);
  const count = (wanted: Action): number => pending.filter(({ action }) => action === wanted).length;
  return { add: count("create"), change: count("update"), replace: count("replace"), destroy: count("destroy") };
}

const lacksState = ({ plan, facts }: PlannedRoot): boolean => needsState(plan) && facts.stored === undefined;

/** With no stored state, a replacement that a deferred read forces can be neither blamed nor excused. */
function withoutState(root: PlannedRoot): Prose | undefined {
  const { changes } = root.plan;
  const hasReads = [...changes.values()].some(({ action }) => action === "read");
  const forced = [...changes.values()].filter(({ action, address, replacePaths }) => {
    if (action !== "replace" || !hasReads) return false;
    const given = argumentsIn(root.planned, address);
    const forcing =
      given && replacePaths ? replacePaths.map(([name]) => given.entries.get(String(name)) ?? UNKNOWN) : [given];
    return forcing.some(
      (value) => !value || addressesOf(originsOf(value)).some((id) => changes.get(id)?.action === "read"),
    );
  });
  if (forced.length === 0) return undefined;
  return `A deferred read forces the replacement of ${names(forced.map(({ address }) => blockAddress(address)))}, and the stored state, which shows whether that is needless, could not be read. Pass the binary plan, or give this step the engine and access to the state.`;
}

/** Why a root that was planned still counts as not checked, if it does. */
export function whyIncomplete(root: PlannedRoot, unfinished: RuleResults["unfinished"]): Prose | undefined {
  const losses = [...root.plan.changes.values()].filter(destroysObject);
  // A rule on the plan's changes can also block for an update.
  const onChanges = unfinished.find(({ rule }) => rule.worksFrom === "changes");
  if (onChanges) {
    return `Evaluation exceeded its limit at ${fileAndLine(onChanges.at)} before ${code(onChanges.rule.name)} had checked every change. Make that expression smaller.`;
  }
  if (losses.length === 0) return undefined;
  const forState = lacksState(root) ? root.withOwnSteps(withoutState) : undefined;
  const stop = forState instanceof OutOfSteps ? forState.range : unfinished[0]?.at;
  if (!stop) return typeof forState === "string" ? forState : undefined;
  const lost = names(losses.map(({ address }) => blockAddress(address)));
  return `The plan replaces or destroys ${lost}, and evaluation ran out of steps at ${fileAndLine(stop)} before every rule had looked into that. Make that expression smaller.`;
}

/** A rule blocks a shared state only on evidence, and another repository may declare the same addresses. */
function describeStateAdoption({ plan, facts }: PlannedRoot): Prose | false {
  const adoption = [...plan.changes.values()].some(destroysObject) && findStateAdoption(facts);
  if (!adoption) return false;
  const reason = adoption.setting ? `This change alters the ${adoption.setting}` : "This root is new";
  return `${reason}, and the plan replaces or destroys what the state there already holds. Check that it is not another root's state.`;
}

interface Shortfalls {
  /** Reads that changed, and were not read a second time. */
  readonly notReadAgain: readonly string[];
  readonly otherWorkspaces: readonly string[];
}

/** What a reviewer should know of a root beyond its findings. */
export function notesOn(root: PlannedRoot, { notReadAgain, otherWorkspaces }: Shortfalls): Prose[] {
  const { plan } = root;
  const missing = missingCalls(root.tree);
  const elsewhere = otherWorkspaces.length > 0 ? `: the backend also has ${names(otherWorkspaces)}` : "";
  const blocks = notReadAgain.flatMap((id) => plan.reads.get(id) ?? []).map(({ address }) => blockAddress(address));
  return [
    startsEmpty(plan) &&
      `The state is empty, so everything is planned as new. If this root was applied before, check its backend and its workspace${elsewhere}.`,
    describeStateAdoption(root),
    lacksState(root) &&
      !plan.errored &&
      "The stored state could not be read, so deferred reads and shifted indexes were not analysed.",
    blocks.length > 0 &&
      `${names(blocks)} gave a new result and could not be read again, so it is not known whether that happens in every plan.`,
    missing.length > 0 &&
      !plan.errored &&
      `The source of ${names(missing)} is not installed, so what is inside was not analysed.`,
  ].filter((note) => note !== false);
}
