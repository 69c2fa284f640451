import type { ListOwner, ListOwners } from "./list-owner.ts";

const ROLE_BINDING: ListOwner = { lists: [{ path: ["subject"], noun: "subject", keyFields: ["kind", "name"] }] };

/** The `aws-auth` config map of EKS, to which node groups and other tools add their own mappings. */
const AWS_AUTH: ListOwner = {
  lists: [
    { path: ["data", "mapRoles"], noun: "role mapping", keyFields: ["rolearn"] },
    { path: ["data", "mapUsers"], noun: "user mapping", keyFields: ["userarn"] },
  ],
};

export const KUBERNETES_LIST_OWNERS: ListOwners = {
  kubernetes_role_binding: ROLE_BINDING,
  kubernetes_role_binding_v1: ROLE_BINDING,
  kubernetes_cluster_role_binding: ROLE_BINDING,
  kubernetes_cluster_role_binding_v1: ROLE_BINDING,
  kubernetes_config_map: AWS_AUTH,
  kubernetes_config_map_v1: AWS_AUTH,
  kubernetes_config_map_v1_data: AWS_AUTH,
};
