import { posix } from "node:path";
import picomatch from "picomatch";
import { compareStrings, holdsSecret, sequence, STRING, string, type Value } from "../../eval/value.ts";
import type { RootSource } from "../../roots/root-source.ts";

const MAX_DIRECTORY_COUNT = 1000;

/**
 * Evaluates `fileset(directory, pattern)`, so that each file that a loop reads can be checked separately.
 * Returns `undefined` for an unknown or secret argument, and for a directory that is too large or outside the repository.
 */
export function evaluateFileSet({ sources, tree }: RootSource, args: readonly Value[]): Value | undefined {
  const [directory, pattern] = args;
  if (directory?.kind !== "string" || pattern?.kind !== "string" || args.some(holdsSecret)) return undefined;
  const startDirectory = posix.join(tree.module.folder, directory.value);
  if (posix.isAbsolute(directory.value) || startDirectory.startsWith("..") || pattern.value === "") return undefined;
  const isMatch = picomatch(pattern.value, { dot: true });
  const maxDepth = pattern.value.includes("**") ? Infinity : pattern.value.split("/").length;
  const paths: string[] = [];
  const queue = [{ prefix: "", depth: 1 }];
  for (const { prefix, depth } of queue) {
    if (queue.length > MAX_DIRECTORY_COUNT) return undefined;
    for (const { name, isFolder } of sources.list(posix.join(startDirectory, prefix, "."))) {
      const path = posix.join(prefix, name);
      if (!isFolder && isMatch(path)) paths.push(path);
      if (isFolder && depth < maxDepth) queue.push({ prefix: path, depth: depth + 1 });
    }
  }
  return sequence("set", STRING, paths.sort(compareStrings).map(string));
}
