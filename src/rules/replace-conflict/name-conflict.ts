import { isUnset, sameJson } from "../../analysis/agreement.ts";
import type { Change } from "../../engine/plan.ts";
import { isJsonArray, type Json, memberOf } from "../../eval/json.ts";
import { providerNameOf } from "../../providers/type-patterns.ts";
import { findUniqueName, PROVIDERS_WITH_UNIQUE_NAMES } from "../../providers/unique-names/index.ts";

export interface NameConflict {
  /** The path of the attribute that the old and the new object share. */
  readonly attribute: string;
  /** `unknown` is for a provider without metadata, whose names may not have to be unique. */
  readonly outcome: "create-fails" | "object-deleted" | "unknown";
}

/** Follows a dotted `path` through values or through a mask, and enters the first item of each block list. */
function findAttribute(values: Json, path: string): Json | undefined {
  return path.split(".").reduce<Json | undefined>((parent, name) => {
    const block = isJsonArray(parent) ? parent[0] : parent;
    return block === true ? true : memberOf(block, name);
  }, values);
}

/** A provider may store a path or a URL where the source has only its last segment. */
function isSameReference(before: Json | undefined, after: Json | undefined): boolean {
  if (typeof before !== "string" || typeof after !== "string") return sameJson(before, after);
  return before === after || before.endsWith(`/${after}`);
}

function isScopeUnchanged(change: Change, path: string, isConfigured: (path: string) => boolean): boolean {
  if (change.replacePaths?.some((steps) => steps.join(".") === path)) return false;
  // An unconfigured attribute gets the same default again. A configured one refers to a new object.
  if (findAttribute(change.unknown, path) === true) return !isConfigured(path);
  return isSameReference(findAttribute(change.before, path), findAttribute(change.after, path));
}

function isNameUnchanged({ before, after }: Change, path: string): boolean {
  const name = findAttribute(after, path);
  return !isUnset(name) && name === findAttribute(before, path);
}

/**
 * Returns the conflict between the old and the new object of the replacement `change`, or `undefined` if they can coexist.
 *
 * @param isConfigured returns true if the head's source sets the attribute at a dotted path
 */
export function findNameConflict(change: Change, isConfigured: (path: string) => boolean): NameConflict | undefined {
  const { type } = change.address;
  const uniqueName = findUniqueName(type, change.before);
  if (!uniqueName) {
    const mayConflict = !PROVIDERS_WITH_UNIQUE_NAMES.has(providerNameOf(type)) && isNameUnchanged(change, "name");
    return mayConflict ? { attribute: "name", outcome: "unknown" } : undefined;
  }
  const { name, scope, isUpsert } = uniqueName;
  const hasConflict =
    isNameUnchanged(change, name) && scope.every((path) => isScopeUnchanged(change, path, isConfigured));
  return hasConflict ? { attribute: name, outcome: isUpsert ? "object-deleted" : "create-fails" } : undefined;
}
