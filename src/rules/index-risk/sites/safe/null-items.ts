// `rule.port` over a `list(object({ port = number }))` is safe unless an item is null. The search never makes one null,
// so a null item comes from today's inputs, an example, a default or a module's caller. Most modules get none.
import { convert } from "../../../../eval/convert.ts";
import { isPrimitive, partsOf } from "../../../../eval/types.ts";
import { isMapping, isSequence, type Type, type Value } from "../../../../eval/value.ts";
import { assign, declaredType } from "../../../../eval/variable.ts";
import { hasExpression } from "../../../../hcl/queries.ts";
import type { Expression } from "../../../../hcl/syntax.ts";
import type { Module, ModuleCall, Variable } from "../../../../modules/module.ts";
import { type ModuleNode, subtree } from "../../../../modules/tree.ts";
import type { RootSource } from "../../../../roots/root-source.ts";
import { type Forms, formsOfEntry, formsOfItems, mayBe } from "./forms.ts";
import { Surroundings } from "./surroundings.ts";

/** Nothing is looked up in a string, and a lookup in a value of any type never counts as safe. */
const isLookedInto = (type: Type): boolean => !isPrimitive(type) && type.kind !== "any";

/** @param value converted to its variable's type */
function holdsNullItem(value: Value | undefined): boolean {
  if (!value || (!isSequence(value) && !isMapping(value))) return false;
  const parts = isSequence(value) ? value.items : [...value.entries.values()];
  const isNullItem = (part: Value): boolean =>
    value.kind !== "object" && part.kind === "null" && isLookedInto(part.type);
  return parts.some((part) => isNullItem(part) || holdsNullItem(part));
}

function hasNullItemInOptional(type: Type): boolean {
  if (partsOf(type).some(hasNullItemInOptional)) return true;
  if (type.kind !== "object") return false;
  return [...type.attributes].some(([name, own]) => {
    const written = type.optional?.get(name);
    return holdsNullItem(written && convert(written, own));
  });
}

const isNull = (node: Expression): boolean => node.kind === "literal" && node.value === null;

function hasNullItemInDefault(variable: Variable): boolean {
  const hasNull = [variable.type, variable.default].some((written) => written && hasExpression(written, isNull));
  return hasNull && (holdsNullItem(assign(variable, undefined)) || hasNullItemInOptional(declaredType(variable)));
}

function isGivenNullItem({ tree, inputs, examples = [] }: RootSource): boolean {
  const given = [inputs, ...examples.map(({ values }) => values)].flatMap((values) => [...values]);
  return given.some(([name, value]) => {
    const variable = tree.module.declarations.get(`var.${name}`);
    return variable?.kind === "variable" && holdsNullItem(assign(variable, value));
  });
}

function mayHoldNullItem(formsOf: () => Forms, type: Type): boolean {
  if (type.kind === "object")
    return [...type.attributes].some(([name, own]) => mayHoldNullItem(() => formsOfEntry(formsOf(), name), own));
  const itemTypes = partsOf(type).filter(isLookedInto);
  if (itemTypes.length === 0) return false;
  const items = formsOfItems(formsOf());
  return mayBe(items, "null") || mayBe(items, "anything") || itemTypes.some((own) => mayHoldNullItem(() => items, own));
}

/** As `rules = [var.optional_rule]` may. */
function mayPassNullItem(call: ModuleCall, inCaller: Surroundings, called: Module): boolean {
  const at = inCaller.withinBlock(call);
  return call.arguments.attributes.some(({ name, value }) => {
    const variable = called.declarations.get(`var.${name}`);
    return variable?.kind === "variable" && mayHoldNullItem(() => at.formsOf(value), declaredType(variable));
  });
}

const knownModules = new WeakMap<Module, { withNullItems: Surroundings; byDefaults: Surroundings }>();

/** The same for all the calls of a module, so that they share what is worked out from it. */
function surroundingsOf(module: Module, getsNullItem: boolean): Surroundings {
  let known = knownModules.get(module);
  if (!known) {
    const withNullItems = Surroundings.ofModule(module, { itemsMayBeNull: true });
    const variables = [...module.declarations.values()].filter((each) => each.kind === "variable");
    const byDefaults = variables.some(hasNullItemInDefault)
      ? withNullItems
      : Surroundings.ofModule(module, { itemsMayBeNull: false });
    knownModules.set(module, (known = { withNullItems, byDefaults }));
  }
  return getsNullItem ? known.withNullItems : known.byDefaults;
}

/** The top level of each module in a root's tree, callers first. */
export function surroundingsByNode(source: RootSource): Map<ModuleNode, Surroundings> {
  const byNode = new Map<ModuleNode, Surroundings>();
  for (const node of subtree(source.tree)) {
    const { module, parent } = node;
    const inCaller = parent && byNode.get(parent.node);
    const getsNullItem = inCaller ? mayPassNullItem(parent.call, inCaller, module) : isGivenNullItem(source);
    byNode.set(node, surroundingsOf(module, getsNullItem));
  }
  return byNode;
}
