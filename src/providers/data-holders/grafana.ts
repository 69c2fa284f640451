import type { DataHolders } from "./metadata.ts";

export const GRAFANA_DATA_HOLDERS: DataHolders = {
  provider: "grafana",
  types: ["grafana_cloud_stack", "grafana_k6_project", "grafana_organization"],
};
