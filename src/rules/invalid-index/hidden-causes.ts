// Causes of a failed lookup that its own line does not show.
import { agreement } from "../../analysis/agreement.ts";
import { ignoredChanges } from "../../analysis/lifecycle.ts";
import { collectionOf, keyOf } from "../../analysis/lookups/syntax.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { attributeIn } from "../../analysis/values.ts";
import type { Change } from "../../engine/plan.ts";
import { memberOf } from "../../eval/json.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { attributeOf, withoutGroups } from "../../hcl/walk.ts";
import { getDependencyGraph } from "../../modules/dependency-graph.ts";
import { createExpressionNodes } from "../../modules/graph-nodes.ts";
import type { Resource } from "../../modules/module.ts";
import { referencesIn } from "../../modules/references.ts";
import { addressOf, type Located, type ModuleNode } from "../../modules/tree.ts";
import { FOREIGN_READS } from "../../providers/index.ts";
import { type CauseStep, code, fileAndLine, type Prose, stepAt } from "../../report/finding.ts";
import { readsOldObject } from "./provisioners.ts";

export interface HiddenCause {
  readonly because: Prose;
  /** Absent if the usual advice holds. */
  readonly advice?: Prose;
  readonly step?: CauseStep;
}

/** The attribute of a resource that an expression is, by itself or through locals that only name it. */
function attributeNamedBy(
  written: Expression,
  node: ModuleNode,
): { block: Located<Resource>; attribute: string } | undefined {
  const expression = withoutGroups(written);
  const reference = referencesIn(expression).find(({ whole }) => whole === expression);
  const declaration = reference && node.module.declarations.get(reference.id);
  if (declaration?.kind === "local" && reference?.subject === expression)
    return attributeNamedBy(declaration.value, node);
  const isLastStep = expression.kind === "attribute" && expression.name === reference?.attribute;
  return declaration?.kind === "resource" && isLastStep
    ? { block: { node, declaration }, attribute: expression.name }
    : undefined;
}

function keptByIgnoreChanges(root: PlannedRoot, lookup: Expression, { node }: Located): HiddenCause | undefined {
  const named = attributeNamedBy(collectionOf(lookup), node);
  const [entry] = named ? ignoredChanges(named.block.declaration, named.attribute) : [];
  if (!named || !entry) return undefined;
  const differsFromSource = ({ address, after }: Change): boolean => {
    const given = attributeIn(argumentsIn(root.planned, address), named.attribute);
    return given !== undefined && agreement(given, memberOf(after, named.attribute)) === "different";
  };
  if (!root.changesOf(named.block).some((change) => change.action !== "create" && differsFromSource(change)))
    return undefined;
  const [attribute, block] = [code(named.attribute), code(addressOf(named.block))];
  return {
    because: `${code("ignore_changes")} keeps the ${attribute} that ${block} has in the state, whatever the source now sets.`,
    advice: `Take ${attribute} out of ${code("ignore_changes")}, or take the value from the source and not from the resource.`,
    step: stepAt(entry, `${code("ignore_changes")} keeps the stored ${attribute}.`),
  };
}

function readFromOldObject(lookup: Expression, { declaration }: Located): HiddenCause | undefined {
  if (declaration.kind !== "resource" || !readsOldObject(declaration, lookup)) return undefined;
  return {
    because: `A provisioner that runs at destroy gets the old object as ${code("self")}, and that was made without it.`,
    advice: `Use ${code("lookup()")} with a default, for as long as objects without it exist.`,
  };
}

function unpublishedOutput(lookup: Expression, { node }: Located): HiddenCause | undefined {
  const read = attributeNamedBy(collectionOf(lookup), node)?.block.declaration;
  if (!read || !FOREIGN_READS.has(read.type)) return undefined;
  return {
    because: `It comes from the state of another root, through ${code(read.id)}.`,
    advice: "Have that root publish it as an output, and apply that root first.",
    step: stepAt(read.syntax, `${code(read.id)} reads what the other root published at its last apply.`),
  };
}

function passedByCaller(lookup: Expression, { node }: Located): HiddenCause | undefined {
  const parts = [collectionOf(lookup), keyOf(lookup) ?? []].flat();
  const start = parts.flatMap((part) => createExpressionNodes(node, part));
  const variables = getDependencyGraph(node)
    .findUpstreamDeclarations(start, { edges: "reference", stopAt: ({ to }) => to.declaration.kind !== "local" })
    .map(({ declaration }) => declaration)
    .filter((declaration) => declaration.kind === "variable");
  const call = node.parent?.call;
  const [variable] = variables;
  if (!call || !variable) return undefined;
  const passed = variables.map(({ name }) => attributeOf(call.arguments, name)).find(Boolean);
  const caller = code(node.prefix.slice(0, -1));
  const because = passed
    ? `${caller} is given ${code(passed.name)} at ${fileAndLine(passed)}.`
    : `${caller} is not given ${code(variable.name)}, so it has its default.`;
  return { because, step: stepAt(passed ?? call.syntax, because) };
}

/** @param lacksItem the lookup asks for a key or an index that is not there */
export function hiddenCauseOf(
  root: PlannedRoot,
  lookup: Expression,
  owner: Located,
  lacksItem: boolean,
): HiddenCause | undefined {
  const ofOtherValues = (): HiddenCause | undefined =>
    readFromOldObject(lookup, owner) ?? keptByIgnoreChanges(root, lookup, owner) ?? unpublishedOutput(lookup, owner);
  return (lacksItem ? ofOtherValues() : undefined) ?? passedByCaller(lookup, owner);
}
