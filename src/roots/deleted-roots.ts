import { posix } from "node:path";
import { ParseError } from "../hcl/source.ts";
import { ModuleLoader } from "../modules/module.ts";
import { addressOf, declarationsIn, loadTree, missingCalls } from "../modules/tree.ts";
import type { Place } from "../report/finding.ts";
import { rootName } from "../report/report.ts";
import { type Revision, revisionsOf } from "./checkout.ts";
import type { Selection } from "./selection.ts";

/** A root module or environment that the pull request deletes, and whose state no other root module takes over. */
export interface DeletedRoot {
  /** See `rootName`. */
  readonly name: string;
  /** The start of its first file in the base. */
  readonly location: Place;
  /** The resources and the downloaded modules that the base declares. Empty if they cannot be listed. */
  readonly addresses: readonly string[];
}

/** Returns `undefined` if the source in `directory` cannot be read. */
function listManagedAddresses({ sources }: Revision, directory: string): string[] | undefined {
  try {
    const tree = loadTree(new ModuleLoader(sources, "tofu"), directory);
    const managed = declarationsIn(tree).filter(
      ({ declaration }) => declaration.kind === "resource" && declaration.mode === "managed",
    );
    return [...managed.map(addressOf), ...missingCalls(tree)];
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

/** Lists the deleted root modules of `selection` that may leave resources unmanaged. */
export function listDeletedRoots({ withoutPlan, targets, checkout }: Selection): DeletedRoot[] {
  const { base } = checkout;
  const deleted = withoutPlan.filter(({ status, movedTo }) => status === "deleted" && movedTo === undefined);
  if (!base || deleted.length === 0) return [];
  // If a renamed directory leaves its state behind, `empty-state` reports that at the new one.
  const { formerFolder, formerUnit } = revisionsOf(checkout);
  const renamedPaths = new Set(
    targets.flatMap(({ path, tool, terragrunt }) => {
      const basePath = terragrunt ? formerUnit(path)?.folder : formerFolder(path, tool);
      return basePath === path ? [] : basePath;
    }),
  );
  return deleted.flatMap((root) => {
    if (renamedPaths.has(root.path)) return [];
    const { files, unit } = base.layout.outline(root.path);
    const addresses = unit ? undefined : listManagedAddresses(base, root.path);
    if (addresses?.length === 0) return [];
    const file = unit?.generated?.declaredAt.file.path ?? unit?.file ?? posix.join(root.path, files[0] ?? "");
    return { name: rootName(root), location: { file, line: 1 }, addresses: addresses ?? [] };
  });
}
