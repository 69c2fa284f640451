import type { PlannedRoot } from "../analysis/planned-root.ts";
import { listSensitiveKeys } from "../analysis/sensitivity/instance-keys.ts";
import { asSecrets, joinSecrets, type Secrets } from "./secrets.ts";

/** Returns `secrets` with the sensitive instance keys of `root` added, so that they are removed from addresses. */
export function withSecretKeys(secrets: Secrets, root: PlannedRoot): Secrets {
  const keys = listSensitiveKeys(root).filter((key) => !secrets.harmless.has(key));
  return joinSecrets(asSecrets(keys, "(hidden key)"), secrets);
}
