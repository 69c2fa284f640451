import { posix } from "node:path";
import { fingerprint } from "../eval/equality.ts";
import { isWhollyKnown, string } from "../eval/value.ts";
import { isAbsolute, joinPath } from "../git/paths.ts";
import { maskComments } from "../hcl/layout.ts";
import { backendBlockOf, type Module } from "../modules/module.ts";
import { type BackendSetting, type BackendSettings, textSetting } from "./backend-settings.ts";

/** The settings that tell one state from another, by name. `backend` is the backend's type. */
export type StateLocation = BackendSettings;

/** Those of the built-in backends. Credentials, locks and encryption play no part. */
const LOCATING = new Set(
  `backend workspace path workspace_dir address bucket key prefix workspace_key_prefix endpoint endpoints
   storage_account_name container_name hostname organization name tags project conn_str schema_name table_name
   secret_suffix namespace datacenter`.split(/\s+/),
);

/** A local state lies relative to the root, and so moves with the root's folder. */
function localStateFile(settings: BackendSettings, folder: string, workspace: string): BackendSetting {
  const given = settings.get(workspace === "default" ? "path" : "workspace_dir");
  if (given?.value.kind === "unknown") return given;
  const file =
    workspace === "default"
      ? (textSetting(settings, "path") ?? "terraform.tfstate")
      : posix.join(textSetting(settings, "workspace_dir") ?? "terraform.tfstate.d", workspace, "terraform.tfstate");
  return { value: string(isAbsolute(file) ? file : joinPath(folder, file)), at: given?.at };
}

/** @param folder where the path of a local state starts */
export function stateLocationOf(
  module: Module,
  settings: BackendSettings,
  workspace = "default",
  folder = module.folder,
): StateLocation {
  // `cloud` is the newer way to write `backend "remote"`.
  const type = module.backend === "cloud" ? "remote" : (module.backend ?? "local");
  const backend = settings.get("backend") ?? { value: string(type), at: backendBlockOf(module.otherBlocks) };
  const location = new Map([
    ["backend", backend],
    ["workspace", { value: string(workspace) }],
  ]);
  const isLocal = backend.value.kind === "string" && backend.value.value === "local";
  if (isLocal) return location.set("path", localStateFile(settings, folder, workspace));
  return new Map([...location, ...[...settings].filter(([name]) => LOCATING.has(name))]);
}

/** By its value where that is known, so that moving it into a local changes nothing; else as it is written. */
function comparable(setting: BackendSetting | undefined): string | undefined {
  if (!setting) return undefined;
  const { value, at } = setting;
  if ("value" in value) return String(value.value);
  return isWhollyKnown(value) ? fingerprint(value) : at && maskComments(at).replace(/\s/g, "");
}

/** The name of a setting in which two locations differ, if they do. */
export const differingSetting = (one: StateLocation, other: StateLocation): string | undefined =>
  [...one.keys(), ...other.keys()].find((name) => comparable(one.get(name)) !== comparable(other.get(name)));
