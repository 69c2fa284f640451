import type { Evaluation } from "../eval/evaluation.ts";
import { evaluate } from "../eval/expression.ts";
import type { ModuleInstance } from "../eval/instance.ts";
import type { Failure } from "../eval/scope.ts";
import type { Expression } from "../hcl/syntax.ts";
import { formatKey } from "../modules/address.ts";
import type { Resource } from "../modules/module.ts";
import type { Located } from "../modules/tree.ts";

/** A failure, and the instance in whose text it arises. */
export interface InstanceFailure extends Failure {
  readonly module: ModuleInstance;
  readonly instance: string;
}

/** What fails in a declaration's own text during a plan, in all its instances. */
export function failuresOf(evaluation: Evaluation, { node, declaration }: Located): InstanceFailure[] {
  return evaluation.instancesOf(node).flatMap((module) => {
    const at = (failures: readonly Failure[], key?: string | number): InstanceFailure[] =>
      failures.map((failure) => ({ ...failure, module, instance: module.prefix + declaration.id + formatKey(key) }));
    if (declaration.kind !== "resource" && declaration.kind !== "module")
      return at(evaluation.named(module, declaration).failures);
    const expansion = evaluation.expansion(module, declaration);
    const inBodies = (expansion.value.repetitions ?? []).flatMap((each) => {
      if (declaration.kind === "resource")
        return at(evaluation.argumentsOf(module, declaration, each.key).failures, each.key);
      const child = evaluation.moduleAt([...module.steps, { name: declaration.name, key: each.key }]);
      const variables = [...(child?.node.module.declarations.values() ?? [])].filter(
        (inner) => inner.kind === "variable",
      );
      return child ? variables.flatMap((variable) => at(evaluation.named(child, variable).failures, each.key)) : [];
    });
    return [...at(expansion.failures), ...inBodies];
  });
}

/** What fails in an expression, in each instance of a resource. */
export function instanceFailuresIn(
  evaluation: Evaluation,
  { node, declaration }: Located<Resource>,
  expression: Expression,
): InstanceFailure[] {
  return evaluation.instancesOf(node).flatMap((module) =>
    (evaluation.expansion(module, declaration).value.repetitions ?? []).flatMap(({ key, bindings }) => {
      const scope = evaluation.scope(module, bindings);
      evaluate(expression, scope);
      const instance = module.prefix + declaration.id + formatKey(key);
      return scope.failures.map((failure) => ({ ...failure, module, instance }));
    }),
  );
}
