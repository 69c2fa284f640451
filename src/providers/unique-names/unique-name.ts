/** The attributes whose values no two objects of a type can share. Each is a path with dots and without indexes. */
export interface UniqueName {
  readonly name: string;
  /** The attributes within whose values the name is unique, such as a region or a parent object. */
  readonly scope: readonly string[];
  /** A second create succeeds and returns or overwrites the existing object, instead of failing. */
  readonly isUpsert: boolean;
}

/** By resource type: the name's attribute, followed by those of its scope. */
type KeysByType = Readonly<Record<string, readonly [string, ...string[]]>>;

/** Converts `keysByType` to map entries, and adds `commonScope` to the scope of each type. */
export const buildUniqueNames = (
  keysByType: KeysByType,
  { commonScope = [], isUpsert = false }: { commonScope?: readonly string[]; isUpsert?: boolean } = {},
): [string, UniqueName][] =>
  Object.entries(keysByType).map(([type, [name, ...scope]]) => [
    type,
    { name, scope: [...scope, ...commonScope], isUpsert },
  ]);
