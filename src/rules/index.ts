import type { RuleName } from "../report/finding.ts";
import { dataLoss } from "./data-loss/index.ts";
import { earlyRead } from "./early-read/index.ts";
import { emptyState } from "./empty-state/index.ts";
import { indexRisk } from "./index-risk/index.ts";
import { indexShift } from "./index-shift/index.ts";
import { invalidIndex } from "./invalid-index/index.ts";
import { missingMove } from "./missing-move/index.ts";
import { notAnalysed } from "./not-analysed/index.ts";
import { planError } from "./plan-error/index.ts";
import type { Claim, Rule, RuleInputs, Untried } from "./rule.ts";
import { protectionRemoved } from "./protection-removed/index.ts";
import { replaceConflict } from "./replace-conflict/index.ts";
import { sharedState } from "./shared-state/index.ts";
import { spuriousReread } from "./spurious-reread/index.ts";
import { unmanagedEntries } from "./unmanaged-entries/index.ts";
import { unusedIgnore } from "./unused-ignore/index.ts";
import { volatileRead } from "./volatile-read/index.ts";

/** Every rule. A new one goes at the end, as SARIF refers to a rule by its position. */
export const RULES: readonly Rule[] = [
  spuriousReread,
  volatileRead,
  earlyRead,
  invalidIndex,
  indexRisk,
  indexShift,
  planError,
  unusedIgnore,
  notAnalysed,
  emptyState,
  dataLoss,
  missingMove,
  sharedState,
  protectionRemoved,
  unmanagedEntries,
  replaceConflict,
];

export const RULE_NAMES: readonly RuleName[] = RULES.map(({ name }) => name);

export const ruleNamed = (name: RuleName): Rule | undefined => RULES.find((rule) => rule.name === name);

export const worksFrom = (name: RuleName, ...inputs: (keyof RuleInputs)[]): boolean =>
  inputs.some((input) => ruleNamed(name)?.worksFrom === input);

export const rulesThatWorkFrom = <From extends keyof RuleInputs>(input: From): Rule<From>[] =>
  RULES.filter((rule): rule is Rule<From> => rule.worksFrom === input);

export interface RuleCheck<From extends keyof RuleInputs> {
  readonly rule: Rule;
  readonly check: (input: RuleInputs[From]) => Iterable<Claim | Untried>;
}

export const checksThatWorkFrom = <From extends keyof RuleInputs>(input: From): RuleCheck<From>[] => [
  ...rulesThatWorkFrom(input).map((rule): RuleCheck<From> => ({ rule, check: (given) => rule.check(given) })),
  ...RULES.flatMap((rule) => {
    const check = rule.alsoChecks?.[input];
    return check ? [{ rule, check }] : [];
  }),
];
