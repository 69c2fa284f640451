import { describeUnrecognized } from "../report/effect-phrases.ts";
import type { Prose } from "../report/finding.ts";
import { losesObject, type OriginKind, type ResourceChange } from "../report/resource-change.ts";
import type { ChangeEntry } from "./change-entries.ts";
import { capitalised } from "./wording.ts";

// What every format says of a plan's changes in the same words.

const FOREIGN_ORIGINS: readonly OriginKind[] = ["unapplied", "drift", "tainted"];

/** The changes that destroy nothing stand under these titles, in this order. */
export const CHANGE_SECTIONS: readonly (readonly [title: string, origins: readonly OriginKind[]])[] = [
  ["Changes from this pull request", ["change"]],
  ["Not from this pull request, but applied with it", FOREIGN_ORIGINS],
  ["Changes of unknown origin", ["unknown"]],
];

export const LOSSES_TITLE = "Destroyed or replaced";
export const FAILED_CHECKS_TITLE = "Failed checks, which do not stop the apply";

const REASONS: Readonly<Record<OriginKind, string>> = {
  change: "edited in this pull request",
  unapplied: "in the base branch, but never applied",
  drift: "caused by a change outside Terraform",
  tainted: "caused by a resource that is tainted in the state",
  unknown: "not traced to an edit, nor to anything else",
};

export const reasonFor = (origin: OriginKind): string => REASONS[origin];

/** It is known not to be the pull request's doing. */
export const isForeign = (origin: OriginKind): boolean => FOREIGN_ORIGINS.includes(origin);

/** What stands above changes that come from no edited line. Losses have no section for each origin, so they get a label. */
export function originWords(origin: OriginKind, isLoss: boolean): { readonly label?: string; readonly reason: string } {
  const reason = `${reasonFor(origin)}.`;
  if (!isLoss || origin === "change") return { reason: capitalised(reason) };
  return { label: isForeign(origin) ? "Not from this pull request:" : "Origin unknown:", reason };
}

/** What the edit of an entry does. Its place stands before it as the subject: "`main.tf:3` changes `var.size`." */
export const editWords = ({ steps }: ChangeEntry): Prose =>
  steps[0]?.message.replace(/^This pull request /, "") ?? "is edited.";

export function verbOf({ action, imported, forgetsOldObject, unrecognized }: ResourceChange): string {
  if (unrecognized) return "unrecognized change of";
  const verb = forgetsOldObject ? "forget and create" : action;
  return imported && action !== "import" ? `import and ${verb}` : verb;
}

/** Returns what follows the address of `resource` in parentheses, or `undefined` if its verb says it all. */
export function getActionNote(resource: ResourceChange): Prose | undefined {
  const { action, createsFirst, forgetsOldObject, unrecognized } = resource;
  if (unrecognized)
    return describeUnrecognized(unrecognized) + (losesObject(resource) ? "; treated as a loss of the object" : "");
  if (forgetsOldObject) return "the old object stays, but leaves the state; a new one takes its address";
  if (createsFirst !== undefined) return createsFirst ? "creates first, then destroys" : "destroys first, then creates";
  return action === "forget" ? "stays, but leaves the state" : undefined;
}

/** "a", or "old → a" for what moves. */
export const addressText = ({ previousAddress, address }: ResourceChange): string =>
  previousAddress === undefined ? address : `${previousAddress} → ${address}`;
