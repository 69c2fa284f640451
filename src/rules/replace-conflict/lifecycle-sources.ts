// Terraform applies `create_before_destroy` to every resource on which a resource with that setting depends.
import { evaluate } from "../../eval/expression.ts";
import { toJson } from "../../eval/json.ts";
import { constantScope } from "../../eval/scope.ts";
import type { Attribute } from "../../hcl/syntax.ts";
import { attributeOf } from "../../hcl/walk.ts";
import {
  type DependencyPath,
  getDependencyGraph,
  listTargets,
  resolveReference,
} from "../../modules/dependency-graph.ts";
import { addressOf, type Located } from "../../modules/tree.ts";

/** A resource that sets `create_before_destroy = true`. */
export interface LifecycleSource extends Located {
  readonly argument: Attribute;
}

function findLifecycleSource(located: Located): LifecycleSource | undefined {
  const { declaration } = located;
  const lifecycle = declaration.kind === "resource" ? declaration.lifecycle : undefined;
  const argument = lifecycle && attributeOf(lifecycle, "create_before_destroy");
  const value = argument && toJson(evaluate(argument.value, constantScope()));
  return argument && (value === true || value === "true") ? { ...located, argument } : undefined;
}

/** Lists the resource `block` and its transitive dependents if they have the setting, the nearest first. */
export function listLifecycleSources(block: Located): LifecycleSource[] {
  // `depends_on = [module.a.id]` passes the setting on only through the output `id`.
  const bypassesNamedOutput = ({ argument, ordersOnly, reference, previous }: DependencyPath): boolean => {
    if (!ordersOnly || reference.attribute === undefined || previous?.reference === reference) return false;
    return !resolveReference(argument.node, reference)
      .map(addressOf)
      .includes(addressOf(previous?.to ?? block));
  };
  const paths = getDependencyGraph(block.node).findDownstream(block, {
    edges: "ordering",
    stopAt: bypassesNamedOutput,
  });
  const dependents = listTargets(paths.filter((path) => !bypassesNamedOutput(path)));
  return [block, ...dependents.filter((dependent) => addressOf(dependent) !== addressOf(block))].flatMap(
    (located) => findLifecycleSource(located) ?? [],
  );
}
