// Questions about what source says. They read the syntax tree, so no comment, string or layout changes an answer.
import type { Expression, Syntax } from "./syntax.ts";
import { allAttributes, childrenOf, literalString, walk } from "./walk.ts";

function listRootExpressions(syntax: Syntax): Expression[] {
  if ("kind" in syntax) return [syntax];
  return "value" in syntax ? [syntax.value] : allAttributes(syntax).map(({ value }) => value);
}

/** Returns true if `predicate` accepts any expression in `syntax`, including `syntax` itself. */
export function hasExpression(syntax: Syntax, predicate: (node: Expression) => boolean): boolean {
  const matches = (node: Expression): boolean => predicate(node) || childrenOf(node).some(matches);
  return listRootExpressions(syntax).some(matches);
}

/** Returns `a.b.c` for a name with only attribute accesses after it, and "" for any other expression. */
export function getDottedName(node: Expression): string {
  if (node.kind !== "attribute") return node.kind === "name" ? node.name : "";
  const objectName = getDottedName(node.object);
  return objectName && `${objectName}.${node.name}`;
}

/** Returns true if `syntax` refers to one of `dottedNames`, such as `self` or `count.index`, or to a part of one. */
export const usesName = (syntax: Syntax, ...dottedNames: string[]): boolean =>
  hasExpression(syntax, (node) => dottedNames.includes(getDottedName(node)));

export const callsFunction = (syntax: Syntax, ...functionNames: string[]): boolean =>
  hasExpression(syntax, (node) => node.kind === "call" && functionNames.includes(node.name));

export const isHeredoc = ({ file, start }: Expression): boolean => file.text.startsWith("<<", start);

function collectStrings(syntax: Syntax, select: (node: Expression) => string | undefined): string[] {
  const strings: string[] = [];
  for (const root of listRootExpressions(syntax)) {
    walk(root, (node) => {
      const selected = select(node);
      if (selected !== undefined) strings.push(selected);
    });
  }
  return strings;
}

/** Returns the value of each string, template segment and bare object key in `syntax`. */
export const collectStringLiterals = (syntax: Syntax): string[] => collectStrings(syntax, literalString);

/** Returns each name and each accessed attribute in `syntax`: `var` and `zones` for `var.zones`. */
export const collectIdentifiers = (syntax: Syntax): string[] =>
  collectStrings(syntax, (node) => (node.kind === "name" || node.kind === "attribute" ? node.name : undefined));
