import { posix } from "node:path";
import { type JsonSchema, parseJsonDocument } from "../hcl/json.ts";
import { parseDocument } from "../hcl/parse.ts";
import type { SourceFile } from "../hcl/source.ts";
import type { Document } from "../hcl/syntax.ts";
import type { Sources } from "./sources.ts";

export type Tool = "terraform" | "tofu";

/** The first 1.x of each engine in which `&&` and `||` short-circuit. */
export const SHORT_CIRCUITS_FROM: Readonly<Record<Tool, number>> = { terraform: 12, tofu: 10 };

const ENDING = /\.(tf|tofu)(\.json)?$/;

/** Whether either engine reads a file of this name as part of a module. Editors' leftovers do not count. */
export const isModuleFile = (name: string): boolean => ENDING.test(name) && !name.startsWith(".");

export const isOverrideFile = (path: string): boolean => /(^|[/_])override$/.test(path.replace(ENDING, ""));

/** The files of a module in the order of loading. For OpenTofu, `x.tofu` takes the place of `x.tf`. */
export function moduleFiles(sources: Sources, folder: string, tool: Tool): string[] {
  const names = sources.list(folder).flatMap(({ name, isFolder }) => (!isFolder && isModuleFile(name) ? [name] : []));
  const present = new Set(names);
  const isRead = (name: string): boolean => {
    const twin = name.replace(ENDING, ".tofu$2");
    return tool === "tofu" ? twin === name || !present.has(twin) : twin !== name;
  };
  return names
    .filter(isRead)
    .sort()
    .map((name) => posix.join(folder, name));
}

type Strings = ReturnType<JsonSchema["strings"]>;

function schema(
  blocks: Readonly<Record<string, readonly [labels: number, body: () => JsonSchema]>>,
  special: Readonly<Record<string, Strings>> = {},
  otherwise: Strings = "template",
): JsonSchema {
  const blockTypes = new Map(Object.entries(blocks));
  const strings = new Map(Object.entries(special));
  return {
    block(name) {
      const found = blockTypes.get(name);
      return found && { labels: found[0], body: found[1]() };
    },
    strings: (name) => strings.get(name) ?? otherwise,
  };
}

const plain = schema({});
const literal = schema({}, {}, "literal");
const check = [0, () => plain] as const;
const dynamic: JsonSchema = schema({ content: [0, () => content] }, { iterator: "expression" });
const content: JsonSchema = schema({ dynamic: [1, () => dynamic] });
const actionTrigger = schema({}, { events: "expression", actions: "expression" });
const lifecycle = schema(
  { precondition: check, postcondition: check, action_trigger: [0, () => actionTrigger] },
  { ignore_changes: "expression", replace_triggered_by: "expression" },
);
const provisioner = schema({ connection: check }, { when: "expression", on_failure: "expression" });
const resource = schema(
  {
    lifecycle: [0, () => lifecycle],
    provisioner: [1, () => provisioner],
    connection: check,
    dynamic: [1, () => dynamic],
  },
  { depends_on: "expression", provider: "expression" },
);
const variable = schema({ validation: check }, { type: "expression" }, "literal");
const addresses = schema({}, { from: "expression", to: "expression", provider: "expression" });
const moduleSchema = schema({
  resource: [2, () => resource],
  data: [2, () => resource],
  ephemeral: [2, () => resource],
  action: [2, () => schema({ config: [0, () => content] }, { provider: "expression" })],
  variable: [1, () => variable],
  output: [1, () => schema({ precondition: check }, { depends_on: "expression", description: "literal" })],
  locals: [0, () => plain],
  module: [1, () => schema({}, { depends_on: "expression", providers: "expression" })],
  provider: [1, () => plain],
  terraform: [0, () => schema({ backend: [1, () => literal], cloud: [0, () => literal] }, {}, "literal")],
  check: [1, () => schema({ data: [2, () => resource], assert: check })],
  moved: [0, () => addresses],
  import: [0, () => addresses],
  removed: [0, () => addresses],
});

const documentCache = new WeakMap<SourceFile, Document>();

/** Memoized, so that two modules that share `file` share its syntax nodes. */
export function parseModuleFile(file: SourceFile): Document {
  const document =
    documentCache.get(file) ??
    (file.path.endsWith(".json") ? parseJsonDocument(file, moduleSchema) : parseDocument(file));
  documentCache.set(file, document);
  return document;
}

export const parseVariablesFile = (file: SourceFile): Document =>
  file.path.endsWith(".json") ? parseJsonDocument(file, literal) : parseDocument(file);
