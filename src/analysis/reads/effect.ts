import { type Action, type AttributePath, type Change, destroysObject, pathsOverlap } from "../../engine/plan.ts";
import type { JsonObject } from "../../eval/json.ts";
import type { Mapping } from "../../eval/value.ts";
import { collectIdentifiers, collectStringLiterals } from "../../hcl/queries.ts";
import { attributeOf, blocksOf } from "../../hcl/walk.ts";
import type { Resource } from "../../modules/module.ts";
import { GRANT, READS_RIGHTS } from "../../providers/conventions.ts";
import { FILE_READS, FILE_WRITERS, FOREIGN_READS, READS_OF_MANY_FILES } from "../../providers/index.ts";
import { providerNameOf } from "../../providers/type-patterns.ts";
import { isUnset } from "../agreement.ts";
import { argumentsIn, type PlannedRoot } from "../planned-root.ts";
import { type AlteredPart, partsOutside } from "./altered-parts.ts";
import { isInertRelabelling, onlyRelabels, searchesByChangedLabel } from "./label-changes.ts";
import { changeMentions, resultMentions, stillMentions } from "./mentions.ts";
import { partsOfOwnObject } from "./own-object.ts";
import {
  asksById,
  findsAfter,
  findsBefore,
  isConstant,
  isOtherObject,
  isSameObject,
  namesOneObject,
  type Query,
  relationOf,
} from "./query-matching.ts";

/** A query with its last result. */
export interface QueryWithResult extends Query {
  readonly result: JsonObject;
}

/** What applying one change can do to the result of a read. */
export interface Effect {
  readonly change: Change;
  readonly parts: readonly AlteredPart[];
}

/** What the source says of a changing resource. */
export interface ChangeSource {
  /** Absent if the source no longer has the block. */
  readonly block?: Resource;
  readonly written?: () => Mapping | undefined;
}

/** Undefined means that the change has nothing to do with the read. */
type Alteration = readonly AlteredPart[] | undefined;

const ALL: Alteration = [{ path: [], certain: true }];
const PERHAPS_ALL: Alteration = [{ path: [], certain: false }];

const serviceOf = (type: string): string => type.split("_", 2).join("_").replace(/s$/, "");

/** The change is to the very object that the read finds. */
function onItsObject(read: QueryWithResult, change: Change, { written }: ChangeSource): Alteration {
  const staysInPlace =
    (change.action === "update" || change.action === "replace") && findsAfter(read, change) !== false;
  return staysInPlace ? partsOfOwnObject(read, change, written?.()) : ALL;
}

function onFile(read: QueryWithResult, change: Change, source: ChangeSource): Alteration {
  const [found, willFind] = [findsBefore(read, change), findsAfter(read, change)];
  if (found === false && willFind === false) return undefined;
  if (found === true && !READS_OF_MANY_FILES.has(read.type)) return onItsObject(read, change, source);
  return (found ?? willFind) === undefined ? PERHAPS_ALL : ALL;
}

/** The change is to an object of the kind that the read looks for. */
function onItsKind(read: QueryWithResult, change: Change, source: ChangeSource): Alteration {
  const [found, willFind] = [findsBefore(read, change), findsAfter(read, change)];
  const findsOne = relationOf(read, change.address.type) === "one";
  const isNamed = findsOne && namesOneObject(read);
  const isItsObject = findsOne && change.action !== "create" && isSameObject(read.result, change.before);
  // A search for the newest object finds another when its own is replaced.
  if ((isItsObject && (isNamed || change.action === "update")) || (isNamed && found === true))
    return onItsObject(read, change, source);
  if (isItsObject) return ALL;
  if (found === false && willFind === false) return undefined;
  if (isInertRelabelling(change, read.knowledge) && !searchesByChangedLabel(read, change)) {
    const mayBeItsObject = findsOne && !isOtherObject(read, read.result, change.before);
    return mayBeItsObject ? inDoubt(onItsObject(read, change, source)) : undefined;
  }
  if (change.action === "update" && found === true && willFind === true)
    return partsOutside(["ids", "arns", "names"], read.result);
  if (willFind === true || found === true) return ALL;
  // No other object can take the name of one that exists.
  const isAnother = isNamed && found === false && change.action !== "create" && !isUnset(read.result.id);
  return isAnother ? undefined : PERHAPS_ALL;
}

const inDoubt = (parts: Alteration): Alteration => parts?.map((part) => ({ ...part, certain: false }));

/** Whether a change of another kind of object can reach the object that a read finds. */
function mayReach(read: QueryWithResult, change: Change): boolean {
  const { knowledge } = read;
  const { type } = change.address;
  const isAlteredByIt = knowledge.relates(read.type, "alteredBy", type);
  if (knowledge.isAmong("accountReads", read.type) && !isAlteredByIt) return false;
  const isMadeByIt = knowledge.relates(read.type, "madeBy", type);
  const areSeparable = knowledge.hasSeparateServices(type) && knowledge.hasSeparateServices(read.type);
  if (areSeparable && isInertRelabelling(change, knowledge)) {
    // What makes an object may pass its labels on.
    return isMadeByIt || (isAlteredByIt && searchesByChangedLabel(read, change));
  }
  if (isAlteredByIt || isMadeByIt || !areSeparable || knowledge.isAmong("orchestrators", type)) return true;
  if (GRANT.test(type) && !READS_RIGHTS.test(knowledge.kindOf(read.type))) return false;
  return (
    serviceOf(type) === serviceOf(read.type) ||
    changeMentions(change, read.result) ||
    resultMentions(read.result, change)
  );
}

/** The attributes of a read's object that a change of another kind leaves, although it reaches the object. */
function attributesKeptThrough(read: QueryWithResult, change: Change): readonly string[] {
  const { knowledge, result } = read;
  const { type } = change.address;
  if (!namesOneObject(read)) return [];
  const fixed = knowledge.fixedAttributesOf(read.type);
  if (knowledge.relates(read.type, "madeBy", type)) {
    const keepsObject = change.action === "update" && (onlyRelabels(change) || stillMentions(change, result));
    return keepsObject ? fixed : [];
  }
  // An object may go with its namespace, group or cluster.
  if (destroysObject(change) && resultMentions(result, change)) return [];
  // What a chart or a manifest makes, it can make anew under the same name.
  const mayRemake =
    providerNameOf(type) !== providerNameOf(read.type) &&
    (knowledge.isAmong("orchestrators", type) || !knowledge.hasSeparateServices(type));
  return mayRemake && !asksById(read) ? knowledge.listFor("fixedAttributes", read.type) : fixed;
}

/**
 * The change is to another kind of object, which may still be attached to the object that the read finds (a rule of a
 * security group), or create that object.
 */
const onAnotherKind = (read: QueryWithResult, change: Change): Alteration =>
  mayReach(read, change) ? partsOutside(attributesKeptThrough(read, change), read.result) : undefined;

/**
 * An external program can read anything. It is taken to ignore an object's labels if its arguments mention neither the
 * object nor labels.
 */
function mayReadLabels({ arguments: given }: Query, { before }: Change): boolean {
  const text = JSON.stringify(given);
  const namesIt = [before.id, before.arn, before.name].some((name) => typeof name === "string" && text.includes(name));
  return namesIt || /(?<![a-z])(tag|label|describe)/i.test(text);
}

const EVENTS: Partial<Record<Action, RegExp>> = {
  create: /_create\b/,
  update: /_update\b/,
  replace: /_create\b|_destroy\b/,
  destroy: /_destroy\b/,
};

/** Whether a change sets off an `action_trigger` of its resource. Like a provisioner, an action may write anything. */
export function triggersAction({ action }: Change, block: Resource | undefined): boolean {
  const triggers = block?.lifecycle ? blocksOf(block.lifecycle, "action_trigger") : [];
  return triggers
    .flatMap((trigger) => attributeOf(trigger, "events") ?? [])
    .flatMap((events) => [...collectIdentifiers(events), ...collectStringLiterals(events)])
    .some((event) => EVENTS[action]?.test(event));
}

function alterationOf(read: QueryWithResult, change: Change, source: ChangeSource): Alteration {
  const { knowledge } = read;
  const { type } = change.address;
  if (isConstant(read) || change.action === "forget") return undefined;
  // A provisioner may write anything, and ordering a read after a provisioner is a proper use of `depends_on`.
  const runsProvisioner = change.action !== "update" && (source.block?.provisioners.length ?? 0) > 0;
  const runsProgram = runsProvisioner || triggersAction(change, source.block);
  if (runsProgram && !knowledge.isAmong("accountReads", read.type)) return ALL;
  // A subscription or a billing account is the team's to alter, unlike a cloud's list of zones.
  if (runsProgram && namesOneObject(read)) return partsOutside(knowledge.fixedAttributesOf(read.type), read.result);
  if (knowledge.isAmong("stateOnlyResources", type)) return undefined;
  if (relationOf(read, type)) return (FILE_WRITERS.has(type) ? onFile : onItsKind)(read, change, source);
  if (knowledge.isAmong("programReads", read.type))
    return onlyRelabels(change) && !mayReadLabels(read, change) ? undefined : PERHAPS_ALL;
  if (FOREIGN_READS.has(read.type) || FILE_READS.has(read.type))
    return knowledge.hasSeparateServices(type) && !type.endsWith("_object") ? undefined : PERHAPS_ALL;
  return FILE_WRITERS.has(type) && knowledge.hasSeparateServices(read.type) ? undefined : onAnotherKind(read, change);
}

/** What a change does to a read's result. Undefined if the change has nothing to do with the read. */
export function effectOf(read: QueryWithResult, change: Change, source: ChangeSource): Effect | undefined {
  const parts = alterationOf(read, change, source);
  return parts && { change, parts };
}

export const sourceOfChange = (root: PlannedRoot, { address }: Change): ChangeSource => ({
  block: root.blockOf(address)?.declaration,
  written: () => argumentsIn(root.planned, address),
});

/** What an effect alters at, above or under a path of the result: a part that is certain, if any is. */
export function partAlteredAt({ parts }: Effect, path: AttributePath): AlteredPart | undefined {
  const overlapping = parts.filter((part) => pathsOverlap(part.path, path));
  return overlapping.find(({ certain }) => certain) ?? overlapping[0];
}
