import type { DataHolders } from "./metadata.ts";

export const MYSQL_DATA_HOLDERS: DataHolders = {
  provider: "mysql",
  types: ["mysql_database"],
};
