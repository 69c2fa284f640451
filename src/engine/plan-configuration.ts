import * as z from "zod/mini";
import { anyJson } from "./state.ts";

/** By name: an argument's `constant_value` and `references`, or a list of nested blocks of this same form. */
const expressions = z.optional(z.record(z.string(), anyJson));

const repeatable = {
  expressions,
  count_expression: anyJson,
  for_each_expression: anyJson,
  depends_on: z.optional(z.array(z.string())),
};

const resource = z.object({ mode: z.string(), type: z.string(), name: z.string(), ...repeatable });

const shownModule = z.object({
  resources: z.optional(z.array(resource)),
  // The plan has the `count` and the `for_each` of an action, but not its `config`.
  actions: z.optional(z.array(z.object({ type: z.string(), name: z.string(), ...repeatable }))),
  variables: z.optional(z.record(z.string(), z.object({ default: anyJson }))),
  outputs: z.optional(z.record(z.string(), z.object({ expression: anyJson }))),
  get module_calls() {
    return z.optional(
      z.record(
        z.string(),
        z.object({
          source: z.optional(z.string()),
          version_constraint: z.optional(z.string()),
          module: z.optional(shownModule),
          ...repeatable,
        }),
      ),
    );
  },
});

const planWithConfiguration = z.object({
  format_version: z.string(),
  configuration: z.object({
    provider_config: z.optional(z.record(z.string(), z.object({ expressions }))),
    root_module: shownModule,
  }),
});

export type ShownModule = z.infer<typeof shownModule>;
export type ShownRepeatable = Omit<z.infer<typeof resource>, "mode" | "type" | "name">;
export type ShownBody = ShownRepeatable["expressions"];

/** The outline of the source that `show -json` prints. It has no locals, no function calls and no `dynamic` blocks. */
export interface ShownConfiguration {
  readonly root: ShownModule;
  /** Those of the root module are under their name, or `name.alias`. */
  readonly providers: Readonly<Partial<Record<string, { readonly expressions?: ShownBody }>>>;
  /** The first format may leave out the `depends_on` of a module call. */
  readonly hasCallOrder: boolean;
}

/** Nothing for a plan from which it was taken out, as some services do. */
export function parseConfiguration(planText: string): ShownConfiguration | undefined {
  const { data } = planWithConfiguration.safeParse(JSON.parse(planText));
  if (!data || Object.keys(data.configuration.root_module).length === 0) return undefined;
  const { root_module: root, provider_config: providers = {} } = data.configuration;
  return { root, providers, hasCallOrder: data.format_version !== "0.1" };
}
