import type { Recorded } from "../../engine/state.ts";
import { fingerprint } from "../../eval/equality.ts";
import { isWhollyKnown, type Mapping } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import type { Resource } from "../../modules/module.ts";
import { providerOf } from "../../modules/provider-blocks.ts";
import type { Located } from "../../modules/tree.ts";
import { groupBy } from "../../report/group.ts";
import { argumentsIn, type PlannedRoot } from "../planned-root.ts";

/** What decides a read's result: its type, its provider and its arguments. Undefined if those are not all known. */
function questionOf(block: Located<Resource> | undefined, given: Mapping | undefined): string | undefined {
  if (!block || !given || !isWhollyKnown(given)) return undefined;
  const provider = providerOf(block);
  const configuration = provider && provider.node.prefix + serializeSyntax(provider.block);
  return JSON.stringify([block.declaration.type, configuration, fingerprint(given)]);
}

function resultsOfGoneReads(root: PlannedRoot): Map<string | undefined, Recorded[]> {
  const { stored, base } = root.facts;
  const gone = [...(stored?.values() ?? [])].filter(
    ({ id, address }) => address.mode === "data" && !root.plan.changes.has(id) && !root.plan.reads.has(id),
  );
  return groupBy(gone, ({ address }) =>
    questionOf(base && root.blockOf(address, base.tree), argumentsIn(root.earlier, address)),
  );
}

const knownResults = new WeakMap<PlannedRoot, Map<string | undefined, Recorded[]>>();

/**
 * The stored result of a read that the pull request renames or moves. A data source has no `moved` block, so it is
 * known by asking the same provider the same as a read that is gone.
 */
export function resultUnderFormerName(root: PlannedRoot, read: ResourceInstance): Recorded | undefined {
  const results = knownResults.get(root) ?? resultsOfGoneReads(root);
  knownResults.set(root, results);
  const question = results.size > 0 ? questionOf(root.blockOf(read.address), read.arguments()) : undefined;
  return question === undefined ? undefined : results.get(question)?.[0];
}
