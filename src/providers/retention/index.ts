import { AWS_DELETIONS } from "./aws.ts";
import { AZURERM_DELETIONS } from "./azurerm.ts";
import { GOOGLE_DELETIONS } from "./google.ts";
import { KAFKA_DELETIONS } from "./kafka.ts";
import type { DeletionKind, PolicyTable } from "./policy.ts";
import { VAULT_DELETIONS } from "./vault.ts";

/** The arguments through which an update can delete data, by resource type. */
export const DELETIONS: PolicyTable<DeletionKind> = {
  ...AWS_DELETIONS,
  ...AZURERM_DELETIONS,
  ...GOOGLE_DELETIONS,
  ...KAFKA_DELETIONS,
  ...VAULT_DELETIONS,
};
