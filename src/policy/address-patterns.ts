import escapeRegExp from "escape-string-regexp";
import { blockAddress, formatKey, parseAddress } from "../modules/address.ts";
import type { Impact } from "../report/finding.ts";
import type { Config } from "../settings/schema.ts";

/** `*` matches anything, and all else stands for itself. An address also matches its instances and its content. */
const compileLiterals = (literals: readonly string[]): RegExp =>
  new RegExp(`^${literals.map(escapeRegExp).join(".*")}($|[.[ ])`, "s");

/** Lists the forms of `address` that a pattern can match: with and without the keys of its module calls. */
export function listAddressForms(address: string): string[] {
  const instance = parseAddress(address);
  return instance ? [address, blockAddress(instance) + formatKey(instance.key)] : [address];
}

/** Compiles the address in an ignore comment. A finding prints instance keys as they are, so `*` in one is literal. */
export function compileCommentAddress(address: string): RegExp {
  const wildcardsMarked = address.replace(/"(?:[^"\\]|\\.)*"|\*+/g, (token) => (token.startsWith("*") ? "\0" : token));
  return compileLiterals(wildcardsMarked.split("\0"));
}

const compiledPatterns = new Map<string, RegExp>();

/** Returns true if `pattern`, from the config file, matches `address`. */
export function matchesAddress(pattern: string, address: string): boolean {
  const compiled = compiledPatterns.get(pattern) ?? compileLiterals(pattern.trim().split(/\*+/));
  compiledPatterns.set(pattern, compiled);
  return listAddressForms(address).some((form) => compiled.test(form));
}

const matchesAny = (patterns: readonly string[] | undefined, address: string): boolean =>
  patterns?.some((pattern) => matchesAddress(pattern, address)) === true;

type Addressed = Pick<Impact, "address" | "previousAddress">;

// The base's config knows an instance by its old address, so a `moved` block must not take it out of a protection.

export const isProtected = ({ address, previousAddress = address }: Addressed, { protect }: Config): boolean =>
  matchesAny(protect, address) || matchesAny(protect, previousAddress);

/** `protect` wins over `expendable`. */
export const isExpendable = (resource: Addressed, config: Config): boolean =>
  matchesAny(config.expendable, resource.previousAddress ?? resource.address) && !isProtected(resource, config);
