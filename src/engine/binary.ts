import { dirname } from "node:path";
import which from "which";
import { SHORT_CIRCUITS_FROM, type Tool } from "../modules/files.ts";
import { EngineError, type EnvironmentVariables } from "./process.ts";
import { type EngineVersion, isAtLeast } from "./version.ts";

const WAY_OUT = {
  terraform:
    "Install it (in a workflow, add a hashicorp/setup-terraform step before plangate), or set `tool` to `tofu`.",
  tofu: "Install it (in a workflow, add an opentofu/setup-opentofu step before plangate), or set `tool` to `terraform`.",
  terragrunt: "This root is a Terragrunt unit, so install Terragrunt before plangate runs.",
};

/**
 * The program behind a name on PATH. The setup actions put a wrapper there, which would copy plans and
 * states into the step's outputs; the real program stands beside it as `NAME-bin`.
 */
export function findProgram(name: Tool | "terragrunt", env: EnvironmentVariables): string {
  const found = which.sync(name, { path: env.PATH ?? env.Path, nothrow: true });
  if (found === null) throw new EngineError(`\`${name}\` is not on PATH. ${WAY_OUT[name]}`);
  return which.sync(`${name}-bin`, { path: dirname(found), nothrow: true }) ?? found;
}

export function parseVersion(output: string): EngineVersion {
  const [, name, version] = /^(Terraform|OpenTofu) v(\d+\.\d+\.\d+[\w.+-]*)/m.exec(output) ?? [];
  if (!version)
    throw new EngineError(
      "The engine's `version` command names neither Terraform nor OpenTofu. Check the program on PATH.",
    );
  const found: EngineVersion = { name: name === "OpenTofu" ? name : "Terraform", version };
  if (isAtLeast(found, "0.12.0")) return found;
  throw new EngineError(
    `Terraform ${version} is too old: it cannot show a plan as JSON. Use Terraform 0.12 or later, or OpenTofu.`,
  );
}

/** Whether `false && x[0]` hides the failure of its right side. */
export const shortCircuits = (engine: EngineVersion): boolean =>
  isAtLeast(engine, `1.${SHORT_CIRCUITS_FROM[engine.name === "OpenTofu" ? "tofu" : "terraform"]}.0`);
