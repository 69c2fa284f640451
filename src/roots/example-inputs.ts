// Inputs that are known to work for a module: those of its examples, its tests and its sample var files.
import { Evaluation } from "../eval/evaluation.ts";
import { evaluate } from "../eval/expression.ts";
import { constantScope, orOutOfSteps, OutOfSteps, type Scope } from "../eval/scope.ts";
import { UNKNOWN, type Value } from "../eval/value.ts";
import { joinPath, pathIn } from "../git/paths.ts";
import { ParseError } from "../hcl/source.ts";
import type { Attribute, Document } from "../hcl/syntax.ts";
import { blocksOf } from "../hcl/walk.ts";
import { parseVariablesFile } from "../modules/files.ts";
import type { Module, ModuleCall, ModuleLoader } from "../modules/module.ts";
import { callsOf, isLocalSource } from "../modules/tree.ts";
import type { Checkout } from "./checkout.ts";
import { EXAMPLE_FOLDER } from "./example-folders.ts";

/** What one example gives a module's variables, by name. A part that only a plan would know is unknown. */
export interface ExampleInputs {
  readonly values: ReadonlyMap<string, Value>;
}

export interface ModuleExamples {
  readonly examples: readonly ExampleInputs[];
  /** Of the var files and the tests that are left out, as one with a `<placeholder>` is. */
  readonly unparsed: readonly ParseError[];
}

const MAX_EXAMPLES = 12;
const VAR_FILE = /\.tfvars(\.json|[.-](example|sample|dist|template))?$/;
const TEST_FILE = /\.(tftest|tofutest)\.hcl$/;

const valuesOf = (attributes: readonly Attribute[], scope: Scope = constantScope()): Map<string, Value> =>
  new Map(attributes.map(({ name, value }) => [name, evaluate(value, scope)]));

/** The folder that a call names. An example often calls its own module at the registry, as its readers will. */
function calledFolder(caller: Module, { source = "" }: ModuleCall): string {
  if (isLocalSource(source)) return joinPath(caller.folder, source);
  return /(?<!:)\/\/([^?]+)/.exec(source)?.[1]?.replace(/\/$/, "") ?? ".";
}

const fits = ({ arguments: { attributes } }: ModuleCall, { declarations }: Module): boolean =>
  attributes.every(({ name }) => declarations.has(`var.${name}`));

/** Reads the examples of one module. It reads only what git tracks, as any other file may hold secrets. */
class ExampleReader {
  readonly unparsed: ParseError[] = [];

  constructor(
    private readonly checkout: Checkout,
    private readonly loader: ModuleLoader,
  ) {}

  ofCallers(module: Module, exampleFolders: readonly string[]): Map<string, Value>[] {
    const mayCall = (folder: string): boolean => {
      const { calls } = this.checkout.head.layout.outline(folder);
      return folder !== module.folder && (calls.length === 0 || calls.includes(module.folder));
    };
    return exampleFolders.filter(mayCall).flatMap((folder) => {
      const caller = this.loader.load(folder);
      const calls = callsOf(caller).filter(
        (call) => calledFolder(caller, call) === module.folder && fits(call, module),
      );
      const isReviewed = calls.length > 0 && caller.files.every(({ source }) => this.#isPublished(source.path));
      return isReviewed ? this.#argumentsOf(caller, calls) : [];
    });
  }

  #argumentsOf(caller: Module, calls: readonly ModuleCall[]): Map<string, Value>[] {
    const { folder } = caller;
    const inputs = valuesOf(this.#documents(folder, VAR_FILE).flatMap(({ attributes }) => attributes));
    const tree = { module: caller, folder, prefix: "", parent: undefined, children: new Map(), downloaded: false };
    // What an example reads from a file, such as a key, is not taken over.
    const sources = { read: () => undefined, list: () => [] };
    const world = { inputs, sources, workspace: undefined, shortCircuits: true, valueOf: () => UNKNOWN };
    const evaluation = new Evaluation(tree, world);
    return calls.map((call) => {
      const [first] = evaluation.expansion(evaluation.root, call).value.repetitions ?? [];
      return valuesOf(call.arguments.attributes, evaluation.scope(evaluation.root, first?.bindings));
    });
  }

  /** A run that tests another module, or that expects a failure, shows nothing that works. */
  ofTests(folder: string): Map<string, Value>[] {
    const files = [folder, pathIn(folder, "tests")].flatMap((each) => this.#documents(each, TEST_FILE));
    return files.flatMap((file) =>
      blocksOf(file, "run")
        .filter((run) => blocksOf(run, "module").length === 0)
        .filter(({ attributes }) => attributes.every(({ name }) => name !== "expect_failures"))
        .map((run) => [file, run].flatMap((body) => blocksOf(body, "variables")))
        .map((blocks) => valuesOf(blocks.flatMap(({ attributes }) => attributes))),
    );
  }

  ofVarFiles(folder: string): Map<string, Value>[] {
    return this.#documents(folder, VAR_FILE).map(({ attributes }) => valuesOf(attributes));
  }

  /** A link may lead to any file. Without git, only a name can tell an example from someone's own var file. */
  #isPublished(path: string): boolean {
    const { isRepository, isTracked, head } = this.checkout;
    if (isRepository) return isTracked(path);
    return head.layout.real(path) === path && (EXAMPLE_FOLDER.test(path) || !/\.tfvars(\.json)?$/.test(path));
  }

  #documents(folder: string, pattern: RegExp): Document[] {
    const { sources } = this.loader;
    const paths = sources.list(folder).flatMap(({ name }) => (pattern.test(name) ? [pathIn(folder, name)] : []));
    return paths
      .filter((path) => this.#isPublished(path))
      .flatMap((path) => {
        try {
          const file = sources.read(path);
          return file ? [parseVariablesFile(file)] : [];
        } catch (error) {
          if (!(error instanceof ParseError)) throw error;
          this.unparsed.push(error);
          return [];
        }
      });
  }
}

/** Finds the examples of any module in a repository. */
export class Examples {
  readonly #folders: readonly string[];

  constructor(private readonly checkout: Checkout) {
    this.#folders = checkout.head.layout.folders().filter((folder) => EXAMPLE_FOLDER.test(folder));
  }

  of(module: Module, loader: ModuleLoader): ModuleExamples {
    const reader = new ExampleReader(this.checkout, loader);
    const found = orOutOfSteps(() => [
      ...reader.ofCallers(module, this.#folders),
      ...reader.ofTests(module.folder),
      ...reader.ofVarFiles(module.folder),
    ]);
    const given = found instanceof OutOfSteps ? [] : found.filter(({ size }) => size > 0);
    // Those that set the most reach the most code.
    const fullest = given.sort((a, b) => b.size - a.size).slice(0, MAX_EXAMPLES);
    return { examples: fullest.map((values) => ({ values })), unparsed: reader.unparsed };
  }
}
