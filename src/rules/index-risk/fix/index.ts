import { replaceText, toEdits } from "../../../edits/text-changes.ts";
import { serializeSyntax } from "../../../hcl/serialize.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { childrenOf, withoutGroups } from "../../../hcl/walk.ts";
import { chainOf } from "../../../modules/references.ts";
import { code, type Fix } from "../../../report/finding.ts";
import { repeatedBlockOf, type Risk } from "../risk.ts";
import type { Scenario } from "../search/scenario.ts";
import { adviceFor } from "./advice.ts";
import { conditionFix } from "./condition.ts";
import { type RiskFix, evaluateFixText } from "./risk-fix.ts";
import { validationFix } from "./validation.ts";

/**
 * Rewrites `aws_eip.nat[0].id` to `one(aws_eip.nat[*].id)`, in outputs only. Null is a sensible output for an optional
 * instance, but in an argument it would hide the mistake.
 */
function nullWhenAbsent(risk: Risk, today: Scenario, broken: Scenario): RiskFix | undefined {
  const { site, failure } = risk;
  const block = repeatedBlockOf(risk);
  const count = block?.count && withoutGroups(block.count.value);
  const isZeroOrOne = (node: Expression): boolean => node.kind === "literal" && (node.value === 0 || node.value === 1);
  if (!block || count?.kind !== "conditional" || ![count.whenTrue, count.whenFalse].every(isZeroOrOne))
    return undefined;
  if (site.declaration.kind !== "output" || !site.declaration.value || failure.node.kind !== "index") return undefined;
  if (site.node.parent || failure.node.key.kind !== "literal" || failure.node.key.value !== 0) return undefined;

  const results = (node: Expression): Expression[] => {
    if (node.kind === "conditional") return [node.whenTrue, node.whenFalse].flatMap(results);
    return node.kind === "object" || node.kind === "group" ? childrenOf(node).flatMap(results) : [node];
  };
  const whole = results(site.declaration.value).find((node) => chainOf(node).includes(failure.node));
  if (!whole) return undefined;
  const steps = serializeSyntax(whole).slice(serializeSyntax(failure.node).length);
  // Engines before 0.15 have no `one`. Short-circuiting is the only sign here that the engine is newer.
  const text = today.context.shortCircuits
    ? `one(${block.id}[*]${steps})`
    : `length(${block.id}) > 0 ? ${block.id}[0]${steps} : null`;
  if (![today, broken].flatMap((scenario) => evaluateFixText(text, risk, scenario)).every(Boolean)) return undefined;
  const description = `Use ${code(text)}, which is null when ${code(block.id)} has no instance.`;
  return { description, change: replaceText(whole, text) };
}

/** An edit, checked both with today's inputs and with the witness. If there is no such edit, advice in words. */
export function fixFor(risk: Risk, today: Scenario): Fix {
  const isEditable = !risk.site.node.downloaded && !risk.failure.within;
  const broken = risk.failsToday ? today : today.withAll(risk.witness);
  const riskFix = isEditable
    ? (nullWhenAbsent(risk, today, broken) ?? conditionFix(risk, broken) ?? validationFix(risk, today, broken))
    : undefined;
  if (!riskFix) return { description: adviceFor(risk) };
  const edits = toEdits([riskFix.change]);
  return { description: riskFix.description, ...(edits && { edits }) };
}
