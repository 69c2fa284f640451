const SECRET_WORD = /_(pass(word|wd|phrase)?|pwd|secret|token|salt|psk|apikey|credential)s?_/;

/** `key` counts only as the last word, and not where it names a key of another sort. */
const SECRET_KEY = /(?<!_(kms|ssh|object|state|partition|cache|tag))_keys?_$/;

/** With one of these words, the value is part of a secret's name or location. */
const IDENTIFIER_WORD = /_(suffix|prefix|postfix|name|username|id|identifier|alias|path|bucket|store|manager|version)_/;

/** Returns true if `resourceName` says that its value is a secret: `db_password` or `apiKey2`, but not `key_suffix`. */
export function isSecretName(resourceName: string): boolean {
  const words = resourceName.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];
  const name = `_${words.join("_").toLowerCase()}_`;
  return (SECRET_WORD.test(name) || SECRET_KEY.test(name)) && !IDENTIFIER_WORD.test(name);
}
