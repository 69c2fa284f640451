import { hasExpression } from "../hcl/queries.ts";
import type { Attribute, Block, Body, Expression } from "../hcl/syntax.ts";
import { argumentName, argumentsWritten, asBody, attributeOf, childrenOf } from "../hcl/walk.ts";
import { type BodyReference, iteratorOf, referencesInBody } from "./references.ts";
import type { Located, ModuleNode } from "./tree.ts";

/** A node of the `DependencyGraph`: an attribute or a nested block, at any depth, in one module of a tree. */
export interface GraphNode {
  readonly node: ModuleNode;
  /** The id of the declaration or action that contains it. For any other block, such as `import`, a free label. */
  readonly owner: string;
  /** The argument's name, or `VAR_FILE_ASSIGNMENT`. */
  readonly name: string;
  readonly syntax: Attribute | Block;
  /** If set, a search that starts at this node follows only these of its references. */
  readonly references?: readonly BodyReference[];
}

/** The `name` of a node that is an assignment in a var file. No argument can have this name. */
export const VAR_FILE_ASSIGNMENT = "=";

/** Returns a node for each argument of `body`, or only for those called `name`. */
export const listArgumentNodes = (node: ModuleNode, owner: string, body: Body, name?: string): GraphNode[] =>
  argumentsWritten(body, name).map((syntax) => ({ node, owner, name: argumentName(syntax), syntax }));

/** Returns the nodes of the arguments called `names`, in that order, or of all arguments if `names` is omitted. */
export function listDeclarationNodes({ node, declaration }: Located, names?: readonly string[]): GraphNode[] {
  const { id, syntax } = declaration;
  const body = "blocks" in syntax ? syntax : asBody(syntax);
  return names ? names.flatMap((name) => listArgumentNodes(node, id, body, name)) : listArgumentNodes(node, id, body);
}

/** Returns the nodes that determine the instances of `block`: `count`, `for_each`, or a `lifecycle` with `enabled`. */
export const listRepetitionNodes = (block: Located): GraphNode[] =>
  block.declaration.kind === "local"
    ? []
    : listDeclarationNodes(block, ["count", "for_each", "lifecycle"]).filter(
        ({ name, syntax }) => name !== "lifecycle" || ("blocks" in syntax && attributeOf(syntax, "enabled")),
      );

/** Returns the nodes that the engine evaluates before anything in the module that `call` calls. */
export const listExpansionNodes = (call: Located): GraphNode[] => [
  ...listRepetitionNodes(call),
  ...listDeclarationNodes(call, ["depends_on"]),
];

/** Returns start nodes from which a search follows exactly `references`, which are written in the module `node`. */
export const createReferenceNodes = (node: ModuleNode, references: readonly BodyReference[]): GraphNode[] =>
  references.map((reference) => {
    const { argument } = reference;
    return { node, owner: "", name: argument.name, syntax: argument, references: [reference] };
  });

/** Wraps `expression` in an attribute without a name. */
export function toAttribute(expression: Expression): Attribute {
  const { file, start, end } = expression;
  return { file, start, end, name: "", value: expression };
}

/** Returns start nodes for the references to declarations in `expression`, which is written in the module `node`. */
export const createExpressionNodes = (node: ModuleNode, expression: Expression): GraphNode[] =>
  createReferenceNodes(node, listReferences(toAttribute(expression)));

export const omitDependsOn = (nodes: readonly GraphNode[]): GraphNode[] =>
  nodes.filter(({ name }) => name !== "depends_on");

const referenceCache = new WeakMap<Attribute | Block, readonly BodyReference[]>();

/** Returns the references to declarations in `syntax`, in source order, attributes before nested blocks. */
export function listReferences(syntax: Attribute | Block): readonly BodyReference[] {
  let references = referenceCache.get(syntax);
  if (!references) referenceCache.set(syntax, (references = referencesInBody(asBody(syntax))));
  return references;
}

/** A use of a name that no `for` expression or `dynamic` block inside the argument binds: `var`, `each`, an iterator. */
export interface FreeName {
  readonly name: string;
  /** The attribute that is selected directly from the name, as in `self.id` or `each["key"]`. */
  readonly attribute: string | undefined;
  /** The name with that selection. */
  readonly expression: Expression;
  /** The innermost attribute that contains the use. */
  readonly argument: Attribute;
}

function collectFreeNames(syntax: Attribute | Block, boundNames: readonly string[], freeNames: FreeName[]): void {
  if ("blocks" in syntax) {
    const innerNames = syntax.type === "dynamic" ? [...boundNames, iteratorOf(syntax)] : boundNames;
    for (const child of argumentsWritten(syntax))
      collectFreeNames(child, "name" in child && child.name === "for_each" ? boundNames : innerNames, freeNames);
    return;
  }
  const visit = (expression: Expression, parent: Expression | undefined, bound: readonly string[]): void => {
    if (expression.kind === "name" && !bound.includes(expression.name)) {
      const key = parent?.kind === "index" && parent.key.kind === "literal" ? String(parent.key.value) : undefined;
      const attribute = parent?.kind === "attribute" ? parent.name : key;
      const selection = parent && attribute !== undefined ? parent : expression;
      freeNames.push({ name: expression.name, attribute, expression: selection, argument: syntax });
    }
    const loop = expression.kind === "for" ? expression : undefined;
    const inner = loop ? [...bound, loop.valueName, loop.keyName ?? loop.valueName] : bound;
    for (const child of childrenOf(expression)) visit(child, expression, child === loop?.collection ? bound : inner);
  };
  visit(syntax.value, undefined, boundNames);
}

const freeNameCache = new WeakMap<Attribute | Block, readonly FreeName[]>();

/** Returns every use of a free name in `syntax`. */
export function listFreeNames(syntax: Attribute | Block): readonly FreeName[] {
  const cached = freeNameCache.get(syntax);
  if (cached) return cached;
  const freeNames: FreeName[] = [];
  collectFreeNames(syntax, [], freeNames);
  freeNameCache.set(syntax, freeNames);
  return freeNames;
}

/** Returns true if `syntax` references `each` or `count`. */
export const hasRepetitionReference = (syntax: Attribute | Block): boolean =>
  listFreeNames(syntax).some(({ name }) => name === "each" || name === "count");

/** Returns the blocks that enclose `syntax`, from `block` inwards, or `undefined` if `block` does not contain it. */
function findEnclosingBlocks(block: Block, syntax: Attribute | Block): Block[] | undefined {
  if ("blocks" in syntax ? block.blocks.includes(syntax) : block.attributes.includes(syntax)) return [block];
  for (const child of block.blocks) {
    const enclosing = findEnclosingBlocks(child, syntax);
    if (enclosing) return [block, ...enclosing];
  }
  return undefined;
}

/** Returns the `count` and `for_each` nodes that bind the `count`, `each` and iterator references of `argument`. */
export function listBindingNodes({ node, owner, syntax }: GraphNode): GraphNode[] {
  const { declarations, actions, otherBlocks } = node.module;
  const declaration = declarations.get(owner) ?? actions.get(owner);
  if (declaration && !("arguments" in declaration)) return [];
  const freeNames = listFreeNames(syntax);
  if (freeNames.length === 0) return [];
  const block = declaration?.syntax ?? otherBlocks.find((candidate) => findEnclosingBlocks(candidate, syntax));
  if (!block) return [];
  const dynamicBlocks = (findEnclosingBlocks(block, syntax) ?? []).filter(
    (enclosing) => enclosing.type === "dynamic" && freeNames.some(({ name }) => name === iteratorOf(enclosing)),
  );
  const iterations = dynamicBlocks.flatMap((dynamicBlock) => listArgumentNodes(node, owner, dynamicBlock, "for_each"));
  if (!hasRepetitionReference(syntax)) return iterations;
  const repetitions = declaration
    ? listRepetitionNodes({ node, declaration })
    : listArgumentNodes(node, owner, block, "for_each");
  return [...repetitions, ...iterations];
}

/** Returns true if `graphNode` calls a function that reads or lists files. */
export const readsFiles = ({ syntax }: GraphNode): boolean =>
  hasExpression(syntax, (node) => node.kind === "call" && /^(core::)?(file|templatefile)/.test(node.name));
