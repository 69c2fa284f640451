import { insertAfter, type TextChange } from "../../../edits/text-changes.ts";
import type { Change } from "../../../engine/plan.ts";
import type { Evaluation } from "../../../eval/evaluation.ts";
import { memberOf } from "../../../eval/json.ts";
import { holdsSecret, isWhollyKnown, originsOf, type Value } from "../../../eval/value.ts";
import { attributeOf } from "../../../hcl/walk.ts";
import { collectUpstreamAddresses } from "../../../modules/dependency-graph.ts";
import { isManaged, type Output, type Resource } from "../../../modules/module.ts";
import { addressOf, type Located, type ModuleNode } from "../../../modules/tree.ts";
import { isUnset } from "../../agreement.ts";
import type { PlannedRoot } from "../../planned-root.ts";
import type { Dependency } from "../causes.ts";
import { firstApplyOf } from "./first-apply.ts";
import { freeName } from "./new-declarations.ts";
import type { WaitNeed } from "./wait-need.ts";

/** An expression that is true once a dependency exists, and unknown while it is being created. */
export interface CreationCondition {
  readonly text: string;
  /** What it needs elsewhere: an output in the module that it waits for. */
  readonly changes: readonly TextChange[];
}

/** The comment that tells a later reader why such an expression is there. */
export const ONLY_AT_CREATION =
  "# Unknown only while that is being created or replaced, so a read that uses this waits only then.";

const keepsId = ({ before, unknown, action }: Change): boolean =>
  action !== "create" && !isUnset(before.id) && memberOf(unknown, "id") !== true;

/** @param isOneEnough an instance that is added later need not be waited for */
function conditionOnResource(root: PlannedRoot, resource: Located<Resource>, isOneEnough: boolean): string | undefined {
  const { id, count, forEach, arguments: written } = resource.declaration;
  const changes = root.changesOf(resource).filter(({ action }) => action !== "destroy");
  const isKnownNow = changes.every(keepsId) || (isOneEnough && changes.some(keepsId));
  if (!isKnownNow || attributeOf(written, "id")) return undefined;
  if (!count && !forEach) return `${id}.id != ""`;
  const each = `[for instance in ${id} : instance.id != ""]`;
  return isOneEnough ? `(length(${id}) == 0 || anytrue(${each}))` : `alltrue(${each})`;
}

function allOf(conditions: readonly (string | undefined)[]): string | undefined {
  return conditions.length > 0 && !conditions.includes(undefined) ? [...new Set(conditions)].join(" && ") : undefined;
}

/** An output that is unknown in a first apply, known now, and applied after all the blocks that are needed. */
function outputAfter(root: PlannedRoot, child: ModuleNode, needed: readonly string[]): Output | undefined {
  const valuesOf = (evaluation: Evaluation, output: Output): Value[] =>
    evaluation.instancesOf(child).map((module) => evaluation.named(module, output).value);
  const outputs = [...child.module.declarations.values()].filter((declaration) => declaration.kind === "output");
  return outputs.find((output) => {
    const before = collectUpstreamAddresses({ node: child, declaration: output });
    return (
      needed.every((block) => before.has(block)) &&
      valuesOf(root.planned, output).every((value) => isWhollyKnown(value) && !holdsSecret(value)) &&
      valuesOf(firstApplyOf(root), output).every((value) => originsOf(value).length > 0)
    );
  });
}

/** An output for a resource's condition. Its name tells the condition, so two fixes add the same output or different ones. */
function outputFor(
  root: PlannedRoot,
  resource: Located<Resource>,
  isOneEnough: boolean,
): CreationCondition | undefined {
  const { node, declaration } = resource;
  const value = conditionOnResource(root, resource, isOneEnough);
  if (value === undefined || !node.parent) return undefined;
  const which = (declaration.count ?? declaration.forEach) ? (isOneEnough ? "any_" : "every_") : "";
  const name = freeName(node.module, "output", `${which}${declaration.type}_${declaration.name}_exists`);
  const output = `\n${ONLY_AT_CREATION}\noutput "${name}" {\n  value = ${value}\n}\n`;
  return { text: `${node.parent.call.id}.${name}`, changes: [insertAfter(declaration.syntax, output)] };
}

function conditionOnModule(
  root: PlannedRoot,
  child: ModuleNode,
  need: WaitNeed,
  isOneEnough: boolean,
): CreationCondition | undefined {
  const call = child.parent?.call;
  if (!call || call.count || call.forEach) return undefined;
  const inside = root.resources("managed").filter(({ node }) => node === child);
  const needed = inside.filter((resource) =>
    need.blocks.some((block) => collectUpstreamAddresses(resource).has(block)),
  );
  const named = needed.filter((resource) => need.blocks.includes(addressOf(resource)));
  const covers = (resources: readonly Located[]): boolean =>
    need.blocks.every((block) => resources.some((resource) => collectUpstreamAddresses(resource).has(block)));
  const awaited = covers(named) ? named : needed;
  const isEditable = !child.downloaded && covers(awaited);
  const added = isEditable ? joinConditions(awaited.map((each) => outputFor(root, each, isOneEnough))) : undefined;
  if (added) return added;
  const output = need.kind === "existence" ? outputAfter(root, child, need.blocks) : undefined;
  // An engine may know that an unknown text is not empty, but knows nothing of its hash.
  return output && { text: `sha1(jsonencode(${call.id}.${output.name})) != ""`, changes: [] };
}

/**
 * The condition that keeps what reads need of a dependency. Undefined if they need more than its creation, or if this
 * plan creates it, so that the condition would be unknown now.
 */
export function creationConditionOf(
  root: PlannedRoot,
  node: ModuleNode,
  { reference }: Dependency,
  need: WaitNeed,
): CreationCondition | undefined {
  if (need.kind === "each-change") return undefined;
  const declaration = node.module.declarations.get(reference.id);
  const isOneEnough = need.kind === "existence";
  const child = declaration?.kind === "module" ? node.children.get(declaration.name) : undefined;
  if (child) return conditionOnModule(root, child, need, isOneEnough);
  if (declaration?.kind !== "resource" || !isManaged(declaration)) return undefined;
  const text = conditionOnResource(root, { node, declaration }, isOneEnough);
  return text === undefined ? undefined : { text, changes: [] };
}

/** One condition for several dependencies. Undefined if any of them has none. */
export function joinConditions(conditions: readonly (CreationCondition | undefined)[]): CreationCondition | undefined {
  const text = allOf(conditions.map((condition) => condition?.text));
  return text === undefined
    ? undefined
    : { text, changes: conditions.flatMap((condition) => condition?.changes ?? []) };
}
