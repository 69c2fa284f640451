import { collectionOf, keyOf } from "../../../analysis/lookups/syntax.ts";
import { indentOf, insertBefore, isSingleLineBlock } from "../../../edits/text-changes.ts";
import { holdsSecret, isMapping, isWhollyKnown, type Value } from "../../../eval/value.ts";
import { getDottedName } from "../../../hcl/queries.ts";
import { quoteString, serializeSyntax } from "../../../hcl/serialize.ts";
import { literalString } from "../../../hcl/walk.ts";
import type { Variable } from "../../../modules/module.ts";
import { referencesIn } from "../../../modules/references.ts";
import { code } from "../../../report/finding.ts";
import { counted } from "../../../report/phrases.ts";
import { type Risk, setsSwitch } from "../risk.ts";
import type { Scenario } from "../search/scenario.ts";
import { evaluateFixText, isUnguarded, type RiskFix } from "./risk-fix.ts";

const MAX_LISTED_KEYS = 12;

/**
 * Whether the engine evaluates the lookup under every input. Otherwise a validation could refuse an input that works.
 */
function isUnconditional(risk: Risk): boolean {
  const { declaration, stage } = risk.site;
  const isRepeated = "count" in declaration && (declaration.count ?? declaration.forEach) !== undefined;
  return (stage === "once" || !isRepeated) && isUnguarded(risk);
}

type Requirement = readonly [condition: string, sentence: string];

/** Before Terraform 1.9 a validation can refer to its own variable alone, so the keys are spelled out. */
function oneOfTheKeys({ failure: { node, lookup }, site }: Risk, variable: Variable): Requirement | undefined {
  const [inner, key, { collection }] = [collectionOf(node), keyOf(node), lookup];
  const table = site.node.module.declarations.get(getDottedName(inner));
  const isFixed = inner.kind === "object" || (table?.kind === "local" && table.value.kind === "object");
  if (!isFixed || !key || getDottedName(key) !== variable.id || !isMapping(collection)) return undefined;
  const keys = [...collection.entries.keys()];
  if (keys.length > MAX_LISTED_KEYS || holdsSecret(collection)) return undefined;
  return [`contains([${keys.map(quoteString).join(", ")}], ${variable.id})`, `must be one of: ${keys.join(", ")}`];
}

/** The requirement for a lookup that reads only the variable: `var.zones[1]` needs `length(var.zones) > 1`. */
function fitsTheLookup({ failure: { node, lookup } }: Risk, variable: Variable): Requirement | undefined {
  if (referencesIn(node).some(({ id }) => id !== variable.id)) return undefined;
  const [inner, key] = [collectionOf(node), keyOf(node)];
  const text = serializeSyntax(inner);
  const name = node.kind === "attribute" ? node.name : key?.kind === "literal" ? String(key.value) : undefined;
  if (lookup.fault === "missing-key" && text === variable.id && name !== undefined) {
    return [`can(${serializeSyntax(node)})`, `must have the key ${name}`];
  }
  if (lookup.fault === "too-many" && text === variable.id)
    return [`length(${text}) <= 1`, "must have at most one item"];
  if (lookup.fault !== "out-of-range" || key?.kind !== "literal" || typeof key.value !== "number") {
    return [`can(${serializeSyntax(node)})`, `must be one for which ${serializeSyntax(node)} exists`];
  }
  const separator = inner.kind === "call" && inner.name === "split" ? literalString(inner.args[0]) : undefined;
  const sentence =
    separator === undefined
      ? `must have at least ${counted(key.value + 1, "item")}${text === variable.id ? "" : ` in ${text}`}`
      : `must have at least ${counted(key.value + 1, "part")}, separated by ${quoteString(separator)}`;
  return [`length(${text}) > ${key.value}`, sentence];
}

/** A validation that refuses the witness and accepts today's value. */
export function validationFix(risk: Risk, today: Scenario, broken: Scenario): RiskFix | undefined {
  const { site, failure, witness } = risk;
  const variable =
    witness.length === 1 && !site.node.parent ? site.node.module.declarations.get(witness[0]?.input ?? "") : undefined;
  if (variable?.kind !== "variable" || !isUnconditional(risk)) return undefined;
  // If an existing validation allows the key, the collection is what needs the fix.
  if (failure.lookup.fault === "missing-key" && variable.validations.length > 0) return undefined;
  // What is null is optional, and a validation would make it required.
  if (setsSwitch(risk) || failure.lookup.fault === "null-collection") return undefined;
  const { syntax } = variable;
  const [condition, message] = oneOfTheKeys(risk, variable) ?? fitsTheLookup(risk, variable) ?? [];
  if (condition === undefined || message === undefined) return undefined;
  const passes = (value: Value | undefined): boolean =>
    value !== undefined && (!isWhollyKnown(value) || (value.kind === "bool" && value.value));
  if (!evaluateFixText(condition, risk, today).every(passes) || evaluateFixText(condition, risk, broken).some(passes))
    return undefined;

  const closing = { file: syntax.file, start: syntax.end - 1, end: syntax.end };
  if (isSingleLineBlock(syntax)) return undefined;
  const indent = indentOf(syntax.attributes[0] ?? closing) || "  ";
  const lines = [
    "validation {",
    `${indent}condition     = ${condition}`,
    `${indent}error_message = ${quoteString(`The value of ${variable.name} ${message}.`)}`,
    "}",
  ];
  return {
    description: `Refuse such a value with a validation of ${code(variable.id)}: ${code(condition)}.`,
    change: insertBefore(closing, `\n${lines.map((line) => `${indent}${line}\n`).join("")}`),
  };
}
