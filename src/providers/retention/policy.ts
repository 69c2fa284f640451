// The shape of the metadata on which data a resource deletes or keeps. `analysis/changes/retention` reads it.

/**
 * Attribute names joined by dots, without indexes. A name that contains a dot is quoted: `config."retention.ms"`.
 * A path continues into a string that contains JSON. The empty path is the value itself. Within a rule, a path that
 * starts with `/` is relative to the resource.
 */
export type PathPattern = string;

/** Regular expressions by path. An unset value is tested as the empty string. */
export type ValueTests = Readonly<Record<PathPattern, RegExp>>;

/** A value that limits which data a rule selects. */
export interface RetentionCondition {
  readonly path: PathPattern;
  /** Conditions with the same name are compared with each other. The default is `path`. */
  readonly name?: string;
  /**
   * How a property of the data must relate to the value. `atLeast` and `atMost` accept numbers, durations (in seconds)
   * and timestamps; a negative number means infinity. `glob` accepts a trailing `*`.
   */
  readonly operator: "atLeast" | "atMost" | "equals" | "equalsIgnoringCase" | "prefix" | "suffix" | "glob";
  /** The data must match all the values of a list. By default, one is enough. */
  readonly matchesAll?: boolean;
  /** Values that mean the same as null. The empty string always does. */
  readonly unsetValues?: readonly (string | number)[];
  /** The value that the service uses in place of null. */
  readonly defaultValue?: string | number;
  /** Converts a number to the unit of the other conditions with this name. */
  readonly scale?: number;
}

/** Describes the rules by which a resource selects data, either to delete it or to keep it. */
export interface RetentionPolicy<Kind extends string = string> {
  /** Selects the wording of a finding. */
  readonly kind: Kind;
  /** A `deletes` policy is weakened by a rule that selects more, and a `keeps` policy by one that selects less. */
  readonly effect: "deletes" | "keeps";
  /** Only rules with the same subject are compared with each other. */
  readonly subject: string;
  /** The repeated rule, to which the paths below are relative. By default, the resource is the only rule. */
  readonly rules?: PathPattern;
  readonly activeIf?: ValueTests;
  readonly inactiveIf?: ValueTests;
  /** The rule selects data that reaches any of these limits. If there are some and none is set, it selects nothing. */
  readonly limits?: readonly RetentionCondition[];
  /** A value that says what the limits measure. Limits with different units are not compared. */
  readonly unit?: PathPattern;
  /** The data must also match each of these that is set. */
  readonly filters?: readonly RetentionCondition[];
  /** The data must reach all the limits if this matches. */
  readonly intersectsIf?: ValueTests;
  /** Nested groups of limits, each shaped like a rule. */
  readonly nestedRules?: PathPattern;
  /** Data that matches the filters of a rule is exempt from the rules that have a higher number here. */
  readonly priority?: PathPattern;
  /** The rules are exemptions from the resource's `deletes` policies, and matter only if those have a rule. */
  readonly isExemption?: boolean;
}

/** The object that a resource configures, such as the bucket of a lifecycle configuration. */
export interface PolicyTarget {
  /** The resource types that manage such objects. By default, any type. */
  readonly types?: readonly string[];
  /** For each argument that identifies the object, the path of the same value in a resource of `types`. */
  readonly keys: Readonly<Record<string, PathPattern>>;
  /** The resource configures an existing object only if this matches. Otherwise it creates its own. */
  readonly appliesIf?: ValueTests;
}

export interface ResourcePolicies<Kind extends string = string> {
  readonly policies: readonly RetentionPolicy<Kind>[];
  /** Absent if the resource itself is the object. */
  readonly target?: PolicyTarget;
}

/** By resource type. */
export type PolicyTable<Kind extends string> = Readonly<Record<string, ResourcePolicies<Kind>>>;

export type DeletionKind = "retention" | "limit" | "expiry" | "exemption" | "column" | "column family" | "statement";

export type SafeguardKind =
  | "deletion protection"
  | "protection against forced deletion"
  | "purge protection"
  | "backups"
  | "backup retention"
  | "point-in-time recovery"
  | "versioning"
  | "final snapshot"
  | "recovery window";

export const SECONDS_PER_DAY = 86_400;

/** The spellings of a setting that is on, such as `true`, `Enabled` and `DELETE_PROTECTION_ENABLED`. */
export const ENABLED = /^(true|on|alwayson|active|protected|(\w+_)?enabled)$/i;

type LimitOptions = Omit<RetentionCondition, "path" | "operator">;

/** A policy that deletes data once it exceeds the value at `path`. Null and 0 mean no limit, or `defaultValue`. */
export function defineLimit(
  kind: DeletionKind,
  path: PathPattern,
  options: LimitOptions = {},
): RetentionPolicy<DeletionKind> {
  const limit: RetentionCondition = { path, operator: "atLeast", unsetValues: [0], ...options };
  return { kind, effect: "deletes", subject: options.name ?? path, limits: [limit] };
}

/** The metadata of a type that has nothing but retention periods, at `paths`. */
export const defineRetention = (...paths: PathPattern[]): ResourcePolicies<DeletionKind> => ({
  policies: paths.map((path) => defineLimit("retention", path)),
});

/** A policy that keeps the data of each column for as long as `rules` has an entry with that column's name. */
export const defineColumns = (rules: PathPattern): RetentionPolicy<DeletionKind> => ({
  kind: "column",
  effect: "keeps",
  subject: rules,
  rules,
  filters: [{ path: "name", operator: "equalsIgnoringCase" }],
});
