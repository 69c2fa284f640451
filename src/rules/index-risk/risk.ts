import { collectionOf } from "../../analysis/lookups/syntax.ts";
import type { FailedLookup, Failure } from "../../eval/scope.ts";
import { isMapping, type Value } from "../../eval/value.ts";
import type { Expression } from "../../hcl/syntax.ts";
import type { Declaration } from "../../modules/module.ts";
import { referencesIn } from "../../modules/references.ts";
import type { InputChange, Scenario } from "./search/scenario.ts";
import { failuresAt, type LookupSite } from "./sites/sites.ts";
import { sourcesOf } from "./sites/upstream.ts";

export type LookupFailure = Failure & { readonly lookup: FailedLookup };

/** Why a witness is not worth a warning. */
export type Doubt =
  "made-up-text" | "made-up-key" | "fails-anyway" | "computed-block" | "example" | "documented" | "downloaded-read";

/** A lookup with its witness: an input that the engine accepts, and under which the lookup fails. */
export interface Risk {
  readonly site: LookupSite;
  readonly failure: LookupFailure;
  readonly witness: readonly InputChange[];
  /** Those of the witness that only give a required variable some value. They are not shown. */
  readonly fillers: readonly InputChange[];
  /** The lookup fails with no change at all. The witness then lists today's values that cause the failure. */
  readonly failsToday: boolean;
  /** A plan may pass, and leave the failure to the apply. */
  readonly atApply: boolean;
  readonly doubt?: Doubt;
}

/** The head or the base of a pull request, as the search needs it. */
export interface SearchedRevision {
  readonly today: Scenario;
  readonly sites: readonly LookupSite[];
}

/** The risk's lookup as it appears in the site. For a lookup inside a template, that is the `templatefile` call. */
export const lookupOf = ({ failure }: Risk): Expression => failure.within ?? failure.node;

/** How one lookup of a site fails in a scenario, if it does. */
export const failureOf = (site: LookupSite, node: Expression, { evaluation }: Scenario): LookupFailure | undefined =>
  failuresAt(site, evaluation).find((each): each is LookupFailure => each.node === node && each.lookup !== undefined);

/** The resource or module call whose instances a lookup picks from. */
export function repeatedBlockOf({
  site,
  failure,
}: Risk): Extract<Declaration, { kind: "resource" | "module" }> | undefined {
  const collection = collectionOf(failure.lookup.tried ?? failure.node);
  const instances = collection.kind === "splat" ? collection.collection : collection;
  const reference = failure.within ? undefined : referencesIn(instances).find(({ subject }) => subject === instances);
  const block = reference && site.node.module.declarations.get(reference.id);
  return (block?.kind === "resource" || block?.kind === "module") && (block.count ?? block.forEach) ? block : undefined;
}

const holdsBool = (value: Value): boolean =>
  value.kind === "bool" || (isMapping(value) && [...value.entries.values()].some(holdsBool));

/** Whether a witness may switch something on or off, as `create = false` or `cache = { enabled = false }` does. */
export const setsSwitch = ({ witness }: Risk): boolean => witness.some(({ value }) => value && holdsBool(value));

/** The changes that a reader needs. Of today's values, those are the ones that the lookup itself takes, if any. */
export function shownChanges(risk: Risk): readonly InputChange[] {
  const { witness, fillers, failsToday, site } = risk;
  if (!failsToday) return witness.filter((change) => !fillers.includes(change));
  const sources = sourcesOf(lookupOf(risk), site);
  const taken = witness.filter(({ input }) => sources.has(input));
  return taken.length > 0 ? taken : witness;
}
