// The sources of sensitive values. Every decision in this directory starts from the functions in this file.
import { holdsSecret } from "../../eval/value.ts";
import type { Attribute, Block, Call, Expression } from "../../hcl/syntax.ts";
import { allAttributes, asBody, literalString, walk } from "../../hcl/walk.ts";
import { type GraphNode, listBindingNodes, listReferences } from "../../modules/graph-nodes.ts";
import type { Resource } from "../../modules/module.ts";
import { isRootVariable, type Located } from "../../modules/tree.ts";
import { isContentAttribute } from "../../providers/content-attributes.ts";
import { FILE_READS, FOREIGN_READS, PROGRAM_READS } from "../../providers/index.ts";
import type { RootSource, RootSources } from "../../roots/root-source.ts";
import { maskCredentials } from "./credentials.ts";
import { isCredentialName } from "./secret-names.ts";
import { isSecretByType } from "./secret-types.ts";

export type SourceKind =
  /** Sensitive by the configuration, the plan or the resource type, or an input from outside the repository. */
  | "secret"
  /** A file that git does not track, or whose path cannot be evaluated. */
  | "untracked-file"
  /** A data source result that carries no sensitive marks: a program's output, remote state, or stored content. */
  | "unmarked-result"
  /** Committed under a credential's name. */
  | "credential-name"
  /** A module that is not installed, a required variable without a value, or an undeclared reference. */
  | "unavailable";

export interface SensitiveSource {
  readonly kind: SourceKind;
  /** The address of the declaration, or a description of the file. It never contains a value. */
  readonly subject: string;
}

/** Returns every expression in `syntax`, parents first. */
export function listExpressions(syntax: Attribute | Block): Expression[] {
  const expressions: Expression[] = [];
  for (const { value } of allAttributes(asBody(syntax))) walk(value, (expression) => expressions.push(expression));
  return expressions;
}

export const getFunctionName = ({ name }: Call): string => name.replace(/^core::/, "");

export const isSensitiveCall = (expression: Expression): expression is Call =>
  expression.kind === "call" && getFunctionName(expression) === "sensitive";

export const hasSensitiveCall = (syntax: Attribute | Block): boolean => listExpressions(syntax).some(isSensitiveCall);

/** Returns true if `expression` returns the content of a file, or a hash of it. */
export const isFileCall = (expression: Expression): expression is Call =>
  expression.kind === "call" && /^(templatefile|file(?!set$|exists$))/.test(getFunctionName(expression));

/** Returns true if the string `content` has a credential in a structure such as JSON, YAML, a script or a URL. */
export const containsCredential = (content: string): boolean => maskCredentials(undefined, content).after !== content;

/** Returns true if `syntax` assigns to a credential's name: as an argument, as an object key, or inside a string. */
export function hasCredentialAssignment(syntax: Attribute | Block): boolean {
  const isCredential = (expression: Expression): boolean => {
    if (expression.kind === "object")
      return expression.items.some(({ key }) => isCredentialName(literalString(key) ?? ""));
    const segments = expression.kind === "template" ? expression.parts : expression.kind === "literal" && [expression];
    return segments !== false && containsCredential(segments.map((segment) => literalString(segment) ?? "x").join(""));
  };
  return (
    allAttributes(asBody(syntax)).some(({ name }) => isCredentialName(name)) ||
    listExpressions(syntax).some(isCredential)
  );
}

/**
 * Returns a predicate that is true if a path is tracked, belongs to a downloaded module, or is deleted in the head.
 *
 * @param source the revision whose `getTrackedStatus` takes precedence
 */
export function createTrackedPredicate(
  { repository, head }: Pick<RootSources, "repository" | "head">,
  source = head,
): (path: string) => boolean {
  const changedPaths = new Set(repository?.changed);
  return (path) =>
    source.getTrackedStatus?.(path) ??
    (!repository ||
      repository.isTracked(path) ||
      /(^|\/)\.terraform\/modules\//.test(path) ||
      (changedPaths.has(path) && !head.sources.read(path)));
}

/** Returns the ids that `argument` references and that its module does not declare. */
export function listUndeclaredReferences(argument: GraphNode): string[] {
  const { node, syntax, references = listReferences(syntax) } = argument;
  // An attribute inside a `dynamic` block references the iterator as if it were a resource.
  const isIterator = (id: string): boolean =>
    /^(?!var\.|local\.|module\.)[\w-]+\.(key|value)$/.test(id) && listBindingNodes(argument).length > 0;
  return references
    .map(({ id }) => id)
    .filter((id) => !node.module.declarations.has(id) && !id.startsWith("action.") && !isIterator(id));
}

/** Returns true if `located` is declared sensitive, or is a root variable whose value comes from outside. */
export function isDeclaredSecret(located: Located, { inputs }: RootSource): boolean {
  const { declaration } = located;
  if ("sensitive" in declaration && declaration.sensitive) return true;
  const input = isRootVariable(located) ? inputs.get(declaration.name) : undefined;
  return input !== undefined && holdsSecret(input);
}

/** Returns true if the whole result of `resource` comes from a program, another root module or a local file. */
export const hasUnmarkedResult = ({ mode, type }: Resource): boolean =>
  mode === "ephemeral" ||
  (mode === "data" && (PROGRAM_READS.test(type) || FOREIGN_READS.has(type) || FILE_READS.has(type)));

/** Classifies `attribute` of `resource`, or its whole result, by provider metadata. Returns `undefined` if it is safe. */
export function classifyAttribute(resource: Resource, attribute: string | undefined): SourceKind | undefined {
  const { mode, type, arguments: body } = resource;
  if (mode === "ephemeral" || isSecretByType(resource, attribute)) return "secret";
  if (FOREIGN_READS.has(type) && attribute === "nonsensitive_values") return undefined;
  if (hasUnmarkedResult(resource)) return "unmarked-result";
  const isResult =
    mode === "data" && attribute !== undefined && !body.attributes.some(({ name }) => name === attribute);
  return isResult && isContentAttribute(type, attribute) ? "unmarked-result" : undefined;
}

/** Classifies a reference to `located` that selects `attribute`. Returns `undefined` if it is no source by itself. */
export function classifyDeclaration(
  located: Located,
  attribute: string | undefined,
  source: RootSource,
): SourceKind | undefined {
  const { node, declaration } = located;
  if (declaration.kind === "module") return node.children.has(declaration.name) ? undefined : "unavailable";
  if (declaration.kind === "resource")
    return isCredentialName(attribute ?? "") ? "secret" : classifyAttribute(declaration, attribute);
  if (isDeclaredSecret(located, source)) return "secret";
  // The run that wrote the state may have assigned a secret to it.
  if (isRootVariable(located) && !source.inputs.has(declaration.name) && !located.declaration.default)
    return "unavailable";
  return isCredentialName(declaration.name) ? "credential-name" : undefined;
}
