// The `id` of most Google and Azure objects is a path, which shows both the name and the scope in which it is unique.
import type { UniqueName } from "./unique-name.ts";

const RESOURCE_PATH = /^(projects|folders|organizations|\/subscriptions)\//;

/** A path may have the project's number where the argument has its ID. */
const ALWAYS_IN_SCOPE = ["project", "parent"];

/** Returns true if `value` is a segment of `path`, or the path or URL of one of its ancestors. */
function isPartOfPath(path: string, value: string): boolean {
  const lastSegments = value.split("/").slice(-2).join("/");
  return value !== "" && `/${path}/`.toLowerCase().includes(`/${lastSegments}/`.toLowerCase());
}

/**
 * Derives the unique name of an existing object of `type` from its `attributes`.
 * Returns `undefined` unless its `id` is a resource path that ends with the value of a naming argument.
 */
export function findNameInResourcePath(
  type: string,
  attributes: Readonly<Record<string, unknown>>,
): UniqueName | undefined {
  const { id } = attributes;
  if (typeof id !== "string" || !RESOURCE_PATH.test(id)) return undefined;
  const lastSegment = id.split("/").at(-1);
  // Where there is an argument such as `secret_id`, `name` is the provider's copy of it.
  const idArguments = type.split("_").map((word) => `${word}_id`);
  const name = [...idArguments.toReversed(), "name"].find((candidate) => attributes[candidate] === lastSegment);
  if (name === undefined) return undefined;
  const parentPath = id.slice(0, id.lastIndexOf("/"));
  const pathArguments = Object.entries(attributes)
    .filter(([, value]) => typeof value === "string" && isPartOfPath(parentPath, value))
    .map(([argument]) => argument);
  return { name, scope: [...pathArguments, ...ALWAYS_IN_SCOPE], isUpsert: false };
}
