// The lookups of which a search can say nothing. A scan lists them, so that its silence on the rest means something.
import type { Expression } from "../../hcl/syntax.ts";
import { getDependencyGraph, listTargets } from "../../modules/dependency-graph.ts";
import { addressOf, type Located } from "../../modules/tree.ts";
import { remembered } from "../../report/group.ts";
import type { UntriedReason } from "../../report/report.ts";
import type { Coverage } from "./search/coverage.ts";
import type { Scenario } from "./search/scenario.ts";
import { guardsOf } from "./sites/guards.ts";
import { hasUnknownInstances, type LookupSite } from "./sites/sites.ts";
import { listSourceNodes } from "./sites/upstream.ts";

/** How far the search of some sites got. */
export interface Searched {
  readonly coverage: Coverage;
  /** Undefined if no input was found under which the sites' block has an instance. */
  readonly start: Scenario | undefined;
  /** It ended with combinations left to try. */
  metLimit: boolean;
}

/** Says why a search that found no risk in a lookup does not show that there is none. */
export class UntriedReasons {
  /** The required variables for which no value was found, as for one with no type. */
  readonly #unset: readonly Located[];
  /** The addresses of those variables and of the declarations downstream of them. */
  #downstreamOfUnset: ReadonlySet<string> | undefined;
  /** By a block's address. */
  readonly #unknownInstances = new Map<string, { item: boolean }>();

  /** @param legal the inputs from which the search started */
  constructor(private readonly legal: Scenario) {
    const { tree } = legal.context;
    const declarations = [...tree.module.declarations.values()];
    const unset = declarations.filter((each) => each.kind === "variable" && !each.default && !legal.given(each.name));
    this.#unset = unset.map((declaration) => ({ node: tree, declaration }));
  }

  of(lookup: Expression, site: LookupSite, searched: Searched): UntriedReason | undefined {
    const reason = this.#byCoverage(lookup, site, searched);
    // A caller that has simply switched a part of its module off leaves nothing to try there.
    if (reason === "not-reached" && site.node.parent) return undefined;
    return reason && reason !== "not-reached" && this.#takesUnsetVariable(lookup, site) ? "not-reached" : reason;
  }

  #byCoverage(lookup: Expression, site: LookupSite, { coverage, start }: Searched): UntriedReason | undefined {
    const hasUnknownGuard = (): boolean => guardsOf(lookup, site.body).some((guard) => coverage.metUnknown(guard));
    switch (coverage.outcomeOf(lookup)) {
      case "not-reached":
        if (!start) return this.#hasUnknownInstances(site) ? "unknown-instances" : "not-reached";
        return hasUnknownGuard() ? "unknown-value" : "not-reached";
      case "unknown":
        return "unknown-value";
      case "failed":
        return hasUnknownGuard() ? "unknown-value" : undefined;
      case "worked":
        return undefined;
    }
  }

  /** Of a block, or of a module call around it. */
  #hasUnknownInstances(block: Located): boolean {
    return remembered(this.#unknownInstances, addressOf(block), () => {
      const { parent } = block.node;
      if (parent && this.#hasUnknownInstances({ node: parent.node, declaration: parent.call })) return true;
      return hasUnknownInstances(block, this.legal.evaluation);
    });
  }

  #takesUnsetVariable(lookup: Expression, site: LookupSite): boolean {
    if (this.#unset.length === 0) return false;
    const graph = getDependencyGraph(site.node);
    const downstream = (this.#downstreamOfUnset ??= new Set(
      [...this.#unset, ...listTargets(graph.findDownstream(this.#unset, { edges: "reference" }))].map(addressOf),
    ));
    return graph
      .findUpstream(listSourceNodes(lookup, site), { edges: "reference", stopAt: () => true })
      .some(({ to }) => downstream.has(addressOf(to)));
  }
}
