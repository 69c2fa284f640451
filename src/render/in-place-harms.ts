// What a plan does to objects that stay, in the words of a heading.
import type { Finding, Prose } from "../report/finding.ts";
import { ruleNamed } from "../rules/index.ts";
import type { Harm } from "../rules/rule.ts";
import { formatSubject } from "./losses.ts";

/** Returns true if the rule of `finding` reports `harm`. */
export function hasHarm({ rule }: Finding, harm: Harm): boolean {
  const headline = ruleNamed(rule)?.headline;
  return typeof headline === "object" && headline.harm === harm;
}

/** Returns a clause on the resources that the findings of `harm` update, or empty text if there are none. */
function describeUpdated(findings: readonly Finding[], harm: Harm, predicate: string): Prose {
  const updated = findings
    .filter((finding) => hasHarm(finding, harm))
    .flatMap(({ impact, roots }) =>
      impact.filter(({ action }) => action === "update").map(({ root = roots[0], address }) => ({ root, address })),
    );
  const distinct = new Map(updated.map((resource) => [JSON.stringify(resource), resource]));
  return distinct.size > 0 ? `${formatSubject([...distinct.values()])} ${predicate}` : "";
}

/** "`aws_cloudwatch_log_group.audit` would delete data". */
export const describeDataDeletions = (findings: readonly Finding[]): Prose =>
  describeUpdated(findings, "lost-data", "would delete data");

/** "`aws_dynamodb_table.orders` would lose a safeguard". */
export const describeRemovedSafeguards = (findings: readonly Finding[]): Prose =>
  describeUpdated(findings, "removed-protection", "would lose a safeguard");
