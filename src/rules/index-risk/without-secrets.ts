import { filterSecretVariables } from "../../analysis/sensitivity/witnesses.ts";
import { markSecret, type Value } from "../../eval/value.ts";
import { assign } from "../../eval/variable.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { childrenOf, literalString } from "../../hcl/walk.ts";
import type { Variable } from "../../modules/module.ts";
import type { RootSource } from "../../roots/root-source.ts";
import type { DraftFinding, RuleInputs } from "../rule.ts";
import { findIndexRisks, type FoundRisks } from "./find.ts";
import { withoutCredentialValues } from "./inputs/credentials.ts";

const hasStringLiteral = (expression: Expression): boolean =>
  Boolean(literalString(expression)) || childrenOf(expression).some(hasStringLiteral);

/** The variables whose witness values contain text, which may have been copied from today's value. */
function variablesShownBy(drafts: readonly DraftFinding[], { tree, inputs, examples = [] }: RootSource): Variable[] {
  const values = drafts.flatMap(({ witness }) => Object.entries(witness?.vars ?? {}));
  const names = new Set(values.flatMap(([name, value]) => (JSON.stringify(value).includes('"') ? [name] : [])));
  return [...names].flatMap((name) => {
    const variable = tree.module.declarations.get(`var.${name}`);
    if (variable?.kind !== "variable" || variable.sensitive || inputs.get(name)?.secret) return [];
    const isGiven = inputs.has(name) || examples.some(({ values }) => values.has(name));
    const hasText = isGiven || (variable.default !== undefined && hasStringLiteral(variable.default));
    return hasText ? [variable] : [];
  });
}

/**
 * `findIndexRisks`, with no secret in any witness. A witness is today's value with a small change, so
 * where that value holds a secret, the risks are sought again with the variable known by its type alone.
 */
export function findRisksWithoutSecrets(query: RuleInputs["source"]): FoundRisks {
  const found = findIndexRisks(query);
  const shown = variablesShownBy(found.drafts, query.head);
  const exposed = filterSecretVariables(query.head.tree, shown);
  if (exposed.length === 0) return found;
  const hide = (source: RootSource): RootSource => {
    const hidden = exposed.flatMap((variable) => {
      const value = source.inputs.get(variable.name) ?? assign(variable, undefined);
      return value ? [[variable.name, markSecret(value)] as const] : [];
    });
    // An example still shows the variable's shape.
    const withoutTexts = ([name, value]: [string, Value]): [string, Value] => [
      name,
      exposed.some((variable) => variable.name === name) ? withoutCredentialValues(value, true) : value,
    ];
    const examples = source.examples?.map(({ values }) => ({ values: new Map([...values].map(withoutTexts)) }));
    return { ...source, inputs: new Map([...source.inputs, ...hidden]), examples };
  };
  const again = findIndexRisks(
    { ...query, head: hide(query.head), base: query.base && hide(query.base) },
    found.atRisk,
  );
  return { ...again, untried: [...found.untried, ...again.untried], stop: found.stop ?? again.stop };
}
