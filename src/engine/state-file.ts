// Changes the addresses in the content of a state file. The engine's own state is never written.
import * as z from "zod/mini";
import { type Address, formatAddress, modulePrefix, parseAddress, parseModulePath } from "../modules/address.ts";
import { instanceKey, resourceFields } from "./state.ts";

const storedResource = z.looseObject({
  ...resourceFields,
  module: z.optional(z.string()),
  instances: z.array(z.looseObject({ index_key: instanceKey, deposed: z.optional(z.string()) })),
});

const stateFile = z.looseObject({ resources: z.array(storedResource) });

type StoredResource = z.infer<typeof storedResource>;
type StoredObject = StoredResource["instances"][number];

/** The arguments of one `state mv`: two resource instances, or two module instances. */
export interface AddressMove {
  readonly from: string;
  readonly to: string;
}

const getAddress = ({ module, mode, type, name }: StoredResource, { index_key: key }: StoredObject): Address => ({
  module: parseModulePath(module ?? ""),
  mode,
  type,
  name,
  key: key ?? undefined,
});

/** Terraform 0.12 takes the kind of a resource's keys from its `each` field. Later versions ignore the field. */
const getEachMode = ({ key }: Address): string | undefined =>
  key === undefined ? undefined : typeof key === "number" ? "list" : "map";

/** Returns `content` with each object at the address that `findAddress` returns. It omits those that get `undefined`. */
export function rewriteAddresses(
  content: string,
  findAddress: (address: Address, deposedKey: string | undefined) => Address | undefined,
): string {
  const state = stateFile.parse(JSON.parse(content));
  const resourcesById = new Map<string, StoredResource>();
  for (const resource of state.resources) {
    for (const instance of resource.instances) {
      const address = findAddress(getAddress(resource, instance), instance.deposed);
      if (!address) continue;
      const resourceId = formatAddress({ ...address, key: undefined });
      const target: StoredResource = resourcesById.get(resourceId) ?? {
        ...resource,
        module: modulePrefix(address.module).slice(0, -1) || undefined,
        name: address.name,
        each: getEachMode(address),
        instances: [],
      };
      target.instances.push({ ...instance, index_key: address.key });
      resourcesById.set(resourceId, target);
    }
  }
  return JSON.stringify({ ...state, resources: [...resourcesById.values()] });
}

/** Returns the address of each instance in `content`. */
export const listAddresses = (content: string): string[] =>
  stateFile
    .parse(JSON.parse(content))
    .resources.flatMap((resource) =>
      resource.instances.map((instance) => formatAddress(getAddress(resource, instance))),
    );

/** Returns `address` and each module instance that contains it. */
function listScopes(address: string): string[] {
  const steps = parseAddress(address)?.module ?? [];
  return [address, ...steps.map((_, depth) => modulePrefix(steps.slice(0, depth + 1)).slice(0, -1))];
}

/**
 * Computes where each of `addresses` is after `state mv` has run for each of `moves`, in order.
 * Returns the first move that the command would reject, because its source is empty or its target is occupied.
 */
export function resolveMoves(
  addresses: readonly string[],
  moves: readonly AddressMove[],
): { readonly newAddresses: ReadonlyMap<string, string> } | { readonly rejectedMove: AddressMove } {
  const newAddresses = new Map<string, string>();
  const instancesByScope = new Map<string, Set<string>>();
  const setAddress = (original: string, address: string): void => {
    newAddresses.set(original, address);
    for (const scope of listScopes(address))
      instancesByScope.set(scope, (instancesByScope.get(scope) ?? new Set<string>()).add(original));
  };
  for (const address of addresses) setAddress(address, address);
  for (const move of moves) {
    const instances = [...(instancesByScope.get(move.from) ?? [])];
    if (instances.length === 0 || (instancesByScope.get(move.to)?.size ?? 0) > 0) return { rejectedMove: move };
    for (const original of instances) {
      const address = newAddresses.get(original) ?? original;
      for (const scope of listScopes(address)) instancesByScope.get(scope)?.delete(original);
      setAddress(original, move.to + address.slice(move.from.length));
    }
  }
  return { newAddresses };
}

/** Returns `content` with each instance at the address that `newAddresses` has for it. */
export const moveInstances = (content: string, newAddresses: ReadonlyMap<string, string>): string =>
  rewriteAddresses(content, (address) => parseAddress(newAddresses.get(formatAddress(address)) ?? "") ?? address);
