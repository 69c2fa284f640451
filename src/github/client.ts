import { info } from "@actions/core";
import { context } from "@actions/github";
import { defaults } from "@actions/github/lib/utils";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";
import { Octokit } from "@octokit/rest";
import pRetry from "p-retry";
import * as z from "zod/mini";

const REQUEST_SECONDS = 60;
const RETRIES = 3;
const LONGEST_RATE_LIMIT_SECONDS = 120;

/** GitHub's API, and the repository that the workflow runs in. */
export interface Client {
  readonly api: Octokit;
  readonly repo: { readonly owner: string; readonly repo: string };
}

function waitsOutRateLimit(seconds: number, _request: unknown, _api: unknown, retries: number): boolean {
  const waits = retries < RETRIES && seconds <= LONGEST_RATE_LIMIT_SECONDS;
  if (waits) info(`Waiting ${seconds} s for GitHub's rate limit.`);
  return waits;
}

// The toolkit's own fetch goes through the runner's proxy.
const proxiedFetch = z.custom<typeof fetch>().parse(defaults.request?.fetch);

export function connect(token: string): Client {
  const silent = (): void => undefined;
  const api = new (Octokit.plugin(retry, throttling))({
    auth: token,
    baseUrl: context.apiUrl,
    userAgent: "plangate",
    log: { debug: silent, info: silent, warn: silent, error: silent },
    request: {
      fetch: (url: string, init: RequestInit) =>
        proxiedFetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_SECONDS * 1000) }),
    },
    retry: { retries: RETRIES },
    throttle: { onRateLimit: waitsOutRateLimit, onSecondaryRateLimit: waitsOutRateLimit },
  });
  return { api, repo: context.repo };
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Octokit also gives the status 500 to a request that got no answer. */
const statusOf = (error: unknown): number => z.object({ status: z.number() }).safeParse(error).data?.status ?? 0;

/** The token lacks the right. GitHub answers 404 where a 403 would show that something exists. */
export const isDenied = (error: unknown): boolean =>
  [401, 403, 404].includes(statusOf(error)) && !/rate limit/i.test(messageOf(error));

/** For a request that must not be repeated blindly: see `createOnce`. */
export const NO_BLIND_RETRY = { retries: 0 } as const;

/** A request that fails with a 502 may have taken effect, so each retry looks first. */
export function createOnce(create: () => Promise<unknown>, exists: () => Promise<boolean>): Promise<void> {
  return pRetry(
    async (attempt) => {
      if (attempt === 1 || !(await exists())) await create();
    },
    { retries: RETRIES, shouldRetry: ({ error }) => statusOf(error) >= 500 || statusOf(error) === 429 },
  );
}
