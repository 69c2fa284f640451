// Strings that are committed to the repository, so that showing them reveals nothing.
import { stringsIn, toJson } from "../../eval/json.ts";
import { holdsSecret } from "../../eval/value.ts";
import type { Block, Body } from "../../hcl/syntax.ts";
import { allAttributes, argumentName, argumentsWritten, attributeOf, blocksOf, literalString } from "../../hcl/walk.ts";
import { subtree } from "../../modules/tree.ts";
import type { RootSource, RootSources } from "../../roots/root-source.ts";
import { isPlainName } from "./identifiers.ts";
import { listObjectKeys } from "./leaves.ts";
import { isCredentialName } from "./secret-names.ts";
import { createTrackedPredicate, isSensitiveCall, listExpressions } from "./sources.ts";

const listRevisions = ({ head, base }: RootSources): RootSource[] => (base ? [head, base] : [head]);

function listTrackedDocuments(rootSources: RootSources): Body[] {
  const isTracked = createTrackedPredicate(rootSources);
  const documents = listRevisions(rootSources)
    .flatMap(({ tree }) => subtree(tree))
    .flatMap(({ module, downloaded }) => module.files.filter(({ source }) => downloaded || isTracked(source.path)))
    .map(({ document }) => document);
  return [...new Set(documents)];
}

function isSensitiveBlock(block: Block): boolean {
  const flag = attributeOf(block, "sensitive")?.value;
  return (flag?.kind === "literal" && flag.value === true) || isCredentialName(block.labels[0] ?? "");
}

/** Returns the literals in `document` that are sensitive or have a credential's name, except for plain names. */
function listCredentialLiterals(document: Body): string[] {
  const attributes = allAttributes(document);
  const expressions = attributes.flatMap(listExpressions);
  const items = expressions.flatMap((expression) => (expression.kind === "object" ? expression.items : []));
  const values = [
    ...attributes.filter(({ name }) => isCredentialName(name)),
    ...items.filter(({ key }) => isCredentialName(literalString(key) ?? "")),
    ...blocksOf(document, "variable")
      .filter(isSensitiveBlock)
      .flatMap((block) => attributeOf(block, "default") ?? []),
    ...blocksOf(document, "output")
      .filter(isSensitiveBlock)
      .flatMap((block) => attributeOf(block, "value") ?? []),
  ].map(({ value }) => value);
  const markedValues = expressions.filter(isSensitiveCall).flatMap(({ args }) => args);
  return [...values, ...markedValues]
    .flatMap((value) => literalString(value) ?? [])
    .filter((literal) => !isPlainName(literal));
}

/** Returns the string literals and map keys in the tracked configuration and var files of the head and the base. */
export function listRepositoryStrings(rootSources: RootSources): string[] {
  const inputs = listRevisions(rootSources)
    .flatMap(({ inputs }) => [...inputs.values()])
    .filter((value) => !holdsSecret(value))
    .map((value) => toJson(value));
  const documents = listTrackedDocuments(rootSources);
  const credentials = new Set(documents.flatMap(listCredentialLiterals));
  const expressions = documents.flatMap(allAttributes).flatMap(listExpressions);
  const literals = expressions
    .flatMap((expression) => literalString(expression) ?? [])
    .filter((literal) => !credentials.has(literal));
  return [...new Set([...stringsIn(inputs), ...listObjectKeys(inputs, true), ...literals])];
}

const listArgumentNames = (body: Body): string[] => [
  ...argumentsWritten(body).map(argumentName),
  ...body.blocks.flatMap(listArgumentNames),
];

/** Returns the names of the arguments and nested blocks in the tracked configuration of the head and the base. */
export const listRepositoryNames = (rootSources: RootSources): string[] =>
  listTrackedDocuments(rootSources).flatMap(listArgumentNames);
