// Whether anyone would give a witness. A risk with a doubt is still true, but it is only a notice.
import { evaluate } from "../../../eval/expression.ts";
import { isMapping, isSequence, object, STRING, tuple, UNKNOWN, unknownFrom, type Value } from "../../../eval/value.ts";
import type { World } from "../../../eval/world.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { getDependencyGraph, listTargets } from "../../../modules/dependency-graph.ts";
import { declarationsIn, type Located } from "../../../modules/tree.ts";
import { isExampleFolder } from "../../../roots/example-folders.ts";
import type { RootVariables } from "../inputs/variables.ts";
import { type Doubt, failureOf, type Risk } from "../risk.ts";
import { COMPUTED_BLOCKS, type Scenario, variableName } from "../search/scenario.ts";
import type { StartScenarios } from "../search/start-scenarios.ts";
import { withFailuresMended } from "../search/working-inputs.ts";
import { failuresOfDeclaration } from "../sites/upstream.ts";
import { isRuledOutByDescription } from "./descriptions.ts";
import { needsMadeUpKey } from "./made-up-keys.ts";

/** The functions that take a string apart, with the position of that string. */
const TAKES_APART = new Map([
  ["split", 1],
  ["regex", 1],
  ["regexall", 1],
  ["substr", 0],
  ["jsondecode", 0],
  ["yamldecode", 0],
]);

const holdsText = (text: string, part: string): boolean => (part === "" ? text === "" : text.includes(part));

/** Makes the parts of some strings unknown, and leaves the strings themselves as they are. */
const hidingPartsOf =
  (texts: readonly string[]): World["intercept"] =>
  (node, scope) => {
    const argument = node.kind === "call" ? node.args[TAKES_APART.get(node.name) ?? Infinity] : undefined;
    const whole = argument && evaluate(argument, { ...scope, failures: [] });
    return whole?.kind === "string" && texts.some((text) => holdsText(whole.value, text)) ? UNKNOWN : undefined;
  };

function withTextsUnknown(value: Value, texts: readonly string[]): Value {
  if (isSequence(value)) return tuple(value.items.map((item) => withTextsUnknown(item, texts)));
  if (isMapping(value))
    return object(new Map([...value.entries].map(([key, item]) => [key, withTextsUnknown(item, texts)])));
  return value.kind === "string" && texts.includes(value.value) ? unknownFrom([], STRING) : value;
}

export class Doubts {
  #failingAtStart: ReadonlySet<Expression> | undefined;

  constructor(
    private readonly today: Scenario,
    private readonly starts: StartScenarios,
    private readonly variables: RootVariables,
    private readonly isScan: boolean,
  ) {}

  about(risk: Risk): Doubt | undefined {
    const scenario = risk.failsToday ? this.today : this.today.withAll(risk.witness);
    const failsIn = (other: Scenario): boolean => failureOf(risk.site, risk.failure.node, other) !== undefined;
    // In a check, the engine tells whether the provider fills a block in.
    if (this.isScan && !failsIn(scenario.with({ input: COMPUTED_BLOCKS }))) return "computed-block";
    if (risk.failsToday) return undefined;
    if (this.isScan && isRuledOutByDescription(risk, this.variables)) return "documented";
    if (this.isScan && risk.site.node.downloaded && risk.witness.some(({ value }) => !value)) return "downloaded-read";
    // A scan of an example alone still warns of the module that it shows.
    const { node } = risk.site;
    const owner = this.isScan && !node.downloaded ? node : this.today.context.tree;
    if (isExampleFolder(owner.module.folder, this.isScan)) return "example";
    if (needsMadeUpKey(risk, this.variables)) return "made-up-key";
    const madeUp = risk.witness.flatMap((change) => this.variables.madeUpTexts(change));
    return madeUp.length > 0 && !failsIn(scenario.intercepted(hidingPartsOf(madeUp))) ? "made-up-text" : undefined;
  }

  /** Whether the witness makes something other than a lookup fail too, whatever else is set. */
  failsAnyway({ witness, site, failure }: Risk): boolean {
    const failsIn = (other: Scenario): boolean => failureOf(site, failure.node, other) !== undefined;
    const { working } = this.starts;
    const known = (this.#failingAtStart ??= new Set(this.#otherFailures(working).map(({ node }) => node)));
    const failingAnew = (scenario: Scenario, among?: readonly Located[]): Located[] =>
      this.#otherFailures(scenario, among).flatMap(({ node, located }) => (known.has(node) ? [] : [located]));
    const scenario = working.withAll(witness);
    const failing = failingAnew(scenario, this.#reachedBy(witness));
    if (failing.length === 0) return false;
    const mended = withFailuresMended(scenario, failing, this.variables, failsIn);
    // What fails only because a string is made up would work with the user's own.
    const withOwnTexts = [...mended.changes.values()].map((change) => ({
      ...change,
      value: change.value && withTextsUnknown(change.value, this.variables.madeUpTexts(change)),
    }));
    return failingAnew(mended).length > 0 && failingAnew(this.today.withAll(withOwnTexts)).length > 0;
  }

  /** Undefined if a witness may reach anything. To evaluate all of a root for each of its risks would be quadratic. */
  #reachedBy(witness: Risk["witness"]): Located[] | undefined {
    const inputs = witness.map(({ input }) => input);
    if (inputs.some((input) => variableName(input) === undefined)) return undefined;
    const { tree } = this.today.context;
    const variables = inputs
      .flatMap((input) => tree.module.declarations.get(input) ?? [])
      .map((declaration) => ({ node: tree, declaration }));
    return [...variables, ...listTargets(getDependencyGraph(tree).findDownstream(variables, { edges: "ordering" }))];
  }

  #otherFailures(
    { evaluation, context }: Scenario,
    among: readonly Located[] = declarationsIn(context.tree),
  ): { node: Expression; located: Located }[] {
    return among.flatMap((located) =>
      failuresOfDeclaration(located, evaluation).flatMap(({ node, lookup }) => (lookup ? [] : [{ node, located }])),
    );
  }
}
