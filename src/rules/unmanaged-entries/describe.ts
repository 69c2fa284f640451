import { locateFinding } from "../../analysis/changes/finding-origin.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { hasFeature } from "../../engine/language-features.ts";
import { blockAddress } from "../../modules/address.ts";
import { code, type Impact, type Prose } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { counted, either, names } from "../../report/phrases.ts";
import type { DraftFinding } from "../rule.ts";
import type { OwnerChange, Removal } from "./removals.ts";

const MAX_NAMED_ENTRIES = 20;
const MAX_DESCRIBED_LISTS = 10;

export const isBlocking = ({ listOrigin, entries }: Removal): boolean =>
  listOrigin.origin === "change" && entries.some(({ isUncertain }) => !isUncertain);

function describeRemoval({ resource, list, entries, isHidden }: Removal): Prose {
  const sentence = `${code(resource.address)} removes ${counted(entries.length, list.noun)} that its source does not declare`;
  if (isHidden) return `${sentence} (values hidden).`;
  const labels = entries.slice(0, MAX_NAMED_ENTRIES).map(({ label }) => code(label));
  const omittedCount = entries.length - labels.length;
  return `${sentence}: ${labels.join(", ")}${omittedCount > 0 ? ` and ${omittedCount} more` : ""}.`;
}

function describeCause(removal: Removal): Prose {
  const { origin } = removal.listOrigin;
  if (isBlocking(removal)) return "";
  if (origin === "change")
    return " plangate cannot confirm that this is unintended: an earlier revision may have declared the entries, or a value that is unknown until apply may keep them.";
  if (origin === "unknown") return " plangate cannot determine whether the pull request causes this.";
  return " The pull request does not cause this: an apply of the base branch removes them too.";
}

function describeAlternative({ owner }: OwnerChange): Prose {
  if (owner.exclusiveArgument !== undefined) return `set ${code(`${owner.exclusiveArgument} = false`)}`;
  const [entryType] = owner.entryTypes ?? [];
  return entryType === undefined ? "" : `use non-authoritative resources such as ${code(entryType)} instead`;
}

function describeRemedy(root: PlannedRoot, removals: readonly [Removal, ...Removal[]]): Prose {
  const [{ change, list }] = removals;
  const attributes = names(removals.map((removal) => removal.list.path[0]));
  if (change.action === "update") {
    return `To keep the entries, add them to ${attributes}. To let others manage that list, add ${code(list.path[0])} to \`ignore_changes\`.`;
  }
  // The engine rejects a `removed` block for a resource that is still declared.
  const isDeclared = removals.some((removal) => root.blockOf(removal.change.address) !== undefined);
  const hasRemovedBlock = !isDeclared && hasFeature(root.facts.engine, "removedBlockLifecycle");
  const method = hasRemovedBlock ? "a `removed` block that has `destroy = false`" : "`state rm`";
  return `To keep the entries, take the resource out of the state without destroying it, with ${method}. Then remove your own entries separately.`;
}

function listImpacts(removals: readonly Removal[]): Impact[] {
  return [...groupBy(removals, ({ resource }) => resource).values()].map((ofResource) => {
    const [{ resource }] = ofResource;
    const { address, previousAddress, action } = resource;
    return {
      address,
      previousAddress,
      action: action === "destroy" || action === "replace" ? action : "update",
      attributes: [...new Set(ofResource.map(({ list }) => list.path[0]))],
    };
  });
}

/** Builds one finding for `removals`, which have the same cause and severity. */
export function buildRemovalFinding(root: PlannedRoot, removals: readonly [Removal, ...Removal[]]): DraftFinding {
  const [first] = removals;
  const { listOrigin, declaredAt, change } = first;
  const addresses = names(removals.map((removal) => removal.resource.address));
  const sentences = removals.slice(0, MAX_DESCRIBED_LISTS).map(describeRemoval);
  const omittedCount = removals.length - sentences.length;
  if (omittedCount > 0) sentences.push(`The same applies to ${counted(omittedCount, "more list")}.`);
  return {
    severity: isBlocking(first) ? "error" : "warning",
    ...locateFinding(listOrigin, declaredAt),
    title:
      listOrigin.origin === "change"
        ? `makes ${addresses} remove undeclared entries`
        : `declares ${addresses}, which would remove undeclared entries`,
    message: `${sentences.join(" ")} A resource of this type manages the complete list, including entries that others added.${describeCause(first)}`,
    subject: blockAddress(change.address),
    cause: listOrigin.cause,
    impact: listImpacts(removals),
    fix: { description: describeRemedy(root, removals) },
  };
}

/** Builds one finding for `takeovers`, which have the same cause. */
export function buildTakeoverFinding(takeovers: readonly [OwnerChange, ...OwnerChange[]]): DraftFinding {
  const [first] = takeovers;
  const { resource, declaredAt, change } = first;
  const addresses = names(takeovers.map((takeover) => takeover.resource.address));
  const attributes = names(takeovers.flatMap(({ owner }) => owner.lists.map(({ path }) => path[0])));
  const alternative = describeAlternative(first);
  return {
    severity: "warning",
    ...locateFinding(resource, declaredAt),
    title: `makes ${addresses} authoritative for an existing object`,
    message: `${addresses} ${either(takeovers.length, "manages", "manage")} the complete ${attributes} of an object that this plan does not create. The plan cannot show the existing entries. This apply or the next removes each one that the source does not declare.`,
    subject: `${blockAddress(change.address)} (new owner)`,
    cause: resource.cause,
    impact: [],
    fix: {
      description: `Compare the object's current entries with the source, and declare those to keep${alternative && `, or ${alternative}`}.`,
    },
  };
}
