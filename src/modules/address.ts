import { quoteString } from "../hcl/serialize.ts";

/** A `count` index, a `for_each` key, or nothing for a block with neither. */
export type InstanceKey = string | number | undefined;

export interface ModuleStep {
  readonly name: string;
  readonly key: InstanceKey;
}

/** One instance of a resource, a data source or an action. */
export interface Address {
  readonly module: readonly ModuleStep[];
  readonly mode: "managed" | "data" | "ephemeral" | "action";
  readonly type: string;
  readonly name: string;
  readonly key: InstanceKey;
}

export const formatKey = (key: InstanceKey): string =>
  key === undefined ? "" : `[${typeof key === "string" ? quoteString(key) : key}]`;

/** What stands before the names in a module instance: "" in the root, `module.a["x"].` below it. */
export const modulePrefix = (steps: readonly ModuleStep[]): string =>
  steps.map(({ name, key }) => `module.${name}${formatKey(key)}.`).join("");

/** The name by which a module refers to one of its own resources: `aws_vpc.main`, `data.aws_ami.base`. */
export const resourceId = ({ mode, type, name }: Pick<Address, "mode" | "type" | "name">): string =>
  `${mode === "managed" ? "" : `${mode}.`}${type}.${name}`;

export const formatAddress = (address: Address): string =>
  modulePrefix(address.module) + resourceId(address) + formatKey(address.key);

/** The address of the block in the source, with no instance keys: `module.a.aws_vpc.main`. */
export const blockAddress = (address: Address): string =>
  address.module.map(({ name }) => `module.${name}.`).join("") + resourceId(address);

const MODULE_STEP = /module\.([^.[]+)(?:\[(?:(\d+)|("(?:[^"\\]|\\.)*"))\])?/g;

function unquote(quoted: string): string {
  const json = quoted.replace(/\\(?:U([\da-f]{8})|.)/gi, (escape, wide?: string) =>
    wide && escape[1] === "U" ? String.fromCodePoint(Number.parseInt(wide, 16)) : escape,
  );
  return String(JSON.parse(json)).replace(/([$%])\1\{/g, "$1{");
}

const parseKey = (index: string | undefined, quoted: string | undefined): InstanceKey =>
  index === undefined ? quoted && unquote(quoted) : Number(index);

/** Reads a module instance as the engines write it in plans and states. */
export const parseModulePath = (text: string): ModuleStep[] =>
  [...text.matchAll(MODULE_STEP)].map(([, name = "", index, key]) => ({ name, key: parseKey(index, key) }));

const INSTANCE =
  /^((?:module\.[^.[]+(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?\.)*)(?:(data|action)\.)?([^.[]+)\.([^.[]+)(?:\[(?:(\d+)|(".*"))\])?$/s;

/** Reads an instance's address as the engines write it. */
export function parseAddress(text: string): Address | undefined {
  const [, modules = "", prefix, type, name, index, key] = INSTANCE.exec(text) ?? [];
  if (type === undefined || name === undefined) return undefined;
  const mode = prefix === "data" || prefix === "action" ? prefix : "managed";
  return { module: parseModulePath(modules), mode, type, name, key: parseKey(index, key) };
}
