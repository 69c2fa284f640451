import { AddressBlocks } from "../../analysis/address-blocks.ts";
import { declarationPlace } from "../../analysis/changes/declaration-place.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { Change } from "../../engine/plan.ts";
import { joinSecrets } from "../../redaction/secrets.ts";
import { rootName } from "../../report/report.ts";
import type { Target } from "../../roots/target.ts";
import type { PlacedChange, RootTurnover } from "../../rules/rule.ts";
import { NO_RESULTS, runRules } from "../run-rules.ts";
import type { Examination } from "./planner.ts";

/** What a root's plan creates and destroys, for the rules that compare roots. A `removed` block says that a loss is meant. */
export function turnoverOf(root: PlannedRoot, target: Target): RootTurnover {
  const changes = root.plan.errored ? [] : [...root.plan.changes.values()].filter(({ isDeposed }) => !isDeposed);
  const placed = (isWanted: (change: Change) => boolean): PlacedChange[] =>
    changes.filter(isWanted).map((change) => ({
      ...change,
      declaredAt: declarationPlace(root, change.address),
      isStillDeclared: root.blockOf(change.address) !== undefined,
    }));
  const destroyed = placed(({ action }) => action === "destroy");
  const blocks = destroyed.length > 0 ? new AddressBlocks(root.tree) : undefined;
  return {
    name: rootName(target),
    path: target.path,
    engine: root.facts.engine,
    created: placed(({ action, imports }) => action === "create" || imports),
    destroyed: destroyed.filter(({ address }) => !blocks?.naming("removed", "from", address)),
  };
}

/** Gives each root the claims that come from comparing it with the others. They may name any root's instance keys. */
export function withClaimsAcrossRoots(examinations: readonly Examination[]): readonly Examination[] {
  const examined = examinations.flatMap((each) => (each.firstPlan ? [each] : []));
  const { claims } =
    examined.length > 1
      ? runRules(
          "roots",
          examined.map(({ turnover }) => turnover),
        )
      : NO_RESULTS;
  return examinations.map((each) => {
    const own = each.firstPlan ? claims.filter(({ root }) => root === each.name) : [];
    if (!each.firstPlan || own.length === 0) return each;
    return {
      ...each,
      claims: [...each.claims, ...own],
      secrets: joinSecrets(...examined.map(({ secrets }) => secrets), each.secrets),
    };
  });
}
