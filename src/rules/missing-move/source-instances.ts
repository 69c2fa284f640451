import { Evaluation } from "../../eval/evaluation.ts";
import { OutOfSteps } from "../../eval/scope.ts";
import { holdsSecret, string, UNKNOWN, type Value } from "../../eval/value.ts";
import { declaredType } from "../../eval/variable.ts";
import { getDottedName } from "../../hcl/queries.ts";
import type { Expression } from "../../hcl/syntax.ts";
import { literalString, withoutGroups } from "../../hcl/walk.ts";
import { type Address, formatAddress, type InstanceKey, type ModuleStep } from "../../modules/address.ts";
import { isManaged, type Module, type ModuleCall, type Resource } from "../../modules/module.ts";
import { addressOf, type Located, type ModuleNode } from "../../modules/tree.ts";
import { remembered } from "../../report/group.ts";
import type { RootSource } from "../../roots/root-source.ts";
import type { Unpaired } from "./pairing.ts";

/** Stands for all the keys of a `for_each` that a module's callers choose. */
export const ANY_KEY = "*";

/** A resource, or a call that counts as one thing. The `type` of its address is then `module`. */
export interface SourceInstance extends Unpaired {
  readonly block: Located<Resource | ModuleCall>;
  /** Only instances of one kind can be the same object. */
  readonly kind: string;
}

/** A module's source as a user has it who sets only what is required. A required text stands for itself. */
export function evaluatedWithDefaults({ tree, sources, inputs }: RootSource): Evaluation {
  const get = (name: string): Value | undefined => {
    const given = inputs.get(name);
    if (given && !holdsSecret(given)) return given;
    const variable = tree.module.declarations.get(`var.${name}`);
    const isRequiredText =
      variable?.kind === "variable" && !variable.default && declaredType(variable).kind === "string";
    return isRequiredText ? string(`(${name})`) : undefined;
  };
  return new Evaluation(tree, {
    inputs: { get },
    sources,
    workspace: undefined,
    shortCircuits: true,
    valueOf: () => UNKNOWN,
  });
}

/** The keys of `toset(var.on ? ["main"] : [])` and the like. Nothing if any branch has keys that are not spelled out. */
function spelledKeys(written: Expression, module: Module, depth = 0): string[] | undefined {
  const node = withoutGroups(written);
  const allOf = (parts: readonly (string[] | undefined)[]): string[] | undefined =>
    parts.includes(undefined) ? undefined : parts.flatMap((part) => part ?? []);
  const literal = (part: Expression): string[] | undefined => {
    const text = literalString(part);
    return text === undefined ? undefined : [text];
  };
  if (node.kind === "tuple") return allOf(node.items.map(literal));
  if (node.kind === "object") return allOf(node.items.map(({ key }) => literal(key)));
  const local = module.declarations.get(getDottedName(node));
  const inner =
    node.kind === "conditional"
      ? [node.whenTrue, node.whenFalse]
      : node.kind === "call" && /^(toset|tomap|merge)$/.test(node.name)
        ? node.args
        : local?.kind === "local"
          ? [local.value]
          : undefined;
  return inner && depth < MAX_INDIRECTIONS
    ? allOf(inner.map((part) => spelledKeys(part, module, depth + 1)))
    : undefined;
}

const MAX_INDIRECTIONS = 16;

/** The keys that are the module's own, and so the same for every user who has the instance at all. */
function keysOf({ node, declaration }: Located<Resource | ModuleCall>, withNoInputs: Evaluation): InstanceKey[] {
  const { count, forEach } = declaration;
  if (!count && !forEach) return [undefined];
  const [module] = withNoInputs.instancesOf(node);
  const known = module && withNoInputs.expansion(module, declaration).value.repetitions;
  if (known) return known.map(({ key }) => key);
  return forEach ? [...new Set(spelledKeys(forEach.value, node.module) ?? [ANY_KEY])] : [0];
}

const MAX_INSTANCES = 20_000;

/** The same for all calls of one module, whatever their version. */
export const moduleOfCall = ({ node, declaration }: Located<ModuleCall>): string =>
  `module ${node.children.get(declaration.name)?.module.folder ?? declaration.source?.replace(/\?.*/, "") ?? ""}`;

/**
 * What a module declares, and the modules that it calls. A `count` that its callers choose stands as its first instance.
 *
 * @param isWhole whether a call counts as one thing, and not as the resources in it
 */
export function instancesInSource(
  source: RootSource,
  isWhole: (call: Located<ModuleCall>) => boolean,
): SourceInstance[] {
  const world = { sources: source.sources, workspace: undefined, shortCircuits: true, valueOf: () => UNKNOWN };
  const withNoInputs = new Evaluation(source.tree, { ...world, inputs: { get: () => UNKNOWN } });
  const found: SourceInstance[] = [];
  const keysByBlock = new Map<string, { item: InstanceKey[] }>();
  const visit = (node: ModuleNode, module: readonly ModuleStep[]): void => {
    for (const declaration of node.module.declarations.values()) {
      if (!("count" in declaration) || (declaration.kind === "resource" && !isManaged(declaration))) continue;
      const block = { node, declaration };
      const { name } = declaration;
      const child =
        declaration.kind === "module" && !isWhole({ node, declaration }) ? node.children.get(name) : undefined;
      for (const key of remembered(keysByBlock, addressOf(block), () => keysOf(block, withNoInputs))) {
        if (found.length >= MAX_INSTANCES) throw new OutOfSteps(declaration.syntax);
        if (child) visit(child, [...module, { name, key }]);
        else {
          const address: Address = {
            module,
            mode: "managed",
            type: declaration.kind === "module" ? "module" : declaration.type,
            name,
            key,
          };
          const kind = declaration.kind === "module" ? moduleOfCall({ node, declaration }) : declaration.type;
          found.push({ id: formatAddress(address), address, block, kind });
        }
      }
    }
  };
  visit(source.tree, []);
  return found;
}
