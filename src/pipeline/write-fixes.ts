import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { applyEdits, editsByFile } from "../edits/apply.ts";
import type { Finding, Prose } from "../report/finding.ts";
import { connectedGroups } from "../report/group.ts";
import type { Report } from "../report/report.ts";

export interface FixOptions {
  /** The absolute path of the repository's top. */
  readonly top: string;
  readonly dryRun: boolean;
}

export interface WrittenFixes {
  readonly written: readonly Finding[];
  readonly skipped: readonly { readonly finding: Finding; readonly reason: Prose }[];
  /** What was written, or would be, as a unified diff. */
  readonly diff: string;
}

type Rewrites = Map<string, readonly [before: string, after: string]>;

/** The new text of each file. Nothing if any edit does not fit. */
function rewritesFor(findings: readonly Finding[], top: string): Rewrites | undefined {
  const rewrites: Rewrites = new Map();
  for (const [path, edits] of editsByFile(findings.flatMap(({ fix }) => fix?.edits ?? []))) {
    const before = readFileSync(resolve(top, path), "utf8");
    const after = applyEdits(before, edits);
    if (after === undefined) return undefined;
    rewrites.set(path, [before, after]);
  }
  return rewrites;
}

/** Findings that share a root are written together or not at all. */
const byConnectedRoots = (findings: readonly Finding[]): Finding[][] =>
  connectedGroups(findings, (a, b) => a.roots.some((root) => b.roots.includes(root)));

function writeAll(rewrites: Rewrites, top: string): void {
  const done: string[] = [];
  try {
    for (const [path, [, after]] of rewrites) {
      writeFileSync(resolve(top, path), after);
      done.push(path);
    }
  } catch (error) {
    for (const path of done) writeFileSync(resolve(top, path), rewrites.get(path)?.[0] ?? "");
    throw error;
  }
}

/** A confirmed fix may instead have commands, which only the user runs. */
const hasConfirmedEdits = ({ fix }: Finding): boolean => fix?.confirmed === true && fix.edits !== undefined;

/** Writes the confirmed fixes of a report into the work tree. */
export function writeFixes({ findings }: Report, { top, dryRun }: FixOptions): WrittenFixes {
  const open = findings.filter(({ severity, ignored, fix }) => severity !== "notice" && !ignored && fix);
  const skipped = open
    .filter((finding) => !hasConfirmedEdits(finding))
    .map((finding) => ({
      finding,
      reason:
        finding.proofReason ??
        (finding.fix?.edits ? "No plan has confirmed its edits." : "It has to be fixed by hand."),
    }));
  const written: Finding[] = [];
  for (const group of byConnectedRoots(open.filter(hasConfirmedEdits))) {
    if (rewritesFor([...written, ...group], top)) written.push(...group);
    else
      skipped.push(
        ...group.map((finding) => ({
          finding,
          reason: "The fixes of its root overlap, or a file changed during the check, so none of them is written.",
        })),
      );
  }
  const rewrites = rewritesFor(written, top) ?? new Map<string, [string, string]>();
  if (!dryRun) writeAll(rewrites, top);
  const patches = [...rewrites].map(([path, [before, after]]) =>
    createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    }),
  );
  return { written, skipped, diff: patches.join("") };
}
