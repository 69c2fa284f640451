// Env files, properties files and shell scripts.
import { parse } from "shell-quote";
import { isCredentialName, secrecyByName } from "../secret-names.ts";
import { findCredentialArguments, isCredentialOption } from "./argument-lists.ts";
import { type Masker, startsWithMarker } from "./conceal.ts";
import { hasCredentialStatement } from "./statements.ts";
import { maskUrls } from "./urls.ts";

/** A line, with those that a backslash joins to it. */
const LOGICAL_LINE = /(?:\\\r?\n|[^\r\n])+/g;

/** The name and the separator at the start of a line, or in a connection string or a list of assignments. */
const ASSIGNMENT =
  /(?:^[\s#-]*(?:(?:export|set|ENV|ARG)\s+|\$env:|\$)?|[;,]\s?)["']?([\w.][\w.-]*)["']?(\s*=|\s*:)[ \t]*/g;

/** A directive such as `requirepass VALUE`. */
const DIRECTIVE = /^\s*(\w*pass(?:word|wd)?|[a-z]+[_.-][\w.-]+)[ \t]+(?=\S+\s*$)/;

/** Locates the words that shell-quote parses, because it returns no offsets. */
const SHELL_WORD = /(?:[^\s'"\\]|\\[^\r\n]|'[^']*'|"(?:[^"\\]|\\[^])*")+/g;

/** A name and the punctuation between it and a value, in any syntax: `"a": `, `a => `, `<a>`, `"--a", `. */
const NAME_BEFORE_VALUE = /(?<![\w.-])([\w.-]+)(\\?["']?\]?[ \t]*[:=]+>?|>|(?=[\s"',\\]))/g;

const ENTRY_NAME = /(?:name|key)["']?[ \t]*[:=][ \t]*["']?([\w.-]+)/gi;

/** Returns true if `value` is empty, a switch or already masked. */
const isHarmless = (value: string): boolean =>
  /^(true|false|null|""|'')?[,;]?$/i.test(value) || startsWithMarker(value);

/** Returns true if `value` continues on further lines: it opens a quote, a bracket, a heredoc or a block scalar. */
const isIncomplete = (value: string): boolean =>
  /^[|>][\d+-]*$|^<<|^("""|''')|[[{(]$/.test(value) ||
  (/^["']/.test(value) && value.replace(SHELL_WORD, "").search(/["']/) !== -1);

/** In `token-service:8080`, the colon separates no name from its value. */
const isAssignedName = (name: string, separator: string, remainder: string): boolean =>
  isCredentialName(name) && (separator !== ":" || /^(\s|["']|$)/.test(remainder) || secrecyByName(name) === "secret");

/** Returns the offset in `line` of a credential that extends to its end, or `undefined` if there is none. */
function findAssignedValue(line: string): number | undefined {
  for (const { 0: prefix, 1: name = "", 2: separator = "", index } of line.matchAll(ASSIGNMENT)) {
    const offset = index + prefix.length;
    if (isAssignedName(name, separator, line.slice(index + prefix.trimEnd().length))) return offset;
  }
  const directive = DIRECTIVE.exec(line);
  const name = directive?.[1] ?? "";
  return isCredentialName(name) && (name.includes("pass") || secrecyByName(name) === "secret")
    ? directive?.[0].length
    : undefined;
}

function unquoteWord(word: string): string {
  try {
    const [first, ...others] = parse(word, (name) => `$${name}`);
    return typeof first === "string" && others.length === 0 ? first : word;
  } catch {
    // shell-quote rejects an unterminated `${`.
    return word;
  }
}

/** Masks `rawWord`, whose value is `word`. Keeps its quotes, escapes and `${…}` as they are written. */
function maskWord(rawWord: string, word: string, { conceal, maskString }: Masker): string {
  const [, prefix = "", inner = rawWord, suffix = ""] =
    /^(')([^']*)('[;,]?)$/.exec(rawWord) ?? /^(")([^"\\]*)("[;,]?)$/.exec(rawWord) ?? [];
  if (prefix !== "" || !/["'\\]/.test(rawWord)) return prefix + maskString(inner) + suffix;
  const masked = maskString(word);
  if (masked === word) return rawWord;
  // Escapes and partial quotes shift the offsets, so only a name before the first of them can be kept.
  const name = /^[\w.-]+=/.exec(rawWord)?.[0] ?? "";
  return (masked.startsWith(name) ? name : "") + conceal(word);
}

/** Returns `undefined` if a credential in `command` has no certain end. */
function maskCommand(command: string, masker: Masker): string | undefined {
  const rawWords = command.match(SHELL_WORD) ?? [];
  const words = rawWords.map(unquoteWord);
  const credentialIndexes = findCredentialArguments(words);
  const maskedWords = rawWords.map((rawWord, index) => {
    const word = words[index] ?? rawWord;
    if (credentialIndexes.has(index)) return masker.conceal(word);
    // A word may be an assignment, a header, a document or another command.
    const isPlainCommand = rawWord === command && (word === command || !/["'\\]/.test(rawWord));
    return isPlainCommand ? rawWord : maskWord(rawWord, word, masker);
  });
  const changedWords = rawWords.filter((rawWord, index) => rawWord !== maskedWords[index]);
  if (changedWords.length === 0) return command;
  const hasOpenQuote = /["']/.test(command.replace(SHELL_WORD, ""));
  if (hasOpenQuote || changedWords.some((word) => /^[^"']*(\$\(|`)/.test(word))) return undefined;
  let wordIndex = 0;
  return command.replace(SHELL_WORD, (rawWord) => maskedWords[wordIndex++] ?? rawWord);
}

/** Returns true if `line` closes its quotes and opens no heredoc. */
const isSelfContained = (line: string): boolean => !/["']/.test(line.replace(SHELL_WORD, "")) && !/<<(?!<)/.test(line);

function maskLine(line: string, masker: Masker): string | undefined {
  const offset = findAssignedValue(line) ?? line.length;
  const value = line.slice(offset).trim();
  if (isIncomplete(value)) return undefined;
  if (isHarmless(value)) return maskCommand(line, masker);
  const prefix = offset < line.length ? maskCommand(line.slice(0, offset), masker) : line;
  const terminator = value.endsWith(";") ? ";" : "";
  return prefix === undefined ? undefined : prefix + masker.conceal(value) + terminator;
}

/** Returns true if `masked` still has a value after a credential's name, in a syntax that no parser here reads. */
function hasUnmaskedCredential(masked: string): boolean {
  const hasEntry = [...masked.matchAll(ENTRY_NAME)].some(([, name = ""]) => isCredentialName(name));
  if (hasEntry && /values?["']?[ \t]*[:=]/i.test(masked)) return true;
  return [...masked.matchAll(NAME_BEFORE_VALUE)].some(({ 0: match, 1: name = "", 2: separator = "", index }) => {
    const remainder = masked.slice(index + match.length, index + match.length + 200);
    const preceding = masked.slice(Math.max(0, index - 2), index);
    if (separator === "") {
      const value = remainder.replace(/^[\s"',\\]+(- +["']?)?/, "");
      return isCredentialOption(name) && !value.startsWith("--") && !isHarmless(value);
    }
    // A closing tag, or a segment of an ARN or an image reference.
    if (separator === ">" ? preceding === "</" : /[:/]$/.test(preceding) && /^\S/.test(remainder) && separator === ":")
      return false;
    // A value may start on the next line, if that is indented.
    const value = /^(?:[ \t]*(?:\r?\n)+(?=[ \t-]))?[ \t]*["']?([^\s"']*)/.exec(remainder)?.[1] ?? "";
    const hasLeadingSpace = value === "" && /^[ \t]*(["'])\s+(?!\1)\S/.test(remainder);
    return isAssignedName(name, separator, remainder) && (hasLeadingSpace || !isHarmless(value));
  });
}

/** Masks each line of `content`. Returns `undefined` if it names a credential whose extent cannot be determined. */
export function maskLines(content: string, masker: Masker): string | undefined {
  const maskedLines = (content.match(LOGICAL_LINE) ?? []).map((line) => {
    const maskedLine = maskLine(line, masker);
    if (maskedLine === undefined || !hasCredentialStatement(maskedLine)) return maskedLine;
    return isSelfContained(line) ? masker.conceal(line) : undefined;
  });
  if (maskedLines.includes(undefined)) return undefined;
  let lineIndex = 0;
  const masked = maskUrls(
    content.replace(LOGICAL_LINE, (line) => maskedLines[lineIndex++] ?? line),
    masker.conceal,
  );
  // A statement may have its credential on the next line.
  return hasUnmaskedCredential(masked) || hasCredentialStatement(masked) ? undefined : masked;
}
