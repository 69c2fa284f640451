import { keyOf } from "../../../analysis/lookups/syntax.ts";
import { isSizedByText } from "../../../eval/call.ts";
import { hasFailed, isAlwaysUnknown, sizesIn, type Trace, wasUnknown } from "../../../eval/trace.ts";
import type { Expression } from "../../../hcl/syntax.ts";
import { literalString } from "../../../hcl/walk.ts";
import type { Relevance } from "../inputs/nearby-values.ts";
import { hasComputedKey } from "../sites/lookups.ts";

/**
 * `x.name`, or `lookup` with a default. Such a step fails only on null or on an object of another shape, which few
 * changes cause.
 */
export const isPlainStep = (node: Expression): boolean =>
  node.kind === "attribute" || (node.kind === "call" && node.name === "lookup" && node.args.length > 2);

/** What the source says of the site that a search is for. */
interface CoveredSite {
  /** With the safe ones. To reach one of those shows that the search is getting deeper. */
  readonly lookups?: readonly Expression[];
  readonly passesThrough?: (node: Expression) => boolean;
  readonly guardsOf?: (lookup: Expression) => readonly Expression[];
}

let coverageCount = 0;

/**
 * What the evaluations of one site have met so far. For each condition, loop and lookup, the coverage keeps the shapes
 * seen there: true or false, a size, null, unknown, a failure (see eval/trace.ts). A scenario that adds a shape is
 * worth changing further.
 */
export class Coverage implements Relevance {
  readonly attributes = new Set<string>();
  readonly usedAttributes = new Set<string>();
  readonly sizes = new Set<number>();
  readonly #shapes = new Map<Expression, number>();
  readonly #noted = new Set<Trace["shapes"]>();
  readonly #id = ++coverageCount;
  readonly #lookups: ReadonlySet<Expression>;
  /** The site's lookups for which a witness is still wanted. */
  #open: readonly Expression[];
  #splitsText = false;
  readonly #passesThrough: (node: Expression) => boolean;
  readonly #guardsOf: (lookup: Expression) => readonly Expression[];

  /** @param sought the lookups for which a witness is wanted */
  constructor(sought: readonly Expression[], site: CoveredSite = {}) {
    this.#open = sought;
    this.#lookups = new Set(site.lookups ?? sought);
    this.#passesThrough = site.passesThrough ?? (() => false);
    this.#guardsOf = site.guardsOf ?? (() => []);
  }

  get readsText(): boolean {
    return this.#open.some((node) => this.#mayMissKey(node) && (this.#splitsText || hasComputedKey(node)));
  }

  /**
   * Whether combined changes may still break an open lookup: the lookup has not been reached, has failed (perhaps
   * behind a guard), or takes a key that can be missing. Always true in a search that is not for a lookup.
   */
  get isWorthCombining(): boolean {
    const mayStillBreak = (node: Expression): boolean => {
      const shapes = this.#shapes.get(node);
      // No input opens a loop or a condition that has been unknown under each single change.
      if (shapes === undefined) return !this.#guardsOf(node).some((guard) => isAlwaysUnknown(this.#shapes.get(guard)));
      return hasFailed(shapes) || this.#mayMissKey(node);
    };
    return this.#lookups.size === 0 || this.#open.some(mayStillBreak);
  }

  /** The most that a lookup has shown. Taking an attribute of what is unknown counts as working, as it nearly always does. */
  outcomeOf(lookup: Expression): "not-reached" | "unknown" | "failed" | "worked" {
    const shapes = this.#shapes.get(lookup);
    if (shapes === undefined) return "not-reached";
    if (hasFailed(shapes)) return "failed";
    return isAlwaysUnknown(shapes) && !isPlainStep(lookup) ? "unknown" : "worked";
  }

  metUnknown(node: Expression): boolean {
    return wasUnknown(this.#shapes.get(node) ?? 0);
  }

  /** Drops the lookups for which no witness is wanted any more. */
  keepOpen(isOpen: (node: Expression) => boolean): void {
    this.#open = this.#open.filter(isOpen);
  }

  /**
   * Records a trace, with the traces of the values that it used. Returns "lookup" if one of the site's lookups is
   * reached for the first time, "path" for any other new shape, and undefined if nothing is new.
   */
  add(trace: Trace): "lookup" | "path" | undefined {
    let novelty: "lookup" | "path" | undefined;
    const note = (seen: number, node: Expression): void => {
      const before = this.#shapes.get(node) ?? 0;
      if ((before | seen) === before) return;
      this.#shapes.set(node, before | seen);
      const isNewLookup = before === 0 && this.#recordFirstVisit(node, seen);
      novelty = isNewLookup ? "lookup" : (novelty ?? "path");
    };
    const pending = [trace];
    for (const { shapes, uses } of pending) {
      if (shapes && !this.#noted.has(shapes)) shapes.forEach(note);
      this.#noted.add(shapes);
      for (const { trace: used } of uses) if (used?.firstAlike.isNewTo(this.#id)) pending.push(used.firstAlike);
    }
    return novelty;
  }

  #mayMissKey(node: Expression): boolean {
    return !isPlainStep(node) && !isAlwaysUnknown(this.#shapes.get(node));
  }

  /**
   * Notes what a node makes relevant, and returns whether the node is one of the site's lookups. Sizes count only at
   * the first visit: otherwise the search would grow a list past a size, see the new size, and grow the list without
   * end.
   */
  #recordFirstVisit(node: Expression, shapes: number): boolean {
    const attribute = node.kind === "attribute" ? node.name : literalString(keyOf(node));
    if (attribute !== undefined) this.attributes.add(attribute);
    if (attribute !== undefined && !this.#passesThrough(node)) this.usedAttributes.add(attribute);
    this.#splitsText ||= node.kind === "call" && isSizedByText(node);
    if (!this.#lookups.has(node)) return false;
    const isPositional = attribute === undefined && !isPlainStep(node) && hasComputedKey(node);
    if (isPositional) for (const size of sizesIn(shapes)) this.sizes.add(size);
    return true;
  }
}
