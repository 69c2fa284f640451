import { posix } from "node:path";
import { stringify } from "yaml";
import { automaticVarFiles } from "../../eval/inputs.ts";
import { isWithin } from "../../git/paths.ts";
import { loadModule } from "../../modules/module.ts";
import { code, type Prose } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { either, names } from "../../report/phrases.ts";
import type { RootReport } from "../../report/report.ts";
import type { Comparison } from "../comparison.ts";
import { inputFiles } from "../input-files.ts";
import { type InputFile, parseAssignments, splitWords } from "./input-file.ts";

/** Words in the path of an input file that do not name an environment. */
const GENERIC_WORD =
  /^(envs?|environments?|stages|workspaces?|(tf)?vars|variables|inputs|values|params|settings|configs?|configurations?|conf|cfg|(tf)?backends?|state|terraform|tf|auto|json|hcl|s3|gcs|azurerm|common|shared|globals?|base|defaults|all|secrets?|)$/i;

const SHARED = "";
const DEFAULT_WORKSPACE = "default";

type Settings = Partial<Record<InputFile["setting"] | "workspace", string | string[]>>;

const getRelativePath = (root: string, path: string): string => posix.relative(`/${root}`, `/${path}`);

/** Returns `prod` for `envs/prod.tfvars`, `env/prod/terraform.tfvars` or `backend-prod.hcl`, and `SHARED` for `common.tfvars`. */
function inferEnvironmentName(root: string, path: string): string {
  const rootWords = new Set(isWithin(root, path) ? [] : splitWords(root));
  const isSignificant = (word: string): boolean => !GENERIC_WORD.test(word) && !rootWords.has(word.toLowerCase());
  const segments = getRelativePath(root, path)
    .split(/[/.]/)
    .map((segment) => segment.split(/(?=[-_])/).filter((word) => isSignificant(word.replace(/^[-_]/, ""))))
    .map((words) => words.join("").replace(/^[-_]/, ""));
  return [...new Set(segments)].filter(Boolean).join("-");
}

/** Groups `files` by environment. Var files in one environment's directory that assign different variables go together. */
function groupByEnvironment(root: string, files: readonly InputFile[]): Map<string, InputFile[]> {
  const namedFiles = [...groupBy(files, ({ path }) => posix.dirname(path))].flatMap(([directory, siblings]) => {
    const directoryName = inferEnvironmentName(root, directory);
    const assigned = siblings.flatMap(({ setting, names = [] }) => names.map((name) => `${setting} ${name}`));
    const isOneEnvironment =
      directoryName !== SHARED &&
      new Set(assigned).size === assigned.length &&
      siblings.filter(({ setting }) => setting === "var-file").length > 1;
    return siblings.map((file) => ({
      ...file,
      name: isOneEnvironment ? directoryName : inferEnvironmentName(root, file.path),
    }));
  });
  return groupBy(namedFiles, ({ name }) => name);
}

function buildSettings(root: string, files: readonly InputFile[]): Settings {
  const settings: Settings = {};
  for (const [setting, group] of groupBy(files, (file) => file.setting)) {
    const paths = group.map(({ path }) => getRelativePath(root, path));
    settings[setting] = paths.length === 1 ? paths[0] : paths;
  }
  return settings;
}

/** Returns true if `root` also looks deployed without `files`: they only override its automatically loaded var files. */
function hasDefaultEnvironment({ head }: Comparison, root: string, files: readonly InputFile[]): boolean {
  const { sources } = head.layout;
  const assignedNames = new Set(
    automaticVarFiles(sources, root)
      .flatMap((path) => sources.read(path) ?? [])
      .flatMap((file) => [...(parseAssignments(file)?.keys() ?? [])]),
  );
  const declarations = [...loadModule(sources, root, "tofu").declarations.values()];
  return (
    files.every(({ setting, names }) => setting === "var-file" && names?.some((name) => assignedNames.has(name))) &&
    declarations.every((item) => item.kind !== "variable" || item.default !== undefined || assignedNames.has(item.name))
  );
}

/**
 * Builds the error for `root`, with the config that has its input files planned.
 *
 * @param changedPaths its changed input files that no plan reads
 * @param files all its input files that are not loaded automatically
 */
export function reportUnreadInputs(
  comparison: Comparison,
  root: string,
  changedPaths: readonly string[],
  files: readonly InputFile[],
): RootReport {
  const { head, configuration, checkout } = comparison;
  const listedTargets = head.listedOf(root);
  const targets = listedTargets.length > 0 ? listedTargets : head.targetsOf(root);
  const configuredPaths = new Set(targets.flatMap((target) => inputFiles(checkout.top, target, {})));
  const isConfigured = ({ path }: InputFile): boolean => configuredPaths.has(path);

  const groups = groupByEnvironment(root, files);
  const sharedFiles = (groups.get(SHARED) ?? []).filter((file) => !isConfigured(file));
  groups.delete(SHARED);
  const environmentFiles = [...groups.values()].flat();
  // The root module's own settings would be added to those of each new environment.
  const filesToMove = listedTargets.length === 0 ? environmentFiles.filter(isConfigured) : [];
  const isFirstSplit = listedTargets.length === 0 && groups.size > 0 && filesToMove.length === 0;
  if (isFirstSplit && !groups.has(DEFAULT_WORKSPACE) && hasDefaultEnvironment(comparison, root, environmentFiles)) {
    groups.set(DEFAULT_WORKSPACE, []);
  }

  const listedNames = new Set(listedTargets.map(({ environment }) => environment));
  const environmentCount = new Set([...listedNames, ...groups.keys()]).size;
  const localWorkspaces = head.layout.sources.list(posix.join(root, "terraform.tfstate.d")).map(({ name }) => name);
  const environments = [...groups].flatMap(([name, group]): [string, Settings][] => {
    const addedFiles = group.filter((file) => !isConfigured(file) || filesToMove.includes(file));
    if (group.length > 0 && addedFiles.length === 0) return [];
    // Environments that share a backend's settings can only differ by workspace.
    const sharesBackend = !listedNames.has(name) && !group.some(({ setting }) => setting === "backend-config");
    const hasWorkspace =
      localWorkspaces.includes(name) || (head.layout.outline(root).hasBackend && environmentCount > 1);
    return [[name, { ...(sharesBackend && hasWorkspace && { workspace: name }), ...buildSettings(root, addedFiles) }]];
  });
  const entry = {
    path: root,
    ...buildSettings(root, sharedFiles),
    ...(environments.length > 0 && { environments: Object.fromEntries(environments) }),
  };

  const yaml = stringify({ roots: [entry] }, { lineWidth: 0 }).trimEnd();
  const hasRootsKey = configuration.head.roots !== undefined;
  const configPath = code(configuration.path);
  const pronoun = either(changedPaths.length, "it", "them");
  const sentences: (Prose | false)[] = [
    `${names(changedPaths)} changed, but no \`var-file\` or \`backend-config\` setting names ${pronoun}, so the change was not planned.`,
    `Add the YAML below ${hasRootsKey ? `under \`roots\` in` : "to"} ${configPath}, in this pull request.`,
    filesToMove.length > 0 &&
      `Remove ${names(filesToMove.map(({ path }) => path))} from the root module's other settings.`,
    environments.length > 0 &&
      "The environments are inferred from the file names: check that each selects its own state, with `workspace` or `backend-config`.",
    `If nothing is deployed with ${pronoun}, first merge a change that lists ${pronoun} under \`exclude\`.`,
  ];
  return {
    path: root,
    status: "error",
    error: sentences.filter(Boolean).join(" "),
    // A second `roots` key would make the file invalid.
    suggestedConfig: hasRootsKey ? yaml.slice(yaml.indexOf("\n") + 1) : yaml,
    notes: [],
  };
}
