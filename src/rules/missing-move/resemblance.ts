import { levelsOf } from "../../analysis/changes/setting.ts";
import { type Address, blockAddress, type InstanceKey } from "../../modules/address.ts";
import { GRANTEE } from "../../providers/conventions.ts";
import { STATE_ONLY_RESOURCES } from "../../providers/index.ts";
import { isSecretGenerator } from "../../providers/object-identity.ts";
import type { Prose } from "../../report/finding.ts";
import { identifies, isNameTag, type NamePath, namesObject } from "./argument-roles.ts";
import type { MovedPair, Resemblance } from "./pairing.ts";

/** What a plan or a scan has found in comparing an instance that goes with one that comes. */
export interface PairEvidence {
  readonly differing: readonly NamePath[];
  /** The arguments that take from something that is not paired yet. */
  readonly pending: readonly NamePath[];
  readonly equal: readonly NamePath[];
  /** How many uses of the new one were uses of the old one. */
  readonly sharedUses: number;
  /** Something uses the new one that is new itself, and is not paired. */
  readonly hasNewUser: boolean;
  /** It takes a text from its `for_each` item that the old one had too. */
  readonly hasSameItem?: boolean;
  /** An object that has a name moves between the same two module instances. */
  readonly hasNamedSibling?: boolean;
  /** For a generated secret: a user or a parent has the same identifying arguments on both sides. */
  readonly hasSameOwner?: boolean;
}

/** Whether a key that says who or what an instance is for has become another. A number says no such thing. */
export function hasOtherKey(from: Address, to: Address): boolean {
  const keysOf = (address: Address): InstanceKey[] =>
    levelsOf(address)
      .map(({ key }) => key)
      .filter((key) => typeof key === "string" && !/^\d+$/.test(key));
  const [old, now] = [keysOf(from), keysOf(to)];
  return old.length > 0 && now.length > 0 && old.some((key) => !now.includes(key));
}

/** A new key for a generated value is how it is rotated, and its users stay the same. */
const mayBeRotated = ({ from: { address: old }, to: { address: now } }: MovedPair): boolean =>
  (STATE_ONLY_RESOURCES.test(now.type) || isSecretGenerator(now.type)) &&
  blockAddress(old) === blockAddress(now) &&
  typeof old.key === "string" &&
  typeof now.key === "string" &&
  old.key !== now.key;

/** Two passwords, or two servers, can have equal arguments whoever they are for. */
function mayBeForOther(
  pair: MovedPair,
  { equal, sharedUses, hasNewUser, hasSameItem, hasNamedSibling }: PairEvidence,
): boolean {
  const { from, to } = pair;
  if (equal.some((path) => namesObject(to.address.type, path))) return false;
  if (sharedUses > 0) return mayBeRotated(pair) && !hasSameItem;
  const saysWhomItIsFor = equal.some((path) => GRANTEE.test(path.at(-1) ?? ""));
  const followsSibling = hasNamedSibling === true && from.address.key === to.address.key;
  return hasNewUser || (hasOtherKey(from.address, to.address) && !saysWhomItIsFor && !followsSibling && !hasSameItem);
}

const argumentNames = (paths: readonly NamePath[]): string[] => [...new Set(paths.map(([name = ""]) => name))];

function findDoubt(pair: MovedPair, evidence: PairEvidence): Prose | undefined {
  if (isSecretGenerator(pair.to.address.type)) {
    if (!evidence.hasSameOwner) return "no user or parent shows that the generated value has the same owner";
    return mayBeRotated(pair) && !evidence.hasSameItem ? "its new key may be a rotation" : undefined;
  }
  return mayBeForOther(pair, evidence) ? "nothing but its address says what it is for" : undefined;
}

export function resemblanceOf(pair: MovedPair, evidence: PairEvidence): Resemblance {
  const { differing, pending, equal, sharedUses } = evidence;
  const { type } = pair.to.address;
  if (differing.length > 0) {
    // With an equal name argument, another `Name` tag may be a new tag of the same object.
    const hasEqualName = equal.some((path) => namesObject(type, path));
    const isOther =
      differing.some((path) => identifies(type, path) && !(hasEqualName && isNameTag(path))) ||
      equal.length < argumentNames(differing).length;
    return { likeness: isOther ? "other" : "doubtful", differing: argumentNames(differing), sharedUses };
  }
  const doubt = findDoubt(pair, evidence);
  return { likeness: pending.length > 0 ? "pending" : "same", differing: argumentNames(pending), sharedUses, doubt };
}
