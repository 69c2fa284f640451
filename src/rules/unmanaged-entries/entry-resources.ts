// A refresh copies every entry into its owner's list, including those that separate resources of the same root manage.
import type { Change, Plan } from "../../engine/plan.ts";
import { stringsIn } from "../../eval/json.ts";
import type { EntryList, ListOwner } from "../../providers/list-owners/list-owner.ts";
import { groupBy, remembered } from "../../report/group.ts";
import { type ListEntry, normalizeValue } from "./entries.ts";
import { listIdentifiers, listTargetArguments } from "./targets.ts";

/** The changes of one resource type, by each of their normalized old values. */
type ValueIndex = ReadonlyMap<string, ReadonlySet<Change>>;

/** Finds the resources that each manage a single entry, such as an `aws_route`. */
export class EntryResources {
  readonly #changesByType: ReadonlyMap<string, readonly Change[]>;
  readonly #indexCache = new Map<string, { item: ValueIndex }>();

  constructor(plan: Plan) {
    const managed = [...plan.changes.values()].filter(({ address }) => address.mode === "managed");
    this.#changesByType = groupBy(managed, ({ address }) => address.type);
  }

  /** Lists the changes, no-ops included, of the resources whose old values describe `entry` in `list` of `ownerChange`. */
  listChanges({ address, before }: Change, owner: ListOwner, list: EntryList, entry: ListEntry): Change[] {
    const targetValues = owner.target ? listTargetArguments(owner.target, before).map(([, value]) => value) : [];
    const references = [...listIdentifiers(address.type, before), ...targetValues];
    // Each type has its own field names, so only values are compared. A boolean such as `self` has no counterpart.
    const entryValues = entry.values.filter((value) => value !== "true");
    return (owner.entryTypes ?? []).flatMap((type) => {
      const index = remembered(this.#indexCache, type, () => this.#buildIndex(type, list));
      const getChanges = (value: string): ReadonlySet<Change> => index.get(normalizeValue(list, value)) ?? new Set();
      const [candidates = [], ...constraints] = entryValues.map(getChanges).sort((a, b) => a.size - b.size);
      return [...candidates].filter(
        (change) =>
          constraints.every((changes) => changes.has(change)) &&
          references.some((reference) => getChanges(reference).has(change)),
      );
    });
  }

  #buildIndex(type: string, list: EntryList): ValueIndex {
    const index = new Map<string, Set<Change>>();
    for (const change of this.#changesByType.get(type) ?? []) {
      for (const value of stringsIn(change.before)) {
        const key = normalizeValue(list, value);
        index.set(key, (index.get(key) ?? new Set<Change>()).add(change));
      }
    }
    return index;
  }
}
