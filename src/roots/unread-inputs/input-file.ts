import { posix } from "node:path";
import { foldersAbove, pathIn } from "../../git/paths.ts";
import { parseDocument } from "../../hcl/parse.ts";
import { ParseError, type SourceFile } from "../../hcl/source.ts";
import { spell } from "../../hcl/spelling.ts";
import { allAttributes } from "../../hcl/walk.ts";
import { parseVariablesFile } from "../../modules/files.ts";
import type { Sources } from "../../modules/sources.ts";
import { isInputFile } from "../input-files.ts";

/** A file that may be passed with `-var-file` or `-backend-config`. */
export interface InputFile {
  readonly path: string;
  /** The config file's setting that passes it. */
  readonly setting: "var-file" | "backend-config";
  /** The variables or backend arguments that it assigns. `undefined` if it does not parse, as when it is encrypted. */
  readonly names: readonly string[] | undefined;
}

/** Arguments by which the built-in backends locate a state. */
const STATE_LOCATION_ARGUMENTS = new Set(
  `address bucket conn_str container_name key organization path prefix schema_name secret_suffix storage_account_name
   workspace_key_prefix`.split(/\s+/),
);

const TEST_DIRECTORY = /(^|\/)(_?examples?|samples?|tests|testdata|test-?fixtures|fixtures?)(\/|$)/;
const ENVIRONMENTS_DIRECTORY = /^(envs?|environments?|stages|workspaces)$/;
/** `sample-api` and `email-template` can be the names of services, so those words count only in some positions. */
const EXAMPLE_NAME = /(^|[._-])(examples?[._-]|sample\.)|(^|\.)(template|fixtures?|tftest)\./i;
const TEST_SOURCE = /\.(tf|tofu)test\.(hcl|json)$|_test\.go$/;

export const splitWords = (path: string): string[] => path.toLowerCase().split(/[/._-]/);

export const hasBackendWord = (path: string): boolean => splitWords(path).some((word) => /^backends?$/.test(word));

/** By its name alone: backend files have no fixed extension. */
export const canBeInputFile = (path: string): boolean =>
  isInputFile(path) ||
  (/\.(hcl|conf|config|cfg)$/.test(path) && !/(^|\/)(\.|terragrunt\.)[^/]*$|\.(pkr|pkrvars|\w+test)\.hcl$/.test(path));

/** Maps each name that `file` assigns to its value without layout or comments. Returns `undefined` on a syntax error. */
export function parseAssignments(file: SourceFile): Map<string, string> | undefined {
  try {
    const document = isInputFile(file.path) ? parseVariablesFile(file) : parseDocument(file);
    // The only block that a backend file can have is `workspaces`.
    if (document.blocks.some(({ type }) => type !== "workspaces")) return undefined;
    return new Map(allAttributes(document).map(({ name, value }) => [name, spell(value)]));
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

/** Returns true if a file at `path` that assigns `names` looks like a backend file. */
export function isBackendFile(path: string, names: readonly string[] | undefined): boolean {
  if (/\.tfbackend(\.json)?$/.test(path)) return true;
  const locationCount = names?.filter((name) => STATE_LOCATION_ARGUMENTS.has(name)).length ?? 0;
  return locationCount >= (hasBackendWord(path) ? 1 : 2);
}

/** Returns true if `path` is an example or an input of tests. An environment may be called `test` too. */
export function isTestInput(path: string, sources: Sources): boolean {
  const { dir: parsedDirectory, base: fileName } = posix.parse(path);
  const directory = parsedDirectory || ".";
  if (TEST_DIRECTORY.test(directory) || EXAMPLE_NAME.test(fileName)) return true;

  const listNames = (parent: string): string[] => sources.list(parent).map(({ name }) => name);
  const hasTestSources = (parent: string): boolean => listNames(parent).some((name) => TEST_SOURCE.test(name));
  if (/^test(s|ing)?\./.test(fileName) && [directory, pathIn(directory, "tests")].some(hasTestSources)) {
    const hasOtherEnvironments = listNames(directory).some((name) => /^(?!test|terraform\.)[^.]+\.tfvars/.test(name));
    if (!hasOtherEnvironments) return true;
  }

  const testDirectory = foldersAbove(path).find((parent) => posix.basename(parent) === "test");
  if (testDirectory === undefined) return false;
  if (hasTestSources(testDirectory) || hasTestSources(directory)) return true;
  const parent = posix.dirname(testDirectory);
  if (ENVIRONMENTS_DIRECTORY.test(posix.basename(parent))) return false;
  // An environment has siblings with a file of the same name, such as `prod/terraform.tfvars` or `prod/prod.tfvars`.
  const siblings = listNames(parent).filter((name) => name !== "test" && !TEST_DIRECTORY.test(name));
  const relativePaths = listNames(directory)
    .filter(canBeInputFile)
    .map((name) => posix.relative(testDirectory, pathIn(directory, name)));
  return !siblings.some((sibling) =>
    relativePaths.some((file) => sources.read(posix.join(parent, sibling, file.replaceAll("test", sibling)))),
  );
}
