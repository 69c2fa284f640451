// A witness repeats the whole value of a variable, and what stands beside the part that matters may be a credential.
import { toJson } from "../../../eval/json.ts";
import { isMapping, isSequence, number, object, string, tuple, type Value } from "../../../eval/value.ts";
import { isCredentialEntry, isEntryValue, maskCredentials } from "../../../analysis/sensitivity/credentials.ts";
import { isCredentialName } from "../../../analysis/sensitivity/secret-names.ts";
import { credentialsInUrl, urlsIn } from "../../../redaction/urls.ts";
import { SAMPLE_TEXT } from "./texts.ts";

const holdsCredential = (text: string): boolean =>
  maskCredentials(undefined, text).after !== text ||
  urlsIn(text).some((url) => credentialsInUrl(url.text).some(Boolean));

/**
 * A value of the same shape, with a sample in the place of each string or number that may be a credential.
 *
 * @param isCredential all of it may be one, as its name says
 */
export function withoutCredentialValues(value: Value, isCredential: boolean): Value {
  if (value.secret) return value;
  if (value.kind === "string")
    return value.value !== "" && (isCredential || holdsCredential(value.value)) ? string(SAMPLE_TEXT) : value;
  // A small number is a length or a count.
  if (value.kind === "number") return isCredential && value.value > 999 ? number(1) : value;
  if (isSequence(value)) return tuple(value.items.map((item) => withoutCredentialValues(item, isCredential)));
  if (!isMapping(value)) return value;
  const isEntry = isCredentialEntry(toJson(value));
  const entries = [...value.entries].map(([key, part]): [string, Value] => {
    const isNamedSo = isCredentialName(key) || (isEntry && isEntryValue(key));
    return [key, withoutCredentialValues(part, isCredential || isNamedSo)];
  });
  return object(new Map(entries));
}
