import { posix } from "node:path";
import type { PlannedRoot } from "../analysis/planned-root.ts";
import { subtree } from "../modules/tree.ts";
import type { Secrets } from "../redaction/secrets.ts";
import type { RuleClaim } from "../rules/rule.ts";
import type { FirstPlan } from "../runner/first-plan.ts";

/** A root after its first plan and the rules. Its private copy is still there, with providers and modules installed. */
export interface ProofRoot {
  /** See `rootName`. */
  readonly name: string;
  readonly firstPlan: FirstPlan;
  /** Its plans leave some of it out, so they can neither refute a witness nor show that a fix is harmless. */
  readonly isPartial: boolean;
  /** Also those that an ignore comment or a severity has waived. */
  readonly claims: readonly RuleClaim[];
  readonly planned: PlannedRoot;
  readonly secrets: Secrets;
}

/** A claim, and the root that it is about. */
export interface RootClaim {
  readonly root: ProofRoot;
  readonly claim: RuleClaim;
}

export const usesFile = ({ firstPlan }: ProofRoot, file: string): boolean =>
  subtree(firstPlan.sources.head.tree).some(({ module }) => module.folder === posix.dirname(file));
