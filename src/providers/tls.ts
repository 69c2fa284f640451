import type { Provider } from "./provider.ts";

export const tlsProvider: Provider = {
  name: "tls",
  computingReads: ["tls_public_key"],
  programReads: ["tls_certificate"],
  stateOnlyResources: ["tls_*"],
  uncomputedBlocks: ["tls_*.subject"],
  secretGenerators: { tls_private_key: { rotationArguments: [] } },
};
