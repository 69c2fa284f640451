// Evaluates expressions as far as the repository determines them. Everything else becomes a symbol.
import { evaluate } from "../../eval/expression.ts";
import { lookUp } from "../../eval/lookup.ts";
import { type Binding, bind, bound, type Environment, type Failure, type Scope } from "../../eval/scope.ts";
import { templateOf } from "../../eval/template-file.ts";
import { isMapping, isWhollyKnown, NULL, string, type Value } from "../../eval/value.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Call, Conditional, Expression, For, GetAttribute, Splat } from "../../hcl/syntax.ts";
import { childrenOf, withoutGroups } from "../../hcl/walk.ts";
import { chainOf, toReference } from "../../modules/references.ts";
import { getFunctionName } from "../sensitivity/sources.ts";
import type { AbsolutePaths } from "./absolute-paths.ts";
import type { DownloadedFiles } from "./source-files.ts";
import { createSymbol, isVolatile, type SymbolTable } from "./symbols.ts";

/** Replaces an instance key that the repository does not determine, because the real one may be a secret. */
export const UNTRACKED_KEY = "\0untracked";

/** Returns the value of the declaration `id`. With `output`, a module need contain no other output. */
export type ReferenceResolver = (id: string, output?: string) => Value;

interface Operand {
  readonly value: Value;
  readonly failures: readonly Failure[];
}

function evaluateOperand(node: Expression, scope: Scope): Operand {
  const failures: Failure[] = [];
  return { value: evaluate(node, { ...scope, failures }), failures };
}

/** Applies the ordinary evaluator to `node` alone. It reads the children that are in `operands` from there. */
function evaluateWithOperands(node: Expression, scope: Scope, operands: ReadonlyMap<Expression, Operand>): Value {
  const outer = scope.environment;
  const environment: Environment = {
    budget: outer.budget,
    shortCircuits: outer.shortCircuits,
    standIn: outer.standIn,
    resolve: (id, output) => outer.resolve(id, output),
    readFile: (path) => outer.readFile(path),
    intercept(child, childScope) {
      const operand = operands.get(child);
      if (operand) childScope.failures.push(...operand.failures);
      return child === node ? undefined : (operand?.value ?? outer.intercept?.(child, childScope));
    },
  };
  return evaluate(node, { ...scope, environment });
}

/** Returns the id that `node` spells, such as `var.x` or `path.module`, or `undefined` if it selects from a value. */
function findReferenceId(node: Expression, scope: Scope): string | undefined {
  const chain = chainOf(node);
  const [first] = chain;
  if (node.kind !== "attribute" || first?.kind !== "name" || bound(scope, first.name)) return undefined;
  const reference = toReference(chain, node);
  if (reference) return reference.subject === node ? reference.id : undefined;
  return chain.length === 2 ? spell(node) : undefined;
}

/** Their results differ between two plans of one source. `timestamp` and `uuid` are never known in a plan. */
const VOLATILE_FUNCTIONS = new Set(["plantimestamp", "abspath"]);

const hasPathArgument = (functionName: string): boolean =>
  functionName === "templatefile" || functionName.startsWith("file");

function mapOperands(
  operands: ReadonlyMap<Expression, Operand>,
  mapValue: (value: Value, index: number) => Value,
): Map<Expression, Operand> {
  return new Map(
    [...operands].map(([child, { value, failures }], index) => [child, { value: mapValue(value, index), failures }]),
  );
}

function getOperationLabel(node: Expression): string {
  if (node.kind === "call") return `${getFunctionName(node)}(${node.expandsLast ? "..." : ""})`;
  return "operator" in node ? node.operator : node.kind;
}

/** The evaluator's hook for the expressions of one module instance. */
export class SymbolicExpressions {
  constructor(
    private readonly symbols: SymbolTable,
    private readonly paths: AbsolutePaths,
    private readonly downloadedFiles: DownloadedFiles,
    private readonly resolveReference: ReferenceResolver,
  ) {}

  evaluate(node: Expression, scope: Scope): Value {
    const value = this.#evaluateNode(node, scope);
    // The evaluator drops the known elements of such a set when it iterates over it or converts it.
    return value.kind === "set" && !isWhollyKnown(value) ? createSymbol("set", [value]) : value;
  }

  #evaluateNode(node: Expression, scope: Scope): Value {
    switch (node.kind) {
      case "name":
        return this.#evaluateName(node.name, scope);
      case "group":
        return evaluate(node.inner, scope);
      case "attribute":
        return this.#evaluateAttribute(node, scope);
      case "index":
        return this.#select(node, scope, evaluate(node.collection, scope), evaluate(node.key, scope));
      case "splat":
        return this.#evaluateSplat(node, scope);
      case "conditional":
        return this.#evaluateConditional(node, scope);
      case "for":
        return this.#evaluateFor(node, scope);
      default:
        if (node.kind === "call" && getFunctionName(node) === "try") return this.#evaluateTry(node, scope);
        return this.#evaluateOperation(node, scope);
    }
  }

  #evaluateName(name: string, scope: Scope): Value {
    const value = bound(scope, name);
    if (!value) return createSymbol(name);
    const key = name === "each" && isMapping(value) ? value.entries.get("key") : undefined;
    return key?.kind === "string" && key.value === UNTRACKED_KEY ? createSymbol(name, [value]) : value;
  }

  #select(node: Expression, scope: Scope, collection: Value, key: Value): Value {
    if (collection.kind === "unknown" || key.kind === "unknown") return this.symbols.select(collection, key);
    return lookUp(scope, node, collection, key);
  }

  #evaluateAttribute(node: GetAttribute, scope: Scope): Value {
    const id = findReferenceId(node, scope);
    if (id === "path.cwd") return this.paths.register(createSymbol(id, [], true), this.paths.toAbsolute(string(".")));
    if (id !== undefined) return this.resolveReference(id);
    return this.#select(node, scope, this.#evaluateHolder(node.object, scope, node.name), string(node.name));
  }

  /** Evaluates `node`, from which `attribute` is selected. Of a module, it evaluates only that output. */
  #evaluateHolder(node: Expression, scope: Scope, attribute: string | undefined): Value {
    const id = findReferenceId(node.kind === "index" ? node.collection : node, scope);
    if (!id?.startsWith("module.")) return evaluate(node, scope);
    const module = this.resolveReference(id, attribute);
    return node.kind === "index" ? this.#select(node, scope, module, evaluate(node.key, scope)) : module;
  }

  #evaluateSplat(node: Splat, scope: Scope): Value {
    const firstStep = chainOf(node.each)[1];
    const attribute = firstStep?.kind === "attribute" ? firstStep.name : undefined;
    const collection = this.#evaluateHolder(node.collection, scope, attribute);
    if (collection.kind === "unknown")
      return createSymbol("splat", [collection, evaluateOperand(node.each, scope).value]);
    return evaluateWithOperands(node, scope, new Map([[node.collection, { value: collection, failures: [] }]]));
  }

  #evaluateConditional(node: Conditional, scope: Scope): Value {
    const condition = evaluate(node.condition, scope);
    const outcome = "value" in condition ? String(condition.value) : undefined;
    if (outcome === "true") return evaluate(node.whenTrue, scope);
    if (outcome === "false") return evaluate(node.whenFalse, scope);
    const branches = [node.whenTrue, node.whenFalse].map((branch) => evaluateOperand(branch, scope).value);
    return this.symbols.createUnion("if", branches, condition);
  }

  #evaluateFor(node: For, scope: Scope): Value {
    const collection = evaluateOperand(node.collection, scope);
    const result = evaluateWithOperands(node, scope, new Map([[node.collection, collection]]));
    if (result.kind !== "unknown") return result;
    // The depth distinguishes the variables of nested loops over one collection, whatever their names are.
    let depth = 0;
    for (let binding = scope.bindings; binding; binding = binding.outer) depth++;
    const createVariable = (role: string): Value => createSymbol(`${role} ${depth}`, [collection.value]);
    const keyScope = node.keyName === undefined ? scope : bind(scope, node.keyName, createVariable("key"));
    const bodyScope = bind(keyScope, node.valueName, createVariable("value"));
    const clauses = [node.key, node.value, node.filter].map((clause) =>
      clause ? evaluateOperand(clause, bodyScope).value : NULL,
    );
    return createSymbol(node.groups ? "for grouped" : "for", [collection.value, ...clauses]);
  }

  #evaluateTry(node: Call, scope: Scope): Value {
    const alternatives: Value[] = [];
    for (const argument of node.args) {
      const { value, failures } = evaluateOperand(argument, scope);
      if (failures.length > 0) continue;
      alternatives.push(value);
      // A traversal that has reached a collection cannot fail during the apply, even if some elements are unknown.
      const isTraversal = chainOf(withoutGroups(argument))[0]?.kind === "name";
      if (isWhollyKnown(value) || (isTraversal && value.kind !== "unknown")) {
        if (alternatives.length === 1) return value;
        break;
      }
    }
    if (alternatives.length === 0) scope.failures.push({ node });
    return this.symbols.createUnion("try", alternatives);
  }

  /** Evaluates a node whose result depends on all of its children. */
  #evaluateOperation(node: Expression, scope: Scope): Value {
    const name = node.kind === "call" ? getFunctionName(node) : "";
    const children = new Map(childrenOf(node).map((child) => [child, evaluateOperand(child, scope)]));
    const operands = hasPathArgument(name)
      ? mapOperands(children, (value, index) => (index === 0 ? this.paths.toRelative(value) : value))
      : children;
    const result = evaluateWithOperands(node, scope, operands);
    if (result.kind !== "unknown" || node.kind === "item") return result;
    const values = [...operands.values()].map(({ value }) => value);
    const callSymbol =
      node.kind === "call" && !node.expandsLast ? this.#findCallSymbol(node, values, scope) : undefined;
    if (callSymbol) return callSymbol;
    // The content of a file does not depend on the checkout directory, even if its path does.
    const volatile = VOLATILE_FUNCTIONS.has(name) || values.slice(hasPathArgument(name) ? 1 : 0).some(isVolatile);
    const symbol = createSymbol(getOperationLabel(node), values, volatile);
    if (!volatile) return symbol;
    const path =
      name === "abspath"
        ? this.paths.toAbsolute(this.paths.substitute(values[0] ?? NULL))
        : evaluateWithOperands(
            node,
            { ...scope, failures: [] },
            mapOperands(operands, (value) => this.paths.substitute(value)),
          );
    return this.paths.register(symbol, path);
  }

  /** Returns the symbol for a call that uses only a part of `args`, or that reads a file. */
  #findCallSymbol(node: Call, args: readonly Value[], scope: Scope): Value | undefined {
    const name = getFunctionName(node);
    const [first = NULL, second = NULL, ...others] = args;
    if (name === "merge") return this.symbols.createUnion(name, args);
    if (name === "lookup") {
      if (!isMapping(first) || second.kind !== "string")
        return this.symbols.createUnion(name, [this.symbols.select(first, second), ...others]);
      return first.entries.get(second.value) ?? others[0];
    }
    if (!hasPathArgument(name)) return undefined;
    const downloadedFile = this.downloadedFiles.findSymbol(first);
    if (downloadedFile) return createSymbol(name, [downloadedFile, second]);
    const file = name !== "fileset" && first.kind === "string" ? scope.environment.readFile(first.value) : undefined;
    if (!file) return undefined;
    const template = name === "templatefile" ? templateOf(file) : undefined;
    if (!template) return createSymbol(name, [string(file.text)]);
    if (!isMapping(second)) return createSymbol(name, [string(spell(template)), second]);
    let bindings: Binding | undefined;
    for (const [variable, value] of second.entries) bindings = { name: variable, value, outer: bindings };
    return createSymbol(name, [evaluateOperand(template, { ...scope, bindings }).value]);
  }
}
