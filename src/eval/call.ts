import type { Call } from "../hcl/syntax.ts";
import { evaluate, evaluateAll } from "./expression.ts";
import type { Builtin } from "./functions/builtin.ts";
import { COLLECTIONS } from "./functions/collections.ts";
import { CONVERSIONS } from "./functions/conversions.ts";
import { ENCODING } from "./functions/encoding.ts";
import { FILES } from "./functions/files.ts";
import { FORMAT } from "./functions/format.ts";
import { LOOKUPS } from "./functions/lookups.ts";
import { NETWORKS } from "./functions/networks.ts";
import { NUMBERS } from "./functions/numbers.ts";
import { REGEX } from "./functions/regex.ts";
import { SETS } from "./functions/sets.ts";
import { STRINGS } from "./functions/strings.ts";
import { YAML } from "./functions/yaml.ts";
import { CallFailure, dropFailures, fail, type Failure, observe, refineResult, revised, type Scope } from "./scope.ts";
import { renderTemplateFile } from "./template-file.ts";
import {
  bool,
  BOOL,
  filteredFrom,
  holdsSecret,
  inherit,
  isExactlyKnown,
  isMarked,
  isSequence,
  isWhollyKnown,
  markSecret,
  NULL,
  sizeOf,
  STRING,
  unknownFrom,
  type Value,
} from "./value.ts";

const BUILTINS = new Map(
  [COLLECTIONS, CONVERSIONS, ENCODING, FILES, FORMAT, LOOKUPS, NETWORKS, NUMBERS, REGEX, SETS, STRINGS, YAML].flatMap(
    (group) => Object.entries(group),
  ),
);

const PICKING = new Set([...Object.keys(LOOKUPS), "regex"]);

/** Functions that give a new value in every plan. */
export const VOLATILE: ReadonlySet<string> = new Set(["timestamp", "plantimestamp", "uuid", "bcrypt"]);

/** Their results are traced, as the content of a string decides their size. */
const SIZED_BY_TEXT = new Set(["split", "regex", "regexall", "compact"]);

/** These give a list that is no longer than their argument. */
const ADDS_NO_ITEM = new Set(["compact", "distinct", "sort", "reverse", "tolist", "toset"]);

/** These never walk the items of an argument, so its whole size is no matter. */
const SHALLOW = new Set(["lookup", "element", "length", "keys", "values", "merge", "concat", "flatten"]);

const nameOf = ({ name }: Call): string => (name.startsWith("core::") ? name.slice("core::".length) : name);

/** Whether a call picks from a collection or a text, as an index does. */
export const isLookupCall = (node: Call): boolean => PICKING.has(nameOf(node));

/** Whether the content of a string decides the size of what a call gives. */
export const isSizedByText = (node: Call): boolean => SIZED_BY_TEXT.has(nameOf(node));

export function call(node: Call, scope: Scope): Value {
  const name = nameOf(node);
  if (name === "try") return firstThatWorks(node, scope);
  if (name === "can") return works(node, scope);

  const before = scope.failures.length;
  const args = evaluateAll(node.args, scope);
  if (scope.failures.length > before) return unknownFrom(args);
  const last = node.expandsLast ? args.pop() : undefined;
  if (last?.kind === "unknown" || (last?.kind === "set" && !isWhollyKnown(last))) return unknownFrom([...args, last]);
  if (last && !isSequence(last)) return fail(scope, node);
  const all = last ? args.concat(last.items.map((item) => inherit(item, last))) : args;

  const builtin = scope.environment.ownFunction?.(name) ?? BUILTINS.get(name);
  if (all[0] && PICKING.has(name) && !SIZED_BY_TEXT.has(name)) observe(scope, node, all[0]);
  if (builtin) {
    const applied = apply(builtin, all, node, scope);
    const result = scope.failures.length === before ? refineResult(scope, applied, node, name, all) : applied;
    if (result.kind === "unknown" && ADDS_NO_ITEM.has(name) && scope.failures.length === before)
      return revised(scope, filteredFrom(all[0], result));
    return SIZED_BY_TEXT.has(name) ? observe(scope, node, result) : revised(scope, result);
  }
  if (name === "templatefile") return renderTemplateFile(node, all, scope);
  const unknown = unknownFrom(all);
  if (!VOLATILE.has(name))
    return scope.environment.standIn?.(name, all) ?? refineResult(scope, unknown, node, name, all);
  return { ...unknown, type: STRING, origins: [...unknown.origins, { kind: "function", name, range: node }] };
}

/** Returns the result of the built-in function `name`, or `undefined` if it does not exist or rejects `args`. */
export function tryBuiltin(name: string, args: readonly Value[], node: Call, scope: Scope): Value | undefined {
  const builtin = BUILTINS.get(name);
  const before = scope.failures.length;
  const result = builtin && apply(builtin, args, node, scope);
  return dropFailures(scope, before) ? undefined : result;
}

function apply({ needs, returns, run }: Builtin, args: readonly Value[], node: Call, scope: Scope): Value {
  const readsContent = needs === "content";
  const canRun = readsContent
    ? args.every(isExactlyKnown)
    : needs === "nothing" || args.every(({ kind }) => kind !== "unknown");
  if (!canRun) return unknownFrom(args, returns);
  const { environment } = scope;
  const spend = (steps: number): void => {
    environment.budget.spend(steps, node);
  };
  if (!SHALLOW.has(node.name))
    for (const each of args) spend(sizeOf(environment.budget.admit(each, node)) >> (readsContent ? 0 : 8));
  try {
    const result = run(args, { spend, readFile: (path) => environment.readFile(path) });
    if (!result) return environment.standIn?.(node.name, args) ?? unknownFrom(args, returns);
    return markSecret(result, readsContent ? args.some(holdsSecret) : args.some(isMarked));
  } catch (error) {
    if (error instanceof CallFailure) return fail(scope, node, error.lookup);
    throw error;
  }
}

/** `try`. An unknown in the result may yet fail at apply, so the engines leave all of it unknown. */
function firstThatWorks(node: Call, scope: Scope): Value {
  const before = scope.failures.length;
  let last: Failure | undefined;
  for (const argument of node.args) {
    const value = evaluate(argument, scope);
    if (scope.failures.length === before) {
      observe(scope, node, NULL);
      return isWhollyKnown(value) ? value : refineResult(scope, unknownFrom([value]), node, "try", [value]);
    }
    last = scope.failures[before];
    dropFailures(scope, before);
  }
  return fail(scope, node, last?.lookup && { tried: last.node, ...last.lookup });
}

/** `can`. */
function works(node: Call, scope: Scope): Value {
  const before = scope.failures.length;
  const values = evaluateAll(node.args, scope);
  if (dropFailures(scope, before)) return bool(false);
  return values.every(isWhollyKnown) ? markSecret(bool(true), values.some(holdsSecret)) : unknownFrom(values, BOOL);
}
