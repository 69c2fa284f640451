// The conditions within a `count` or a `for_each`.
import type { Expression } from "../../../hcl/syntax.ts";
import { walk, withoutGroups } from "../../../hcl/walk.ts";

/** A condition without which a block has no instance. */
export interface Condition {
  readonly test: Expression;
  readonly isNegated: boolean;
}

export function givesNoInstance(written: Expression): boolean {
  const node = withoutGroups(written);
  if (node.kind === "call") return /^to(set|map)$/.test(node.name) && node.args.every(givesNoInstance);
  return node.kind === "literal" ? node.value === 0 : "items" in node && node.items.length === 0;
}

export function conjunctsOf(written: Expression): Expression[] {
  const node = withoutGroups(written);
  return node.kind === "binary" && node.operator === "&&" ? [node.left, node.right].flatMap(conjunctsOf) : [node];
}

export function usesLoopVariable(node: Expression, names: readonly (string | undefined)[]): boolean {
  let found = false;
  walk(node, (part) => (found ||= part.kind === "name" && names.includes(part.name)));
  return found;
}

export function conditionsFor(repetition: Expression | undefined): Condition[] {
  const node = repetition && withoutGroups(repetition);
  const required = (test: Expression): Condition => ({ test, isNegated: false });
  if (node?.kind === "for" && node.filter) {
    const ofWholeLoop = conjunctsOf(node.filter).filter(
      (test) => !usesLoopVariable(test, [node.keyName, node.valueName]),
    );
    return ofWholeLoop.map(required);
  }
  if (node?.kind !== "conditional") return [];
  if (givesNoInstance(node.whenFalse)) return conjunctsOf(node.condition).map(required);
  return givesNoInstance(node.whenTrue) ? [{ test: withoutGroups(node.condition), isNegated: true }] : [];
}
