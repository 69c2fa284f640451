import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { formatNumber } from "../convert.ts";
import { fromJson, type Json } from "../json.ts";
import { ANY, isMapping, isSequence, sortedEntries, STRING, string, type Value } from "../value.ts";
import { asText, type Builtin, type Builtins, computed, ofText, refuse } from "./builtin.ts";

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Go's encoder escapes what is unsafe in HTML. */
const quoteJson = (text: string): string => JSON.stringify(text).replace(/[<>&\u2028\u2029]/g, escapeUnit);

export function encodeJson(value: Value): string {
  if (isSequence(value)) return `[${value.items.map(encodeJson).join()}]`;
  if (isMapping(value)) {
    const members = sortedEntries(value).map(([key, item]) => `${quoteJson(key)}:${encodeJson(item)}`);
    return `{${members.join()}}`;
  }
  if (value.kind === "string") return quoteJson(value.value);
  if (value.kind === "number") return formatNumber(value.value);
  return value.kind === "bool" ? String(value.value) : "null";
}

const parseJson: (text: string) => Json = JSON.parse;

function decodeJson(text: string): Value | undefined {
  try {
    return fromJson(parseJson(text));
  } catch (error) {
    return error instanceof SyntaxError ? refuse() : undefined;
  }
}

function decodeBase64(encoded: string): string {
  const text = encoded.replace(/[\r\n]/g, "");
  const bytes = Buffer.from(text, "base64");
  return text.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(text) && isUtf8(bytes) ? bytes.toString() : refuse();
}

const digest = (algorithm: string, encoding: "hex" | "base64"): Builtin =>
  ofText((text) => createHash(algorithm).update(text).digest(encoding));

export const ENCODING: Builtins = {
  jsonencode: computed(STRING, ([value]) => string(encodeJson(value ?? refuse()))),
  jsondecode: computed(ANY, ([text]) => decodeJson(asText(text))),
  base64encode: ofText((text) => Buffer.from(text).toString("base64")),
  base64decode: ofText(decodeBase64),
  urlencode: ofText((text) =>
    new URLSearchParams([["", text]]).toString().slice(1).replaceAll("*", "%2A").replaceAll("%7E", "~"),
  ),
  md5: digest("md5", "hex"),
  sha1: digest("sha1", "hex"),
  sha256: digest("sha256", "hex"),
  sha512: digest("sha512", "hex"),
  base64sha256: digest("sha256", "base64"),
  base64sha512: digest("sha512", "base64"),
};
