import { parseTemplate } from "../hcl/parse.ts";
import { ParseError, type SourceFile } from "../hcl/source.ts";
import type { Call, Expression } from "../hcl/syntax.ts";
import { evaluate } from "./expression.ts";
import { bind, fail, observe, type Scope } from "./scope.ts";
import { holdsSecret, inherit, isMapping, markSecret, UNKNOWN, unknownFrom, type Value } from "./value.ts";

const parsed = new WeakMap<SourceFile, Expression | undefined>();

/** Nothing if the file is no valid template. */
export function templateOf(file: SourceFile): Expression | undefined {
  try {
    if (!parsed.has(file)) parsed.set(file, parseTemplate(file));
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    parsed.set(file, undefined);
  }
  return parsed.get(file);
}

/** `templatefile`. A failure inside the template keeps its own place, and names the call as `within`. */
export function renderTemplateFile(node: Call, args: readonly Value[], scope: Scope): Value {
  const [path, variables] = args;
  observe(scope, node, path ?? UNKNOWN);
  if (path?.kind === "unknown" || variables?.kind === "unknown") return unknownFrom(args);
  if (path?.kind !== "string" || !variables || !isMapping(variables)) return fail(scope, node);
  const { budget, tracer, shortCircuits, standIn, revise, refineUnknown } = scope.environment;
  const readFile = (name: string): SourceFile | undefined => scope.environment.readFile(name);
  const file = readFile(path.value);
  const template = file && templateOf(file);
  if (!template || variables.rest) return unknownFrom(args);

  const environment = {
    budget,
    tracer,
    shortCircuits,
    standIn,
    revise,
    refineUnknown,
    readFile,
    resolve: () => UNKNOWN,
  };
  let inner: Scope = { environment, bindings: undefined, failures: [] };
  for (const [name, value] of variables.entries) inner = bind(inner, name, inherit(value, variables));
  const result = evaluate(template, inner);
  for (const failure of inner.failures) scope.failures.push({ ...failure, within: node });
  return inner.failures.length > 0 ? unknownFrom(args) : markSecret(result, args.some(holdsSecret));
}
