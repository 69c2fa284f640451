import { escape as escapeQuery } from "node:querystring";
import { type Json, stringsIn } from "../eval/json.ts";
import { isSameUrl, parseUrl, type UrlInText, urlsIn } from "./urls.ts";

export interface Secrets {
  /** Values that must never be shown, each with the words to show in its place. */
  readonly hidden: ReadonlyMap<string, string>;
  /** Strings that the repository spells out. They are shown even if a value from outside is the same, or a part of them. */
  readonly harmless: ReadonlySet<string>;
}

export const asSecrets = (values: readonly (string | undefined)[], words = "(sensitive value)"): Secrets => ({
  hidden: new Map(values.flatMap((value) => (value?.trim() ? [[value.trim(), words]] : []))),
  harmless: new Set(),
});

export const NO_SECRETS = asSecrets([]);

/** A value that is in several of them gets the words of the last. */
export const joinSecrets = (...all: readonly Secrets[]): Secrets => ({
  hidden: new Map(all.flatMap(({ hidden }) => [...hidden])),
  harmless: new Set(all.flatMap(({ harmless }) => [...harmless])),
});

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// A shorter value is taken out only where it stands alone, or little of a message would be left.
const DISTINCTIVE_LENGTH = 6;

const flatten = (text: string): string => text.replace(/\s+/g, " ");

/** Matches a text however its whitespace is wrapped. */
function patternOf(flat: string): string {
  const pattern = flat.split(" ").map(escaped).join("\\s+");
  return flat.length < DISTINCTIVE_LENGTH ? `(?<![\\p{L}\\d])${pattern}(?![\\p{L}\\d])` : pattern;
}

/** The forms in which programs quote a value. */
const formsOf = (value: string): string[] => [
  value,
  JSON.stringify(value).slice(1, -1),
  escapeQuery(value),
  Buffer.from(value).toString("base64"),
  ...value.split(/\r?\n/).filter((line) => line.length >= 16),
];

interface Occurrence {
  readonly start: number;
  readonly end: number;
}

/** Every place where a text has a piece, also where two such places overlap. */
const occurrencesOf = (flatPiece: string, text: string): Occurrence[] =>
  [...text.matchAll(new RegExp(`(?=(${patternOf(flatPiece)}))`, "gu"))].map(({ index, 1: found = "" }) => ({
    start: index,
    end: index + found.length,
  }));

function occurrencesOfUrl(value: string, printed: readonly UrlInText[]): Occurrence[] {
  const secret = printed.length > 0 ? parseUrl(value) : undefined;
  return secret ? printed.filter(({ text }) => isSameUrl(text, secret)) : [];
}

interface SoughtSecret {
  readonly value: string;
  readonly words: string;
  readonly forms: readonly string[];
}

const knownForms = new WeakMap<Secrets["hidden"], readonly SoughtSecret[]>();

/** A report has thousands of texts to search for the same secrets. */
function flatFormsOf(hidden: Secrets["hidden"]): readonly SoughtSecret[] {
  const all =
    knownForms.get(hidden) ??
    [...hidden].map(([value, words]) => ({ value, words, forms: [...new Set(formsOf(value).map(flatten))] }));
  knownForms.set(hidden, all);
  return all;
}

/** Takes the known secrets out of a text. One that only overlaps a harmless string is taken out too. */
export function scrub(text: string, { hidden, harmless }: Secrets): string {
  if (hidden.size === 0) return text;
  const flat = flatten(text);
  const find = (flatPiece: string): Occurrence[] => (flat.includes(flatPiece) ? occurrencesOf(flatPiece, text) : []);
  const urls = urlsIn(text);
  const found = flatFormsOf(hidden).flatMap(({ value, words, forms }) =>
    [...forms.flatMap(find), ...occurrencesOfUrl(value, urls)].map(({ start, end }) => ({
      start,
      end,
      words,
    })),
  );
  if (found.length === 0) return text;

  // The words for a secret stand for themselves too, so that a text can be scrubbed twice.
  const kept = [...new Set([...hidden.values(), ...harmless])].map(flatten).flatMap(find);
  const secrets = found.filter(({ start, end }) => !kept.some((around) => around.start <= start && end <= around.end));
  let scrubbed = "";
  let copiedTo = 0;
  for (const { start, end, words } of secrets.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= copiedTo) scrubbed += text.slice(copiedTo, start) + words;
    copiedTo = Math.max(copiedTo, end);
  }
  return scrubbed + text.slice(copiedTo);
}

export const showsSecret = (json: Json, secrets: Secrets): boolean =>
  secrets.hidden.size > 0 && stringsIn(json).some((text) => scrub(text, secrets) !== text);
