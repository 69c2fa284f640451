import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { type Change, destroysObject } from "../../engine/plan.ts";
import type { JsonObject } from "../../eval/json.ts";
import { originsOf } from "../../eval/value.ts";
import { type ListTarget, OTHER_ARGUMENTS } from "../../providers/list-owners/list-owner.ts";
import { matching } from "../../providers/type-patterns.ts";
import { groupBy, remembered } from "../../report/group.ts";

/** The attributes of an IAM resource that `OTHER_ARGUMENTS` does not cover. */
const NON_TARGET_ATTRIBUTES = new Set(["id", "etag", "members", "policy_data"]);

/** These are unknown in a new resource that omits them, unless its type is named after one of them. */
const COMPUTED_SCOPE = new Set(["project", "location", "region", "zone"]);

/** Creating a resource of such a type adopts an existing object. */
const ADOPTING_TYPE = /^aws_default_/;

type ObjectIndex = ReadonlyMap<string, readonly { readonly type: string }[]>;

const getLastSegment = (reference: string): string => reference.slice(reference.lastIndexOf("/") + 1);

/** Lists the values by which other resources can refer to an object of `type` with these `attributes`. */
export function listIdentifiers(type: string, attributes: JsonObject): string[] {
  const kind = type.slice(type.lastIndexOf("_") + 1);
  return ["id", "arn", "name", "slug", "email", "object_id", kind, `${kind}_id`, `${kind}_name`]
    .map((name) => attributes[name])
    .filter((value) => typeof value === "string")
    .filter((value) => value !== "");
}

const isTargetArgument = ({ typesByArgument }: ListTarget, name: string): boolean =>
  name in typesByArgument || (OTHER_ARGUMENTS in typesByArgument && !NON_TARGET_ATTRIBUTES.has(name));

/** Lists the name and the value of each known argument in `attributes` that selects `target`. */
export const listTargetArguments = (target: ListTarget, attributes: JsonObject): [string, string][] =>
  Object.entries(attributes).flatMap(([name, value]): [string, string][] =>
    typeof value === "string" && value !== "" && isTargetArgument(target, name) ? [[name, value]] : [],
  );

/** Returns true if the replacement `change` selects another target. Engines before 0.15 do not report that. */
export const changesTarget = ({ replacePaths, reason }: Change, target: ListTarget): boolean =>
  replacePaths?.some(([name]) => isTargetArgument(target, String(name))) ?? reason === undefined;

const createsObject = ({ action, address }: Change): boolean =>
  (action === "create" || action === "replace") && !ADOPTING_TYPE.test(address.type);

function indexObjects(changes: readonly Change[], side: "before" | "after"): ObjectIndex {
  const objects = changes.flatMap(({ address: { type }, [side]: attributes }) =>
    [...new Set(listIdentifiers(type, attributes).map(getLastSegment))].map((identifier) => ({ type, identifier })),
  );
  return groupBy(objects, ({ identifier }) => identifier);
}

function refersToIndexedObject(index: ObjectIndex, target: ListTarget, attributes: JsonObject): boolean {
  return listTargetArguments(target, attributes).some(([name, value]) => {
    const typePattern = matching(target.typesByArgument[name] ?? target.typesByArgument[OTHER_ARGUMENTS] ?? []);
    return index.get(getLastSegment(value))?.some(({ type }) => typePattern.test(type)) === true;
  });
}

function serializeTarget({ address }: Change, target: ListTarget, attributes: JsonObject): string {
  const selectors = listTargetArguments(target, attributes).filter(
    ([name]) => !COMPUTED_SCOPE.has(name) || address.type.includes(`_${name}_`),
  );
  return JSON.stringify([address.type, selectors.map(([name, value]) => [name, getLastSegment(value)]).sort()]);
}

/** Determines what a plan does to the objects whose lists its resources manage. */
export class Targets {
  readonly #createdObjects: ObjectIndex;
  readonly #destroyedObjects: ObjectIndex;
  readonly #destroyedByType: ReadonlyMap<string, readonly Change[]>;
  readonly #previousTargetCache = new Map<string, { item: ReadonlySet<string> }>();

  constructor(private readonly root: PlannedRoot) {
    const changes = [...root.plan.changes.values()];
    const destroyed = changes.filter((change) => destroysObject(change) && !change.forgetsOldObject);
    this.#createdObjects = indexObjects(changes.filter(createsObject), "after");
    this.#destroyedObjects = indexObjects(destroyed, "before");
    this.#destroyedByType = groupBy(
      destroyed.filter(({ action }) => action === "destroy"),
      ({ address }) => address.type,
    );
  }

  /** Returns true if the plan destroys the object that `change` managed until now. */
  isDestroyed(change: Change, target: ListTarget): boolean {
    return refersToIndexedObject(this.#destroyedObjects, target, change.before);
  }

  /** Returns true if the plan creates the object that `change` manages from now on. */
  isCreated(change: Change, target: ListTarget): boolean {
    if (refersToIndexedObject(this.#createdObjects, target, change.after)) return true;
    const configured = argumentsIn(this.root.planned, change.address)?.entries ?? [];
    return [...configured].some(
      ([name, value]) =>
        isTargetArgument(target, name) &&
        originsOf(value).some((origin) => {
          const upstream = origin.kind === "attribute" ? this.root.plan.changes.get(origin.address) : undefined;
          return upstream !== undefined && createsObject(upstream);
        }),
    );
  }

  /** Returns true if a resource that the plan destroys has the same target as `change`, and so shows its entries. */
  hasPreviousOwner(change: Change, target: ListTarget): boolean {
    const { type } = change.address;
    const previousTargets = remembered(
      this.#previousTargetCache,
      type,
      () =>
        new Set(this.#destroyedByType.get(type)?.map((previous) => serializeTarget(previous, target, previous.before))),
    );
    return previousTargets.has(serializeTarget(change, target, change.after));
  }
}
