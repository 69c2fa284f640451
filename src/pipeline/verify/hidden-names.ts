import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { listRepositoryNames, listRepositoryStrings } from "../../analysis/sensitivity/repository-strings.ts";
import type { AttributePath } from "../../engine/plan.ts";
import { quoteString } from "../../hcl/serialize.ts";
import { QuotedSecrets } from "../../redaction/quoted-secrets.ts";
import { scrub, type Secrets } from "../../redaction/secrets.ts";

// A report has words such as "(hidden key)" where an address or a path would show a secret.

const KEY = /\[("(?:[^"\\]|\\.)*"|\([^)]*\))\]/g;
const WORDS_FOR_SECRET = /\((?:sensitive value|hidden key|backend config|output of another root|value of [^)]*)\)/g;

const keysIn = (address: string): string[] =>
  [...address.matchAll(KEY)].map(([, key = ""]) => key.replaceAll("`", "'"));

const isHidden = (key: string): boolean => key.startsWith("(");

export const hasHiddenKey = (address: string): boolean => keysIn(address).some(isHidden);

const withoutWords = (path: string): string => path.replace(WORDS_FOR_SECRET, "()");

export const hasHiddenStep = (path: string): boolean => withoutWords(path) !== path;

/** What two addresses share if they differ only in their string keys. */
export const withoutKeys = (address: string): string => address.replace(KEY, "[]");

/** Holds the names in a report against those of a fresh plan. */
export class HiddenNames {
  readonly #quoted: QuotedSecrets;
  /** The argument names of the configuration, and its string literals with their quotes. */
  readonly #spelledOut: ReadonlySet<string>;

  constructor({ facts }: PlannedRoot, secrets: Secrets) {
    this.#quoted = new QuotedSecrets(secrets);
    this.#spelledOut = new Set([...listRepositoryNames(facts), ...listRepositoryStrings(facts).map(quoteString)]);
  }

  redactAddress(address: string): string {
    return this.#quoted.hideInAddress(address);
  }

  redactPath(path: string): string {
    return scrub(path, this.#quoted.secrets);
  }

  isAddress(shown: string, actual: string): boolean {
    if (shown === actual) return true;
    if (withoutKeys(shown) !== withoutKeys(actual)) return false;
    const shownKeys = keysIn(shown);
    return keysIn(actual).every(
      (key, at) => key === shownKeys[at] || (isHidden(shownKeys[at] ?? "") && this.#mayHide(key)),
    );
  }

  /** The same secret may come by another way in the job that applies, and so get other words. */
  isPath(shown: string, actual: string): boolean {
    return withoutWords(shown) === withoutWords(this.redactPath(actual));
  }

  /** A path up to the first key that the source does not spell out. Such a key may be made from a secret. */
  safeStartOf(steps: AttributePath): AttributePath {
    const isSafe = (step: string | number, depth: number): boolean =>
      depth === 0 || typeof step === "number" || this.#spelledOut.has(step) || this.#spelledOut.has(quoteString(step));
    const end = steps.findIndex((step, depth) => !isSafe(step, depth));
    return end === -1 ? steps : steps.slice(0, end);
  }

  /** The check may have known secrets that this run does not. But it showed each key that the source spells out. */
  #mayHide(key: string): boolean {
    return this.#quoted.has(key) || !this.#spelledOut.has(key);
  }
}
