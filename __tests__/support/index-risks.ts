import { ModuleLoader } from "../../src/modules/module.ts";
import { scanTarget } from "../../src/pipeline/scan/scan-target.ts";
import { memorySources } from "./memory.ts";

type Files = string | Record<string, string>;

export const loaderOf = (files: Files) =>
  new ModuleLoader(memorySources(typeof files === "string" ? { "main.tf": files } : files), "terraform");

/** Scans a root held in memory. A string is its main.tf. */
export function scanFiles(head: Files, { base = undefined as Files | undefined, env = {} } = {}) {
  const target = {
    path: ".",
    tool: "terraform",
    terragrunt: false,
    varFiles: [],
    variables: {},
    backendConfig: [],
    env: {},
  } as const;
  const revisions = {
    top: process.cwd(),
    isTracked: () => true,
    formerFolder: (folder: string) => folder,
    formerUnit: () => undefined,
    head: () => loaderOf(head),
    base: base === undefined ? undefined : () => loaderOf(base),
  };
  return scanTarget(target, { revisions, env });
}

export const variable = (name: string, type: string, value?: string, rest = "") =>
  `variable "${name}" {\n  type = ${type}\n${value === undefined ? "" : `  default = ${value}\n`}${rest}}\n`;

export const validation = (condition: string) => `validation {\ncondition = ${condition}\nerror_message = "No."\n}\n`;

export const output = (value: string, name = "result") => `output "${name}" {\n  value = ${value}\n}\n`;
