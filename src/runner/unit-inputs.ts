// Terragrunt passes every input as a `TF_VAR_` value, which would count as a secret. This finds those that are not.
import { withCredentialsMarked } from "../analysis/sensitivity/credential-marks.ts";
import { createTrackedPredicate } from "../analysis/sensitivity/sources.ts";
import { toHcl } from "../eval/hcl-text.ts";
import type { SuppliedVariables } from "../eval/inputs.ts";
import { fromJson, toJson } from "../eval/json.ts";
import { isWhollyKnown, type Value } from "../eval/value.ts";
import type { Sources } from "../modules/sources.ts";
import type { TerragruntWorld } from "../roots/terragrunt-functions.ts";
import { evaluateUnitInputs, type UnitInputs } from "../roots/terragrunt-inputs.ts";
import type { PreparedRoot } from "./prepare.ts";
import { formatInput, terragruntWorld } from "./terragrunt.ts";

/** Returns the context in which a unit evaluates from the tracked files of `sources` alone. */
export function createTrackedWorld(root: PreparedRoot, sources: Sources): TerragruntWorld {
  const isTracked = createTrackedPredicate({ repository: root.run.revisions, head: root.localSource });
  const trackedSources: Sources = {
    list: (path) => sources.list(path),
    read: (path) => (isTracked(path) ? sources.read(path) : undefined),
  };
  const world = terragruntWorld(root, trackedSources);
  return { ...world, usesStandIns: false, isEnvironmentUnknown: true, revise: withCredentialsMarked };
}

/**
 * Returns true if `value` is known, and each credential in it still has a credential's name. The marks do not
 * survive `TF_VAR_name`, so one that came from a name elsewhere, such as `local.db_password`, would be lost.
 */
function isSafeInput(name: string, value: Value): boolean {
  const formatMarked = (input: Value): string => toHcl(withCredentialsMarked(input, name));
  return isWhollyKnown(value) && value.kind !== "null" && formatMarked(value) === formatMarked(fromJson(toJson(value)));
}

/** Returns the safe `inputs` as `TF_VAR_` strings, except those that the environment overrides. */
const formatSafeInputs = ({ env }: PreparedRoot, { values }: UnitInputs): Map<string, string> =>
  new Map(
    [...values]
      .filter(([name, value]) => env[`TF_VAR_${name}`] === undefined && isSafeInput(name, value))
      .map(([name, value]) => [name, formatInput(toJson(value))]),
  );

/**
 * Moves the inputs that tracked files determine from `supplied.environment` to `trackedInputs`. An input stays
 * if Terragrunt rendered another value. `joinSourcesToPlan` compares the others with the plan's values too.
 */
export function separateTrackedInputs(root: PreparedRoot, supplied: SuppliedVariables): SuppliedVariables {
  const inputs = evaluateUnitInputs(createTrackedWorld(root, root.localSource.sources), root.target.path);
  const trackedInputs = new Map(
    [...formatSafeInputs(root, inputs)].filter(([name, text]) => (supplied.environment.get(name) ?? text) === text),
  );
  const environment = new Map([...supplied.environment].filter(([name]) => !trackedInputs.has(name)));
  return { ...supplied, environment, trackedInputs };
}

/** Returns `headSupplied` with the inputs that the unit has in the base. */
export function getBaseSuppliedVariables(root: PreparedRoot, headSupplied: SuppliedVariables): SuppliedVariables {
  const { target, run } = root;
  const sources = run.revisions.base?.(target.tool).sources;
  const directory = run.revisions.formerUnit(target.path)?.folder;
  if (!sources || directory === undefined || !headSupplied.trackedInputs) return headSupplied;
  const inputs = evaluateUnitInputs(createTrackedWorld(root, sources), directory);
  const trackedInputs = formatSafeInputs(root, inputs);
  // The base's value of any other input cannot be known. The head's takes its place, and counts as a secret.
  const untrackedInputs = [...headSupplied.trackedInputs].filter(
    ([name]) => !trackedInputs.has(name) && (inputs.values.has(name) || !inputs.isComplete),
  );
  return { ...headSupplied, environment: new Map([...headSupplied.environment, ...untrackedInputs]), trackedInputs };
}
