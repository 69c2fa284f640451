// Adds to a root module's report the digests that `verify` compares.
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { SourceDigests } from "../../analysis/source-digests/index.ts";
import { needsDigest, parseAttributePath } from "../../analysis/source-digests/reported-values.ts";
import type { Change } from "../../engine/plan.ts";
import type { Json } from "../../eval/json.ts";
import { orOutOfSteps, OutOfSteps } from "../../eval/scope.ts";
import { type Address, parseAddress } from "../../modules/address.ts";
import type { RootReport } from "../../report/report.ts";
import type { AttributeChange, ResourceChange, ValueChange } from "../../report/resource-change.ts";

type DigestedFields = Required<Pick<RootReport, "resources" | "outputs">> &
  Pick<RootReport, "invocations" | "digestScope" | "stateLocationDigest">;

function addAttributeDigests(
  digests: SourceDigests,
  attributes: readonly AttributeChange[],
  address: Address | undefined,
  planned: Json,
): AttributeChange[] {
  return attributes.map((attribute) => {
    const path = parseAttributePath(attribute.path);
    return { ...attribute, ...(address && path && digests.computeAttributeDigest(address, path, planned)) };
  });
}

function addResourceDigests(digests: SourceDigests, resource: ResourceChange, change: Change): ResourceChange {
  const argumentNames = change.action === "replace" ? digests.listArgumentNames(change.address) : [];
  return {
    ...resource,
    attributes: addAttributeDigests(digests, resource.attributes, change.address, change.after),
    importDigest: change.imports ? digests.computeImportDigest(change.address) : undefined,
    provisionerDigest: digests.computeProvisionerDigest(change),
    argumentNames: argumentNames.length > 0 ? argumentNames : undefined,
  };
}

function computeDigestedFields(root: PlannedRoot, { resources, outputs, invocations }: DigestedFields): DigestedFields {
  const digests = new SourceDigests(root.facts);
  return {
    resources: resources.map((resource) => {
      const change = root.plan.changes.get(resource.address);
      return change ? addResourceDigests(digests, resource, change) : resource;
    }),
    outputs: outputs.map((output) => ({ ...output, ...digests.computeOutputDigest(output.name) })),
    ...(invocations && {
      invocations: invocations.map((invocation) => ({
        ...invocation,
        attributes: addAttributeDigests(digests, invocation.attributes, parseAddress(invocation.address), null),
      })),
    }),
    stateLocationDigest: digests.computeStateLocationDigest(),
    // Last, because it lists the untracked files that the digests above have found.
    digestScope: digests.getScope(),
  };
}

/**
 * Adds the digests to `fields`, which must not be redacted yet. Returns `fields` unchanged if the plan failed or has
 * no changes, if the source is not available, or if evaluation exceeds its limit.
 */
export function addSourceDigests<Fields extends DigestedFields>(root: PlannedRoot, fields: Fields): Fields {
  const changeCount = fields.resources.length + fields.outputs.length + (fields.invocations?.length ?? 0);
  if (changeCount === 0 || root.plan.errored || root.tree.module.files.length === 0) return fields;
  const digested = orOutOfSteps(() => computeDigestedFields(root, fields));
  return digested instanceof OutOfSteps ? fields : { ...fields, ...digested };
}

const omitRedundantDigest = <Item extends ValueChange>(item: Item): Item =>
  needsDigest(item) ? item : { ...item, digest: undefined };

/** Removes each digest that `verify` does not need. Call it after all values that must be hidden have been removed. */
export const omitRedundantDigests = (root: RootReport): RootReport => ({
  ...root,
  resources: root.resources?.map((item) => ({ ...item, attributes: item.attributes.map(omitRedundantDigest) })),
  outputs: root.outputs?.map(omitRedundantDigest),
  invocations: root.invocations?.map((item) => ({ ...item, attributes: item.attributes.map(omitRedundantDigest) })),
});
