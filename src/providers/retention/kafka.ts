import { defineLimit, type DeletionKind, type PolicyTable, type ResourcePolicies } from "./policy.ts";

/** Kafka's default of seven days. A broker may have another, which no plan shows. */
const DEFAULT_RETENTION_MS = 604_800_000;

/** `configPath` is the attribute that contains the topic's configuration, with Kafka's own keys. */
function defineTopic(configPath: string): ResourcePolicies<DeletionKind> {
  const cleanupPolicy = `${configPath}."cleanup.policy"`;
  const inactiveIf = { [cleanupPolicy]: /^compact$/ };
  const retentionOptions = { unsetValues: [], defaultValue: DEFAULT_RETENTION_MS };
  return {
    policies: [
      { ...defineLimit("retention", `${configPath}."retention.ms"`, retentionOptions), inactiveIf },
      { ...defineLimit("limit", `${configPath}."retention.bytes"`, { unsetValues: [] }), inactiveIf },
      // Compaction deletes all but the last record of each key.
      { kind: "expiry", effect: "deletes", subject: "superseded records", activeIf: { [cleanupPolicy]: /compact/ } },
    ],
  };
}

export const KAFKA_DELETIONS: PolicyTable<DeletionKind> = {
  aws_msk_topic: defineTopic("configs"),
  confluent_kafka_topic: defineTopic("config"),
  google_managed_kafka_topic: defineTopic("configs"),
  kafka_topic: defineTopic("config"),
};
