import type { AttributePath, Change } from "../../engine/plan.ts";
import { DELETIONS } from "../../providers/retention/index.ts";
import type { DeletionKind } from "../../providers/retention/policy.ts";
import { code } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { differingAttributes } from "../differences.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { listExternalContentArguments } from "./holds-data.ts";
import { addressInBase } from "./index.ts";
import { findWeakenedPolicies, type WeakenedPolicy } from "./retention/index.ts";

export interface DataDeletion {
  /** The path in the change's values, as specific as possible. */
  readonly attributePath: AttributePath;
  /** A clause that follows the resource's address and quotes no value: "gets a shorter `retention_in_days`". */
  readonly description: string;
}

/** Each is followed by the attribute's name. */
const DESCRIPTION_PREFIXES: Readonly<Record<DeletionKind, string>> = {
  retention: "gets a shorter",
  limit: "gets a lower",
  expiry: "gets a new or stricter expiry in",
  exemption: "exempts less data from",
  column: "loses a column of",
  "column family": "loses an entry of",
  statement: "gets a statement that deletes data in",
};

function describeDeletion({ kind, attributeName, isUnknown }: WeakenedPolicy<DeletionKind>): string {
  const name = code(attributeName);
  return isUnknown
    ? `gets a value in ${name} that is unknown until apply and may delete data`
    : `${DESCRIPTION_PREFIXES[kind]} ${name}`;
}

/** Lists the content that was set outside Terraform, and that `change` overwrites because it is no longer ignored. */
function listOverwrittenContent(root: PlannedRoot, change: Change): DataDeletion[] {
  const baseBlock = root.blockOf(addressInBase(root, change), root.facts.base?.tree);
  return listExternalContentArguments(baseBlock?.declaration)
    .filter((name) => differingAttributes(change).includes(name))
    .map((name) => ({
      attributePath: [name],
      description: `overwrites the ${code(name)} that was set outside Terraform`,
    }));
}

/** Lists the ways in which `change` deletes data from an object that exists before and after the plan. */
export function findDataDeletions(root: PlannedRoot, change: Change): DataDeletion[] {
  const { action, address } = change;
  const metadata = Object.hasOwn(DELETIONS, address.type) ? DELETIONS[address.type] : undefined;
  // A resource that is the object itself starts empty when it is created or replaced.
  const configuresExisting = action === "update" || (metadata?.target && (action === "create" || action === "replace"));
  if (!metadata || !configuresExisting) return action === "update" ? listOverwrittenContent(root, change) : [];
  const deletions = findWeakenedPolicies(root, change, metadata, DELETIONS).map((weakened) => ({
    attributePath: weakened.attributePath,
    description: describeDeletion(weakened),
  }));
  return [...groupBy(deletions, (deletion) => JSON.stringify(deletion)).values()].map(([first]) => first);
}
