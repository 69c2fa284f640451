import { posix } from "node:path";
import { BOOL, bool, STRING, string } from "../value.ts";
import {
  asInteger,
  asText,
  asTexts,
  type Builtin,
  type Builtins,
  computed,
  ofText,
  refuse,
  TEXTS,
  texts,
} from "./builtin.ts";

let segmenter: Intl.Segmenter | undefined;

const isPlain = (text: string): boolean => !/[^\n\t -~]/.test(text);

/** The language counts what a reader sees as one character. */
export function characters(text: string): string[] {
  if (isPlain(text)) return text.split("");
  return Array.from((segmenter ??= new Intl.Segmenter()).segment(text), ({ segment }) => segment);
}

/** Go maps one code point to one, where JavaScript makes "SS" of "ß". */
function changeCase(text: string, change: (text: string) => string): string | undefined {
  const changed = isPlain(text) ? change(text) : Array.from(text, change).join("");
  return changed.length === text.length ? changed : undefined;
}

const ofTwoTexts = (run: (text: string, other: string) => string): Builtin =>
  computed(STRING, ([text, other]) => string(run(asText(text), asText(other))));

const textTest = (test: (text: string, other: string) => boolean): Builtin =>
  computed(BOOL, ([text, other]) => bool(test(asText(text), asText(other))));

function trim(text: string, isCut: (point: string) => boolean): string {
  const points = Array.from(text);
  const start = points.findIndex((point) => !isCut(point));
  return points.slice(start, points.findLastIndex((point) => !isCut(point)) + 1).join("");
}

export const STRINGS: Builtins = {
  lower: ofText((text) => changeCase(text, (part) => part.toLowerCase())),
  upper: ofText((text) => changeCase(text, (part) => part.toUpperCase())),
  title: ofText((text) => (isPlain(text) ? text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase()) : undefined)),
  strrev: ofText((text) => characters(text).reverse().join("")),
  chomp: ofText((text) => text.slice(0, text.split("").findLastIndex((unit) => !"\r\n".includes(unit)) + 1)),
  trimspace: ofText((text) => trim(text, (point) => /\p{White_Space}/u.test(point))),
  trim: ofTwoTexts((text, cut) => trim(text, (point) => cut.includes(point))),
  trimprefix: ofTwoTexts((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimsuffix: ofTwoTexts((text, end) => (text.endsWith(end) ? text.slice(0, text.length - end.length) : text)),
  startswith: textTest((text, prefix) => text.startsWith(prefix)),
  endswith: textTest((text, suffix) => text.endsWith(suffix)),
  strcontains: textTest((text, part) => text.includes(part)),
  basename: ofText((path) => posix.basename(path) || (path === "" ? "." : "/")),
  dirname: ofText((path) => posix.normalize(path.slice(0, path.lastIndexOf("/") + 1)).replace(/(.)\/$/, "$1")),

  indent: computed(STRING, ([spaces, value], { spend }) => {
    const [width, lines] = [asInteger(spaces), asText(value).split("\n")];
    if (width < 0) return refuse();
    spend((width * lines.length) / 16);
    return string(lines.join(`\n${" ".repeat(width)}`));
  }),

  join: computed(STRING, ([separator, ...lists], { spend }) => {
    const [between, items] = [asText(separator), lists.flatMap(asTexts)];
    if (lists.length === 0) return refuse();
    spend(items.reduce((size, item) => size + item.length + between.length, 0) / 16);
    return string(items.join(between));
  }),

  split: computed(TEXTS, ([separator, value], { spend }) => {
    const [between, text] = [asText(separator), asText(value)];
    spend(text.length / (between.length + 1));
    return texts(between === "" ? Array.from(text) : text.split(between));
  }),

  substr: computed(STRING, ([value, offsetValue, lengthValue]) => {
    const [all, offset, length] = [characters(asText(value)), asInteger(offsetValue), asInteger(lengthValue)];
    if (offset < 0 && length === 0) return undefined;
    return string(
      all
        .slice(offset)
        .slice(0, length < 0 ? undefined : length)
        .join(""),
    );
  }),
};
