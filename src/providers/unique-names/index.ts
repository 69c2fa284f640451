import { providerNameOf } from "../type-patterns.ts";
import { AWS_UNIQUE_NAMES } from "./aws.ts";
import { AZURERM_UNIQUE_NAMES } from "./azurerm.ts";
import { FILE_PATHS } from "./files.ts";
import { GOOGLE_UNIQUE_NAMES } from "./google.ts";
import { KUBERNETES_OBJECT_NAME, KUBERNETES_PATCH_TYPES, KUBERNETES_UNIQUE_NAMES } from "./kubernetes.ts";
import { findNameInResourcePath } from "./resource-paths.ts";
import type { UniqueName } from "./unique-name.ts";

export const UNIQUE_NAMES: ReadonlyMap<string, UniqueName> = new Map([
  ...AWS_UNIQUE_NAMES,
  ...AZURERM_UNIQUE_NAMES,
  ...GOOGLE_UNIQUE_NAMES,
  ...KUBERNETES_UNIQUE_NAMES,
  ...FILE_PATHS,
]);

/** The providers for which a type without a `UniqueName` is assumed to allow duplicate names. */
export const PROVIDERS_WITH_UNIQUE_NAMES: ReadonlySet<string> = new Set(["aws", "azurerm", "google", "kubernetes"]);

/** Returns the unique name of an existing object of `type` with these `attributes`, or `undefined` if none is known. */
export function findUniqueName(type: string, attributes: Readonly<Record<string, unknown>>): UniqueName | undefined {
  const listed = UNIQUE_NAMES.get(type);
  if (listed) return listed;
  const provider = providerNameOf(type);
  if (provider === "kubernetes") return KUBERNETES_PATCH_TYPES.has(type) ? undefined : KUBERNETES_OBJECT_NAME;
  return provider === "google" || provider === "azurerm" ? findNameInResourcePath(type, attributes) : undefined;
}
