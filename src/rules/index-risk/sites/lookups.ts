import { keyOf } from "../../../analysis/lookups/syntax.ts";
import { isLookupCall } from "../../../eval/call.ts";
import { attributeKnownAfterApply } from "../../../eval/known-after-apply.ts";
import { declaredType } from "../../../eval/variable.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { argumentName, childrenOf } from "../../../hcl/walk.ts";
import type { Declaration, Module, Variable } from "../../../modules/module.ts";
import { chainOf, toReference } from "../../../modules/references.ts";
import { emptyResultOf } from "../search/empty-results.ts";
import { indexedDynamicBlocks } from "../search/supposed-values.ts";

const BUILT_IN = new Set(["each", "count", "path", "terraform", "tofu", "var", "local", "module", "data"]);

/** Whether a lookup's key is not a literal, as in `x[var.i]`. For `slice`, either end counts. */
export function hasComputedKey(node: Expression): boolean {
  const keys = node.kind === "call" && node.name === "slice" ? node.args.slice(1) : [keyOf(node)];
  return keys.some((key) => key?.kind !== "literal");
}

/** The number of leading steps that cannot fail, because each takes a declared attribute of a non-null object. */
function certainSteps(variable: Variable, steps: readonly Expression[]): number {
  let type = variable.nullable ? undefined : declaredType(variable);
  for (const [position, step] of steps.entries()) {
    if (type?.kind !== "object" || step.kind !== "attribute" || !type.attributes.has(step.name)) return position;
    const hasDefault = (type.optional?.get(step.name)?.kind ?? "null") !== "null";
    type = hasDefault ? type.attributes.get(step.name) : undefined;
  }
  return steps.length;
}

/**
 * The steps after a declaration's name that can fail. In `aws_eip.nat[0].tags.Name` only `[0]` counts, because the
 * attributes of most resources are unknown.
 */
function fallibleSteps(declaration: Declaration, steps: readonly Expression[], module: Module): readonly Expression[] {
  if (declaration.kind === "variable") return steps.slice(certainSteps(declaration, steps));
  if (declaration.kind !== "resource" && declaration.kind !== "module") return steps;
  const isKeyed = (declaration.count ?? declaration.forEach) !== undefined && steps[0]?.kind !== "item";
  const key = isKeyed || declaration.enabled ? steps.slice(0, 1) : [];
  const [attribute, ...deeper] = steps.slice(isKeyed || steps[0]?.kind === "item" ? 1 : 0);
  const isKnown =
    declaration.kind === "module" ||
    emptyResultOf(declaration) !== undefined ||
    (attribute?.kind === "attribute" && attribute.name === attributeKnownAfterApply(declaration));
  if (isKnown) return [...key, ...deeper];
  const picksBlocks =
    attribute?.kind === "attribute" &&
    indexedDynamicBlocks(declaration, module).some((block) => argumentName(block) === attribute.name);
  return [...key, ...deeper.filter((step, at) => indexesSplat(step) || (picksBlocks && at === 0))];
}

/** In `aws_eip.nat.*.id[0]`, the index picks from all the instances. */
const indexesSplat = (step: Expression): boolean => step.kind === "index" && step.collection.kind === "splat";

function stepsOf(node: Expression, chain: readonly Expression[], module: Module): readonly Expression[] {
  const first = chain[0];
  if (first?.kind !== "name") return chain.slice(1);
  if (first.name === "self") return [];
  // A fast path: the commonest reference, such as `var.x`, has no step after the name.
  if (chain.length === 2 && chain[1]?.kind === "attribute" && BUILT_IN.has(first.name)) return [];
  const reference = toReference(chain, node);
  const declaration = reference && module.declarations.get(reference.id);
  if (reference && declaration)
    return fallibleSteps(declaration, chain.slice(chain.indexOf(reference.subject) + 1), module);
  return chain.slice(BUILT_IN.has(first.name) && chain[1]?.kind === "attribute" ? 2 : 1);
}

function collect(node: Expression, module: Module, found: Expression[]): void {
  if (node.kind === "attribute" || node.kind === "index" || node.kind === "splat") {
    const chain = chainOf(node);
    if (chain[0]) collect(chain[0], module, found);
    for (const step of chain) if (step.kind === "index") collect(step.key, module, found);
    for (const step of stepsOf(node, chain, module)) if (step.kind !== "item") found.push(step);
  } else if (node.kind === "call" && node.name === "try") {
    const last = node.args.at(-1);
    if (last && lookupsIn(last, module).length > 0) found.push(node);
  } else if (node.kind !== "call" || node.name !== "can") {
    for (const child of childrenOf(node)) collect(child, module, found);
    if (node.kind === "call" && (isLookupCall(node) || node.name === "templatefile")) found.push(node);
  }
}

/**
 * The lookups whose failure would fail the expression. A `try` or `templatefile` call stands for the lookups inside it.
 */
export function lookupsIn(node: Expression, module: Module): Expression[] {
  const found: Expression[] = [];
  collect(node, module, found);
  return found;
}
