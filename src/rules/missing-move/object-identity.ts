import type { Change } from "../../engine/plan.ts";
import { isJsonArray, type Json, memberOf, stringsIn } from "../../eval/json.ts";
import { areExclusiveTypes, ID_QUALIFIERS, listIdentityArguments } from "../../providers/object-identity.ts";
import type { NamePath } from "./argument-roles.ts";
import type { Likeness } from "./pairing.ts";

/** Returns the non-empty string or number at `path`. A nested block is stored as a list of one element. */
function findScalar(json: Json | undefined, path: NamePath): string | undefined {
  const value = path.reduce<Json | undefined>(
    (parent, name) => memberOf(isJsonArray(parent) ? parent[0] : parent, name),
    json,
  );
  return stringsIn(value).find((scalar) => scalar !== "");
}

/** The old type may have no argument for the ID of its parent. That ID is then a prefix of its own. */
function isStoredValue(value: string, path: NamePath, { before }: Change): boolean {
  const stored = findScalar(before, path);
  if (stored !== undefined) return stored === value;
  return findScalar(before, ["id"])?.toLowerCase().startsWith(`${value.toLowerCase()}/`) === true;
}

/** Returns true if the object that `imported` imports is the one that `destroyed` destroys. */
export function importsSameObject(destroyed: Change, imported: Change): boolean {
  const getValues = (name: string): (string | undefined)[] =>
    [destroyed, imported].map(({ before }) => findScalar(before, [name]));
  const [destroyedId, importedId] = getValues("id");
  const hasOtherQualifier = ID_QUALIFIERS.map(getValues).some(
    ([first, second]) => first !== undefined && second !== undefined && first !== second,
  );
  return importedId !== undefined && importedId === destroyedId && !hasOtherQualifier;
}

/**
 * Compares two instances by the import ID of `created`, or by the arguments that identify an object under both types.
 * Returns `undefined` if those do not decide it, so that all arguments have to be compared.
 *
 * @param createdArguments the arguments of `created`, with null for each unknown value
 */
export function compareIdentity(destroyed: Change, created: Change, createdArguments: Json): Likeness | undefined {
  if (created.imports) return importsSameObject(destroyed, created) ? "same" : "other";
  if (areExclusiveTypes(destroyed.address.type, created.address.type)) return "other";
  if (destroyed.address.type === created.address.type) return undefined;
  const results = listIdentityArguments(created.address.type).map(({ path, isOptional }) => {
    const value = findScalar(createdArguments, path) ?? findScalar(created.after, path);
    if (value !== undefined) return isStoredValue(value, path, destroyed);
    return isOptional && findScalar(destroyed.before, path) === undefined ? true : undefined;
  });
  if (results.includes(false)) return "other";
  return results.length > 0 && results.every(Boolean) ? "same" : undefined;
}
