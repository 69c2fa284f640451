import { holdsAny } from "../../../eval/types.ts";
import { UNKNOWN } from "../../../eval/value.ts";
import { declaredType } from "../../../eval/variable.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { addressOf, type Located } from "../../../modules/tree.ts";
import { remembered } from "../../../report/group.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { failureOf, type LookupFailure, type Risk } from "../risk.ts";
import type { Conditions } from "../search/conditions.ts";
import { readsFromProgram } from "../search/empty-results.ts";
import { type InputChange, KNOWN_AFTER_APPLY, type Scenario, variableName, ZONES } from "../search/scenario.ts";
import type { EvaluatedScenario } from "../search/search.ts";
import { mistakesZones, OTHER_ZONES } from "../search/supposed-values.ts";
import { withFailuresMended } from "../search/working-inputs.ts";
import type { LookupSite } from "../sites/sites.ts";
import { collectSiteDependencies, failuresOfDeclaration } from "../sites/upstream.ts";

/** Drops, one at a time, each change without which the rest still suffice. Never drops the last change. */
function minimize(
  changes: readonly InputChange[],
  suffices: (changes: readonly InputChange[]) => boolean,
): readonly InputChange[] {
  return changes.reduce((kept, change) => {
    const others = kept.filter((other) => other !== change);
    return others.length > 0 && suffices(others) ? others : kept;
  }, changes);
}

/** Turns the failures that a search meets into risks, each with a minimal and legal witness. */
export class Witnesses {
  #given: Scenario | undefined;
  readonly #upstream = new Map<LookupSite, { item: ReadonlyMap<string, Located> }>();

  /**
   * @param samples what the search gives the required variables
   * @param ignoresUpstreamFailures a lookup is at risk even if one of its dependencies would fail first
   */
  constructor(
    private readonly today: Scenario,
    private readonly variables: RootVariables,
    private readonly conditions: Conditions,
    private readonly samples: readonly InputChange[],
    private readonly ignoresUpstreamFailures: boolean,
  ) {}

  /** Undefined if the engine would not get as far as the lookup, or the search itself made the failure up. */
  riskOf(site: LookupSite, node: Expression, found: Omit<EvaluatedScenario<unknown>, "result">): Risk | undefined {
    const changes = this.#neededChanges(site, node, found);
    if (!changes) return undefined;
    const scenario = this.today.withAll(changes);
    const [failure, { inputs }] = scenario.trace(() => failureOf(site, node, scenario));
    if (!failure || !this.#isRealistic(site, failure, changes)) return undefined;
    const failsWith = (change: InputChange): boolean => failureOf(site, node, scenario.with(change)) !== undefined;
    if (inputs.has(ZONES) && !OTHER_ZONES.every((value) => failsWith({ input: ZONES, value }))) return undefined;
    if (inputs.has(ZONES) && mistakesZones(failure.lookup)) return undefined;

    const failsToday = changes.length === 0;
    // An input matters if the failure goes away once the input is unknown.
    const matters = (input: string): boolean => !failsWith({ input, value: UNKNOWN });
    const witness = failsToday
      ? this.#todaysValues([...inputs].filter((input) => variableName(input) && matters(input)))
      : changes;
    const atApply = site.stage === "apply" || (inputs.has(KNOWN_AFTER_APPLY) && matters(KNOWN_AFTER_APPLY));
    const fillers = changes.filter((change) => this.samples.includes(change) && change.value?.kind === "string");
    return { site, failure, witness, fillers: fillers.length < changes.length ? fillers : [], failsToday, atApply };
  }

  /** Whether the engine gets as far as the site: no condition refuses the scenario, and no dependency fails first. */
  isReached(site: LookupSite, scenario: Scenario): boolean {
    const upstream = this.#getDependencies(site);
    // The engine checks a block's own preconditions after its `count` and before its arguments.
    const isGuarded = site.stage !== "once" || site.declaration.kind === "output";
    const onTheWay = isGuarded ? new Map(upstream).set(addressOf(site), site) : upstream;
    if (!this.conditions.allow(scenario, onTheWay)) return false;
    const fails = (located: Located): boolean => failuresOfDeclaration(located, scenario.evaluation).length > 0;
    return this.ignoresUpstreamFailures || ![...upstream.values()].some(fails);
  }

  #neededChanges(
    site: LookupSite,
    node: Expression,
    { scenario, inputs }: Omit<EvaluatedScenario<unknown>, "result">,
  ): readonly InputChange[] | undefined {
    const failsIn = (other: Scenario): boolean => failureOf(site, node, other) !== undefined;
    const failsWith = (changes: readonly InputChange[]): boolean => failsIn(this.today.withAll(changes));
    const isReachedWith = (changes: readonly InputChange[]): boolean =>
      this.isReached(site, this.today.withAll(changes));
    const read = [...scenario.changes.values()].filter(({ input }) => inputs.has(input));
    const fewest = failsIn(this.today) ? [] : minimize(read, failsWith);
    if (isReachedWith(fewest)) return fewest;

    // A dropped change may be what made the others legal, such as a value that a precondition demands. And a switch
    // that the search turned on may ask for a further variable.
    const working = this.isReached(site, scenario)
      ? scenario
      : withFailuresMended(scenario, this.#failingOtherwise(site, scenario), this.variables, failsIn);
    if (!this.isReached(site, working)) return undefined;
    return minimize([...working.changes.values()], (others) => failsWith(others) && isReachedWith(others));
  }

  /** The dependencies of a site that fail, but for those in which the search has broken a lookup: that is a risk of its own. */
  #failingOtherwise(site: LookupSite, { evaluation }: Scenario): Located[] {
    const given = (this.#given ??= this.today.withAll(this.samples));
    const failsAsGiven = (located: Located): boolean => failuresOfDeclaration(located, given.evaluation).length > 0;
    return [...this.#getDependencies(site).values()].filter((located) =>
      failuresOfDeclaration(located, evaluation).some(({ lookup }) => !lookup || failsAsGiven(located)),
    );
  }

  /**
   * Rules out failures that the search itself made up: a guessed value of the wrong type, or a key that is missing only
   * because the result of an external program was emptied.
   */
  #isRealistic(site: LookupSite, { lookup: { fault, key } }: LookupFailure, changes: readonly InputChange[]): boolean {
    const guessesType = ({ input }: InputChange): boolean => {
      const variable = this.variables.named(input);
      const isSwitch = variable && ["bool", "number"].includes(this.variables.shownValue(variable)?.kind ?? "");
      return !variable || (holdsAny(declaredType(variable)) && !isSwitch);
    };
    if (fault === "not-indexable") return !changes.some(guessesType);
    if (fault === "bad-key" && key?.kind !== "null") return changes.length === 0;
    const emptiesProgram = changes.some(({ input }) => {
      const declaration = this.#getDependencies(site).get(input)?.declaration;
      return declaration?.kind === "resource" && readsFromProgram(declaration);
    });
    return !emptiesProgram || fault === "out-of-range" || fault === "empty";
  }

  #todaysValues(inputs: readonly string[]): InputChange[] {
    return inputs.flatMap((input) => {
      const variable = this.variables.named(input);
      const value = variable && this.variables.shownValue(variable);
      return value ? [{ input, value }] : [];
    });
  }

  #getDependencies(site: LookupSite): ReadonlyMap<string, Located> {
    return remembered(this.#upstream, site, () => collectSiteDependencies(site));
  }
}
