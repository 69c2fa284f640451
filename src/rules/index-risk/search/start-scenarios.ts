import type { Evaluation } from "../../../eval/evaluation.ts";
import { addressOf, declarationsIn, type Located } from "../../../modules/tree.ts";
import { remembered } from "../../../report/group.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { failuresAt, hasUnknownInstances, type LookupSite, scopesOf } from "../sites/sites.ts";
import type { Conditions } from "./conditions.ts";
import { Coverage } from "./coverage.ts";
import type { Scenario } from "./scenario.ts";
import { searchScenarios } from "./search.ts";
import { withConditionsMet, withFailuresMended } from "./working-inputs.ts";

/**
 * Finds the first scenario near a given one in which a site's block and the module calls around it have an instance.
 * For `count = var.on ? 1 : 0`, that is a scenario with `on = true`.
 */
class InstanceSearch {
  readonly #found = new Map<string, { item: Scenario | undefined }>();

  constructor(
    readonly from: Scenario,
    private readonly variables: RootVariables,
  ) {}

  forSite(site: LookupSite): Scenario | undefined {
    return site.stage === "once" ? this.#forModuleOf(site) : this.#forInstances(site);
  }

  #forModuleOf({ node: { parent } }: Located): Scenario | undefined {
    return parent ? this.#forInstances({ node: parent.node, declaration: parent.call }) : this.from;
  }

  #forInstances(block: Located): Scenario | undefined {
    return remembered(this.#found, addressOf(block), () => this.#search(block));
  }

  #search(block: Located): Scenario | undefined {
    const from = this.#forModuleOf(block);
    const exists = (evaluation: Evaluation): boolean => scopesOf(block, evaluation).length > 0;
    if (!from || exists(from.evaluation)) return from;
    // Where only a plan can tell the number of instances, several changes rarely do more than one.
    const combines = !hasUnknownInstances(block, from.evaluation);
    for (const { scenario, result } of searchScenarios(from, this.variables, new Coverage([]), exists, { combines })) {
      if (result) return scenario;
    }
    return undefined;
  }
}

/** The scenarios from which the searches of one root start. */
export class StartScenarios {
  readonly #legal: InstanceSearch;
  #working: InstanceSearch | undefined;
  #examples: readonly Scenario[] | undefined;

  /** @param given today's inputs, with a value for each required variable */
  constructor(
    private readonly given: Scenario,
    private readonly variables: RootVariables,
    private readonly conditions: Conditions,
  ) {
    this.#legal = new InstanceSearch(withConditionsMet(given, variables, conditions), variables);
  }

  /** The given inputs, changed so that the validations and preconditions pass. */
  get legal(): Scenario {
    return this.#legal.from;
  }

  /** The legal inputs, changed so that nothing else fails either. This evaluates all of the root. */
  get working(): Scenario {
    return this.#inWorking().from;
  }

  /** The inputs of each of the module's examples. */
  get examples(): readonly Scenario[] {
    return (this.#examples ??= this.variables.examples.map((changes) => this.given.withAll(changes)));
  }

  /** Undefined if no input was found under which the engine evaluates the site. */
  forSite(site: LookupSite): Scenario | undefined {
    const start = this.#legal.forSite(site);
    const [, { usesFailure }] = (start ?? this.legal).trace((evaluation) => failuresAt(site, evaluation));
    return usesFailure ? (this.#inWorking().forSite(site) ?? start) : start;
  }

  /** Frees the combinations that the searches have made. Single changes are few, and most sites try the same ones. */
  forget(): void {
    for (const scenario of [this.legal, this.#working?.from, ...(this.#examples ?? [])]) scenario?.forget(1);
  }

  #inWorking(): InstanceSearch {
    if (this.#working) return this.#working;
    const staysLegal = (scenario: Scenario): boolean => this.conditions.allow(scenario, new Map());
    const all = declarationsIn(this.given.context.tree);
    const working = withFailuresMended(this.legal, all, this.variables, staysLegal);
    return (this.#working = working === this.legal ? this.#legal : new InstanceSearch(working, this.variables));
  }
}
