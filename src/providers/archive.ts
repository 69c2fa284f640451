import type { Provider } from "./provider.ts";

export const archiveProvider: Provider = {
  name: "archive",
  constantWith: { archive_file: { source: true, source_content: true } },
  fileReads: { archive_file: ["source_file", "source_dir"] },
  readsOfManyFiles: ["archive_file"],
  fileWritingReads: { archive_file: "output_path" },
  fileWriters: { archive_file: "output_path" },
  uncomputedBlocks: ["archive_file.source"],
};
