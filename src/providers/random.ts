import type { Provider } from "./provider.ts";

export const randomProvider: Provider = {
  name: "random",
  stateOnlyResources: ["random_*"],
  replacingArguments: ["random_*.*"],
  generatedSecrets: [
    "random_string.id",
    "random_string.result",
    "random_uuid*.id",
    "random_uuid*.result",
    "random_id.id",
    "random_id.b64*",
    "random_id.hex",
    "random_id.dec",
  ],
  derivedAttributes: { random_shuffle: { attribute: "result", argument: "input", as: "shuffle" } },
  secretGenerators: {
    random_bytes: { rotationArguments: ["keepers"] },
    random_password: { rotationArguments: ["keepers"] },
    random_id: { rotationArguments: ["keepers"], requiresSecretName: true },
    random_string: { rotationArguments: ["keepers"], requiresSecretName: true },
    random_uuid: { rotationArguments: ["keepers"], requiresSecretName: true },
  },
};
