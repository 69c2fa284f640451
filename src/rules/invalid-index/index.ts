import { lookupName } from "../../analysis/lookups/faults.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { spell } from "../../hcl/spelling.ts";
import { ownedRange } from "../../modules/tree.ts";
import { startOf } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { Claim, Rule, RuleInputs } from "../rule.ts";
import { explainLookup } from "./explain.ts";
import { failingAtApply, readsToConfirm } from "./failing-at-apply.ts";
import { type BrokenLookup, reportedLookup } from "./reported-lookup.ts";
import { failingTriggers } from "./triggers.ts";

function describe(root: PlannedRoot, broken: BrokenLookup): Claim {
  const { owner, node, line, errors } = broken;
  const { reason, advice, cause } = explainLookup(root, broken);
  const failsPlan = errors.length > 0;
  const lookup = lookupName(node);
  const place = { file: node.file.path, line };
  const [later, when] = broken.isTrigger
    ? ["every plan after the apply", "after the apply"]
    : ["the apply halfway", "at apply"];
  const verb = broken.restsOnStoredResult ? "may" : "will";
  const caveat = broken.restsOnStoredResult
    ? " That is by what a data source gave at the last apply, as it could not be read again."
    : "";
  const outcome = failsPlan ? `${lookup} fails the plan` : `${lookup} passes the plan, but ${verb} fail ${later}`;
  return {
    explains: errors,
    draft: {
      severity: broken.restsOnStoredResult ? "notice" : "error",
      ...(owner?.node.downloaded ? startOf(ownedRange(owner.node, node)) : place),
      title: `looks up something that is not there${failsPlan ? "" : `, ${when}`}`,
      message: `${outcome}. ${reason}.${caveat}`,
      subject: `${owner?.declaration.id ?? ""} ${spell(node)}`,
      cause: [...cause, { ...place, message: `${outcome}.` }],
      impact: [],
      fix: { description: advice },
      ...(failsPlan && { failsPlan }),
    },
  };
}

/** One line is one finding, however many instances fail. */
function findInvalidIndexes({ root, secondReads }: RuleInputs["plan"]): Claim[] {
  const { errors } = root.facts;
  const reported = [
    ...groupBy(errors, ({ file, line, column, summary }) => [file, line, column, summary].join()).values(),
  ].flatMap((same) => {
    const broken = reportedLookup(root, same[0]);
    return broken ? [{ ...broken, errors: same }] : [];
  });
  const found = [...(root.plan.errored ? reported : failingAtApply(root, secondReads)), ...failingTriggers(root)];
  return [...groupBy(found, ({ node, line }) => `${node.file.path} ${line}`).values()].map((group) =>
    describe(root, { ...group[0], errors: group.flatMap((each) => each.errors) }),
  );
}

export const invalidIndex: Rule<"plan"> = {
  name: "invalid-index",
  summary: "A lookup fails in this plan, or is certain to fail at apply.",
  worksFrom: "plan",
  headline: { harm: "failure", noun: "lookup", predicate: "would fail" },
  readsToRepeat: readsToConfirm,
  check: findInvalidIndexes,
};
