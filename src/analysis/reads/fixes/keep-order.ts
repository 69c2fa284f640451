import { appendArgument, replaceText, type TextChange } from "../../../edits/text-changes.ts";
import { referencesOf } from "../../../modules/declaration-references.ts";
import { type Declaration, isManaged, type Resource } from "../../../modules/module.ts";
import { declarationsIn, type ModuleNode } from "../../../modules/tree.ts";
import { code } from "../../../report/finding.ts";
import type { DeferralCause } from "../causes.ts";
import type { DeferralFix } from "./deferral-fix.ts";
import { addDependency } from "./depends-on.ts";
import { addVariable, freeName } from "./new-declarations.ts";

// An edit with more changes than this would be too long to show in a finding.
const MOST_CHANGES = 12;

/**
 * The text changes that add the variable `name` to a module, and make the module's resources and the reads in
 * `stillDeferred` depend on the variable. Undefined if the module, or a module that it calls, cannot be edited.
 */
function addDependenciesWithin(
  node: ModuleNode,
  name: string,
  stillDeferred: ReadonlySet<Declaration>,
): TextChange[] | undefined {
  const declarations = [...node.module.declarations.values()];
  const needsDependency = (declaration: Declaration): boolean =>
    isManaged(declaration) || stillDeferred.has(declaration);
  if (node.downloaded || node.module.errors.length > 0) return undefined;
  const changes: TextChange[] = [];
  for (const declaration of declarations) {
    // A resource that refers to another resource of the same module inherits the dependency from that resource.
    const inheritsDependency =
      isManaged(declaration) &&
      referencesOf(declaration).some(({ id }) => id !== declaration.id && isManaged(node.module.declarations.get(id)));
    if (declaration.kind === "resource" && needsDependency(declaration) && !inheritsDependency)
      changes.push(addDependency(declaration, `var.${name}`));
    if (declaration.kind !== "module") continue;
    const child = node.children.get(declaration.name);
    if (child && !declarationsIn(child).some((each) => needsDependency(each.declaration))) continue;
    const inner = child && freeName(child.module, "var", "wait_for");
    const below = child && inner && addDependenciesWithin(child, inner, stillDeferred);
    if (!below) return undefined;
    changes.push(appendArgument(declaration.syntax, `${inner} = var.${name}`), ...below);
  }
  const variable = addVariable(node.module, name, [
    'description = "What the resources of this module are applied after."',
    "type        = any",
    "default     = null",
  ]);
  return variable && [variable, ...changes];
}

/**
 * Turns a module call's `depends_on` into a variable on which the module's resources depend. The resources keep their
 * order, and only the data sources in `stillDeferred` keep the dependency.
 *
 * ```hcl
 * module "app" { wait_for = [aws_vpc.main] }                      # was depends_on
 * resource "aws_instance" "web" { depends_on = [var.wait_for] }   # inside the module
 * ```
 */
export function keepOrder(
  { owner, argument }: DeferralCause,
  stillDeferred: readonly Resource[],
): DeferralFix | undefined {
  const child = owner.node.children.get(owner.declaration.name);
  if (!child || !declarationsIn(child).some(({ declaration }) => isManaged(declaration))) return undefined;
  const name = freeName(child.module, "var", "wait_for");
  const inside = addDependenciesWithin(child, name, new Set(stillDeferred));
  if (!inside || inside.length > MOST_CHANGES) return undefined;
  return {
    description: `Pass the dependency to ${code(owner.declaration.id)} as a variable on which its resources depend. They keep their order, and its data sources no longer wait.`,
    changes: [replaceText({ ...argument, end: argument.start + argument.name.length }, name), ...inside],
  };
}
