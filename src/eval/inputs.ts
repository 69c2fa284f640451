import { posix } from "node:path";
import { parseExpression } from "../hcl/parse.ts";
import { ParseError, SourceFile } from "../hcl/source.ts";
import type { Attribute } from "../hcl/syntax.ts";
import { parseVariablesFile } from "../modules/files.ts";
import type { Module } from "../modules/module.ts";
import type { Sources } from "../modules/sources.ts";
import { evaluate } from "./expression.ts";
import { constantScope } from "./scope.ts";
import { isPrimitive } from "./types.ts";
import { markSecret, string, UNKNOWN, type Value } from "./value.ts";
import { declaredType } from "./variable.ts";

/** A `-var-file`, with its path from the repository's top, or a `-var`. */
export type VariableOption = { readonly file: string } | { readonly name: string; readonly text: string };

/** What a run gives a root module from outside. */
export interface SuppliedVariables {
  /** From `TF_VAR_name`, by name. */
  readonly environment: ReadonlyMap<string, string>;
  /** The inputs of a Terragrunt unit that tracked files determine, by name, as their `TF_VAR_` strings. */
  readonly trackedInputs?: ReadonlyMap<string, string>;
  /** In the order of the command line, where the last one wins. */
  readonly options: readonly VariableOption[];
  /** A var file that the repository does not hold is written by someone else, often from a secret. */
  readonly isPrivate?: (file: string) => boolean;
  /** OpenTofu lets a module's source depend on it. */
  readonly workspace?: string;
}

/** The var files that the engines load with no option, in their order. */
export function automaticVarFiles(sources: Sources, folder: string): string[] {
  const names = sources.list(folder).map(({ name }) => name);
  const fixed = ["terraform.tfvars", "terraform.tfvars.json"].filter((name) => names.includes(name));
  const automatic = names.filter((name) => /\.auto\.tfvars(\.json)?$/.test(name)).sort();
  return [...fixed, ...automatic].map((name) => posix.join(folder, name));
}

/** Parses `text`, the value of the variable `name` in the environment or on the command line, as Terraform does. */
function parseInput(root: Module, name: string, text: string): Value {
  const variable = root.declarations.get(`var.${name}`);
  const isLiteral = variable?.kind !== "variable" || !variable.type || isPrimitive(declaredType(variable));
  try {
    return isLiteral ? string(text) : evaluate(parseExpression(new SourceFile(name, text)), constantScope());
  } catch (error) {
    if (error instanceof ParseError) return markSecret(UNKNOWN);
    throw error;
  }
}

/** What gives each of a root's variables its value: a line of a var file, or text from outside. Throws a `ParseError`. */
export function rootAssignments(
  sources: Sources,
  root: Module,
  supplied: SuppliedVariables,
): Map<string, Attribute | string> {
  const given = new Map<string, Attribute | string>([...supplied.environment, ...(supplied.trackedInputs ?? [])]);
  for (const option of [...automaticVarFiles(sources, root.folder).map((file) => ({ file })), ...supplied.options]) {
    if ("name" in option) given.set(option.name, option.text);
    const file = "file" in option ? sources.read(option.file) : undefined;
    for (const attribute of file ? parseVariablesFile(file).attributes : []) given.set(attribute.name, attribute);
  }
  return given;
}

/** The values given to a root's variables, by name, before types and defaults. Throws a var file's `ParseError`. */
export function rootInputs(
  sources: Sources,
  root: Module,
  supplied: SuppliedVariables,
  assignments = rootAssignments(sources, root, supplied),
): Map<string, Value> {
  // A value from the environment or the command line is often a secret that nobody marked.
  const valueOf = (name: string, given: Attribute | string): Value =>
    typeof given === "string"
      ? markSecret(parseInput(root, name, given), supplied.trackedInputs?.get(name) !== given)
      : markSecret(evaluate(given.value, constantScope()), supplied.isPrivate?.(given.file.path) ?? false);
  return new Map([...assignments].map(([name, given]) => [name, valueOf(name, given)]));
}
