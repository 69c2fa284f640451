// A plan with several fixes confirms each of them alone only if none leans on another. Those that may are one fix.
import { editsByFile } from "../edits/apply.ts";
import { getDependencyGraph } from "../modules/dependency-graph.ts";
import { addressOf, type Located } from "../modules/tree.ts";
import { connectedGroups } from "../report/group.ts";
import type { ProofRoot, RootClaim } from "./proof-root.ts";
import type { CompleteFix } from "./proposed-fixes.ts";

const blocksChangedBy = ({ root, claim }: RootClaim): Located[] =>
  claim.finding.impact.flatMap(({ address }) => {
    const change = root.planned.plan.changes.get(address);
    return (change && root.planned.blockOf(change.address)) ?? [];
  });

/** What a finding changes, and all that this takes its values or its order from. */
function upstreamOfImpact(claim: RootClaim): Set<string> {
  const changed = [...new Map(blocksChangedBy(claim).map((block) => [addressOf(block), block])).values()];
  const upstream = getDependencyGraph(claim.root.planned.tree).findUpstreamDeclarations(changed, {
    edges: "reference",
  });
  return new Set([...changed, ...upstream].map(addressOf));
}

interface Footprint {
  readonly root: ProofRoot;
  readonly failsPlan: boolean;
  readonly changed: readonly string[];
  readonly upstream: ReadonlySet<string>;
}

const footprintOf = (claim: RootClaim): Footprint => ({
  root: claim.root,
  failsPlan: claim.claim.finding.failsPlan === true,
  changed: [...new Set(blocksChangedBy(claim).map(addressOf))],
  upstream: upstreamOfImpact(claim),
});

/** Without the fix of a finding that fails the plan, no plan passes. And a resource is spared only if all that it uses is. */
const leansOn = (own: Footprint, other: Footprint): boolean =>
  own.root === other.root && (other.failsPlan || other.changed.some((block) => own.upstream.has(block)));

/** The fixes in groups, such that no fix leans on one of another group. */
export function groupFixes(fixes: readonly CompleteFix[]): CompleteFix[][] {
  if (fixes.length < 2) return fixes.map((fix) => [fix]);
  const footprints = new Map(fixes.map((fix) => [fix, fix.claims.map(footprintOf)]));
  const areLinked = (a: CompleteFix, b: CompleteFix): boolean =>
    footprints.get(a)?.some((own) => footprints.get(b)?.some((other) => leansOn(own, other) || leansOn(other, own))) ===
    true;
  return connectedGroups(fixes, areLinked);
}

export const joinFixes = (group: readonly CompleteFix[]): CompleteFix => ({
  kind: "complete",
  claims: group.flatMap(({ claims }) => claims),
  edits: [...editsByFile(group.flatMap(({ edits }) => edits)).values()].flat(),
  roots: [...new Set(group.flatMap(({ roots }) => roots))],
});
