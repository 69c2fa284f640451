// What the reviewed reports allow. There are several if one push brings several pull requests, as a merge queue's may.
import type { UnrecognizedChange } from "../../engine/unrecognized-changes.ts";
import { code, type Prose } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { Refusal } from "../../report/refusal.ts";
import { type Report, rootName, type RootReport } from "../../report/report.ts";
import type { ActionInvocation, OutputChange, ResourceChange } from "../../report/resource-change.ts";

export interface ReviewedReport {
  /** What to call it within a sentence: "the report of pull request 7". */
  readonly name: Prose;
  readonly report: Report;
}

/** What each report that lists it says of one instance. */
export type ReviewedInstance = readonly [ResourceChange, ...ResourceChange[]];

export interface ReviewedRoot {
  /** The root module's part of each report that has it. */
  readonly rootReports: readonly RootReport[];
  /** In the order of their plan. Those with hidden keys may share an address. */
  readonly instances: readonly ReviewedInstance[];
  readonly invocationsByReport: readonly (readonly ActionInvocation[])[];
  readonly unrecognizedByReport: readonly (readonly UnrecognizedChange[])[];
  readonly outputs: readonly OutputChange[];
}

/** Why a report cannot be compared with any plan, if it cannot. */
export function whyUnusable({ name, report }: ReviewedReport): Prose | undefined {
  if (report.mode === "scan") return `A scan makes no plan, and ${name} is of a scan. Give the report of a \`check\`.`;
  const [error] = report.errors;
  return error === undefined ? undefined : `The check did not finish, as ${name} says: ${error}`;
}

/** To merge in spite of a failed check is a decision of its own, and what the report listed could still be seen. */
export const noteOnVerdict = ({ name, report }: ReviewedReport): Prose =>
  `Compared with ${name}${report.verdict === "pass" ? "" : ", whose check did not pass"}.`;

function whyNotComparable([root, twin]: readonly RootReport[], name: Prose): Prose | undefined {
  if (!root) return undefined;
  if (twin)
    return `It is in ${name} more than once, planned with different inputs. Give the report of the check that had this plan's inputs.`;
  if (root.status !== "planned")
    return `Its status in ${name} is ${code(root.status)}, so no plan of it was reviewed. Have it checked and reviewed again.`;
  if (!root.resources)
    return `None of its changes is listed in ${name}, which an earlier plangate wrote. Have it checked and reviewed again.`;
  return undefined;
}

/** Groups the versions that several reports have of each entry. The n-th entry with a key is the same one in every report. */
export function alignEntries<Entry>(
  entriesByReport: readonly (readonly Entry[])[],
  getKey: (entry: Entry) => string,
): (readonly [Entry, ...Entry[]])[] {
  const numbered = entriesByReport.flatMap((entries) => {
    const counts = new Map<string, number>();
    return entries.map((entry) => {
      const key = getKey(entry);
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      return { key: `${count} ${key}`, entry };
    });
  });
  return [...groupBy(numbered, ({ key }) => key).values()].map(([first, ...others]) => [
    first.entry,
    ...others.map(({ entry }) => entry),
  ]);
}

/** Throws a `Refusal` if a report has the root, but does not say what its plan was. */
export function reviewedRoot(reports: readonly ReviewedReport[], wanted: string): ReviewedRoot {
  const roots = reports.flatMap(({ name, report }) => {
    const found = report.roots.filter((root) => rootName(root) === wanted);
    const fault = whyNotComparable(found, name);
    if (fault !== undefined) throw new Refusal(fault);
    return found;
  });
  return {
    rootReports: roots,
    instances: alignEntries(
      roots.map(({ resources = [] }) => resources),
      ({ address }) => address,
    ),
    invocationsByReport: roots.map(({ invocations = [] }) => invocations),
    unrecognizedByReport: roots.map(({ unrecognizedChanges = [] }) => unrecognizedChanges),
    outputs: roots.flatMap(({ outputs = [] }) => outputs),
  };
}
