import { callsOf, type ModuleNode, ownedRange, subtree } from "../../modules/tree.ts";
import { type Prose, startOf } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { counted, names } from "../../report/phrases.ts";
import { UNTRIED_REASONS, type UntriedPlace, type UntriedReason } from "../../report/report.ts";

const WORDING: Readonly<Record<UntriedReason, readonly [noun: string, why: Prose]>> = {
  "module-not-installed": [
    "module call",
    "the module is not installed from that source and in that version. Run `terraform get` first, or use `--fetch-modules`",
  ],
  "unknown-instances": ["lookup", "only a plan can tell the `count` or `for_each` of the block"],
  "unknown-value": ["lookup", "only a plan can tell the value, or a condition around it"],
  "not-reached": [
    "lookup",
    "none of the inputs that were tried gets there. A type for the variable, or an example that sets it, can show the way",
  ],
};

export const callsNotInstalled = (tree: ModuleNode): UntriedPlace[] =>
  subtree(tree).flatMap((node) =>
    callsOf(node.module)
      .filter(({ name }) => !node.children.has(name))
      .map(({ syntax }) => ({ ...startOf(ownedRange(node, syntax)), reason: "module-not-installed" as const })),
  );

/** A line with several lookups is one place. */
export const distinctPlaces = (places: readonly UntriedPlace[]): UntriedPlace[] =>
  [...groupBy(places, ({ file, line }) => `${file}:${line}`).values()].map(([first]) => first);

/** One sentence for each reason. */
export const notesOnUntried = (untried: readonly UntriedPlace[]): Prose[] =>
  UNTRIED_REASONS.flatMap((reason) => {
    const places = untried.filter((place) => place.reason === reason).map(({ file, line }) => `${file}:${line}`);
    const [noun, why] = WORDING[reason];
    return places.length > 0
      ? [`Not looked into: ${counted(places.length, noun)}, at ${names(places)}, as ${why}.`]
      : [];
  });
