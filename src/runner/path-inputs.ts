// In the private copy, `get_terragrunt_dir()` and its siblings give paths of the copy. A resource that holds such an
// input would seem to change, so the plan is given the real path, unless something is written there.
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename } from "node:path";
import type { EnvironmentVariables } from "../engine/process.ts";
import type { Attribute } from "../hcl/syntax.ts";
import { allAttributes, attributeOf } from "../hcl/walk.ts";
import { getDependencyGraph } from "../modules/dependency-graph.ts";
import { isModuleFile } from "../modules/files.ts";
import { createReferenceNodes } from "../modules/graph-nodes.ts";
import { referencesOfArgument } from "../modules/declaration-references.ts";
import { ModuleLoader, type Resource } from "../modules/module.ts";
import { declarationsIn, isRootVariable, loadTree, missingCalls } from "../modules/tree.ts";
import { FILE_WRITING_READS, PROGRAM_READS } from "../providers/index.ts";
import type { RootCopy } from "./copy.ts";
import { downloadedModules, engineSources } from "./downloads.ts";
import type { StartedRoot } from "./start-engine.ts";

/** What Terragrunt writes in a copy, and what plangate edits there. */
function isOwnFile(copy: RootCopy, path: string): boolean {
  const name = basename(path);
  if (isModuleFile(name) || /^\.terraform|^\.?terragrunt[.-]/.test(name)) return true;
  return /\.hcl(\.json)?$/.test(name) && existsSync(copy.withRealTop(path));
}

/** Whether a hook, `run_cmd` or a stack has written at or under a path, since the copy was made. */
function isWritten(copy: RootCopy, path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (!stats || isOwnFile(copy, path)) return false;
  if (!stats.isDirectory()) return stats.ctimeMs > copy.madeAt;
  return readdirSync(path, { withFileTypes: true }).some(
    (entry) => !entry.isSymbolicLink() && isWritten(copy, `${path}/${entry.name}`),
  );
}

/** The arguments that may tell a data source where to write. A program may write anywhere that it is told of. */
function writingArguments({ mode, type, arguments: body, forEach }: Resource): Attribute[] {
  if (mode !== "data") return [];
  const output = attributeOf(body, FILE_WRITING_READS.get(type) ?? "");
  const writing = PROGRAM_READS.test(type) ? allAttributes(body) : [output ?? []].flat();
  return writing.length > 0 && forEach ? [...writing, forEach] : [...writing];
}

/** The variables from which a data source makes the path of a file that it writes. Nothing if that may be any. */
function variablesWrittenTo({ folder, target }: StartedRoot, engineFolder: string): Set<string> | undefined {
  // The engine's folder also has the files that the unit generates, or copies beside its module.
  const loader = new ModuleLoader(engineSources(engineFolder, folder), target.tool);
  const tree = loadTree(loader, folder, downloadedModules(engineFolder, folder, target.tool));
  if (missingCalls(tree).length > 0) return undefined;
  const start = declarationsIn(tree).flatMap(({ node, declaration }) =>
    declaration.kind === "resource"
      ? createReferenceNodes(node, writingArguments(declaration).flatMap(referencesOfArgument))
      : [],
  );
  const upstream = getDependencyGraph(tree).findUpstreamDeclarations(start, { edges: "reference" });
  return new Set(upstream.filter(isRootVariable).map(({ declaration }) => `TF_VAR_${declaration.name}`));
}

/** The inputs of a unit that hold a path of its copy, and to which no data source writes. */
export function pathInputsOf(
  root: StartedRoot,
  inputs: EnvironmentVariables,
  engineFolder: string,
): Map<string, string> {
  // A variable of the environment beats an input.
  const withPaths = Object.entries(inputs).flatMap(([name, text = ""]) =>
    root.env[name] === undefined && root.copy.withRealTop(text) !== text ? [[name, text] as const] : [],
  );
  const written = withPaths.length > 0 ? variablesWrittenTo(root, engineFolder) : undefined;
  return new Map(withPaths.filter(([name]) => written?.has(name) === false));
}

/** Those of the inputs whose paths hold in the copy what they hold in place, with the real paths. */
export function withRealPathInputs(copy: RootCopy, inputs: ReadonlyMap<string, string>): EnvironmentVariables {
  const top = copy.pathOf(".").replaceAll("\\", "/");
  const pathsIn = (text: string): string[] =>
    text
      .split(top)
      .slice(1)
      // A path may go on with a space, a pattern or other text, so what counts is the last folder that is surely in it.
      .map((rest) => top + rest.replace(/(?:\/[^/"]*[\s*?[{,;:]|[\s"*?[{,;:]).*/s, ""));
  const untouched = [...inputs].filter(([, text]) => !pathsIn(text).some((path) => isWritten(copy, path)));
  return Object.fromEntries(untouched.map(([name, text]) => [name, copy.withRealTop(text)]));
}
