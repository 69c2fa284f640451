// What a comment is made of, worked out once however many attempts it takes to fit.
import type { UnrecognizedChange } from "../engine/unrecognized-changes.ts";
import type { Prose } from "../report/finding.ts";
import type { Report } from "../report/report.ts";
import type { ActionInvocation, EngineRemark, OutputChange } from "../report/resource-change.ts";
import { acrossRoots, type InRoots } from "./across-roots.ts";
import {
  type CausedChange,
  type ChangeDetail,
  type ChangeEntry,
  lossEntries,
  otherEntries,
  queueForRoom,
} from "./change-entries.ts";
import { headline } from "./headline.ts";
import { tellingAttributes } from "./telling-attributes.ts";

interface ChangeList {
  readonly entries: readonly ChangeEntry[];
  /** In the order in which they are given room. */
  readonly queue: readonly CausedChange[];
}

export interface CommentContent {
  readonly report: Report;
  readonly title: Prose;
  readonly losses: ChangeList;
  readonly others: ChangeList;
  readonly invocations: readonly InRoots<ActionInvocation>[];
  readonly unrecognizedChanges: readonly InRoots<UnrecognizedChange>[];
  readonly outputs: readonly InRoots<OutputChange>[];
  readonly failedChecks: readonly InRoots<EngineRemark>[];
  readonly warnings: readonly InRoots<EngineRemark>[];
}

/** Of resources that change alike and are not lost, a comment names this many. */
const MOST_ADDRESSES = 100;

const WHOLE: ChangeDetail = {
  attributesOf: ({ attributes, zeroValueAttributes = [] }) => [...attributes, ...zeroValueAttributes],
  mostVariants: Infinity,
};
const USUAL: ChangeDetail = { attributesOf: tellingAttributes, mostVariants: 25 };
const BRIEF: ChangeDetail = {
  attributesOf: (resource) => (resource.action === "create" ? [] : tellingAttributes(resource)),
  mostVariants: 3,
};
const BRIEF_LOSS: ChangeDetail = {
  attributesOf: ({ attributes }) => attributes.filter(({ forcesReplacement }) => forcesReplacement),
  mostVariants: 1,
};

const listOf = (entries: readonly ChangeEntry[], mostOfABatch = Infinity): ChangeList => ({
  entries,
  queue: queueForRoom(entries, mostOfABatch),
});

export function commentContent(report: Report, isWhole: boolean): CommentContent {
  const detail = isWhole ? WHOLE : USUAL;
  return {
    report,
    title: headline(report),
    losses: listOf(lossEntries(report, detail)),
    others: listOf(otherEntries(report, detail), isWhole ? Infinity : MOST_ADDRESSES),
    invocations: acrossRoots(report, (root) => root.invocations),
    unrecognizedChanges: acrossRoots(report, (root) => root.unrecognizedChanges),
    outputs: acrossRoots(report, (root) => root.outputs),
    failedChecks: acrossRoots(report, (root) => root.failedChecks),
    warnings: acrossRoots(report, (root) => root.warnings),
  };
}

/** Gives up values for addresses: the settings of new resources go, and all but a few examples of the others. */
export const withBriefChanges = (content: CommentContent, isWhole: boolean): CommentContent => ({
  ...content,
  others: listOf(otherEntries(content.report, BRIEF), isWhole ? Infinity : MOST_ADDRESSES),
});

/** Keeps each address, and one example of what forces a replacement. */
export const withBriefLosses = (content: CommentContent): CommentContent => ({
  ...content,
  losses: listOf(lossEntries(content.report, BRIEF_LOSS)),
});
