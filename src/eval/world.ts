import type { Expression } from "../hcl/syntax.ts";
import type { Address, InstanceKey } from "../modules/address.ts";
import type { Resource } from "../modules/module.ts";
import type { Sources } from "../modules/sources.ts";
import type { ModuleInstance } from "./instance.ts";
import type { Environment, Scope } from "./scope.ts";
import type { Mapping, Value } from "./value.ts";

export interface ResourceInstance {
  readonly address: Address;
  /** The address as the engines write it. */
  readonly id: string;
  readonly resource: Resource;
  /** Its arguments as `evaluateBody` gives them, in the evaluation that asks. */
  readonly arguments: () => Mapping;
}

/** All that the source leaves open. The same source evaluated in two worlds answers "what if". */
export interface World {
  /** What is given to the root's variables, by name. A required one that is missing is unknown. */
  readonly inputs: Pick<ReadonlyMap<string, Value>, "get">;
  readonly workspace: string | undefined;
  readonly shortCircuits: boolean;
  /** For `file` and `templatefile`. */
  readonly sources: Sources;
  valueOf(instance: ResourceInstance): Value;
  /** The keys of a resource or module call, such as `module.a[0].aws_eip.nat`, where evaluation cannot find them. */
  keysOf?(block: string): readonly InstanceKey[] | undefined;
  /** A value for a call that the evaluator cannot work out. Without one, the call is unknown. */
  readonly standIn?: Environment["standIn"];
  /** Has the last word on each value that has a name or names its members: variables, locals, outputs, objects. */
  readonly revise?: Environment["revise"];
  /** Receives each unknown result of a template, an index or a function call, and returns the value to use instead. */
  readonly refineUnknown?: Environment["refineUnknown"];
  /** Is asked before each expression but a literal is evaluated. A value that it gives stands for the expression's. */
  readonly intercept?: (node: Expression, scope: Scope, module: ModuleInstance) => Value | undefined;
}
