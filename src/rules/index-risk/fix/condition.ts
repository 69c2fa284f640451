// The commonest index bug is a block that forgot a switch: it uses `aws_eip.nat[0]`, and is there when that is not.
import { lengthOf } from "../../../analysis/lookups/faults.ts";
import { isMarkedSensitive } from "../../../analysis/sensitivity/witnesses.ts";
import { prependArgument, replaceText, type TextChange } from "../../../edits/text-changes.ts";
import { pathIn } from "../../../git/paths.ts";
import { hasExpression } from "../../../hcl/queries.ts";
import { serializeSyntax } from "../../../hcl/serialize.ts";
import { lastLineOf, lineOf, ParseError, type SourceFile, textOf } from "../../../hcl/source.ts";
import { spell } from "../../../hcl/spelling.ts";
import type { Body, Expression } from "../../../hcl/syntax.ts";
import { allAttributes, attributeOf, literalString, withoutGroups } from "../../../hcl/walk.ts";
import { parseModuleFile } from "../../../modules/files.ts";
import { referencesOf } from "../../../modules/declaration-references.ts";
import { countOrForEach, type Resource } from "../../../modules/module.ts";
import { ancestry, declarationsIn } from "../../../modules/tree.ts";
import { HOLDS_DATA } from "../../../providers/index.ts";
import { code } from "../../../report/finding.ts";
import type { RootSource } from "../../../roots/root-source.ts";
import { repeatedBlockOf, type Risk } from "../risk.ts";
import type { Scenario } from "../search/scenario.ts";
import { type Condition, conditionsFor, givesNoInstance } from "../sites/repetition.ts";
import type { LookupSite } from "../sites/sites.ts";
import { evaluateFixText, isUnguarded, type RiskFix } from "./risk-fix.ts";

const OPPOSITES = new Map([
  ["==", "!="],
  ["!=", "=="],
]);

/** Returns a condition as an operand of `&&`. `format` writes each of its expressions. */
function formatOperand({ test, isNegated }: Condition, format: (expression: Expression) => string): string {
  const bindsLoosely = test.kind === "conditional" || (test.kind === "binary" && test.operator === "||");
  if (!isNegated) return bindsLoosely ? `(${format(test)})` : format(test);
  if (test.kind === "unary") return format(test.operand);
  if (test.kind !== "binary") return bindsLoosely ? `!(${format(test)})` : `!${format(test)}`;
  const opposite = OPPOSITES.get(test.operator);
  return opposite ? `${format(test.left)} ${opposite} ${format(test.right)}` : `!(${format(test)})`;
}

/** What the indexed block requires and the lookup's own block does not, if the witness leaves it with no instance. */
export function missingConditionOf(risk: Risk): string | undefined {
  const { site, failure } = risk;
  const block = lengthOf(failure.lookup.collection) === 0 ? repeatedBlockOf(risk) : undefined;
  const keyOf = ({ test, isNegated }: Condition): string => `${String(isNegated)} ${spell(test)}`;
  const own = "count" in site.declaration && site.stage !== "once" ? countOrForEach(site.declaration) : undefined;
  const present = new Set(conditionsFor(own).map(keyOf));
  const missing = conditionsFor(block && countOrForEach(block)).filter((each) => !present.has(keyOf(each)));
  return missing.map((condition) => formatOperand(condition, serializeSyntax)).join(" && ") || undefined;
}

function addToRepetition(repetition: Expression, isCount: boolean, condition: string): TextChange {
  const node = withoutGroups(repetition);
  const test =
    node.kind === "for"
      ? node.filter
      : node.kind === "conditional" && givesNoInstance(node.whenFalse)
        ? node.condition
        : undefined;
  if (test) {
    const isInParentheses = test.kind === "group";
    const operand = isInParentheses ? textOf(test) : formatOperand({ test, isNegated: false }, textOf);
    return replaceText(test, `${operand} && ${condition}`);
  }
  if (node.kind === "for" && !node.groups) return replaceText(node.value, `${textOf(node.value)} if ${condition}`);
  const whole = repetition.kind === "conditional" ? `(${textOf(repetition)})` : textOf(repetition);
  // A conditional would need both of its results to have one type. A loop keeps the keys of a map and of a set.
  return replaceText(
    repetition,
    isCount ? `${condition} ? ${whole} : 0` : `{ for key, value in ${whole} : key => value if ${condition} }`,
  );
}

const TEST_FILE = /\.(tftest|tofutest)\.(hcl|json)$/;

/** Returns true if `body` contains the address of `resource`, with or without a module path, also inside a string. */
function hasAddress(body: Body, resource: Resource): boolean {
  const getStepName = (step: Expression): string =>
    step.kind === "name" || step.kind === "attribute" ? step.name : "";
  const isAddress = (node: Expression): boolean =>
    node.kind === "attribute"
      ? node.name === resource.name && getStepName(node.object) === resource.type
      : (literalString(node)?.includes(resource.id) ?? false);
  return allAttributes(body).some((attribute) => hasExpression(attribute, isAddress));
}

/** Returns true if the test file `file` contains the address of `resource`, or cannot be parsed. */
function mayTestResource(file: SourceFile, resource: Resource): boolean {
  try {
    return hasAddress(parseModuleFile(file), resource);
  } catch (error) {
    if (error instanceof ParseError) return true;
    throw error;
  }
}

/** The engines move a resource to index 0 by themselves, but not a module call, and every reference would need an index. */
function canGainCount({ node, declaration }: LookupSite, { sources }: RootSource): boolean {
  if (declaration.kind !== "resource" || declaration.enabled) return false;
  const isUsed = [...node.module.declarations.values()].some((other) =>
    referencesOf(other).some(({ id, argument }) => id === declaration.id && argument.name !== "depends_on"),
  );
  const blocks = ancestry(node).flatMap(({ module }) => module.otherBlocks);
  const tests = [node.module.folder, pathIn(node.module.folder, "tests")].flatMap((folder) =>
    sources
      .list(folder)
      .flatMap(({ name }) => (TEST_FILE.test(name) ? (sources.read(pathIn(folder, name)) ?? []) : [])),
  );
  return (
    !isUsed &&
    !hasAddress({ attributes: [], blocks }, declaration) &&
    !tests.some((file) => mayTestResource(file, declaration))
  );
}

/** With the edit, the switch that fails a plan today would destroy the block's objects. That must not happen to data. */
function isPrecious({ node, declaration }: LookupSite): boolean {
  const called = declaration.kind === "module" ? node.children.get(declaration.name) : undefined;
  if (declaration.kind === "module" && !called) return true;
  return (called ? declarationsIn(called).map((each) => each.declaration) : [declaration]).some(
    (each) =>
      each.kind === "resource" &&
      each.mode === "managed" &&
      (HOLDS_DATA.test(each.type) || (each.lifecycle && attributeOf(each.lifecycle, "prevent_destroy"))),
  );
}

/**
 * Gives the lookup's block the condition that it lacks. The lookup has to be unguarded: then every input that loses an
 * instance by the edit is one that failed before.
 */
export function conditionFix(risk: Risk, broken: Scenario): RiskFix | undefined {
  const { site, failure } = risk;
  const { declaration } = site;
  const [condition, target] = [missingConditionOf(risk), repeatedBlockOf(risk)];
  if (!condition || !target || !("count" in declaration) || isPrecious(site)) return undefined;
  // A provisioner runs once, so a block that exists already works without the instance that it names.
  if (site.stage !== "instance") return undefined;
  if (failure.lookup.tried || !isUnguarded(risk)) return undefined;
  if (!evaluateFixText(condition, risk, broken).some((value) => value?.kind === "bool" && !value.value))
    return undefined;
  const own = countOrForEach(declaration);
  if (!own && !canGainCount(site, broken.context)) return undefined;
  if (declaration.forEach && target.count && isMarkedSensitive(site.node, target.count.value)) return undefined;
  const isOneLine = lineOf(declaration.syntax) === lastLineOf(declaration.syntax);
  return {
    description: `Give ${code(declaration.id)} the condition ${code(condition)} too, so that it exists only with ${code(target.id)}. If it should exist without that too, give it another value there.`,
    change: own
      ? addToRepetition(own, declaration.count !== undefined, condition)
      : prependArgument(declaration.syntax, `count = ${condition} ? 1 : 0${isOneLine ? "" : "\n"}`),
  };
}
