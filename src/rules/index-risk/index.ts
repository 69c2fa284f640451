import { code } from "../../report/finding.ts";
import type { Rule } from "../rule.ts";
import { findRisksWithoutSecrets } from "./without-secrets.ts";

export const indexRisk: Rule<"source"> = {
  name: "index-risk",
  summary: "A lookup works today, but a legal input breaks it.",
  worksFrom: "source",
  headline: { harm: "risk", noun: "lookup", predicate: "can break on a legal input" },
  yieldsTo: "invalid-index",
  *check(sources) {
    const { drafts, variablesOf, untried, stop } = findRisksWithoutSecrets(sources);
    yield* drafts.map((draft) => ({ draft, dependsOnVariables: variablesOf.get(draft) }));
    yield* untried.map((place) => ({ untried: place }));
    if (stop) throw stop;
  },
  describeUnfinished: (file) =>
    `The search for index risks ran out of steps in ${code(file)}, so some lookups of this root were not tried.`,
};
