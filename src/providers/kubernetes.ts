import { KUBERNETES_READS } from "./kubernetes-reads.ts";
import type { Provider } from "./provider.ts";

export const kubernetesProvider: Provider = KUBERNETES_READS;
