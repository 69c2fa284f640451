import * as z from "zod/mini";
import { type RuleName, SEVERITIES } from "../report/finding.ts";
import { providersSetting } from "./provider-facts.ts";
import { described, flag, lines, oneOf, settings, text, wholeNumber } from "./setting-kinds.ts";

const assignments = lines.check(
  z.refine((items) => items.every((item) => /^[^=\s]+\s*=/.test(item)), "takes items of the form `name=value`."),
);

/** A map in the config file stands for the same `name=value` items. JSON is also HCL, as `-var` wants it. */
const orMap = (items: typeof lines, message: string): z.ZodMiniType<string[]> =>
  z.union(
    [
      items,
      z.pipe(
        z.record(z.string(), z.unknown()),
        z.transform((map) =>
          Object.entries(map).map(
            ([name, value]) => `${name}=${typeof value === "string" ? value : JSON.stringify(value)}`,
          ),
        ),
      ),
    ],
    message,
  );

const namedValues = orMap(assignments, "takes a map, or items of the form `name=value`.");

const planning = {
  tool: described(
    "The engine. By default the one on PATH; with both, the one that the root's files point to.",
    oneOf(["terraform", "tofu"]),
  ),
  workspace: described("The workspace to select. It is never created.", text),
  "var-file": described("Files of variables, from the root module's folder.", lines),
  variables: described("Values of root variables.", namedValues),
  "backend-config": described(
    "Files, from the root module's folder, or key=value items for the backend.",
    orMap(lines, "takes a map, or a list of files and `key=value` items."),
  ),
};

const policy = {
  "fail-on-severity": described("The least severity that fails the check.", oneOf(SEVERITIES)),
  "warn-only": described("Report findings without failing. A failed plan still fails.", flag),
  "only-new": described("Make a warning of each error that a check of the base would find too.", flag),
  values: described("Whether a report shows the values that are known to be safe.", oneOf(["show", "hide"])),
};

const environment = { ...planning, env: described("Environment variables for the engine.", namedValues) };

const root = settings({
  path: z
    .string("must name a folder, from the repository's top.")
    .register(z.globalRegistry, { description: "A folder or a glob, from the repository's top." }),
  ...environment,
  environments: described(
    "Plans the root once for each of these, by name.",
    z.record(z.string(), z.nullable(settings(environment)), "must be a map from names to settings."),
  ),
});

const ruleSeverity = z.optional(oneOf([...SEVERITIES, "off"]));

const fileSettings = {
  $schema: z.optional(z.string("must be text.")),
  version: described(
    "The version of this file's format.",
    z.literal([1, "1"], "must be 1. A later format needs a later plangate."),
  ),
  ...environment,
  ...policy,
  roots: described("Root modules, and how to plan them.", z.array(root, "must be a list, each item with a `path`.")),
  discover: described("Whether to check root modules that `roots` does not list. True by default.", flag),
  protect: described("Addresses that hold data, beside the built-in types. * matches anything.", lines),
  expendable: described("Addresses whose loss is at most a warning, under any rule. * matches anything.", lines),
  providers: described("What is known of the data sources of your own providers, by provider.", providersSetting),
  exclude: described("Folders, files or globs to leave out, from the repository's top.", lines),
};

export type Config = z.infer<z.ZodMiniObject<typeof fileSettings>> & {
  rules?: Record<RuleName, z.infer<typeof ruleSeverity>>;
};

/** The rules lie above the settings, so the caller names them. */
export const configSchema = (ruleNames: readonly RuleName[]): z.ZodMiniType<Config> =>
  settings({
    ...fileSettings,
    rules: described(
      "The severity of each rule's findings.",
      settings(Object.fromEntries(ruleNames.map((name) => [name, ruleSeverity]))),
    ),
  });

/** The Action's inputs and the CLI's flags, which share their names and meanings with the config file. */
export const inputsSchema = z.object({
  ...planning,
  ...policy,
  variables: z.optional(assignments),
  base: z.optional(text),
  "config-file": z.optional(text),
  "plan-file": z.optional(text),
  "init-env": z.optional(assignments),
  "fetch-modules": z.optional(flag),
  proof: z.optional(flag),
  "proof-refresh": z.optional(flag),
  "proof-seconds": z.optional(wholeNumber(0)),
  "timeout-seconds": z.optional(wholeNumber(1)),
  parallelism: z.optional(wholeNumber(1)),
});

export type EnvironmentConfig = Pick<Config, keyof typeof environment>;
