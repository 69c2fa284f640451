import type { Range, SourceFile } from "../hcl/source.ts";
import type { Expression } from "../hcl/syntax.ts";
import type { Builtin } from "./functions/builtin.ts";
import type { Tracer } from "./trace.ts";
import { sizeOf, UNKNOWN, type UnknownValue, type Value } from "./value.ts";

/** Why a lookup fails. The last six come from functions. */
export type LookupFault =
  | "out-of-range"
  | "missing-key"
  | "null-collection"
  | "not-indexable"
  | "bad-key"
  | "empty"
  | "not-found"
  | "too-many"
  | "unequal-lengths"
  | "bad-range"
  | "no-match";

export interface FailedLookup {
  readonly fault: LookupFault;
  /** For `regex`, the text. */
  readonly collection: Value;
  /** The index, key or item sought; for `zipmap`, the keys. */
  readonly key?: Value;
  /** For a `try` whose arguments all fail: the lookup in the last of them. */
  readonly tried?: Expression;
}

/** An error that the engine would report. The expression's value is then unknown. */
export interface Failure {
  /** The index, attribute step or call that fails. */
  readonly node: Expression;
  readonly lookup?: FailedLookup;
  /** For a failure inside a template file: the `templatefile` call. */
  readonly within?: Expression;
}

/** Thrown by a function for arguments that the engine would refuse. */
export class CallFailure extends Error {
  constructor(readonly lookup?: FailedLookup) {
    // It is always caught, and a stack trace would cost more than the call.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super("The function call fails.");
    Error.stackTraceLimit = stackTraceLimit;
  }
}

export const MAX_STEPS = 20_000_000;
const MAX_DEPTH = 700;
const MAX_VALUE_SIZE = 1_000_000;

/** Evaluation went past its limit of steps or depth. */
export class OutOfSteps extends Error {
  constructor(readonly range: Range) {
    super("Evaluation ran out of steps.");
  }
}

export function orOutOfSteps<Result>(work: () => Result): Result | OutOfSteps {
  try {
    return work();
  } catch (error) {
    if (error instanceof OutOfSteps) return error;
    throw error;
  }
}

/** Bounds the time and the stack of all the evaluations that share it. */
export class Budget {
  #depth = 0;

  constructor(
    public left = MAX_STEPS,
    private readonly maxDepth = MAX_DEPTH,
  ) {}

  /** A function pays for the size of what it is about to build. */
  spend(steps: number, at: Range): void {
    if ((this.left -= steps) < 0) throw new OutOfSteps(at);
  }

  /** For a value that may be walked. One that holds the same part many times is far larger than it was to build. */
  admit(value: Value, at: Range): Value {
    if (sizeOf(value) > MAX_VALUE_SIZE) throw new OutOfSteps(at);
    return value;
  }

  enter(at: Range): void {
    if (--this.left < 0 || ++this.#depth > this.maxDepth) {
      this.#depth = 0;
      throw new OutOfSteps(at);
    }
  }

  leave(): void {
    this.#depth--;
  }
}

/** A template, an index, or a call of the function `name`, with its evaluated operands. */
export interface Operation {
  readonly node: Expression;
  readonly name: string;
  readonly args: readonly Value[];
}

/** What an expression can see of the module instance that it is in. */
export interface Environment {
  readonly budget: Budget;
  readonly tracer?: Tracer;
  /** Newer engines drop the errors on one side of `&&` and `||` when the other side decides. */
  readonly shortCircuits: boolean;
  /** `var.x`, `local.x`, `path.module`, `module.x`, a resource. With `output`, a module need hold no other. */
  resolve(id: string, output?: string): Value;
  /** A file as `file()` names it; nothing if it is absent or cannot be known. */
  readFile(path: string): SourceFile | undefined;
  /** These four are as in `World`. */
  readonly standIn?: (name: string, args: readonly Value[]) => Value | undefined;
  readonly revise?: (value: Value, name?: string) => Value;
  readonly refineUnknown?: (result: UnknownValue, operation: Operation, scope: Scope) => Value;
  readonly intercept?: (node: Expression, scope: Scope) => Value | undefined;
  /** A function that a language adds to Terraform's, as Terragrunt does. */
  ownFunction?(name: string): Builtin | undefined;
}

/** The names that loops, `dynamic` blocks and instances bind, the innermost first. */
export interface Binding {
  readonly name: string;
  readonly value: Value;
  readonly outer: Binding | undefined;
}

export interface Scope {
  readonly environment: Environment;
  readonly bindings: Binding | undefined;
  /** Grows as failures are met. A guard that hides some cuts it back. */
  readonly failures: Failure[];
}

export const bind = (scope: Scope, name: string, value: Value): Scope => ({
  environment: scope.environment,
  bindings: { name, value, outer: scope.bindings },
  failures: scope.failures,
});

export function bound({ bindings }: Scope, name: string): Value | undefined {
  for (let binding = bindings; binding; binding = binding.outer) if (binding.name === name) return binding.value;
  return undefined;
}

export const revised = ({ environment }: Scope, value: Value, name?: string): Value =>
  environment.revise?.(value, name) ?? value;

/** Passes `result` to the `refineUnknown` hook if it is unknown. */
export const refineResult = (
  scope: Scope,
  result: Value,
  node: Expression,
  name: string,
  args: readonly Value[],
): Value =>
  result.kind === "unknown"
    ? (scope.environment.refineUnknown?.(result, { node, name, args }, scope) ?? result)
    : result;

/** Notes for the trace what a condition, a loop or a lookup met. */
export function observe(scope: Scope, node: Expression, value: Value): Value {
  scope.environment.tracer?.observe(node, value);
  return value;
}

export function fail(scope: Scope, node: Expression, lookup?: FailedLookup): Value {
  scope.failures.push({ node, lookup });
  scope.environment.tracer?.observe(node, undefined);
  return UNKNOWN;
}

/** Keeps only so many failures, and says whether there were more. */
export function dropFailures({ failures }: Scope, kept: number): boolean {
  const hadMore = failures.length > kept;
  // Far quicker than setting the length.
  while (failures.length > kept) failures.pop();
  return hadMore;
}

/** For expressions that refer to nothing: defaults, types and tfvars. */
export const constantScope = (budget = new Budget()): Scope => ({
  environment: { budget, tracer: undefined, shortCircuits: true, resolve: () => UNKNOWN, readFile: () => undefined },
  bindings: undefined,
  failures: [],
});
