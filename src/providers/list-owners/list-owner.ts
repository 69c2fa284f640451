import type { TypePattern } from "../read-facts.ts";

/** An attribute that holds a complete list: the provider removes each entry that the attribute omits. */
export interface EntryList {
  /** The attribute's name, followed by the keys that lead to the list if it is inside a JSON or YAML string. */
  readonly path: readonly [string, ...string[]];
  /** The singular noun for an entry, which takes an "s" in the plural. */
  readonly noun: string;
  /** For a list of objects, the fields that identify an entry. An entry of a map is its key. */
  readonly keyFields?: readonly string[];
  /** Fields in which each value is a separate entry, together with the `keyFields`. */
  readonly memberFields?: readonly string[];
  /** Lowercase values that the provider stores in another form, with that form. */
  readonly aliases?: ReadonlyMap<string, string>;
}

/** Stands for every argument that `ListTarget.typesByArgument` does not name. */
export const OTHER_ARGUMENTS = "*";

/** The object whose lists a resource manages, if the resource is not that object itself. */
export interface ListTarget {
  /** The arguments that select the object, each with the resource types that it can refer to. */
  readonly typesByArgument: Readonly<Record<string, readonly TypePattern[]>>;
  /** Destroying the resource removes all entries. Otherwise it only stops managing them. */
  readonly clearsOnDestroy: boolean;
  /** The entries are objects that use the target, so they are affected even if the target is destroyed too. */
  readonly isUsedByEntries?: boolean;
}

/** A resource type that is authoritative for one or more lists. */
export interface ListOwner {
  readonly lists: readonly EntryList[];
  /** If absent, the lists belong to the resource's own object, and only an update is checked. */
  readonly target?: ListTarget;
  /** The types that manage a single entry of these lists. A remedy recommends the first. */
  readonly entryTypes?: readonly string[];
  /** A boolean argument that makes the resource non-authoritative if it is false. */
  readonly exclusiveArgument?: string;
}

/** By resource type. */
export type ListOwners = Readonly<Record<string, ListOwner>>;
