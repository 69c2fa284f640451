import { AZURERM_READS } from "./azurerm-reads.ts";
import type { Provider } from "./provider.ts";

export const azurermProvider: Provider = {
  ...AZURERM_READS,
  uncomputedBlocks: ["azurerm_*.identity"],
};
