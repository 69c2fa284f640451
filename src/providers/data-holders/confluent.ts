import type { DataHolders } from "./metadata.ts";

export const CONFLUENT_DATA_HOLDERS: DataHolders = {
  provider: "confluent",
  types: [
    "confluent_environment",
    "confluent_flink_materialized_table",
    "confluent_kafka_cluster",
    "confluent_kafka_topic",
    "confluent_schema_registry_dek",
    "confluent_schema_registry_kek",
    "confluent_tableflow_topic",
  ],
  typesWhen: { confluent_kafka_mirror_topic: [{ status: /^(PROMOTED|FAILED_OVER|STOPPED)$/ }] },
};
