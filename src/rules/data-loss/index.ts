import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import { code, type Impact, type Place, type Severity } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { DataLoss, UnmatchedPattern } from "../loss.ts";
import type { DraftFinding, Rule } from "../rule.ts";
import { buildMessage, buildTitle, listCausingAttributes, type LossGroup } from "./describe.ts";
import { describeAcknowledgement, describePrevention } from "./remediation.ts";

/** Losses with the same key are one finding: they have one cause, and are graded and acknowledged alike. */
function computeGroupKey(loss: DataLoss): string {
  const { origin, kind, isProtected, isExpendable, isQueuedAhead, acknowledgement } = loss;
  const grading = [isProtected, isExpendable, isQueuedAhead, acknowledgement];
  return JSON.stringify([locateFinding(origin, loss.declaredAt), origin.origin, kind === "deposed", grading]);
}

function getSeverity({ isQueuedAhead, acknowledgement, isExpendable }: DataLoss): Severity {
  if (isQueuedAhead === true || acknowledgement?.by === "removed") return "notice";
  return isExpendable ? "warning" : "error";
}

/** Findings with the same location and subject are merged, so losses that do not block get a subject of their own. */
function buildSubject({ block, resource, isExpendable, isQueuedAhead, acknowledgement }: DataLoss): string {
  if (acknowledgement) return `${resource.address} (acknowledged)`;
  if (isQueuedAhead) return `${block} (queued ahead)`;
  return isExpendable ? `${block} (expendable)` : block;
}

function buildImpact(loss: DataLoss): Impact {
  const { address, previousAddress, action } = loss.resource;
  const objectAction = action === "destroy" ? "destroy" : "replace";
  return {
    address,
    previousAddress,
    action: loss.kind === "update" ? "update" : objectAction,
    attributes: listCausingAttributes(loss),
  };
}

const listDeclarations = (losses: LossGroup): Place[] => [
  ...new Map(losses.map(({ declaredAt }) => [`${declaredAt.file}:${declaredAt.line}`, declaredAt])).values(),
];

function buildFinding(losses: LossGroup): DraftFinding {
  const [first] = losses;
  const { origin, cause } = first.origin;
  const severity = getSeverity(first);
  const remediation = [describePrevention(losses), ...(severity === "error" ? [describeAcknowledgement(losses)] : [])];
  return {
    severity,
    ...locateFinding(first.origin, first.declaredAt),
    title: buildTitle(losses),
    message: buildMessage(losses),
    subject: buildSubject(first),
    cause,
    ...(origin === "change" && losses.every(({ isDeclared }) => isDeclared) && { alsoAt: listDeclarations(losses) }),
    impact: losses.map(buildImpact),
    fix: severity === "notice" ? undefined : { description: remediation.join(" ") },
    needsLabel: first.isProtected || undefined,
    ignored: first.acknowledgement,
  };
}

const buildPatternNotice = ({ setting, pattern, location }: UnmatchedPattern): DraftFinding => ({
  severity: "notice",
  ...location,
  title: `has an entry of ${code(setting)} that matches nothing`,
  message: `${code(pattern)} matches no resource in the base branch or in this change, so it has no effect. Correct it or remove it. An address starts at the root module, as in \`module.store.aws_s3_bucket.main\`.`,
  subject: `${setting} ${pattern}`,
  cause: [],
  impact: [],
});

export const dataLoss: Rule<"loss"> = {
  name: "data-loss",
  summary: "The plan destroys, replaces or abandons a resource that holds data, regenerates a secret, or deletes data.",
  worksFrom: "loss",
  headline: { harm: "lost-data", noun: "resource", predicate: "would lose data" },
  check: (losses) => [...groupBy(losses, computeGroupKey).values()].map((group) => ({ draft: buildFinding(group) })),
  alsoChecks: { pattern: (pattern) => [{ draft: buildPatternNotice(pattern) }] },
};
