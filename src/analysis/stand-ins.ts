import { createHash } from "node:crypto";
import { posix } from "node:path";
import picomatch from "picomatch";
import { fingerprint, set } from "../eval/equality.ts";
import { stringsIn, toJson } from "../eval/json.ts";
import { bool, holdsSecret, isWhollyKnown, markSecret, string, STRING, type Value } from "../eval/value.ts";
import type { World } from "../eval/world.ts";
import { isAbsolute, isWithin, joinPath, leavesTop, pathIn } from "../git/paths.ts";
import type { Sources } from "../modules/sources.ts";
import type { RootSource, RootSources } from "../roots/root-source.ts";
import { createTrackedPredicate } from "./sensitivity/sources.ts";

/** Functions that the evaluator lacks, and whose text follows from their arguments alone. */
const MAKES_TEXT = new Set(
  "abspath base64gzip formatdate pathexpand templatestring textencodebase64 timeadd uuidv5 yamlencode".split(" "),
);

const digestOf = (text: string): Value => string(createHash("sha256").update(text).digest("hex"));

const filesUnder = (sources: Sources, folder: string): string[] =>
  sources.list(folder).flatMap(({ name, isFolder }) => {
    if (!isFolder) return [pathIn(folder, name)];
    return name === ".git" || name === ".terraform" ? [] : filesUnder(sources, pathIn(folder, name));
  });

function fileSet({ sources }: RootSource, changedFiles: readonly string[], folder: string, pattern: string): Value {
  const matches = picomatch(pattern, { dot: true, nonegate: true, windows: false });
  const nameOf = (path: string): string => posix.relative(`/${folder}`, `/${path}`);
  const changed = new Set(changedFiles.filter((path) => isWithin(folder, path)));
  const paths = [...new Set([...filesUnder(sources, folder), ...changed])].filter((path) => matches(nameOf(path)));
  const present = paths.filter((path) => !changed.has(path) || sources.read(path));
  return set(
    STRING,
    present.map((path) => string(nameOf(path))),
  );
}

/**
 * To tell whether an edit changes a value, the value itself is not needed: any text will do that differs just when
 * it would. None of these may be shown.
 */
export const standInsFor =
  (source: RootSource, changedFiles: readonly string[] = []): World["standIn"] =>
  (name, args) => {
    if (!args.every(isWhollyKnown)) return undefined;
    if (MAKES_TEXT.has(name)) return digestOf(name + args.map(fingerprint).join());
    const [path, pattern] = args;
    const fromTop =
      path?.kind === "string" && !isAbsolute(path.value) ? joinPath(source.tree.module.folder, path.value) : "..";
    if (!name.startsWith("file") || leavesTop(fromTop)) return undefined;
    if (name === "fileset")
      return pattern?.kind === "string" && pattern.value !== ""
        ? fileSet(source, changedFiles, fromTop, pattern.value)
        : undefined;
    // What is left is a file that is absent, or that is not text.
    const file = source.sources.read(fromTop);
    if (name === "fileexists") return bool(file !== undefined);
    return file && digestOf(name + file.text);
  };

/** `fileset` as it is in the work tree. It stays unknown if it finds a file that git does not track, which may hold a secret. */
export const listedFilesFor =
  ({ head, repository }: RootSources): World["standIn"] =>
  (name, args) => {
    const files = name === "fileset" ? standInsFor(head)?.(name, args) : undefined;
    const [folder] = args;
    if (!files || folder?.kind !== "string") return undefined;
    const paths = stringsIn(toJson(files)).map((file) => joinPath(head.tree.module.folder, `${folder.value}/${file}`));
    return paths.every(createTrackedPredicate({ head, repository }))
      ? markSecret(files, args.some(holdsSecret))
      : undefined;
  };
