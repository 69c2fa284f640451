// Decides what a witness or a fix must not copy. Nothing here needs a planned root, so it also works in a scan.
import { type Change, marksAny } from "../../engine/plan.ts";
import { isJsonArray, isJsonObject, type Json, memberOf } from "../../eval/json.ts";
import { holdsSecret, type Value } from "../../eval/value.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { walk } from "../../hcl/walk.ts";
import { getDependencyGraph, listTargets, type SearchStart } from "../../modules/dependency-graph.ts";
import { createExpressionNodes, createReferenceNodes, listReferences, toAttribute } from "../../modules/graph-nodes.ts";
import type { Variable } from "../../modules/module.ts";
import { declarationsIn, isRootVariable, type Located, type ModuleNode } from "../../modules/tree.ts";
import { SECRET_TYPES } from "../../providers/index.ts";
import { SECRET_NAME, secrecyByName } from "./secret-names.ts";
import { hasSensitiveCall } from "./sources.ts";

/** Returns true if an identifier or a literal in `expression` is named like a secret. */
function hasSecretName(expression: Expression): boolean {
  let isFound = false;
  walk(expression, (child) => {
    isFound ||= SECRET_NAME.test("name" in child ? child.name : child.kind === "literal" ? String(child.value) : "");
  });
  return isFound;
}

/** Returns the start of a search for the values that `located` treats as secret. */
function listSecretUses(located: Located): Exclude<SearchStart, { node: ModuleNode }> {
  const { node, declaration } = located;
  if ("sensitive" in declaration && declaration.sensitive) return [located];
  const isSecretType =
    declaration.kind === "resource" && (declaration.mode === "ephemeral" || SECRET_TYPES.test(declaration.type));
  const references = listReferences(declaration.syntax).filter(
    ({ argument, whole }) =>
      isSecretType || SECRET_NAME.test(argument.name) || hasSecretName(whole) || hasSensitiveCall(argument),
  );
  return createReferenceNodes(node, references);
}

/** Returns those `variables` of the root module `tree` of which any part is used as a secret, or is typed as one. */
export function filterSecretVariables(tree: ModuleNode, variables: readonly Variable[]): Variable[] {
  if (variables.length === 0) return [];
  const paths = getDependencyGraph(tree).findUpstream(declarationsIn(tree).flatMap(listSecretUses), {
    edges: "reference",
    stopAt: ({ to }) => to.declaration.kind === "resource",
  });
  const upstream = new Set(
    listTargets(paths).flatMap((target) => (isRootVariable(target) ? [target.declaration] : [])),
  );
  return variables.filter((variable) => upstream.has(variable) || (variable.type && hasSecretName(variable.type)));
}

/** Returns true if the engine marks `expression` of the module `node` as sensitive, judged by the source alone. */
export function isMarkedSensitive(node: ModuleNode, expression: Expression): boolean {
  const upstream = getDependencyGraph(node)
    .findUpstreamDeclarations(createExpressionNodes(node, expression), { edges: "reference" })
    .map(({ declaration }) => declaration);
  return (
    hasSensitiveCall(toAttribute(expression)) ||
    upstream.some(
      (declaration) => ("sensitive" in declaration && declaration.sensitive) || hasSensitiveCall(declaration.syntax),
    )
  );
}

/** Returns true if a witness may start from `value`, the current value of `variable`. */
export const canCopyInput = (variable: Variable, value: Value): boolean => !variable.sensitive && !holdsSecret(value);

/** Returns true if the name of `variable` says that its whole value is a credential. */
export const isCredentialVariable = ({ name }: Variable): boolean => secrecyByName(name) === "secret";

/** Returns true if a fix may key instances by the attribute `name` of their items. */
export const canUseAttributeAsKey = (name: string): boolean => !SECRET_NAME.test(name);

function listUnmaskedStrings(json: Json | undefined, mask: Json | undefined): string[] {
  if (mask === true) return [];
  if (isJsonArray(json)) return json.flatMap((item, index) => listUnmaskedStrings(item, memberOf(mask, index)));
  if (isJsonObject(json))
    return Object.entries(json).flatMap(([key, item]) => listUnmaskedStrings(item, memberOf(mask, key)));
  return json === null || json === undefined ? [] : [String(json)];
}

/**
 * Returns true if a fix may write `key` as the instance key of `changes`. An unmarked secret that goes into a
 * sensitive argument appears nowhere in the plan as plain text.
 */
export function canWriteKey(key: Extract<Value, { kind: "string" }>, changes: readonly Change[]): boolean {
  const hasUnmaskedKey = ({ after, afterSensitive }: Change): boolean =>
    listUnmaskedStrings(after, afterSensitive).some((unmasked) => unmasked.includes(key.value));
  return (
    !key.secret && (!changes.some(({ afterSensitive }) => marksAny(afterSensitive)) || changes.some(hasUnmaskedKey))
  );
}
