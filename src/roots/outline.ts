import { joinPath, pathIn } from "../git/paths.ts";
import { ParseError, type SourceFile } from "../hcl/source.ts";
import type { Expression } from "../hcl/syntax.ts";
import { attributeOf, blocksOf, literalString } from "../hcl/walk.ts";
import { isModuleFile, parseModuleFile } from "../modules/files.ts";
import type { Sources } from "../modules/sources.ts";
import { isLocalSource } from "../modules/tree.ts";
import { type PathHints, pathHintsOf } from "./affected/path-hints.ts";
import { type Unit, unitIn } from "./terragrunt.ts";
import { STACK_FILE } from "./terragrunt-files.ts";
import { type Stack, stackIn } from "./terragrunt-stack.ts";

/** What choosing roots needs to know of a folder. It holds for either engine, and is far cheaper than a `Module`. */
export interface Outline {
  /** The names of its module files. */
  readonly files: readonly string[];
  readonly varFiles: readonly string[];
  /** The folders of the local modules that it calls, links not yet followed. */
  readonly calls: readonly string[];
  /** It also has a call whose source is computed, and may be local. */
  readonly hasComputedSource: boolean;
  readonly hasBackend: boolean;
  /** Worked out when asked for, as only a comparison with a base needs them. */
  readonly pathHints: () => PathHints;
  readonly unit: Unit | undefined;
  readonly stack: Stack | undefined;
}

interface FileOutline {
  readonly moduleSources: readonly string[];
  readonly hasComputedSource: boolean;
  readonly hasBackend: boolean;
}

export const isVarFile = (name: string): boolean => /\.tfvars(\.json)?$/.test(name);

/** Finds a word where it could open a block: not as part of a name or a reference, nor within a sentence. */
const opening = (words: string): RegExp => new RegExp(String.raw`\b(?:${words})\b(?![.-])(?<!(?:\w |\w[.-])\w+)`);

const MODULE = opening("module");
const BACKEND = opening("backend|cloud");
/** An escape could spell one too. */
const RELATIVE_PATH = /\.[/\\]|\\[uU]/;
/** A `source` that is more than a plain string. After a comment, only a parse can tell. */
const COMPUTED_SOURCE = /\bsource\s*\/\*|\bsource"?\s*[=:](?!\s*"[^"$%\n]*"[ \t]*(?:[\r\n#,}]|\/\/|$))/;

/** Most files call no local module and set no backend, which shows without a parse. */
const mayHaveOutline = ({ text }: SourceFile): boolean =>
  ((RELATIVE_PATH.test(text) || COMPUTED_SOURCE.test(text)) && MODULE.test(text)) ||
  BACKEND.test(text) ||
  text.includes("\0");

/** A typo must not hide a root, or make roots of its modules, so a file that does not parse is judged by its looks. */
const guessOutline = ({ text }: SourceFile): FileOutline => ({
  moduleSources: [...text.matchAll(/\bsource"?\s*[=:]\s*"([^"\n]*)"/g)].map(([, source = ""]) => source),
  hasComputedSource: COMPUTED_SOURCE.test(text),
  hasBackend: /^[^#\n]*\b(?:backend\s+"|cloud\s*\{|(?:backend|cloud)"\s*:)/m.test(text.replaceAll("\0", "")),
});

/** `"git::https://…?ref=${var.tag}"` is computed, but its start shows that it is remote. */
function mayComputeFolder(source: Expression): boolean {
  if (literalString(source) !== undefined) return false;
  const start = source.kind === "template" ? literalString(source.parts[0]) : undefined;
  return !start || start.startsWith(".");
}

function outlineFile(file: SourceFile): FileOutline {
  try {
    const document = parseModuleFile(file);
    const sources = blocksOf(document, "module").flatMap((call) => attributeOf(call, "source")?.value ?? []);
    return {
      moduleSources: sources.flatMap((source) => literalString(source) ?? []),
      hasComputedSource: sources.some(mayComputeFolder),
      hasBackend: blocksOf(document, "terraform").some(({ blocks }) =>
        blocks.some(({ type }) => type === "backend" || type === "cloud"),
      ),
    };
  } catch (error) {
    if (error instanceof ParseError) return guessOutline(file);
    throw error;
  }
}

/** Reads the outlines of folders. Roots are often copies of each other, so each text is parsed once. */
export function outliner(sources: Sources): (folder: string) => Outline {
  const native = new Map<string, FileOutline>();
  const json = new Map<string, FileOutline>();
  const outlineOnce = (file: SourceFile): FileOutline => {
    const known = file.path.endsWith(".json") ? json : native;
    const outline = known.get(file.text) ?? outlineFile(file);
    known.set(file.text, outline);
    return outline;
  };
  return (folder) => outlineFolder(sources, folder, outlineOnce);
}

function outlineFolder(sources: Sources, folder: string, outlineOf: (file: SourceFile) => FileOutline): Outline {
  const names = sources
    .list(folder)
    .filter(({ isFolder }) => !isFolder)
    .map(({ name }) => name);
  const files = names.filter(isModuleFile);
  const texts = files.map((name) => sources.read(pathIn(folder, name))).filter((file) => file !== undefined);
  const outlines = texts.filter(mayHaveOutline).map(outlineOf);
  const unit = unitIn(sources, folder, names);
  const calls = outlines
    .flatMap(({ moduleSources }) => moduleSources.filter(isLocalSource))
    .map((source) => joinPath(folder, source));
  let hints: PathHints | undefined;
  return {
    files,
    varFiles: names.filter(isVarFile),
    calls: [...new Set([...calls, ...(unit?.sources ?? [])])].filter((called) => called !== folder),
    hasComputedSource: outlines.some(({ hasComputedSource }) => hasComputedSource),
    hasBackend: outlines.some(({ hasBackend }) => hasBackend),
    pathHints: () => (hints ??= pathHintsOf(sources, folder, texts)),
    unit,
    stack: names.includes(STACK_FILE) ? stackIn(sources, folder) : undefined,
  };
}
