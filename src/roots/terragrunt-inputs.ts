import { isMapping, isSequence, markSecret, object, tuple, UNKNOWN, type Value } from "../eval/value.ts";
import type { Expression } from "../hcl/syntax.ts";
import { attributeOf } from "../hcl/walk.ts";
import { type ConfigFile, fromUnitConfig } from "./terragrunt-config.ts";
import type { TerragruntWorld } from "./terragrunt-functions.ts";

/** The `inputs` of a unit. One that an unknown map may override is unknown. */
export interface UnitInputs {
  readonly values: ReadonlyMap<string, Value>;
  /** False if the unit may have further inputs. */
  readonly isComplete: boolean;
}

const NO_INPUTS: UnitInputs = { values: new Map(), isComplete: true };
const UNKNOWN_INPUTS: UnitInputs = { values: new Map(), isComplete: false };

/** Merges as `merge_strategy = "deep"` does: maps by key, and lists by concatenation. */
function mergeDeeply(parent: Value | undefined, child: Value): Value {
  if (!parent || !(isSequence(child) || isMapping(child))) return child;
  if (parent.kind === "unknown") return UNKNOWN;
  const isSecret = parent.secret === true || child.secret === true;
  if (isSequence(parent) && isSequence(child)) return markSecret(tuple([...parent.items, ...child.items]), isSecret);
  if (!isMapping(parent) || !isMapping(child)) return child;
  const merged = [...child.entries].map(([key, value]) => [key, mergeDeeply(parent.entries.get(key), value)] as const);
  return markSecret(object(new Map([...parent.entries, ...merged])), isSecret);
}

function mergeInputs(parent: UnitInputs, child: UnitInputs, isDeep = false): UnitInputs {
  const values = new Map([...parent.values].map(([name, value]) => [name, child.isComplete ? value : UNKNOWN]));
  for (const [name, value] of child.values) {
    const inherited = parent.values.get(name) ?? (parent.isComplete ? undefined : UNKNOWN);
    values.set(name, isDeep ? mergeDeeply(inherited, value) : value);
  }
  return { values, isComplete: parent.isComplete && child.isComplete };
}

function evaluateInputs(file: ConfigFile, expression: Expression | undefined): UnitInputs {
  if (!expression) return NO_INPUTS;
  const value = file.evaluated(expression);
  if (isMapping(value) && !value.secret) return { values: value.entries, isComplete: !value.rest };
  if (expression.kind !== "call" || expression.name !== "merge") return UNKNOWN_INPUTS;
  // One unknown argument makes the result of `merge` unknown, although it cannot override the arguments after it.
  return expression.args
    .map((argument) => evaluateInputs(file, argument))
    .reduce((parent, child) => mergeInputs(parent, child), NO_INPUTS);
}

/** Evaluates the `inputs` of the unit in `directory`, merged with those of the files that it includes. */
export function evaluateUnitInputs(world: TerragruntWorld, directory: string): UnitInputs {
  const mergeFiles = (files: readonly ConfigFile[]): UnitInputs => {
    const deepIncludes = new Set(files.flatMap((file) => file.listDeepIncludes()));
    return files.reduceRight(
      (child, file) =>
        mergeInputs(evaluateInputs(file, attributeOf(file.body, "inputs")?.value), child, deepIncludes.has(file)),
      NO_INPUTS,
    );
  };
  return fromUnitConfig(world, directory, mergeFiles) ?? UNKNOWN_INPUTS;
}
