import type { Prose } from "./finding.ts";
import type { RootReport, Verdict } from "./report.ts";
import type { ResourceAction } from "./resource-change.ts";

/** Something that a plan does, and that the reviewed report does not have. It holds no value. */
export interface NewChange {
  /** Of a managed instance or an action, or `output.NAME`. An unrecognized change with no address has its plan field. */
  readonly address: string;
  readonly action: ResourceAction | "invoke" | "unrecognized";
  /** What is new. `replacement` is a reviewed attribute that has come to force one. */
  readonly kind: "address" | "action" | "attribute" | "value" | "replacement";
  /** A path of the report, or else a top-level attribute: the keys of a map may be secrets. */
  readonly attribute?: string;
  readonly message: Prose;
}

export interface VerifiedRoot extends Pick<RootReport, "path" | "environment" | "error" | "notes"> {
  readonly verdict: Verdict;
  readonly new: readonly NewChange[];
}

/** Whether the plans that are about to be applied do nothing beyond what was reviewed. */
export interface Verification {
  readonly version: 1;
  readonly mode: "verify";
  readonly verdict: Verdict;
  /** Why nothing could be compared. */
  readonly errors: readonly Prose[];
  readonly notes: readonly Prose[];
  readonly roots: readonly VerifiedRoot[];
}

/** The one way to make a verification, so that its verdict always follows from its content. */
export function makeVerification({
  errors = [],
  notes = [],
  roots = [],
}: Partial<Pick<Verification, "errors" | "notes" | "roots">>): Verification {
  const has = (wanted: Verdict): boolean => roots.some(({ verdict }) => verdict === wanted);
  const verdict = has("fail") ? "fail" : has("error") || errors.length > 0 ? "error" : "pass";
  return { version: 1, mode: "verify", verdict, errors, notes, roots };
}
