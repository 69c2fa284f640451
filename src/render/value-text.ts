// A value of the plan on one line, much as HCL writes it.
import { isJsonArray, isJsonObject, type Json } from "../eval/json.ts";
import { CHANGED_HIDDEN_PART, HIDDEN_PART, UNKNOWN_PART, type ValueChange } from "../report/resource-change.ts";

/** A value, or the words that stand in place of one. */
export interface ValueText {
  readonly text: string;
  readonly isValue: boolean;
}

const PLACEHOLDERS: readonly Json[] = [UNKNOWN_PART, HIDDEN_PART, CHANGED_HIDDEN_PART];
const DEEPEST_LEVEL = 20;
const LEAD_IN_LENGTH = 20;

// A code span cannot hold a backtick, and another character in its place would be another value.
const quote = (text: string): string => JSON.stringify(text).replaceAll("`", "\\u0060");

export function oneLine(value: Json, level = 0): string {
  if (typeof value === "string") return PLACEHOLDERS.includes(value) ? value : quote(value);
  if (level > DEEPEST_LEVEL) return "…";
  if (isJsonArray(value)) return `[${value.map((item) => oneLine(item, level + 1)).join(", ")}]`;
  if (!isJsonObject(value)) return String(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${/^[a-z_][\w-]*$/i.test(key) ? key : quote(key)} = ${oneLine(member, level + 1)}`,
  );
  return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
}

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length).replace(/\p{Cs}$/u, "")}…` : text;

/** Two long texts may differ only near their ends, so both start shortly before their first difference. */
export function clipPair(before: string, after: string, length: number): [string, string] {
  if (before.length <= length && after.length <= length) return [before, after];
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const start = shared > length - LEAD_IN_LENGTH ? shared - LEAD_IN_LENGTH : 0;
  const part = (text: string): string =>
    clip(start === 0 ? text : `…${text.slice(start).replace(/^\p{Cs}/u, "")}`, length);
  return [part(before), part(after)];
}

/** What is new has no old value, so none is hidden. */
export const asNew = (change: ValueChange): ValueChange =>
  change.before === null ? change : { ...change, before: null };

/** Returns `change` with its preview, if it has one, as the new value. */
export const applyPreview = (change: ValueChange): ValueChange =>
  change.preview ? { before: change.before, after: change.preview.value } : change;

function textOf(value: Json | undefined, absent: string): ValueText {
  if (value === undefined) return { text: absent, isValue: false };
  return value === null ? { text: "(not set)", isValue: false } : { text: oneLine(value), isValue: true };
}

/** The old and the new value, each of about `length` characters at most. */
export function valueTexts(change: ValueChange, length: number): [ValueText, ValueText] {
  const before = textOf(change.before, HIDDEN_PART);
  const after = textOf(applyPreview(change).after, change.unknown ? UNKNOWN_PART : HIDDEN_PART);
  const [beforeText, afterText] = clipPair(before.text, after.text, length);
  return [
    { ...before, text: beforeText },
    { ...after, text: afterText },
  ];
}
