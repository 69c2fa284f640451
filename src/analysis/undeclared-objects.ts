import type { Change } from "../engine/plan.ts";
import { type Address, parseAddress } from "../modules/address.ts";
import { type ModuleNode, nodeAt } from "../modules/tree.ts";
import { AddressBlocks } from "./address-blocks.ts";
import { levelsOf } from "./changes/setting.ts";
import type { PlannedRoot } from "./planned-root.ts";

/** Returns true if `tree` declares `address`, or a module call around it whose source is not available. */
function canDeclare(tree: ModuleNode, address: Address): boolean {
  return levelsOf(address).every(({ module, id }) => nodeAt(tree, module)?.module.declarations.has(id) ?? true);
}

/** Lists the objects that the plan of `root` destroys, and that neither revision declares, moves or removes. */
export function listUndeclaredObjects({ plan, facts }: PlannedRoot): Change[] {
  const destroyed = [...plan.changes.values()].filter(({ action }) => action === "destroy");
  if (destroyed.length === 0) return [];
  const revisions = [facts.head, facts.base].flatMap((source) =>
    source ? { tree: source.tree, blocks: new AddressBlocks(source.tree) } : [],
  );
  const isMentioned = (address: Address): boolean =>
    revisions.some(
      ({ tree, blocks }) =>
        canDeclare(tree, address) ||
        (blocks.naming("removed", "from", address) ?? blocks.naming("moved", "from", address)) !== undefined,
    );
  return destroyed.filter(({ address, previousId }) => !isMentioned(parseAddress(previousId) ?? address));
}
