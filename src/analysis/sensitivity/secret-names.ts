/** Names that say that a value is a credential, for where nothing marks it. */
export const SECRET_NAME = /passw|secret|token|credential|private_?key|access_?key|api_?key|conn(ection)?_str|sas_/i;

/** Wider than `SECRET_NAME`, as it hides one value in one place, and not every text that holds that value. */
const CREDENTIAL_NAME =
  /passw|passphrase|(^|[^a-z])((require|store|key)?pass|pwd|pw|psk|dsn|(master)?auth|sas)$|secret|token(?!iz)|credential|authorization$|conn(ection)?[-_.]?(str|url)|(private|access|api|account|shared|signing|license|master|encryption|client|ssh)[-_. ]?key/i;

/** The last word of a name that describes a credential, as in `secret_arn`. `tokens_by_name` holds the credentials. */
const DESCRIPTIVE_SUFFIX =
  /(?<![-_.](?:by|per|with|and))[-_.](arns?|names?|namespace|prefix|path|ref|stdin|length|size|count|age|ttl|days|hours|minutes|seconds|units|duration|lifetime|expiry|expiration|validity|type|mode|algorithm|endpoint|policy|version|enabled|required|prevention)$/i;

/** Names that contain a credential's word and hold none: key identifiers, IAM condition keys, and OIDC claims. */
const HARMLESS_NAME =
  /(master|encryption|signing|ssh)[-_.]?key[-_.]?ids?$|^http_tokens$|^secretsmanager(:|$)|^kms:Encryption_?Context:|^aws:Token|^token\.actions\.githubusercontent\.com\b/i;

/** Returns true if `name`, in snake, kebab or camel case, says that its value is a credential. */
export function isCredentialName(name: string): boolean {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])/g, "_");
  const hasCredentialWord = CREDENTIAL_NAME.test(name) || CREDENTIAL_NAME.test(words);
  return hasCredentialWord && !DESCRIPTIVE_SUFFIX.test(words) && !HARMLESS_NAME.test(words);
}

/** `SECRETS_PREFIX` and `token_type` tell where a credential is kept or what it is like, and hold none. */
const DESCRIBES_A_SECRET =
  /(^|[-_])(prefix|suffix|names?|namespace|arns?|ttl|length|days|validity|type|policy|version|enabled)$|^http_tokens$/i;

const ENDS_IN_A_SECRET =
  /(passw(or)?d|secret|token|credential|key|str(ing)?)s?([-_]?(value|data|string|json|pem|b(ase)?64|wo|\d+))*$/i;

/**
 * What a name says of its value, which is then hidden in every text. `DB_PASSWORD` is a secret. `SECRET_ID` and
 * `TOKEN_FILE` may be one, so their values are hidden unless the repository spells them out.
 */
export function secrecyByName(name: string): "secret" | "possible" | "none" {
  if (!SECRET_NAME.test(name) || DESCRIBES_A_SECRET.test(name)) return "none";
  return ENDS_IN_A_SECRET.test(name) ? "secret" : "possible";
}
