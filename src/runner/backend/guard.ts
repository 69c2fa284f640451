import { type EngineVersion, isAtLeast } from "../../engine/version.ts";
import type { EnvironmentVariables } from "../../engine/process.ts";
import { Refusal } from "../../report/refusal.ts";
import { type BackendSettings, textSetting } from "../../roots/backend-settings.ts";
import type { PreparedRoot } from "../prepare.ts";
import type { StartedRoot } from "../start-engine.ts";
import { readOnlyGcs } from "./gcs.ts";

/** What keeps a backend's `init` from writing. */
export interface BackendGuard {
  /** For every command of the engine. */
  readonly env?: EnvironmentVariables;
  /** As `-backend-config` takes them. */
  readonly settings?: readonly string[];
}

const PG_CREATES = ["schema", "table", "index"];

/** The backends on which `init` must not start in the default workspace when another is asked for: it would make its state, or fail. */
const NEED_WORKSPACE_FIRST = new Set<string | undefined>(["gcs", "azurerm", "kubernetes", "remote"]);

/** The one workspace to which a `cloud` block or a `remote` backend is tied, if it is. */
export const tiedWorkspace = (settings: BackendSettings): string | undefined => textSetting(settings, "name");

export const needsWorkspaceFirst = (backend: string | undefined, settings: BackendSettings): boolean =>
  NEED_WORKSPACE_FIRST.has(backend) && tiedWorkspace(settings) === undefined;

/** The workspace that the settings or the environment ask for. */
export const askedWorkspace = ({ target, env, workspace }: PreparedRoot): string | undefined =>
  target.workspace !== undefined || env.TF_WORKSPACE ? workspace : undefined;

/** Only some backends have to wait for the engine's version. */
export async function guardBackend(
  root: StartedRoot,
  settings: BackendSettings,
  version: Promise<EngineVersion>,
): Promise<BackendGuard> {
  switch (root.localSource.tree.module.backend) {
    case "gcs":
      return readOnlyGcs(settings, root.env);
    case "pg": {
      const optional = isAtLeast(await version, "0.14.0") ? PG_CREATES : [];
      return { settings: optional.map((part) => `skip_${part}_creation=true`) };
    }
    case "cloud":
      // `init` creates the workspace that the block names, but refuses one that is missing if this variable names it.
      return { env: { TF_WORKSPACE: askedWorkspace(root) ?? tiedWorkspace(settings) } };
    case "azurerm":
      if (root.workspace === "default" || isAtLeast(await version, "0.15.0")) return {};
      throw new Refusal(
        "Before Terraform 0.15, azurerm locks a named workspace at every command, which a check never does. Use a later engine, or pass a JSON plan as `plan-file`.",
      );
    default:
      return {};
  }
}
