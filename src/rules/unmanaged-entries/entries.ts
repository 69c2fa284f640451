import { load } from "js-yaml";
import { isJsonArray, isJsonObject, type Json, memberOf, stringsIn } from "../../eval/json.ts";
import { DELETED_PRINCIPAL } from "../../providers/list-owners/index.ts";
import type { EntryList } from "../../providers/list-owners/list-owner.ts";

export interface ListEntry {
  /** The identifying values, as the provider stores them. They may be sensitive. */
  readonly values: readonly string[];
  /** The same for display, with field names if there are several values. */
  readonly label: string;
}

/** By a key that is equal for equal entries, whether they come from the source or from the provider. */
export type Entries = ReadonlyMap<string, ListEntry>;

type Field = readonly [name: string, value: string];

/** Providers store an omitted field as one of these. */
const ZERO_VALUES = new Set(["", "0", "false"]);

/** Returns the canonical form of `value`, which is a field of an entry of `list`. */
export function normalizeValue(list: EntryList, value: string): string {
  const lowercase = value.toLowerCase().replace(/\.$/, "");
  return list.aliases?.get(lowercase) ?? lowercase;
}

/** Parses `json` if it is a string of JSON or YAML. Returns `undefined` if that string is invalid. */
function decodeDocument(json: Json | undefined): Json | undefined {
  if (typeof json !== "string") return json;
  try {
    // Aliases could expand a short document to a very large one.
    const document: unknown = load(json, { maxAliases: 0 });
    return isJsonObject(document) || isJsonArray(document) ? document : undefined;
  } catch {
    return undefined;
  }
}

function listFields(item: Json, name: string): Field[] {
  const field = memberOf(item, name) ?? null;
  return (isJsonArray(field) ? field : [field])
    .map((value): Field => [name, value === true ? "true" : formatValue(value)])
    .filter(([, value]) => !ZERO_VALUES.has(value));
}

/** A nested block is formatted as its values, in the order of their names. */
const formatValue = (value: Json): string =>
  isJsonObject(value)
    ? Object.keys(value)
        .sort()
        .map((name) => formatValue(value[name] ?? null))
        .join("/")
    : stringsIn(value).join("/");

function splitItem({ keyFields, memberFields }: EntryList, item: Json): Field[][] {
  if (!keyFields) return [listFields({ value: item }, "value")];
  const key = keyFields.flatMap((name) => listFields(item, name));
  return memberFields
    ? memberFields.flatMap((name) => listFields(item, name)).map((member) => [...key, member])
    : [key];
}

/** Extracts the entries of `list` from the `attributes` of a resource. An unknown value must be null or absent there. */
export function extractEntries(list: EntryList, attributes: Json | undefined): Entries {
  const collection = list.path.reduce((parent, name) => decodeDocument(memberOf(parent, name)), attributes);
  const items = isJsonArray(collection) ? collection : Object.keys(isJsonObject(collection) ? collection : {});
  const entries = new Map<string, ListEntry>();
  for (const fields of items.flatMap((item) => splitItem(list, item))) {
    const values = fields.map(([, value]) => value);
    if (values.length === 0 || values.some((value) => DELETED_PRINCIPAL.test(value))) continue;
    const key = JSON.stringify(values.map((value) => normalizeValue(list, value)));
    const label = (values.length === 1 ? values : fields.map(([name, value]) => `${name}=${value}`)).join(" ");
    entries.set(key, { values, label });
  }
  return entries;
}
