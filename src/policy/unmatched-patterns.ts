import { ParseError } from "../hcl/source.ts";
import type { ModuleLoader } from "../modules/module.ts";
import { addressOf, declarationsIn, loadTree, missingCalls } from "../modules/tree.ts";
import { rootName } from "../report/report.ts";
import { revisionsOf } from "../roots/checkout.ts";
import type { Selection } from "../roots/selection.ts";
import type { Target } from "../roots/target.ts";
import type { UnmatchedPattern } from "../rules/loss.ts";
import { moduleFolderOf } from "../runner/prepare.ts";
import { matchesAddress } from "./address-patterns.ts";

/** What the source of a root module says about its addresses, without a plan. */
interface DeclaredAddresses {
  /** Without instance keys. */
  readonly blocks: readonly string[];
  /** The prefixes of the modules whose source is not available, such as `module.vpc.`. Empty text is the root. */
  readonly unknownPrefixes: readonly string[];
}

const UNKNOWN_ADDRESSES: DeclaredAddresses = { blocks: [], unknownPrefixes: [""] };

const INSTANCE_KEY = /\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]/g;

function readDeclaredAddresses(loader: ModuleLoader, directory: string): DeclaredAddresses {
  try {
    const tree = loadTree(loader, directory);
    const resources = declarationsIn(tree).filter(({ declaration }) => declaration.kind === "resource");
    return { blocks: resources.map(addressOf), unknownPrefixes: missingCalls(tree).map((call) => `${call}.`) };
  } catch (error) {
    if (error instanceof ParseError) return UNKNOWN_ADDRESSES;
    throw error;
  }
}

/** Returns true unless `addresses` shows that `pattern` matches nothing. Only a plan has instance keys. */
function canMatch(pattern: string, { blocks, unknownPrefixes }: DeclaredAddresses): boolean {
  const blockPattern = pattern.trim().replace(INSTANCE_KEY, "").replace(/\[.*/, "*");
  const [literalStart = ""] = `${blockPattern}.`.split("*");
  return (
    blocks.some((block) => matchesAddress(blockPattern, block)) ||
    unknownPrefixes.some((prefix) => literalStart.startsWith(prefix) || prefix.startsWith(literalStart))
  );
}

/** Yields the addresses of each root module of the repository for which `plannedAddresses` has none. */
function* readUnplannedRoots(
  { allTargets, checkout, withoutPlan }: Selection,
  plannedAddresses: ReadonlyMap<string, readonly string[]>,
): Generator<DeclaredAddresses> {
  const revisions = revisionsOf(checkout);
  const readRevisions = (tool: Target["tool"], directory: string): DeclaredAddresses[] =>
    [revisions.head(tool), revisions.base?.(tool)].flatMap((loader) =>
      loader ? readDeclaredAddresses(loader, directory) : [],
    );
  for (const target of allTargets()) {
    if (plannedAddresses.has(rootName(target))) continue;
    const directory = moduleFolderOf(target, revisions);
    const isDownloaded = target.terragrunt && revisions.head(target.tool).load(directory).files.length === 0;
    yield* isDownloaded ? [UNKNOWN_ADDRESSES] : readRevisions(target.tool, directory);
  }
  for (const { path } of withoutPlan) yield* readRevisions("tofu", path);
}

/**
 * Finds the entries of `protect` and `expendable` that match no resource of any root module, in the base or the head.
 *
 * @param plannedAddresses by `rootName`, the addresses of each root module that was planned
 */
export function findUnmatchedPatterns(
  selection: Selection,
  plannedAddresses: ReadonlyMap<string, readonly string[]>,
): UnmatchedPattern[] {
  const { head: config, path: file } = selection.configuration;
  const planned = [...plannedAddresses.values()];
  let unmatched = (["protect", "expendable"] as const)
    .flatMap((setting) => (config[setting] ?? []).map((pattern) => ({ setting, pattern })))
    .filter(({ pattern }) => !planned.some((addresses) => addresses.some((id) => matchesAddress(pattern, id))));
  if (unmatched.length === 0) return [];

  for (const addresses of readUnplannedRoots(selection, plannedAddresses)) {
    unmatched = unmatched.filter(({ pattern }) => !canMatch(pattern, addresses));
    if (unmatched.length === 0) return [];
  }
  const source = selection.checkout.head.sources.read(file);
  return unmatched.map((entry) => {
    const line = source?.lineAt(Math.max(0, source.text.indexOf(entry.pattern))) ?? 1;
    return { ...entry, location: { file, line } };
  });
}
