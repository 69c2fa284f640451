// Credentials with no `=` or `:` after their name, as in SQL, `.netrc` and the input of `chpasswd`.
import { isCredentialName, secrecyByName } from "../secret-names.ts";
import { looksGenerated } from "./urls.ts";

/** A word, and the word or opening quote after it. `PASSWORD('x')` and `PASSWORD E'x'` count as quoted. */
const WORD_PAIR =
  /(?<![\w./:$-])([a-z][\w-]*)(?=(?:\s+(?:is\s+|to\s+)?[EN]?|\s*\(\s*)(\\?["'][^\s"',;)]|[^\s"'(]\S*))/gi;

/** In these statements the credential may be any word. */
const CREDENTIAL_STATEMENTS = [
  /\bidentified\s+(?:with\s+\S+\s+)?(?:by|as)\s+(?:password\s+)?\\?["']/i,
  /\b(?:user|role|grant)\s[^;]{1,200}?\sidentified\s+by\s+\S+\s*(?:;|$)/im,
  /\bIDENTIFIED\s+BY\s+\S/,
  /\bset\s+password\s+for\s[^;=]{1,200}=/i,
  /(?:\bmachine\s+\S+|^\s*default)\s+(?:login\s+\S+\s+)?password\s+[^\s(]/m,
  /^\s*login\s+\S+\s+password\s+\S+\s*$/m,
  /\|\s*(?:sudo\s+)?(?:\S*\/)?(?:ch|smb)?passwd\b|\bchpasswd\b[^\n<]{0,40}<<|\|[^|\n]{1,200}--password-stdin\b/,
  /\bhtpasswd\s+(?:-\w+\s+)*-\w*b/,
];

/** Returns true if `word` mixes letters and digits or symbols, unlike a word of a sentence, a path or a reference. */
const looksLikeCredential = (word: string): boolean =>
  !/^[-$/.~<>|{]|:\/\/|^arn:/.test(word) &&
  (/[a-z]{3}\d|[a-z][!@#%^&*]+\w/i.test(word) || (looksGenerated(word) && /[A-Z]/.test(word) && /\d/.test(word))) &&
  !/^(base|sha|aes|oauth|md|argon|pbkdf|scram-sha)-?\d+\W*$/i.test(word);

/** Returns true if `content` has a credential's word before a quoted or generated word, or a known such statement. */
export function hasCredentialStatement(content: string): boolean {
  if (CREDENTIAL_STATEMENTS.some((pattern) => pattern.test(content))) return true;
  return [...content.matchAll(WORD_PAIR)].some(([, name = "", value = ""]) => {
    if (!isCredentialName(name) || secrecyByName(name) !== "secret") return false;
    return /^\\?["']/.test(value) ? !value.endsWith("(") : looksLikeCredential(value);
  });
}
