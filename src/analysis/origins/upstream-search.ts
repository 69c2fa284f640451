import type { Recorded } from "../../engine/state.ts";
import { type Origin, originsOf } from "../../eval/value.ts";
import { type Address, blockAddress } from "../../modules/address.ts";
import {
  type DependencyPath,
  reachesResource,
  type UpstreamTrace,
  type VisitedNode,
} from "../../modules/dependency-graph.ts";
import { addressOf } from "../../modules/tree.ts";
import { groupBy, remembered } from "../../report/group.ts";
import type { ChangeOrigin } from "../../report/resource-change.ts";
import { sameJson } from "../agreement.ts";
import type { Setting } from "../changes/setting.ts";
import { differingAttributes } from "../differences.ts";
import { meaningOf } from "../meaning.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { decidingAmong, type Outcomes } from "./deciding.ts";
import type { BaseToPlan, NewValues } from "./evaluations.ts";

/** A new value of another resource or of a read, with the reference through which a setting takes it. */
export interface UpstreamValue {
  readonly id: string;
  readonly attribute: string;
  readonly address: Address;
  readonly usedBy: VisitedNode;
}

interface ValueGroup extends NewValues {
  readonly example: UpstreamValue;
}

/** Finds what a setting takes from the other changes of the plan. */
export class UpstreamSearch {
  readonly #newValues = new Map<UpstreamTrace, readonly UpstreamValue[]>();
  readonly #groups = new Map<UpstreamTrace, { item: readonly ValueGroup[] }>();
  #readsByBlock: ReadonlyMap<string, readonly Recorded[]> | undefined;

  constructor(
    private readonly root: PlannedRoot,
    private readonly evaluations: BaseToPlan,
    private readonly originOf: (value: UpstreamValue) => ChangeOrigin,
  ) {}

  /** Empty if the setting is the same with all the old values. */
  valuesBehind(setting: Setting, behind: UpstreamTrace): UpstreamValue[] {
    const { evaluations } = this;
    if (!behind.paths.some(reachesResource)) return [];
    const planned = setting.valueIn(evaluations.planned);
    const unknown = planned ? originsOf(planned).flatMap((origin) => this.#unknownValue(origin, behind)) : [];
    if (unknown.length > 0) return unknown;

    const [now, before] = [meaningOf(planned), meaningOf(setting.valueIn(evaluations.edited))];
    if (now === before) return [];
    const groups = this.#groupsIn(behind);
    const outcomes: Outcomes<ValueGroup> = {
      now,
      before,
      without: (some) => meaningOf(setting.valueIn(evaluations.withValues("without", some))),
      withOnly: (some) => meaningOf(setting.valueIn(evaluations.withValues("only", some))),
    };
    const found = groups.length === 1 ? groups[0] : decidingAmong(groups, outcomes);
    return found ? [found.example] : [];
  }

  /** A thousand instances that change by one edit are one candidate, as only their origin is sought. */
  #groupsIn(behind: UpstreamTrace): readonly ValueGroup[] {
    return remembered(this.#groups, behind, () => {
      const byOrigin = groupBy(this.newValuesIn(behind), (value) => {
        const { origin, file, line } = this.originOf(value);
        return [blockAddress(value.address), value.attribute, origin, file, line].join(" ");
      });
      return [...byOrigin.values()].map((values) => ({
        example: values[0],
        attribute: values[0].attribute,
        ids: new Set(values.map(({ id }) => id)),
      }));
    });
  }

  /** All the new values that the references may pick. */
  newValuesIn(behind: UpstreamTrace): readonly UpstreamValue[] {
    let values = this.#newValues.get(behind);
    if (!values) {
      const all = behind.paths.filter(reachesResource).flatMap((path) => this.#newValuesOf(path));
      values = [...new Map(all.toReversed().map((value) => [`${value.id} ${value.attribute}`, value])).values()];
      this.#newValues.set(behind, values);
    }
    return values;
  }

  #unknownValue(origin: Origin, { paths }: UpstreamTrace): UpstreamValue[] {
    const change = origin.kind === "attribute" ? this.root.plan.changes.get(origin.address) : undefined;
    const usedBy = change && paths.find(({ to }) => addressOf(to) === blockAddress(change.address))?.argument;
    return usedBy && origin.kind === "attribute"
      ? [{ id: change.id, address: change.address, attribute: origin.attribute, usedBy }]
      : [];
  }

  #newValuesOf({ to, reference, argument }: DependencyPath): UpstreamValue[] {
    const { plan, facts } = this.root;
    this.#readsByBlock ??= groupBy(plan.reads.values(), ({ address }) => blockAddress(address));
    const changed = this.root
      .changesOf(to)
      .filter(({ action }) => action === "update" || action === "replace" || action === "read")
      .map((change) => ({ ...change, names: differingAttributes(change) }));
    const reread = (this.#readsByBlock.get(addressOf(to)) ?? []).map((read) => {
      const stored = facts.stored?.get(read.id)?.values ?? read.values;
      return { ...read, names: Object.keys(read.values).filter((name) => !sameJson(stored[name], read.values[name])) };
    });
    // After an index that is spelled as an attribute, the reference's `attribute` is a key.
    const isPicked = (name: string, { key }: Address): boolean =>
      reference.attribute === undefined || reference.attribute === name || reference.attribute === key;
    return [...changed, ...reread].flatMap(({ id, address, names: all }) =>
      all.filter((name) => isPicked(name, address)).map((attribute) => ({ id, address, attribute, usedBy: argument })),
    );
  }
}
