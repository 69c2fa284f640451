// A published module's defaults often fail on purpose, to tell callers what they have to set. The engine evaluates
// nothing that depends on a failure, so a search has to start from inputs that work.
import type { Evaluation } from "../../../eval/evaluation.ts";
import type { Value } from "../../../eval/value.ts";
import type { Variable } from "../../../modules/module.ts";
import type { Located } from "../../../modules/tree.ts";
import { formattedSamples } from "../inputs/samples.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { scopesOf } from "../sites/sites.ts";
import { failuresOfDeclaration } from "../sites/upstream.ts";
import { checkConditions, type Conditions } from "./conditions.ts";
import { Coverage } from "./coverage.ts";
import type { Scenario } from "./scenario.ts";
import { searchScenarios } from "./search.ts";

const MAX_FAILURES_MENDED = 8;
const MAX_ATTEMPTS = 60;

type Goal = (scenario: Scenario) => boolean;

/** The first scenario near `from` that meets a goal. What an example gives is tried before small changes. */
function nearest(from: Scenario, variables: RootVariables, isMet: Goal): Scenario | undefined {
  const [, { inputs }] = from.trace(() => isMet(from));
  const withValues = (valuesOf: (variable: Variable) => readonly Value[]): Scenario | undefined =>
    [...inputs]
      .flatMap((input) => variables.named(input) ?? [])
      .flatMap((variable) => valuesOf(variable).map((value) => ({ input: variable.id, value })))
      .slice(0, MAX_ATTEMPTS)
      .map((change) => ({ input: change.input, scenario: from.with(change) }))
      .find(({ input, scenario }) => variables.accept(input, scenario) && isMet(scenario))?.scenario;
  const bySearch = (): Scenario | undefined => {
    let attempts = 0;
    for (const { scenario, result } of searchScenarios(from, variables, new Coverage([]), (_, at) => isMet(at))) {
      if (result) return scenario;
      if (++attempts > MAX_ATTEMPTS) break;
    }
    return undefined;
  };
  return withValues((variable) => variables.exampleValues(variable)) ?? bySearch() ?? withValues(formattedSamples);
}

/** `count = 0` also ends a failure, but would hide every lookup that depends on the block. */
const exists = (located: Located, evaluation: Evaluation): boolean => scopesOf(located, evaluation).length > 0;

/** Changes a scenario so that some declarations no longer fail, as far as a search finds a way. */
export function withFailuresMended(
  from: Scenario,
  declarations: readonly Located[],
  variables: RootVariables,
  isKept: Goal = () => true,
): Scenario {
  const fails = (located: Located, { evaluation }: Scenario): boolean =>
    failuresOfDeclaration(located, evaluation).length > 0;
  const tried = new Set<Located>();
  let scenario = from;
  while (tried.size < MAX_FAILURES_MENDED) {
    const failing = declarations.find((located) => !tried.has(located) && fails(located, scenario));
    if (!failing) break;
    tried.add(failing);
    // A failure further up makes a value unknown, and so only seems to end this one.
    const usesFailure = (other: Scenario): boolean => other.trace(() => fails(failing, other))[1].usesFailure;
    const works: Goal = (other) =>
      !fails(failing, other) && !usesFailure(other) && exists(failing, other.evaluation) && isKept(other);
    scenario = nearest(scenario, variables, works) ?? scenario;
  }
  return scenario;
}

/** Changes a scenario so that the validations and preconditions that fail today pass, as far as a search finds a way. */
export const withConditionsMet = (start: Scenario, variables: RootVariables, conditions: Conditions): Scenario =>
  conditions.brokenToday.reduce((from, located) => {
    const isMet: Goal = ({ evaluation }) =>
      checkConditions(located, from, evaluation) !== "broken" && exists(located, evaluation);
    return isMet(from) ? from : (nearest(from, variables, isMet) ?? from);
  }, start);
