import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Target } from "../roots/target.ts";
import type { ProviderStore } from "../settings/options.ts";
import { readLockFile } from "./lock-file.ts";
import type { Run } from "./run.ts";

/** Does some work with the providers that an earlier run stored for the same lock files, or stores them afterwards. */
export async function withStoredProviders<Result>(
  store: ProviderStore | undefined,
  targets: readonly Target[],
  { providerCache, revisions, settings }: Run,
  work: () => Promise<Result>,
): Promise<Result> {
  const planned =
    store && !settings.env.TF_PLUGIN_CACHE_DIR ? targets.filter(({ planFile }) => !planFile?.endsWith(".json")) : [];
  const locked = planned.flatMap(({ path }) => readLockFile(join(revisions.top, path, ".terraform.lock.hcl")));
  const names = locked.flatMap(({ release, hashes }) =>
    hashes.filter((hash) => hash.startsWith("h1:")).map((hash) => `${release} ${hash}`),
  );
  const key = createHash("sha256")
    .update([...new Set(names)].sort().join("\n"))
    .digest("hex");
  const isRestored = names.length > 0 && (await store?.restore(key));
  if (store) await providerCache.keepOnly(locked);

  const result = await work();
  if (store && !isRestored && (await providerCache.keepOnly(locked)) > 0) await store.save(key);
  return result;
}
