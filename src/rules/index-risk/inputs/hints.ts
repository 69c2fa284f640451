import type { Evaluation } from "../../../eval/evaluation.ts";
import { evaluate } from "../../../eval/expression.ts";
import { holdsSecret, isSequence, type Value } from "../../../eval/value.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { allAttributes, childrenOf, literalString, walk, wordOf } from "../../../hcl/walk.ts";
import type { Module } from "../../../modules/module.ts";
import { ancestry, callsOf, type ModuleNode, subtree } from "../../../modules/tree.ts";

/**
 * By variable or attribute name, the values that the source compares it with: `var.size == "large"` gives `size` the
 * hint "large". Within a module, the hints from validations come first.
 */
export type Hints = ReadonlyMap<string, readonly (string | number)[]>;

const MAX_HINTS = 12;

/** The last name in `var.size`, `each.value.size` or `lower(var.size)`. */
function nameIn(node: Expression | undefined): string | undefined {
  if (node?.kind === "attribute") return node.name;
  return node?.kind === "call" || node?.kind === "group" ? nameIn(childrenOf(node)[0]) : undefined;
}

/** A name, and the expression with whose value or items the name is compared. */
type Comparison = readonly [name: string | undefined, other: Expression | undefined, named?: Expression];

function comparisonsOf(node: Expression): Comparison[] {
  if (node.kind === "call" && node.name === "contains") {
    const [haystack, needle] = node.args;
    return [[nameIn(needle), haystack], ...(needle?.kind === "literal" ? [[nameIn(haystack), needle] as const] : [])];
  }
  if (node.kind !== "binary" || !/[=<>]/.test(node.operator)) return [];
  const [named, other] = node.left.kind === "literal" ? [node.right, node.left] : [node.left, node.right];
  return other.kind === "literal" ? [[nameIn(named), other, named]] : [];
}

const knownComparisons = new WeakMap<Module, readonly Comparison[]>();

function comparisonsIn(module: Module): readonly Comparison[] {
  const known = knownComparisons.get(module);
  if (known) return known;
  const found: Comparison[] = [];
  const declarations = [...module.declarations.values()];
  for (const variable of declarations.filter((declaration) => declaration.kind === "variable")) {
    const isCollection = variable.type?.kind === "call";
    for (const condition of variable.validations) {
      walk(condition, (node) => {
        found.push(...comparisonsOf(node));
        const [first] = node.kind === "call" ? node.args : [];
        if (node.kind === "call" && node.name === "contains" && isCollection) found.push([variable.name, first]);
        // The alternatives of a pattern such as `^(small|large)$`.
        const words = /^\^\((?:\?:)?([\w|.-]+)\)\$$/.exec(literalString(node) ?? "")?.[1]?.split("|") ?? [];
        for (const value of words) found.push([variable.name, { ...condition, kind: "literal", value }]);
      });
    }
  }
  for (const { syntax } of declarations.filter(({ kind }) => kind !== "variable")) {
    for (const { value } of "blocks" in syntax ? allAttributes(syntax) : [syntax]) {
      walk(value, (node) => found.push(...comparisonsOf(node)));
    }
  }
  knownComparisons.set(module, found);
  return found;
}

function primitivesOf(value: Value): (string | number)[] {
  if (holdsSecret(value)) return [];
  if (isSequence(value)) return value.items.slice(0, MAX_HINTS).flatMap(primitivesOf);
  return value.kind === "string" || value.kind === "number" ? [value.value] : [];
}

/** The names that the user's own modules compare with null: `var.x` for a root variable, and an attribute by itself. */
export function namesComparedWithNull(tree: ModuleNode): Set<string> {
  const modules = new Set(subtree(tree).flatMap(({ module, downloaded }) => (downloaded ? [] : [module])));
  const names = new Set<string>();
  for (const module of modules) {
    for (const [name, other, named] of comparisonsIn(module)) {
      if (name === undefined || other?.kind !== "literal" || other.value !== null || named?.kind !== "attribute")
        continue;
      const isVariable = wordOf(named.object) === "var";
      if (!isVariable) names.add(name);
      else if (module === tree.module) names.add(`var.${name}`);
    }
  }
  return names;
}

export function collectHints(tree: ModuleNode, evaluation: Evaluation): Hints {
  const hints = new Map<string, (string | number)[]>();
  const add = (name: string | undefined, values: readonly (string | number)[] = []): void => {
    if (name === undefined || values.length === 0) return;
    hints.set(name, [...new Set([...(hints.get(name) ?? []), ...values])].slice(0, MAX_HINTS));
  };
  const nodes = [
    ...new Map(
      subtree(tree)
        .toReversed()
        .map((node) => [node.module, node]),
    ).values(),
  ];
  for (const node of nodes.toReversed()) {
    const steps = ancestry(node).flatMap(({ parent }) => (parent ? [{ name: parent.call.name, key: undefined }] : []));
    const scope = evaluation.scope(evaluation.moduleAt(steps) ?? evaluation.root);
    for (const [name, other] of comparisonsIn(node.module)) {
      if (name !== undefined && other) add(name, primitivesOf(evaluate(other, scope)));
    }
  }
  // With `size = var.tier` in a module call, the hints for the module's `size` also apply to `tier`.
  for (const { name, value } of nodes
    .flatMap(({ module }) => callsOf(module))
    .flatMap((call) => call.arguments.attributes)) {
    add(nameIn(value), hints.get(name));
  }
  return hints;
}
