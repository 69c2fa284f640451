import {
  appendArgument,
  insertBefore,
  removeLines,
  replaceText,
  type TextChange,
} from "../../../edits/text-changes.ts";
import { findFirstToken } from "../../../hcl/layout.ts";
import { serializeSyntax } from "../../../hcl/serialize.ts";
import { lastLineOf, lineOf } from "../../../hcl/source.ts";
import type { Resource } from "../../../modules/module.ts";
import { code } from "../../../report/finding.ts";
import { names } from "../../../report/phrases.ts";
import type { DeferralCause, Dependency } from "../causes.ts";
import type { DeferralFix } from "./deferral-fix.ts";

export const entryOf = ({ reference }: Dependency): string => serializeSyntax(reference.whole);

function removeEntries({ argument, dependencies }: DeferralCause, dropped: readonly Dependency[]): TextChange[] {
  const kept = dependencies.filter((dependency) => !dropped.includes(dependency));
  if (kept.length === 0) return [removeLines(argument)];
  if (lineOf(argument.value) === lastLineOf(argument.value))
    return [replaceText(argument.value, `[${kept.map(entryOf).join(", ")}]`)];
  return dropped.flatMap(({ reference: { whole } }) => {
    const next = findFirstToken({ ...whole, start: whole.end, end: argument.end });
    if (whole.file.text[next] !== ",") return [removeLines(whole)];
    const comma = { ...whole, start: next, end: next + 1 };
    return next === whole.end
      ? [removeLines({ ...whole, end: comma.end })]
      : [replaceText(whole, ""), replaceText(comma, "")];
  });
}

/** Takes some entries out of a `depends_on`, or the whole argument if that is all of them. */
export const removeDependencies = (cause: DeferralCause, dropped: readonly Dependency[]): DeferralFix => ({
  description:
    dropped.length === cause.dependencies.length
      ? `Remove the \`depends_on\` of ${code(cause.owner.declaration.id)}.`
      : `Take ${names(dropped.map(entryOf))} out of the \`depends_on\`.`,
  changes: removeEntries(cause, dropped),
});

/**
 * The dependencies that have a pending change. If none has, the engine defers reads for any dependency, so all count.
 */
export function activeDependencies({ dependencies }: DeferralCause): readonly Dependency[] {
  const active = dependencies.filter(({ changes }) => changes.length > 0);
  return active.length > 0 ? active : dependencies;
}

export function addDependency(block: Resource, entry: string): TextChange {
  const list = block.dependsOn?.value;
  if (!list) return appendArgument(block.syntax, `depends_on = [${entry}]`);
  const first = list.kind === "tuple" ? list.items[0] : undefined;
  if (!first) return replaceText(list, `[${entry}]`);
  return lineOf(first) > lineOf(list)
    ? insertBefore(first, `    ${entry},\n`)
    : replaceText({ ...first, end: first.start }, `${entry}, `);
}
