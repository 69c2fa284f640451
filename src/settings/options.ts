import type { Inputs } from "./inputs.ts";

/** A folder that outlasts a run. Neither function throws, and nothing that it holds is trusted. */
export interface ProviderStore {
  /** It is the same in every run. */
  readonly folder: string;
  /** Fills the folder with what was saved under a key. False if nothing was. */
  readonly restore: (key: string) => Promise<boolean>;
  readonly save: (key: string) => Promise<void>;
}

/** What the CLI and the Action ask of the pipeline. What is left out comes from the config file, or has a default. */
export interface Options extends Inputs {
  /** Absolute. Roots are sought under it. */
  readonly cwd: string;
  /** Root modules to check whether or not they are affected, from `cwd`. If empty, they are found. */
  readonly directories: readonly string[];
  /** The environment for git and the engines. The caller has taken its GitHub token out. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** More values that must never be shown. */
  readonly secrets?: readonly string[];
  /** What `values` is if neither an input nor the config file sets it. By default `show`. */
  readonly defaultValues?: Inputs["values"];
  /** In a merge queue with entries ahead: the commit of the target branch on which the first of them is built. */
  readonly queueBase?: string;
  readonly providerStore?: ProviderStore;
  /** Takes plain text. */
  readonly progress: (line: string) => void;
}
