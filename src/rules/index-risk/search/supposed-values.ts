// What a search takes resources and data sources to give. All that is not named here is unknown.
import { evaluateBody } from "../../../eval/body.ts";
import type { Evaluation } from "../../../eval/evaluation.ts";
import { stringsIn, toJson } from "../../../eval/json.ts";
import type { FailedLookup } from "../../../eval/scope.ts";
import {
  isMapping,
  list,
  type Mapping,
  markSecret,
  object,
  STRING,
  string,
  tuple,
  UNKNOWN,
  type Value,
} from "../../../eval/value.ts";
import type { ResourceInstance } from "../../../eval/world.ts";
import { collectStringLiterals } from "../../../hcl/queries.ts";
import type { Block } from "../../../hcl/syntax.ts";
import { allAttributes, argumentName, asBody, walk } from "../../../hcl/walk.ts";
import type { Module, Resource } from "../../../modules/module.ts";
import { UNCOMPUTED_BLOCKS, ZONE_LISTINGS } from "../../../providers/index.ts";

const USUAL_REGION = "xx-east-1";

/** A region with a usual number of zones, and two in which a risk has to arise too, as the real one is not known. */
export const USUAL_ZONES = zonesOf(USUAL_REGION, 3);
export const OTHER_ZONES = [zonesOf("xx-west-1", 2), zonesOf("xx-central-1", 12)];

/** The names are marked, so that no message shows one. */
function zonesOf(region: string, count: number): Value {
  const letters = Array.from("abcdefghijkl".slice(0, count));
  return list(
    STRING,
    letters.map((letter) => markSecret(string(region + letter))),
  );
}

const REAL_ZONE = /[a-z]-?\d-?[a-z]\b|-az\d/;

/** Whether a lookup fails only because the supposed zones are not those that the source names. */
export function mistakesZones({ key, collection }: FailedLookup): boolean {
  if (key?.kind !== "string") return false;
  const held = isMapping(collection) ? [...collection.entries.keys()] : stringsIn(toJson(collection));
  const isSupposed = (text: string): boolean => text.includes(USUAL_REGION);
  if (isSupposed(key.value)) return held.some((each) => REAL_ZONE.test(each) && !isSupposed(each));
  // A piece of a zone's name, such as its last letter, has only the mark to show for it.
  return key.secret === true ? held.length > 0 : held.some(isSupposed);
}

const ZONE_EXCLUSIONS = new Set(["exclude_names", "exclude_zone_ids"]);
const ZONE_FILTERS = new Set(["zone-name", "zone-id", "parent-zone-name", "parent-zone-id"]);

/** Returns true if the data source `block` excludes zones, or filters them, by name or id. */
const selectsZones = (block: Block): boolean =>
  block.attributes.some(({ name }) => ZONE_EXCLUSIONS.has(name)) ||
  collectStringLiterals(block).some((value) => ZONE_FILTERS.has(value));

/** One that names its zones may have any number of them. */
export const listsZones = ({ mode, type, syntax }: Resource): boolean =>
  mode === "data" && ZONE_LISTINGS.has(type) && !selectsZones(syntax);

export const resultWithZones = ({ type }: Resource, zones: Value): Mapping => ({
  ...object(new Map(ZONE_LISTINGS.get(type)?.map((attribute) => [attribute, zones]))),
  rest: UNKNOWN,
});

const indexedAttributeCache = new WeakMap<Module, ReadonlySet<string>>();

/** Returns the name of each attribute that `module` indexes or splats: `identity` for `.identity[0]`. */
function collectIndexedAttributes(module: Module): ReadonlySet<string> {
  const cached = indexedAttributeCache.get(module);
  if (cached) return cached;
  const names = new Set<string>();
  const declarations = [...module.declarations.values()].map(({ syntax }) => syntax);
  for (const { value } of [...declarations, ...module.otherBlocks].map(asBody).flatMap(allAttributes)) {
    walk(value, (node) => {
      if ((node.kind === "index" || node.kind === "splat") && node.collection.kind === "attribute")
        names.add(node.collection.name);
    });
  }
  indexedAttributeCache.set(module, names);
  return names;
}

const knownBlocks = new WeakMap<Resource, readonly Block[]>();

/** The `dynamic` blocks of a resource whose result its module may index, as in `.identity[0]`. */
export function indexedDynamicBlocks(resource: Resource, module: Module): readonly Block[] {
  let indexed = knownBlocks.get(resource);
  if (indexed) return indexed;
  const { blocks } = resource.arguments;
  const isIndexed = (name: string): boolean => collectIndexedAttributes(module).has(name);
  const isAlwaysThere = (name: string): boolean => blocks.some(({ type }) => type === name);
  const dynamic = resource.mode === "managed" ? blocks.filter(({ type }) => type === "dynamic") : [];
  indexed = dynamic.filter((block) => !isAlwaysThere(argumentName(block)) && isIndexed(argumentName(block)));
  knownBlocks.set(resource, indexed);
  return indexed;
}

/** Whether the provider may give a resource a block that the source leaves out. No schema says. */
export const mayComputeBlock = ({ type }: Resource, block: Block): boolean =>
  !UNCOMPUTED_BLOCKS.test(`${type}.${argumentName(block)}`);

/** An instance of which only the number of some blocks is known. */
export function withBlocksCounted(
  { address, resource }: ResourceInstance,
  blocks: readonly Block[],
  evaluation: Evaluation,
): Value {
  const module = evaluation.moduleAt(address.module);
  if (!module) return UNKNOWN;
  const { bindings } = evaluation.repetitionOf(module, resource, address.key);
  const emptied = blocks.map((block) => ({
    ...block,
    blocks: block.blocks.map((content) => ({ ...content, attributes: [], blocks: [] })),
  }));
  const made = evaluateBody({ attributes: [], blocks: emptied }, evaluation.scope(module, bindings));
  const counted = [...made.entries].map(([name, value]): [string, Value] => [
    name,
    value.kind === "tuple" ? tuple(value.items.map(() => UNKNOWN)) : UNKNOWN,
  ]);
  return { ...object(new Map(counted)), rest: UNKNOWN };
}
