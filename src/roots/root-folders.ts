import { isWithin } from "../git/paths.ts";
import { code, type Prose } from "../report/finding.ts";
import { Refusal } from "../report/refusal.ts";
import { isGlob, normalPath, pathMatcher } from "../settings/folder-patterns.ts";
import type { Config } from "../settings/schema.ts";
import { suggest } from "../settings/suggestion.ts";
import type { Checkout } from "./checkout.ts";
import type { Configuration } from "./configuration.ts";
import { EXAMPLE_FOLDER } from "./example-folders.ts";
import type { FolderLayout } from "./layout.ts";

export interface RootFolders {
  readonly present: readonly string[];
  /** Roots of the base that are gone, or have become modules. */
  readonly former: readonly string[];
  /** Those of the present ones that the base does not have as roots. */
  readonly added: readonly string[];
  /** Those of the present ones that count only until the change is merged. */
  readonly unlisted: readonly string[];
}

interface Census {
  readonly roots: ReadonlySet<string>;
  readonly listed: ReadonlySet<string>;
  readonly used: ReadonlySet<string>;
}

function takeCensus(
  layout: FolderLayout,
  config: Config,
  counts: (folder: string) => boolean,
  discover: boolean,
): Census {
  const folders = layout.folders();
  const used = layout.usedBy(folders);
  const unused = folders.filter((folder) => counts(folder) && !used.has(folder));
  const listed = (config.roots ?? []).flatMap(({ path }) =>
    layout.holdsConfiguration(normalPath(path)) ? [normalPath(path)].filter(counts) : unused.filter(pathMatcher(path)),
  );
  const withState = unused.filter((folder) => layout.keepsState(folder));
  // A directory with a state file was applied, although it has no backend block.
  const hasLocalState = (folder: string): boolean =>
    !EXAMPLE_FOLDER.test(folder) && layout.sources.list(folder).some(({ name }) => name === "terraform.tfstate");
  const discovered =
    withState.length > 0 ? unused.filter((folder) => layout.keepsState(folder) || hasLocalState(folder)) : unused;
  return { roots: new Set([...listed, ...(discover ? discovered : [])]), listed: new Set(listed), used };
}

/** A mistyped path would leave its root unchecked. An entry that the base has too is left over from a deleted root. */
export function checkListedRoots({ head, base }: Checkout, configuration: Configuration): void {
  const older = new Set(base ? configuration.gate.roots?.map(({ path }) => path) : []);
  const missing = configuration.head.roots?.find(
    ({ path }) => !isGlob(path) && !older.has(path) && !head.layout.holdsConfiguration(normalPath(path)),
  );
  if (!missing) return;
  const wayOut: Prose = suggest(missing.path, head.layout.folders()) || "Paths start at the repository's top.";
  throw new Refusal(
    `${code(configuration.path)} lists the root ${code(missing.path)}, which has no Terraform files. ${wayOut}`,
  );
}

/** The root modules under a folder. A change cannot take one out of the list without the report saying so. */
export function rootFolders({ head, base }: Checkout, configuration: Configuration, scope: string): RootFolders {
  const counts = (folder: string): boolean => isWithin(scope, folder) && !configuration.isExcluded(folder);
  const discover = configuration.gate.discover ?? true;
  const now = takeCensus(head.layout, configuration.head, counts, discover);
  if (!base) return { present: [...now.roots].sort(), former: [], added: [], unlisted: [] };

  const before = takeCensus(base.layout, configuration.gate, counts, discover);
  const isOrphan = (folder: string): boolean =>
    before.used.has(folder) && !now.listed.has(folder) && !head.layout.keepsState(folder);
  const staysRoot = (folder: string): boolean =>
    head.layout.holdsConfiguration(folder) &&
    !head.layout.sharedFolders().get(folder)?.isWhollyLinked &&
    (!now.used.has(folder) || before.used.has(folder) || head.layout.outline(folder).hasBackend);
  const present = new Set([
    ...[...now.roots].filter((folder) => !isOrphan(folder)),
    ...[...before.roots].filter(staysRoot),
  ]);
  const discoverLater = configuration.head.discover ?? true;
  const later = discoverLater === discover ? now : takeCensus(head.layout, configuration.head, counts, discoverLater);
  const sorted = [...present].sort();
  return {
    present: sorted,
    former: [...before.roots].filter((folder) => !present.has(folder)).sort(),
    added: sorted.filter((folder) => !before.roots.has(folder)),
    unlisted: sorted.filter((folder) => !later.roots.has(folder)),
  };
}

/** The modules under a folder whose inputs come from outside: roots, and modules that are published for others. */
export function entryFolders({ head }: Checkout, { isExcluded, head: config }: Configuration, scope: string): string[] {
  const modules = head.layout.folders().filter((folder) => head.layout.outline(folder).files.length > 0);
  const counted = modules.filter((folder) => isWithin(scope, folder) && !isExcluded(folder));
  const isExample = (folder: string): boolean =>
    EXAMPLE_FOLDER.test(scope === "." ? folder : folder.slice(scope.length));
  const used = head.layout.usedBy(counted.filter((folder) => !isExample(folder)));
  const usedByExamples = head.layout.usedBy(counted.filter(isExample));
  const listed = new Set(config.roots?.map(({ path }) => normalPath(path)));
  return counted.filter(
    (folder) => listed.has(folder) || !(used.has(folder) || (isExample(folder) && usedByExamples.has(folder))),
  );
}
