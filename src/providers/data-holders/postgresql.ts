import type { DataHolders } from "./metadata.ts";

export const POSTGRESQL_DATA_HOLDERS: DataHolders = {
  provider: "postgresql",
  types: ["postgresql_database", "postgresql_schema"],
  typesWhen: {
    // `DROP EXTENSION … CASCADE` drops the columns of the extension's types.
    postgresql_extension: [{ drop_cascade: true }],
  },
};
