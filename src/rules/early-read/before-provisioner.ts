import { posix } from "node:path";
import { covers } from "../../analysis/error-location.ts";
import { instancesIn, placeIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { knownArguments, queryOf, withEffects } from "../../analysis/reads/arguments-and-results.ts";
import { overlaps, pathsReadBy } from "../../analysis/reads/query-matching.ts";
import { usesIn } from "../../analysis/reads/uses.ts";
import { isLanguageError } from "../../engine/faults.ts";
import { type Change, isDeferredIn } from "../../engine/plan.ts";
import { evaluateBody } from "../../eval/body.ts";
import type { Value } from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import type { Block } from "../../hcl/syntax.ts";
import { attributeOf, wordOf } from "../../hcl/walk.ts";
import { collectUpstreamAddresses } from "../../modules/dependency-graph.ts";
import type { Resource } from "../../modules/module.ts";
import { addressOf, type Located } from "../../modules/tree.ts";
import { FILE_READS } from "../../providers/index.ts";
import type { EarlyRead } from "./index.ts";
import { pathsWrittenBy, type WrittenPath } from "./written-paths.ts";

/** A `local-exec` provisioner that this plan runs. */
interface PendingProvisioner {
  readonly change: Change;
  readonly syntax: Block;
  readonly paths: readonly WrittenPath[];
}

const runsOnCreation = (block: Block): boolean =>
  block.labels[0] === "local-exec" && wordOf(attributeOf(block, "when")?.value) !== "destroy";

function provisionersOf(root: PlannedRoot, change: Change): PendingProvisioner[] {
  const isCreated = change.action === "create" || change.action === "replace";
  const blocks = isCreated ? root.blockOf(change.address)?.declaration.provisioners.filter(runsOnCreation) : undefined;
  const placed = blocks?.length ? placeIn(root.planned, change.address) : undefined;
  if (!blocks || !placed) return [];
  return blocks.flatMap((syntax) => {
    const { command, working_dir: folder } = knownArguments(
      evaluateBody(syntax, root.planned.scope(placed.module, placed.each.bindings)),
    );
    const workingFolder = attributeOf(syntax, "working_dir") ? folder : ".";
    if (typeof command !== "string" || typeof workingFolder !== "string") return [];
    return [{ change, syntax, paths: pathsWrittenBy(command, workingFolder) }];
  });
}

const isAtOrUnder = (inner: string, outer: string): boolean =>
  posix.isAbsolute(inner) === posix.isAbsolute(outer) &&
  !posix.relative(`/${outer}`, `/${inner}`).startsWith("..") &&
  overlaps(inner, outer) === true;

/** A build is taken to write a folder in which it runs, and one below that is named like its output. */
function writes({ path, isSomewhereBelow }: WrittenPath, read: string): boolean {
  if (isAtOrUnder(path, read)) return true;
  return isSomewhereBelow && isAtOrUnder(read, path) && /(^|\/)(dist|build|out|node_modules|vendor)(\/|$)/.test(read);
}

/** The reads of a file or a folder that happen during the plan, although a provisioner writes there during apply. */
export function readsBeforeProvisioners(root: PlannedRoot, blocks: readonly Located<Resource>[]): EarlyRead[] {
  const ofFiles = blocks.filter(({ declaration }) => FILE_READS.has(declaration.type));
  const provisioners =
    ofFiles.length > 0 ? [...root.plan.changes.values()].flatMap((change) => provisionersOf(root, change)) : [];
  if (provisioners.length === 0) return [];
  const early = ofFiles.flatMap((block) =>
    instancesIn(root.planned, block).flatMap((read) => {
      if (isDeferredIn(root.plan, read.id)) return [];
      const paths = pathsReadBy(queryOf(root, read));
      // A provisioner that takes a value from the read is meant to run after it.
      const usesRead = ({ address }: Change): boolean => {
        const resource = root.blockOf(address);
        return resource !== undefined && collectUpstreamAddresses(resource).has(addressOf(block));
      };
      const writer = provisioners.find(
        (each) => each.paths.some((written) => paths.some((path) => writes(written, path))) && !usesRead(each.change),
      );
      return writer ? [{ block, read, writer }] : [];
    }),
  );
  if (early.length === 0) return [];
  const wholeResult = (read: ResourceInstance): Value | undefined => {
    const [found, result] = [early.find((each) => each.read.id === read.id), root.plan.reads.get(read.id)];
    return (
      found &&
      result &&
      withEffects(read, result, [{ change: found.writer.change, parts: [{ path: [], certain: true }] }])
    );
  };
  const uses = usesIn(root, root.supposing(wholeResult));
  return early.flatMap(({ block, read, writer: { change, syntax } }) => {
    const hasFailed = root.facts.errors.some(
      (error) => covers(block.declaration.syntax, error) && !isLanguageError(error),
    );
    const stale = root.plan.reads.has(read.id) ? (uses.get(read.id) ?? []) : [];
    const object = { address: change.address, id: change.id, values: {} };
    return hasFailed || stale.length > 0
      ? [{ block, read, object, isOld: false, provisioner: syntax, uses: stale }]
      : [];
  });
}
