import type { DataHolders } from "./metadata.ts";

// A realm holds its users.
export const KEYCLOAK_DATA_HOLDERS: DataHolders = {
  provider: "keycloak",
  types: ["keycloak_realm"],
};
