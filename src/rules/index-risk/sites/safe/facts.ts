// What holds wherever the engine evaluates an expression, because of the conditions and the loops around it.
// A fact is a text, and two are the same only if they are spelled alike: `var.a && var.b` gives `var.a` and `var.b`.
import { callsFunction, hasExpression } from "../../../../hcl/queries.ts";
import { spell } from "../../../../hcl/spelling.ts";
import type { Expression, For } from "../../../../hcl/syntax.ts";
import { withoutGroups } from "../../../../hcl/walk.ts";
import { chainOf } from "../../../../modules/references.ts";
import { type Condition, conditionsFor, conjunctsOf, givesNoInstance, usesLoopVariable } from "../repetition.ts";

export type Fact = string;

export const isNotNull = (node: Expression): Fact => `not null: ${spell(node)}`;
export const hasItems = (node: Expression): Fact => `has items: ${spell(node)}`;
export const isKeyOf = (key: string, collection: Expression): Fact => `${key} is a key of: ${spell(collection)}`;
export const isIndexOf = (key: string, collection: Expression): Fact =>
  `${key} is below the length of: ${spell(collection)}`;

const isLiteral = (node: Expression | undefined, value: number | null): boolean =>
  node?.kind === "literal" && node.value === value;

/** `try(a.b.c, null)` is null unless `a` and `a.b` have a value too. */
function factsOfNotNull(written: Expression): Fact[] {
  const node = withoutGroups(written);
  const isTried = node.kind === "call" && node.name === "try" && node.args.length === 2;
  const tried = isTried && isLiteral(node.args[1], null) ? node.args[0] : undefined;
  const isChain = tried !== undefined && !hasExpression(tried, ({ kind }) => kind === "splat");
  return (isChain ? chainOf(tried) : [node]).map(isNotNull);
}

function argumentOf(written: Expression, name: string): Expression | undefined {
  const node = withoutGroups(written);
  return node.kind === "call" && node.name === name && !node.expandsLast ? node.args[0] : undefined;
}

/** What follows from a test for the values in it. */
function consequencesOf(node: Expression, holds: boolean): Fact[] {
  if (node.kind === "call" && node.name === "contains" && holds) {
    const [keys, key] = node.args;
    const collection = keys && argumentOf(keys, "keys");
    return collection && key ? [isKeyOf(spell(key), collection)] : [];
  }
  if (node.kind !== "binary") return [];
  const { left, operator, right } = node;
  const differs = operator === (holds ? "!=" : "==");
  if (differs && isLiteral(right, null)) return factsOfNotNull(left);
  const measured = argumentOf(left, "length");
  const isAboveZero = isLiteral(right, 0) && (differs || (holds && operator === ">"));
  const isOneOrMore = isLiteral(right, 1) && holds && (operator === "==" || operator === ">=");
  return measured && (isAboveZero || isOneOrMore) ? [hasItems(measured)] : [];
}

/** What is known once a test has given true, or false. */
export function factsOfTest(written: Expression, holds: boolean): Fact[] {
  const node = withoutGroups(written);
  if (node.kind === "unary" && node.operator === "!") return factsOfTest(node.operand, !holds);
  if (node.kind === "binary" && node.operator === (holds ? "&&" : "||"))
    return [...factsOfTest(node.left, holds), ...factsOfTest(node.right, holds)];
  const consequences = consequencesOf(node, holds);
  return [`${String(holds)}: ${spell(node)}`, ...consequences];
}

const factsOfConditions = (conditions: readonly Condition[]): Fact[] =>
  conditions.flatMap(({ test, isNegated }) => factsOfTest(test, !isNegated));

/** `condition ? some : none` as `some`. With `toset([])` for none, a list would become a set, and get other keys. */
export function withoutSwitch(written: Expression): Expression {
  const node = withoutGroups(written);
  if (node.kind !== "conditional") return node;
  const isNone = (branch: Expression): boolean => givesNoInstance(branch) && !callsFunction(branch, "toset");
  if (isNone(node.whenFalse)) return withoutGroups(node.whenTrue);
  return isNone(node.whenTrue) ? withoutGroups(node.whenFalse) : node;
}

/** What holds if a `count`, a `for_each` or a loop's collection gives any instance. */
export const factsOfAnyInstance = (repetition: Expression): Fact[] => factsOfConditions(conditionsFor(repetition));

/** `{ for k, v in x : k => … }` has some of the keys of `x`. */
const keepsKeys = ({ key, keyName }: For): boolean => key?.kind === "name" && key.name === keyName;

/**
 * What holds exactly if a `count`, a `for_each` or a loop's collection gives an instance with a key.
 *
 * @param key how the key is spelled where the facts are used, such as `each.key`
 */
export function factsOfKey(key: string, repetition: Expression): Fact[] {
  const ofAny = factsOfAnyInstance(repetition);
  const node = withoutSwitch(repetition);
  const counted = argumentOf(node, "length");
  if (counted) return [...ofAny, isIndexOf(key, counted)];
  if (node.kind !== "for" || !keepsKeys(node) || node !== withoutGroups(repetition))
    return [...ofAny, isKeyOf(key, node)];
  const names = [node.keyName, node.valueName];
  const ofItem = node.filter ? conjunctsOf(node.filter).filter((test) => usesLoopVariable(test, names)) : [];
  const source = isKeyOf(key, node.collection);
  return [...ofAny, source, ...ofItem.map((test) => `${source}, as ${names.join()} with: ${spell(test)}`)];
}
