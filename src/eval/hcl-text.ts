import { quoteString } from "../hcl/serialize.ts";
import { formatNumber } from "./convert.ts";
import { isMapping, isSequence, sortedEntries, type Value } from "./value.ts";

// An object that starts with `for` would be read as a loop.
export const toKey = (key: string): string => (/^[A-Za-z_][\w-]*$/.test(key) && key !== "for" ? key : quoteString(key));

/** A value as HCL on one line. Secret and unknown parts are shown as the engines show them, which is not HCL. */
export function toHcl(value: Value): string {
  if (value.secret) return "(sensitive value)";
  if (isSequence(value)) return `[${value.items.map(toHcl).join(", ")}]`;
  if (isMapping(value)) {
    const members = sortedEntries(value).map(([key, item]) => `${toKey(key)} = ${toHcl(item)}`);
    return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
  }
  if (value.kind === "string") return quoteString(value.value);
  if (value.kind === "number") return formatNumber(value.value);
  if (value.kind === "bool") return String(value.value);
  return value.kind === "null" ? "null" : "(known after apply)";
}
