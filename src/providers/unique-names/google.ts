import { buildUniqueNames } from "./unique-name.ts";

/** Only the types whose `id` is not a resource path that ends with the name. */
export const GOOGLE_UNIQUE_NAMES = [
  ...buildUniqueNames({
    google_project: ["project_id"],
    google_storage_bucket: ["name"],
  }),
  ...buildUniqueNames(
    {
      google_dns_record_set: ["name", "managed_zone", "type"],
      google_logging_metric: ["name"],
      google_service_account: ["account_id"],
      google_sql_database_instance: ["name"],
      google_sql_user: ["name", "instance", "host"],
    },
    { commonScope: ["project"] },
  ),
  ...buildUniqueNames(
    {
      google_storage_bucket_object: ["name", "bucket"],
    },
    { isUpsert: true },
  ),
];
