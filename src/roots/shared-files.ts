import { posix } from "node:path";
import { automaticVarFiles } from "../eval/inputs.ts";
import { followLinks, type SymbolicLinks } from "../git/links.ts";
import { pathIn } from "../git/paths.ts";
import { isModuleFile } from "../modules/files.ts";
import { referencesOf } from "../modules/declaration-references.ts";
import { backendBlockOf, loadModule, type Module } from "../modules/module.ts";
import { referencesInBody } from "../modules/references.ts";
import type { Sources } from "../modules/sources.ts";
import { groupBy } from "../report/group.ts";

/** A folder that only holds files for other folders to link to. */
export interface SharedFolder {
  /** The folders that link to its files. */
  readonly users: readonly string[];
  readonly isWhollyLinked: boolean;
}

interface FileLink {
  readonly from: string;
  readonly file: string;
}

/** The engine keeps these beside a root that it is run in. */
const LEFT_BY_ENGINE = [".terraform.lock.hcl", "terraform.tfstate"];

/** Whether a linked file uses a variable or a local that only the folders that link to it declare. */
function leansOnUsers({ declarations, otherBlocks, errors }: Module, linked: ReadonlySet<string>): boolean {
  const references = [
    ...[...declarations.values()].flatMap(referencesOf),
    ...otherBlocks.flatMap((block) => referencesInBody(block)),
  ];
  const isUndeclared = (id: string): boolean => /^(var|local)\./.test(id) && !declarations.has(id);
  return errors.length === 0 && references.some(({ id, whole }) => linked.has(whole.file.path) && isUndeclared(id));
}

function sharedFolder(sources: Sources, folder: string, links: readonly FileLink[]): SharedFolder | undefined {
  const linked = new Set(links.map(({ file }) => file));
  const users = [...new Set(links.flatMap(({ from, file }) => (isModuleFile(posix.basename(file)) ? from : [])))];
  if (users.length === 0) return undefined;
  const inputs = [...automaticVarFiles(sources, folder), ...LEFT_BY_ENGINE.map((name) => pathIn(folder, name))];
  if (inputs.some((file) => !linked.has(file) && sources.read(file))) return undefined;

  const module = loadModule(sources, folder, "tofu");
  const backend = backendBlockOf(module.otherBlocks);
  if (backend && !linked.has(backend.file.path)) return undefined;

  const isWhollyLinked = module.errors.length === 0 && module.files.every(({ source }) => linked.has(source.path));
  const declarations = [...module.declarations.values()];
  const hasNothingToPlan = declarations.every(({ kind }) => kind === "variable" || kind === "local");
  const lacksInput = declarations.some((each) => each.kind === "variable" && !each.default);
  // One root can be a copy of another by links, so a complete root that a single folder links to stays one.
  const isTemplate = isWhollyLinked && (users.length > 1 || lacksInput);
  const isShared = (hasNothingToPlan && module.errors.length === 0) || isTemplate || leansOnUsers(module, linked);
  return isShared ? { users, isWhollyLinked } : undefined;
}

/** The folders whose files are linked into others, and that show no sign of being planned themselves. */
export function findSharedFolders(sources: Sources, links: SymbolicLinks): Map<string, SharedFolder> {
  const fileLinks = [...links.keys()]
    .map((link): FileLink => ({ from: posix.dirname(link), file: followLinks(links, link).real }))
    .filter(({ from, file }) => from !== posix.dirname(file));
  const shared = new Map<string, SharedFolder>();
  for (const [folder, into] of groupBy(fileLinks, ({ file }) => posix.dirname(file))) {
    const found = sharedFolder(sources, folder, into);
    if (found) shared.set(folder, found);
  }
  return shared;
}
