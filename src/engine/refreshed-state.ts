import { strFromU8 } from "fflate";
import { formatAddress, parseAddress } from "../modules/address.ts";
import { entriesOfPlan } from "./plan-archive.ts";
import type { Plan } from "./plan.ts";
import { rewriteAddresses } from "./state-file.ts";

/** A number that would lose digits on its way through JavaScript. */
const LONG_NUMBER = /[:[,]\s*-?[\d.]{16,}/;

/**
 * The state that a plan saw after its refresh, drift included, as the text of a state file. The plan's moves and imports
 * are undone, as another plan has to make them from its own source. Nothing if the saved plan does not give that.
 */
export function refreshedStateOf(planFile: string, plan: Plan): string | undefined {
  const entry = entriesOfPlan(planFile, (name) => name === "tfstate").tfstate;
  if (!entry) return undefined;
  const text = strFromU8(entry);
  const moved = [...plan.changes.values()].filter(({ id, previousId, imports }) => imports || previousId !== id);
  // A provider has converted what moves to another type.
  const changesType = moved.some(({ address, previousId }) => parseAddress(previousId)?.type !== address.type);
  if (changesType || LONG_NUMBER.test(text)) return undefined;

  return rewriteAddresses(text, (address, deposedKey) => {
    const id = formatAddress(address) + (deposedKey === undefined ? "" : ` (deposed ${deposedKey})`);
    const change = plan.changes.get(id);
    // A plan reads data sources again, and one that is stored at a module's new address would keep it from moving there.
    if (address.mode !== "managed" || change?.imports) return undefined;
    return (change && change.previousId !== id ? parseAddress(change.previousId) : undefined) ?? address;
  });
}
