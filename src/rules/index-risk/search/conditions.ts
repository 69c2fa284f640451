import { convert } from "../../../eval/convert.ts";
import type { Evaluation } from "../../../eval/evaluation.ts";
import { evaluate } from "../../../eval/expression.ts";
import { bind } from "../../../eval/scope.ts";
import { BOOL, UNKNOWN } from "../../../eval/value.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { attributeOf, blocksOf } from "../../../hcl/walk.ts";
import type { Declaration, Variable } from "../../../modules/module.ts";
import { addressOf, declarationsIn, isRootVariable, type Located } from "../../../modules/tree.ts";
import { scopesOf } from "../sites/sites.ts";
import { emptyResultOf } from "./empty-results.ts";
import type { Scenario } from "./scenario.ts";

type ConditionResult = "met" | "unknown" | "broken";

function conditionsOf(declaration: Declaration): readonly Expression[] {
  if (declaration.kind === "variable") return declaration.validations;
  if (declaration.kind === "output") return declaration.preconditions;
  if (declaration.kind !== "resource" || declaration.inCheck) return [];
  const { lifecycle, preconditions } = declaration;
  const afterRead = lifecycle && emptyResultOf(declaration) ? blocksOf(lifecycle, "postcondition") : [];
  return [...preconditions, ...afterRead.flatMap((block) => attributeOf(block, "condition")?.value ?? [])];
}

/**
 * Evaluates a declaration's validations, or its pre- and postconditions, in all its instances. The worst result counts.
 */
export function checkConditions(located: Located, scenario: Scenario, evaluation: Evaluation): ConditionResult {
  const { declaration } = located;
  const isEmptied = declaration.kind === "resource" && scenario.changes.has(addressOf(located));
  const self = (isEmptied ? emptyResultOf(declaration) : undefined) ?? UNKNOWN;
  let result: ConditionResult = "met";
  for (const scope of scopesOf(located, evaluation)) {
    for (const condition of conditionsOf(declaration)) {
      const value = convert(evaluate(condition, bind(scope, "self", self)), BOOL);
      if (scope.failures.length > 0 || (value?.kind !== "unknown" && (value?.kind !== "bool" || !value.value))) {
        return "broken";
      }
      if (value.kind === "unknown") result = "unknown";
    }
  }
  return result;
}

/** Whether none of a root variable's own validations refuses its value. An unknown result is no refusal. */
export const isAccepted = (declaration: Variable, scenario: Scenario): boolean =>
  declaration.validations.length === 0 ||
  checkConditions({ node: scenario.context.tree, declaration }, scenario, scenario.evaluation) !== "broken";

interface ConditionedDeclaration {
  readonly located: Located;
  readonly address: string;
  readonly today: ConditionResult;
  readonly inputs: ReadonlySet<string>;
}

/** The validations and the pre- and postconditions of a whole root. */
export class Conditions {
  readonly #declarations: readonly ConditionedDeclaration[];

  constructor(today: Scenario) {
    this.#declarations = declarationsIn(today.context.tree)
      .filter(({ declaration }) => conditionsOf(declaration).length > 0)
      .map((located) => {
        const [result, { inputs }] = today.trace((evaluation) => checkConditions(located, today, evaluation));
        return { located, address: addressOf(located), today: result, inputs };
      });
  }

  get brokenToday(): Located[] {
    return this.#declarations.filter(({ today }) => today === "broken").map(({ located }) => located);
  }

  /**
   * Whether the root's conditions let the engine reach a lookup that depends on the declarations in `upstream`. A
   * condition of one of those, or of a root variable, must be known to pass if the changes affect it. Any other
   * affected condition may also be unknown, or have failed before the changes.
   */
  allow(scenario: Scenario, upstream: ReadonlyMap<string, Located>): boolean {
    const changed = [...scenario.changes.keys()];
    return this.#declarations.every(({ located, address, today, inputs }) => {
      const isOnTheWay = upstream.has(address) || isRootVariable(located);
      const isAffected = changed.some((input) => input === address || inputs.has(input));
      if (!isAffected) return today !== "broken" || !upstream.has(address);
      const result = checkConditions(located, scenario, scenario.evaluation);
      return result === "met" || (!isOnTheWay && (result === "unknown" || today === "broken"));
    });
  }
}
