import type { DataHolders } from "./metadata.ts";

export const AZUREAD_DATA_HOLDERS: DataHolders = {
  provider: "azuread",
  types: [],
  typesWhen: {
    // A Microsoft 365 group has a mailbox and files.
    azuread_group: [{ types: /^Unified$/ }],
  },
};
