import type { DataHolders } from "./metadata.ts";

// Most charts are stateless and a plan does not include the chart, so a release counts only if its state shows storage.
export const HELM_DATA_HOLDERS: DataHolders = {
  provider: "helm",
  types: [],
  typesWhen: {
    helm_release: [
      // The state has `manifest` only with the provider's `manifest` experiment.
      { "manifest.*.kind": /^(Namespace|PersistentVolumeClaim)$/ },
      { "metadata.values.persistence.enabled": /^true$/, "metadata.values.persistence.existingClaim": false },
      { "metadata.values.*.persistence.enabled": /^true$/, "metadata.values.*.persistence.existingClaim": false },
    ],
  },
};
