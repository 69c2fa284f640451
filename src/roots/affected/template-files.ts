import { leavesTop, pathIn } from "../../git/paths.ts";
import { parseTemplate } from "../../hcl/parse.ts";
import { ParseError, type SourceFile } from "../../hcl/source.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { literalString } from "../../hcl/walk.ts";
import type { Sources } from "../../modules/sources.ts";
import { isExact, matcherOf, type Pattern, splitPattern } from "./path-pattern.ts";
import { possibleTexts, type Texts, type TextScope, union, UNKNOWN_TEXTS } from "./possible-texts.ts";

/** The most files and directories that are searched for the templates that one pattern matches. */
const MAX_SEARCHED_ENTRIES = 5000;

const GENERATED_DIRECTORIES = new Set([".git", ".terraform", ".terragrunt-cache", "node_modules"]);

/** Lists the files that `pattern` matches. Returns `undefined` if the search exceeds `MAX_SEARCHED_ENTRIES`. */
export function listMatchingFiles(sources: Sources, pattern: Pattern): string[] | undefined {
  if (leavesTop(pattern)) return [];
  if (isExact(pattern)) return [pattern];
  const matcher = matcherOf({ pattern, orFolder: false });
  const directories = [splitPattern(pattern).fixed];
  const files: string[] = [];
  for (const directory of directories) {
    for (const { name, isFolder } of sources.list(directory)) {
      if (!GENERATED_DIRECTORIES.has(name)) (isFolder ? directories : files).push(pathIn(directory, name));
    }
    if (directories.length + files.length > MAX_SEARCHED_ENTRIES) return undefined;
  }
  return files.filter((path) => matcher.test(path));
}

/** Returns the syntax tree of the template `file`, or the error that prevents parsing it. */
export function tryParseTemplate(file: SourceFile): Expression | ParseError {
  try {
    return parseTemplate(file);
  } catch (error) {
    if (error instanceof ParseError) return error;
    throw error;
  }
}

/** The possible strings of a template's variables. */
export interface TemplateVariables {
  readonly byName: readonly (readonly [name: string, texts: Texts])[];
  /** For a variable that `byName` lacks. */
  readonly fallback: Texts;
}

/** Computes the variables that `argument`, the second argument of `templatefile`, passes from `scope`. */
export function computeTemplateVariables(argument: Expression | undefined, scope: TextScope): TemplateVariables {
  const items = argument?.kind === "object" ? argument.items : [];
  const byName = items.flatMap(({ key, value }) => {
    const name = literalString(key);
    return name === undefined ? [] : [[name, possibleTexts(value, scope)] as const];
  });
  const hasOnlyLiteralKeys = argument?.kind === "object" && byName.length === items.length;
  const passedTexts = argument && !hasOnlyLiteralKeys ? possibleTexts(argument, scope) : [];
  return { byName, fallback: union([passedTexts, UNKNOWN_TEXTS]) };
}

/** A template sees only its own variables, and the functions of `callerScope`. */
export function createTemplateScope({ byName, fallback }: TemplateVariables, callerScope: TextScope): TextScope {
  const variables = new Map(byName);
  return { call: callerScope.call, lookUp: ([name = ""]) => variables.get(name) ?? fallback };
}
