import { posix } from "node:path";
import { bind, bound, type Scope } from "../eval/scope.ts";
import { isMapping, isSequence, object, string, type Value } from "../eval/value.ts";
import { foldersAbove } from "../git/paths.ts";
import type { Block, Body } from "../hcl/syntax.ts";
import { allAttributes, attributeOf, blocksOf, literalString } from "../hcl/walk.ts";
import type { Sources } from "../modules/sources.ts";
import { ANY_TEXT, isExact, type NamedPath, resolvePattern } from "./affected/path-pattern.ts";
import { possibleTexts, type Texts, type TextScope, union, UNKNOWN_TEXTS } from "./affected/possible-texts.ts";
import {
  isRemoteSource,
  isTemplate,
  overlayTemplate,
  parseTerragruntFile,
  STACK_AUTOINCLUDE_FILE,
  STACK_FILE,
} from "./terragrunt-files.ts";
import { textOfValue } from "./terragrunt-functions.ts";
import { NO_VALUES, type ReadFile, type StackValues, TerragruntReader, textsOfArgument } from "./terragrunt-reader.ts";
import { createStackScope, evaluateArgument, expandBlock, REPOSITORY_ROOT } from "./terragrunt-stack-scope.ts";

const GENERATED_FOLDER = ".terragrunt-stack";

/** Stands for a `path` that cannot be evaluated. */
const PLACEHOLDER_PATH = "unknown";

/** Stacks that name each other in a circle would never end. */
const MAX_NESTING = 8;

/** A unit whose template is not known may use any module or Terragrunt file of the repository. */
const ALL_CONFIGURATION_FILES: readonly NamedPath[] = ["tf", "tofu", "hcl"]
  .flatMap((extension) => [extension, `${extension}.json`])
  .map((extension) => ({ pattern: `${ANY_TEXT}.${extension}`, orFolder: false }));

/** What names mean in a block of a stack file: `scope` under any inputs, `valueScope` as far as the source determines. */
interface Scopes {
  readonly scope: TextScope;
  readonly valueScope: Scope;
}

/** The body of an `autoinclude` block, with the path and the scopes of the stack file that declares it. */
export interface Autoinclude extends ReadFile, Scopes {}

/** A unit that `terragrunt stack generate` makes. Paths run from the top. */
export interface StackUnit {
  readonly path: string;
  /** The folder of the outermost stack, in which it is generated. */
  readonly stack: string;
  /** Its `unit` block. */
  readonly declaredAt: Block;
  /** The local folder that it is a copy of. Nothing for one that is downloaded. */
  readonly template: string | undefined;
  readonly values: StackValues;
  readonly autoinclude: Autoinclude | undefined;
  /** The `unit` or `stack` block whose `enabled` only Terragrunt can evaluate, so that the unit may not be generated. */
  readonly conditionalBlock: Block | undefined;
  /** What the stacks that lead to it are made from. */
  readonly named: readonly NamedPath[];
}

/** What a stack generates, as far as its source shows. */
export interface Stack {
  readonly units: StackUnit[];
  /** The local folders of the units and the stacks that it copies. */
  readonly templates: string[];
  /** The blocks whose units cannot be listed, such as `stack.shared`, or the name of a file that does not parse. */
  readonly unlisted: string[];
  /** The units of those blocks, as far as they are known, each with a placeholder in its path. */
  readonly unlistedUnits: StackUnit[];
  readonly named: NamedPath[];
}

/** A `unit` or `stack` block. */
interface Component extends Scopes {
  readonly block: Block;
}

/** A stack's file, and the folder in which Terragrunt reads it. */
interface PlacedStack {
  /** They include the copies that the parent stacks make. */
  readonly sources: Sources;
  readonly file: string;
  readonly folder: string;
  readonly values: StackValues;
  readonly evaluatedValues?: Value;
  /** What the parent stack adds through `autoinclude`. */
  readonly injected: readonly Component[];
  readonly conditionalBlock?: Block;
  /** False if `folder` contains a placeholder. */
  readonly isListed: boolean;
  readonly named: readonly NamedPath[];
  readonly depth: number;
}

const onlyText = ([first, second]: Texts): string | undefined =>
  first !== undefined && second === undefined && isExact(first) ? first : undefined;

const formatAddress = ({ type, labels }: Block): string => [type, ...labels].join(".");

const listComponents = ({ blocks }: Body, { scope, valueScope }: Scopes): Component[] =>
  blocks.filter(({ type }) => type === "unit" || type === "stack").map((block) => ({ block, scope, valueScope }));

/** Returns the one value of the argument `name` if it can be evaluated, and otherwise all strings that it may be. */
function listArgumentTexts(body: Body, name: string, { scope, valueScope }: Scopes): Texts {
  const text = textOfValue(evaluateArgument(body, name, valueScope));
  return text === undefined ? textsOfArgument(body, name, scope) : [text];
}

/** Collects the strings in `value`, after following the attribute `names` as far as it has them. */
function collectTexts(value: Value, [name, ...otherNames]: readonly string[] = []): Texts {
  if (isSequence(value)) return union(value.items.map((item) => collectTexts(item)));
  if (!isMapping(value)) return [textOfValue(value) ?? ANY_TEXT];
  const attribute = name === undefined ? undefined : value.entries.get(name);
  if (attribute) return collectTexts(attribute, otherNames);
  return union([[...value.entries.keys()], ...[...value.entries.values()].map((item) => collectTexts(item))]);
}

/** Returns scopes in which `each`, `count` and `path` have the values that `valueScope` binds. */
const rebindScopes = (scope: TextScope, valueScope: Scope): Scopes => ({
  valueScope,
  scope: {
    ...scope,
    lookUp(names) {
      const [name = "", ...attributeNames] = names;
      const value = name === "values" ? undefined : bound(valueScope, name);
      return value ? collectTexts(value, attributeNames) : scope.lookUp(names);
    },
  },
});

function valuesOf(block: Block, scope: TextScope): StackValues {
  const value = attributeOf(block, "values")?.value;
  if (!value) return NO_VALUES;
  return (name) => {
    const item = value.kind === "object" ? value.items.find(({ key }) => literalString(key) === name) : undefined;
    return item ? possibleTexts(item.value, scope) : union([possibleTexts(value, scope), UNKNOWN_TEXTS]);
  };
}

function findDestination({ block, ...scopes }: Component, folder: string): string | undefined {
  const path = onlyText(listArgumentTexts(block, "path", scopes));
  const flag = listArgumentTexts(block, "no_dot_terragrunt_stack", scopes);
  const isBeside = flag.length === 0 ? "false" : onlyText(flag);
  if (path === undefined || isBeside === undefined) return undefined;
  return resolvePattern(isBeside === "true" ? folder : posix.join(folder, GENERATED_FOLDER), path);
}

/** Reads the blocks of the stack `placed`: its own, those of the files that it includes, and those injected into it. */
function readComponents(placed: PlacedStack, stack: Stack): { components: Component[]; named: NamedPath[] } {
  const { sources, file, folder } = placed;
  const reader = new TerragruntReader(sources, folder, placed.values);
  reader.read(file, folder);
  const own = reader.files.find(({ path }) => path === file);
  if (!own || !parseTerragruntFile(sources.read(file))) stack.unlisted.push(file);
  if (!own) return { components: [], named: reader.mentions.found };

  const { scope, body } = own;
  const scopes = { scope, valueScope: createStackScope(sources, body, folder, placed.evaluatedValues) };
  // An included file has no locals or includes of its own, and is evaluated in the scope of the stack file.
  const readIncluded = (path: string): Component[] | undefined => {
    reader.mentions.add([path], false, ".");
    const included = parseTerragruntFile(sources.read(path));
    if (!included) return undefined;
    const pathVariable = object(new Map([["include", string(posix.join(REPOSITORY_ROOT, path))]]));
    const includedScopes = rebindScopes(scope, bind(scopes.valueScope, "path", pathVariable));
    for (const { value } of allAttributes(included)) reader.mentions.addCalls(value, includedScopes.scope);
    return listComponents(included, includedScopes);
  };
  const included = blocksOf(body, "include").flatMap((block) => {
    const texts = listArgumentTexts(block, "path", scopes);
    reader.mentions.add(texts, false);
    const candidates = reader.exactPaths(texts).map(readIncluded);
    if (onlyText(texts) === undefined || !candidates[0]) stack.unlisted.push(formatAddress(block));
    return candidates.flatMap((components) => components ?? []);
  });
  const overrides = [...(readIncluded(posix.join(folder, STACK_AUTOINCLUDE_FILE)) ?? []), ...placed.injected];
  const overridden = new Set(overrides.map(({ block }) => formatAddress(block)));
  const declared = [...listComponents(body, scopes), ...included];
  return {
    components: [...declared.filter(({ block }) => !overridden.has(formatAddress(block))), ...overrides],
    named: reader.mentions.found,
  };
}

/** Finds the local directories that the `source` of `component` can name. `template` is set if it is certain. */
function findTemplates(
  { block, ...scopes }: Component,
  { file, folder }: PlacedStack,
  sources: Sources,
): { template: string | undefined; templates: string[]; named: NamedPath[] } {
  const origins = listArgumentTexts(block, "source", scopes).filter((text) => !isRemoteSource(text));
  // Versions of Terragrunt differ in where a nested stack's relative source starts.
  const patterns = [folder, posix.dirname(file)].flatMap((from) =>
    origins.flatMap((text) => resolvePattern(from, text) ?? []),
  );
  const templates = [...new Set(patterns)].filter((path) => isExact(path) && sources.list(path).length > 0);
  const isCertain = origins.length === 0 || onlyText(origins) !== undefined;
  const named = patterns.map((pattern) => ({ pattern, orFolder: true }));
  return isCertain
    ? { template: templates[0], templates, named }
    : { template: undefined, templates, named: [...named, ...ALL_CONFIGURATION_FILES] };
}

/** Reads the stack in a folder, with those that it nests. */
export function readStack(sources: Sources, outermost: string): Stack {
  const stack: Stack = { units: [], templates: [], unlisted: [], unlistedUnits: [], named: [] };

  const visitInstance = (instance: Component, parent: PlacedStack, isExpansionKnown: boolean): void => {
    const { block, scope, valueScope } = instance;
    const { template, templates, named: templatePaths } = findTemplates(instance, parent, sources);
    stack.templates.push(...templates);
    const enabled = listArgumentTexts(block, "enabled", instance);
    if (onlyText(enabled) === "false") return;

    const destination = isExpansionKnown ? findDestination(instance, parent.folder) : undefined;
    const path = destination ?? posix.join(parent.folder, GENERATED_FOLDER, PLACEHOLDER_PATH);
    const canVisit = template !== undefined && parent.depth < MAX_NESTING;
    const isListed = parent.isListed && destination !== undefined && (block.type === "unit" || canVisit);
    const named = [...parent.named, ...templatePaths];
    if (!isListed) {
      stack.unlisted.push(formatAddress(block));
      stack.named.push(...named);
    }

    const [autoincludeBlock] = blocksOf(block, "autoinclude");
    const conditionalBlock = enabled.some((text) => text !== "true") ? block : parent.conditionalBlock;
    const shared = { values: valuesOf(block, scope), conditionalBlock, named };
    if (block.type === "unit") {
      const autoinclude = autoincludeBlock && { path: block.file.path, body: autoincludeBlock, scope, valueScope };
      const unit = { ...shared, path, stack: outermost, declaredAt: block, template, autoinclude };
      (isListed ? stack.units : stack.unlistedUnits).push(unit);
    } else if (canVisit) {
      visitStack({
        ...shared,
        sources: overlayTemplate(parent.sources, path, template),
        file: posix.join(template, STACK_FILE),
        folder: path,
        evaluatedValues: evaluateArgument(block, "values", valueScope),
        injected: autoincludeBlock ? listComponents(autoincludeBlock, instance) : [],
        isListed,
        depth: parent.depth + 1,
      });
    }
  };

  const visitStack = (placed: PlacedStack): void => {
    const { components, named } = readComponents(placed, stack);
    const parent = { ...placed, named: [...placed.named, ...named] };
    stack.named.push(...parent.named);
    for (const component of components) {
      const { block, scope, valueScope } = component;
      const instanceScopes = expandBlock(block, valueScope);
      // Without instances, the block's source is still a template and no root module.
      if (instanceScopes?.length === 0) stack.templates.push(...findTemplates(component, parent, sources).templates);
      for (const instanceScope of instanceScopes ?? [valueScope]) {
        visitInstance({ block, ...rebindScopes(scope, instanceScope) }, parent, instanceScopes !== undefined);
      }
    }
  };

  const file = posix.join(outermost, STACK_FILE);
  visitStack({
    sources,
    file,
    folder: outermost,
    values: NO_VALUES,
    injected: [],
    isListed: true,
    named: [],
    depth: 0,
  });
  return stack;
}

const knownStacks = new WeakMap<Sources, Map<string, Stack | undefined>>();

/** The stack in a folder, unless that is a template, which only another stack can generate. */
export function stackIn(sources: Sources, folder: string): Stack | undefined {
  const stacks = knownStacks.get(sources) ?? new Map<string, Stack | undefined>();
  knownStacks.set(sources, stacks);
  if (!stacks.has(folder)) {
    const file = posix.join(folder, STACK_FILE);
    stacks.set(folder, sources.read(file) && !isTemplate(sources, file) ? readStack(sources, folder) : undefined);
  }
  return stacks.get(folder);
}

/** The outermost stack counts, as an earlier run of Terragrunt may have left copies of the nested ones. */
export const stackUnitAt = (sources: Sources, folder: string): StackUnit | undefined =>
  foldersAbove(folder)
    .flatMap((parent) => stackIn(sources, parent)?.units ?? [])
    .findLast(({ path }) => path === folder);
