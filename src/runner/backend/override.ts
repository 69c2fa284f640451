import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Override files are read in the order of their names, and the last backend counts.
const FILE_NAMES = { "empty-state": "zzz_plangate_override.tf", "refreshed-state": "zzzz_plangate_override.tf" };

/** Gives a root's private copy a local backend in the place of its own. Returns the file that does so. */
export function overrideBackend(folder: string, purpose: keyof typeof FILE_NAMES, statePath?: string): string {
  const file = join(folder, FILE_NAMES[purpose]);
  const settings = statePath === undefined ? "" : `    path = "${statePath}"\n`;
  // A file of that name may be a link to one of the user's.
  rmSync(file, { force: true });
  writeFileSync(file, `terraform {\n  backend "local" {\n${settings}  }\n}\n`);
  return file;
}
