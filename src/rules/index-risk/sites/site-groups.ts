import type { Evaluation } from "../../../eval/evaluation.ts";
import { spell } from "../../../hcl/spelling.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { referencesInBody } from "../../../modules/references.ts";
import { groupBy, remembered } from "../../../report/group.ts";
import { Coverage, isPlainStep } from "../search/coverage.ts";
import { guardsOf } from "./guards.ts";
import { passThroughExpressionsOf } from "./pass-through.ts";
import { failuresAt, type LookupSite } from "./sites.ts";

/**
 * Sites that one search serves. They exist under the same inputs and read the same declarations. Either they have the
 * same lookups under the same guards, or they only take attributes, for which one change is nearly always enough.
 */
export type SiteGroup = readonly [LookupSite, ...LookupSite[]];

const knownKeys = new WeakMap<LookupSite["body"], string>();

function keyOf({ declaration, searchedBody: body, stage, unsafe }: LookupSite): string {
  let key = knownKeys.get(body);
  if (key !== undefined) return key;
  const block = "count" in declaration && stage !== "once" ? declaration : undefined;
  const repetition = block?.count ?? block?.forEach ?? block?.enabled;
  // Each output of a module is evaluated by itself.
  const read = referencesInBody(body).map(({ id, attribute }) =>
    id.startsWith("module.") ? `${id} ${attribute ?? ""}` : id,
  );
  const deciding = unsafe.every(isPlainStep) ? [] : unsafe.flatMap((lookup) => [lookup, ...guardsOf(lookup, body)]);
  const spelled = new Set([...new Set(deciding)].map((node) => spell(node.kind === "for" ? node.collection : node)));
  key = [repetition?.name, repetition && spell(repetition.value), ...[...new Set(read)].sort(), ...spelled].join("\0");
  knownKeys.set(body, key);
  return key;
}

/** Leaves out the sites that have only safe lookups. */
export function groupsOf(sites: readonly LookupSite[]): SiteGroup[] {
  const searched = sites.filter(({ unsafe }) => unsafe.length > 0);
  return [...groupBy(searched, (site) => `${site.node.prefix} ${keyOf(site)}`).values()];
}

export type BrokenLookups = readonly (readonly [lookup: Expression, site: LookupSite])[];

export function brokenIn(group: SiteGroup, evaluation: Evaluation): BrokenLookups {
  const broken: [Expression, LookupSite][] = [];
  for (const site of group)
    for (const { node, lookup } of failuresAt(site, evaluation)) if (lookup) broken.push([node, site]);
  return broken;
}

export function coverageOf(group: SiteGroup): Coverage {
  // Many groups are in a block that has no instance, and are never evaluated.
  let passThrough: ReadonlySet<Expression> | undefined;
  const guards = new Map<Expression, { item: Expression[] }>();
  const findGuards = (lookup: Expression): Expression[] =>
    group.flatMap(({ unsafe, body }) => (unsafe.includes(lookup) ? guardsOf(lookup, body) : []));
  return new Coverage(
    group.flatMap(({ unsafe }) => unsafe),
    {
      lookups: group.flatMap(({ lookups }) => lookups),
      passesThrough: (node) =>
        (passThrough ??= passThroughExpressionsOf(...group.map(({ searchedBody }) => searchedBody))).has(node),
      guardsOf: (lookup) => remembered(guards, lookup, () => findGuards(lookup)),
    },
  );
}
