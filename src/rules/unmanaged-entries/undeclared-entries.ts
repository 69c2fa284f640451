import { diffOfSources } from "../../analysis/base-diff/for-plan.ts";
import { addressInBase } from "../../analysis/changes/index.ts";
import { ignoredChanges } from "../../analysis/lifecycle.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { attributeIn } from "../../analysis/values.ts";
import type { Change } from "../../engine/plan.ts";
import { type Json, type JsonObject, memberOf, toJson } from "../../eval/json.ts";
import { holdsSecret, isWhollyKnown, NULL, type Value } from "../../eval/value.ts";
import { nodeAt } from "../../modules/tree.ts";
import type { EntryList } from "../../providers/list-owners/list-owner.ts";
import { type Entries, type ListEntry, extractEntries } from "./entries.ts";

export interface UndeclaredEntry extends ListEntry {
  /** The plan may keep the entry, or an earlier revision may have declared it. */
  readonly isUncertain: boolean;
}

interface BaseList {
  readonly entries: Entries;
  /** `entries` has all that the base declares. */
  readonly isComplete: boolean;
  /** Each apply of the base removes the entries that it does not declare. */
  readonly isEnforced: boolean;
}

const extractConfiguredEntries = (list: EntryList, value: Value): Entries =>
  extractEntries(list, { [list.path[0]]: toJson(value) });

/** Returns true if the base's code for `change` is unavailable, as after the upgrade or removal of a downloaded module. */
function isBaseCodeMissing(root: PlannedRoot, change: Change): boolean {
  const { base } = root.facts;
  const headNode = nodeAt(root.tree, change.address.module);
  if (!base || (headNode && diffOfSources(root.facts).otherCodeIn(headNode))) return true;
  // Only an imported resource exists without a block in the base.
  return !change.imports && !root.blockOf(addressInBase(root, change), base.tree);
}

function evaluateBaseList(root: PlannedRoot, change: Change, list: EntryList): BaseList {
  if (isBaseCodeMissing(root, change)) return { entries: new Map(), isComplete: false, isEnforced: false };
  const [attribute] = list.path;
  const address = addressInBase(root, change);
  const value = attributeIn(argumentsIn(root.earlier, address), attribute) ?? NULL;
  const block = root.blockOf(address, root.facts.base?.tree);
  const entries = extractConfiguredEntries(list, value);
  return {
    entries,
    // An input from outside the repository may have had another value at the last apply.
    isComplete: isWhollyKnown(value) && !holdsSecret(value),
    isEnforced: entries.size > 0 && ignoredChanges(block?.declaration, attribute).length === 0,
  };
}

/** Returns the values of `change` from before the plan's refresh, or `undefined` for an imported resource. */
function findStoredValues({ plan, facts }: PlannedRoot, change: Change): JsonObject | undefined {
  const { id, previousId, before, imports } = change;
  if (imports) return undefined;
  const drift = plan.drifted.get(id) ?? plan.drifted.get(previousId);
  return drift?.before ?? facts.stored?.get(previousId)?.values ?? before;
}

const isListUnknown = ({ unknown }: Change, { path }: EntryList): boolean =>
  path.reduce<Json | undefined>((mask, name) => (mask === true ? mask : memberOf(mask, name)), unknown) === true;

/** Lists the entries that `change` removes from `list`, and that neither revision of its source declares. */
export function listUndeclaredEntries(root: PlannedRoot, change: Change, list: EntryList): UndeclaredEntry[] {
  const [attribute] = list.path;
  const planned = extractEntries(list, change.after);
  const removed = [...extractEntries(list, change.before)].filter(([key]) => !planned.has(key));
  if (removed.length === 0) return [];

  const isDestroyed = change.action === "destroy";
  const headValue =
    (isDestroyed ? undefined : attributeIn(argumentsIn(root.planned, change.address), attribute)) ?? NULL;
  const isPlanUnknown = isListUnknown(change, list);
  // The provider recomputes a list that the source does not set.
  if (isPlanUnknown && headValue.kind === "null" && change.action === "update") return [];
  const head = extractConfiguredEntries(list, headValue);
  const base = evaluateBaseList(root, change, list);
  const stored = extractEntries(list, findStoredValues(root, change));
  // The state holds what was last applied, in the provider's spelling, unless a refresh has added entries to it.
  const isStoredAsApplied = !base.isComplete || stored.size <= base.entries.size;

  return removed
    .filter(([key]) => !head.has(key) && !base.entries.has(key) && !(isStoredAsApplied && stored.has(key)))
    .map(([key, entry]) => {
      const mayBeUnappliedRemoval = change.action === "update" && base.isEnforced && stored.has(key);
      const mayBeKept = isPlanUnknown && (headValue.kind === "unknown" || list.path.length > 1);
      return { ...entry, isUncertain: mayBeUnappliedRemoval || mayBeKept };
    });
}
