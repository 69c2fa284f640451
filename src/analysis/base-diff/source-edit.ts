import { diffArrays } from "diff";
import { listLogicalLines, listWords, type LogicalLine } from "../../hcl/layout.ts";
import { lastLineOf, lineOf, type Range, type SourceFile } from "../../hcl/source.ts";
import { type Place, type Prose, startOf } from "../../report/finding.ts";

/** One difference between the base and the head, which can be taken back on its own. */
export interface SourceEdit {
  readonly verb: "adds" | "changes" | "removes";
  readonly subject: Prose;
  /** In the head. Worked out when asked for, as it may take a diff of the file. */
  readonly place: () => Place;
}

/** Gives a part of the head with some edits taken back. */
export type Revertible<Part> = (isReverted: (edit: SourceEdit) => boolean) => Part;

/** A run of lines that differ. Both ranges count from 0, and leave out their end. */
export interface ChangedLines {
  readonly base: readonly [start: number, end: number];
  readonly head: readonly [start: number, end: number];
}

/** Past this many lines that differ, a diff takes too long, and all that lies between them is one hunk. */
const MAX_EDIT_LENGTH = 2000;

export function hunksBetween(base: readonly string[], head: readonly string[]): ChangedLines[] {
  const parts = diffArrays([...base], [...head], { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) {
    const start = Math.max(
      0,
      head.findIndex((line, at) => line !== base[at]),
    );
    return [{ base: [start, base.length], head: [start, head.length] }];
  }
  const hunks: ChangedLines[] = [];
  let [old, now] = [0, 0];
  for (const { added, removed, count } of parts) {
    const [oldEnd, nowEnd] = [old + (added ? 0 : count), now + (removed ? 0 : count)];
    const last = hunks.at(-1);
    const joined = last?.base[1] === old && last.head[1] === now && (added || removed) ? hunks.pop() : undefined;
    if (added || removed)
      hunks.push({ base: [joined?.base[0] ?? old, oldEnd], head: [joined?.head[0] ?? now, nowEnd] });
    [old, now] = [oldEnd, nowEnd];
  }
  return hunks;
}

const locateOffset = (file: SourceFile, offset: number): Place => ({ file: file.path, line: file.lineAt(offset) });

/** Returns the line of the first word of `head` that differs from `base`. Comments and whitespace do not count. */
export function firstChangedLine(head: Range, base: Range): Place {
  const baseWords = listWords(base);
  const changed = listWords(head).find(({ text }, index) => text !== baseWords[index]?.text);
  return locateOffset(head.file, changed?.start ?? head.start);
}

export const lastLineIn = (file: SourceFile): number => file.lineAt(Math.max(0, file.text.length - 1));

interface LineDiff {
  readonly baseLines: readonly LogicalLine[];
  readonly headLines: readonly LogicalLine[];
  readonly hunks: readonly ChangedLines[];
}

const lineDiffCache = new WeakMap<SourceFile, LineDiff>();

function diffLogicalLines(base: SourceFile, head: SourceFile): LineDiff {
  const joinWords = ({ words }: LogicalLine): string => words.join(" ");
  const [baseLines, headLines] = [listLogicalLines(base), listLogicalLines(head)];
  return { baseLines, headLines, hunks: hunksBetween(baseLines.map(joinWords), headLines.map(joinWords)) };
}

/** The line that now stands where something of the base stood. In a file that is deleted, that is its old line. */
export function placeOfRemoved(removed: Range, head: SourceFile | undefined): Place {
  if (!head) return startOf(removed);
  const diff = lineDiffCache.get(removed.file) ?? diffLogicalLines(removed.file, head);
  lineDiffCache.set(removed.file, diff);
  const { baseLines, headLines, hunks } = diff;
  const first = baseLines.findLastIndex(({ start }) => start <= removed.start);
  const last = baseLines.findLastIndex(({ start }) => start < removed.end);
  const hunk = hunks.find(({ base: [start, end] }) => start <= last && first < end);
  const [headStart, headEnd] = hunk?.head ?? [first, first + 1];
  const offsetInHunk = hunk ? Math.max(0, Math.min(first - hunk.base[0], headEnd - headStart - 1)) : 0;
  const next = headLines[headStart + offsetInHunk];
  const nextLine = next ? lineOf(next) : lastLineIn(head);
  if (headEnd > headStart) return { file: head.path, line: nextLine };
  // Nothing takes its place. Of the blank lines there, choose the one at the distance that `removed` had in the base.
  const getEndLine = (line: LogicalLine | undefined): number => (line ? lastLineOf(line) : 0);
  const distance = Math.max(1, lineOf(removed) - getEndLine(baseLines[first - 1]));
  return { file: head.path, line: Math.min(getEndLine(headLines[headStart - 1]) + distance, nextLine) };
}
