import {
  code,
  type Damage,
  type Finding,
  furtherLookupsOf,
  type Impact,
  type Place,
  type Prose,
} from "../report/finding.ts";
import { isKnownTrigger } from "../report/effect-phrases.ts";
import { groupBy } from "../report/group.ts";
import { names } from "../report/phrases.ts";
import { blocks, type Report, rootName, type RootReport } from "../report/report.ts";
import { worksFrom } from "../rules/index.ts";

// What every format says in the same words.

export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ",");

export const countOf = (count: number, noun: string): string => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const placeName = ({ file, line }: Place): string => `${file}:${line}`;

export const actionName = (action: NonNullable<Impact["withFix"]>): string => (action === "none" ? "kept" : action);

/** It says that something was not checked, so it is never folded away. */
export const isGap = (finding: Finding): boolean => worksFrom(finding.rule, "gap") && !finding.ignored;

/** Whether it is shown in full, rather than listed among the notices or the ignored findings. */
export const needsAttention = (finding: Finding, { policy }: Report): boolean =>
  blocks(finding, policy) || (finding.severity !== "notice" && !finding.ignored);

const COUNTED_KINDS = [
  "add",
  "change",
  "replace",
  "destroy",
  "import",
  "move",
  "forget",
  "invoke",
  "unrecognized",
] as const;
export type CountedKind = (typeof COUNTED_KINDS)[number];

/** As in the engine's own counts, a resource that is imported or moved may be changed as well. */
export function countIn(root: RootReport, kind: CountedKind): number {
  const { changes, resources = [], invocations = [], unrecognizedChanges = [] } = root;
  if (kind === "invoke") return invocations.length;
  if (kind === "unrecognized") {
    const resourceCount = resources.filter(({ unrecognized }) => unrecognized).length;
    const triggerCount = invocations.filter(({ trigger }) => !isKnownTrigger(trigger)).length;
    return resourceCount + triggerCount + unrecognizedChanges.length;
  }
  if (kind === "import") return resources.filter(({ action, imported }) => action === kind || imported).length;
  if (kind === "move") return resources.filter(({ previousAddress }) => previousAddress !== undefined).length;
  if (kind === "forget") return resources.filter(({ action }) => action === kind).length;
  return changes?.[kind] ?? 0;
}

/** "2 to add, 1 to change". Empty if `roots` have no change of the `kinds`. */
export const describeCounts = (roots: readonly RootReport[], kinds: readonly CountedKind[] = COUNTED_KINDS): string =>
  kinds
    .flatMap((kind) => {
      const count = roots.reduce((sum, root) => sum + countIn(root, kind), 0);
      if (count === 0) return [];
      return kind === "unrecognized" ? countOf(count, "unrecognized change") : `${withCommas(count)} to ${kind}`;
    })
    .join(", ");

/** The counts, or what became of a root that has no plan. */
export function outcomeOf(root: RootReport): string {
  const { status, changes, outputs } = root;
  if (status === "error") return "could not be checked";
  if (status === "failed") return "the plan fails";
  if (status === "deleted" || !changes) return status;
  return describeCounts([root]) || (outputs?.[0] ? "only outputs change" : "no changes");
}

/** Then the root needs no name, and "." would only puzzle. */
export const isOnlyTheTop = ({ roots }: Report): boolean => roots.every((root) => rootName(root) === ".");

export function scanNote({ roots }: Report): string {
  const scanned = roots.filter(({ status }) => status === "scanned").length;
  return scanned === 0 ? "" : `Scanned the source of ${countOf(scanned, "module")}. Nothing was planned.`;
}

export const enginesOf = ({ roots }: Report): string[] => [
  ...new Set(roots.flatMap(({ engine }) => (engine ? [`${engine.name} ${engine.version}`] : []))),
];

const PARTICIPLES = { replace: "replaced", destroy: "destroyed", update: "updated" } as const;

/** The first plan against the second: "3 replaced now, 0 with the fix". */
function beforeAndAfter(impact: readonly Impact[]): string {
  if (impact.some(({ withFix }) => withFix === undefined)) return "";
  return (["replace", "destroy", "update"] as const)
    .flatMap((kind) => {
      const now = impact.filter(({ action }) => action === kind).length;
      const then = impact.filter(({ withFix }) => withFix === kind).length;
      return now + then === 0 ? [] : [`${now} ${PARTICIPLES[kind]} now, ${then} with the fix`];
    })
    .join("; ");
}

const because = (reason: Prose | undefined): Prose => (reason === undefined ? "" : ` ${capitalised(reason)}`);

export const isFixConfirmed = ({ fix, witness, proof }: Finding): boolean =>
  fix?.confirmed ?? (fix !== undefined && !witness && proof === "confirmed");

/** The counts are of the finding's own impact, and must not be taken for those of the whole plan. */
function restOfThePlan({ fix }: Finding): Prose {
  if (!fix?.stillLost) return "";
  const named = (action: Damage): string[] =>
    fix.stillLost
      ?.filter((resource) => resource.action === action)
      .map(({ address, root }) => (root ? `${root}: ${address}` : address)) ?? [];
  const parts = [
    named("replace").length > 0 && `replaces ${names(named("replace"))}`,
    named("destroy").length > 0 && `destroys ${names(named("destroy"))}`,
  ].filter(Boolean);
  return parts.length > 0
    ? ` With this fix alone, the rest of the plan ${parts.join(", and ")}.`
    : " The plan then replaces and destroys nothing.";
}

/** Empty for mere advice, of which there is nothing to check. */
export function fixProof(finding: Finding): Prose {
  const isAdvice = !finding.fix?.edits && finding.proofReason === undefined;
  if (isAdvice && !isFixConfirmed(finding)) return "";
  if (!isFixConfirmed(finding)) return `This fix is unchecked.${finding.witness ? "" : because(finding.proofReason)}`;
  const counts = beforeAndAfter(finding.impact);
  return `A second plan confirms this fix${counts && `: ${counts}`}.${restOfThePlan(finding)}`;
}

export const witnessProof = ({ proof, proofReason }: Finding): Prose =>
  proof === "confirmed"
    ? "Confirmed: the engine fails at this line with this input."
    : `This input is unchecked.${because(proofReason)}`;

/** Several lookups may share a line. */
export const furtherLinesOf = (finding: Finding): Place[] =>
  [...groupBy([finding, ...furtherLookupsOf(finding)], placeName).values()].slice(1).map(([first]) => first);

/** For a finding that is shown in a line. It starts with a space, or is empty. */
export function furtherLookupsNote(finding: Finding): Prose {
  const places = furtherLinesOf(finding).map(placeName);
  return places.length > 0 ? ` Also at ${names(places)}.` : "";
}

export const emptyResultNote = (address: string): Prose => `It fails when ${code(address)} finds nothing.`;

export function originOf({ introduced }: Finding): string {
  if (introduced === undefined) return "";
  return introduced ? "new in this change" : "the cause was there before this change";
}

export function waiverOf({ ignored }: Finding): Prose {
  if (!ignored) return "";
  if (ignored.by === "removed") return `Acknowledged by the \`removed\` block for ${code(ignored.reason)}`;
  const how = ignored.by === "label" ? "Accepted" : ignored.added ? "Ignored by a new comment" : "Ignored";
  return ignored.reason.trim() === "" ? `${how}, with no reason given.` : `${how}: ${code(ignored.reason)}`;
}
