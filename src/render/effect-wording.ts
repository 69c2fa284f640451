// What every format says of action invocations and unrecognized changes. plangate cannot tell what either one does.
import type { UnrecognizedChange } from "../engine/unrecognized-changes.ts";
import { describeTrigger, describeUnrecognized } from "../report/effect-phrases.ts";
import { code, type Prose } from "../report/finding.ts";
import type { Report } from "../report/report.ts";
import type { ActionInvocation } from "../report/resource-change.ts";
import { describeCounts } from "./wording.ts";

export const INVOCATIONS_TITLE = "Actions to invoke";
export const UNRECOGNIZED_TITLE = "Changes that plangate does not recognize";

export const describeInvocation = ({ address, trigger }: ActionInvocation): Prose =>
  `invoke ${code(address)} ${describeTrigger(trigger)}`;

export const describeUnrecognizedChange = (change: UnrecognizedChange): Prose =>
  (change.address === undefined ? "" : `${code(change.address)}: `) + describeUnrecognized(change);

/** "1 to invoke, 2 unrecognized changes". If this is not empty, a heading cannot say that nothing is destroyed. */
export const describeOpaqueEffects = ({ roots }: Report): string => describeCounts(roots, ["invoke", "unrecognized"]);

/** Returns the `clauses` of a heading, with the opaque effects of `report` added unless a clause has all the counts. */
export const addOpaqueEffects = (clauses: readonly Prose[], report: Report): Prose[] =>
  clauses.includes(describeCounts(report.roots)) ? [...clauses] : [...clauses, describeOpaqueEffects(report)];
