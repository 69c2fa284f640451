import type { DataDeletion } from "../analysis/changes/data-deletion.ts";
import type { DataEvidence } from "../analysis/changes/holds-data.ts";
import type { TracedOrigin } from "../analysis/origins/traced.ts";
import type { EngineVersion } from "../engine/version.ts";
import type { Place, Prose, Waiver } from "../report/finding.ts";
import type { ResourceChange } from "../report/resource-change.ts";

/** An irreversible effect of a plan on one managed instance. */
export interface Loss {
  /**
   * - `abandon`: the object leaves the state, and an empty one takes its address.
   * - `regenerate`: a generated secret gets a new value, although no rotation is requested.
   * - `deposed`: an object that an unfinished replacement left behind is destroyed.
   * - `update`: the object stays, and data in it is deleted.
   */
  readonly kind: "destroy" | "replace" | "abandon" | "regenerate" | "deposed" | "update";
  readonly resource: ResourceChange;
  /** For an update, the origin of the attribute that deletes data. Otherwise that of `resource`. */
  readonly origin: TracedOrigin;
  /** Why the object counts as holding data. If it is `undefined`, only `protect` makes this a loss of data. */
  readonly evidence: DataEvidence | undefined;
  /** Empty unless `kind` is `update`. */
  readonly deletions: readonly DataDeletion[];
  readonly type: string;
  /** The address without instance keys. */
  readonly block: string;
  readonly declaredAt: Place;
  /** The head has the resource's block, with or without this instance. */
  readonly isDeclared: boolean;
  /** The `from` address of the user's `removed` block that destroys the object. */
  readonly removedAddress?: string;
  /** An entry ahead in the merge queue causes it. */
  readonly isQueuedAhead?: boolean;
}

/** A loss of data, with what the base's config and the acknowledgements say about it. */
export interface DataLoss extends Loss {
  readonly isProtected: boolean;
  readonly isExpendable: boolean;
  /** A `removed` block, or an ignore comment that names the address. */
  readonly acknowledgement: Waiver | undefined;
  readonly engine: EngineVersion | undefined;
}

/** An entry of `protect` or `expendable` that matches no resource in the base or the head. */
export interface UnmatchedPattern {
  readonly setting: "protect" | "expendable";
  readonly pattern: string;
  readonly location: Place;
}

/** A move from an address in `protect` to one that the pull request's config file does not protect. */
export interface UnprotectedMove {
  readonly resource: ResourceChange;
  /** Where to report it if no edit causes the move. */
  readonly location: Place;
}

export const QUEUED_AHEAD_MESSAGE: Prose =
  "An entry ahead in the merge queue causes this, and its own check reports it.";
