import type { Evaluation } from "../../eval/evaluation.ts";
import type { Range } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { ownedRange } from "../../modules/tree.ts";
import type { UntriedReason } from "../../report/report.ts";
import { isExampleFolder } from "../../roots/example-folders.ts";
import { RootVariables } from "./inputs/variables.ts";
import { lookupOf, type Risk } from "./risk.ts";
import { Conditions } from "./search/conditions.ts";
import { Coverage } from "./search/coverage.ts";
import type { InputChange, Scenario } from "./search/scenario.ts";
import { type EvaluatedScenario, searchScenarios } from "./search/search.ts";
import { StartScenarios } from "./search/start-scenarios.ts";
import { brokenIn, type BrokenLookups, coverageOf, type SiteGroup } from "./sites/site-groups.ts";
import { failuresAt, type LookupSite } from "./sites/sites.ts";
import { type Searched, UntriedReasons } from "./untried.ts";
import { Doubts } from "./witness/doubts.ts";
import { Witnesses } from "./witness/witnesses.ts";

/** The search gives up on a lookup after this many failures that gave no witness, or one with a doubt. */
const MAX_REJECTIONS = 6;
const MAX_CACHED_SCENARIOS = 5_000;
const MAX_EXAMPLES_SEARCHED = 2;

export interface SearchSettings {
  readonly isScan: boolean;
  readonly searchedFolders: ReadonlySet<string> | undefined;
  /** A lookup is at risk even if one of its dependencies would fail first. */
  readonly ignoresUpstreamFailures: boolean;
}

/** Searches the sites of one root module, and collects at most one risk for each lookup and reported range. */
export class RiskFinder {
  readonly variables: RootVariables;
  /**
   * By the range at which the risk is reported. So a lookup in a module that the user owns has one risk, however many
   * calls the module has.
   */
  readonly #risks = new Map<Range, Map<Expression, Risk>>();
  /** For each lookup of the user's own, why no call of its module could try it. Undefined once one could. */
  readonly #untried = new Map<Expression, UntriedReason | undefined>();
  readonly #starts: StartScenarios;
  readonly #witnesses: Witnesses;
  readonly #doubts: Doubts;
  readonly #untriedReasons: UntriedReasons;
  #cachedScenarios = 0;

  constructor(
    private readonly today: Scenario,
    private readonly settings: SearchSettings,
  ) {
    const conditions = new Conditions(today);
    this.variables = new RootVariables(today);
    const samples = this.variables.samplesForUnset();
    this.#starts = new StartScenarios(today.withAll(samples), this.variables, conditions);
    this.#witnesses = new Witnesses(today, this.variables, conditions, samples, settings.ignoresUpstreamFailures);
    this.#doubts = new Doubts(today, this.#starts, this.variables, settings.isScan);
    this.#untriedReasons = new UntriedReasons(this.#starts.legal);
  }

  get risks(): Risk[] {
    return [...this.#risks.values()].flatMap((byLookup) => [...byLookup.values()]);
  }

  get untried(): [lookup: Expression, reason: UntriedReason][] {
    const atRisk = new Set(this.risks.map(lookupOf));
    return [...this.#untried].flatMap(([lookup, reason]) => (reason && !atRisk.has(lookup) ? [[lookup, reason]] : []));
  }

  search(group: SiteGroup): void {
    const [{ node: module }] = group;
    const known = (node: Expression): Risk | undefined => this.#risks.get(ownedRange(module, node))?.get(node);
    const isDone = (node: Expression): boolean => {
      const risk = known(node);
      return risk !== undefined && (risk.doubt === undefined || risk.doubt === "example");
    };
    const searched = this.#search(group, isDone, (risk) => {
      const { node } = risk.failure;
      const place = ownedRange(module, node);
      if (!known(node) || !risk.doubt) this.#risks.set(place, new Map(this.#risks.get(place)).set(node, risk));
      return isDone(node);
    });
    for (const site of group) {
      // The sites of a group share one limit on combinations, which may not have been enough for all.
      const isUnreached = (lookup: Expression): boolean => searched?.coverage.outcomeOf(lookup) === "not-reached";
      if (group.length > 1 && searched?.metLimit && site.unsafe.some(isUnreached)) this.search([site]);
      else if (this.settings.isScan && !module.downloaded) this.#noteUntried(site, searched);
    }
  }

  /** Searches `sites` for a witness that breaks the same lookup as `risk`, and that `isWanted` accepts. */
  findOtherWitness(risk: Risk, sites: readonly LookupSite[], isWanted: (other: Risk) => boolean): Risk | undefined {
    let found: Risk | undefined;
    const isDone = (node: Expression): boolean =>
      found !== undefined || (node !== risk.failure.node && node !== lookupOf(risk));
    for (const site of sites) {
      this.#search([site], isDone, (other) => {
        if (!other.doubt && isWanted(other)) found = other;
        return found !== undefined;
      });
    }
    return found;
  }

  /** This doubt may take an evaluation of all the root, so only a risk that would be a warning is asked about it. */
  doubtedIfFailsAnyway(risk: Risk): Risk {
    return risk.doubt || risk.failsToday || !this.#doubts.failsAnyway(risk) ? risk : { ...risk, doubt: "fails-anyway" };
  }

  /** The lookups of a site that fail under `changes`. Empty if the engine would stop before the site. */
  brokenBy(site: LookupSite, changes: readonly InputChange[]): Expression[] {
    const scenario = this.today.withAll(changes);
    const broken = failuresAt(site, scenario.evaluation).flatMap(({ node, lookup }) => (lookup ? [node] : []));
    return broken.length > 0 && this.#witnesses.isReached(site, scenario) ? broken : [];
  }

  /** A lookup counts as tried once any call of its module could try it. */
  #noteUntried(site: LookupSite, searched: Searched | undefined): void {
    for (const lookup of site.unsafe) {
      if (this.#untried.has(lookup) && this.#untried.get(lookup) === undefined) continue;
      this.#untried.set(lookup, searched && this.#untriedReasons.of(lookup, site, searched));
    }
  }

  /**
   * Passes each risk to `take`, which returns false to ask for another witness. Skips lookups that are done.
   * Undefined if nothing was left to search for.
   */
  #search(
    group: SiteGroup,
    isDone: (node: Expression) => boolean,
    take: (risk: Risk) => boolean,
  ): Searched | undefined {
    const rejections = new Map<Expression, number>();
    const isOpen = (node: Expression): boolean => !isDone(node) && (rejections.get(node) ?? 0) < MAX_REJECTIONS;
    const consider = (evaluated: EvaluatedScenario<BrokenLookups>): void => {
      for (const [node, site] of new Map(evaluated.result)) {
        if (!isOpen(node)) continue;
        const risk = this.#witnesses.riskOf(site, node, evaluated);
        const isTaken = risk && take({ ...risk, doubt: this.#doubts.about(risk) });
        if (!isTaken) rejections.set(node, (rejections.get(node) ?? 0) + 1);
      }
    };
    const lookups = group.flatMap((site) => site.unsafe);
    if (!lookups.some(isOpen)) return undefined;
    const [first] = group;
    if (this.#isSearchedElsewhere(first)) {
      consider(evaluatedOnce(group, this.today));
      return undefined;
    }

    const searched = { coverage: coverageOf(group), start: this.#starts.forSite(first), metLimit: false };
    for (const evaluated of this.#scenariosFor(group, searched)) {
      this.#cachedScenarios++;
      if (evaluated.result.length === 0) continue;
      consider(evaluated);
      if (!lookups.some(isOpen)) break;
      searched.coverage.keepOpen(isOpen);
    }
    if (this.#cachedScenarios >= MAX_CACHED_SCENARIOS) {
      this.#starts.forget();
      this.#cachedScenarios = 0;
    }
    return searched;
  }

  /** An example adds only its own inputs to a module that the scan searches anyway, or that is not the user's. */
  #isSearchedElsewhere({ node }: LookupSite): boolean {
    const { isScan, searchedFolders } = this.settings;
    const isExample = isScan && isExampleFolder(this.today.context.tree.module.folder, isScan);
    return isExample && (node.downloaded || searchedFolders?.has(node.module.folder) === true);
  }

  *#scenariosFor(group: SiteGroup, searched: Searched): Generator<EvaluatedScenario<BrokenLookups>> {
    const { start, coverage } = searched;
    const evaluate = (evaluation: Evaluation): BrokenLookups => brokenIn(group, evaluation);
    // A start may have mended what fails with the given inputs, which is a risk too.
    if (start && start !== this.#starts.legal) yield evaluatedOnce(group, this.#starts.legal);
    // A scan is for the user's own code. What one change breaks in a downloaded module is most likely the caller's fault.
    const combines = !(this.settings.isScan && group[0].node.downloaded);
    if (start)
      searched.metLimit = (yield* searchScenarios(start, this.variables, coverage, evaluate, { combines })) === "limit";
    if (!combines) return;

    // An example may reach a lookup that no few changes do.
    const lookups = group.flatMap((site) => site.unsafe);
    let examplesSearched = 0;
    for (const example of this.#starts.examples) {
      const unreached = lookups.filter((lookup) => coverage.outcomeOf(lookup) === "not-reached");
      if (unreached.length === 0 || examplesSearched === MAX_EXAMPLES_SEARCHED) return;
      const probe = new Coverage(unreached);
      probe.add(example.trace(evaluate)[1]);
      if (unreached.every((lookup) => probe.outcomeOf(lookup) === "not-reached")) continue;
      examplesSearched++;
      yield* searchScenarios(example, this.variables, coverage, evaluate);
    }
  }
}

function evaluatedOnce(group: SiteGroup, scenario: Scenario): EvaluatedScenario<BrokenLookups> {
  const [result, { inputs }] = scenario.trace((evaluation) => brokenIn(group, evaluation));
  return { scenario, result, inputs };
}
