// The search for a witness: a legal input that breaks a lookup. Take two variables of type list(string), which today
// are `names = []` and `zones = ["a"]`, and this local:
//
//   zone_of = { for name in var.names : name => var.zones[0] }
//
// Each site (one argument or nested block with lookups) is searched by itself, unless the source shows that its
// lookups are safe (sites/safe/). The search starts from today's inputs, adjusted if need be so that required
// variables have values and the site's block has an instance (start-scenarios.ts). It varies only the inputs that the
// site's evaluation read, here just `names`, as the loop is empty. A root variable gets a nearby value that its own
// validations accept, or a data source finds nothing (candidate-changes.ts).
//
// Single changes come first, the smallest first. A changed scenario gets further changes only if its evaluation met
// something new (coverage.ts). If it reached a new lookup, every candidate is tried on top of it. If it only met, say,
// a new condition result or collection size, it has lower priority, and skips the candidates that added nothing before;
// it is dropped if it breaks something upstream, or if no open lookup is likely to fail. Here `names = ["example"]`
// reaches `var.zones[0]` and reads `zones`, so `zones = []` is tried on top, and the lookup fails. The search ends when
// each lookup has a witness or too many rejected ones, when no scenario is worth extending, or at the limits below; one
// step budget also bounds all the searches of a root.
//
// To turn a failure into a witness, witnesses.ts drops, one at a time, each change that the failure does not need. It
// then checks that the engine would get as far as the lookup: validations and preconditions accept the input, and
// nothing upstream fails first. Both changes are needed here, so the witness is `names = ["example"]` with
// `zones = []`.

import type { Evaluation } from "../../../eval/evaluation.ts";
import type { Trace } from "../../../eval/trace.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { CandidateChanges } from "./candidate-changes.ts";
import type { Coverage } from "./coverage.ts";
import type { Scenario } from "./scenario.ts";

/** The result of evaluating something in a scenario, and the inputs that the evaluation read. */
export interface EvaluatedScenario<Result> {
  readonly scenario: Scenario;
  readonly result: Result;
  readonly inputs: ReadonlySet<string>;
}

/** An evaluated scenario on top of which further changes are to be tried. */
interface QueuedScenario<Result> {
  readonly evaluated: EvaluatedScenario<Result>;
  readonly trace: Trace;
  /** The number of changes made since the start scenario. */
  readonly depth: number;
}

/** The most changes that are combined on top of the start scenario. */
const MAX_CHANGES = 5;
/** Every single change is tried. These two limits apply only to the combinations, in one search. */
const MAX_COMBINATIONS = 120;
const MAX_COMBINED_STEPS = 30_000;

/**
 * Yields the result of `evaluate` in the start scenario, and then in changed scenarios. The caller stops the search
 * once it has the result that it wants.
 */
export function* searchScenarios<Result>(
  start: Scenario,
  variables: RootVariables,
  coverage: Coverage,
  evaluate: (evaluation: Evaluation, scenario: Scenario) => Result,
  { combines = true } = {},
): Generator<EvaluatedScenario<Result>, "done" | "limit"> {
  const { budget } = start.context;
  // A candidate that had no effect so far may break a newly reached lookup, so this queue tries every candidate.
  const reachedNewLookup: QueuedScenario<Result>[] = [];
  const tookNewPath: QueuedScenario<Result>[] = [];
  const candidates = new CandidateChanges(variables, coverage);
  // By candidate id: whether the candidate has ever added to the coverage. An untried candidate has no entry.
  const addedCoverage = new Map<string, boolean>();
  let startsBroken = false;
  const attempt = (scenario: Scenario, parent?: QueuedScenario<Result>, id = ""): EvaluatedScenario<Result> => {
    const depth = parent ? parent.depth + 1 : 0;
    // If the change alters no value that the parent used, the result is the same and needs no evaluation.
    const reusedTrace = parent && scenario.evaluation.retrace(parent.trace);
    const [result, trace] = reusedTrace
      ? [parent.evaluated.result, reusedTrace]
      : scenario.trace((evaluation) => evaluate(evaluation, scenario));
    const evaluated = { scenario, result, inputs: trace.inputs };
    // The site saw the same values. New paths in the declarations behind those values only help to choose combinations.
    if (reusedTrace && !(combines && coverage.isWorthCombining)) return evaluated;
    const novelty = coverage.add(trace);
    if (depth === 0) startsBroken = trace.usesFailure;
    // The engine stops at an upstream failure, which would hide whatever further changes break.
    const breaksUpstream = trace.usesFailure && !startsBroken;
    const isNovel = novelty !== undefined;
    if (isNovel || !addedCoverage.has(id)) addedCoverage.set(id, isNovel);
    const hasRoom = depth < MAX_CHANGES;
    if (depth === 0 || (novelty === "lookup" && hasRoom)) reachedNewLookup.push({ evaluated, trace, depth });
    else if (isNovel && !breaksUpstream && hasRoom) tookNewPath.push({ evaluated, trace, depth });
    return evaluated;
  };

  yield attempt(start);
  let combinations = 0;
  let minStepsLeft = 0;
  for (;;) {
    const triesEveryCandidate = reachedNewLookup.length > 0;
    const parent =
      reachedNewLookup.shift() ?? (combines && coverage.isWorthCombining ? tookNewPath.shift() : undefined);
    if (!parent) return "done";
    const { evaluated, depth } = parent;
    for (const { id, input, build } of candidates.from(evaluated.scenario, evaluated.inputs)) {
      if (!triesEveryCandidate && addedCoverage.get(id) === false) continue;
      if (depth > 0 && (++combinations > MAX_COMBINATIONS || budget.left < minStepsLeft)) return "limit";
      const scenario = evaluated.scenario.next(id, () => {
        const next = evaluated.scenario.with({ input, value: build?.() });
        return variables.accept(input, next) ? next : undefined;
      });
      if (scenario) yield attempt(scenario, parent, id);
    }
    // The single changes are done, so the steps from here on count against the limit for combinations.
    if (depth === 0) minStepsLeft = budget.left - MAX_COMBINED_STEPS;
  }
}
