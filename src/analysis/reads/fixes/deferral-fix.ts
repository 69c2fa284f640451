import type { TextChange } from "../../../edits/text-changes.ts";
import { referencesOf } from "../../../modules/declaration-references.ts";
import type { Module, Resource } from "../../../modules/module.ts";
import { type Reference, referencesInBody } from "../../../modules/references.ts";
import type { Prose } from "../../../report/finding.ts";
import type { DeferralCause, Dependency } from "../causes.ts";
import type { WaitNeed } from "./wait-need.ts";

/** How much of a wait a fix keeps, by the greatest need that it still meets. */
export type KeptWait =
  | Exclude<WaitNeed["kind"], "each-change">
  /** The read goes on taking a value from the dependency, and waits whenever that value is unknown. */
  | "value";

/** What has to be true of every root that uses the edited module, for an edit to be safe. */
export type Assumption =
  /** The data source needs no more of the dependency than the fix keeps. */
  | {
      readonly kind: "need-is-met";
      readonly read: Resource;
      readonly cause: DeferralCause;
      readonly dependency: Dependency;
      readonly keeps: KeptWait;
    }
  /** The data source only looks up the resource that `replacement` names. */
  | {
      readonly kind: "same-object";
      readonly read: Resource;
      readonly uses: readonly Reference[];
      readonly replacement: string;
    };

/** The fix for one `DeferralCause`. A fix without `changes` is only advice. */
export interface DeferralFix {
  readonly description: Prose;
  readonly changes?: readonly TextChange[];
  readonly assumptions?: readonly Assumption[];
}

/** All that the rest of a module says of one of its data sources. */
export function referencesToRead(module: Module, read: Resource): Reference[] {
  const others = [...module.declarations.values()].filter((each) => each !== read).flatMap(referencesOf);
  const all = [...others, ...referencesInBody({ attributes: [], blocks: module.otherBlocks })];
  return all.filter(({ id }) => id === read.id);
}

/** A fix that removes dependencies from reads is safe in a root only if none of the reads needs more of them there. */
export const assuming = (fix: DeferralFix, ...assumptions: Omit<NeedAssumption, "kind">[]): DeferralFix => ({
  ...fix,
  assumptions: assumptions.map((assumption) => ({ kind: "need-is-met", ...assumption })),
});

export type NeedAssumption = Extract<Assumption, { kind: "need-is-met" }>;
