import type { DataHolders } from "./metadata.ts";

// An app's add-ons are deleted with it.
export const HEROKU_DATA_HOLDERS: DataHolders = {
  provider: "heroku",
  types: ["heroku_app"],
  typesWhen: {
    heroku_addon: [{ plan: /postgres|mysql|maria|jawsdb|cleardb|mongo|redis|kafka|elasticsearch|bucketeer/ }],
  },
};
