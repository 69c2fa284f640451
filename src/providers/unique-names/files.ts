import { buildUniqueNames } from "./unique-name.ts";

/** The types whose destruction deletes what they wrote. That of an `archive_file` does not. */
export const FILE_PATHS = buildUniqueNames(
  { local_file: ["filename"], local_sensitive_file: ["filename"], template_dir: ["destination_dir"] },
  { isUpsert: true },
);
