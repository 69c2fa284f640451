import { fingerprint } from "../../../eval/equality.ts";
import { evaluate } from "../../../eval/expression.ts";
import { stringsIn, toJson } from "../../../eval/json.ts";
import { constantScope } from "../../../eval/scope.ts";
import { holdsAny } from "../../../eval/types.ts";
import { isWhollyKnown, sizeOf, UNKNOWN, type Value } from "../../../eval/value.ts";
import { assign, declaredType } from "../../../eval/variable.ts";
import type { Variable } from "../../../modules/module.ts";
import { isCredentialName } from "../../../analysis/sensitivity/secret-names.ts";
import { canCopyInput, isCredentialVariable } from "../../../analysis/sensitivity/witnesses.ts";
import { remembered } from "../../../report/group.ts";
import type { ExampleInputs } from "../../../roots/example-inputs.ts";
import { isAccepted } from "../search/conditions.ts";
import type { InputChange, Scenario } from "../search/scenario.ts";
import { withoutCredentialValues } from "./credentials.ts";
import { collectHints, type Hints, namesComparedWithNull } from "./hints.ts";
import { type NearbyValue, nearbyValuesOf, type Relevance, type ValuePosition } from "./nearby-values.ts";
import { formattedSamples, sampleOf, withUnknownsFilled } from "./samples.ts";
import { isSample, likelyVariantsOf, stringsOfInput } from "./texts.ts";

const MAX_SAMPLES_TRIED = 30;
const MAX_EXAMPLE_VALUES = 3;
/** After the smallest changes, and before a string is made up. */
const EXAMPLE_RANK = 2.8;
const ALL = { has: () => true };
const EVERYTHING: Relevance = { attributes: ALL, usedAttributes: ALL, sizes: new Set([1, 2]), readsText: true };

/** The root module's variables as the search varies them: today's values, nearby values, and which values are legal. */
export class RootVariables {
  /** What each of the module's examples passes, as far as that is legal and no secret. */
  readonly examples: readonly (readonly InputChange[])[];
  readonly #defaults = new Map<Variable, Value | undefined>();
  readonly #shownValues = new Map<Variable, { item: Value | undefined }>();
  readonly #exampleValues = new Map<Variable, readonly Value[]>();
  readonly #hints: Hints;
  readonly #comparedWithNull: ReadonlySet<string>;

  constructor(private readonly today: Scenario) {
    const { tree, examples = [] } = today.context;
    this.#hints = collectHints(tree, today.evaluation);
    this.#comparedWithNull = namesComparedWithNull(tree);
    this.examples = examples.map((example) => this.#changesOf(example));
  }

  named(input: string): Variable | undefined {
    const declaration = this.today.context.tree.module.declarations.get(input);
    return declaration?.kind === "variable" ? declaration : undefined;
  }

  /** Today's value as the user wrote it, but for its credentials. Undefined if it is missing, secret or partly unknown. */
  shownValue(variable: Variable): Value | undefined {
    return remembered(this.#shownValues, variable, () => {
      const value = this.today.given(variable.name) ?? this.#defaultOf(variable);
      const isShown = value && canCopyInput(variable, value) && isWhollyKnown(value);
      return isShown ? withoutCredentialValues(value, isCredentialVariable(variable)) : undefined;
    });
  }

  isGiven({ name }: Variable): boolean {
    return this.today.given(name) !== undefined;
  }

  /** The distinct values that the examples give a variable, the smallest first. */
  exampleValues(variable: Variable): readonly Value[] {
    let values = this.#exampleValues.get(variable);
    if (values) return values;
    const given = this.examples.flat().flatMap(({ input, value }) => (input === variable.id && value ? [value] : []));
    values = [...new Map(given.map((value) => [fingerprint(value), value])).values()];
    this.#exampleValues.set(variable, (values = values.toSorted((a, b) => sizeOf(a) - sizeOf(b))));
    return values;
  }

  /** The values from which a search makes a variable's others: today's, the examples' and a sample. */
  modelsOf(variable: Variable): Value[] {
    const sample = sampleOf(declaredType(variable), variable.name, this.#hints);
    return [this.shownValue(variable) ?? [], this.exampleValues(variable), sample].flat();
  }

  /** The strings in a change that come from the search alone, and not from anything that the user has written. */
  madeUpTexts({ input, value }: InputChange): string[] {
    const variable = this.named(input);
    if (!variable || !value) return [];
    const written = [this.shownValue(variable) ?? [], this.exampleValues(variable)].flat().map(toJson);
    const hinted = [...this.#hints.values()].flat().map(String);
    const likely = new Set(
      [...stringsIn(written), ...hinted].filter((text) => !isSample(text)).flatMap(likelyVariantsOf),
    );
    // An empty string is a hint of nearly every module, for some variable or other.
    const expectsEmpty = this.#hints.get(variable.name)?.includes("") === true || stringsIn(written).includes("");
    return stringsOfInput(value).filter((text) => (text === "" ? !expectsEmpty : isSample(text) || !likely.has(text)));
  }

  /** A legal value for each required variable that has none, where one is easily found. An example's comes first. */
  samplesForUnset(): InputChange[] {
    return [...this.today.context.tree.module.declarations.values()].flatMap((variable) => {
      if (variable.kind !== "variable" || variable.default || this.today.given(variable.name)) return [];
      const value = this.exampleValues(variable).find(({ kind }) => kind !== "null") ?? this.#legalSample(variable);
      return value ? [{ input: variable.id, value }] : [];
    });
  }

  /** The values near the one that an input has in `scenario`. For a secret, they are made from the type alone. */
  nearbyValues(input: string, scenario: Scenario, relevance: Relevance): readonly NearbyValue[] {
    const variable = this.named(input);
    if (!variable) return [];
    const position = this.#positionOf(variable, relevance);
    const value = scenario.changes.get(input)?.value ?? this.shownValue(variable);
    // Only an example shows what shape a variable of type `any` takes.
    const ofExamples = (holdsAny(position.type) ? this.exampleValues(variable) : [])
      .slice(-MAX_EXAMPLE_VALUES)
      .map((example, at) => ({ id: `example ${at}`, rank: EXAMPLE_RANK, build: () => example }));
    if (value) return [...nearbyValuesOf(value, position), ...ofExamples];
    // A sample may add no coverage over the secret, and so never be changed further. Its nearby values are tried at
    // once.
    const hasSample = this.today.given(variable.name) !== undefined && !holdsAny(position.type);
    const nearSample = hasSample ? nearbyValuesOf(sampleOf(position.type, variable.name, this.#hints), position) : [];
    return [...new Map([...nearSample, ...nearbyValuesOf(UNKNOWN, position)].map((each) => [each.id, each])).values()];
  }

  /** Whether none of an input's own validations refuses its value in `scenario`. */
  accept(input: string, scenario: Scenario): boolean {
    const variable = this.named(input);
    return !variable || isAccepted(variable, scenario);
  }

  #isLegal(variable: Variable, value: Value): boolean {
    return (
      assign(variable, value) !== undefined && isAccepted(variable, this.today.with({ input: variable.id, value }))
    );
  }

  #legalSample(variable: Variable): Value | undefined {
    const position = this.#positionOf(variable, EVERYTHING);
    if (holdsAny(position.type)) return undefined;
    const sample = sampleOf(position.type, variable.name, this.#hints);
    if (this.#isLegal(variable, sample)) return sample;
    const nearby = nearbyValuesOf(sample, { ...position, takesNull: false }).slice(0, MAX_SAMPLES_TRIED);
    const others = [...nearby.map(({ build }) => build()), ...formattedSamples(variable)];
    return others.find((value) => this.#isLegal(variable, value));
  }

  #changesOf({ values }: ExampleInputs): InputChange[] {
    return [...values].flatMap(([name, given]) => {
      const variable = this.named(`var.${name}`);
      if (!variable || variable.sensitive || given.kind === "unknown") return [];
      const filled = withUnknownsFilled(given, declaredType(variable), name, this.#hints);
      const value = withoutCredentialValues(filled, isCredentialName(name));
      return this.#isLegal(variable, value) ? [{ input: variable.id, value }] : [];
    });
  }

  #positionOf(variable: Variable, relevance: Relevance): ValuePosition {
    const [hints, comparedWithNull] = [this.#hints, this.#comparedWithNull];
    const expectsNull = this.#defaultOf(variable)?.kind === "null" || comparedWithNull.has(variable.id);
    const takesNull = variable.nullable && expectsNull;
    return { type: declaredType(variable), name: variable.name, takesNull, comparedWithNull, hints, relevance };
  }

  #defaultOf(variable: Variable): Value | undefined {
    if (!this.#defaults.has(variable)) {
      this.#defaults.set(
        variable,
        variable.default && evaluate(variable.default, constantScope(this.today.context.budget)),
      );
    }
    return this.#defaults.get(variable);
  }
}
