// A scan runs no `init`, so what an earlier one installed may be out of date, or may be a pull request's own files.
import { existsSync, realpathSync } from "node:fs";
import { join, posix, sep } from "node:path";
import satisfies from "semver/functions/satisfies.js";
import { type InstalledModule, MANIFEST_FILE, readManifest } from "../engine/modules-manifest.ts";
import { attributeOf, literalString } from "../hcl/walk.ts";
import { type Module, type ModuleCall, ModuleLoader } from "../modules/module.ts";
import { callsOf, type InstalledModules, isLocalSource, MAX_MODULE_DEPTH } from "../modules/tree.ts";
import { engineSources } from "./downloads.ts";

/** The engines record a source in their own spelling, with a registry's host or a getter's prefix. */
const plainSource = (source: string): string =>
  source
    .toLowerCase()
    .replace(/^(\w+::)?(\w+:\/\/)?(git@)?(registry\.(terraform\.io|opentofu\.org)\/)?/, "")
    .replace(/\.git(?=$|\/\/|\?)/, "")
    .replace(":", "/");

/** Whether a version meets one of Terraform's constraints, in which `~> 1.2` allows any later 1.x. */
function meets(version: string, constraint: string): boolean {
  const [, operator = "=", wanted = ""] = /^(~>|[<>!]?=|[<>])?\s*v?(.*)$/.exec(constraint.trim()) ?? [];
  const parts = wanted.split(".");
  const full = [...parts, "0", "0"].slice(0, Math.max(3, parts.length)).join(".");
  if (operator === "!=") return !satisfies(version, full);
  if (operator !== "~>") return satisfies(version, operator + full, { includePrerelease: true });
  return satisfies(version, parts.length > 2 ? `~${full}` : `>=${full} <${Number(parts[0]) + 1}`);
}

function isAsCalled({ source, version }: InstalledModule, call: ModuleCall): boolean {
  const constraints = literalString(attributeOf(call.syntax, "version")?.value)?.split(",") ?? [];
  const hasSource = call.source === undefined || plainSource(call.source) === plainSource(source);
  return hasSource && constraints.every((constraint) => version !== undefined && meets(version, constraint));
}

/** With a manifest that cannot be read, no module counts as installed, and the scan says so. */
function manifestIn(engineFolder: string): InstalledModule[] {
  try {
    return readManifest(engineFolder);
  } catch {
    return [];
  }
}

/**
 * The installed modules that a root still calls, with that source and in that version. One that does not parse, or that
 * lies outside `.terraform/modules`, is left out.
 */
export function currentModules(engineFolder: string, root: Module, own: ModuleLoader): InstalledModules | undefined {
  const byKey = new Map(manifestIn(engineFolder).map((module) => [module.key, module]));
  if (byKey.size === 0) return undefined;
  const loader = new ModuleLoader(engineSources(engineFolder, root.folder), own.tool);
  const home = join(realpathSync(engineFolder), posix.dirname(MANIFEST_FILE)) + sep;
  const isAtHome = ({ folder }: InstalledModule): boolean =>
    existsSync(join(engineFolder, folder)) && realpathSync(join(engineFolder, folder)).startsWith(home);

  const folders = new Map<string, string>();
  // A module that is called many times is installed as many times, and one copy is read for all.
  const copies = new Map<string, string>();
  const visit = (caller: Module, keys: readonly string[], from: ModuleLoader): void => {
    for (const call of keys.length < MAX_MODULE_DEPTH ? callsOf(caller) : []) {
      const path = [...keys, call.name];
      const installed = byKey.get(path.join("."));
      if (!installed) continue;
      if (call.source !== undefined && isLocalSource(call.source)) {
        visit(from.load(posix.join(caller.folder, call.source, ".")), path, from);
      } else if (isAsCalled(installed, call) && isAtHome(installed)) {
        const release = `${installed.source} ${installed.version ?? ""}`;
        const module = loader.load(copies.get(release) ?? posix.join(root.folder, installed.folder));
        if (module.errors.length > 0 || module.files.length === 0) continue;
        copies.set(release, module.folder);
        folders.set(installed.key, module.folder);
        visit(module, path, loader);
      }
    }
  };
  visit(root, [], own);
  return { folders, loader };
}
