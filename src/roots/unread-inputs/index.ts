import { isDeepStrictEqual } from "node:util";
import { environmentArguments, optionValues } from "../../engine/arguments.ts";
import { automaticVarFiles } from "../../eval/inputs.ts";
import { groupBy } from "../../report/group.ts";
import type { RootReport } from "../../report/report.ts";
import type { Options } from "../../settings/options.ts";
import type { Footprint } from "../affected/index.ts";
import type { Comparison } from "../comparison.ts";
import { isBackendAssignment, isInputFile } from "../input-files.ts";
import { rootFolders } from "../root-folders.ts";
import { filesBeyond, listAllFootprints } from "../unplanned-files.ts";
import { canBeInputFile, isBackendFile, parseAssignments } from "./input-file.ts";
import { createOwnerFinder, type OwnedInputFile } from "./owners.ts";

/** The changed var files and backend files of one root module that no plan reads. */
export interface UnreadInputs {
  readonly paths: readonly string[];
  readonly report: RootReport;
}

const listOptionValues = ({ env }: Options, command: "init" | "plan", name: string): string[] =>
  optionValues(environmentArguments(env, command), name).map(({ value }) => value);

/** Such a run checks one environment, and another run may be given the files of the others. */
const isGivenInputs = (options: Options): boolean =>
  options.planFile !== undefined ||
  [...(options.varFiles ?? []), ...listOptionValues(options, "plan", "var-file")].length > 0;

const isGivenBackendFile = (options: Options): boolean =>
  ![...(options.backendConfig ?? []), ...listOptionValues(options, "init", "backend-config")].every(
    isBackendAssignment,
  );

/** Returns false if `path` is deleted or is no input file, or if only its comments, its layout or the order of its assignments changed. */
function hasChangedInputs({ head, base }: Comparison, path: string): boolean {
  const headFile = head.layout.sources.read(path);
  if (!headFile) return false;
  const headAssignments = parseAssignments(headFile);
  // Most `.hcl` and `.conf` files belong to other programs.
  if (!isInputFile(path) && !isBackendFile(path, [...(headAssignments?.keys() ?? [])])) return false;
  const baseFile = base.layout.sources.read(path);
  return !headAssignments || !isDeepStrictEqual(headAssignments, baseFile ? parseAssignments(baseFile) : new Map());
}

const groupByOwner = (files: readonly OwnedInputFile[]): Map<string, OwnedInputFile[]> =>
  groupBy(
    files.flatMap((file) => file.owners.map((owner) => ({ ...file, owner }))),
    ({ owner }) => owner,
  );

/**
 * Finds the root modules that have a changed var file or backend file that no plan reads.
 *
 * @param checkedRoots the root modules that this run is responsible for, whether affected or not
 * @param plannedFootprints what this run's plans read
 */
export async function findUnreadInputs(
  comparison: Comparison,
  checkedRoots: readonly string[],
  plannedFootprints: readonly Footprint[],
): Promise<UnreadInputs[]> {
  const { checkout, configuration, options, head, changed } = comparison;
  const { layout } = head;
  if (isGivenInputs(options)) return [];
  const candidatePaths = filesBeyond(plannedFootprints, changed.filter(canBeInputFile), layout.links).filter((path) =>
    hasChangedInputs(comparison, path),
  );
  if (candidatePaths.length === 0) return [];

  // Owners are sought among all root modules, so that every shard finds the same ones.
  const allRoots = [...new Set([...checkedRoots, ...rootFolders(checkout, configuration, ".").present])];
  const findOwners = createOwnerFinder(comparison, allRoots);
  const unreadFiles = filesBeyond(listAllFootprints(head, allRoots), candidatePaths, layout.links)
    .flatMap((path) => findOwners(path) ?? [])
    .filter(({ setting }) => setting === "var-file" || !isGivenBackendFile(options));
  const unreadByRoot = [...groupByOwner(unreadFiles)].filter(([root]) => checkedRoots.includes(root));
  if (unreadByRoot.length === 0) return [];

  // The YAML library takes a while to load.
  const { reportUnreadInputs } = await import("./suggested-config.ts");
  const filesByRoot = groupByOwner(
    layout.workTreeFiles
      .filter((path) => canBeInputFile(path) && !configuration.isExcluded(path))
      .sort()
      .flatMap((path) => findOwners(path) ?? []),
  );
  return unreadByRoot.map(([root, changedFiles]) => {
    const paths = changedFiles.map(({ path }) => path);
    const loadedPaths = new Set(automaticVarFiles(layout.sources, root).map((path) => layout.real(path)));
    // A link and its target are one file.
    const filesByRealPath = groupBy([...(filesByRoot.get(root) ?? []), ...changedFiles], ({ path }) =>
      layout.real(path),
    );
    const files = [...filesByRealPath].flatMap(([realPath, [file]]) => (loadedPaths.has(realPath) ? [] : file));
    return { paths, report: reportUnreadInputs(comparison, root, paths, files) };
  });
}
