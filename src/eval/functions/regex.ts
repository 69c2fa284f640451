import { type Matcher, RE2JS, RE2JSException } from "re2js";
import { ANY, list, NULL, object, STRING, string, tuple, typeOf, type Value } from "../value.ts";
import { asText, type Builtins, computed, refuse, type CallSite } from "./builtin.ts";

const MAX_REMEMBERED = 1_000;
const compiled = new Map<string, RE2JS>();

/** RE2 is the engines' dialect, and takes linear time whatever the pattern. */
function compile(source: string): RE2JS {
  try {
    const pattern = compiled.get(source) ?? RE2JS.compile(source);
    if (compiled.size < MAX_REMEMBERED) compiled.set(source, pattern);
    return pattern;
  } catch (error) {
    if (error instanceof RE2JSException) return refuse();
    throw error;
  }
}

/** Go skips an empty match that touches the one before it. */
function* matches(pattern: RE2JS, text: string, { spend }: CallSite): Generator<Matcher> {
  spend(text.length);
  const matcher = pattern.matcher(text);
  for (let end = -1; matcher.find(); end = matcher.end()) if (matcher.end() > end) yield matcher;
}

/** A match as a string, or its groups as a tuple, or as an object if they have names. */
function captures(pattern: RE2JS, groupAt: (group: number) => string | null): Value {
  const names = Object.entries(pattern.namedGroups());
  const size = pattern.groupCount();
  const valueAt = (group: number): Value => {
    const text = groupAt(group);
    return text === null ? { ...NULL, type: STRING } : string(text);
  };
  if (size === 0) return valueAt(0);
  if (names.length === 0) return tuple(Array.from({ length: size }, (_, group) => valueAt(group + 1)));
  return names.length < size ? refuse() : object(new Map(names.map(([name, group]) => [name, valueAt(group)])));
}

function expand(template: string, pattern: RE2JS, match: Matcher): string {
  return template.replace(/\$(?:\$|\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
    const name = braced ?? bare;
    if (name === undefined) return "$";
    const group = /^\d+$/.test(name) ? Number(name) : pattern.namedGroups()[name];
    return (typeof group === "number" && group <= pattern.groupCount() ? match.group(group) : null) ?? "";
  });
}

export const REGEX: Builtins = {
  regex: computed(ANY, ([source, text], site) => {
    const pattern = compile(asText(source));
    const [match] = matches(pattern, asText(text), site);
    return match
      ? captures(pattern, (group) => match.group(group))
      : refuse(text && { fault: "no-match", collection: text });
  }),

  regexall: computed(ANY, ([source, text], site) => {
    const pattern = compile(asText(source));
    const found = Array.from(matches(pattern, asText(text), site), (match) =>
      captures(pattern, (group) => match.group(group)),
    );
    return list(typeOf(captures(pattern, () => "")), found);
  }),

  replace: computed(STRING, ([value, soughtValue, replacementValue], site) => {
    const [text, sought, replacement] = [asText(value), asText(soughtValue), asText(replacementValue)];
    if (!/^\/.*\/$/s.test(sought)) {
      const parts = sought === "" ? ["", ...Array.from(text), ""] : text.split(sought);
      site.spend((text.length + parts.length * replacement.length) / 16);
      return string(parts.join(replacement));
    }
    const pattern = compile(sought.slice(1, -1));
    let result = "";
    let end = 0;
    for (const match of matches(pattern, text, site)) {
      site.spend((replacement.length * (1 + match.end() - match.start())) / 16);
      result += text.slice(end, match.start()) + expand(replacement, pattern, match);
      end = match.end();
    }
    return string(result + text.slice(end));
  }),
};
