// Finds the entries of a plan that plangate has no meaning for, so that none of them is dropped.
import { isJsonArray, isJsonObject, type Json, type JsonObject, memberOf } from "../eval/json.ts";
import { isKnownMode } from "./state.ts";

/** A kind of change that plangate does not know, in the words of the plan JSON. It never holds a value. */
export interface UnrecognizedKind {
  /** The top-level field of the plan that lists the change, such as `deferred_changes`. */
  readonly field: string;
  readonly actions?: readonly string[];
  /** Set only for a resource mode that plangate does not know. */
  readonly mode?: string;
  /** Why the change is deferred. */
  readonly reason?: string;
}

export interface UnrecognizedChange extends UnrecognizedKind {
  readonly address?: string;
}

export interface UnrecognizedEntry {
  readonly change: UnrecognizedChange;
  /** The entry of the plan, with its values. */
  readonly json: Json;
}

/** The top-level fields that list no effect of an apply, or that `parsePlan` reads in full. */
const IGNORED_FIELDS = new Set([
  "action_invocations",
  "checks",
  "condition_results",
  "configuration",
  "planned_values",
  "prior_state",
  "relevant_attributes",
  "resource_drift",
  "variables",
]);

const OUTPUT_ACTIONS = ["no-op", "create", "update", "delete"];
const MANAGED_ACTIONS = [
  ...OUTPUT_ACTIONS,
  ...["forget", "delete,create", "create,delete", "forget,create", "create,forget"],
];

/** The `actions` lists that plangate knows, joined by commas, for each resource mode. */
const KNOWN_ACTIONS = new Map([
  ["managed", MANAGED_ACTIONS],
  ["data", [...MANAGED_ACTIONS, "read"]],
  // OpenTofu lists each ephemeral resource with `open`.
  ["ephemeral", [...MANAGED_ACTIONS, "read", "open"]],
]);

function getString(json: Json, name: string): string | undefined {
  const member = memberOf(json, name);
  return typeof member === "string" ? member : undefined;
}

function getActions(json: Json): string[] | undefined {
  const actions = memberOf(memberOf(json, "change"), "actions") ?? memberOf(json, "actions");
  return isJsonArray(actions) ? actions.filter((action) => typeof action === "string") : undefined;
}

function isKnown(field: string, json: Json): boolean {
  const actions = getActions(json)?.join() ?? "";
  if (field === "output_changes") return OUTPUT_ACTIONS.includes(actions);
  const knownActions = field === "resource_changes" ? KNOWN_ACTIONS.get(getString(json, "mode") ?? "") : undefined;
  return knownActions?.includes(actions) ?? actions === "no-op";
}

/** Returns the entries of a top-level field with their keys. An object counts as a list only where it has `actions`. */
function listEntries(content: Json | undefined): [key: string | undefined, entry: Json][] {
  if (isJsonArray(content)) return content.map((entry) => [undefined, entry]);
  return isJsonObject(content) ? Object.entries(content).filter(([, entry]) => getActions(entry)) : [];
}

function describeEntry(field: string, key: string | undefined, entry: Json): UnrecognizedEntry[] {
  // A deferred change wraps the change itself.
  const json = memberOf(entry, "resource_change") ?? memberOf(entry, "action_invocation") ?? entry;
  if (isKnown(field, json)) return [];
  const address = field === "output_changes" ? `output.${key ?? ""}` : (getString(json, "address") ?? key);
  const actions = getActions(json);
  const mode = getString(json, "mode");
  // A reason that is more than an identifier may quote a value.
  const reason = getString(entry, "reason")?.match(/^[a-z_]+$/)?.[0];
  const change = {
    field,
    ...(address !== undefined && { address }),
    ...(actions && { actions }),
    ...(mode !== undefined && !isKnownMode(mode) && { mode }),
    ...(reason !== undefined && { reason }),
  };
  return [{ change, json }];
}

/** Lists the entries of `planJson` that have an unknown `actions` list or `mode`, or are in an unknown top-level list. */
export const listUnrecognizedEntries = (planJson: JsonObject): UnrecognizedEntry[] =>
  Object.entries(planJson)
    .filter(([field]) => !IGNORED_FIELDS.has(field))
    .flatMap(([field, content]) => listEntries(content).flatMap(([key, entry]) => describeEntry(field, key, entry)));
