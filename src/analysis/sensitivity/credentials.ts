// Credentials within a value that is otherwise safe, found by the names that they stand under.
import { isDeepStrictEqual } from "node:util";
import { isUnset } from "../agreement.ts";
import { isJsonArray, isJsonObject, type Json, jsonWithin, memberOf, textWithinBase64 } from "../../eval/json.ts";
import { CHANGED_HIDDEN_PART, HIDDEN_PART, UNKNOWN_PART, type ValueChange } from "../../report/resource-change.ts";
import { findCredentialArguments } from "./masking/argument-lists.ts";
import { type Conceal, type Masker, normalizeMarkers } from "./masking/conceal.ts";
import { maskLines } from "./masking/lines.ts";
import { maskYaml } from "./masking/yaml.ts";
import { isCredentialName } from "./secret-names.ts";

/** `{ name = "DB_PASSWORD", value = "…" }`, as lists of environment variables and parameters have it. */
export const isCredentialEntry = (json: Json | undefined): boolean =>
  isJsonObject(json) &&
  Object.entries(json).some(
    ([key, name]) => /(name|key)$/i.test(key) && typeof name === "string" && isCredentialName(name),
  );

export const isEntryValue = (key: string | number): boolean => /values?$/i.test(String(key));

const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[^]*?(?:-----END [A-Z ]*-----|$)/g;

/** Masks by the structure that `content` parses as. Hides all of it if it names a credential and does not parse. */
function maskString(content: string, conceal: Conceal): string {
  const decoded = textWithinBase64(content);
  if (decoded !== undefined) return maskString(decoded, () => HIDDEN_PART) === decoded ? content : conceal(content);
  // Every structure needs a separator between a name and a value.
  if (!/[\s:=>"',]/.test(content)) return content;
  const json = jsonWithin(content);
  if (json !== undefined) {
    const masked = mask(json, conceal);
    return isDeepStrictEqual(masked, json) ? content : JSON.stringify(masked);
  }
  const masker: Masker = {
    conceal,
    maskString: (nested) => maskString(nested, conceal),
    maskJson: (nested) => mask(nested, conceal),
  };
  const withoutKeys = content.replace(PRIVATE_KEY, (key) => conceal(key));
  return maskYaml(content, masker) ?? maskLines(withoutKeys, masker) ?? conceal(content);
}

/** Neither a switch nor an empty value gives a credential away. */
export const mayBeCredential = (json: Json | undefined): boolean => json !== true && !isUnset(json);

function mask(json: Json, conceal: Conceal): Json {
  if (typeof json === "string") return maskString(json, conceal);
  if (isJsonArray(json)) {
    const words = json.map((item) => (typeof item === "string" || typeof item === "number" ? String(item) : ""));
    const credentialIndexes = findCredentialArguments(words);
    return json.map((item, index) => (credentialIndexes.has(index) ? conceal(item) : mask(item, conceal)));
  }
  if (!isJsonObject(json)) return json;
  const isEntry = isCredentialEntry(json);
  return Object.fromEntries(
    Object.entries(json).map(([key, member]) => {
      const hasCredentialName = isCredentialName(key) || (isEntry && isEntryValue(key));
      return [key, hasCredentialName && mayBeCredential(member) ? conceal(member) : mask(member, conceal)];
    }),
  );
}

/** Hides the credentials within an old and a new value, and marks those that only the new value has. */
export function maskCredentials(
  before: Json | undefined,
  after: Json | undefined,
): Pick<ValueChange, "before" | "after"> {
  const old = new Set<string>();
  const concealOld: Conceal = (credential) => {
    old.add(JSON.stringify(credential));
    return HIDDEN_PART;
  };
  const concealNew: Conceal = (credential) =>
    old.size === 0 || old.has(JSON.stringify(credential)) ? HIDDEN_PART : CHANGED_HIDDEN_PART;
  return { before: before && mask(before, concealOld), after: after && mask(after, concealNew) };
}

const PASSWORD_IN_URL = /(?<=:\/\/[^\s/:@]{0,200}:)[^\s/@]+(?=@)/g;

/** Reports of version 0.2 hide private keys, passwords in URLs, and the rest of a line after a credential's name. */
function isMaskedByLine(shown: string, actual: string): boolean {
  const shownLines = shown.split("\n");
  const actualLines = actual.replace(PRIVATE_KEY, HIDDEN_PART).replace(PASSWORD_IN_URL, HIDDEN_PART).split("\n");
  const matchesLine = (line: string, index: number): boolean =>
    line.endsWith(HIDDEN_PART)
      ? actualLines[index]?.startsWith(line.slice(0, -HIDDEN_PART.length)) === true
      : line === actualLines[index];
  return shownLines.length === actualLines.length && shownLines.every(matchesLine);
}

/** Returns true if `shown` is `actual` with its credentials masked, by this version or by that of a stored report. */
function isMaskedForm(shown: string, actual: string): boolean {
  if (!shown.includes(HIDDEN_PART)) return false;
  if (shown === maskString(actual, () => HIDDEN_PART)) return true;
  const [shownJson, actualJson] = [jsonWithin(shown), jsonWithin(actual)];
  return shownJson !== undefined && actualJson !== undefined
    ? isShownAs(shownJson, actualJson)
    : isMaskedByLine(shown, actual);
}

/** Whether a value is the one that a report shows, but for the parts that are hidden or unknown there. */
export function isShownAs(shown: Json, actual: Json | undefined): boolean {
  if (shown === UNKNOWN_PART || shown === HIDDEN_PART || shown === CHANGED_HIDDEN_PART) return true;
  if (typeof shown === "string" && typeof actual === "string")
    return shown === actual || isMaskedForm(normalizeMarkers(shown), actual);
  if (isJsonArray(shown) && isJsonArray(actual))
    return shown.length === actual.length && shown.every((item, at) => isShownAs(item, actual[at]));
  if (!isJsonObject(shown) || !isJsonObject(actual)) return shown === actual;
  return Object.keys({ ...shown, ...actual }).every((key) =>
    isShownAs(memberOf(shown, key) ?? null, memberOf(actual, key) ?? null),
  );
}
