import { posix } from "node:path";
import type { SymbolicLinks } from "../git/links.ts";
import { foldersAbove, isWithin } from "../git/paths.ts";
import { isModuleFile } from "../modules/files.ts";
import { code, type Prose } from "../report/finding.ts";
import { groupBy } from "../report/group.ts";
import { counted, either, names } from "../report/phrases.ts";
import { Changes } from "./affected/changes.ts";
import { type Footprint, isInputOrLockFile } from "./affected/index.ts";
import type { Comparison, ConfiguredRevision } from "./comparison.ts";
import { isInputFile } from "./input-files.ts";
import { isConfigurationFile } from "./layout.ts";
import type { LeftOut } from "./left-out.ts";
import { rootFolders } from "./root-folders.ts";

/** Past this many folders, the others share one notice. */
const MAX_NOTICES = 5;

/** Returns the footprints of all environments of `roots` in `revision`, whichever of them the options select. */
export const listAllFootprints = (revision: ConfiguredRevision, roots: readonly string[]): Footprint[] =>
  roots.flatMap((root) => revision.footprintsOf([...revision.targetsOf(root), ...revision.listedOf(root)]));

const isTerraformFile = (path: string): boolean => isConfigurationFile(path) || isInputOrLockFile(path);

/** The files that none of these plans reads. */
export function filesBeyond(
  footprints: readonly Footprint[],
  files: readonly string[],
  links: SymbolicLinks,
): string[] {
  const moduleFolders = new Set(footprints.flatMap(({ moduleFolders }) => moduleFolders));
  const others = files.filter(
    (file) => !(isModuleFile(posix.basename(file)) && moduleFolders.has(posix.dirname(file))),
  );
  if (others.length === 0) return [];
  // Most roots are ruled out for all the files at once.
  const all = new Changes(others, links);
  const readers = footprints.filter((footprint) => footprint.reads(all));
  if (readers.length === 0) return others;
  return others.filter((file) => {
    const alone = new Changes([file], links);
    return !readers.some((footprint) => footprint.reads(alone));
  });
}

/**
 * The changed Terraform files, var files and lock files that no plan reads.
 *
 * @param planned what this run's plans read, which settles most files at little cost
 */
export function findUnplannedFiles(comparison: Comparison, planned: readonly Footprint[]): string[] {
  const { checkout, configuration, options, head, base, changed } = comparison;
  const { links } = head.layout;
  // A run that names its roots is one of several, and answers only for what lies in its own folders.
  const folders = checkout.named.length > 0 ? checkout.named : [checkout.scope];
  // So is a run that is given its own var files or plan. Another may be given the rest.
  const picksInputs = Boolean(options.varFiles?.length) || options.planFile !== undefined;
  const isOwn = (file: string): boolean =>
    isTerraformFile(file) && folders.some((folder) => isWithin(folder, file)) && !(picksInputs && isInputFile(file));
  const unread = filesBeyond(planned, changed.filter(isOwn), links);
  if (unread.length === 0) return [];

  const { present, former, added } = rootFolders(checkout, configuration, ".");
  const inNoRoot = filesBeyond(listAllFootprints(head, present), unread, links);
  const deleted = inNoRoot.filter((file) => !head.layout.sources.read(file));
  if (deleted.length === 0) return inNoRoot;

  // What goes along with its root, its environment or its module call is reported there.
  const baseRoots = [...former, ...present.filter((root) => !added.includes(root)), ...checkout.named];
  const beyondBase = new Set(filesBeyond(listAllFootprints(base, baseRoots), deleted, links));
  const goesWithRoot = (file: string): boolean =>
    former.includes(foldersAbove(file).find((folder) => base.layout.holdsConfiguration(folder)) ?? "");
  return inNoRoot.filter((file) => !deleted.includes(file) || (beyondBase.has(file) && !goesWithRoot(file)));
}

const baseNames = (files: readonly string[]): Prose => names(files.map((file) => posix.basename(file)));

function wayOut(files: readonly string[], config: string): Prose {
  const toPlan = files.every(isInputFile)
    ? `If a root is planned with ${either(files.length, "it", "them")}, set \`var-file\` or \`backend-config\` in ${code(config)}.`
    : `To have a folder planned as a root, list it under \`roots\` in ${code(config)}.`;
  return `${toPlan} What needs no plan goes under \`exclude\`.`;
}

/** A notice for each folder with changed files that no plan reads. */
export function unplannedNotices(files: readonly string[], config: string): LeftOut[] {
  const byFolder = [...groupBy([...files].sort(), (file) => posix.dirname(file))];
  const shown = byFolder.length > MAX_NOTICES ? byFolder.slice(0, MAX_NOTICES - 1) : byFolder;
  const notices = shown.map(([folder, inFolder]): LeftOut => ({
    file: inFolder[0],
    title: "is changed, and no plan reads it",
    message: `No root that plangate knows of uses ${baseNames(inFolder)} in ${code(folder)}, so that change was not checked. ${wayOut(inFolder, config)}`,
    subject: `unplanned ${folder}`,
  }));
  const others = byFolder.slice(shown.length);
  const otherFiles = others.flatMap(([, inFolder]) => inFolder);
  const [first] = otherFiles;
  if (first === undefined) return notices;
  const summary: LeftOut = {
    file: first,
    title: `and ${counted(otherFiles.length - 1, "more file")} are changed, and no plan reads them`,
    message: `No root that plangate knows of uses the changed files in ${names(others.map(([folder]) => folder))}, so they were not checked. ${wayOut(otherFiles, config)}`,
    subject: "unplanned folders",
  };
  return [...notices, summary];
}
