import type { EngineVersion } from "../engine/version.ts";
import type { ReadKnowledge } from "../providers/read-knowledge.ts";
import type { StateOwnerFinder } from "../roots/state-owners.ts";
import type { Revisions } from "../roots/target.ts";
import type { ProviderCache } from "./provider-cache.ts";

/** How engines are run, for all the targets of one check. */
export interface PlanSettings {
  /** The environment that engines start from. It holds no GitHub token. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** Added for `init` alone: credentials for private modules. */
  readonly initEnv: Readonly<Record<string, string>>;
  /** More values that must never be shown, such as the token. */
  readonly secrets: readonly string[];
  /** How many targets are planned at once. */
  readonly parallelism: number;
  /** For each command of an engine. */
  readonly timeoutSeconds: number;
  /** For all the plans that proof makes. 0 switches proof off. */
  readonly proofSeconds: number;
  /** Those plans refresh for themselves, and do not start from what the first one saw. */
  readonly proofRefreshes?: boolean;
  /** Absent if the built-in facts are all that is known. */
  readonly readKnowledge?: ReadKnowledge;
  readonly findStateOwners?: StateOwnerFinder;
  /** In a merge queue with entries ahead: the work tree compared with the branch into which the queue merges. */
  readonly targetBranchRevisions?: Revisions;
  /** False if the report hides all values. */
  readonly showsValues?: boolean;
  /** Takes plain text that holds no secret. */
  readonly progress: (line: string) => void;
}

/** What the roots of one run share. */
export interface Run {
  readonly revisions: Revisions;
  readonly settings: PlanSettings;
  /** A private folder, removed when the run ends. */
  readonly folder: string;
  /** By `engineChoiceOf`. */
  readonly versions: Map<string, Promise<EngineVersion>>;
  readonly providerCache: ProviderCache;
  /** The providers' cache is not safe under two `init`s at once. */
  readonly oneAtATime: <Result>(work: () => Promise<Result>) => Promise<Result>;
}
