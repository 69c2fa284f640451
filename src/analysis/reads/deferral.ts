import { type Change, marksAny } from "../../engine/plan.ts";
import type { Recorded } from "../../engine/state.ts";
import { fromJson, memberOf } from "../../eval/json.ts";
import { isWhollyKnown, type Value } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import type { Resource } from "../../modules/module.ts";
import type { Located } from "../../modules/tree.ts";
import { agreement } from "../agreement.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { type AffectedChange, WhatIf } from "../what-if.ts";
import { argumentsAgree, queryOf, withEffects } from "./arguments-and-results.ts";
import { type DeferralCause, DeferralCauses } from "./causes.ts";
import { type Effect, effectOf, partAlteredAt, sourceOfChange } from "./effect.ts";
import { resultUnderFormerName } from "./renamed-reads.ts";
import { usesIn } from "./uses.ts";

// Decides which deferred reads need to be deferred. The answers depend on each other, because one read's result may
// feed another read, or cause the very change that defers another read. So the answer is a fixed point. At first,
// every deferred read is assumed to be needless. One round evaluates the source under that assumption (a `WhatIf`):
// each read that has a stored result and unchanged arguments gives the stored result, and only the attributes that a
// pending change upstream of the read can alter are unknown. A change that would be a no-op in this evaluation alters
// nothing. If a resource, a `count` or `for_each`, a provider or a root output uses one of those unknown attributes,
// the round marks the read as needed. In later rounds a marked read is unknown again, as in the real plan, which can
// bring changes back and so make more reads needed. Marks are never removed and the first round that adds no mark is
// the last, so n reads take at most n + 1 rounds. Out come a `Need` for each read, and the last `WhatIf`, which lists
// the updates and replacements that the needless deferrals cause.
//
// ```hcl
// resource "aws_vpc" "main" { tags = { Team = "new" } }  # the only edit; it defers both reads
// data "aws_vpc" "a" { id = aws_vpc.main.id }
// data "aws_vpc" "b" { id = aws_vpc.main.id }
// resource "aws_subnet" "a" { vpc_id = data.aws_vpc.a.id }  # the plan replaces both subnets
// resource "aws_subnet" "b" { vpc_id = data.aws_vpc.b.id }
// output "team" { value = data.aws_vpc.b.tags["Team"] }
// ```
//
// Round 1: both reads give their stored `id` and an unknown `Team` tag. The output uses that tag of read `b`, so read
// `b` is marked. Round 2: the `id` of read `b` is unknown too, and no further read is marked. Result: read `a` is
// deferred needlessly, and the replacement of `aws_subnet.a` is its one affected change.

/** Why a read has to be deferred, or that it does not have to be. */
export type Need =
  | { readonly kind: "needless" }
  /** The read has no stored result (`new`), or its arguments differ from those of the stored result. */
  | { readonly kind: "new" | "new-arguments" }
  /** A pending change alters (`altered`) or may alter (`uncertain`) an attribute that is used. */
  | { readonly kind: "altered" | "uncertain"; readonly effect: Effect; readonly attribute: string };

/** An instance of a data source that the plan leaves to be read during apply. */
export interface DeferredRead {
  readonly change: Change;
  readonly block: Located<Resource>;
  /** The arguments that defer the read, from the outermost module call to the data block. */
  readonly causes: readonly DeferralCause[];
  /** The addresses of the reads and resources from which the read's arguments take unknown values. */
  readonly sources: readonly string[];
}

/** A plan's deferred reads: what defers each read, whether the deferral is needed, and which changes it causes. */
export class Deferral {
  readonly reads = new Map<string, DeferredRead>();
  readonly causes: DeferralCauses;
  #whatIf: WhatIf;
  #needs = new Map<string, Need>();
  readonly #effects = new Map<string, Effect[]>();
  readonly #rootCauses = new Map<string, DeferralCause[]>();
  readonly #inherited = new Map<DeferralCause, DeferralCause[]>();

  constructor(private readonly root: PlannedRoot) {
    this.causes = new DeferralCauses(root);
    this.#whatIf = this.#supposeNeedless();
    for (const change of root.plan.changes.values()) {
      const block = change.action === "read" ? root.blockOf(change.address) : undefined;
      if (!block || block.declaration.inCheck) continue;
      const causes = this.causes.of(change.address, block);
      const sources = this.#whatIf.sourcesOf(change.address);
      const isUnexplained = causes.length === 0 && sources.length === 0 && change.reason === undefined;
      this.reads.set(change.id, {
        change,
        block,
        causes: isUnexplained ? this.causes.ownDependsOn(block) : causes,
        sources,
      });
    }
    // The fixed point: one round for each `WhatIf`.
    while (this.reads.size > 0 && this.#markNeededReads()) this.#whatIf = this.#supposeNeedless();
  }

  /** The plan as it would be if no read were deferred needlessly. */
  get whatIf(): WhatIf {
    return this.#whatIf;
  }

  needOf(id: string): Need {
    return this.#needs.get(id) ?? { kind: "new" };
  }

  /** What a read that waits needlessly will give: a result from before the apply, with each part unknown that a change may alter. */
  resultAtApply(instance: ResourceInstance, result: Recorded | undefined): Value | undefined {
    const effects = this.needOf(instance.id).kind === "needless" ? this.#effects.get(instance.id) : undefined;
    return result && effects && withEffects(instance, result, effects);
  }

  /**
   * Follows a chain of needless deferrals back to its start. If read A is deferred and so updates resource B, and B's
   * update defers read C, then the root cause of both B and C is the cause of A. A needed read has no root cause.
   *
   * @param id the address of a deferred read or of an affected change
   */
  rootCausesOf(id: string): DeferralCause[] {
    const known = this.#rootCauses.get(id);
    if (known) return known;
    // The empty entry ends the recursion if the chain is a cycle.
    this.#rootCauses.set(id, []);
    const read = this.reads.get(id);
    const rootCauses = [...new Set(read ? this.#rootCausesOfRead(read) : this.#rootCausesOfChange(id))];
    this.#rootCauses.set(id, rootCauses);
    return rootCauses;
  }

  /** The causes that would defer a read even if no other read were deferred needlessly. */
  independentCausesOf(read: DeferredRead): DeferralCause[] {
    return read.causes.filter((cause) => !this.#comesFromOtherDeferrals(cause));
  }

  affectedChanges(): AffectedChange[] {
    return this.reads.size === 0 ? [] : this.#whatIf.affectedChanges();
  }

  #rootCausesOfChange(id: string): DeferralCause[] {
    const change = this.root.plan.changes.get(id);
    const affected = change && this.#whatIf.affectedChangeOf(change);
    return affected?.sources.flatMap((source) => this.rootCausesOf(source)) ?? [];
  }

  #rootCausesOfRead(read: DeferredRead): DeferralCause[] {
    if (this.needOf(read.change.id).kind !== "needless") return [];
    const [outermost] = this.independentCausesOf(read);
    const inherited = [
      ...read.sources.flatMap((source) => this.rootCausesOf(source)),
      ...read.causes.flatMap((cause) => this.#rootCausesBehind(cause)),
    ];
    // A module call's `depends_on` defers every read inside, whatever else those reads inherit.
    const isOnModuleCall = outermost?.owner.declaration.kind === "module";
    return outermost && (isOnModuleCall || inherited.length === 0) ? [outermost] : inherited;
  }

  /** A cause's pending changes may themselves come from needless deferrals. Returns the root causes of those. */
  #rootCausesBehind(cause: DeferralCause): DeferralCause[] {
    const rootCauses = this.#inherited.get(cause) ?? [
      ...new Set(cause.changes.flatMap(({ id }) => this.rootCausesOf(id))),
    ];
    this.#inherited.set(cause, rootCauses);
    return rootCauses;
  }

  #wouldBeNoOp(change: Change, whatIf = this.#whatIf): boolean {
    return whatIf.affectedChangeOf(change)?.otherwise === "no-op";
  }

  /** Whether all the pending changes of a cause are in the plan only because of needless deferrals. */
  #comesFromOtherDeferrals({ changes }: DeferralCause): boolean {
    return changes.length > 0 && changes.every((change) => this.#wouldBeNoOp(change));
  }

  /** Starts a round. Only the marks carry over: the other needs depend on the evaluation, and are decided again. */
  #supposeNeedless(): WhatIf {
    this.#needs = new Map([...this.#needs].filter(([, { kind }]) => kind === "altered" || kind === "uncertain"));
    return new WhatIf(this.root, this.root.planned, (instance, whatIf) => this.#valueIfNeedless(instance, whatIf));
  }

  /**
   * The value of a read in this round, or undefined to leave the read as the plan has it. The evaluation calls this
   * lazily, and each call records the need and the effects that `#markNeededReads` then looks at.
   */
  #valueIfNeedless(instance: ResourceInstance, whatIf: WhatIf): Value | undefined {
    const read = this.reads.get(instance.id);
    if (!read || this.#needs.has(instance.id)) return undefined;
    const stored = this.root.facts.stored?.get(instance.id) ?? resultUnderFormerName(this.root, instance);
    if (!stored) return undefined;
    const same = argumentsAgree(this.root, instance, stored);
    // For an argument that plangate cannot evaluate, the plan's own value of the argument decides.
    const isSameInPlan = (name: string): boolean =>
      !marksAny(memberOf(read.change.unknown, name)) &&
      agreement(fromJson(memberOf(read.change.after, name) ?? null), memberOf(stored.values, name)) === "same";
    const unevaluatedArguments = (): string[] =>
      [...instance.arguments().entries].filter(([, value]) => !isWhollyKnown(value)).map(([name]) => name);
    if (same === "different" || (same === "unsure" && !unevaluatedArguments().every(isSameInPlan))) {
      this.#needs.set(instance.id, { kind: "new-arguments" });
      return undefined;
    }
    const query = { ...queryOf(this.root, instance), result: stored.values };
    const pending = new Set(read.causes.flatMap((cause) => this.causes.upstreamOf(cause).candidatesFor(query)));
    const effects = [...pending].flatMap((change) => {
      if (this.#wouldBeNoOp(change, whatIf)) return [];
      return effectOf(query, change, sourceOfChange(this.root, change)) ?? [];
    });
    this.#effects.set(instance.id, effects);
    this.#needs.set(instance.id, { kind: "needless" });
    return withEffects(instance, stored, effects);
  }

  /** Ends a round: marks each read that has an altered attribute in use. Returns whether any read was marked. */
  #markNeededReads(): boolean {
    const { evaluation } = this.#whatIf;
    // Evaluation is lazy, so each read is resolved here to have its need and effects recorded.
    for (const { change, block } of this.reads.values()) {
      const module = evaluation.moduleAt(change.address.module);
      if (module) evaluation.resolve(module, block.declaration.id);
    }
    const mayMatter = [...this.#effects].some(
      ([id, effects]) => effects.some(({ parts }) => parts.length > 0) && this.needOf(id).kind === "needless",
    );
    let markedAny = false;
    for (const [id, uses] of mayMatter ? usesIn(this.root, evaluation) : []) {
      if (this.needOf(id).kind !== "needless") continue;
      const alteredUses = (this.#effects.get(id) ?? []).flatMap((effect) =>
        uses.flatMap(({ attribute, path }): Need[] => {
          const part = partAlteredAt(effect, path);
          return part ? [{ kind: part.certain ? "altered" : "uncertain", effect, attribute }] : [];
        }),
      );
      const alteredUse = alteredUses.find(({ kind }) => kind === "altered") ?? alteredUses[0];
      if (alteredUse) this.#needs.set(id, alteredUse);
      markedAny ||= alteredUse !== undefined;
    }
    return markedAny;
  }
}

const analysed = new WeakMap<PlannedRoot, Deferral>();

/** The root's `Deferral`, which is computed once because several rules use it. */
export function deferralOf(root: PlannedRoot): Deferral {
  const deferral = analysed.get(root) ?? new Deferral(root);
  analysed.set(root, deferral);
  return deferral;
}
