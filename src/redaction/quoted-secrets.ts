import { quoteString } from "../hcl/serialize.ts";
import type { Prose } from "../report/finding.ts";
import type { Secrets } from "./secrets.ts";

const QUOTED = /"(?:[^"\\]|\\.)*"/g;

/** A shorter secret is hidden only where it is the whole string, or little of a message would be left. */
const SHORTEST_HIDDEN_WITHIN = 4;

export const quotedStringsIn = (text: string): string[] => text.match(QUOTED) ?? [];

const asQuoted = (value: string): string => quoteString(value).replaceAll("`", "'");

/** Secrets as they stand in plangate's own words: as quoted strings, such as an instance key. */
export class QuotedSecrets {
  readonly #words: ReadonlyMap<string, string>;
  readonly #harmless: ReadonlySet<string>;
  readonly #distinctive: readonly (readonly [quoted: string, words: string])[];

  constructor(readonly secrets: Secrets) {
    this.#harmless = new Set([...secrets.harmless].map(asQuoted));
    this.#words = new Map([...secrets.hidden].map(([value, words]) => [asQuoted(value), words]));
    this.#distinctive = [...this.#words].filter(([quoted]) => quoted.length - 2 >= SHORTEST_HIDDEN_WITHIN);
  }

  has(quoted: string): boolean {
    return this.#wordsFor(quoted) !== undefined;
  }

  hasDistinctive(quoted: string): boolean {
    return !this.#harmless.has(quoted) && this.#distinctive.some(([secret]) => secret === quoted);
  }

  hideInProse(prose: Prose): Prose {
    if (this.#words.size === 0) return prose;
    // Quotes are paired within each code span, so that a stray one cannot hide the key in the next.
    return prose
      .split("`")
      .map((span) => span.replace(QUOTED, (quoted) => this.#wordsFor(quoted) ?? quoted))
      .join("`");
  }

  hideInAddress(address: string): string {
    const asProse = address.replaceAll("`", "'");
    const hidden = this.hideInProse(asProse);
    return hidden === asProse ? address : hidden;
  }

  #wordsFor(quoted: string): string | undefined {
    if (this.#harmless.has(quoted)) return undefined;
    return this.#words.get(quoted) ?? this.#distinctive.find(([secret]) => quoted.includes(secret.slice(1, -1)))?.[1];
  }
}
