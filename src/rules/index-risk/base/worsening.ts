import { holdsAny, sameType } from "../../../eval/types.ts";
import { typeOf, UNKNOWN } from "../../../eval/value.ts";
import { assign, declaredType } from "../../../eval/variable.ts";
import { serializeSyntax } from "../../../hcl/serialize.ts";
import { spell } from "../../../hcl/spelling.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { allAttributes, walk } from "../../../hcl/walk.ts";
import { countOrForEach } from "../../../modules/module.ts";
import { ancestry, ownedRange } from "../../../modules/tree.ts";
import { groupBy } from "../../../report/group.ts";
import type { RootSource } from "../../../roots/root-source.ts";
import type { RiskFinder } from "../finder.ts";
import { lookupOf, type Risk, type SearchedRevision } from "../risk.ts";
import { Coverage } from "../search/coverage.ts";
import { Scenario } from "../search/scenario.ts";
import { passThroughExpressionsOf } from "../sites/pass-through.ts";
import { failuresAt, type LookupSite } from "../sites/sites.ts";
import { collectSiteDependencies } from "../sites/upstream.ts";

/** The base's code with the head's variable values, so that a changed default alone does not count as a worsening. */
function withValuesOf(head: RootSource, { context }: Scenario): Scenario {
  const inputs = new Map(head.inputs);
  for (const variable of head.tree.module.declarations.values()) {
    const value = variable.kind === "variable" && !inputs.has(variable.name) ? assign(variable, undefined) : undefined;
    if (value) inputs.set(variable.name, value);
  }
  return Scenario.today({ ...context, inputs }, context, context.budget);
}

/** Whether each root variable on which the base's sites depend still exists in the head, with the same type. */
function takeTheSameInputs(sites: readonly LookupSite[], base: RootSource, head: RootSource): boolean {
  return sites
    .flatMap((site) => [...collectSiteDependencies(site).values()])
    .every(({ node, declaration: before }) => {
      if (before.kind !== "variable" || node.parent) return true;
      const now = head.tree.module.declarations.get(before.id);
      if (now?.kind !== "variable" || !sameType(declaredType(now), declaredType(before))) return false;
      // For a variable of type `any`, compare the types of the values.
      const [was, is] = [assign(before, base.inputs.get(before.name)), assign(now, head.inputs.get(now.name))];
      return !holdsAny(declaredType(now)) || sameType(typeOf(was ?? UNKNOWN), typeOf(is ?? UNKNOWN));
    });
}

/** Serializes `sites` and everything that they depend on, without comments and whitespace. */
const serializeUpstream = (sites: readonly LookupSite[]): string =>
  sites
    .flatMap((site) => [site, ...collectSiteDependencies(site).values()])
    .flatMap(({ node, declaration }) =>
      [declaration.syntax, node.parent?.call.syntax ?? []].flat().map(serializeSyntax),
    )
    .join("\n");

/** The expressions that decide whether a site's lookups are evaluated, and what they look into. */
function decidersOf({ node, declaration, body, lookups }: LookupSite): Expression[] {
  const blocks = [declaration, ...ancestry(node).flatMap(({ parent }) => parent?.call ?? [])];
  const deciders = blocks.flatMap((block) => ("count" in block ? (countOrForEach(block) ?? []) : []));
  const passThrough = passThroughExpressionsOf(body);
  for (const { value } of allAttributes(body)) {
    walk(value, (part) => {
      const picks = part.kind !== "attribute" && lookups.includes(part);
      if (!passThrough.has(part) || part.kind === "for" || picks) deciders.push(part);
    });
  }
  return deciders;
}

/** Whether the sites evaluate without a failure, and without an unknown value that could hide one. */
function areKnownToWork(sites: readonly LookupSite[], lookup: Expression, scenario: Scenario): boolean {
  const [failures, trace] = scenario.trace((evaluation) =>
    sites.flatMap((site) => failuresAt(site, evaluation, site.body)),
  );
  if (failures.length > 0 || trace.usesFailure) return false;
  const coverage = new Coverage([]);
  coverage.add(trace);
  return ![lookup, ...sites.flatMap(decidersOf)].some((node) => coverage.metUnknown(node));
}

/** Returns a function that finds the sites with a risk's lookup. Lookups for which `keyOf` agrees count as the same. */
function siteFinder(
  sites: readonly LookupSite[],
  keyOf: (lookup: Expression) => unknown,
): (risk: Risk) => LookupSite[] {
  const siteLookups = sites.flatMap((site) => site.lookups.map((lookup) => ({ site, lookup })));
  const groups = groupBy(siteLookups, ({ lookup }) => keyOf(lookup));
  return (risk) => groups.get(keyOf(lookupOf(risk)))?.map(({ site }) => site) ?? [];
}

/**
 * Finds the existing risks that the pull request gave a new way to break, as when `count = var.a ? 1 : 0` becomes
 * `count = var.a && var.b ? 1 : 0`. Each gets a witness that breaks the head but works in the base: here `b = false`.
 *
 * @param baseRiskOf for each risk of the head that the base has too, the risk in the base
 */
export function worsenedRisks(
  baseRiskOf: ReadonlyMap<Risk, Risk>,
  finder: RiskFinder,
  head: SearchedRevision,
  base: SearchedRevision,
): Map<Risk, Risk> {
  const worsened = new Map<Risk, Risk>();
  const baseWithHeadValues = withValuesOf(head.today.context, base.today);
  const [inHead, inBase] = [siteFinder(head.sites, (lookup) => lookup), siteFinder(base.sites, (lookup) => lookup)];
  // If several lookups of the base have the same text, any of them may be the one that the head's lookup came from.
  const alikeInBase = siteFinder(base.sites, spell);
  for (const [risk, baseRisk] of baseRiskOf) {
    if (serializeUpstream(inHead(risk)) === serializeUpstream(inBase(baseRisk))) continue;
    const baseSites = alikeInBase(baseRisk);
    if (!takeTheSameInputs(baseSites, base.today.context, head.today.context)) continue;
    // A witness with no value names a data source, which may have had another name.
    const workedBefore = ({ witness, failsToday }: Risk): boolean =>
      !failsToday &&
      witness.every(({ value }) => value) &&
      areKnownToWork(baseSites, lookupOf(baseRisk), baseWithHeadValues.withAll(witness));
    const placeIn = ({ node }: LookupSite): unknown => ownedRange(node, risk.failure.node);
    const sites = inHead(risk).filter((site) => placeIn(site) === placeIn(risk.site));
    const found = finder.findOtherWitness(risk, sites, workedBefore);
    if (found) worsened.set(risk, found);
  }
  return worsened;
}
