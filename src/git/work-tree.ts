import { readdirSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, posix, resolve } from "node:path";
import { isCiEnvironment } from "./ci-detection.ts";
import { commitOf, git, type GitContext, GitError, gitRecords } from "./git.ts";
import { LINK_MODE, type SymbolicLinks } from "./links.ts";
import { fromTop } from "./paths.ts";

export interface WorkTree {
  /** Each file that git tracks or would offer to, from the top. Some may have been deleted since. */
  readonly files: readonly string[];
  /** Those of them that differ from git's index: edited, deleted or untracked. */
  readonly unstaged: readonly string[];
  /** Those that a sparse checkout leaves out. */
  readonly skipped: readonly string[];
  readonly links: SymbolicLinks;
}

/** Folders that programs fill, with copies of modules among other things. */
const GENERATED = /(^|\/)(\.git|\.terraform|\.terragrunt-cache|node_modules)(\/|$)/;

/** The top of the repository around a folder, or why git finds none. */
export function findTop(context: GitContext): string | GitError {
  try {
    return realpathSync.native(git(context, ["rev-parse", "--show-toplevel"]));
  } catch (error) {
    if (error instanceof GitError) return error;
    throw error;
  }
}

function readLinks(top: string, candidates: readonly string[]): SymbolicLinks {
  const links = new Map<string, string>();
  for (const path of candidates) {
    const absolute = resolve(top, path);
    try {
      const target = readlinkSync(absolute);
      links.set(path, isAbsolute(target) ? fromTop(dirname(absolute), target) : target);
    } catch {
      // It is no link, or it is gone.
    }
  }
  return links;
}

/** Asks git, which knows what is ignored and answers without a walk. */
export function listRepository(context: GitContext): WorkTree {
  const files = new Set<string>();
  const unstaged: string[] = [];
  const skipped: string[] = [];
  const trackedLinks: string[] = [];
  // A record is a tag, then for a tracked file its mode, id and stage and a tab, then the path.
  const command = ["ls-files", "-z", "-t", "--stage", "--cached", "--modified", "--others", "--exclude-standard"];
  for (const record of gitRecords(context, command)) {
    const tag = record[0];
    const path = record.slice(tag === "?" ? 2 : record.indexOf("\t") + 1).replace(/\/$/, "");
    if (GENERATED.test(path)) continue;
    files.add(path);
    if (tag === "?" || tag === "C") unstaged.push(path);
    else if (tag === "S") skipped.push(path);
    else if (record.startsWith(LINK_MODE, 2)) trackedLinks.push(path);
  }
  return { files: [...files], unstaged, skipped, links: readLinks(context.cwd, [...trackedLinks, ...unstaged]) };
}

/** For files that are in no repository. Only `folders` are searched. */
export function listFolders(top: string, folders: readonly string[]): WorkTree {
  const files: string[] = [];
  const links: string[] = [];
  const visit = (folder: string): void => {
    for (const entry of readdirSync(resolve(top, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      if (GENERATED.test(entry.name)) continue;
      if (entry.isDirectory()) visit(path);
      else files.push(path);
      if (entry.isSymbolicLink()) links.push(path);
    }
  };
  folders.forEach(visit);
  return { files, unstaged: files, skipped: [], links: readLinks(top, links) };
}

/** Git cannot say whether a file that it ignores has changed. This takes one that was written after a commit to differ from it. */
export function writtenSince(context: GitContext, commit: string, paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  const committedAt = Number(git(context, ["show", "--no-patch", "--format=%ct"], { operands: [commit] })) * 1000;
  return paths.filter(
    (path) => (statSync(resolve(context.cwd, path), { throwIfNoEntry: false })?.mtimeMs ?? 0) > committedAt,
  );
}

/**
 * What differs between a commit and the work tree, committed or not. A rename counts at both its names.
 * `git diff` would do it in one step, but it rewrites the index.
 */
export const changedSince = (
  context: GitContext,
  commit: string,
  { unstaged }: Pick<WorkTree, "unstaged">,
): string[] => [
  ...gitRecords(context, ["diff-index", "--cached", "--name-only", "-z", "--no-renames", "--ignore-submodules=none"], {
    operands: [commit],
    paths: [],
  }),
  ...unstaged,
];

/** Lists the tracked files that differ from `HEAD`, staged or not, and those whose changes git is told to ignore. */
function listUncommittedFiles(context: GitContext): string[] {
  // A record is a tag, a space and the path. `H` is the tag of a file that git compares and finds unchanged.
  const records = gitRecords(context, ["ls-files", "-z", "-v", "--cached", "--modified"]);
  const head = commitOf(context, "HEAD");
  if (head === undefined) return records.map((record) => record.slice(2));
  const unstaged = records.filter((record) => !record.startsWith("H")).map((record) => record.slice(2));
  return changedSince(context, head, { unstaged });
}

/**
 * Lists the tracked files whose content a reviewer sees. A file with a filter is excluded, because git-crypt and
 * similar tools decrypt it on checkout. In CI, so is a file that the job has edited or added, often with a secret.
 */
export function listReviewedFiles(context: GitContext): Set<string> {
  const tracked = gitRecords(context, ["ls-files", "-z"]);
  // Each answer is three records: the path, the attribute's name and its value.
  const answers = gitRecords(context, ["check-attr", "-z", "--stdin", "filter"], {
    stdin: tracked.map((path) => `${path}\0`).join(""),
  });
  const writtenByJob = new Set(isCiEnvironment(context.env) ? listUncommittedFiles(context) : []);
  const hasNoFilter = (index: number): boolean => ["unspecified", "unset"].includes(answers[3 * index + 2] ?? "");
  return new Set(tracked.filter((path, index) => hasNoFilter(index) && !writtenByJob.has(path)));
}
