// The one comparison of retention settings: does a rule select data that no rule on the other side selects?
import { UNKNOWN_PART } from "../../../report/resource-change.ts";
import type { RetentionRule, RuleSelection, Term } from "./read-rules.ts";

const formatGlob = ({ operator, text }: Term): string => (operator === "prefix" ? `${text}*` : text);

/** Whether all the data that matches `narrow` also matches `wide`. */
function impliesTerm(narrow: Term, wide: Term): boolean {
  if (narrow.text === UNKNOWN_PART || wide.text === UNKNOWN_PART) return false;
  switch (wide.operator) {
    case "atLeast":
      return narrow.amount >= wide.amount || (Number.isNaN(wide.amount) && narrow.text === wide.text);
    case "atMost":
      return narrow.amount <= wide.amount || (Number.isNaN(wide.amount) && narrow.text === wide.text);
    case "equals":
      return narrow.text === wide.text;
    case "equalsIgnoringCase":
      return narrow.text.toLowerCase() === wide.text.toLowerCase();
    case "suffix":
      return narrow.text.endsWith(wide.text);
    case "prefix":
    case "glob": {
      const glob = formatGlob(wide);
      return glob.endsWith("*") ? formatGlob(narrow).startsWith(glob.slice(0, -1)) : formatGlob(narrow) === glob;
    }
  }
}

function impliesCondition(narrow: readonly Term[], wide: readonly Term[]): boolean {
  if (wide[0]?.matchesAll) return wide.every((wideTerm) => narrow.some((term) => impliesTerm(term, wideTerm)));
  return narrow.length > 0 && narrow.every((term) => wide.some((wideTerm) => impliesTerm(term, wideTerm)));
}

const isSubset = (narrow: RuleSelection, wide: RuleSelection): boolean =>
  [...wide].every(([name, terms]) => impliesCondition(narrow.get(name) ?? [], terms));

/** Whether `selection` is within one of `candidates`, or each of its alternatives, such as a prefix, is within one. */
function isCovered(selection: RuleSelection, candidates: readonly RuleSelection[]): boolean {
  if (candidates.some((candidate) => isSubset(selection, candidate))) return true;
  const [name, alternatives] = [...selection].find(([, terms]) => terms.length > 1 && !terms[0]?.matchesAll) ?? [];
  if (name === undefined || !alternatives) return false;
  return alternatives.every((term) => isCovered(new Map(selection).set(name, [term]), candidates));
}

const areDisjoint = (a: RuleSelection, b: RuleSelection): boolean =>
  [...a].some(([name, terms]) => {
    const otherTerms = b.get(name);
    return otherTerms && !impliesCondition(terms, otherTerms) && !impliesCondition(otherTerms, terms);
  });

function listPrecedingRules({ priority }: RetentionRule, rules: readonly RetentionRule[]): RetentionRule[] {
  return priority === undefined ? [] : rules.filter((rule) => (rule.priority ?? Infinity) < priority);
}

/**
 * Whether `rule` reaches data that a rule of higher priority used to exempt from `previous`, and deletes it sooner
 * than that rule did.
 */
function losesExemption(
  rule: RetentionRule,
  rules: readonly RetentionRule[],
  previous: RetentionRule,
  previousRules: readonly RetentionRule[],
): boolean {
  const stillExempt = listPrecedingRules(rule, rules).map((preceding) => preceding.filters);
  return listPrecedingRules(previous, previousRules).some(({ filters, selection }) => {
    const overlap = new Map([...rule.selection, ...filters]);
    return !areDisjoint(filters, rule.filters) && !isCovered(overlap, [...stillExempt, selection]);
  });
}

/** Lists those of `rules` that select data that none of `otherRules` is known to select. */
export function findUncoveredRules<Rule extends RetentionRule>(
  rules: readonly Rule[],
  otherRules: readonly RetentionRule[],
): Rule[] {
  return rules.filter((rule) => {
    const candidates = otherRules
      .filter((other) => other.policy.subject === rule.policy.subject && !other.isUnknown)
      .filter((other) => !losesExemption(rule, rules, other, otherRules))
      .map(({ selection }) => selection);
    return !isCovered(rule.selection, candidates);
  });
}
