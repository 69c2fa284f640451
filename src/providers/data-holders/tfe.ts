import type { DataHolders } from "./metadata.ts";

// A workspace or a stack holds its states.
export const TFE_DATA_HOLDERS: DataHolders = {
  provider: "tfe",
  types: ["tfe_organization", "tfe_stack", "tfe_workspace"],
  typesWhen: {
    // The versions of any other module are published again from its repository.
    tfe_registry_module: [{ registry_name: /^private$/, vcs_repo: false }],
    tfe_registry_provider: [{ registry_name: /^private$/ }],
  },
};
