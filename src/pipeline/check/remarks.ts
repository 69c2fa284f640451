import { declarationsAt } from "../../analysis/error-location.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { filterCheckMessages } from "../../analysis/sensitivity/diagnostics.ts";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import type { Block } from "../../hcl/syntax.ts";
import { parseModulePath } from "../../modules/address.ts";
import { type ModuleNode, nodeAt, ownedRange } from "../../modules/tree.ts";
import { redactEngineError } from "../../redaction/engine-errors.ts";
import type { Secrets } from "../../redaction/secrets.ts";
import { code, startOf } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { EngineRemark } from "../../report/resource-change.ts";

const MAX_WARNINGS = 100;

/** The plan has a failed check too, and with its address. */
const OF_A_CHECK = /^Check block assertion failed/;

function checkBlockOf({ tree }: PlannedRoot, address: string): { node: ModuleNode; block: Block } | undefined {
  const node = nodeAt(tree, parseModulePath(address));
  const block = node?.module.otherBlocks.find(
    ({ type, labels }) => type === "check" && address.endsWith(`check.${labels[0] ?? ""}`),
  );
  return node && block && { node, block };
}

/** A message that may quote a secret is shown only if the source spells it out. */
export const failedChecksOf = (root: PlannedRoot): EngineRemark[] =>
  root.plan.failedChecks.map(({ address, messages }) => {
    const found = checkBlockOf(root, address);
    const shown = found ? filterCheckMessages(root, found.node, found.block, messages) : [];
    return {
      summary: `${code(address)} fails`,
      detail: shown.join("\n") || undefined,
      ...(found && startOf(ownedRange(found.node, found.block))),
    };
  });

/** The engine repeats a warning for each instance of a block. */
export function warningsOf(root: PlannedRoot, warnings: readonly Diagnostic[], secrets: Secrets): EngineRemark[] {
  const byPlace = groupBy(warnings, ({ summary, file, line }) => [summary, file, line].join("\0"));
  const distinct = [...byPlace.values()].map(([first]) => first).filter(({ summary }) => !OF_A_CHECK.test(summary));
  return distinct.slice(0, MAX_WARNINGS).map((warning) => {
    const { summary, detail, file, line } = redactEngineError(warning, root, secrets);
    const inSource = declarationsAt(root, warning)[0];
    const place = inSource?.node.downloaded
      ? startOf(ownedRange(inSource.node, inSource.declaration.syntax))
      : { file, line };
    return { summary: summary.replaceAll("`", "'"), detail: detail || undefined, ...place };
  });
}
