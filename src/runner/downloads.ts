import { posix } from "node:path";
import { installedModules } from "../engine/modules-manifest.ts";
import { SourceFile } from "../hcl/source.ts";
import type { Tool } from "../modules/files.ts";
import { ModuleLoader } from "../modules/module.ts";
import { folderSources, type Sources } from "../modules/sources.ts";
import type { InstalledModules } from "../modules/tree.ts";

/** The folder in which the engine runs, seen as the repository's `folder`. */
export function engineSources(engineFolder: string, folder: string): Sources {
  const inside = folderSources(engineFolder);
  const relative = (path: string): string => posix.relative(`/${folder}`, `/${path}`) || ".";
  return {
    list: (path) => inside.list(relative(path)),
    read(path) {
      const file = inside.read(relative(path));
      return file && new SourceFile(path, file.text);
    },
  };
}

export const downloadedModules = (engineFolder: string, folder: string, tool: Tool): InstalledModules => ({
  folders: new Map([...installedModules(engineFolder)].map(([key, path]) => [key, posix.join(folder, path)])),
  loader: new ModuleLoader(engineSources(engineFolder, folder), tool),
});
