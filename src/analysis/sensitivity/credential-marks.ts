import { mapAttributes } from "../values.ts";
import { isMapping, isSequence, type Mapping, markSecret, type Value } from "../../eval/value.ts";
import { isCredentialEntry, isEntryValue } from "./credentials.ts";
import { isCredentialName } from "./secret-names.ts";

/** An ARN says where a credential is kept. */
const mayBeCredentialValue = (value: Value): boolean =>
  value.kind !== "bool" && value.kind !== "null" && !(value.kind === "string" && /^(arn:|$)/.test(value.value));

function markMembers(mapping: Mapping, isCredential: boolean): Mapping {
  const names = [...mapping.entries].flatMap(([key, member]) =>
    member.kind === "string" ? [[key, member.value] as const] : [],
  );
  const isEntry = isCredentialEntry(Object.fromEntries(names));
  return mapAttributes(mapping, (member, key) =>
    mark(member, isCredential || isCredentialName(key) || (isEntry && isEntryValue(key))),
  );
}

const knownMarked = new WeakMap<Value, Value>();

function mark(value: Value, isCredential: boolean): Value {
  if (!isSequence(value) && !isMapping(value)) return markSecret(value, isCredential && mayBeCredentialValue(value));
  const known = isCredential ? undefined : knownMarked.get(value);
  if (known) return known;
  // The objects of a list, such as a container's `secrets`, say by their own names what they hold.
  const marked = isSequence(value)
    ? { ...value, items: value.items.map((item) => mark(item, isCredential && !isMapping(item))) }
    : markMembers(value, isCredential);
  if (!isCredential) knownMarked.set(value, marked).set(marked, marked);
  return marked;
}

/** Marks what stands under a credential's name, at any depth. Keys and switches stay as they are. */
export const withCredentialsMarked = (value: Value, name = ""): Value => mark(value, isCredentialName(name));
