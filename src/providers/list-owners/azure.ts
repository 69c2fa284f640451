import type { ListOwners } from "./list-owner.ts";

export const AZURE_LIST_OWNERS: ListOwners = {
  azurerm_network_security_group: {
    lists: [{ path: ["security_rule"], noun: "security rule", keyFields: ["name"] }],
    entryTypes: ["azurerm_network_security_rule"],
  },
  azurerm_route_table: {
    lists: [{ path: ["route"], noun: "route", keyFields: ["name"] }],
    entryTypes: ["azurerm_route"],
  },
  azurerm_virtual_network: {
    lists: [{ path: ["subnet"], noun: "subnet", keyFields: ["name"] }],
    entryTypes: ["azurerm_subnet"],
  },
  azurerm_key_vault: {
    lists: [{ path: ["access_policy"], noun: "principal", keyFields: ["object_id", "application_id"] }],
    entryTypes: ["azurerm_key_vault_access_policy"],
  },
  azuread_group: {
    lists: [
      { path: ["members"], noun: "member" },
      { path: ["owners"], noun: "owner" },
    ],
    entryTypes: ["azuread_group_member"],
  },
  azuread_administrative_unit: {
    lists: [{ path: ["members"], noun: "member" }],
    entryTypes: ["azuread_administrative_unit_member"],
  },
  azuread_application: {
    lists: [{ path: ["owners"], noun: "owner" }],
    entryTypes: ["azuread_application_owner"],
  },
  azuread_service_principal: { lists: [{ path: ["owners"], noun: "owner" }] },
};
