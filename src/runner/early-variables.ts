import { environmentArguments, optionValues } from "../engine/arguments.ts";
import { type EngineVersion, isAtLeast } from "../engine/version.ts";
import type { Engine } from "../engine/engine.ts";
import { variableArguments } from "../roots/root-source.ts";
import type { PreparedRoot } from "./prepare.ts";
import type { StartedRoot } from "./start-engine.ts";

/** The `-var` and `-var-file` options of a root's plans, in the order in which the engine reads them. */
function variableOptions({ env, target }: PreparedRoot): string[] {
  const inherited = optionValues(environmentArguments(env, "plan"), "var", "var-file");
  return [...inherited.map(({ name, value }) => `-${name}=${value}`), ...variableArguments(target)];
}

/**
 * Gives variables to the commands that evaluate some before any plan. OpenTofu does so for backends, encryption and
 * module sources. Terraform does for module sources alone, and its `workspace` refuses them.
 */
export async function withEarlyVariables(root: StartedRoot, askVersion: () => Promise<EngineVersion>): Promise<Engine> {
  const { engine } = root;
  const variables = variableOptions(root);
  // Most roots have none, so their `init` does not wait for the version.
  if (variables.length === 0) return engine;
  const version = await askVersion();
  if (version.name === "OpenTofu" && isAtLeast(version, "1.8.0"))
    return engine.with({
      options: { init: variables, get: variables, show: variables, state: variables, workspace: variables },
    });
  if (version.name === "Terraform" && isAtLeast(version, "1.15.0"))
    return engine.with({ options: { init: variables, get: variables, show: variables, state: variables } });
  return engine;
}
