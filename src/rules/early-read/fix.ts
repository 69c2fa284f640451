import { sameJson } from "../../analysis/agreement.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { queryOf } from "../../analysis/reads/arguments-and-results.ts";
import { addDependency } from "../../analysis/reads/fixes/depends-on.ts";
import { isIdentity } from "../../analysis/reads/query-matching.ts";
import { replaceText, toEdits } from "../../edits/text-changes.ts";
import { memberOf } from "../../eval/json.ts";
import { formatKey, modulePrefix, resourceId } from "../../modules/address.ts";
import { collectUpstreamAddresses } from "../../modules/dependency-graph.ts";
import { addressOf } from "../../modules/tree.ts";
import { code, type Fix } from "../../report/finding.ts";
import type { EarlyRead } from "./index.ts";

/**
 * The reference that gives each instance of a read its object, such as `aws_iam_role.app[each.key]` or
 * `aws_iam_role.app[0]`. Undefined if no single reference fits all the instances.
 */
function referenceIn([first, ...rest]: readonly [EarlyRead, ...EarlyRead[]]): string | undefined {
  const all = [first, ...rest];
  const id = resourceId(first.object.address);
  const isInSameModule = ({ read, object }: EarlyRead): boolean =>
    modulePrefix(read.address.module) === modulePrefix(object.address.module) && resourceId(object.address) === id;
  if (!all.every(isInSameModule)) return undefined;
  const { key } = first.read.address;
  if (key === undefined)
    return all.every(({ object }) => object.address.key === first.object.address.key)
      ? id + formatKey(first.object.address.key)
      : undefined;
  return all.every(({ read, object }) => read.address.key === object.address.key)
    ? `${id}[${typeof key === "number" ? "count.index" : "each.key"}]`
    : undefined;
}

/** Makes the read depend on the resource: by a reference in place of the repeated name, or else by `depends_on`. */
export function fixEarlyRead(root: PlannedRoot, group: readonly [EarlyRead, ...EarlyRead[]]): Fix {
  const [{ block, read, object, isOld }] = group;
  const resource = root.blockOf(object.address);
  if (!resource || isOld) {
    return {
      description: `Look up what ${code(object.id)} is once this plan is applied, best by a reference to the resource, or drop the read.`,
    };
  }
  const resourceUsesRead = collectUpstreamAddresses(resource).has(addressOf(block));
  if (resourceUsesRead)
    return {
      description: `${code(object.id)} is itself made from this read, so no reference can order the two. Keep the value in one place.`,
    };
  const reference = block.node.downloaded ? undefined : referenceIn(group);
  if (reference === undefined) {
    return {
      description: `Pass the attributes of ${code(object.id)} to where they are used, or pass one that is unknown until apply, such as its \`id\`, for the read to wait on.`,
    };
  }
  const { arguments: written } = block.declaration;
  const repeated = written.attributes.find(
    ({ name }) =>
      isIdentity(queryOf(root, read), name) &&
      sameJson(queryOf(root, read).arguments[name], memberOf(object.values, name) ?? null),
  );
  const dependsOnText = `depends_on = [${resource.declaration.id}]`;
  const change = repeated
    ? replaceText(repeated.value, `${reference}.${repeated.name}`)
    : addDependency(block.declaration, resource.declaration.id);
  const edits = toEdits([change]);
  const description = repeated
    ? `Refer to ${code(`${reference}.${repeated.name}`)} in place of the repeated value, so that the read waits for it.`
    : `Add ${code(dependsOnText)}, so that the read waits for it.`;
  return { description, ...(edits && { edits }) };
}
