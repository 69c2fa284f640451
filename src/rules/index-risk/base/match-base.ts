import { toHcl } from "../../../eval/hcl-text.ts";
import { spell } from "../../../hcl/spelling.ts";
import { addressOf } from "../../../modules/tree.ts";
import { groupBy } from "../../../report/group.ts";
import type { RiskFinder } from "../finder.ts";
import { lookupOf, type Risk, type SearchedRevision } from "../risk.ts";
import type { LookupSite } from "../sites/sites.ts";

const spellings = (sites: readonly LookupSite[]): Set<string> =>
  new Set(sites.flatMap(({ lookups }) => lookups.map(spell)));

/**
 * The sites of the base that may have the same risk as the head: those with a lookup of the same text, or with a lookup
 * that the head no longer has, which may have been rewritten.
 */
export function baseSitesToSearch(
  base: readonly LookupSite[],
  head: readonly LookupSite[],
  risks: readonly Risk[],
): LookupSite[] {
  const [atRisk, kept] = [new Set(risks.map((risk) => spell(lookupOf(risk)))), spellings(head)];
  return base.filter(({ lookups }) => lookups.map(spell).some((text) => atRisk.has(text) || !kept.has(text)));
}

const hasSameText = (a: Risk, b: Risk): boolean => spell(a.failure.node) === spell(b.failure.node);

const isSamePart = ({ site: a }: Pick<Risk, "site">, { site: b }: Pick<Risk, "site">): boolean =>
  a.declaration.id === b.declaration.id && a.name === b.name;

const witnessText = ({ witness }: Risk, nameOf = (input: string): string => input): string =>
  witness
    .map(({ input, value }) => `${nameOf(input)} ${value ? toHcl(value) : ""}`)
    .sort()
    .join();

const faultAndWitness = (risk: Risk): string => `${risk.failure.lookup.fault} ${witnessText(risk)}`;

/**
 * Maps each risk of the head to the same risk in the base, trying the strictest match first. A risk of the base is
 * matched at most once.
 */
export function matchBaseRisks(
  risks: readonly Risk[],
  baseRisks: readonly Risk[],
  head: SearchedRevision,
): Map<Risk, Risk> {
  const kept = spellings(head.sites);
  const isRewritten = (a: Risk, b: Risk): boolean => a.witness.length > 0 && !kept.has(spell(lookupOf(b)));
  const lostItsVariable = ({ witness }: Risk): boolean =>
    witness.some(({ input, value }) => value && !head.today.context.tree.module.declarations.has(input));
  const matchers: ((risk: Risk, before: Risk) => boolean)[] = [
    (a, b) => hasSameText(a, b) && isSamePart(a, b) && a.site.node.prefix === b.site.node.prefix,
    (a, b) => hasSameText(a, b) && faultAndWitness(a) === faultAndWitness(b) && isSamePart(a, b),
    (a, b) => hasSameText(a, b) && a.site.declaration.id === b.site.declaration.id,
    hasSameText,
    // The collection was renamed, or moved to another module.
    (a, b) => isRewritten(a, b) && faultAndWitness(a) === faultAndWitness(b),
    // The lookup is written another way, such as `x[0]` for `element(x, 0)`.
    (a, b) => isRewritten(a, b) && isSamePart(a, b) && witnessText(a) === witnessText(b),
    // The witness's variable was renamed.
    (a, b) =>
      isRewritten(a, b) &&
      lostItsVariable(b) &&
      isSamePart(a, b) &&
      witnessText(a, () => "") === witnessText(b, () => ""),
  ];
  const [baseRiskOf, unused] = [new Map<Risk, Risk>(), new Set(baseRisks)];
  for (const matches of matchers) {
    for (const risk of risks.filter((each) => !baseRiskOf.has(each))) {
      // A lookup that was only at risk in the base, and fails in the head, counts as new.
      const before = [...unused].find((each) => (each.failsToday || !risk.failsToday) && matches(risk, each));
      if (before && unused.delete(before)) baseRiskOf.set(risk, before);
    }
  }
  return baseRiskOf;
}

/**
 * The risks whose witness also breaks the same lookup in the base, at most one for each lookup there. The search of the
 * base can miss such a risk, for example if the variable has a type only in the head.
 */
export function replayedInBase(
  risks: readonly Risk[],
  taken: Iterable<Risk>,
  base: SearchedRevision,
  finder: RiskFinder,
): Set<Risk> {
  const claimed = new Set([...taken].map(({ failure }) => failure.node));
  const byPart = groupBy(base.sites, addressOf);
  const breaksBase = (risk: Risk): boolean => {
    const node = (byPart.get(addressOf(risk.site)) ?? [])
      .filter((site) => isSamePart({ site }, risk))
      .flatMap((site) => finder.brokenBy(site, risk.witness))
      .find((broken) => !claimed.has(broken) && spell(broken) === spell(risk.failure.node));
    if (node) claimed.add(node);
    return node !== undefined;
  };
  return new Set(risks.filter((risk) => !risk.failsToday && breaksBase(risk)));
}
