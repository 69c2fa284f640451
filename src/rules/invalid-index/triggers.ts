// A `replace_triggered_by` that names an instance which is not there. The plan that destroys the instance still passes.
// Every later one fails, with an error that names no file.
import { instanceFailuresIn } from "../../analysis/evaluation-failures.ts";
import { triggersOf } from "../../analysis/lifecycle.ts";
import { collectionOf, stepOf } from "../../analysis/lookups/syntax.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { getDottedName } from "../../hcl/queries.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { lineOf } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { groupBy } from "../../report/group.ts";
import type { BrokenLookup } from "./reported-lookup.ts";

const isAbout = ({ summary }: Diagnostic, lookup: Expression): boolean =>
  summary.startsWith(`no change found for ${serializeSyntax(collectionOf(lookup))}[`);

export function failingTriggers(root: PlannedRoot): BrokenLookup[] {
  return root.resources("managed").flatMap((owner) => {
    const triggers = triggersOf(owner.declaration)?.value;
    const failures = triggers ? instanceFailuresIn(root.planned, owner, triggers) : [];
    const ofInstances = failures.filter(
      ({ node, lookup }) => lookup && owner.node.module.declarations.has(getDottedName(collectionOf(node))),
    );
    return [...groupBy(ofInstances, ({ node }) => node)].flatMap(([node, ofNode]) => {
      const errors = root.facts.errors.filter((error) => isAbout(error, node));
      const broken = { owner, node, line: lineOf(stepOf(node)), failures: ofNode, errors, isTrigger: true };
      return root.plan.errored && errors.length === 0 ? [] : [broken];
    });
  });
}
