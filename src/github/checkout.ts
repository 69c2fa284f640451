import { existsSync } from "node:fs";
import { join } from "node:path";
import { context } from "@actions/github";
import { commitOf, git, type GitContext, GitError, tryGit } from "../git/git.ts";
import { fetchBlobs, isPartialClone } from "../git/partial-clone.ts";
import { code } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { repositoryUrl, type Subject } from "./event.ts";
import { fetchCommit, fetchIfPresent, fetchMergeBase, parentsOf, withFetchRetries } from "./history.ts";
import { warn } from "./job.ts";
import { baseOfMerge, fetchMerge, mergedInto, mergeLocally } from "./merge-commit.ts";

/** In the clone's config: the commit that the Action itself checked out. A self-hosted runner keeps its workspace. */
const OWN_CHECKOUT = "plangate.checkout";

const IF_FETCH_FAILED = "If GitHub could not be reached, run the job again. Else give the job `contents: read`";

interface WorkTreeCommit {
  /** Its environment holds the token, and is for git alone. */
  readonly clone: GitContext;
  /** What the work tree has: the subject's commit, or a merge of it. */
  readonly commit: string;
  /** The merge was made here, so GitHub does not have it. */
  readonly isLocalMerge: boolean;
}

export interface CheckedOutCommit extends WorkTreeCommit {
  /** The commit to compare with. The history between the two is there. */
  readonly base: string | undefined;
  /** See `Options.queueBase`. */
  readonly queueBase: string | undefined;
}

export function isOwnCheckout(clone: GitContext): boolean {
  const present = commitOf(clone, "HEAD");
  return present !== undefined && present === tryGit(clone, ["config", "--local", OWN_CHECKOUT]);
}

function refuseOtherCommit(clone: GitContext, present: string, { commit, pull }: Subject): void {
  if (present === commit || (pull && mergedInto(clone, present, commit) !== undefined)) return;
  const wanted = pull ? `the head of pull request ${pull.number} or a merge of it` : "this run's commit";
  throw new Refusal(
    `The checkout is at ${code(present.slice(0, 7))}, which is not ${wanted}, so its result would say nothing about ` +
      `${code(commit.slice(0, 7))}. Remove the checkout step, or set its \`ref\` to that commit.`,
  );
}

async function checkOut(clone: GitContext, subject: Subject): Promise<WorkTreeCommit> {
  if (!existsSync(join(clone.cwd, ".git"))) {
    git(clone, ["init", "--quiet"]);
    git(clone, ["remote", "add", "origin"], { operands: [repositoryUrl()] });
  }
  const present = commitOf(clone, "HEAD");
  if (present !== undefined && !isOwnCheckout(clone)) {
    refuseOtherCommit(clone, present, subject);
    return { clone, commit: present, isLocalMerge: false };
  }

  const { pull } = subject;
  const merge = pull && (await fetchMerge(clone, pull));
  const fetched = merge ?? (await fetchCommit(clone, subject.commit));
  // Without --force, git stops rather than overwrite a file that an earlier step wrote.
  git(clone, ["checkout", "--quiet", "--detach"], { operands: [fetched] });
  // Should the merge fail, a later step must not take this head for a checkout of the user's.
  git(clone, ["config", "--local", OWN_CHECKOUT], { operands: [fetched] });
  if (!pull || merge !== undefined) return { clone, commit: fetched, isLocalMerge: false };

  if (!(await mergeLocally(clone, pull))) {
    warn("The pull request conflicts with its base branch, so its head is checked in place of their merge.");
  }
  const commit = git(clone, ["rev-parse", "HEAD"]);
  git(clone, ["config", "--local", OWN_CHECKOUT], { operands: [commit] });
  return { clone, commit, isLocalMerge: commit !== fetched };
}

/** Nothing if there is none, or if what a forced push replaced is gone. */
async function fetchBase(
  { clone, commit }: WorkTreeCommit,
  { pull, base }: Subject,
  chosen: string | undefined,
): Promise<string | undefined> {
  if (chosen !== undefined) return fetchCommit(clone, commitOf(clone, chosen) ?? chosen.replace(/^origin\//, ""));
  if (pull) {
    // A checkout of the user's may still be the merge into a former base branch.
    const merged = isOwnCheckout(clone) ? mergedInto(clone, commit, pull.head) : await baseOfMerge(clone, commit, pull);
    return fetchCommit(clone, merged ?? pull.base);
  }
  if (base === undefined) return undefined;
  return context.eventName === "push" ? fetchIfPresent(clone, base) : fetchCommit(clone, base);
}

async function fetchMissingBlobs(clone: GitContext, commit: string | undefined): Promise<void> {
  if (!isPartialClone(clone)) return;
  await withFetchRetries(() => {
    fetchBlobs(clone, commit);
  });
}

/** Fetches all that the comparison reads, because the git that makes it has no token. With no base, every root is checked. */
async function prepareBase(
  workTree: WorkTreeCommit,
  subject: Subject,
  chosen: string | undefined,
): Promise<string | undefined> {
  const { clone, commit, isLocalMerge } = workTree;
  const base = await fetchBase(workTree, subject, chosen);
  const tips = isLocalMerge ? parentsOf(clone, commit) : [commit];
  const shared = base === undefined ? undefined : await fetchMergeBase(clone, commit, base, [...tips, base]);
  const mayHaveNoBase = base === undefined || (context.eventName === "push" && !subject.pull && chosen === undefined);
  if (shared === undefined && !mayHaveNoBase) {
    throw new Refusal(
      `The base ${code(chosen ?? base)} shares no history with this commit. Set \`base\` to one that does.`,
    );
  }
  await fetchMissingBlobs(clone, shared);
  return shared === undefined ? undefined : base;
}

/** Returns the commit of the target branch below the entries ahead in a merge queue, or `undefined` if none is ahead. */
async function prepareQueueBase({ clone, commit }: WorkTreeCommit, subject: Subject): Promise<string | undefined> {
  const target = subject.queueTarget === undefined ? undefined : await fetchIfPresent(clone, subject.queueTarget);
  const queueBase = target === undefined ? undefined : await fetchMergeBase(clone, commit, target);
  if (queueBase === undefined || queueBase === subject.base) return undefined;
  await fetchMissingBlobs(clone, queueBase);
  return queueBase;
}

const refusing =
  (what: string, wayOut: string) =>
  (error: unknown): never => {
    if (!(error instanceof GitError)) throw error;
    throw new Refusal(`${what}: ${code(error.message)}. ${IF_FETCH_FAILED}, ${wayOut}.`);
  };

/** Checks the subject out, or makes sure that an existing checkout is of it. Throws a `Refusal`. */
export async function prepareCheckout(
  clone: GitContext,
  subject: Subject,
  chosenBase: string | undefined,
): Promise<CheckedOutCommit> {
  const workTree = await checkOut(clone, subject).catch(
    refusing("The repository could not be checked out", "or add an `actions/checkout` step before plangate"),
  );
  const onFetchError = refusing("The base could not be fetched", "or check out with `fetch-depth: 0`");
  const base = await prepareBase(workTree, subject, chosenBase).catch(onFetchError);
  const queueBase = await prepareQueueBase(workTree, subject).catch(onFetchError);
  return { ...workTree, base, queueBase };
}
