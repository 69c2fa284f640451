import { type Range, type SourceFile, textOf } from "../hcl/source.ts";
import { allAttributes, attributeOf, blocksOf, walk } from "../hcl/walk.ts";
import { quoteString } from "../hcl/serialize.ts";
import { parseModuleFile } from "../modules/files.ts";
import { FILE_WRITING_READS } from "../providers/index.ts";

const slashed = (path: string): string => path.replaceAll("\\", "/");

export const usesAbsolutePaths = ({ path, text }: SourceFile): boolean =>
  !path.endsWith(".json") && /\babspath\b|\bpath\.cwd\b/.test(text);

/** The start of an absolute path, and what takes its place. */
export interface Redirection {
  readonly from: string;
  readonly to: string;
}

/** How the paths in a file are changed for the private copy. */
export interface PathChanges {
  /** For `abspath()` and `path.cwd`, so that they give what they would in place. Otherwise a path that the state holds would seem to change. */
  readonly results: Redirection | undefined;
  /** For the path that a data source writes, so that it lies in the copy. */
  readonly writes: readonly Redirection[];
}

type Splice = readonly [start: number, end: number, text: string];

/** The text before and after an expression that redirects its value. */
function wrapperOf(redirections: readonly Redirection[]): [before: string, after: string] {
  const ends = redirections.map(({ from, to }) => {
    // Anchored, because a path of the copy ends in the real one.
    const pattern = `/^\\Q${slashed(from)}\\E/`;
    return `, ${quoteString(pattern)}, ${quoteString(slashed(to).replaceAll("$", "$$$$"))})`;
  });
  return ["replace(".repeat(ends.length), ends.join("")];
}

function redirect(range: Range, redirections: readonly Redirection[]): Splice[] {
  const { file, start, end } = range;
  const [before, after] = wrapperOf(redirections);
  // A heredoc has to end with its line, and one more line would move all that follow.
  if (textOf(range).startsWith("<<")) return [];
  if (!file.path.endsWith(".json"))
    return [
      [start, start, before],
      [end, end, after],
    ];
  // A string of JSON syntax is a template with no escapes, as a heredoc is.
  const template: unknown = JSON.parse(textOf(range));
  if (typeof template !== "string") return [];
  return [[start, end, JSON.stringify(`\${${before}chomp(<<END_OF_PATH\n${template}\nEND_OF_PATH\n)${after}}`)]];
}

/** The text of a file for the private copy. Every line keeps its number. */
export function withRealPaths(file: SourceFile, { results, writes }: PathChanges): string {
  const document = parseModuleFile(file);
  const splices: Splice[] = [];
  const reads = [document, ...blocksOf(document, "check")].flatMap((body) => blocksOf(body, "data"));
  for (const read of writes.length > 0 ? reads : []) {
    const output = attributeOf(read, FILE_WRITING_READS.get(read.labels[0] ?? "") ?? "");
    if (output) splices.push(...redirect(output.value, writes));
  }
  for (const { value } of results && usesAbsolutePaths(file) ? allAttributes(document) : []) {
    walk(value, (node) => {
      const isAbsolute =
        node.kind === "call" ? node.name === "abspath" : node.kind === "attribute" && textOf(node) === "path.cwd";
      if (isAbsolute && results) splices.push(...redirect(node, [results]));
    });
  }
  // Of two that end together, the inner one was found last, and has to close first.
  return splices
    .sort(([a], [b]) => b - a)
    .reduce((text, [start, end, inserted]) => text.slice(0, start) + inserted + text.slice(end), file.text);
}
