import type { Change } from "../../engine/plan.ts";
import type { CauseStep, Place, Prose } from "../../report/finding.ts";
import type { OriginKind } from "../../report/resource-change.ts";

/** One safeguard that one instance loses. */
export interface LostSafeguard {
  readonly change: Change;
  /** The argument that controls the safeguard. Absent if the whole resource is the safeguard. */
  readonly attribute: string | undefined;
  /** A clause that follows "would" or "may", and quotes no value: "lose versioning (`versioning.enabled`)". */
  readonly description: Prose;
  /** The new value is unknown until apply. */
  readonly isUnknown: boolean;
  readonly origin: OriginKind;
  /** The edited line, or else the resource's block. */
  readonly location: Place;
  readonly cause: readonly CauseStep[];
}
