import type { DataHolders } from "./metadata.ts";

export const KAFKA_DATA_HOLDERS: DataHolders = {
  provider: "kafka",
  types: ["kafka_topic"],
};
