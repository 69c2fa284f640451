import type { TextChange } from "../../../edits/text-changes.ts";
import { evaluate } from "../../../eval/expression.ts";
import type { Value } from "../../../eval/value.ts";
import { parseExpression } from "../../../hcl/parse.ts";
import { ParseError, SourceFile } from "../../../hcl/source.ts";
import type { Body, Expression } from "../../../hcl/syntax.ts";
import { childrenOf } from "../../../hcl/walk.ts";
import type { Prose } from "../../../report/finding.ts";
import type { Risk } from "../risk.ts";
import type { Scenario } from "../search/scenario.ts";

export interface RiskFix {
  readonly description: Prose;
  readonly change: TextChange;
}

/** Evaluates an expression that a fix proposes, in each instance of the risk's module. A failure gives undefined. */
export function evaluateFixText(text: string, { site }: Risk, { evaluation }: Scenario): (Value | undefined)[] {
  try {
    const expression = parseExpression(new SourceFile("", text));
    return evaluation.instancesOf(site.node).map((module) => {
      const scope = evaluation.scope(module);
      const value = evaluate(expression, scope);
      return scope.failures.length > 0 ? undefined : value;
    });
  } catch (error) {
    if (error instanceof ParseError) return [undefined];
    throw error;
  }
}

/** Whether the engine evaluates the lookup whenever it evaluates the site: no condition or loop stands around it. */
export function isUnguarded({ site: { body }, failure }: Risk): boolean {
  const reaches = (node: Expression): boolean => {
    if (node === failure.node) return true;
    if (node.kind === "conditional") return reaches(node.condition);
    if (node.kind === "for") return reaches(node.collection);
    return !(node.kind === "binary" && /&&|\|\|/.test(node.operator)) && childrenOf(node).some(reaches);
  };
  const reachesIn = ({ attributes, blocks }: Body): boolean =>
    attributes.some(({ value }) => reaches(value)) ||
    blocks.some((block) => block.type !== "dynamic" && reachesIn(block));
  return reachesIn(body);
}
