import type { Tool } from "../modules/files.ts";
import type { ModuleLoader } from "../modules/module.ts";
import type { FormerUnit } from "./former-unit.ts";

/** One root module under one environment: the unit that is planned. */
export interface Target {
  /** From the repository's top, with forward slashes. */
  readonly path: string;
  readonly environment?: string;
  readonly tool: Tool;
  /** The folder is a Terragrunt unit, not a module. */
  readonly terragrunt: boolean;
  readonly workspace?: string;
  /** From the root module's folder, as on the engine's command line. */
  readonly varFiles: readonly string[];
  /** Values by name, as `-var` takes them. */
  readonly variables: Readonly<Record<string, string>>;
  /** Each is a file or a `key=value`, as `-backend-config` takes them. */
  readonly backendConfig: readonly string[];
  /** Added to the engine's environment. */
  readonly env: Readonly<Record<string, string>>;
  /** The absolute path of a binary or JSON plan that an earlier step made. */
  readonly planFile?: string;
  /** The base's config gives the root module other environments, but not this one. */
  readonly isNewEnvironment?: boolean;
  /** What the base's config gives this root and environment, if the base has the root and this plan is given others. */
  readonly formerStateSettings?: { readonly backendConfig: readonly string[]; readonly workspace?: string };
}

/** The head and the base of a pull request. */
export interface Revisions {
  /** The absolute path of the repository's top. */
  readonly top: string;
  /**
   * Returns true if reviewers can see the content of `file`: see `listReviewedFiles`. Symbolic links in the path and
   * their target must all be tracked. Outside a repository, only the module files below `top` count.
   */
  readonly isTracked: (file: string) => boolean;
  /** The files that the pull request adds, edits or deletes. */
  readonly changed: readonly string[];
  /** It edits the config file or a workflow, either of which may give a root other inputs. */
  readonly changesSettings: boolean;
  /** The work tree. */
  readonly head: (tool: Tool) => ModuleLoader;
  /** The commit that the work tree is compared with, if there is one. */
  readonly base: ((tool: Tool) => ModuleLoader) | undefined;
  /** Where the base has the module of a folder: the same folder, unless the pull request moved it. */
  readonly formerFolder: (folder: string, tool: Tool) => string;
  /** The same for a Terragrunt unit. Nothing for one that is new. */
  readonly formerUnit: (folder: string) => FormerUnit | undefined;
}
