import { harmIn, impactOf } from "../../analysis/cause-steps.ts";
import { isConfiguredAsInBase, isIntroduced } from "../../analysis/compare-with-base.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { AffectedChange } from "../../analysis/what-if.ts";
import type { Attribute, Block } from "../../hcl/syntax.ts";
import type { Resource } from "../../modules/module.ts";
import { type Located, ownedRange } from "../../modules/tree.ts";
import { type CauseStep, code, type Prose, severityOf, startOf } from "../../report/finding.ts";
import type { Claim } from "../rule.ts";

export interface Volatility {
  readonly block: Located<Resource>;
  /** The argument that is to blame, or else the block. */
  readonly at: Attribute | Block;
  readonly reason: Prose;
  readonly advice: Prose;
  readonly cause: readonly CauseStep[];
  readonly affectedChanges: readonly AffectedChange[];
}

export function describeVolatility(
  root: PlannedRoot,
  { block, at, reason, advice, cause, affectedChanges }: Volatility,
): Claim {
  const impact = impactOf(affectedChanges);
  const introduced = isIntroduced(root, block, at);
  const harm = impact.length > 0 ? `${harmIn(impact)} in every plan` : "no resource changes because of it today";
  return {
    draft: {
      severity: severityOf(impact),
      ...startOf(ownedRange(block.node, at)),
      title: `gives ${code(block.declaration.id)} a new value at every read`,
      message: `${reason}${impact.length > 0 ? ", so" : ", but"} ${harm}.`,
      subject: block.declaration.id,
      cause,
      impact,
      fix: { description: advice },
      introduced,
      ...(introduced === false &&
        affectedChanges.every(({ change }) => isConfiguredAsInBase(root, change.address)) && { inBase: true }),
    },
  };
}
