// Stages many planted paths as one pull request, in the work tree of a CI job.
import { type Tree, writeTree } from "../branch.ts";
import { mustRun, stage } from "../lab.ts";
import type { PlantedPath, Revision } from "./paths.ts";
import { SHARED_HEAD_BLOCKS } from "./sinks.ts";
import { PLACEHOLDER, type Storage } from "./sources.ts";
import { TRANSFORM_FILES } from "./transforms.ts";

const PLANTED_VALUE_PATTERN = "xyzw[0-9a-f]*wzyx";

function collectFiles(paths: readonly PlantedPath[], ...storages: Storage[]) {
  const files: Record<string, string> = {};
  for (const { file } of paths.map(({ fixture }) => fixture))
    if (file && storages.includes(file.storage)) files[file.path] = (files[file.path] ?? "") + file.content;
  return files;
}

/** Moves `files` into `directory`, and replaces each top-level file or directory with a link. */
function createLinkedTree(files: Record<string, string>, directory: string): Tree {
  const tree: Tree = {};
  for (const [path, content] of Object.entries(files)) {
    const [topLevelName = path] = path.split("/");
    tree[`${directory}/${path}`] = content;
    tree[topLevelName] = { link: `${directory}/${topLevelName}` };
  }
  return tree;
}

export function stagePlantedPaths(paths: readonly PlantedPath[]) {
  const fixtures = paths.map(({ fixture }) => fixture);
  const collectEnv = (field: "env" | "applyEnv") =>
    Object.fromEntries(fixtures.flatMap((fixture) => Object.entries(fixture[field] ?? {})));
  const formatRoot = (revision: Revision) => ({
    "main.tf": [...paths.map(({ code }) => code[revision]), revision === "head" ? SHARED_HEAD_BLOCKS : ""].join("\n"),
  });
  const formatArguments = (revision: Revision) =>
    paths.flatMap(({ code, fixture }) => (code[revision] ? (fixture.cliArgument ?? []) : [])).join(" ");

  const repository = stage({ env: { ...collectEnv("env"), CI: "true", TF_CLI_ARGS_plan: formatArguments("head") } });
  const { cwd, env, git, commit, tool } = repository;
  git("config", "filter.encrypt.clean", `sed s/${PLANTED_VALUE_PATTERN}/encrypted/`);
  const editedFiles = Object.entries(collectFiles(paths, "edited", "staged"));
  const plantedValue = new RegExp(PLANTED_VALUE_PATTERN, "g");
  writeTree(cwd, {
    ".gitignore": "/ignored*\n",
    ".gitattributes": "/filtered* filter=encrypt\n/filtered/* filter=encrypt\n",
    ...TRANSFORM_FILES,
    ...collectFiles(paths, "tracked", "ignored", "filtered"),
    ...createLinkedTree(collectFiles(paths, "linked"), "ignored"),
    ...createLinkedTree(collectFiles(paths, "linked-tracked"), "tracked"),
    ...Object.fromEntries(editedFiles.map(([path, content]) => [path, content.replace(plantedValue, PLACEHOLDER)])),
  });
  commit(formatRoot("base"));
  git("branch", "--force", "main");
  commit(formatRoot("head"));

  writeTree(cwd, collectFiles(paths, "staged", "added"));
  git("add", "--all");
  writeTree(cwd, { ...collectFiles(paths, "edited"), ...formatRoot("applied") });
  const applyEnv = { ...env, ...collectEnv("applyEnv"), TF_CLI_ARGS_apply: formatArguments("applied") };
  mustRun(tool, ["init", "-input=false"], { cwd, env });
  mustRun(tool, ["apply", "-auto-approve", "-input=false", "-no-color"], { cwd, env: applyEnv });
  writeTree(cwd, formatRoot("head"));
  return repository;
}
