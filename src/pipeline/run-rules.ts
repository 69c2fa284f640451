import type { PlannedRoot } from "../analysis/planned-root.ts";
import { orOutOfSteps, OutOfSteps } from "../eval/scope.ts";
import type { Secrets } from "../redaction/secrets.ts";
import type { Finding, Place, RuleName } from "../report/finding.ts";
import type { UntriedPlace } from "../report/report.ts";
import { checksThatWorkFrom, rulesThatWorkFrom } from "../rules/index.ts";
import type { Claim, Gap, Rule, RuleClaim, RuleInputs } from "../rules/rule.ts";

export interface RuleResults {
  readonly claims: readonly RuleClaim[];
  /** The rules that ran out of steps. */
  readonly unfinished: readonly Extract<Gap, { kind: "out-of-steps" }>[];
  readonly untried: readonly UntriedPlace[];
}

export const NO_RESULTS: RuleResults = { claims: [], unfinished: [], untried: [] };

const claimOf = (rule: Rule, { draft, ...rest }: Claim): RuleClaim => ({
  ...rest,
  rule,
  finding: { rule: rule.name, ...draft },
});

/** Lets `bounded` run each rule's check. What a rule has yielded before it runs out of steps is kept. */
function collect<From extends keyof RuleInputs>(
  from: From,
  bounded: (check: (input: RuleInputs[From]) => void) => unknown,
): RuleResults {
  const claims: RuleClaim[] = [];
  const untried: UntriedPlace[] = [];
  const unfinished = checksThatWorkFrom(from).flatMap(({ rule, check }) => {
    const stop = bounded((input) => {
      for (const each of check(input)) {
        if ("untried" in each) untried.push(each.untried);
        else claims.push(claimOf(rule, each));
      }
    });
    return stop instanceof OutOfSteps ? [{ kind: "out-of-steps" as const, rule, at: stop.range }] : [];
  });
  return { claims, unfinished, untried };
}

export const runRules = <From extends keyof RuleInputs>(from: From, input: RuleInputs[From]): RuleResults =>
  collect(from, (check) =>
    orOutOfSteps(() => {
      check(input);
    }),
  );

/** The claims, and a notice if any rule did not finish. The first place is named, as it is mostly the same for all. */
export const withUnfinishedNoted = ({ claims, unfinished: [first] }: RuleResults): readonly RuleClaim[] =>
  first ? [...claims, ...runRules("gap", first).claims] : claims;

/** The data sources that only a second read can judge. */
export const readsToRepeat = (root: PlannedRoot): string[] =>
  rulesThatWorkFrom("plan").flatMap((rule) => {
    const reads = root.withOwnSteps((intact) => rule.readsToRepeat?.(intact) ?? []);
    return reads instanceof OutOfSteps ? [] : reads;
  });

/** Runs the rules that work from a plan, and then reports the engine's errors that none of them explains. */
export function runRulesOnPlan({ root, secondReads }: RuleInputs["plan"], secrets: Secrets): RuleResults {
  const { claims, unfinished, untried } = collect("plan", (check) =>
    root.withOwnSteps((intact) => {
      check({ root: intact, secondReads });
    }),
  );
  const explained = new Set(claims.flatMap(({ explains = [] }) => explains));
  const unexplained = root.facts.errors.filter((error) => !explained.has(error));
  const reportErrors = (canEvaluate: boolean): RuleResults =>
    collect("errors", (check) =>
      root.withOwnSteps((intact) => {
        check({ root: intact, unexplained, secrets, canEvaluate });
      }),
    );
  // Each error has to be reported, if need be without the explanation that evaluation would give.
  const withEvaluation = reportErrors(true);
  const onErrors = withEvaluation.unfinished.length === 0 ? withEvaluation : reportErrors(false);
  return { claims: [...claims, ...onErrors.claims], unfinished, untried };
}

/** Runs the rules that work from the traced changes of a plan, each with its own evaluation limit. */
export const runRulesOnChanges = (input: RuleInputs["changes"]): RuleResults =>
  collect("changes", (check) =>
    input.root.withOwnSteps((root) => {
      check({ ...input, root });
    }),
  );

/** Drops each claim whose rule yields to another that reports the same line. */
export function withoutYielded(claims: readonly RuleClaim[]): RuleClaim[] {
  const keyOf = (rule: RuleName | undefined, { file, line }: Place): string => [rule, file, line].join("\0");
  const reported = new Set(claims.map(({ finding }) => keyOf(finding.rule, finding)));
  return claims.filter(({ rule, finding }) => !reported.has(keyOf(rule.yieldsTo, finding)));
}

/** Findings that have nothing to prove. */
export const remarksOn = <From extends "loss" | "ignore" | "gap" | "pattern" | "deletion" | "moves">(
  from: From,
  input: RuleInputs[From],
  roots: readonly string[],
): Finding[] =>
  runRules(from, input).claims.map(({ finding }) => ({
    ...finding,
    roots,
    proof: "unchecked",
    proofReason: from === "ignore" || from === "gap" ? "It needs no plan to show." : undefined,
  }));
