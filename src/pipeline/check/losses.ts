import { AddressBlocks, endsOf } from "../../analysis/address-blocks.ts";
import { findDataDeletions } from "../../analysis/changes/data-deletion.ts";
import { findDataEvidence, isObjectRetained } from "../../analysis/changes/holds-data.ts";
import { addressInBase } from "../../analysis/changes/index.ts";
import { findSupersededSecrets, isUnrequestedSecretRegeneration } from "../../analysis/changes/regenerated-secrets.ts";
import { isOnlyCopyPath } from "../../analysis/copy-paths.ts";
import type { TracedChange } from "../../analysis/origins/index.ts";
import { foremost, type TracedOrigin } from "../../analysis/origins/traced.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { withoutIndexes } from "../../analysis/reads/altered-parts.ts";
import { type AttributePath, pathsOverlap } from "../../engine/plan.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { blockAddress } from "../../modules/address.ts";
import { groupBy } from "../../report/group.ts";
import { losesObject } from "../../report/resource-change.ts";
import type { Loss } from "../../rules/loss.ts";
import type { AnalyzedChange } from "../../rules/rule.ts";

/** A change with the origin of each of its attributes. */
export interface ChangeWithOrigins extends AnalyzedChange {
  readonly traced: TracedChange;
}

type CommonFields = Pick<Loss, "resource" | "type" | "block" | "declaredAt" | "isDeclared">;

const copyOrigin = ({ origin, file, line, cause }: TracedOrigin): TracedOrigin => ({ origin, file, line, cause });

/** Returns the origin of the attribute at `path`, or the resource's origin if the attribute has none. */
function findAttributeOrigin(traced: TracedChange, path: AttributePath): TracedOrigin {
  // A provider may reorder nested blocks, so indexes are not compared.
  const overlapping = [...traced.parts].filter(([{ steps }]) =>
    pathsOverlap(withoutIndexes(steps), withoutIndexes(path)),
  );
  return copyOrigin(foremost(overlapping.map(([, origin]) => origin)) ?? traced);
}

const getCommonFields = (root: PlannedRoot, { change, resource, declaredAt }: AnalyzedChange): CommonFields => ({
  resource,
  type: change.address.type,
  block: blockAddress(change.address),
  declaredAt,
  isDeclared: root.blockOf(change.address) !== undefined,
});

/** Returns one loss for each edit that makes `item` delete data from an object that stays. */
function listUpdateLosses(root: PlannedRoot, item: ChangeWithOrigins): Loss[] {
  const { action } = item.change;
  if (action !== "create" && action !== "update" && action !== "replace") return [];
  const found = root.withOwnSteps((intact) => findDataDeletions(intact, item.change));
  // A loss that could not be ruled out must not pass, so the root module becomes an error.
  if (found instanceof OutOfSteps) throw found;
  const deletions = found.map((deletion) => ({
    deletion,
    origin: findAttributeOrigin(item.traced, deletion.attributePath),
  }));
  const byOrigin = groupBy(deletions, ({ origin }) => [origin.origin, origin.file, origin.line].join("\0"));
  return [...byOrigin.values()].map((group) => ({
    ...getCommonFields(root, item),
    kind: "update",
    origin: group[0].origin,
    evidence: "metadata",
    deletions: group.map(({ deletion }) => deletion),
  }));
}

function getObjectLossKind({ change, resource }: AnalyzedChange): Loss["kind"] {
  if (change.isDeposed) return "deposed";
  if (resource.action === "destroy") return "destroy";
  return isObjectRetained(change) ? "abandon" : "replace";
}

/** Returns the `from` address of the user's `removed` block that covers `item`, or `undefined` if there is none. */
function findRemovedAddress(blocks: AddressBlocks, { change }: AnalyzedChange): string | undefined {
  const found = blocks.naming("removed", "from", change.address);
  // The author of a downloaded module cannot acknowledge the loss of the user's data.
  if (!found || found.node.downloaded) return undefined;
  const { from } = endsOf(found.block);
  return from && found.node.prefix + serializeSyntax(from);
}

/**
 * Lists each object that `changes` destroy, replace or abandon, whether or not its type holds data, and each update
 * that deletes data.
 */
export function listLosses(root: PlannedRoot, changes: readonly ChangeWithOrigins[]): Loss[] {
  let addressBlocks: AddressBlocks | undefined;
  const supersededSecrets = findSupersededSecrets(root);
  const listObjectLoss = (item: ChangeWithOrigins): Loss[] => {
    const { change, resource, traced } = item;
    if (!losesObject(resource) || root.withOwnSteps((intact) => isOnlyCopyPath(intact, change)) === true) return [];
    const baseBlock = root.blockOf(addressInBase(root, change), root.facts.base?.tree);
    const isSecret =
      supersededSecrets.has(change) || isUnrequestedSecretRegeneration(change, root.plan.tainted.has(change.id));
    const isDestroyed = resource.action === "destroy";
    return [
      {
        ...getCommonFields(root, item),
        kind: isSecret ? "regenerate" : getObjectLossKind(item),
        origin: copyOrigin(traced),
        evidence: isSecret ? "metadata" : findDataEvidence(change, baseBlock?.declaration),
        deletions: [],
        removedAddress: isDestroyed
          ? findRemovedAddress((addressBlocks ??= new AddressBlocks(root.tree)), item)
          : undefined,
      },
    ];
  };
  return changes.flatMap((item) => {
    const objectLoss = listObjectLoss(item);
    // An object that is lost with all its data cannot lose more through its retention.
    const losesAllData = objectLoss.some(({ evidence }) => evidence !== undefined);
    return losesAllData ? objectLoss : [...objectLoss, ...listUpdateLosses(root, item)];
  });
}
