import type { Expression } from "../hcl/syntax.ts";
import type { CellOutcome } from "./memo.ts";
import { UNKNOWN, type Value } from "./value.ts";

/** Collections and numbers past this size look alike in a trace. */
export const MAX_TRACED_SIZE = 24;

const shapeOfSize = (size: number): number => 1 << Math.max(0, Math.min(size, MAX_TRACED_SIZE));

/** One bit: the size of a collection or a number, or else null, unknown, or any other value. */
function shapeOf(value: Value): number {
  switch (value.kind) {
    case "bool":
    case "number":
      return shapeOfSize(Number(value.value));
    case "null":
      return 1 << (MAX_TRACED_SIZE + 1);
    case "unknown":
      return 1 << (MAX_TRACED_SIZE + 2);
    case "string":
      return 1 << (MAX_TRACED_SIZE + 3);
    case "object":
    case "map":
      return shapeOfSize(value.entries.size);
    default:
      return shapeOfSize(value.items.length);
  }
}

const FAILED = 1 << (MAX_TRACED_SIZE + 4);

export const hasFailed = (shapes: number): boolean => (shapes & FAILED) !== 0;

export const wasUnknown = (shapes: number): boolean => (shapes & shapeOf(UNKNOWN)) !== 0;

export const isAlwaysUnknown = (shapes: number | undefined): boolean => shapes === shapeOf(UNKNOWN);

const SIZES = Array.from({ length: MAX_TRACED_SIZE + 1 }, (_, size) => size);

export const sizesIn = (shapes: number): number[] => SIZES.filter((size) => shapes & (1 << size));

function sameShapes(a: Trace["shapes"], b: Trace["shapes"]): boolean {
  if (a === b) return true;
  if (!a || a.size !== b?.size) return false;
  for (const [node, shapes] of a) if (b.get(node) !== shapes) return false;
  return true;
}

let traceCount = 0;
const NO_INPUTS: ReadonlySet<string> = new Set();

/** What the evaluation of one thing depended on, and which way it went. */
export class Trace {
  /** In the order of use. It may list one more than once. */
  readonly uses: CellOutcome<unknown>[] = [];
  /** It read the world itself, and not only through what it uses. */
  readsWorld = false;
  /** What it read of the world, itself or through what it uses: `var.x`, or a name that the world chose. */
  inputs = NO_INPUTS;
  /** Something that it uses has a failure, at any remove. */
  usesFailure = false;
  /** The first trace of the same cell that went the same way, as did all that it uses. Most changes alter only values. */
  firstAlike: Trace = this;
  /** Most traces read just what one other does, and share its set. */
  #ownInputs: Set<string> | undefined;
  readonly #id = ++traceCount;
  #lastUser = 0;
  #lastVisitor = 0;

  /** @param shapes those that each condition, loop and lookup in its own text met, as bits. Guarded text counts too. */
  constructor(public shapes?: Map<Expression, number>) {}

  /** Whether another visitor, or none, was here last. This costs far less than a set for each visitor. */
  isNewTo(visitor: number): boolean {
    const isNew = this.#lastVisitor !== visitor;
    this.#lastVisitor = visitor;
    return isNew;
  }

  /** To be called once the trace is complete, with that of the same cell in a similar world. */
  compareWith(other: Trace | undefined): void {
    if (!other || !sameShapes(this.shapes, other.shapes)) return;
    // With one map for both traces, `Coverage` reads the shapes only once.
    this.shapes = other.shapes;
    if (other.uses.length !== this.uses.length) return;
    const usesAlike = this.uses.every(({ trace }, at) => trace?.firstAlike === other.uses[at]?.trace?.firstAlike);
    if (usesAlike) this.firstAlike = other.firstAlike;
  }

  read(input: string): void {
    this.readsWorld = true;
    this.#dependOn(input);
  }

  use(outcome: CellOutcome<unknown>): void {
    const other = outcome.trace;
    if (!other || other.#lastUser === this.#id) return;
    other.#lastUser = this.#id;
    this.uses.push(outcome);
    this.usesFailure ||= outcome.failures.length > 0 || other.usesFailure;
    if (this.inputs.size === 0) this.inputs = other.inputs;
    else if (this.inputs !== other.inputs) for (const input of other.inputs) this.#dependOn(input);
  }

  #dependOn(input: string): void {
    if (!this.inputs.has(input)) this.inputs = (this.#ownInputs ??= new Set(this.inputs)).add(input);
  }
}

/** Collects the trace of whatever is being evaluated. */
export class Tracer {
  #current = new Trace();

  record<Result>(trace: Trace, evaluate: () => Result): Result {
    const outer = this.#current;
    this.#current = trace;
    try {
      return evaluate();
    } finally {
      this.#current = outer;
    }
  }

  read(input: string): void {
    this.#current.read(input);
  }

  use(outcome: CellOutcome<unknown>): void {
    this.#current.use(outcome);
  }

  /** With no value, the node failed. */
  observe(node: Expression, value: Value | undefined): void {
    const shapes = (this.#current.shapes ??= new Map<Expression, number>());
    const before = shapes.get(node) ?? 0;
    const after = before | (value ? shapeOf(value) : FAILED);
    if (after !== before) shapes.set(node, after);
  }
}
