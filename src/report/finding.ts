import type { Json } from "../eval/json.ts";
import { lastLineOf, lineOf, type Range } from "../hcl/source.ts";

/** The name of a rule in `src/rules`, such as `index-risk`. */
export type RuleName = string;

/** The worst first. */
export const SEVERITIES = ["error", "warning", "notice"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** `file` runs from the repository's top, with forward slashes. Lines count from 1. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly endLine?: number;
}

export function placeOf(range: Range): Place {
  const line = lineOf(range);
  const endLine = lastLineOf(range);
  return { file: range.file.path, line, ...(endLine > line && { endLine }) };
}

/**
 * Sentences in which each name, key or quoted piece of the user's text stands between backticks.
 * Nothing else in it is markup, and renderers escape all of it.
 */
export type Prose = string;

/** Marks the user's text within `Prose`. It ends up on one line, and cannot close its own backticks. */
export const code = (text: string): Prose => `\`${text.replaceAll("`", "'").replace(/\s*[\r\n]\s*/g, " ")}\``;

/** `main.tf:12`, as prose. */
export const fileAndLine = (range: Range): Prose => code(`${range.file.path}:${lineOf(range)}`);

export interface CauseStep extends Place {
  readonly message: Prose;
}

export type Damage = "replace" | "destroy" | "update";

export interface Impact {
  readonly address: string;
  /** Where a `moved` block takes it from. */
  readonly previousAddress?: string;
  readonly action: Damage;
  /** The arguments through which the damage arrives. */
  readonly attributes?: readonly string[];
  /** For `index-shift`: the instance whose item this one takes over. */
  readonly takesPlaceOf?: string;
  /** What a second plan, with the fix applied, does to it. */
  readonly withFix?: Damage | "none";
  /** Set when the finding has several roots. */
  readonly root?: string;
}

/** An input that breaks a lookup. */
export interface Witness {
  /** The root variables that differ from today's. */
  readonly vars?: Readonly<Record<string, Json>>;
  /** The same, as the lines of a tfvars file. */
  readonly tfvars?: string;
  /** The data source that has to find nothing. */
  readonly emptyResult?: string;
}

/** Replaces the whole lines `line` to `endLine`. With `endLine` one less than `line`, it inserts before `line`. */
export interface Edit {
  readonly file: string;
  readonly line: number;
  readonly endLine: number;
  /** The lines as they are now, and as they become, without line ends. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

export interface Fix {
  readonly description: Prose;
  /** Absent when there is only advice. Edits never overlap. */
  readonly edits?: readonly Edit[];
  /** Lines for a POSIX shell, to run in this order in the root's folder. A plan of a copy of the state has confirmed them. */
  readonly commands?: readonly string[];
  /** HCL to add by hand, where no edit can be offered. Any number of lines. */
  readonly configuration?: string;
  /** The edits leave some of the places in `alsoAt` as they are. */
  readonly partial?: boolean;
  /** A plan with the edits or the commands applied showed that they work. */
  readonly confirmed?: boolean;
  /** Of a confirmed fix: all that the plan still replaces or destroys with it, for whatever reason. */
  readonly stillLost?: readonly Impact[];
}

/** What a fix means for another root that uses an edited file. `obstacle` ends "The fix edits a file of ROOT too, …". */
export type FixInOtherRoot =
  | { readonly edits: readonly Edit[] }
  /** With `isHarmful`, the edits are known to break that root, and are not offered. */
  | { readonly obstacle: Prose; readonly isHarmful?: boolean };

/** Why a finding does not count towards the verdict. */
export interface Waiver {
  readonly by: "comment" | "label" | "removed";
  readonly reason: string;
  /** The pull request itself adds the ignore comment. */
  readonly added?: boolean;
}

export interface FurtherPlace extends Place {
  /** For a lookup: what its own finding would have. */
  readonly subject?: string;
}

export interface Finding extends Place {
  readonly rule: RuleName;
  readonly severity: Severity;
  /** What the line does, to follow its place in a heading: "makes `module.cluster` wait for a tag change". */
  readonly title: Prose;
  /** Why, in a plain sentence or two that stand alone. */
  readonly message: Prose;
  /** What the engine printed, with secrets taken out. Plain text of any number of lines. */
  readonly detail?: string;
  /** The block or lookup at fault, named so that moving or reformatting it changes nothing. */
  readonly subject: string;
  /** The names of the roots in which it arises: see `rootName`. */
  readonly roots: readonly string[];
  readonly cause: readonly CauseStep[];
  /** For `index-risk`: further lookups that the witness breaks. For `data-loss`: the blocks of the resources. */
  readonly alsoAt?: readonly FurtherPlace[];
  /** For `spurious-reread`: every read that the cause defers without need. */
  readonly reads?: readonly string[];
  readonly impact: readonly Impact[];
  readonly witness?: Witness;
  readonly fix?: Fix;
  /** Of the witness, if there is one; else of the fix. */
  readonly proof: "confirmed" | "unchecked";
  /** Why it is unchecked. */
  readonly proofReason?: Prose;
  /** The pull request brought the cause in, rather than only setting it off. Absent with no base to compare. */
  readonly introduced?: boolean;
  /** A check of the base would find it too, as with drift or a read that changes in every plan. */
  readonly inBase?: boolean;
  /** The plan fails because of it, so that no ignore or severity makes it pass. */
  readonly failsPlan?: boolean;
  /** No ignore comment waives it: only the accept label does. */
  readonly needsLabel?: boolean;
  readonly ignored?: Waiver;
}

/** The other places that a finding's witness breaks. */
export const furtherLookupsOf = ({ witness, alsoAt = [] }: Finding): readonly FurtherPlace[] => (witness ? alsoAt : []);

/** A finding as one for each of its lookups, for what has to treat them one by one. */
export const oneForEachLookup = (finding: Finding): Finding[] => [
  finding,
  ...furtherLookupsOf(finding).map((place) => ({ ...finding, ...place })),
];

/** The first line of a range. A finding on a whole block points at its header. */
export const startOf = (range: Range): Place => ({ file: range.file.path, line: lineOf(range) });

export const stepAt = (range: Range, message: Prose): CauseStep => ({ ...startOf(range), message });

/** What replaces or destroys is an error, what only updates is a warning, and what changes nothing is a notice. */
export const severityOf = (impact: readonly Impact[]): Severity =>
  impact.some(({ action }) => action !== "update") ? "error" : impact.length > 0 ? "warning" : "notice";

/** A finding before the pipeline has added its roots, and what the engine said of it. */
export type UnprovedFinding = Omit<Finding, "roots" | "proof">;

/** The subject of a finding on an ignore comment. */
export const ignoreSubject = (rule: RuleName, reason: string): string => `${rule} ${reason}`.trim();
