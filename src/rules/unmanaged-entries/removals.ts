import type { TracedOrigin } from "../../analysis/origins/traced.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { getSensitivityAnalysis } from "../../analysis/sensitivity/index.ts";
import type { Change } from "../../engine/plan.ts";
import type { JsonObject } from "../../eval/json.ts";
import type { EntryList, ListOwner } from "../../providers/list-owners/list-owner.ts";
import type { AnalyzedChange } from "../rule.ts";
import { EntryResources } from "./entry-resources.ts";
import { ListOrigins } from "./list-origins.ts";
import { changesTarget, Targets } from "./targets.ts";
import { listUndeclaredEntries, type UndeclaredEntry } from "./undeclared-entries.ts";

export interface OwnerChange extends AnalyzedChange {
  readonly owner: ListOwner;
}

/** The undeclared entries that a change removes from one list. */
export interface Removal extends OwnerChange {
  readonly list: EntryList;
  readonly entries: readonly UndeclaredEntry[];
  readonly listOrigin: TracedOrigin;
  /** A finding must give only the number of `entries`. */
  readonly isHidden: boolean;
}

const isExclusive = ({ exclusiveArgument }: ListOwner, attributes: JsonObject): boolean =>
  exclusiveArgument === undefined || attributes[exclusiveArgument] !== false;

/** Finds what the authoritative resources of one plan remove. */
export class RemovalAnalysis {
  readonly #targets: Targets;
  readonly #entryResources: EntryResources;
  readonly #origins: ListOrigins;

  constructor(
    private readonly root: PlannedRoot,
    private readonly showsValues: boolean,
  ) {
    this.#targets = new Targets(root);
    this.#entryResources = new EntryResources(root.plan);
    this.#origins = new ListOrigins(root);
  }

  listRemovals(ownerChange: OwnerChange): Removal[] {
    const { change, owner } = ownerChange;
    if (!this.#canRemoveEntries(ownerChange)) return [];
    return owner.lists.flatMap((list) => {
      const undeclared = listUndeclaredEntries(this.root, change, list)
        .map((entry) => ({ entry, managers: this.#entryResources.listChanges(change, owner, list, entry) }))
        // If an entry's own resource changes too, the base declared the entry and the plan lists its removal.
        .filter(({ managers }) => managers.every(({ action }) => action === "no-op" || action === "forget"));
      if (undeclared.length === 0) return [];
      const isHidden = this.#mustHideEntries(
        change,
        list,
        undeclared.flatMap(({ managers }) => managers),
      );
      const entries = undeclared.map(({ entry }) => entry);
      return { ...ownerChange, list, entries, listOrigin: this.#origins.traceList(ownerChange, list), isHidden };
    });
  }

  /** Returns true if the resource becomes authoritative for an existing object, whose entries the plan does not have. */
  isTakeover({ change, resource, owner }: OwnerChange): boolean {
    const { target } = owner;
    // With drift, the refresh has found that the list is gone.
    if (!target || !isExclusive(owner, change.after) || resource.origin === "drift") return false;
    if (change.action === "update") return !isExclusive(owner, change.before);
    const hasNewTarget = change.action === "create" || (change.action === "replace" && changesTarget(change, target));
    return hasNewTarget && !this.#targets.isCreated(change, target) && !this.#targets.hasPreviousOwner(change, target);
  }

  #canRemoveEntries({ change, owner }: OwnerChange): boolean {
    const { action, before, after, forgetsOldObject } = change;
    const { target } = owner;
    if (action === "update") return isExclusive(owner, after);
    if (!target || forgetsOldObject || !isExclusive(owner, before)) return false;
    if (action === "replace" && !changesTarget(change, target)) return true;
    if ((action !== "destroy" && action !== "replace") || !target.clearsOnDestroy) return false;
    return target.isUsedByEntries === true || !this.#targets.isDestroyed(change, target);
  }

  #mustHideEntries(change: Change, list: EntryList, managers: readonly Change[]): boolean {
    if (!this.showsValues) return true;
    const sensitivity = getSensitivityAnalysis(this.root);
    return (
      sensitivity.mayBeSecret(change, list.path[0]) || managers.some((manager) => sensitivity.mayBeSecret(manager))
    );
  }
}
