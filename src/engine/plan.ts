import * as z from "zod/mini";
import { isJsonArray, isJsonObject, type Json, type JsonObject } from "../eval/json.ts";
import { type Address, formatAddress, parseModulePath } from "../modules/address.ts";
import { actionInvocation, parseInvocations, type PlannedInvocation } from "./action-invocations.ts";
import { anyJson, anyModeFields, instanceKey, isKnownMode, type Recorded, type Records } from "./state.ts";
import { listUnrecognizedEntries, type UnrecognizedChange, type UnrecognizedKind } from "./unrecognized-changes.ts";

/** A `read` is a deferred one. */
export type Action = "no-op" | "create" | "read" | "update" | "replace" | "destroy" | "forget";

export type AttributePath = readonly (string | number)[];

/** Whether one of two paths leads through the other. */
export const pathsOverlap = (a: AttributePath, b: AttributePath): boolean =>
  a.every((step, depth) => depth >= b.length || step === b[depth]);

export interface Change {
  readonly address: Address;
  /** The address as the engines write it. */
  readonly id: string;
  /** Where it was before a `moved` block took effect; else the same as `id`. */
  readonly previousId: string;
  readonly action: Action;
  /** A replacement makes the new object before it destroys the old. */
  readonly createsFirst: boolean;
  /** A replacement removes the old object from the state and does not destroy it, as with `destroy = false`. */
  readonly forgetsOldObject: boolean;
  /** Set if plangate does not know this kind of change. `action` is then the nearest one that is safe to assume. */
  readonly unrecognized?: UnrecognizedKind;
  /** The plan also imports the object. */
  readonly imports: boolean;
  /** The `id` of its `import` block, which may be a secret. */
  readonly importId?: string;
  /** The object is an old one, that a replacement made way for and failed to destroy. */
  readonly isDeposed: boolean;
  /** The engine's `action_reason`, where it gives one. */
  readonly reason: string | undefined;
  readonly before: JsonObject;
  /** Without its unknown parts. */
  readonly after: JsonObject;
  /** These three are shaped like the values, with `true` at each part that is so. */
  readonly unknown: Json;
  readonly beforeSensitive: Json;
  readonly afterSensitive: Json;
  /** What forces a replacement. Engines before 0.15 do not say. */
  readonly replacePaths: readonly AttributePath[] | undefined;
}

/** The old and the new value of a resource or an output, with their masks. */
export interface MaskedValues extends Pick<Change, "unknown" | "beforeSensitive" | "afterSensitive"> {
  readonly before: Json;
  readonly after: Json;
}

export interface PlannedOutput extends MaskedValues {
  readonly name: string;
  readonly action: "create" | "update" | "destroy";
}

/** A `check` block that fails. Its messages may hold secrets. */
export interface FailedCheck {
  /** `module.a.check.health` */
  readonly address: string;
  readonly messages: readonly string[];
}

export interface Plan {
  /** Every managed instance, changed or not, and every deferred read, by `id`. */
  readonly changes: ReadonlyMap<string, Change>;
  /** The reads that happened during the plan, with their new values. */
  readonly reads: Records;
  /** The instances that were changed or deleted outside the engine, from their stored values to their real ones. */
  readonly drifted: ReadonlyMap<string, Change>;
  /** Engines before 0.15.4 leave `drifted` empty. */
  readonly reportsDrift: boolean;
  /** The root module's outputs that change. */
  readonly outputs: readonly PlannedOutput[];
  readonly invocations: readonly PlannedInvocation[];
  /** Those that are not in `changes`. */
  readonly unrecognizedChanges: readonly UnrecognizedChange[];
  readonly failedChecks: readonly FailedCheck[];
  readonly tainted: ReadonlySet<string>;
  readonly variables: ReadonlyMap<string, Json>;
  readonly hasPriorState: boolean;
  /** The plan failed, and holds only what the engine had got to. */
  readonly errored: boolean;
}

export const NO_PLAN: Plan = {
  changes: new Map(),
  reads: new Map(),
  drifted: new Map(),
  reportsDrift: false,
  outputs: [],
  invocations: [],
  unrecognizedChanges: [],
  failedChecks: [],
  tainted: new Set(),
  variables: new Map(),
  hasPriorState: true,
  errored: true,
};

const valueChange = z.object({
  actions: z.array(z.string()),
  before: anyJson,
  after: anyJson,
  after_unknown: anyJson,
  before_sensitive: anyJson,
  after_sensitive: anyJson,
  importing: anyJson,
  replace_paths: z.optional(z.array(z.array(z.catch(z.union([z.string(), z.number()]), "")))),
});

const checkResult = z.object({
  address: z.object({ kind: z.string(), to_display: z.string() }),
  status: z.string(),
  instances: z.optional(z.array(z.object({ problems: z.optional(z.array(z.object({ message: z.string() }))) }))),
});

const resourceChange = z.object({
  ...anyModeFields,
  module_address: z.optional(z.string()),
  index: instanceKey,
  previous_address: z.optional(z.string()),
  deposed: z.optional(z.string()),
  action_reason: z.optional(z.string()),
  change: valueChange,
});

const priorInstance = z.object({ ...anyModeFields, index: instanceKey, values: anyJson, sensitive_values: anyJson });

const stateModule = z.object({
  address: z.optional(z.string()),
  // Only the reads and the tainted ones are looked into.
  resources: z.optional(z.array(z.custom<JsonObject>(isJsonObject))),
  get child_modules() {
    return z.optional(z.array(stateModule));
  },
});

const planFile = z.object({
  format_version: z.string().check(z.regex(/^[01]\./)),
  planned_values: z.custom(isJsonObject),
  errored: z.optional(z.boolean()),
  variables: z.optional(z.record(z.string(), z.object({ value: anyJson }))),
  resource_changes: z.optional(z.array(resourceChange)),
  resource_drift: z.optional(z.array(resourceChange)),
  output_changes: z.optional(z.record(z.string(), valueChange)),
  action_invocations: z.optional(z.array(actionInvocation)),
  checks: z.optional(z.array(checkResult)),
  prior_state: z.optional(z.object({ values: z.optional(z.object({ root_module: stateModule })) })),
});

const ACTIONS = new Map<string, Action>([
  ["no-op", "no-op"],
  ["create", "create"],
  ["read", "read"],
  ["update", "update"],
  ["delete", "destroy"],
  ["forget", "forget"],
]);

/** Whether a mask, such as `after_unknown`, marks any part. */
export const marksAny = (mask: Json | undefined): boolean =>
  mask === true || ((isJsonArray(mask) || isJsonObject(mask)) && Object.values(mask).some(marksAny));

export const isPending = ({ action, address }: Change): boolean => address.mode === "managed" && action !== "no-op";

export const isDeferredIn = ({ changes }: Plan, read: string): boolean => changes.get(read)?.action === "read";

const asObject = (json: Json | undefined): JsonObject => (isJsonObject(json) ? json : {});

const removesObject = (actions: readonly string[]): boolean => actions.includes("delete") || actions.includes("forget");

/** Returns the action of a replacement or of an unknown list of `actions`. One that may lose the object counts as a loss. */
function inferAction(actions: readonly string[]): Action {
  if (!removesObject(actions)) return "update";
  return actions.includes("create") ? "replace" : "destroy";
}

function toChange({ type, name, index, change, ...rest }: z.infer<typeof resourceChange>): Change {
  const mode: Address["mode"] = isKnownMode(rest.mode) ? rest.mode : "managed";
  const { actions } = change;
  const address = { module: parseModulePath(rest.module_address ?? ""), mode, type, name, key: index ?? undefined };
  const id = formatAddress(address) + (rest.deposed === undefined ? "" : ` (deposed ${rest.deposed})`);
  return {
    address,
    id,
    previousId: rest.previous_address ?? id,
    action: ACTIONS.get(actions.join()) ?? inferAction(actions),
    createsFirst: actions[0] === "create" && removesObject(actions),
    forgetsOldObject: actions.includes("create") && actions.includes("forget") && !actions.includes("delete"),
    imports: change.importing !== undefined,
    importId: z.object({ id: z.string() }).safeParse(change.importing).data?.id,
    isDeposed: rest.deposed !== undefined,
    reason: rest.action_reason,
    before: asObject(change.before),
    after: asObject(change.after),
    unknown: change.after_unknown ?? false,
    beforeSensitive: change.before_sensitive ?? false,
    afterSensitive: change.after_sensitive ?? false,
    replacePaths: change.replace_paths,
  };
}

/**
 * Adds to `changes` each unrecognized entry of `planJson` that is a managed resource's change or that may lose an
 * object, so that the rules see it. Returns the other unrecognized entries.
 */
function addUnrecognizedChanges(planJson: JsonObject, changes: Map<string, Change>): UnrecognizedChange[] {
  return listUnrecognizedEntries(planJson).flatMap(({ change: entry, json }) => {
    const { address, ...unrecognized } = entry;
    const { data } = resourceChange.safeParse(json);
    const change = data && toChange(data);
    if (!data || change?.address.mode !== "managed") return entry;
    if (entry.field === "resource_changes" && entry.mode === undefined) {
      changes.set(change.id, { ...change, action: inferAction(data.change.actions), unrecognized });
      return [];
    }
    if (!removesObject(data.change.actions)) return entry;
    const listedId = address ?? change.id;
    const id = changes.has(listedId) ? `${listedId} (${entry.field})` : listedId;
    changes.set(id, { ...change, id, previousId: id, action: inferAction(data.change.actions), unrecognized });
    return [];
  });
}

const parseKnownChanges = (entries: readonly z.infer<typeof resourceChange>[] = []): Change[] =>
  entries.filter(({ mode }) => isKnownMode(mode)).map(toChange);

function toOutput([name, change]: [string, z.infer<typeof valueChange>]): PlannedOutput[] {
  const action = ACTIONS.get(change.actions.join());
  if (action !== "create" && action !== "update" && action !== "destroy") return [];
  const { before = null, after = null, after_unknown: unknown = false } = change;
  // Engines before 0.15 mark no output, and so may have left a sensitive one unmarked.
  const { before_sensitive: beforeSensitive = true, after_sensitive: afterSensitive = true } = change;
  return [{ name, action, before, after, unknown, beforeSensitive, afterSensitive }];
}

function toFailedCheck({ address, status, instances = [] }: z.infer<typeof checkResult>): FailedCheck[] {
  if (address.kind !== "check" || (status !== "fail" && status !== "error")) return [];
  const messages = instances.flatMap(({ problems = [] }) => problems.map(({ message }) => message));
  return [{ address: address.to_display, messages: [...new Set(messages)] }];
}

const modulesOf = (module: z.infer<typeof stateModule>): z.infer<typeof stateModule>[] => [
  module,
  ...(module.child_modules ?? []).flatMap(modulesOf),
];

/** The output of `show -json`. Throws if the text is something else. */
export function parsePlan(text: string): Plan {
  const planJson = z.custom<JsonObject>(isJsonObject).parse(JSON.parse(text));
  const file = planFile.parse(planJson);
  const priorModules = file.prior_state?.values ? modulesOf(file.prior_state.values.root_module) : [];
  const reads = new Map<string, Recorded>();
  const tainted = new Set<string>();
  for (const { address: path, resources = [] } of priorModules) {
    for (const instance of resources.filter((each) => each.mode === "data" || each.tainted === true)) {
      const { mode, type, name, index, values, sensitive_values: sensitive = false } = priorInstance.parse(instance);
      if (!isKnownMode(mode)) continue;
      const address = { module: parseModulePath(path ?? ""), mode, type, name, key: index ?? undefined };
      const id = formatAddress(address);
      if (mode === "data") reads.set(id, { address, id, values: asObject(values), sensitive });
      else tainted.add(id);
    }
  }
  const changes = new Map<string, Change>();
  for (const change of parseKnownChanges(file.resource_changes)) {
    const { id, address, action } = change;
    if (address.mode === "managed") changes.set(id, change);
    else if (action === "read" && marksAny(change.unknown)) {
      changes.set(id, change);
      reads.delete(id);
    } else if (action === "read") {
      // Terraform 0.13 and 0.14 list a read that they have done already as a change.
      reads.set(id, { address, id, values: change.after, sensitive: change.afterSensitive });
    }
  }
  const unrecognizedChanges = addUnrecognizedChanges(planJson, changes);
  return {
    changes,
    reads,
    drifted: new Map(parseKnownChanges(file.resource_drift).map((change) => [change.id, change])),
    reportsDrift: file.format_version !== "0.1",
    outputs: Object.entries(file.output_changes ?? {}).flatMap(toOutput),
    invocations: parseInvocations(file.action_invocations),
    unrecognizedChanges,
    failedChecks: file.checks?.flatMap(toFailedCheck) ?? [],
    tainted,
    variables: new Map(Object.entries(file.variables ?? {}).map(([name, { value }]) => [name, value ?? null])),
    hasPriorState: priorModules.some(({ resources = [] }) => resources.some(({ mode }) => mode === "managed")),
    errored: file.errored === true,
  };
}

/** Whether a change replaces or destroys a managed resource's object. */
export const destroysObject = ({ action, address }: Change): boolean =>
  address.mode === "managed" && (action === "replace" || action === "destroy");

/** Whether a plan creates its resources in a state that has none. */
export const startsEmpty = ({ errored, hasPriorState, changes }: Plan): boolean =>
  !errored && !hasPriorState && [...changes.values()].some(({ action }) => action === "create");
