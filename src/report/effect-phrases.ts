// The words that the renderers and `verify` share for action invocations and unrecognized changes.
import type { InvocationTrigger } from "../engine/action-invocations.ts";
import type { UnrecognizedKind } from "../engine/unrecognized-changes.ts";
import { code, type Prose } from "./finding.ts";

export const isKnownTrigger = ({ kind }: InvocationTrigger): boolean => kind === "lifecycle" || kind === "invoke";

/** "on `after_create` of `aws_instance.web`" */
export function describeTrigger(trigger: InvocationTrigger): Prose {
  const { kind, resource, event = "unknown" } = trigger;
  if (!isKnownTrigger(trigger)) return `by a trigger that plangate does not recognize (${code(kind)})`;
  if (kind === "invoke") return `by \`-invoke\`${resource === undefined ? "" : ` for ${code(resource)}`}`;
  return `on ${code(event)}${resource === undefined ? "" : ` of ${code(resource)}`}`;
}

/** "an entry of `deferred_changes` with actions `create`, reason `absent_prereq`" */
export function describeUnrecognized({ field, actions, mode, reason }: UnrecognizedKind): Prose {
  const details = [
    actions && `actions ${code(actions.join() || "[]")}`,
    mode !== undefined && `mode ${code(mode)}`,
    reason !== undefined && `reason ${code(reason)}`,
  ].filter(Boolean);
  return `an entry of ${code(field)}${details.length > 0 ? ` with ${details.join(", ")}` : ""}`;
}

/** Returns a string that is equal for two changes of the same kind, and empty for a change that plangate knows. */
export const serializeKind = (kind: UnrecognizedKind | undefined): string =>
  kind ? JSON.stringify([kind.field, kind.actions, kind.mode, kind.reason]) : "";
