import { posix } from "node:path";
import { joinPath } from "../git/paths.ts";
import type { Tool } from "../modules/files.ts";
import type { ModuleLoader } from "../modules/module.ts";
import { groupBy } from "../report/group.ts";
import type { FolderLayout } from "../roots/layout.ts";
import type { Revisions, Target } from "../roots/target.ts";
import { worksFrom } from "../rules/index.ts";
import { type Ignore, ignoresBeside, ignoresIn } from "./ignore-comments.ts";

/** An ignore comment of the head, compared with the base. */
export interface ComparedIgnore {
  readonly ignore: Ignore;
  /** The pull request adds it. `undefined` if there is no base. */
  readonly added: boolean | undefined;
}

/** Returns true for a var file or a Terragrunt file, whose comments count although it is part of no module. */
export const isInputsFile = (path: string): boolean => /\.(tfvars|hcl)$/.test(path);

/** Returns the path whose comments apply to `file`: the file itself if it holds inputs, else its module's directory. */
export const getIgnoreScope = (file: string): string => (isInputsFile(file) ? file : posix.dirname(file));

/** Lists the directories of the local modules of `target`, its var files and its Terragrunt files. */
export function listIgnoreScopes({ path, varFiles }: Target, layout: FolderLayout): string[] {
  const { unit } = layout.outline(path);
  const unitFiles = [unit?.file, unit?.generated?.declaredAt.file.path].filter((file) => file !== undefined);
  const inputsFiles = [...unitFiles, ...varFiles.map((file) => joinPath(path, file))].filter(isInputsFile);
  return [...layout.reachedFrom(path), ...inputsFiles];
}

/** Reads the ignore comments in `scope`, which is a module's directory or a file that holds inputs. */
export function readIgnores(scope: string, tool: Tool, { head, base, formerFolder }: Revisions): ComparedIgnore[] {
  const read = (loader: ModuleLoader, path: string): Ignore[] =>
    isInputsFile(path) ? ignoresBeside(loader.sources.read(path)) : ignoresIn(loader.load(path));
  const ignores = read(head(tool), scope);
  if (!base || ignores.length === 0) return ignores.map((ignore) => ({ ignore, added: undefined }));
  const baseIdentities = new Set(read(base(tool), scope).map(({ identity }) => identity));
  const baseScope = isInputsFile(scope)
    ? posix.join(formerFolder(posix.dirname(scope), tool), posix.basename(scope))
    : formerFolder(scope, tool);
  // An old comment does not become new when its block is renamed, or its directory is moved.
  const formatText = ({ rule, address, reason }: Ignore): string => JSON.stringify([rule, address, reason]);
  const [headCopies, baseCopies] = [groupBy(ignores, formatText), groupBy(read(base(tool), baseScope), formatText)];
  const hasMoreCopiesThanBase = (ignore: Ignore): boolean =>
    (headCopies.get(formatText(ignore))?.length ?? 0) > (baseCopies.get(formatText(ignore))?.length ?? 0);
  return ignores.map((ignore) => ({
    ignore,
    added: !baseIdentities.has(ignore.identity) && (!worksFrom(ignore.rule, "loss") || hasMoreCopiesThanBase(ignore)),
  }));
}
