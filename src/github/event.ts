import { context } from "@actions/github";
import * as z from "zod/mini";
import { code } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { type Client, messageOf } from "./client.ts";

export interface PullRequest {
  readonly number: number;
  readonly head: string;
  /** A commit of the base branch, which need not be its last. */
  readonly base: string;
  readonly baseBranch: string | undefined;
  readonly isClosed: boolean;
  readonly mergedAt: number | undefined;
  readonly isFork: boolean;
  readonly labels: readonly string[];
}

/** What a run is about. */
export interface Subject {
  /** The commit that gets the check: for a pull request, its head. */
  readonly commit: string;
  readonly pull?: PullRequest;
  /** In a merge queue, the number of the pull request that is queued. */
  readonly queued?: number;
  /** In a merge queue, the ref of the branch into which it merges. */
  readonly queueTarget?: string;
  /** Without a pull request, the commit or ref to compare with. If there is none, every root is checked. */
  readonly base?: string;
}

const label = z.object({ name: z.string() });

const pullRequest = z.object({
  number: z.number(),
  state: z.optional(z.string()),
  merged_at: z.nullish(z.string()),
  head: z.object({ sha: z.string(), repo: z.nullish(z.object({ full_name: z.optional(z.string()) })) }),
  base: z.object({ sha: z.string(), ref: z.optional(z.string()) }),
  labels: z._default(z.array(label), []),
});

const mergeGroupEvent = z.object({
  merge_group: z.object({ base_sha: z.string(), base_ref: z.optional(z.string()), head_ref: z.optional(z.string()) }),
});

const pushEvent = z.object({ before: z.string() });

const privateEvent = z.object({ repository: z.object({ private: z.literal(true) }) });

/** An internal repository counts as private, and one of which the event does not say does not. */
export const isPrivateRepository = (): boolean => privateEvent.safeParse(context.payload).success;

const eventWithTrunk = z.object({ repository: z.object({ default_branch: z.string() }) });

export const defaultBranch = (): string | undefined =>
  eventWithTrunk.safeParse(context.payload).data?.repository.default_branch;

const fullName = (): string => `${context.repo.owner}/${context.repo.repo}`;

export const repositoryUrl = (): string => `${context.serverUrl}/${fullName()}`;

export const runUrl = (): string | undefined =>
  context.runId ? `${repositoryUrl()}/actions/runs/${context.runId}` : undefined;

export function toPullRequest(data: unknown): PullRequest {
  const { number, state, merged_at: mergedAt, head, base, labels } = pullRequest.parse(data);
  // A fork that was deleted has no repository.
  const isFork = head.repo?.full_name?.toLowerCase() !== fullName().toLowerCase();
  return {
    number,
    head: head.sha,
    base: base.sha,
    baseBranch: base.ref,
    isClosed: state === "closed",
    mergedAt: mergedAt ? Date.parse(mergedAt) : undefined,
    isFork,
    labels: labels.map(({ name }) => name),
  };
}

/** As it is now. The event has it as it was when the first attempt of the run began. */
export async function fetchPullRequest({ api, repo }: Client, number: number): Promise<PullRequest> {
  const { data } = await api.pulls.get({ ...repo, pull_number: number });
  return toPullRequest(data);
}

function commitBeforePush(): string | undefined {
  const before = pushEvent.safeParse(context.payload).data?.before;
  return before !== undefined && /[^0]/.test(before) ? before : undefined;
}

/** A push to a branch answers for all that the branch changes, or its check would hide an earlier push's failure. */
function baseOfPush(): string | undefined {
  const trunk = defaultBranch();
  if (trunk !== undefined && context.ref !== `refs/heads/${trunk}`) return `refs/heads/${trunk}`;
  return commitBeforePush();
}

/** What is applied is the run's own commit, and never the head of a pull request. */
export function subjectToApply(): Subject {
  if (!context.sha) throw new Refusal("`GITHUB_SHA` is not set. Outside GitHub Actions, use `plangate verify`.");
  return { commit: context.sha, base: context.eventName === "push" ? commitBeforePush() : undefined };
}

export async function subjectOf(client: Client, number: number | undefined): Promise<Subject> {
  const own = context.payload.pull_request && toPullRequest(context.payload.pull_request);
  if (own && (number ?? own.number) === own.number) return { commit: own.head, pull: own };
  if (number !== undefined) {
    const pull = await fetchPullRequest(client, number).catch((error: unknown) => {
      throw new Refusal(
        `Pull request ${number} could not be read: ${code(messageOf(error))}. ` +
          "Check `pr-number`, and give the job `pull-requests: read`.",
      );
    });
    return { commit: pull.head, pull };
  }
  if (!context.sha) throw new Refusal("`GITHUB_SHA` is not set. Outside GitHub Actions, use `plangate check`.");
  if (context.eventName !== "merge_group") {
    return { commit: context.sha, base: context.eventName === "push" ? baseOfPush() : undefined };
  }
  const group = mergeGroupEvent.parse(context.payload).merge_group;
  const queued = /\/pr-(\d+)-[0-9a-f]+$/.exec(group.head_ref ?? "")?.[1];
  return {
    commit: context.sha,
    base: group.base_sha,
    queueTarget: group.base_ref,
    queued: queued === undefined ? undefined : Number(queued),
  };
}

/** Only a fork's own `pull_request` run is kept from the repository's secrets. */
export function refuseToPlanFork({ pull }: Subject): void {
  if (!pull?.isFork) return;
  const isOwnEvent = context.payload.pull_request?.number === pull.number;
  if (isOwnEvent && context.eventName === "pull_request") return;
  throw new Refusal(
    `This pull request comes from a fork, and is not planned ${isOwnEvent ? `under ${code(context.eventName)}` : "by `pr-number`"}: ` +
      "a plan runs the fork's code, which would get this repository's secrets. " +
      "Run plangate on `pull_request`, or use `mode: scan`.",
  );
}

/** A run for the old base of a pull request shares its commit with the run for the new one, and may end after it. */
export const isRetargeted = (checked: PullRequest, present: PullRequest): boolean =>
  checked.head === present.head && checked.baseBranch !== present.baseBranch;
