import type { VisitedNode } from "../../modules/dependency-graph.ts";
import { type CauseStep, code, stepAt } from "../../report/finding.ts";
import type { ChangeOrigin, OriginKind } from "../../report/resource-change.ts";
import type { SourceEdit } from "../base-diff/source-edit.ts";

/** Where a change comes from, and the steps from there to the change. */
export interface TracedOrigin extends ChangeOrigin {
  readonly cause: readonly CauseStep[];
}

export const ownOrigin = (origin: Exclude<OriginKind, "change">): TracedOrigin => ({ origin, cause: [] });

export const UNKNOWN_ORIGIN = ownOrigin("unknown");

const knownOrigins = new WeakMap<SourceEdit, TracedOrigin>();

export function originAt(edit: SourceEdit): TracedOrigin {
  let origin = knownOrigins.get(edit);
  if (!origin) {
    const place = edit.place();
    origin = {
      origin: "change",
      ...place,
      cause: [{ ...place, message: `This pull request ${edit.verb} ${edit.subject}.` }],
    };
    knownOrigins.set(edit, origin);
  }
  return origin;
}

/** Of a longer way, the start and the end are kept. */
const MAX_STEPS_SHOWN = 12;

export function followedBy(origin: TracedOrigin, steps: readonly CauseStep[]): TracedOrigin {
  const cause = [...origin.cause, ...steps];
  cause.splice(MAX_STEPS_SHOWN / 2, cause.length - MAX_STEPS_SHOWN);
  return { ...origin, cause };
}

function stepThrough({ node, owner, name, syntax, usedBy }: VisitedNode): CauseStep {
  const isWhole = /^(local|var|output)\./.test(owner);
  const subject = isWhole ? code(node.prefix + owner) : `${code(name)} of ${code(node.prefix + owner)}`;
  return stepAt(syntax, usedBy ? `It passes through ${subject}.` : `It reaches ${subject}.`);
}

/** The steps from a site to where the search for it began, in the direction that the value flows. */
export function stepsFrom(start: VisitedNode | undefined): CauseStep[] {
  const steps: CauseStep[] = [];
  for (let site = start; site; site = site.usedBy) steps.push(stepThrough(site));
  return steps;
}

/** If the pull request has any part in a change, the change is its doing. Where one part cannot be told, it may be. */
const PRECEDENCE: readonly OriginKind[] = ["change", "unknown", "tainted", "drift", "unapplied"];

export const foremost = <Origin extends ChangeOrigin>(origins: readonly (Origin | undefined)[]): Origin | undefined =>
  PRECEDENCE.map((kind) => origins.find((each) => each?.origin === kind)).find(Boolean);
