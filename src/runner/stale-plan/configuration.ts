import { isDeepStrictEqual } from "node:util";
import type { ShownBody, ShownConfiguration, ShownModule, ShownRepeatable } from "../../engine/plan-configuration.ts";
import { isKnownMode } from "../../engine/state.ts";
import { evaluate } from "../../eval/expression.ts";
import { fromJson, isJsonArray, isJsonObject, type Json, memberOf, toJson } from "../../eval/json.ts";
import { constantScope } from "../../eval/scope.ts";
import { isExactlyKnown } from "../../eval/value.ts";
import { assign } from "../../eval/variable.ts";
import type { Attribute, Body, Expression } from "../../hcl/syntax.ts";
import { attributeOf, blocksOf, literalString } from "../../hcl/walk.ts";
import { isOverrideFile } from "../../modules/files.ts";
import { referencesOfArgument } from "../../modules/declaration-references.ts";
import type { Declaration, ModuleCall, Repeatable, Variable } from "../../modules/module.ts";
import { type Reference, referencesIn } from "../../modules/references.ts";
import type { ModuleNode } from "../../modules/tree.ts";
import { code } from "../../report/finding.ts";
import { sameInput, stalePlan } from "./same-input.ts";

const REFERRED_ID = /^(?:resource\.)?((?:data\.|ephemeral\.)?[^.[]+\.[^.[]+)/;
const BUILT_IN = /^(?:count|each|self|path|terraform|tofu)\./;

/** The plan writes a reference with its steps, such as `aws_vpc.main[0].id`, and engines differ in how many. */
function sameReferences(own: readonly Reference[], shown: Json | undefined): boolean {
  const texts = isJsonArray(shown) ? shown.filter((text) => typeof text === "string") : [];
  const shownIds = texts.filter((text) => !BUILT_IN.test(text)).flatMap((text) => REFERRED_ID.exec(text)?.[1] ?? []);
  return isDeepStrictEqual(new Set(own.map(({ id }) => id)), new Set(shownIds));
}

function sameExpression(expression: Expression | undefined, shown: Json | undefined): boolean {
  const constant = memberOf(shown, "constant_value");
  if (!sameReferences(expression ? referencesIn(expression) : [], memberOf(shown, "references"))) return false;
  if (constant === undefined) return true;
  if (!expression) return false;
  const value = evaluate(expression, constantScope());
  return !isExactlyKnown(value) || sameInput(toJson(value), constant);
}

function sameBody(body: Body, shown: ShownBody = {}): boolean {
  // Without the provider's schema, JSON syntax does not tell an argument from a nested block.
  if (body.attributes.some(({ file }) => file.path.endsWith(".json"))) return true;
  const dynamicTypes = blocksOf(body, "dynamic").flatMap(({ labels }) => labels);
  const sameBlocks = ([type, shownBlocks]: [string, Json | undefined]): boolean => {
    if (attributeOf(body, type) || dynamicTypes.includes(type)) return true;
    const blocks = blocksOf(body, type);
    if (!isJsonArray(shownBlocks)) return blocks.length > 0;
    const isSame = (each: Json, at: number): boolean =>
      blocks[at] !== undefined && sameBody(blocks[at], isJsonObject(each) ? each : {});
    return blocks.length === shownBlocks.length && shownBlocks.every(isSame);
  };
  const sameArgument = ({ name, value }: Attribute): boolean =>
    Object.hasOwn(shown, name) && sameExpression(value, shown[name]);
  return body.attributes.every(sameArgument) && Object.entries(shown).every(sameBlocks);
}

const hasSameRepetition = (block: Repeatable, shown: ShownRepeatable): boolean =>
  sameExpression(block.count?.value, shown.count_expression) &&
  sameExpression(block.forEach?.value, shown.for_each_expression);

const sameRepeatable = (block: Repeatable, shown: ShownRepeatable, hasOrder: boolean): boolean =>
  hasSameRepetition(block, shown) &&
  (!hasOrder || sameReferences(referencesOfArgument(block.dependsOn), shown.depends_on)) &&
  sameBody(block.arguments, shown.expressions);

/** An argument that is computed cannot be compared. */
function sameLiteral(call: ModuleCall, name: string, shown = ""): boolean {
  const argument = attributeOf(call.syntax, name);
  const own = argument ? literalString(argument.value) : "";
  return own === undefined || own.replaceAll(" ", "") === shown.replaceAll(" ", "");
}

function sameDefault(variable: Variable, shown: Json | undefined): boolean {
  const own = variable.default && assign(variable, undefined);
  if (shown === undefined || shown === null) return !own || own.kind === "null" || variable.sensitive;
  const planned = assign(variable, fromJson(shown));
  return own !== undefined && (!planned || !isExactlyKnown(own) || sameInput(toJson(own), toJson(planned)));
}

type Comparison = (declaration: Declaration) => boolean;

/** For each declaration that the plan shows, by its id: whether the source's declaration is the same. */
function comparisonsOf(shown: ShownModule, hasCallOrder: boolean): Map<string, Comparison> {
  const comparisons = new Map<string, Comparison>();
  for (const resource of shown.resources ?? []) {
    if (!isKnownMode(resource.mode)) continue;
    const prefix = resource.mode === "managed" ? "" : `${resource.mode}.`;
    comparisons.set(
      `${prefix}${resource.type}.${resource.name}`,
      (own) => own.kind === "resource" && sameRepeatable(own, resource, true),
    );
  }
  for (const action of shown.actions ?? []) {
    comparisons.set(
      `action.${action.type}.${action.name}`,
      (own) => own.kind === "resource" && hasSameRepetition(own, action),
    );
  }
  for (const [name, variable] of Object.entries(shown.variables ?? {})) {
    comparisons.set(`var.${name}`, (own) => own.kind === "variable" && sameDefault(own, variable.default));
  }
  for (const [name, output] of Object.entries(shown.outputs ?? {})) {
    comparisons.set(`output.${name}`, (own) => own.kind === "output" && sameExpression(own.value, output.expression));
  }
  for (const [name, call] of Object.entries(shown.module_calls ?? {})) {
    comparisons.set(
      `module.${name}`,
      (own) =>
        own.kind === "module" &&
        sameLiteral(own, "source", call.source) &&
        sameLiteral(own, "version", call.version_constraint) &&
        sameRepeatable(own, call, hasCallOrder),
    );
  }
  return comparisons;
}

const isAlwaysShown = (declaration: Declaration): boolean =>
  declaration.kind === "resource"
    ? declaration.mode !== "ephemeral" && !declaration.inCheck
    : declaration.kind !== "local";

function refuseOtherModule({ module, prefix, children }: ModuleNode, shown: ShownModule, hasCallOrder: boolean): void {
  if (module.errors.length > 0) return;
  const comparisons = comparisonsOf(shown, hasCallOrder);
  for (const [id, isSame] of comparisons) {
    const declaration = module.declarations.get(id) ?? module.actions.get(id);
    if (!declaration) throw stalePlan(`The plan has ${code(prefix + id)}, which this root does not declare.`);
    if (!isSame(declaration)) throw stalePlan(`The plan was made from another ${code(prefix + id)} than this one.`);
  }
  const added = [...module.declarations.values(), ...module.actions.values()].find(
    (each) => isAlwaysShown(each) && !comparisons.has(each.id),
  );
  if (added) throw stalePlan(`The plan lacks ${code(prefix + added.id)}.`);
  for (const [name, child] of children) {
    const shownChild = shown.module_calls?.[name]?.module;
    if (shownChild) refuseOtherModule(child, shownChild, hasCallOrder);
  }
}

function refuseOtherProviderBlocks({ module }: ModuleNode, { providers }: ShownConfiguration): void {
  // The loader does not merge an override file's provider blocks.
  if (module.files.some(({ source }) => isOverrideFile(source.path))) return;
  for (const block of module.otherBlocks.filter(({ type }) => type === "provider")) {
    const key = [...block.labels, literalString(attributeOf(block, "alias")?.value) ?? []].flat().join(".");
    const shown = providers[key]?.expressions ?? {};
    // The job that planned may have added credentials in an override file, so only what both have counts.
    const changed = block.attributes.find(
      ({ name, value }) => Object.hasOwn(shown, name) && !sameExpression(value, shown[name]),
    );
    if (changed && !block.file.path.endsWith(".json"))
      throw stalePlan(`The plan was made with another ${code(changed.name)} for the provider ${code(key)}.`);
  }
}

/** Holds the `configuration` of a JSON plan against a root and its local modules. */
export function refuseOtherConfiguration(tree: ModuleNode, shown: ShownConfiguration): void {
  refuseOtherModule(tree, shown.root, shown.hasCallOrder);
  refuseOtherProviderBlocks(tree, shown);
}
