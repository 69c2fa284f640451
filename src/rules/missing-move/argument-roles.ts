import { DESCRIPTIONS, GRANTEE, LABELS, NAMES, PURPOSE } from "../../providers/conventions.ts";

/** The names along a path, without its indexes. */
export type NamePath = readonly string[];

export const isLabel = (path: NamePath): boolean => path.some((name) => LABELS.has(name) || DESCRIPTIONS.has(name));

/** Servers, volumes and networks often have no other name than this tag. */
export const NAME_TAG = ["tags", "Name"] as const;

export const isNameTag = (path: NamePath): boolean => path.at(-2) === NAME_TAG[0] && path.at(-1) === NAME_TAG[1];

/** `bucket`, `metadata.name`, or `function_name` of an `aws_lambda_function`; but not `key_name` of an instance. */
export function namesObject(type: string, path: NamePath): boolean {
  if (isNameTag(path)) return true;
  const name = path.at(-1) ?? "";
  const [, stem] = /^(\w+)_(?:name|identifier|id)$/.exec(name) ?? [];
  return path.length <= 2 && (NAMES.has(name) || (stem !== undefined && type.endsWith(`_${stem}`)));
}

/** Whether another value at a path would make it another object, or one for someone else. */
export const identifies = (type: string, path: NamePath): boolean =>
  namesObject(type, path) || PURPOSE.test(path.at(-1) ?? "");

/** Returns true if `path` names the object, its grantee or its parent, such as `secret_id` of a `*_secret_version`. */
export function identifiesOwner(type: string, path: NamePath): boolean {
  const name = path.at(-1) ?? "";
  const parent = name.replace(/_(name|id|arn)$/, "");
  return namesObject(type, path) || GRANTEE.test(name) || (parent !== name && type.includes(`_${parent}_`));
}

/** The same as `identifies`, for a type that is not known. */
export const mayIdentify = (path: NamePath): boolean => identifies("", path) || (path.at(-1) ?? "").endsWith("_name");
