import type { TypePattern } from "../read-facts.ts";

/**
 * A test of an object's stored attributes, which holds if every entry does. A key is an attribute path, with dots and
 * without list indexes. It may continue into a JSON string, and `*` stands for any one key.
 * `true` requires a value other than null, `false`, `""` or an empty list; `false` requires that there is none;
 * a regular expression must match a value.
 */
export type AttributeCondition = Readonly<Record<string, boolean | RegExp>>;

/** Conditions by resource type. One that holds is enough. */
export type ConditionsByType = Readonly<Record<TypePattern, readonly AttributeCondition[]>>;

/** The resource types of one provider that hold data which no apply restores. Its other types hold none. */
export interface DataHolders {
  /** The prefix of the provider's type names. */
  readonly provider: string;
  readonly types: readonly string[];
  /** Types that hold data only under a condition, such as a manifest of a certain kind. */
  readonly typesWhen?: ConditionsByType;
  /**
   * Types whose content an apply writes again from the source, with the arguments that have it. They hold data if one
   * of those is under `ignore_changes`, because the real content is then set outside Terraform.
   */
  readonly contentArguments?: Readonly<Record<string, readonly string[]>>;
  /** When an object has no data of its own: a view, an external table, a replica. */
  readonly emptyWhen?: ConditionsByType;
  /** When a destroy only removes the object from the state, or archives it. */
  readonly retainedWhen?: ConditionsByType;
}
