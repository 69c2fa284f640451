import { changeStep, stepsAlong, wayFrom } from "../../analysis/cause-steps.ts";
import { declarationsAt, firstFileOf } from "../../analysis/error-location.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { deferralOf } from "../../analysis/reads/deferral.ts";
import { readSteps } from "../../analysis/reads/deferral-steps.ts";
import type { Assumption } from "../../analysis/reads/fixes/deferral-fix.ts";
import { fixDeferral, type ProposedDeferralFix } from "../../analysis/reads/fixes/index.ts";
import { type UnknownRepetition, unknownRepetitions } from "../../analysis/reads/unknown-repetitions.ts";
import type { Diagnostic } from "../../engine/diagnostics.ts";
import { blockAddress } from "../../modules/address.ts";
import { addressOf, ownedRange } from "../../modules/tree.ts";
import { redactEngineError } from "../../redaction/engine-errors.ts";
import { type CauseStep, code, fileAndLine, type Place, type Prose, startOf, stepAt } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { Claim, RuleInputs } from "../rule.ts";

/** Where the engine puts an error; for one in a downloaded module, or with no place, the nearest line that the user owns. */
function placeOfError(root: PlannedRoot, error: Diagnostic): Place {
  const { file, line = 1 } = error;
  const inside = root.declarations.find(
    ({ node }) => node.downloaded && node.module.files.some(({ source }) => source.path === file),
  );
  if (inside) return startOf(ownedRange(inside.node, inside.declaration.syntax));
  return { file: file ?? firstFileOf(root.tree.module), line };
}

/** How an unknown value gets to a `count` or `for_each`. */
function explainUnknown(
  root: PlannedRoot,
  { block, argument, sources }: UnknownRepetition,
): ({ cause: CauseStep[]; reason: Prose } & ProposedDeferralFix) | undefined {
  const changes = sources.flatMap((id) => root.plan.changes.get(id) ?? []);
  const change = changes.find(({ action }) => action === "read") ?? changes[0];
  if (!change) return undefined;
  const read = deferralOf(root).reads.get(change.id);
  const cause = read?.causes[0];
  return {
    cause: [
      ...(read ? readSteps(root, read) : changeStep(root, change)),
      ...stepsAlong(wayFrom(new Set([blockAddress(change.address)]), block)),
      stepAt(argument, `${code(argument.name)} of ${code(addressOf(block))} is unknown, which fails the plan.`),
    ],
    reason: ` Its ${code(argument.name)} comes from ${code(change.id)}, which is ${read ? "read" : "known"} only during apply${cause ? ` because of ${fileAndLine(cause.argument)}` : ""}.`,
    ...(read && cause && read.sources.length === 0
      ? fixDeferral(root, cause, [read])
      : {
          fix: {
            description: `Make the ${argument.name === "count" ? "count" : "keys"} from values that do not come from ${code(change.id)}.`,
          },
          assumptions: [],
        }),
  };
}

/** One finding for each place at which the engine reports errors. */
export function describeEngineErrors({
  root,
  unexplained: errors,
  secrets,
  canEvaluate,
}: Extract<RuleInputs["errors"], { root: unknown }>): Claim<readonly Assumption[]>[] {
  const unknowns = canEvaluate ? unknownRepetitions(root) : [];
  return [...groupBy(errors, ({ file, line, summary }) => (file ? `${file} ${line ?? 0}` : summary)).values()].map(
    (explains) => {
      const [error] = explains;
      const { summary, detail } = redactEngineError(error, root, secrets);
      const place = placeOfError(root, error);
      const unknown = unknowns.find((each) => each.error === error);
      const explained = unknown && explainUnknown(root, unknown);
      const inner =
        error.file !== undefined && error.file !== place.file
          ? [{ file: error.file, line: error.line ?? 1, message: "The engine fails here." }]
          : [];
      const owner = declarationsAt(root, error)[0]?.declaration.id;
      return {
        explains,
        fixDetails: explained?.assumptions,
        draft: {
          severity: "error",
          ...place,
          title: "fails the plan",
          message: `The engine stops with ${code(summary)}${owner ? ` in ${code(owner)}` : ""}.${explained?.reason ?? ""}`,
          ...(detail !== "" && { detail }),
          subject: `${owner ?? ""} ${summary}`.trim(),
          cause: explained?.cause ?? inner,
          impact: [],
          ...(explained && { fix: explained.fix }),
          failsPlan: true,
        },
      };
    },
  );
}
