// Decides whether an error, a warning or a check message may quote a sensitive value.
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { isLanguageError } from "../../engine/faults.ts";
import { marksAny } from "../../engine/plan.ts";
import { memberOf, toJson } from "../../eval/json.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { holdsSecret, type Value } from "../../eval/value.ts";
import type { Attribute, Block } from "../../hcl/syntax.ts";
import { allAttributes, literalString } from "../../hcl/walk.ts";
import { getDependencyGraph } from "../../modules/dependency-graph.ts";
import { type GraphNode, listArgumentNodes, listDeclarationNodes } from "../../modules/graph-nodes.ts";
import { addressOf, declarationsIn, listActions, type Located, type ModuleNode, subtree } from "../../modules/tree.ts";
import { covers, declarationsAt } from "../error-location.ts";
import { failuresOf } from "../evaluation-failures.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { MIN_SECRET_NUMBER } from "./identifiers.ts";
import { getSensitivityAnalysis } from "./index.ts";
import { quotesNoValue } from "./quoted-values.ts";
import { listRepositoryStrings } from "./repository-strings.ts";
import { collectSensitiveMasks } from "./secret-results.ts";
import { createTrackedPredicate, isDeclaredSecret } from "./sources.ts";

export interface DiagnosticSensitivity {
  /** The source that the diagnostic may quote. */
  readonly subject: string;
  /** The paragraphs of its detail that are literals in the failing file, such as a validation message. */
  readonly safeParagraphs: readonly string[];
}

function listOwnerNodes(owner: Located, diagnostic: Diagnostic): GraphNode[] {
  const { node, declaration } = owner;
  if (declaration.kind === "variable")
    return [...listDeclarationNodes(owner), ...getDependencyGraph(node).listInputNodes(owner, "value")];
  // A language error concerns one argument. A provider's error may quote any argument of the block.
  const syntax =
    "blocks" in declaration.syntax && isLanguageError(diagnostic)
      ? allAttributes(declaration.syntax).find(
          (attribute) => covers(attribute, diagnostic) && attribute.name !== "condition",
        )
      : undefined;
  return syntax ? [{ node, owner: declaration.id, name: syntax.name, syntax }] : listDeclarationNodes(owner);
}

/** Returns the arguments whose values `diagnostic` may quote. */
function listQuotableNodes(root: PlannedRoot, diagnostic: Diagnostic, owners: readonly Located[]): GraphNode[] {
  const { tree } = root;
  // A provider reports a failed import at the imported resource or without a location, and quotes the `id`.
  const imports = getSensitivityAnalysis(root).imports.head;
  const importNodes =
    diagnostic.file === undefined ? imports.allNodes : owners.flatMap((owner) => imports.listNodes(addressOf(owner)));
  const actions = listActions(tree).filter(({ declaration }) => covers(declaration.syntax, diagnostic));
  return [
    ...[...owners, ...actions].flatMap((owner) => listOwnerNodes(owner, diagnostic)),
    ...importNodes,
    ...subtree(tree).flatMap((node) =>
      node.module.otherBlocks
        .filter((block) => covers(block, diagnostic))
        .flatMap((block) => listArgumentNodes(node, block.type, block)),
    ),
  ];
}

/** A failed plan may omit an instance. The masks of the block's other instances, or of the state, then apply. */
function findMaskedResource(root: PlannedRoot, nodes: readonly GraphNode[]): string | undefined {
  const masks = collectSensitiveMasks(root.facts);
  const path = getDependencyGraph(root.tree)
    .findUpstream(nodes, { edges: "value" })
    .find(({ to, reference: { attribute } }) =>
      masks.get(addressOf(to))?.some((mask) => marksAny(attribute === undefined ? mask : memberOf(mask, attribute))),
    );
  return path && addressOf(path.to);
}

function findQuotableSource(root: PlannedRoot, diagnostic: Diagnostic): string | undefined {
  if (/\.tfvars(\.json)?$/.test(diagnostic.file ?? "")) return "a value of that file";
  const { assembled } = root.facts.head;
  if (assembled?.getTrackedStatus?.(diagnostic.file ?? "") === false) return "an untracked file";
  const owners = declarationsAt(root, diagnostic);
  const sensitiveOwner = owners.find((owner) => isDeclaredSecret(owner, root.facts.head));
  if (sensitiveOwner) return addressOf(sensitiveOwner);
  // `root` lacks the files that Terragrunt generates or copies into the module.
  const addedOwners = assembled && owners.length === 0 ? declarationsIn(assembled.tree) : [];
  const nodes = listQuotableNodes(root, diagnostic, [
    ...owners,
    ...addedOwners.filter(({ declaration }) => covers(declaration.syntax, diagnostic)),
  ]);
  const subject = root.withOwnSteps((intact) => {
    // The engine has no value for an unavailable source either.
    for (const source of getSensitivityAnalysis(intact).head.findSources(nodes))
      if (source.kind !== "unavailable") return source.subject;
    return findMaskedResource(root, nodes);
  });
  return subject instanceof OutOfSteps ? "a value that exceeded the evaluation limit" : subject;
}

/** Returns the attributes of the configuration file at `path`, or none if it is untracked. */
function listTrackedAttributes({ tree, facts }: PlannedRoot, path: string | undefined): readonly Attribute[] {
  for (const { module, downloaded } of subtree(tree)) {
    const file = module.files.find(({ source }) => source.path === path);
    if (file) return downloaded || createTrackedPredicate(facts)(file.source.path) ? allAttributes(file.document) : [];
  }
  return [];
}

const isLiteralIn = (attributes: readonly Attribute[], message: string): boolean =>
  attributes.some(({ value }) => literalString(value)?.trim() === message.trim());

/** Returns why `diagnostic` may quote a sensitive value, or `undefined` if it cannot. */
export function findDiagnosticSensitivity(
  root: PlannedRoot,
  diagnostic: Diagnostic,
): DiagnosticSensitivity | undefined {
  const attributes = listTrackedAttributes(root, diagnostic.file);
  const subject = quotesNoValue(diagnostic, attributes, root.facts.head)
    ? undefined
    : findQuotableSource(root, diagnostic);
  if (subject === undefined) return undefined;
  const paragraphs = diagnostic.detail.split(/\n\s*\n/).filter((paragraph) => paragraph.trim() !== "");
  return { subject, safeParagraphs: paragraphs.filter((paragraph) => isLiteralIn(attributes, paragraph)) };
}

/** Returns those `messages` of the failed `check` block `block` that cannot quote a sensitive value. */
export function filterCheckMessages(
  root: PlannedRoot,
  node: ModuleNode,
  block: Block,
  messages: readonly string[],
): string[] {
  const nodes = listArgumentNodes(node, block.type, block);
  const source = root.withOwnSteps((intact) => getSensitivityAnalysis(intact).findSensitiveSource(nodes, "head"));
  // The graph has no declaration for a data source that is scoped to the block.
  const isSafe = source === undefined && !block.blocks.some(({ type }) => type === "data");
  const attributes = listTrackedAttributes(root, block.file.path);
  return messages.filter((message) => isSafe || isLiteralIn(attributes, message));
}

/** Returns true if a finding must not quote `value`, which was computed in the declaration `owner`. */
export function isSensitiveOperand(root: PlannedRoot, owner: Located | undefined, value: Value): boolean {
  if (value.kind === "number" ? Math.abs(value.value) < MIN_SECRET_NUMBER : value.kind !== "string") return false;
  if (value.kind === "string" && listRepositoryStrings(root.facts).includes(value.value)) return false;
  if (!owner) return true;
  // This may run inside a rule's evaluation budget, so it must not call `withOwnSteps`.
  const { head } = getSensitivityAnalysis(root);
  const nodes = listDeclarationNodes(owner);
  const [firstSource] = head.findSources(nodes);
  if (firstSource === undefined) return false;
  // The graph covers the whole declaration. Marks are exact for a key that the marked evaluation also computes.
  const keys = failuresOf(head.evaluation, owner).flatMap(({ lookup }) =>
    lookup?.key && toJson(lookup.key) === toJson(value) ? [lookup.key] : [],
  );
  return keys.length === 0 || keys.some(holdsSecret) || head.dependsOnUntrackedFile(nodes);
}
