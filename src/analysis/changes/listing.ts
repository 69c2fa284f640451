import { type AttributePath, type Change, pathsOverlap, type Plan } from "../../engine/plan.ts";
import type { ResourceAction } from "../../report/resource-change.ts";
import { type ChangedPart, changedParts } from "./attributes.ts";

export interface ListedPart extends ChangedPart {
  readonly forcesReplacement: boolean;
  /** The head's source does not set it, and the base's did not. */
  readonly isComputed: boolean;
}

/** What a plan does to one managed instance, before anything is hidden. */
export interface ListedChange {
  readonly change: Change;
  readonly action: ResourceAction;
  readonly parts: readonly ListedPart[];
}

function actionOf({ address, action, imports, id, previousId }: Change): ResourceAction | undefined {
  if (address.mode !== "managed" || action === "read") return undefined;
  if (action !== "no-op") return action;
  return imports ? "import" : previousId === id ? undefined : "move";
}

/** Whether the source sets a path of an instance. It counts as set where that cannot be told. */
export type IsSet = (change: Change, steps: AttributePath) => boolean;

function partsToList(change: Change, isSet: IsSet): ListedPart[] {
  const { action, replacePaths = [] } = change;
  if (action !== "create" && action !== "update" && action !== "replace") return [];
  // The source has no block for an unknown mode, so nothing shows which of its map keys are secrets.
  if (change.unrecognized?.mode !== undefined) return [];
  const parts = changedParts(change).map((part) => ({
    ...part,
    forcesReplacement: replacePaths.some((path) => pathsOverlap(path, part.steps)),
    isComputed: !isSet(change, part.steps),
  }));
  // A new object has a new id, and much else that only its provider knows.
  const goesWithoutSaying = ({ after, isComputed, forcesReplacement }: ListedPart): boolean =>
    action !== "update" && after === undefined && isComputed && !forcesReplacement;
  return parts.filter((part) => !goesWithoutSaying(part));
}

/** Each managed instance that a plan touches, in the plan's order. */
export const listChanges = ({ changes }: Plan, isSet: IsSet): ListedChange[] =>
  [...changes.values()].flatMap((change) => {
    const action = actionOf(change);
    return action ? [{ change, action, parts: partsToList(change, isSet) }] : [];
  });
