import type { PlannedRoot } from "../analysis/planned-root.ts";
import type { Diagnostic } from "../engine/diagnostics.ts";
import type { Change, Plan } from "../engine/plan.ts";
import type { AddressMove } from "../engine/state-file.ts";
import type { Records } from "../engine/state.ts";
import type { ParseError, Range } from "../hcl/source.ts";
import type { Secrets } from "../redaction/secrets.ts";
import type { FixInOtherRoot, Place, Prose, RuleName, UnprovedFinding } from "../report/finding.ts";
import type { UntriedPlace } from "../report/report.ts";
import type { ResourceChange } from "../report/resource-change.ts";
import type { DeletedRoot } from "../roots/deleted-roots.ts";
import type { LeftOut } from "../roots/left-out.ts";
import type { RootSources } from "../roots/root-source.ts";
import type { UnitExclusion } from "../runner/excluded-unit.ts";
import type { PartialPlan } from "../runner/partial-plan.ts";
import type { DataLoss, UnmatchedPattern, UnprotectedMove } from "./loss.ts";

/** An ignore comment that waives no finding. */
export interface UnusedIgnore {
  readonly file: string;
  readonly line: number;
  /** As written: it may be empty, or no rule's name. */
  readonly rule: string;
  /** The address that a comment on a loss names. */
  readonly address?: string;
  readonly reason: string;
  /** The pull request adds it. Absent with no base to compare. */
  readonly added: boolean | undefined;
  /** It covers findings, but they fail the plan. */
  readonly coversFailure: boolean;
  /** The rules that it could have named. */
  readonly knownRules: readonly Rule[];
}

/** Something that a run could not look into. */
export type Gap =
  | { readonly kind: "out-of-steps"; readonly rule: Rule; readonly at: Range }
  | ({ readonly kind: "partial-plan"; readonly at: Place } & PartialPlan)
  | ({ readonly kind: "excluded-unit" } & UnitExclusion)
  | ({ readonly kind: "left-out" } & LeftOut);

export interface PlacedChange extends Change {
  readonly declaredAt: Place;
  /** The head has its block, with or without this instance. */
  readonly isStillDeclared: boolean;
}

/** What a root's plan creates and destroys. */
export interface RootTurnover {
  /** See `rootName`. */
  readonly name: string;
  readonly path: string;
  readonly engine: RootSources["engine"];
  /** With what it imports. */
  readonly created: readonly PlacedChange[];
  readonly destroyed: readonly PlacedChange[];
}

/** The planned change of one managed instance, joined to its traced origin. */
export interface AnalyzedChange {
  /** As the plan has it. Its values may be sensitive. */
  readonly change: Change;
  /** As the report has it: with its origin, and with only the values that are safe to show. */
  readonly resource: ResourceChange;
  /** The resource's block, or the nearest module call that the user owns. */
  readonly declaredAt: Place;
}

/** What a rule's check is given, by what the rule works from. Those from `errors` on are for what the other rules leave over. */
export interface RuleInputs {
  /** The source alone. Such a rule runs in `scan` too, and in a check it runs while the engine plans. */
  readonly source: RootSources & {
    readonly isScan: boolean;
    /** The modules that a scan reaches from roots other than examples. An example that calls one need not search it again. */
    readonly searchedFolders?: ReadonlySet<string>;
  };
  /** The source joined to its plan, and what the reads that `readsToRepeat` named gave a second time. */
  readonly plan: { readonly root: PlannedRoot; readonly secondReads: Records | undefined };
  /** Each change of a plan that succeeded. If `showsValues` is false, a finding must quote no value. */
  readonly changes: {
    readonly root: PlannedRoot;
    readonly changes: readonly AnalyzedChange[];
    readonly showsValues: boolean;
  };
  /** All the roots of a check, once each is planned. */
  readonly roots: readonly RootTurnover[];
  /** The engine's errors that no rule explains, or in a scan the files that do not parse. */
  readonly errors:
    | {
        readonly root: PlannedRoot;
        readonly unexplained: readonly Diagnostic[];
        readonly secrets: Secrets;
        readonly canEvaluate: boolean;
      }
    | { readonly unparsed: readonly ParseError[] };
  /** What no other finding blocks for. Only a comment that the pull request adds can ignore such a rule's finding. */
  readonly loss: readonly DataLoss[];
  readonly pattern: UnmatchedPattern;
  readonly deletion: DeletedRoot;
  readonly moves: readonly UnprotectedMove[];
  readonly ignore: UnusedIgnore;
  readonly gap: Gap;
}

/** A finding as a check gives it. The pipeline adds the rule's name, the root and the proof. */
export type DraftFinding = Omit<UnprovedFinding, "rule">;

/** A finding, with what the other rules and the proof need to know of it. It is plain data. */
export interface Claim<FixDetails = unknown> {
  readonly draft: DraftFinding;
  /** The name of its root, for a check that is given several. */
  readonly root?: string;
  /** The engine's errors that it accounts for. They are not reported again. */
  readonly explains?: readonly Diagnostic[];
  /** For a finding with a witness: the root variables on which its place depends, by name. Without it, all of them. */
  readonly dependsOnVariables?: readonly string[];
  /** Handed back to the rule's `FixJudge`, which is not asked without it. */
  readonly fixDetails?: FixDetails;
  /** Becomes `Fix.commands` if a plan confirms it, and is not reported otherwise. `description` then joins that of the fix. */
  readonly stateFix?: { readonly moves: readonly AddressMove[]; readonly description: Prose };
}

/** A place that a check could not look into. It is no finding: a scan lists it in the root's report. */
export interface Untried {
  readonly untried: UntriedPlace;
}

/**
 * What a rule adds to the judging of its fixes. The edits of any error or warning are planned, and hold if that plan passes,
 * destroys nothing more, and spares all of the finding's impact.
 */
export interface FixJudge<Details> {
  /** Why the plan with the fix shows that the fix does not work, if it does. */
  objection?(details: Details, planWithFix: Plan): Prose | undefined;
  /**
   * A noun for the cause, if the fix leaves nothing of it. What the plan with the fix still changes is then no fault
   * of that cause: it is taken out of the impact, and does not refute the fix.
   */
  removedCause?(details: Details): string | undefined;
  /** Without this, another root needs no edit of its own. */
  inOtherRoot?(details: Details, root: PlannedRoot): FixInOtherRoot;
  /** Whether the edits name the instance keys of a state, so that every state that uses the edited code has to be planned. */
  dependsOnState?(details: Details): boolean;
  /** Whether the edits may do harm in this root with other inputs. Then too, every state has to be planned. */
  dependsOnInputs?(details: Details, root: PlannedRoot): boolean;
}

/** The kinds of harm that can head a report, the worst first. */
export const HARMS = [
  "lost-data",
  "lost-state",
  "conflict",
  "removed-entries",
  "needless-loss",
  "failure",
  "removed-protection",
  "stale-value",
  "needless-update",
  "risk",
] as const;
export type Harm = (typeof HARMS)[number];

export interface Rule<From extends keyof RuleInputs = keyof RuleInputs, FixDetails = unknown> {
  /** Also the name of its folder and its page. A released name cannot change. */
  readonly name: RuleName;
  /** One sentence, for SARIF. */
  readonly summary: string;
  readonly worksFrom: From;
  /** Pure. If evaluation throws `OutOfSteps`, what a generator has yielded by then is kept, and the report says so. */
  check(input: RuleInputs[From]): Iterable<Claim<FixDetails> | Untried>;
  /** Checks of the same fault that work from something else. */
  readonly alsoChecks?: { readonly [Other in keyof RuleInputs]?: (input: RuleInputs[Other]) => Iterable<Claim> };
  readonly fix?: FixJudge<FixDetails>;
  /**
   * How a report's heading sums up its findings. With `needless-changes` it counts the resources in their impact.
   * With neither, it says "3 findings".
   */
  readonly headline?: "needless-changes" | { readonly harm: Harm; readonly noun: string; readonly predicate: string };
  /** The addresses of data sources that the engine should read after its plan, and before the check. A deferred one is read without its wait. */
  readonly readsToRepeat?: (root: PlannedRoot) => readonly string[];
  /** Its finding is dropped where this other rule reports the same line. */
  readonly yieldsTo?: RuleName;
  /** What was left undone when its check ran out of steps in a file. With this, it gets a notice of its own. */
  readonly describeUnfinished?: (file: string) => Prose;
}

/** A claim with the rule that made it. */
export interface RuleClaim extends Omit<Claim, "draft"> {
  readonly rule: Rule;
  readonly finding: UnprovedFinding;
}

/** A plan that fails cannot be ignored, and neither can a remark on an ignore comment. */
export const isIgnorable = ({ worksFrom }: Rule): boolean => worksFrom !== "errors" && worksFrom !== "ignore";
