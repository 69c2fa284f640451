import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";

const manifest = z.object({
  Modules: z.array(
    z.object({ Key: z.string(), Dir: z.string(), Source: z.optional(z.string()), Version: z.optional(z.string()) }),
  ),
});

/** A module that an engine has installed. */
export interface InstalledModule {
  /** Its names from the root, as `a.b`. */
  readonly key: string;
  /** From the root's folder. */
  readonly folder: string;
  readonly source: string;
  readonly version: string | undefined;
}

export const MANIFEST_FILE = ".terraform/modules/modules.json";

/** Throws if the file is there and is no manifest. */
export function readManifest(rootFolder: string): InstalledModule[] {
  const file = join(rootFolder, MANIFEST_FILE);
  const modules = existsSync(file) ? manifest.parse(JSON.parse(readFileSync(file, "utf8").trim())).Modules : [];
  return modules.map(({ Key: key, Dir, Source: source = "", Version: version }) => ({
    key,
    folder: Dir.replaceAll("\\", "/"),
    source,
    version,
  }));
}

/** Where `init` put each module, by its key. */
export const installedModules = (rootFolder: string): Map<string, string> =>
  new Map(readManifest(rootFolder).map(({ key, folder }) => [key, folder]));
