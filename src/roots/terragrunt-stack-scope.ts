// Evaluates what decides which units a stack generates: `expansion`, `enabled`, `path` and `source`.
import { posix } from "node:path";
import { evaluate } from "../eval/expression.ts";
import { readNamedFile } from "../eval/named-file.ts";
import { bind, Budget, orOutOfSteps, OutOfSteps, type Scope } from "../eval/scope.ts";
import { isMapping, isWhollyKnown, number, object, string, UNKNOWN, type Value } from "../eval/value.ts";
import type { Attribute, Block, Body } from "../hcl/syntax.ts";
import { attributeOf, blocksOf } from "../hcl/walk.ts";
import type { Sources } from "../modules/sources.ts";
import { TOP } from "./affected/path-pattern.ts";
import { readBody, VALUES_FILE } from "./terragrunt-files.ts";
import { pathInWorld, terragruntFunctions, textOfValue, type TerragruntWorld } from "./terragrunt-functions.ts";

const MAX_EVALUATION_STEPS = 2_000_000;
const MAX_EXPANSION_COUNT = 10_000;

/** `resolvePattern` resolves a path that starts with this against the repository root. */
export const REPOSITORY_ROOT = `/${TOP}`;

/** Evaluates the argument `name` of `body`. Returns `undefined` if it is not set, and an unknown if evaluation fails. */
export function evaluateArgument(body: Body, name: string, scope: Scope): Value | undefined {
  const expression = attributeOf(body, name)?.value;
  const value = expression && orOutOfSteps(() => evaluate(expression, { ...scope, failures: [] }));
  return value instanceof OutOfSteps ? UNKNOWN : value;
}

const listLocals = (body: Body): Attribute[] => blocksOf(body, "locals").flatMap(({ attributes }) => attributes);

/**
 * Creates the scope of the stack file `body`, which Terragrunt reads in `directory`.
 *
 * @param values what the parent stack passes; without it, the directory's values file is read
 */
export function createStackScope(sources: Sources, body: Body, directory: string, values?: Value): Scope {
  const world: TerragruntWorld = { sources, top: REPOSITORY_ROOT, env: {}, usesStandIns: false };
  const budget = new Budget(MAX_EVALUATION_STEPS);
  const cache = new Map<string, Value>();
  const getOrCompute = (key: string, compute: () => Value): Value => {
    if (!cache.has(key)) {
      // A value that depends on itself is unknown.
      cache.set(key, UNKNOWN);
      cache.set(key, compute());
    }
    return cache.get(key) ?? UNKNOWN;
  };

  const readConfig = (path: string): Value =>
    getOrCompute(path, () => {
      const config = readBody(sources, path);
      const scope = createFileScope(path, config, posix.dirname(path), UNKNOWN);
      const locals = listLocals(config).map(({ name }) => [name, scope.environment.resolve(`local.${name}`)] as const);
      const inputs = evaluateArgument(config, "inputs", scope) ?? UNKNOWN;
      return object(new Map(Object.entries({ locals: object(new Map(locals)), inputs })));
    });

  const createFileScope = (fileKey: string, config: Body, current: string, fileValues: Value): Scope => {
    const locals: Body = { attributes: listLocals(config), blocks: [] };
    const findFunction = terragruntFunctions(world, { unit: directory, current, parent: () => current }, readConfig);
    const scope: Scope = {
      bindings: { name: "values", value: fileValues, outer: undefined },
      failures: [],
      environment: {
        budget,
        shortCircuits: true,
        // The job that lists the root modules may have other environment variables than the job that plans them.
        ownFunction: (name) => (name === "get_env" ? undefined : findFunction(name)),
        resolve(id) {
          const [kind, name = ""] = id.split(".");
          if (kind !== "local") return UNKNOWN;
          return getOrCompute(`${fileKey}\0${name}`, () => evaluateArgument(locals, name, scope) ?? UNKNOWN);
        },
        readFile(name) {
          const path = pathInWorld(world, current, name);
          return path === undefined ? undefined : readNamedFile(sources, ".", path);
        },
      },
    };
    return scope;
  };

  const readValuesFile = (): Value => {
    const file = readBody(sources, posix.join(directory, VALUES_FILE));
    const scope = createFileScope(VALUES_FILE, file, directory, UNKNOWN);
    return object(new Map(file.attributes.map(({ name }) => [name, evaluateArgument(file, name, scope) ?? UNKNOWN])));
  };
  // A `values` block can supply defaults, which are not evaluated here.
  const passedValues = values ?? readValuesFile();
  const declaredNames = blocksOf(body, "values").flatMap(({ blocks }) => blocks.flatMap(({ labels }) => labels));
  const stackValues = isMapping(passedValues)
    ? object(new Map([...declaredNames.map((name) => [name, UNKNOWN] as const), ...passedValues.entries]))
    : passedValues;
  return createFileScope("", body, directory, stackValues);
}

function listForEachEntries(collection: Value): (readonly [key: string, value: Value])[] | undefined {
  if (isMapping(collection)) return [...collection.entries];
  if (collection.kind !== "set" || !isWhollyKnown(collection)) return undefined;
  return collection.items.map((item) => [textOfValue(item) ?? "", item]);
}

/** Returns a scope for each instance of the `unit` or `stack` `block`, or `undefined` if its `expansion` is unknown. */
export function expandBlock(block: Block, scope: Scope): Scope[] | undefined {
  const [expansion] = blocksOf(block, "expansion");
  if (!expansion) return [scope];
  const collection = evaluateArgument(expansion, "for_each", scope);
  if (collection) {
    return listForEachEntries(collection)?.map(([key, value]) =>
      bind(scope, "each", object(new Map(Object.entries({ key: string(key), value })))),
    );
  }
  const count = Number(textOfValue(evaluateArgument(expansion, "count", scope)));
  if (!Number.isInteger(count) || count < 0 || count > MAX_EXPANSION_COUNT) return undefined;
  return Array.from({ length: count }, (_, index) => bind(scope, "count", object(new Map([["index", number(index)]]))));
}
