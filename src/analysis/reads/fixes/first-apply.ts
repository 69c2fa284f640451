import type { Evaluation } from "../../../eval/evaluation.ts";
import { fromJson } from "../../../eval/json.ts";
import { originsOf, unknownFrom, type Value } from "../../../eval/value.ts";
import type { ResourceInstance } from "../../../eval/world.ts";
import type { Address } from "../../../modules/address.ts";
import { collectUpstreamAddresses } from "../../../modules/dependency-graph.ts";
import { addressOf } from "../../../modules/tree.ts";
import { KNOWN_ONCE_CREATED } from "../../../providers/conventions.ts";
import { argumentsIn, type PlannedRoot } from "../../planned-root.ts";
import { mapAttributes, unknownAt } from "../../values.ts";
import { addressesOf } from "../../what-if.ts";
import { lastResultOf } from "../arguments-and-results.ts";

function valueAtFirstApply(root: PlannedRoot, instance: ResourceInstance): Value {
  const given = instance.arguments();
  if (instance.address.mode === "data") {
    const result = lastResultOf(root, instance);
    return originsOf(given).length > 0 || !result ? unknownFrom([given]) : fromJson(result);
  }
  return mapAttributes(root.plannedValue(instance), (value, name) => {
    const argument = given.entries.get(name);
    if (argument && argument.kind !== "null") return argument.kind === "unknown" ? argument : value;
    return KNOWN_ONCE_CREATED.has(name) ? unknownAt(instance.id, name) : value;
  });
}

const knownFirstApplies = new WeakMap<PlannedRoot, Evaluation>();

/** The source as a plan from an empty state sees it. Only what is certain to be unknown there is unknown. */
export function firstApplyOf(root: PlannedRoot): Evaluation {
  const evaluation = knownFirstApplies.get(root) ?? root.supposing((instance) => valueAtFirstApply(root, instance));
  knownFirstApplies.set(root, evaluation);
  return evaluation;
}

/** The blocks after which a first apply reads a data source for its arguments alone, whatever its `depends_on` is. */
export interface AwaitedBlocks {
  /** Those whose unknown values the arguments take. The read waits whenever one of them is created. */
  readonly sources: ReadonlySet<string>;
  /** Those and all that they come after, which can be replaced without deferring the read. */
  readonly upstream: ReadonlySet<string>;
}

export function awaitedByArguments(root: PlannedRoot, read: Address): AwaitedBlocks {
  const given = argumentsIn(firstApplyOf(root), read);
  const changes = addressesOf(given ? originsOf(given) : []).flatMap((id) => root.plan.changes.get(id) ?? []);
  const blocks = changes.flatMap(({ address }) => root.blockOf(address) ?? []);
  return {
    sources: new Set(blocks.map(addressOf)),
    upstream: new Set(blocks.flatMap((block) => [...collectUpstreamAddresses(block)])),
  };
}
