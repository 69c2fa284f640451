import { type Action, type Change, isDeferredIn } from "../../engine/plan.ts";
import { CONFIGURATION_FILE } from "../../git/commit-sources.ts";
import type { Address } from "../../modules/address.ts";
import { addressOf } from "../../modules/tree.ts";
import { JOINED_LABELS } from "../../providers/conventions.ts";
import { COMPUTING_READS, FILE_READS, PROGRAM_READS } from "../../providers/index.ts";
import { code, stepAt } from "../../report/finding.ts";
import { agreement } from "../agreement.ts";
import type { BaseDiff } from "../base-diff/index.ts";
import type { Drift } from "../changes/drift.ts";
import { addressInBase } from "../changes/index.ts";
import type { ListedChange, ListedPart } from "../changes/listing.ts";
import { attributeSetting, type Setting } from "../changes/setting.ts";
import { differingAttributes } from "../differences.ts";
import { pendingTriggers, triggersOf } from "../lifecycle.ts";
import { isBeyondEvaluator } from "../meaning.ts";
import { argumentsIn, type PlannedRoot } from "../planned-root.ts";
import { DeferralCauses } from "../reads/causes.ts";
import { EditSearch } from "./edit-search.ts";
import { BaseToPlan } from "./evaluations.ts";
import { Fallbacks } from "./fallbacks.ts";
import { InstanceOrigins } from "./instances.ts";
import { ignoreChangesEdit } from "./outside-edits.ts";
import { followedBy, foremost, originAt, ownOrigin, stepsFrom, type TracedOrigin, UNKNOWN_ORIGIN } from "./traced.ts";
import { UpstreamSearch, type UpstreamValue } from "./upstream-search.ts";

/** The origin of what a plan does to an instance, and of each part of it that has one of its own. */
export interface TracedChange extends TracedOrigin {
  readonly parts: ReadonlyMap<ListedPart, TracedOrigin>;
}

export const UNTRACED: TracedChange = { ...UNKNOWN_ORIGIN, parts: new Map() };

/** Of a chain of resources that each take from the last. The stack has room for no more. */
const MAX_CHAIN = 60;

/** Of the unknown values that one attribute takes, only the first few are followed. */
const MAX_FOLLOWED = 8;

const WHAT_HAPPENS: Partial<Record<Action, string>> = {
  create: "is created",
  replace: "is replaced",
  update: "is updated",
  read: "is read only during the apply",
};

/**
 * Traces each change of a plan to its origin. For each attribute that changes, it asks in turn:
 *
 * 1. Does the source give it another value than the base did, while all resources keep their old values? Then the
 *    origin is the edit without which it would not (`EditSearch`).
 * 2. Does it change once they have their planned values? Then it has the origin of that other change (`UpstreamSearch`).
 * 3. Was it changed outside Terraform, or is there an edit that evaluation cannot see (`Fallbacks`)?
 *
 * If not, the base asks for the same value, and was not applied. Whether an instance exists is traced in the same way.
 */
export class Origins {
  readonly #listed: ReadonlyMap<string, ListedChange>;
  readonly #traced = new Map<string, TracedChange>();
  readonly #ofReads = new Map<string, TracedOrigin>();
  readonly #evaluations: BaseToPlan;
  readonly #edits: EditSearch;
  readonly #upstream: UpstreamSearch;
  readonly #fallbacks: Fallbacks;
  readonly #instances: InstanceOrigins;
  readonly #deferrals: DeferralCauses;
  #depth = 0;

  constructor(
    private readonly root: PlannedRoot,
    private readonly diff: BaseDiff,
    private readonly drift: Drift,
    listed: readonly ListedChange[],
  ) {
    this.#listed = new Map(listed.map((each) => [each.change.id, each]));
    this.#evaluations = new BaseToPlan(root, diff);
    this.#edits = new EditSearch(diff, this.#evaluations);
    this.#upstream = new UpstreamSearch(root, this.#evaluations, (value) => this.#ofNewValue(value));
    this.#fallbacks = new Fallbacks(root, diff, this.#evaluations, this.#edits, drift);
    this.#deferrals = new DeferralCauses(root);
    const fromUpstream = (setting: Setting): TracedOrigin | undefined => this.#fromUpstream(setting);
    this.#instances = new InstanceOrigins({
      root,
      diff,
      drift,
      evaluations: this.#evaluations,
      edits: this.#edits,
      fallbacks: this.#fallbacks,
      fromUpstream,
    });
  }

  of(id: string): TracedChange {
    const listed = this.#listed.get(id);
    const known = this.#traced.get(id);
    if (known || !listed || this.#depth >= MAX_CHAIN) return known ?? UNTRACED;
    // Versions of the source can refer to each other in a cycle, which ends here.
    this.#traced.set(id, UNTRACED);
    this.#depth++;
    const { action, change } = listed;
    const traced =
      action === "update" || action === "replace"
        ? this.#ofAltered(listed)
        : { ...UNTRACED, ...this.#instances.of(action, change) };
    this.#depth--;
    this.#traced.set(id, traced);
    return traced;
  }

  #ofAltered({ change, action, parts: all }: ListedChange): TracedChange {
    const isForced =
      change.replacePaths !== undefined || change.reason?.startsWith("replace_by") === true || this.#isTainted(change);
    const deciding = all.filter(({ forcesReplacement }) => action === "update" || !isForced || forcesReplacement);
    const parts = new Map<ListedPart, TracedOrigin>();
    for (const part of all) {
      // A replacement also shows how the provider has respelled a value, and that has no origin.
      const isRespelled = action === "replace" && !part.forcesReplacement && this.#isAsStored(change, part);
      const needsOrigin = !part.isComputed && !isRespelled;
      const origin = this.#ofPart(change, part) ?? (needsOrigin ? this.#ofUnedited(change, part) : undefined);
      if (origin) parts.set(part, origin);
    }
    const origin =
      this.#ofReplacement(
        change,
        deciding.map((part) => parts.get(part)),
      ) ?? this.#ofComputed(change, deciding);
    return { ...origin, parts };
  }

  #isTainted({ id, reason }: Change): boolean {
    return reason === "replace_because_tainted" || this.root.plan.tainted.has(id);
  }

  #ofReplacement(change: Change, ofParts: readonly (TracedOrigin | undefined)[]): TracedOrigin | undefined {
    if (this.#isTainted(change)) return ownOrigin("tainted");
    if (change.reason === "replace_by_request") return UNKNOWN_ORIGIN;
    return foremost([...ofParts, change.reason === "replace_by_triggers" ? this.#ofTriggers(change) : undefined]);
  }

  #ofTriggers(change: Change): TracedOrigin {
    const block = this.root.blockOf(change.address);
    const argument = block && triggersOf(block.declaration);
    if (!argument) return UNKNOWN_ORIGIN;
    const origins = pendingTriggers(this.root, this.#evaluations.planned, change)
      .filter(
        ({ change: trigger, attribute }) => attribute === undefined || differingAttributes(trigger).includes(attribute),
      )
      .map(({ change: trigger, attribute }) =>
        followedBy(this.#ofAttribute(trigger.id, attribute), [
          stepAt(argument, `\`replace_triggered_by\` names ${code(trigger.id)}, which changes.`),
        ]),
      );
    return foremost(origins) ?? UNKNOWN_ORIGIN;
  }

  #ofPart(change: Change, { steps, after, isComputed }: ListedPart): TracedOrigin | undefined {
    // The provider computes it anew because of some other part.
    if (isComputed && after === undefined && !JOINED_LABELS.has(String(steps[0]))) return undefined;
    const { address } = change;
    const setting = attributeSetting(address, steps);
    const former = addressInBase(this.root, change);
    const found =
      this.#edits.originOf(setting, former === address ? undefined : attributeSetting(former, steps)) ??
      this.#fromUpstream(setting);
    if (found) return found;
    const unignored = ignoreChangesEdit(this.diff, address, String(steps[0]));
    if (unignored) return originAt(unignored);
    return this.drift.touches(change, steps)
      ? (this.#fallbacks.providerScope(address) ?? ownOrigin("drift"))
      : undefined;
  }

  #isAsStored({ address }: Change, { steps, before }: ListedPart): boolean {
    const value = attributeSetting(address, steps).valueIn(this.#evaluations.edited);
    return value !== undefined && agreement(value, before) === "same";
  }

  #ofUnedited(change: Change, part: ListedPart): TracedOrigin {
    const { address } = change;
    const setting = attributeSetting(address, part.steps);
    // If the state already has what the source says, the difference is one of form, or new to the provider.
    const ofForm = this.#isAsStored(change, part)
      ? (this.#edits.originOfForm(setting) ?? this.#fallbacks.providerVersion(address))
      : undefined;
    return (
      this.#fallbacks.unseen(address, setting) ?? this.#ifUnsure(setting) ?? ofForm ?? this.#fallbacks.notOfThisChange
    );
  }

  /** Where the evaluator does not know a value, it cannot show that another change has no part in it. */
  #ifUnsure(setting: Setting): TracedOrigin | undefined {
    if (!isBeyondEvaluator(setting.valueIn(this.#evaluations.planned))) return undefined;
    return this.#upstream.newValuesIn(this.#edits.inputsOf(setting).behind).length > 0 ? UNKNOWN_ORIGIN : undefined;
  }

  /** For a change that shows only in what the provider works out, from any of the arguments or from none. */
  #ofComputed({ address }: Change, parts: readonly ListedPart[]): TracedOrigin {
    const fallbacks = this.#fallbacks;
    const all = attributeSetting(address, []);
    const unseenInParts = parts.map(({ steps }) => fallbacks.unseen(address, attributeSetting(address, steps)));
    return (
      this.#edits.originOf(all) ??
      this.#fromUpstream(all) ??
      fallbacks.namedFile(address) ??
      foremost([...unseenInParts, fallbacks.otherCode(address)]) ??
      this.#edits.originOfForm(all) ??
      fallbacks.providerScope(address) ??
      fallbacks.providerVersion(address) ??
      fallbacks.notOfThisChange
    );
  }

  #fromUpstream(setting: Setting): TracedOrigin | undefined {
    const values = this.#upstream.valuesBehind(setting, this.#edits.inputsOf(setting).behind);
    return foremost(
      values.slice(0, MAX_FOLLOWED).map(({ id, address, attribute, usedBy }) => {
        const block = this.root.blockOf(address);
        const happens = WHAT_HAPPENS[this.root.plan.changes.get(id)?.action ?? "no-op"] ?? "is read";
        const step =
          block &&
          stepAt(
            block.declaration.syntax,
            `${code(addressOf(block))} ${happens}, and its ${code(attribute)} may change.`,
          );
        const origin = this.#ofNewValue({ id, address, attribute });
        return followedBy(origin, [...(step ? [step] : []), ...stepsFrom(usedBy)]);
      }),
    );
  }

  #ofNewValue({ id, address, attribute }: Omit<UpstreamValue, "usedBy">): TracedOrigin {
    return address.mode === "data" ? this.#ofRead(id, address) : this.#ofAttribute(id, attribute);
  }

  /** A part with no origin of its own has its resource's. */
  #ofAttribute(id: string, attribute: string | undefined): TracedOrigin {
    const traced = this.of(id);
    const { origin, file, line, cause } =
      foremost([...traced.parts].filter(([{ steps }]) => steps[0] === attribute).map(([, each]) => each)) ?? traced;
    return { origin, file, line, cause };
  }

  #ofRead(id: string, address: Address): TracedOrigin {
    const known = this.#ofReads.get(id);
    if (known || this.#depth >= MAX_CHAIN) return known ?? UNKNOWN_ORIGIN;
    this.#ofReads.set(id, UNKNOWN_ORIGIN);
    this.#depth++;
    const all = attributeSetting(address, []);
    const fallbacks = this.#fallbacks;
    const origin =
      this.#edits.originOf(all) ??
      foremost([this.#fromUpstream(all), fallbacks.namedFile(address), this.#ofDeferral(id, address)]) ??
      fallbacks.providerScope(address) ??
      fallbacks.unseen(address, all) ??
      this.#ofOtherResult(id, address);
    this.#depth--;
    this.#ofReads.set(id, origin);
    return origin;
  }

  /** The origin of the pending changes that a read waits for. */
  #ofDeferral(id: string, address: Address): TracedOrigin | undefined {
    const block = isDeferredIn(this.root.plan, id) ? this.root.blockOf(address) : undefined;
    if (!block) return undefined;
    const origins = this.#deferrals.of(address, block).flatMap(({ owner, argument, changes }) => {
      const [edit] = this.diff.editsAt({ node: owner.node, owner: owner.declaration.id, name: "depends_on" });
      const waits = changes
        .slice(0, MAX_FOLLOWED)
        .map((change) =>
          followedBy(this.#ofAttribute(change.id, undefined), [
            stepAt(argument, `${code(addressOf(owner))} waits for ${code(change.id)}.`),
          ]),
        );
      return [...waits, edit && originAt(edit)];
    });
    return foremost(origins) ?? UNKNOWN_ORIGIN;
  }

  /** A read that asks what it asked last time, and gets another answer, has found that the world has changed. */
  #ofOtherResult(id: string, address: Address): TracedOrigin {
    const given = argumentsIn(this.#evaluations.edited, address);
    const asksTheSame = given !== undefined && agreement(given, this.root.facts.stored?.get(id)?.values) === "same";
    const isOfTheWorld = !COMPUTING_READS.test(address.type) && !FILE_READS.has(address.type);
    // A program may read any file that the pull request edits.
    const editsOtherFiles = this.root.facts.repository?.changed.some((path) => !CONFIGURATION_FILE.test(path));
    if (PROGRAM_READS.test(address.type) && editsOtherFiles) return UNKNOWN_ORIGIN;
    if (asksTheSame && isOfTheWorld) return ownOrigin("drift");
    return (asksTheSame ? this.#fallbacks.providerVersion(address) : undefined) ?? this.#fallbacks.notOfThisChange;
  }
}
