// Turns a resource's values into rules of one form, as its metadata describes.
import type { AttributePath } from "../../../engine/plan.ts";
import { isJsonObject, type Json, type JsonObject, stringsIn } from "../../../eval/json.ts";
import type {
  RetentionCondition,
  PathPattern,
  RetentionPolicy,
  ValueTests,
} from "../../../providers/retention/policy.ts";
import { groupBy } from "../../../report/group.ts";
import { UNKNOWN_PART } from "../../../report/resource-change.ts";
import { parseAmount } from "./amounts.ts";
import { type LocatedValue, selectBlocks, selectValues } from "./paths.ts";

/** One value of a condition. */
export interface Term extends Pick<RetentionCondition, "operator" | "matchesAll"> {
  readonly name: string;
  readonly text: string;
  /** For `atLeast` and `atMost`. `NaN` if `text` is unknown or is no amount. */
  readonly amount: number;
}

/** The terms that data must match, by the name of their condition. */
export type RuleSelection = ReadonlyMap<string, readonly Term[]>;

export interface RetentionRule<Kind extends string = string> {
  readonly policy: RetentionPolicy<Kind>;
  readonly path: AttributePath;
  readonly selection: RuleSelection;
  /** `selection` without its limits. */
  readonly filters: RuleSelection;
  readonly priority: number | undefined;
  /** Whether it is active, or what it selects, is unknown until apply. */
  readonly isUnknown: boolean;
}

/** A rule's block, and the resource that contains it. */
interface RuleScope {
  readonly resource: LocatedValue;
  readonly block: LocatedValue;
}

const selectInScope = ({ resource, block }: RuleScope, path: PathPattern): LocatedValue[] =>
  selectValues(path.startsWith("/") ? resource : block, path);

/** A map has one text for each entry, and a block one for all its values, so `{ a = "b" }` equals a tag block. */
function formatValue({ value, path }: LocatedValue): string[] {
  if (!isJsonObject(value)) return [typeof value === "boolean" ? String(value) : stringsIn(value).join()];
  if (stringsIn(value).includes(UNKNOWN_PART)) return [UNKNOWN_PART];
  const entries = Object.entries(value).sort(([a], [b]) => a.localeCompare(b));
  const isBlock = typeof path.at(-1) === "number";
  return (isBlock ? [entries.map(([, member]): Json => member)] : entries).map((parts) => stringsIn(parts).join("="));
}

const readTexts = (scope: RuleScope, path: PathPattern): string[] => selectInScope(scope, path).flatMap(formatValue);

/** Returns the result of each of `tests`, or `undefined` where the value is unknown. */
function runTests(scope: RuleScope, tests: ValueTests = {}): (boolean | undefined)[] {
  return Object.entries(tests).map(([path, pattern]) => {
    const texts = readTexts(scope, path);
    return texts.includes(UNKNOWN_PART) ? undefined : pattern.test(texts[0] ?? "");
  });
}

/** Whether `values` is known to pass all of `tests`. */
export function passesTests(values: JsonObject, tests: ValueTests | undefined): boolean {
  const resource = { value: values, path: [] };
  return runTests({ resource, block: resource }, tests).every(Boolean);
}

function readTerms(scope: RuleScope, condition: RetentionCondition): Term[] {
  const { path, name = path, operator, matchesAll, unsetValues = [], defaultValue, scale = 1 } = condition;
  const texts = readTexts(scope, path).filter((text) => !unsetValues.map(String).includes(text));
  if (texts.length === 0 && defaultValue !== undefined) texts.push(String(defaultValue));
  return texts.map((text) => ({ name, operator, matchesAll, text, amount: parseAmount(text) * scale }));
}

/** Lists the alternative sets of limits at which the rule in `scope` selects data. */
function readLimits(scope: RuleScope, policy: RetentionPolicy): Term[][] {
  const { limits, nestedRules, intersectsIf, unit } = policy;
  if (!limits) return [[]];
  const unitSuffix = unit === undefined ? "" : ` ${readTexts(scope, unit).join()}`;
  const terms = limits.flatMap((limit) => readTerms(scope, limit));
  const isUnknownBlock = scope.block.value === UNKNOWN_PART;
  const nestedBlocks = nestedRules === undefined || isUnknownBlock ? [] : selectBlocks(scope.block, nestedRules);
  const operands = [
    ...terms
      .filter(({ operator, amount }) => operator !== "atLeast" || amount !== Infinity)
      .map((term): Term[][] => [[{ ...term, name: term.name + unitSuffix, matchesAll: true }]]),
    ...nestedBlocks.map((block) => readLimits({ ...scope, block }, policy)),
  ];
  if (!intersectsIf || operands.length === 0 || !runTests(scope, intersectsIf).every(Boolean)) return operands.flat();
  return operands.reduce((left, right) => left.flatMap((first) => right.map((second) => [...first, ...second])));
}

const groupTerms = (terms: readonly Term[]): RuleSelection => groupBy(terms, ({ name }) => name);

function readBlock<Kind extends string>(scope: RuleScope, policy: RetentionPolicy<Kind>): RetentionRule<Kind>[] {
  const [required, forbidden] = [runTests(scope, policy.activeIf), runTests(scope, policy.inactiveIf)];
  if (required.includes(false) || forbidden.includes(true)) return [];
  const mayBeInactive = [...required, ...forbidden].includes(undefined) || scope.block.value === UNKNOWN_PART;
  const filterTerms = (policy.filters ?? []).flatMap((filter) => readTerms(scope, filter));
  return readLimits(scope, policy).map((limitTerms) => {
    const terms = [...limitTerms, ...filterTerms];
    return {
      policy,
      path: scope.block.path,
      selection: groupTerms(terms),
      filters: groupTerms(filterTerms),
      priority: policy.priority === undefined ? undefined : Number(readTexts(scope, policy.priority)[0]),
      isUnknown: mayBeInactive || terms.some(({ text }) => text === UNKNOWN_PART),
    };
  });
}

/** Lists the rules of `policies` that are, or may be, active in a resource with `values`. */
export function readRules<Kind extends string>(
  values: JsonObject,
  policies: readonly RetentionPolicy<Kind>[],
): RetentionRule<Kind>[] {
  const resource = { value: values, path: [] };
  return policies.flatMap((policy) =>
    selectBlocks(resource, policy.rules ?? "").flatMap((block) => readBlock({ resource, block }, policy)),
  );
}
