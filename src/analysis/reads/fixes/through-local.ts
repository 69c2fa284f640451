import { replaceText } from "../../../edits/text-changes.ts";
import { serializeSyntax } from "../../../hcl/serialize.ts";
import { chainOf } from "../../../modules/references.ts";
import { names } from "../../../report/phrases.ts";
import type { DeferralCause, Dependency } from "../causes.ts";
import { ONLY_AT_CREATION } from "./creation-condition.ts";
import type { DeferralFix } from "./deferral-fix.ts";
import { freeName, localsAbove } from "./new-declarations.ts";

/**
 * Passes a data source's direct references through locals. The engines then defer the read only if a value is unknown.
 *
 * ```hcl
 * locals { main_id = aws_vpc.main.id }
 * data "aws_vpc" "main" { id = local.main_id }   # was aws_vpc.main.id
 * ```
 *
 * @param conditions for each dependency whose creation the read still has to wait for, what is unknown until then
 */
export function throughLocal(
  { owner, dependencies }: DeferralCause,
  conditions: ReadonlyMap<Dependency, string>,
): DeferralFix {
  const { node, declaration } = owner;
  const locals = new Map<string, string>();
  const lines = new Set<string>();
  const changes = dependencies.map((dependency) => {
    const { id, subject, whole, attribute } = dependency.reference;
    // A key such as `count.index` is not valid in a local, so the local then gets the whole resource.
    const isFixed = chainOf(whole).every((step) => step.kind !== "index" || step.key.kind === "literal");
    const moved = isFixed ? whole : subject;
    const wanted = [declaration.name, id.split(".")[1], isFixed && attribute]
      .filter(Boolean)
      .filter((part, at, all) => all.indexOf(part) === at)
      .join("_");
    const name = locals.get(serializeSyntax(moved)) ?? freeName(node.module, "local", wanted, new Set(locals.values()));
    const condition = conditions.get(dependency);
    if (!locals.has(serializeSyntax(moved)))
      lines.add(`${name} = ${condition ? `${condition} ? ${serializeSyntax(moved)} : null` : serializeSyntax(moved)}`);
    locals.set(serializeSyntax(moved), name);
    return replaceText(moved, `local.${name}`);
  });
  const when =
    conditions.size > 0 ? "while the resource is being created or replaced" : "when that value is really unknown";
  return {
    description: `Pass ${names([...locals.keys()])} through a local. The read then waits only ${when}.`,
    changes: [
      localsAbove(declaration.syntax, [...(conditions.size > 0 ? [ONLY_AT_CREATION] : []), ...lines]),
      ...changes,
    ],
  };
}
