import * as z from "zod/mini";
import { isJsonArray, isJsonObject, type Json, type JsonObject } from "../eval/json.ts";
import { type Address, formatAddress, parseModulePath } from "../modules/address.ts";

/** The values of one instance, as a state or a plan records them. */
export interface Recorded {
  readonly address: Address;
  /** The address as the engines write it. */
  readonly id: string;
  readonly values: JsonObject;
  /** Shaped like the values, with `true` at each sensitive part. */
  readonly sensitive: Json;
}

/** By `id`. */
export type Records = ReadonlyMap<string, Recorded>;

/** Parsed JSON is taken as it is: walking every value of a large plan again would double its cost. */
export const anyJson = z.optional(z.custom<Json>());

const RESOURCE_MODES = ["managed", "data", "ephemeral"] as const;

export const isKnownMode = (mode: string): mode is (typeof RESOURCE_MODES)[number] =>
  RESOURCE_MODES.some((knownMode) => knownMode === mode);

export const resourceFields = {
  mode: z.enum(RESOURCE_MODES),
  type: z.string(),
  name: z.string(),
};

/** For an entry whose mode may be one that a later engine adds. */
export const anyModeFields = { ...resourceFields, mode: z.string() };

export const instanceKey = z.nullish(z.union([z.string(), z.number()]));

const firstSteps = z.array(z.array(z.object({ value: anyJson })));

const stateFile = z.object({
  resources: z.optional(
    z.array(
      z.object({
        ...anyModeFields,
        module: z.optional(z.string()),
        instances: z.array(
          z.object({
            index_key: instanceKey,
            deposed: z.optional(z.string()),
            attributes: anyJson,
            sensitive_attributes: z.catch(firstSteps, []),
          }),
        ),
      }),
    ),
  ),
});

const TYPE_NAMES = new Set<Json | undefined>(["string", "number", "bool", "list", "set", "map", "tuple", "object"]);

/** A state keeps an attribute of no fixed type as `{ value, type }`, where a plan has just the value. */
function unwrap(json: Json): Json {
  if (!isJsonObject(json) || Object.keys(json).sort().join() !== "type,value") return json;
  return TYPE_NAMES.has(isJsonArray(json.type) ? json.type[0] : json.type) ? (json.value ?? null) : json;
}

/** A state file, as `state pull` prints it. */
export function parseState(text: string): Records {
  const records = new Map<string, Recorded>();
  for (const { module, instances, mode, ...resource } of text.trim() === ""
    ? []
    : (stateFile.parse(JSON.parse(text)).resources ?? [])) {
    if (!isKnownMode(mode)) continue;
    for (const { index_key: key, deposed, attributes, sensitive_attributes: paths } of instances) {
      if (deposed !== undefined || !isJsonObject(attributes)) continue;
      const address = { ...resource, mode, module: parseModulePath(module ?? ""), key: key ?? undefined };
      const id = formatAddress(address);
      records.set(id, {
        address,
        id,
        values: Object.fromEntries(Object.entries(attributes).map(([name, value]) => [name, unwrap(value)])),
        sensitive: Object.fromEntries(
          paths.flatMap(([first]) => (typeof first?.value === "string" ? [[first.value, true]] : [])),
        ),
      });
    }
  }
  return records;
}
