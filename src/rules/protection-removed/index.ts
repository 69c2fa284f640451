import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import { blockAddress } from "../../modules/address.ts";
import type { Impact, Prose } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { names } from "../../report/phrases.ts";
import type { OriginKind } from "../../report/resource-change.ts";
import type { DraftFinding, Rule } from "../rule.ts";
import { buildDeletedRootFinding } from "./deleted-root.ts";
import type { LostSafeguard } from "./lost-safeguard.ts";
import { listPlannedLosses } from "./planned-safeguards.ts";
import { findPreventDestroyLoss } from "./prevent-destroy.ts";
import { buildUnprotectedMoveFinding } from "./unprotected-move.ts";

const RESTORE_SETTING = "To keep the safeguard, set it in the source.";

const ORIGIN_MESSAGES: Readonly<Record<OriginKind, { readonly reason: Prose; readonly remedy: Prose }>> = {
  change: { reason: "", remedy: "To keep the safeguard, undo this edit." },
  unapplied: { reason: " This change is in the base branch, and was not applied.", remedy: RESTORE_SETTING },
  drift: { reason: " The apply reverts a change that was made outside Terraform.", remedy: RESTORE_SETTING },
  tainted: { reason: " The resource is replaced because it is tainted.", remedy: RESTORE_SETTING },
  unknown: { reason: " plangate cannot determine whether the pull request causes this.", remedy: RESTORE_SETTING },
};

const formatAddresses = (losses: readonly LostSafeguard[]): Prose => names(losses.map(({ change }) => change.id));

const formatPredicate = ({ description, isUnknown }: LostSafeguard): Prose =>
  isUnknown ? `may ${description}, as the new value is unknown until apply` : `would ${description}`;

function listImpact(losses: readonly LostSafeguard[]): Impact[] {
  return [...groupBy(losses, ({ change }) => change)].map(([{ id, previousId }, instanceLosses]) => ({
    address: id,
    ...(previousId !== id && { previousAddress: previousId }),
    action: "update",
    attributes: [...new Set(instanceLosses.flatMap(({ attribute }) => attribute ?? []))],
  }));
}

/** Builds one finding for `losses`, which have the same location and origin. */
function buildFinding(losses: readonly [LostSafeguard, ...LostSafeguard[]]): DraftFinding {
  const [{ change, attribute, origin, location, cause }] = losses;
  const { reason, remedy } = ORIGIN_MESSAGES[origin];
  const addresses = formatAddresses(losses);
  const sentences = [...groupBy(losses, formatPredicate)].map(
    ([predicate, group]) => `${formatAddresses(group)} ${predicate}.`,
  );
  return {
    severity: "warning",
    ...locateFinding({ origin }, location),
    title:
      origin === "change"
        ? `removes a safeguard from ${addresses}`
        : `declares ${addresses}, which would lose a safeguard`,
    message: sentences.join(" ") + reason,
    subject: [blockAddress(change.address), attribute ?? []].flat().join("."),
    cause,
    impact: listImpact(losses),
    fix: {
      description: `${remedy} If the removal is intended, add \`# plangate:ignore protection-removed REASON\` above this line.`,
    },
  };
}

export const protectionRemoved: Rule<"changes"> = {
  name: "protection-removed",
  summary: "An existing resource loses a safeguard, such as deletion protection, backups or versioning.",
  worksFrom: "changes",
  // A heading names the resources in the impact, so these words are only for a deleted root module, which has none.
  headline: { harm: "removed-protection", noun: "deleted root", predicate: "would leave resources unmanaged" },
  check({ root, changes }) {
    const losses = [
      ...changes.flatMap((analyzed) => listPlannedLosses(root, analyzed)),
      ...[...root.plan.changes.values()].flatMap((change) => findPreventDestroyLoss(root, change) ?? []),
    ];
    const lossesByEdit = groupBy(losses, ({ location, origin }) => [location.file, location.line, origin].join("\0"));
    return [...lossesByEdit.values()].map((group) => ({ draft: buildFinding(group) }));
  },
  alsoChecks: {
    deletion: (root) => [{ draft: buildDeletedRootFinding(root) }],
    moves(moves) {
      const movesByEdit = groupBy(moves, ({ resource: { file, line } }) => [file, line].join("\0"));
      return [...movesByEdit.values()].map((group) => ({ draft: buildUnprotectedMoveFinding(group) }));
    },
  },
};
