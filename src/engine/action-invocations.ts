import * as z from "zod/mini";
import type { Json } from "../eval/json.ts";
import { anyJson } from "./state.ts";

/** What causes one invocation of an action. */
export interface InvocationTrigger {
  /** `lifecycle` for an `action_trigger` block, `invoke` for the `-invoke` option, else the plan's own field name. */
  readonly kind: string;
  /** The address of the resource instance that triggers the action. */
  readonly resource?: string;
  /** As in `events`, such as `after_create`. */
  readonly event?: string;
}

/** One invocation of an `action` block. An action with several triggers has one for each. */
export interface PlannedInvocation {
  readonly address: string;
  readonly trigger: InvocationTrigger;
  /** The index of the `action_trigger` block in the resource's `lifecycle`. */
  readonly triggerBlockIndex: number | undefined;
  /** The values of `config`, without the unknown ones. They may be secrets. */
  readonly config: Json;
  /** These two are shaped like `config`, with `true` at each attribute that is so. */
  readonly unknown: Json;
  readonly sensitive: Json;
}

export const actionInvocation = z.looseObject({
  address: z.string(),
  config_values: anyJson,
  config_unknown: anyJson,
  config_sensitive: anyJson,
  lifecycle_action_trigger: z.nullish(
    z.object({
      triggering_resource_address: z.optional(z.string()),
      action_trigger_event: z.optional(z.string()),
      action_trigger_block_index: z.optional(z.number()),
    }),
  ),
  invoke_action_trigger: z.nullish(z.object({ calling_resource_address: z.optional(z.string()) })),
});

type InvocationJson = z.infer<typeof actionInvocation>;

/** The plan has `AfterCreate` for the source's `after_create`. */
const toSnakeCase = (event: string): string => event.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase();

function parseTrigger(invocation: InvocationJson): InvocationTrigger {
  const { lifecycle_action_trigger: lifecycle, invoke_action_trigger: invoke } = invocation;
  if (lifecycle) {
    const { triggering_resource_address: resource, action_trigger_event: event } = lifecycle;
    return { kind: "lifecycle", resource, event: event && toSnakeCase(event) };
  }
  if (invoke) return { kind: "invoke", resource: invoke.calling_resource_address };
  const fieldName = Object.keys(invocation).find((name) => name.includes("trigger") && invocation[name] !== null);
  return { kind: fieldName ?? "unknown" };
}

const parseInvocation = (invocation: InvocationJson): PlannedInvocation => ({
  address: invocation.address,
  trigger: parseTrigger(invocation),
  triggerBlockIndex: invocation.lifecycle_action_trigger?.action_trigger_block_index,
  config: invocation.config_values ?? null,
  unknown: invocation.config_unknown ?? false,
  sensitive: invocation.config_sensitive ?? false,
});

const compareAddresses = (left = "", right = ""): number => left.localeCompare(right, "en", { numeric: true });

/** Returns the invocations sorted by triggering resource and action. Terraform lists them in no fixed order. */
export const parseInvocations = (invocations: readonly InvocationJson[] = []): PlannedInvocation[] =>
  invocations
    .map(parseInvocation)
    .sort(
      (left, right) =>
        compareAddresses(left.trigger.resource, right.trigger.resource) ||
        compareAddresses(left.address, right.address),
    );
