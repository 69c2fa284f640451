import { type EntryList, type ListOwner, type ListOwners, OTHER_ARGUMENTS } from "./list-owner.ts";

export const GOOGLE_LIST_OWNERS: ListOwners = {
  google_bigquery_dataset: {
    lists: [
      {
        path: ["access"],
        noun: "access grant",
        keyFields: ["role"],
        memberFields: [
          "user_by_email",
          "group_by_email",
          "domain",
          "special_group",
          "iam_member",
          "view",
          "routine",
          "dataset",
        ],
        aliases: new Map([
          ["roles/bigquery.dataowner", "owner"],
          ["roles/bigquery.dataeditor", "writer"],
          ["roles/bigquery.dataviewer", "reader"],
        ]),
      },
    ],
    entryTypes: ["google_bigquery_dataset_access"],
  },
  google_compute_project_metadata: {
    lists: [{ path: ["metadata"], noun: "metadata key" }],
    target: { typesByArgument: { project: ["google_project"] }, clearsOnDestroy: true },
    entryTypes: ["google_compute_project_metadata_item"],
  },
};

const IAM_TYPE = /^(?<objectType>(?<service>google_[^_]+).*)_iam_(?<kind>binding|policy)$/;

const BINDING_MEMBERS: EntryList = { path: ["members"], noun: "member" };
const POLICY_GRANTS: EntryList = {
  path: ["policy_data", "bindings"],
  noun: "grant",
  keyFields: ["role"],
  memberFields: ["members"],
};

/** Returns the metadata of an `*_iam_binding` or `*_iam_policy` type, or `undefined` for any other `type`. */
export function findGoogleIamOwner(type: string): ListOwner | undefined {
  const { objectType, service, kind } = IAM_TYPE.exec(type)?.groups ?? {};
  if (objectType === undefined || service === undefined) return undefined;
  return {
    lists: [kind === "binding" ? BINDING_MEMBERS : POLICY_GRANTS],
    target: {
      typesByArgument: {
        project: ["google_project"],
        role: ["google_*_iam_custom_role"],
        // A `google_cloud_run_service_iam_binding` can also refer to a `google_cloud_run_v2_service`.
        [OTHER_ARGUMENTS]: [`${service}*`],
      },
      clearsOnDestroy: true,
    },
    entryTypes: [`${objectType}_iam_member`],
  };
}
