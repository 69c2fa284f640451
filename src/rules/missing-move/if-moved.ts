import { addressInBase } from "../../analysis/changes/index.ts";
import { oldValuesIn } from "../../analysis/changes/old-values.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { standInsFor } from "../../analysis/stand-ins.ts";
import { attributeIn, mapAttributes, unknownAt, valueBefore, valueRecorded } from "../../analysis/values.ts";
import { type AttributePath, type Change, isDeferredIn, marksAny } from "../../engine/plan.ts";
import type { Recorded } from "../../engine/state.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { memberOf } from "../../eval/json.ts";
import { isWhollyKnown, type Mapping, type Value } from "../../eval/value.ts";
import type { ResourceInstance, World } from "../../eval/world.ts";
import { isSecretGenerator } from "../../providers/object-identity.ts";
import { groupBy } from "../../report/group.ts";
import { differencesIn } from "./stored-comparison.ts";
import { MAX_CANDIDATES } from "./value-index.ts";

/** A root's values as they would be with some instances moved, beside those of its base. */
export class ValuesIfMoved {
  readonly base: Evaluation | undefined;
  readonly #oldValueOf: World["valueOf"];
  readonly #storedReads: ReadonlyMap<string, readonly Recorded[]>;
  #baseWithUnknownSecrets: Evaluation | undefined;

  constructor(private readonly root: PlannedRoot) {
    const { base, stored, repository } = root.facts;
    this.#oldValueOf = oldValuesIn(root);
    this.base =
      base && root.evaluate(base, { valueOf: this.#oldValueOf, standIn: standInsFor(base, repository?.changed) });
    const reads = [...(stored?.values() ?? [])].filter(({ address }) => address.mode === "data");
    this.#storedReads = groupBy(reads, ({ address }) => address.type);
  }

  oldArguments(destroyed: Change): Mapping | undefined {
    return argumentsIn(this.base, addressInBase(this.root, destroyed));
  }

  /** Returns the base with the attributes of each destroyed secret unknown, so that each use can be traced to it. */
  getBaseWithUnknownSecrets(): Evaluation | undefined {
    const { base, repository } = this.root.facts;
    const valueOf = (instance: ResourceInstance): Value => {
      const change = this.root.plan.changes.get(instance.id);
      return change?.action === "destroy" && isSecretGenerator(change.address.type)
        ? mapAttributes(valueBefore(change), (_, name) => unknownAt(change.id, name))
        : this.#oldValueOf(instance);
    };
    this.#baseWithUnknownSecrets ??=
      base && this.root.evaluate(base, { valueOf, standIn: standInsFor(base, repository?.changed) });
    return this.#baseWithUnknownSecrets;
  }

  /** @param pairs the destroyed instance by the id of the created one */
  evaluationWith(pairs: ReadonlyMap<string, Change>): Evaluation {
    const { head, repository } = this.root.facts;
    const valueOf = (instance: ResourceInstance): Value => {
      const moved = pairs.get(instance.id);
      return moved ? valueBefore(moved) : (this.valueOfRead(instance) ?? this.#valueIfKept(instance));
    };
    return this.root.evaluate(head, {
      valueOf,
      keysOf: (block) => this.root.plannedKeys(block),
      standIn: standInsFor(head, repository?.changed),
    });
  }

  /** A deferred read moves with its module, and gives what it gave if it asks the same. */
  valueOfRead(instance: ResourceInstance): Value | undefined {
    if (!isDeferredIn(this.root.plan, instance.id)) return undefined;
    const stored = this.root.facts.stored?.get(instance.id);
    const mayBeIt = ({ address }: Recorded): boolean =>
      address.name === instance.address.name || !this.root.blockOf(address);
    const others = (this.#storedReads.get(instance.address.type) ?? []).filter(mayBeIt).slice(0, MAX_CANDIDATES);
    const asksTheSame = ({ address, values }: Recorded): boolean =>
      differencesIn({
        now: instance.arguments(),
        old: argumentsIn(this.base, address),
        stored: values,
        planned: undefined,
        unknown: true,
      }).length === 0;
    const same = [...(stored ? [stored] : []), ...others].find(asksTheSame);
    return same && valueRecorded(same);
  }

  /** What changes only through unknown values may be spared too. A second plan tells. */
  #valueIfKept(instance: ResourceInstance): Value {
    const planned = this.root.plannedValue(instance);
    const change = this.root.plan.changes.get(instance.id);
    const isByUnknown = ([name = ""]: AttributePath): boolean => marksAny(memberOf(change?.unknown, name));
    const mayBeSpared =
      change?.action === "update" || (change?.action === "replace" && (change.replacePaths ?? []).every(isByUnknown));
    if (!mayBeSpared) return planned;
    return mapAttributes(planned, (value, name) =>
      isWhollyKnown(value) ? value : (attributeIn(this.#oldValueOf(instance), name) ?? value),
    );
  }
}
