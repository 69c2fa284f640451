import type { Impact, UnprovedFinding } from "../report/finding.ts";
import { ruleNamed } from "../rules/index.ts";
import type { Harm } from "../rules/rule.ts";

/** The consequences in which an update is a loss too. */
const IRREVERSIBLE_UPDATES: readonly Harm[] = ["lost-data", "removed-entries"];

/** Lists the part of the impact of `finding` that an apply cannot undo. */
export function listLostImpact({ rule, impact }: UnprovedFinding): readonly Impact[] {
  const headline = ruleNamed(rule)?.headline;
  const includesUpdates = typeof headline === "object" && IRREVERSIBLE_UPDATES.includes(headline.harm);
  return includesUpdates ? impact : impact.filter(({ action }) => action !== "update");
}
