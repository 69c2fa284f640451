import { marksAny } from "../../engine/plan.ts";
import type { Json } from "../../eval/json.ts";
import { holdsSecret, isMapping, markSecret, type Value } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { blockAddress } from "../../modules/address.ts";
import { getDependencyGraph } from "../../modules/dependency-graph.ts";
import { addressOf, declarationsIn } from "../../modules/tree.ts";
import { groupBy } from "../../report/group.ts";
import type { RootFacts } from "../planned-root.ts";
import { mapAttributes } from "../values.ts";
import { makesResultFromArguments } from "./secret-types.ts";
import { hasSensitiveCall, isDeclaredSecret } from "./sources.ts";

/** The parts of each resource that the plan or the state marks as sensitive, by the address of its block. */
export function collectSensitiveMasks({ plan, stored }: RootFacts): Map<string, Json[]> {
  const marked = [
    ...[...plan.changes.values()].map(({ address, afterSensitive }) => ({ address, sensitive: afterSensitive })),
    ...plan.reads.values(),
    ...(stored?.values() ?? []),
  ].filter(({ sensitive }) => marksAny(sensitive));
  const byBlock = groupBy(marked, ({ address }) => blockAddress(address));
  return new Map([...byBlock].map(([block, instances]) => [block, instances.map(({ sensitive }) => sensitive)]));
}

/** Returns the addresses of the declarations that a marked value may reach in the head or the base. */
function collectDependentsOfSecrets(facts: RootFacts): Set<string> {
  const maskedBlocks = collectSensitiveMasks(facts);
  const dependents = [facts.head, facts.base ?? []].flat().flatMap((source) => {
    const secrets = declarationsIn(source.tree).filter(
      (located) =>
        isDeclaredSecret(located, source) ||
        maskedBlocks.has(addressOf(located)) ||
        hasSensitiveCall(located.declaration.syntax),
    );
    const paths =
      secrets.length > 0 ? getDependencyGraph(source.tree).findDownstream(secrets, { edges: "reference" }) : [];
    return [...secrets, ...paths.map(({ to }) => to)].map(addressOf);
  });
  return new Set([...maskedBlocks.keys(), ...dependents]);
}

/**
 * The engines do not mark what a provider makes of a sensitive argument: the `rendered` of a `template_file` is in
 * clear even if its `vars` are not. This carries the mark across.
 */
export class SecretResults {
  /** Only these have their arguments evaluated for it. */
  readonly #candidates: ReadonlySet<string>;

  constructor(facts: RootFacts) {
    this.#candidates = collectDependentsOfSecrets(facts);
  }

  mark(instance: ResourceInstance, result: Value): Value {
    if (this.#candidates.size === 0 || !isMapping(result) || !this.#candidates.has(blockAddress(instance.address)))
      return result;
    const given = instance.arguments();
    if (!holdsSecret(given)) return result;
    const propagatesSensitivity = makesResultFromArguments(instance.address.type);
    return mapAttributes(result, (value, name) => {
      const argument = given.entries.get(name);
      const isSecret = argument && argument.kind !== "null" ? holdsSecret(argument) : propagatesSensitivity;
      return markSecret(value, isSecret);
    });
  }
}
