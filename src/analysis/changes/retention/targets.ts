// Joins a resource such as a lifecycle configuration to the object that it configures.
import { type Change, destroysObject, marksAny } from "../../../engine/plan.ts";
import type { Evaluation } from "../../../eval/evaluation.ts";
import { type JsonObject, stringsIn, toJson } from "../../../eval/json.ts";
import { NULL, string, type Value } from "../../../eval/value.ts";
import type { ResourceInstance } from "../../../eval/world.ts";
import type { PolicyTarget } from "../../../providers/retention/policy.ts";
import { groupBy } from "../../../report/group.ts";
import { UNKNOWN_PART } from "../../../report/resource-change.ts";
import { argumentsIn, type PlannedRoot } from "../../planned-root.ts";
import { attributeIn, mapAttributes, valueAfter } from "../../values.ts";
import { selectValues } from "./paths.ts";
import { resolvePlannedValues } from "./planned-values.ts";
import { passesTests } from "./read-rules.ts";

/** A placeholder for the identifier of an object that the plan creates. */
const CREATED_OBJECT = "(created object)";

export const existsBefore = ({ action }: Change): boolean => action !== "create";
export const existsAfter = ({ action }: Change): boolean => action !== "destroy" && action !== "forget";
const createsObject = ({ action }: Change): boolean => action === "create" || action === "replace";

/** Google accepts `projects/p/instances/name` wherever it accepts `name`. */
const normalizeName = (name: string): string => name.replace(/^projects\/.*\//, "");

/** Lists the keys that `paths` make in `values`. There are several if a path leads through a list. */
function listKeys(values: JsonObject, paths: readonly string[]): string[] {
  return paths.reduce(
    (keys, path) => {
      const names = selectValues({ value: values, path: [] }, path).flatMap(({ value }) => stringsIn(value));
      return keys.flatMap((key) => (names.length > 0 ? names : [""]).map((name) => `${key}\0${normalizeName(name)}`));
    },
    [""],
  );
}

/** The resources of one type in a plan, and the objects that they configure, by the key of each object. */
export class TargetIndex {
  readonly #resourcesBefore: ReadonlyMap<string | undefined, readonly Change[]>;
  readonly #resourcesAfter: ReadonlyMap<string | undefined, readonly Change[]>;
  readonly #existingObjects = new Map<string, Change>();
  readonly #createdKeys = new Set<string>();
  readonly #evaluations = new WeakMap<PlannedRoot, Evaluation>();

  constructor(
    private readonly root: PlannedRoot,
    resourceType: string,
    private readonly target: PolicyTarget,
  ) {
    const changes = [...root.plan.changes.values()].filter(
      ({ address, isDeposed }) => address.mode === "managed" && !isDeposed,
    );
    const resources = changes.filter(({ address }) => address.type === resourceType);
    this.#resourcesBefore = groupBy(resources.filter(existsBefore), (change) => this.getKeyBefore(change));
    this.#resourcesAfter = groupBy(resources.filter(existsAfter), (change) => this.findKeyAfter(change));
    const paths = Object.values(target.keys);
    for (const change of changes.filter((candidate) => this.#managesTarget(candidate))) {
      const keysBefore = new Set(existsBefore(change) ? listKeys(change.before, paths) : []);
      for (const key of keysBefore) this.#existingObjects.set(key, change);
      // An update creates an object too if it adds one to a list, as with a column family.
      for (const key of existsAfter(change) ? listKeys(change.after, paths) : [])
        if (createsObject(change) || !keysBefore.has(key)) this.#createdKeys.add(key);
    }
  }

  /** Returns the key of the object that `change` configured before the plan. */
  getKeyBefore(change: Change): string | undefined {
    return this.#findKey(change.before);
  }

  /** Returns the key of the object that `change` will configure, or `undefined` if it is unknown until apply. */
  findKeyAfter(change: Change): string | undefined {
    const names = Object.keys({ ...this.target.keys, ...this.target.appliesIf });
    return this.#findKey(resolvePlannedValues(this.root, change, names));
  }

  listResourcesBefore(key: string): readonly Change[] {
    return this.#resourcesBefore.get(key) ?? [];
  }

  listResourcesAfter(key: string): readonly Change[] {
    return this.#resourcesAfter.get(key) ?? [];
  }

  /** Returns the change of the resource that manages the object with `key`, if the state has one. */
  findExistingObject(key: string): Change | undefined {
    return this.#existingObjects.get(key);
  }

  isObjectDestroyed(key: string): boolean {
    const change = this.#existingObjects.get(key);
    return change !== undefined && destroysObject(change);
  }

  /** Whether the plan creates the object that `change` will configure. */
  isObjectCreated(change: Change): boolean {
    const key = this.findKeyAfter(change);
    if (key !== undefined)
      return this.#createdKeys.has(key) && (!this.#existingObjects.has(key) || this.isObjectDestroyed(key));
    return this.root.withOwnSteps((root) => this.#referencesCreatedObject(root, change)) === true;
  }

  #managesTarget({ address }: Change): boolean {
    return address.mode === "managed" && (this.target.types?.includes(address.type) ?? true);
  }

  #findKey(values: JsonObject): string | undefined {
    const [key] = listKeys(values, Object.keys(this.target.keys));
    return key?.includes(UNKNOWN_PART) || !passesTests(values, this.target.appliesIf) ? undefined : key;
  }

  /** Whether the unknown key of `change` is exactly that of a created object, however the source passes it on. */
  #referencesCreatedObject(root: PlannedRoot, change: Change): boolean {
    const evaluation =
      this.#evaluations.get(root) ?? root.supposing((instance) => this.#addPlaceholders(root, instance));
    this.#evaluations.set(root, evaluation);
    const configured = argumentsIn(evaluation, change.address);
    const names = Object.keys(this.target.keys);
    const values = Object.fromEntries(names.map((name) => [name, toJson(attributeIn(configured, name) ?? NULL)]));
    const isKnown = names.some((name) => values[name] !== null);
    const hasCreatedKey = isKnown && listKeys(values, names).some((key) => this.#createdKeys.has(key));
    return hasCreatedKey || Object.values(values).includes(CREATED_OBJECT);
  }

  /** Returns the planned value of `instance`, with `CREATED_OBJECT` for each unknown identifier of a created object. */
  #addPlaceholders(root: PlannedRoot, instance: ResourceInstance): Value | undefined {
    const change = root.plan.changes.get(instance.id);
    if (!change || !existsAfter(change) || !marksAny(change.unknown)) return undefined;
    const identifiers = ["id", ...Object.entries(this.target.keys).flat()];
    const findIdentifier = (): Value | undefined => {
      if (this.#managesTarget(change)) return createsObject(change) ? string(CREATED_OBJECT) : undefined;
      // The identifier may pass through another resource or a data source, as in `aws_s3_bucket_versioning.this.id`.
      return attributeIn(instance.arguments(), Object.keys(this.target.keys)[0] ?? "");
    };
    return mapAttributes(valueAfter(change), (value, name) =>
      value.kind === "unknown" && identifiers.includes(name) ? (findIdentifier() ?? value) : value,
    );
  }
}

const indexCache = new WeakMap<PlannedRoot, Map<string, TargetIndex>>();

export function getTargetIndex(root: PlannedRoot, resourceType: string, target: PolicyTarget): TargetIndex {
  const indexes = indexCache.get(root) ?? new Map<string, TargetIndex>();
  const index = indexes.get(resourceType) ?? new TargetIndex(root, resourceType, target);
  indexCache.set(root, indexes.set(resourceType, index));
  return index;
}
