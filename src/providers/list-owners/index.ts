import { AWS_LIST_OWNERS } from "./aws.ts";
import { AZURE_LIST_OWNERS } from "./azure.ts";
import { GITHUB_LIST_OWNERS } from "./github.ts";
import { findGoogleIamOwner, GOOGLE_LIST_OWNERS } from "./google.ts";
import { KUBERNETES_LIST_OWNERS } from "./kubernetes.ts";
import type { ListOwner } from "./list-owner.ts";
import { VAULT_LIST_OWNERS } from "./vault.ts";

export const LIST_OWNERS: ReadonlyMap<string, ListOwner> = new Map(
  Object.entries({
    ...AWS_LIST_OWNERS,
    ...AZURE_LIST_OWNERS,
    ...GITHUB_LIST_OWNERS,
    ...GOOGLE_LIST_OWNERS,
    ...KUBERNETES_LIST_OWNERS,
    ...VAULT_LIST_OWNERS,
  }),
);

/** Returns the lists for which resources of `type` are authoritative, or `undefined` if there are none. */
export const findListOwner = (type: string): ListOwner | undefined => LIST_OWNERS.get(type) ?? findGoogleIamOwner(type);

/** Matches a Google principal that no longer exists. Removing it from a list revokes no access. */
export const DELETED_PRINCIPAL = /^deleted:/;
