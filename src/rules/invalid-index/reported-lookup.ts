import { posix } from "node:path";
import { covers, declarationsAt } from "../../analysis/error-location.ts";
import { failuresOf, type InstanceFailure } from "../../analysis/evaluation-failures.ts";
import { stepOf } from "../../analysis/lookups/syntax.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { isLookupCall } from "../../eval/call.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { templateOf } from "../../eval/template-file.ts";
import { getDottedName } from "../../hcl/queries.ts";
import { lastLineOf, lineOf } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { allAttributes, walk } from "../../hcl/walk.ts";
import type { Located } from "../../modules/tree.ts";
import { storedResultsIn, valuesAfterApply } from "./values-after-apply.ts";

/** Returns true if `node` is `module.name`, with or without instance keys. */
function isModuleCall(node: Expression): boolean {
  if (node.kind === "index") return isModuleCall(node.collection);
  return node.kind === "attribute" && getDottedName(node.object) === "module";
}

/** A lookup that fails, as far as it can be traced. */
export interface BrokenLookup {
  readonly owner: Located | undefined;
  readonly node: Expression;
  /** The line of the engine's error, or of the step that fails. */
  readonly line: number;
  /** The same failure as this evaluator meets it. Empty when the engine's view of the state is what breaks it. */
  readonly failures: readonly InstanceFailure[];
  readonly errors: readonly Diagnostic[];
  /** It fails with what a read gave at the last apply, and the read could not be made again. */
  readonly restsOnStoredResult?: boolean;
  /** It is in a `replace_triggered_by`. */
  readonly isTrigger?: boolean;
}

const INDEX_SUMMARY =
  "Invalid index|Missing map element|Attempt to index null value|Attempt to get attribute from null value";
const IN_TEMPLATE = new RegExp(
  `"templatefile" failed: (.+?):(\\d+),[\\d,-]+: (?:${INDEX_SUMMARY}|Unsupported attribute)`,
);
const LOOKUP_ERRORS = [
  new RegExp(`^(${INDEX_SUMMARY})\n`),
  /^Unsupported attribute\nThis object does not have an attribute named/,
  /^Error in function call\nCall to function "(element|lookup|zipmap|coalescelist|index|one|slice)" failed/,
  new RegExp(`^Error in function call\nCall to function "try" failed[^]*- (${INDEX_SUMMARY})`),
  /^Invalid function argument\nInvalid value for "(inputMap|start_index|end_index)" parameter/,
  /^Invalid function argument\n.*either zero or one elements/,
];

/** The lookups on a line, the one that the column points at first, and else the likeliest. */
function lookupsAt(trees: readonly Expression[], { line, column, summary }: Diagnostic): Expression[] {
  const wantsCall = summary.includes("function");
  const found: Expression[] = [];
  for (const tree of trees) {
    walk(tree, (node) => {
      const isCandidate =
        node.kind === "call"
          ? wantsCall &&
            (isLookupCall(node) || node.name === "try") &&
            lineOf(node) <= (line ?? 0) &&
            (line ?? 0) <= lastLineOf(node)
          : !wantsCall &&
            (node.kind === "index" || node.kind === "attribute") &&
            node.file.lineAt(stepOf(node).start) === line;
      if (isCandidate) found.push(node);
    });
  }
  const distance = (node: Expression): number => {
    if (column === undefined) return Number(node.kind === "attribute");
    const offset = node.file.startOfLine(line ?? 0) + column - 1;
    return node.kind === "call"
      ? offset < node.start || offset > node.end
        ? Infinity
        : offset - node.start
      : Math.abs(offset - stepOf(node).start);
  };
  return found.sort((a, b) => distance(a) - distance(b));
}

function templateAt(root: PlannedRoot, path: string): Expression[] {
  const file = root.facts.head.sources.read(path);
  return [(file && templateOf(file)) ?? []].flat();
}

/** The lookup behind one of the engine's errors. Nothing if the error is of another kind. */
export function reportedLookup(root: PlannedRoot, error: Diagnostic): BrokenLookup | undefined {
  const [, template, templateLine] = IN_TEMPLATE.exec(error.detail) ?? [];
  if (!template && !LOOKUP_ERRORS.some((pattern) => pattern.test(`${error.summary}\n${error.detail}`)))
    return undefined;
  const owners = declarationsAt(root, error);
  const blocks = root.tree.module.otherBlocks.filter((block) => covers(block, error));
  const written = [...owners.slice(0, 1).map(({ declaration }) => declaration.syntax), ...blocks].flatMap((syntax) =>
    "blocks" in syntax ? allAttributes(syntax) : [syntax],
  );
  const file = template && posix.join(root.tree.module.folder, template);
  const place: Diagnostic = file ? { summary: "", detail: "", file, line: Number(templateLine) } : error;
  const candidates = lookupsAt(file ? templateAt(root, file) : written.map(({ value }) => value), place);

  const failuresIn = (evaluation: Evaluation): InstanceFailure[] =>
    owners
      .flatMap((owner) => failuresOf(evaluation, owner))
      .filter(({ node, lookup }) => lookup && covers(node, place));
  const withPlan = failuresIn(root.planned);
  // The engine knows the type of an unknown value, and the plan does not tell it. It has also listed the files.
  const failures =
    withPlan.length > 0 ? withPlan : failuresIn(valuesAfterApply(root, storedResultsIn(root), { listsFiles: true }));
  const isAt = (a: Expression, b: Expression): boolean => a.start === b.start && a.end === b.end;
  const node = candidates.find((each) => failures.some((failure) => isAt(failure.node, each))) ?? candidates[0];
  // A module output that does not exist is a misspelt name, not a lookup.
  if (!node || (node.kind === "attribute" && error.summary === "Unsupported attribute" && isModuleCall(node.object)))
    return undefined;
  return {
    owner: owners[0],
    node,
    line: place.line ?? 1,
    failures: failures.filter((failure) => isAt(failure.node, node)),
    errors: [error],
  };
}
