import { posix } from "node:path";
import { isWithin } from "../git/paths.ts";
import { type JsonSchema, parseJsonDocument } from "../hcl/json.ts";
import { parseDocument } from "../hcl/parse.ts";
import { ParseError, type SourceFile } from "../hcl/source.ts";
import type { Body, Expression } from "../hcl/syntax.ts";
import { allAttributes, attributeOf, blocksOf, childrenOf } from "../hcl/walk.ts";
import type { Sources } from "../modules/sources.ts";

export const STACK_FILE = "terragrunt.stack.hcl";

/** What Terragrunt writes beside a unit or a stack that it generates with `values`. */
export const VALUES_FILE = "terragrunt.values.hcl";

/** Terragrunt merges these into the unit or the stack beside them. It generates them from `autoinclude` blocks. */
export const AUTOINCLUDE_FILE = "terragrunt.autoinclude.hcl";
export const STACK_AUTOINCLUDE_FILE = "terragrunt.autoinclude.stack.hcl";

/** Maps `path` to its original in `template` if it is under `directory`, which a stack generates as a copy of that. */
export const mapToTemplate = (path: string, directory: string, template: string | undefined): string =>
  template !== undefined && isWithin(directory, path)
    ? posix.join(template, posix.relative(`/${directory}`, `/${path}`))
    : path;

/** Returns `sources` as they are once a stack has copied `template` to `directory`. */
export const overlayTemplate = (sources: Sources, directory: string, template: string | undefined): Sources => ({
  read: (path) => sources.read(mapToTemplate(path, directory, template)),
  list: (path) => sources.list(mapToTemplate(path, directory, template)),
});

/** In the order in which Terragrunt looks for them. */
export const UNIT_FILES: readonly string[] = ["terragrunt.hcl.json", "terragrunt.hcl"];

export const unitFileIn = (sources: Sources, folder: string): string | undefined =>
  UNIT_FILES.map((name) => posix.join(folder, name)).find((path) => sources.read(path));

function jsonSchema(labelsByType: Readonly<Record<string, number>>): JsonSchema {
  const labelsOf = new Map(Object.entries(labelsByType));
  const schema: JsonSchema = {
    block(name) {
      const labels = labelsOf.get(name);
      return labels === undefined ? undefined : { labels, body: name === "locals" ? jsonSchema({}) : schema };
    },
    strings: () => "template",
  };
  return schema;
}

const BLOCK_LABELS = {
  terraform: 0,
  locals: 0,
  remote_state: 0,
  dependency: 1,
  extra_arguments: 1,
  before_hook: 1,
  after_hook: 1,
};

/** An `include` may have a label or none. */
function parseJsonFile(file: SourceFile): Body {
  const bare = parseJsonDocument(file, jsonSchema({ ...BLOCK_LABELS, include: 0 }));
  const isBare = blocksOf(bare, "include").every((block) => attributeOf(block, "path"));
  return isBare ? bare : parseJsonDocument(file, jsonSchema({ ...BLOCK_LABELS, include: 1 }));
}

/** Nothing for a file that is absent or does not parse. Terragrunt itself reports that, when the unit is planned. */
export function parseTerragruntFile(file: SourceFile | undefined): Body | undefined {
  try {
    return file && (file.path.endsWith(".json") ? parseJsonFile(file) : parseDocument(file));
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

export const readBody = (sources: Sources, path: string): Body =>
  parseTerragruntFile(sources.read(path)) ?? { attributes: [], blocks: [] };

function usesValues(node: Expression): boolean {
  if (node.kind === "call" && (node.name === "try" || node.name === "can")) return false;
  if (node.kind === "for" && (node.keyName === "values" || node.valueName === "values")) return false;
  return (node.kind === "name" && node.name === "values") || childrenOf(node).some(usesValues);
}

/** Whether a unit's or a stack's file needs the `values` that only a stack can give it. */
export function isTemplate(sources: Sources, path: string): boolean {
  if (!sources.read(path)?.text.includes("values") || sources.read(posix.join(posix.dirname(path), VALUES_FILE)))
    return false;
  return allAttributes(readBody(sources, path)).some(({ value }) => usesValues(value));
}

export const isRemoteSource = (text: string): boolean => /::|:\/\/|^git@|^[\w-]+\.[\w.-]+\//.test(text);
