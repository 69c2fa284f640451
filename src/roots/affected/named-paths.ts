import { callsFunction } from "../../hcl/queries.ts";
import type { Attribute } from "../../hcl/syntax.ts";
import { allAttributes, attributeOf } from "../../hcl/walk.ts";
import type { Declaration } from "../../modules/module.ts";
import type { Sources } from "../../modules/sources.ts";
import { type ModuleNode, subtree } from "../../modules/tree.ts";
import { PathMentions } from "./path-mentions.ts";
import { anchored, type NamedPath } from "./path-pattern.ts";
import {
  binding,
  possibleTexts,
  remembering,
  type Texts,
  type TextScope,
  union,
  UNKNOWN_TEXTS,
} from "./possible-texts.ts";

/** The texts that var files and settings give to a root variable. */
export type GivenTexts = (variable: string) => Texts;

/** What names can stand for in each module of a tree. */
export function textScopesOf(
  root: ModuleNode,
  given: GivenTexts,
): (node: ModuleNode, forEach?: Attribute) => TextScope {
  const remember = remembering();

  const textsOf = (node: ModuleNode, declaration: Declaration): Texts => {
    if (declaration.kind === "local" || declaration.kind === "output") {
      return declaration.value ? possibleTexts(declaration.value, scopeOf(node)) : UNKNOWN_TEXTS;
    }
    if (declaration.kind !== "variable") return UNKNOWN_TEXTS;
    const fallback = declaration.default ? possibleTexts(declaration.default, scopeOf(node)) : [];
    if (!node.parent) return union([fallback, given(declaration.name), UNKNOWN_TEXTS]);
    const { node: caller, call } = node.parent;
    const passed = attributeOf(call.arguments, declaration.name)?.value;
    const texts = passed ? possibleTexts(passed, scopeOf(caller, call.forEach)) : [];
    // The type can fill in more, through the defaults of `optional()`.
    const fillsIn = declaration.type !== undefined && callsFunction(declaration.type, "optional");
    return union([texts, passed?.kind === "literal" && texts.length > 0 ? [] : fallback, fillsIn ? UNKNOWN_TEXTS : []]);
  };

  const declared = (node: ModuleNode | undefined, id: string): Texts | undefined => {
    const declaration = node?.module.declarations.get(id);
    return node && declaration && remember(node.prefix + id, () => textsOf(node, declaration));
  };

  const scopeOf = (node: ModuleNode, forEach?: Attribute): TextScope => {
    const scope: TextScope = {
      lookUp([kind = "", name = "", output = ""]) {
        if (kind === "path") return [anchored((name === "module" ? node : root).module.folder)];
        if (kind === "module") return declared(node.children.get(name), `output.${output}`);
        return declared(node, `${kind}.${name}`);
      },
    };
    if (!forEach) return scope;
    let items: Texts | undefined;
    return binding(scope, "each", () => (items ??= possibleTexts(forEach.value, scope)));
  };
  return scopeOf;
}

/**
 * The paths that a root and its local modules name under any inputs: by the file functions, as an archive's folder,
 * as a program, or in any other argument.
 */
export function pathsNamedBy(tree: ModuleNode, sources: Sources, given: GivenTexts): NamedPath[] {
  const mentions = new PathMentions(sources, tree.module.folder);
  const scopeOf = textScopesOf(tree, given);
  for (const node of subtree(tree).filter(({ downloaded }) => !downloaded)) {
    for (const declaration of node.module.declarations.values()) {
      const { syntax } = declaration;
      const scope = scopeOf(node, "forEach" in declaration ? declaration.forEach : undefined);
      const callsOut = declaration.kind === "module" && node.children.get(declaration.name)?.downloaded !== false;
      if (declaration.kind === "resource") mentions.addBody(declaration.syntax, scope);
      else if (callsOut) mentions.addBody(declaration.arguments, scope);
      if (declaration.kind === "resource") continue;
      for (const { value } of "blocks" in syntax ? allAttributes(syntax) : [syntax]) mentions.addCalls(value, scope);
    }
    for (const block of node.module.otherBlocks) if (block.type !== "terraform") mentions.addBody(block, scopeOf(node));
  }
  return mentions.found;
}
