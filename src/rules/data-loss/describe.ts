import { pathText } from "../../analysis/changes/attributes.ts";
import { code, type Prose } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { either, names } from "../../report/phrases.ts";
import type { OriginKind } from "../../report/resource-change.ts";
import { type DataLoss, QUEUED_AHEAD_MESSAGE } from "../loss.ts";

/** The losses of one finding. They have the same cause, and are graded and acknowledged alike. */
export type LossGroup = readonly [DataLoss, ...DataLoss[]];

const MAX_CLAUSES = 4;

/** Lists the attributes that force the replacement in `loss`, or that delete its data. */
export const listCausingAttributes = ({ kind, resource, deletions }: DataLoss): string[] =>
  kind === "update"
    ? // Deeper steps can be keys of a map, which may be sensitive.
      [...new Set(deletions.map(({ attributePath }) => pathText(attributePath.slice(0, 1))))]
    : resource.attributes.filter(({ forcesReplacement }) => forcesReplacement).map(({ path }) => path);

const formatAddresses = (losses: readonly DataLoss[]): Prose => names(losses.map(({ resource }) => resource.address));

function describeUpdates(losses: LossGroup): Prose {
  const clauses = losses.map(({ resource, deletions }) => {
    const descriptions = new Set(deletions.map(({ description }) => description));
    return `${code(resource.address)} ${[...descriptions].join(" and ")}`;
  });
  const omittedCount = clauses.length - MAX_CLAUSES;
  const omitted = omittedCount > 0 ? `; the same happens to ${omittedCount} more` : "";
  return `${clauses.slice(0, MAX_CLAUSES).join("; ")}${omitted}. Existing data is deleted as a result.`;
}

/** Describes what happens to `losses`, which are all of one kind. */
function describeKind(losses: LossGroup): Prose {
  const count = losses.length;
  const subject = `${formatAddresses(losses)} ${either(count, "is", "are")}`;
  const attributes = names(losses.flatMap(listCausingAttributes));
  const replaced = `${subject} replaced${attributes && ` to change ${attributes}`}.`;
  const dataIsLost = `The data in ${either(count, "it", "them")} is lost.`;
  switch (losses[0].kind) {
    case "destroy":
      return `${subject} destroyed. ${dataIsLost}`;
    case "replace":
      return `${replaced} ${dataIsLost}`;
    case "abandon":
      return `${replaced} The old object keeps its data but leaves the state, and an empty one takes its address.`;
    case "regenerate":
      return `${losses[0].resource.action === "destroy" ? `${subject} destroyed, and a new secret is used instead.` : replaced} The old secret cannot be recovered, and nothing requests a rotation.`;
    case "deposed":
      return `${subject} destroyed. A deposed object is left from a replacement with \`create_before_destroy\` that did not finish. ${dataIsLost}`;
    case "update":
      return describeUpdates(losses);
  }
}

const ORIGIN_SENTENCES: Readonly<Record<OriginKind, Prose>> = {
  change: "",
  unapplied: "The pull request does not cause this: it is in the base branch, and was not applied.",
  drift: "The pull request does not cause this: something was changed outside Terraform.",
  tainted: "The pull request does not cause this: the state marks the object as tainted.",
  unknown: "plangate cannot determine whether the pull request causes this.",
};

function describeOrigin({ kind, origin, isQueuedAhead }: DataLoss): Prose {
  if (isQueuedAhead) return QUEUED_AHEAD_MESSAGE;
  return kind === "deposed" ? "" : ORIGIN_SENTENCES[origin.origin];
}

function describeEvidence(losses: LossGroup): Prose {
  const judgedByName = losses.filter(({ evidence, isProtected }) => evidence === "type-name" && !isProtected);
  if (judgedByName.length === 0) return "";
  return `plangate has no metadata for the provider of ${formatAddresses(judgedByName)}, and judges by the type's name that it holds data.`;
}

/** Returns the message of the finding for `losses`. */
export function buildMessage(losses: LossGroup): Prose {
  const [first] = losses;
  const sentences = [
    ...[...groupBy(losses, ({ kind }) => kind).values()].map(describeKind),
    describeEvidence(losses),
    describeOrigin(first),
    first.isExpendable ? "The config file lists it as expendable." : "",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** Returns the title of the finding for `losses`, which follows the finding's file and line. */
export function buildTitle(losses: LossGroup): Prose {
  const addresses = formatAddresses(losses);
  if (losses[0].origin.origin !== "change") return `declares ${addresses}, whose data would be lost`;
  const areAll = (...kinds: DataLoss["kind"][]): boolean => losses.every(({ kind }) => kinds.includes(kind));
  if (areAll("update")) return `deletes data through ${addresses}`;
  if (areAll("regenerate")) return `regenerates the ${either(losses.length, "secret", "secrets")} in ${addresses}`;
  const verb = areAll("destroy", "deposed") ? "destroys" : areAll("abandon") ? "abandons" : "replaces";
  return `${verb} ${addresses}, which ${either(losses.length, "holds", "hold")} data`;
}
