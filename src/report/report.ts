import type { UnrecognizedChange } from "../engine/unrecognized-changes.ts";
import { type Finding, type Place, type Prose, SEVERITIES, type Severity } from "./finding.ts";
import type { ActionInvocation, EngineRemark, OutputChange, ResourceChange } from "./resource-change.ts";

export type Verdict = "pass" | "fail" | "error";

export interface ChangeCounts {
  readonly add: number;
  readonly change: number;
  readonly replace: number;
  readonly destroy: number;
}

/**
 * - `module-not-installed`: the code of a module call is not here.
 * - `unknown-instances`: only a plan can tell the `count` or `for_each` around the lookup.
 * - `unknown-value`: only a plan can tell what it looks into, or a condition around it.
 * - `not-reached`: none of the inputs that were tried evaluates it.
 */
export const UNTRIED_REASONS = ["module-not-installed", "unknown-instances", "unknown-value", "not-reached"] as const;
export type UntriedReason = (typeof UNTRIED_REASONS)[number];

/** A lookup or a module call of which a scan can say nothing. */
export interface UntriedPlace extends Place {
  readonly reason: UntriedReason;
}

/** A `fileset` call or a directory read that also matches untracked files. */
export interface PartialFileSet {
  /** Relative to the repository root, as are `files`. */
  readonly pattern: string;
  /** The tracked files that match. */
  readonly files: readonly string[];
}

/** What the source digests of a root module cover, so that `verify` can reproduce them. Empty lists are absent. */
export interface DigestScope {
  /** The version of the digest scheme. Digests of different versions cannot be compared. */
  readonly version: number;
  /** The root variables whose values came from outside the repository. */
  readonly excludedVariables?: readonly string[];
  /** The untracked files that the source reads or consists of. */
  readonly excludedFiles?: readonly string[];
  readonly partialFileSets?: readonly PartialFileSet[];
  /** The module calls whose source was not installed. */
  readonly excludedModules?: readonly string[];
  /** The tracked `backend-config` files, relative to the root module. */
  readonly backendFiles?: readonly string[];
}

export interface RootReport {
  /** From the repository's top, with forward slashes; "." is the top itself. */
  readonly path: string;
  /** Set when the config file has the root planned under several environments. */
  readonly environment?: string;
  /**
   * - `planned`, `scanned`: it was checked.
   * - `failed`: `init` or `plan` failed through a fault in the source.
   * - `error`: it could not be checked, and `error` says why.
   * - `deleted`: the pull request removes it.
   */
  readonly status: "planned" | "scanned" | "failed" | "error" | "deleted";
  /** For a deleted root module: the new one that keeps its state. */
  readonly movedTo?: string;
  readonly error?: Prose;
  /** What the engine printed about that error, with secrets taken out. */
  readonly detail?: string;
  /** YAML for the config file that resolves that error. */
  readonly suggestedConfig?: string;
  readonly engine?: { readonly name: "Terraform" | "OpenTofu"; readonly version: string };
  readonly changes?: ChangeCounts;
  /** These four are absent where there is no plan, and in a report of the first release. */
  readonly resources?: readonly ResourceChange[];
  readonly outputs?: readonly OutputChange[];
  readonly failedChecks?: readonly EngineRemark[];
  readonly warnings?: readonly EngineRemark[];
  /** Absent if the plan invokes no action. */
  readonly invocations?: readonly ActionInvocation[];
  /** The changes that plangate does not know, other than those in `resources`. Absent if there are none. */
  readonly unrecognizedChanges?: readonly UnrecognizedChange[];
  /** Absent if the report has no source digests. */
  readonly digestScope?: DigestScope;
  /** A digest of the tracked backend settings that select the state. */
  readonly stateLocationDigest?: string;
  /** Only in a scan, and absent if all was looked into. */
  readonly untried?: readonly UntriedPlace[];
  /** What a reviewer should know: an empty state, what was not analysed or proved, what to apply first. */
  readonly notes: readonly Prose[];
}

/** When findings fail the check. A failed plan, or a root that could not be checked, never passes. */
export interface Policy {
  readonly failOn: Severity;
  readonly warnOnly: boolean;
}

export interface Report {
  readonly version: 1;
  /** A scan reads the source alone, and never stands in for a check. */
  readonly mode: "check" | "scan";
  readonly verdict: Verdict;
  readonly policy: Policy;
  /** Why the run as a whole could not be done, or is incomplete. */
  readonly errors: readonly Prose[];
  readonly roots: readonly RootReport[];
  /** The worst first. */
  readonly findings: readonly Finding[];
}

export const EXIT_CODES: Readonly<Record<Verdict, number>> = { pass: 0, fail: 1, error: 2 };

export const rootName = ({ path, environment }: Pick<RootReport, "path" | "environment">): string =>
  environment === undefined ? path : `${path} (${environment})`;

const rank = (severity: Severity): number => SEVERITIES.indexOf(severity);

export const blocks = (finding: Finding, { failOn, warnOnly }: Policy): boolean =>
  finding.failsPlan === true || (!warnOnly && !finding.ignored && rank(finding.severity) <= rank(failOn));

const destroyed = ({ impact }: Finding): number => impact.filter(({ action }) => action !== "update").length;

const worstFirst = (a: Finding, b: Finding): number =>
  Number(a.ignored !== undefined) - Number(b.ignored !== undefined) ||
  rank(a.severity) - rank(b.severity) ||
  destroyed(b) - destroyed(a) ||
  (a.file < b.file ? -1 : Number(a.file > b.file)) ||
  a.line - b.line;

/** The one way to make a report, so that its verdict always follows from its content. */
export function makeReport({ mode, policy, errors, roots, findings }: Omit<Report, "version" | "verdict">): Report {
  const fails = findings.some((finding) => blocks(finding, policy)) || roots.some(({ status }) => status === "failed");
  const incomplete = errors.length > 0 || roots.some(({ status }) => status === "error");
  const verdict = fails ? "fail" : incomplete ? "error" : "pass";
  return { version: 1, mode, verdict, policy, errors, roots, findings: findings.toSorted(worstFirst) };
}

export const DEFAULT_POLICY: Policy = { failOn: "error", warnOnly: false };

/** The report of a run that could not be done. */
export const errorReport = (mode: Report["mode"], errors: readonly Prose[]): Report =>
  makeReport({ mode, policy: DEFAULT_POLICY, errors, roots: [], findings: [] });
