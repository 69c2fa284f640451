// The strings that a search makes, and which of them a user might give too.
import { isMapping, isSequence, type Value } from "../../../eval/value.ts";

export const SAMPLE_TEXT = "example";

/** Strings of a fixed form, by the names that such a value tends to have. */
const FORMATS: readonly (readonly [name: RegExp, sample: string])[] = [
  [/cidr|address_(space|prefix)/, "10.0.0.0/16"],
  [/(^|_)arns?$/, "arn:aws:iam::123456789012:role/example"],
  [/(^|_)crns?$/, "crn:v1:bluemix:public:kms:us-south:a/example:example:key:example"],
  [
    /resource_ids?$/,
    "/subscriptions/0/resourceGroups/example/providers/Microsoft.Network/example/example/parts/example",
  ],
  [/self_links?$/, "projects/example/regions/us-east1/subnetworks/example"],
  [/(^|_)urls?$/, "https://example.com/example"],
  [/(^|_)emails?$/, "example@example.com"],
  [/^zones?$/, "us-east1-b"],
  [/(^|_)version$/, "1.2.3"],
];

export const FORMATTED_SAMPLES: readonly string[] = FORMATS.map(([, sample]) => sample);

export const sampleTextFor = (name: string): string =>
  FORMATS.find(([pattern]) => pattern.test(name))?.[1] ?? SAMPLE_TEXT;

/** Keeps the form that a validation may demand: `eu-west-1` becomes `eu-west-9`. */
export const nextOfKind = (text: string): string =>
  text.replace(/\d(?=\D*$)|[a-z]$/, (last) => (/\d/.test(last) ? "9" : "z"));

export const withoutLastPart = (text: string): string => text.replace(/[^\w-][\w-]+$/, "");

/** An ARN, an id, an address or a URL is copied from somewhere, so nobody leaves a part of it out. */
const IS_COPIED_WHOLE = /^(arn:|crn:|\/subscriptions\/|\/providers\/|projects\/|\w+:\/\/|(\d+\.){3}\d)|\w@\w/;

/** What a user who has written `text` might write next: `shop` after `shop:1.4`, or `SMALL` after `small`. */
export const likelyVariantsOf = (text: string): string[] => [
  text,
  text.toUpperCase(),
  ...(/\d/.test(text) ? [nextOfKind(text)] : []),
  ...(IS_COPIED_WHOLE.test(text) ? [] : [...text.matchAll(/(?<=.)[^\w-]/g)].map(({ index }) => text.slice(0, index))),
];

/** Whether a string is the plain sample, or one that is told apart from it by a number. */
export const isSample = (text: string): boolean => text.replace(/(-\d+)+$/, "") === SAMPLE_TEXT;

/** The strings in a value at any depth, with the keys that the search adds to a map. */
export function stringsOfInput(value: Value): string[] {
  if (isSequence(value)) return value.items.flatMap(stringsOfInput);
  if (isMapping(value))
    return [...[...value.entries.keys()].filter(isSample), ...[...value.entries.values()].flatMap(stringsOfInput)];
  return value.kind === "string" ? [value.value] : [];
}
