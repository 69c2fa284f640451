import type { Value } from "../../../eval/value.ts";
import type { Relevance } from "../inputs/nearby-values.ts";
import type { RootVariables } from "../inputs/variables.ts";
import type { Coverage } from "./coverage.ts";
import { type InputChange, isPseudoInput, type Scenario, variableName } from "./scenario.ts";

/**
 * A small change to one input that the search may try. With no `build`, the input is a data source that finds nothing.
 */
export interface CandidateChange {
  readonly id: string;
  readonly input: string;
  readonly rank: number;
  readonly build: (() => Value) | undefined;
}

const EMPTY_RESULT_RANK = 2;

/**
 * Lists the candidates for one search. Its scenarios share most input values, so the candidates for a value are cached.
 */
export class CandidateChanges {
  /** Keyed by the input's latest change, or by the input's name if it is unchanged. */
  readonly #known = new Map<InputChange | string, readonly CandidateChange[]>();
  #knownFor = "";

  constructor(
    private readonly variables: RootVariables,
    private readonly coverage: Coverage,
  ) {}

  /** The candidates for `inputs`, starting from their values in `scenario`. The smallest change comes first. */
  from(scenario: Scenario, inputs: Iterable<string>): CandidateChange[] {
    const { attributes, usedAttributes, sizes, readsText } = this.coverage;
    // The candidates depend on the coverage. Its sets only grow, so their sizes show whether the cache is stale.
    const state = `${attributes.size} ${usedAttributes.size} ${sizes.size} ${readsText}`;
    if (state !== this.#knownFor) this.#known.clear();
    this.#knownFor = state;

    const candidates: CandidateChange[] = [];
    for (const input of inputs) {
      const key = scenario.changes.get(input) ?? input;
      let known = this.#known.get(key);
      if (!known)
        this.#known.set(key, (known = this.#of(input, scenario, { attributes, usedAttributes, sizes, readsText })));
      for (const candidate of known) candidates.push(candidate);
    }
    return candidates.sort((a, b) => a.rank - b.rank);
  }

  #of(input: string, scenario: Scenario, relevance: Relevance): CandidateChange[] {
    if (!isPseudoInput(input) && variableName(input) === undefined)
      return scenario.changes.has(input) ? [] : [{ id: input, input, rank: EMPTY_RESULT_RANK, build: undefined }];
    return this.variables
      .nearbyValues(input, scenario, relevance)
      .map(({ id, rank, build }) => ({ id: `${input}/${id}`, input, rank, build }));
  }
}
