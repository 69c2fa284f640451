// Formats that a generated secret does not have. They apply where the source of a key is unmarked or no longer known.
import { isIP } from "node:net";

/** A smaller number is an index, a count or a duration. */
export const MIN_SECRET_NUMBER = 1000;

const CLOUD_IDENTIFIERS = [
  /^[a-z]{1,12}(-[a-z]{1,12})?-([\da-f]{8}|[\da-f]{17})$/,
  /^arn:aws[a-z-]*:[a-z\d-]+:[a-z\d-]*:(\d{12}|aws)?:[\w+=,.@:/*-]+$/,
  /^\d{12}$/,
  /^(us|eu|ap|sa|ca|me|af|il|mx|cn|europe|asia|australia|africa|(north|south)america)(-[a-z]+){1,2}-?\d\d?(-?[a-z])?$/,
  /^\/subscriptions\/[\da-f-]{36}(\/[\w.()-]+)*$/i,
  /^(https:\/\/www\.googleapis\.com\/\w+\/\w+\/)?projects\/[a-z\d-]+(\/[\w.@-]+)*$/,
];

/** Returns true if `value` is a cloud object's id or ARN, an account id, a region or zone, or an IP address or range. */
export function isCloudIdentifier(value: string): boolean {
  if (isIP(value.replace(/\/\d{1,3}$/, "")) !== 0) return true;
  return CLOUD_IDENTIFIERS.some((format) => format.test(value));
}

const WORD = /^([a-z]{0,20}|[A-Z]{1,12}|[a-z\d]{1,4}|\d{5}|[a-z]*([A-Z]{1,4}[a-z]{2,20})+[A-Z]{0,4})$/;
const MAX_NAME_LENGTH = 100;

export const splitName = (name: string): string[] => name.split(/[-_./@: ]/);

/** Returns true if `value` consists of words and short numbers, such as `orders-db`, `web_01` or `CostCenter`. */
export const isPlainName = (value: string): boolean =>
  value.length <= MAX_NAME_LENGTH && !value.includes("://") && splitName(value).every((word) => WORD.test(word));

export const isUuid = (value: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);

/** An AWS account id, or the timestamp and counter that a provider appends to a `name_prefix`. */
const GENERATED_NAME_SEGMENT = /\b\d{12}\b|20\d{16}[\da-f]{8}$/g;

/** Returns true if `value` is a plain name, apart from generated segments and words that satisfy `isSafeWord`. */
export const isObjectName = (value: string, isSafeWord: (word: string) => boolean): boolean =>
  value.length <= MAX_NAME_LENGTH &&
  !value.includes("://") &&
  splitName(value.replace(GENERATED_NAME_SEGMENT, "")).every((word) => WORD.test(word) || isSafeWord(word));
