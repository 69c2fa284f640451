// A plan does not evaluate provisioners, so a lookup in one fails only at apply.
import type { InstanceFailure } from "../../analysis/evaluation-failures.ts";
import { placeIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { mapAttributes, valueAfter, valueBefore } from "../../analysis/values.ts";
import type { Change, Plan } from "../../engine/plan.ts";
import { evaluateBody } from "../../eval/body.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { bind } from "../../eval/scope.ts";
import { isMapping, type Mapping, markSecret, object, UNKNOWN, type Value } from "../../eval/value.ts";
import { usesName } from "../../hcl/queries.ts";
import type { Block, Body, Expression } from "../../hcl/syntax.ts";
import { attributeOf, blocksOf, wordOf } from "../../hcl/walk.ts";
import { formatAddress, formatKey } from "../../modules/address.ts";
import type { Resource } from "../../modules/module.ts";
import type { Located } from "../../modules/tree.ts";
import { DERIVED_ATTRIBUTES } from "../../providers/index.ts";

const runsAtDestroy = (provisioner: Block): boolean => wordOf(attributeOf(provisioner, "when")?.value) === "destroy";

/**
 * `self` reduced to the keys of the maps that the source sets. The rest is unreliable: a plan does not tell a set from
 * a list, or show which values come from a secret, and older providers may apply other values than they planned.
 */
function keysIn(self: Mapping, { type, arguments: body }: Resource): Mapping {
  const maps = new Map<string, Value>();
  for (const [name, value] of self.entries) {
    if (isMapping(value) && attributeOf(body, name)) maps.set(name, markSecret(mapAttributes(value, () => UNKNOWN)));
  }
  const derived = DERIVED_ATTRIBUTES.get(type);
  if (derived?.as === "copy") maps.set(derived.attribute, maps.get(derived.argument) ?? UNKNOWN);
  return { ...object(maps), rest: UNKNOWN };
}

/** A provisioner's own `connection` takes the place of the resource's, argument by argument. */
function inheritedConnection(provisioner: Block, { syntax }: Resource): Body {
  const own = blocksOf(provisioner, "connection");
  const attributes = blocksOf(syntax, "connection")
    .flatMap((connection) => connection.attributes)
    .filter(({ name }) => !own.some((connection) => attributeOf(connection, name)));
  return { attributes, blocks: [] };
}

/** The provisioners that a change runs, each time with what `self` is then. */
function runsOf(change: Change, { provisioners }: Resource, { tainted }: Plan): { blocks: Block[]; self: Mapping }[] {
  const { action, previousId, createsFirst } = change;
  const creates = action === "create" || action === "replace";
  // The engines run no destroy provisioner for an instance that is tainted, or deposed by `create_before_destroy`.
  const destroys =
    (action === "destroy" || (action === "replace" && !createsFirst)) &&
    !tainted.has(change.id) &&
    !tainted.has(previousId);
  return [
    ...(destroys ? [{ blocks: provisioners.filter(runsAtDestroy), self: valueBefore(change) }] : []),
    ...(creates ? [{ blocks: provisioners.filter((each) => !runsAtDestroy(each)), self: valueAfter(change) }] : []),
  ].filter(({ blocks }) => blocks.length > 0);
}

/** Whether a lookup is in a provisioner that runs at destroy, and takes from `self`, which is then the old object. */
export const readsOldObject = ({ provisioners }: Resource, lookup: Expression): boolean =>
  usesName(lookup, "self") &&
  provisioners.some((block) => runsAtDestroy(block) && block.start <= lookup.start && lookup.end <= block.end);

export function failuresInProvisioners(root: PlannedRoot, evaluation: Evaluation, owner: Located): InstanceFailure[] {
  if (owner.declaration.kind !== "resource" || owner.declaration.provisioners.length === 0) return [];
  return root.changesOf(owner).flatMap((change) => {
    const placed = placeIn(evaluation, change.address);
    const isDeposed = change.id !== formatAddress(change.address);
    if (!placed || isDeposed) return [];
    const { module, resource, each } = placed;
    const scope = evaluation.scope(module, each.bindings);
    for (const { blocks, self } of runsOf(change, resource, root.plan)) {
      const withSelf = bind(scope, "self", keysIn(self, resource));
      for (const body of blocks.flatMap((block) => [block, inheritedConnection(block, resource)]))
        evaluateBody(body, withSelf);
    }
    const instance = module.prefix + resource.id + formatKey(each.key);
    return scope.failures.map((failure) => ({ ...failure, module, instance }));
  });
}
