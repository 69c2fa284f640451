import { isUnset } from "../../analysis/agreement.ts";
import { type Change, marksAny } from "../../engine/plan.ts";
import { fromJson, memberOf } from "../../eval/json.ts";
import { object } from "../../eval/value.ts";
import { blockAddress } from "../../modules/address.ts";
import { areExclusiveTypes, getTypeFamily, isSecretGenerator } from "../../providers/object-identity.ts";
import { code } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { either, names } from "../../report/phrases.ts";
import type { Claim, DraftFinding, PlacedChange, RootTurnover } from "../rule.ts";
import { importsSameObject } from "./object-identity.ts";
import type { MovedPair } from "./pairing.ts";
import { buildRemoveAndImportFix } from "./remove-and-import.ts";
import { differencesIn } from "./stored-comparison.ts";
import { leavesIn, ValueIndex } from "./value-index.ts";

interface RootChange {
  readonly root: RootTurnover;
  readonly change: PlacedChange;
}

/** There is no source to ask across roots, so what the new one leaves empty counts as the provider's doing. */
function isSameObject(destroyed: Change, created: Change): boolean {
  if (created.imports) return importsSameObject(destroyed, created);
  if (areExclusiveTypes(destroyed.address.type, created.address.type)) return false;
  // Equal arguments do not show that two secrets have the same owner.
  if (isSecretGenerator(created.address.type)) return false;
  const known = Object.entries(created.after).filter(
    ([name, value]) => !isUnset(value) && !marksAny(memberOf(created.unknown, name)),
  );
  const now = fromJson(Object.fromEntries(known));
  const differences = differencesIn({
    now,
    old: object(new Map()),
    stored: destroyed.before,
    planned: created.after,
    unknown: created.unknown,
  });
  return differences.length === 0;
}

function describe(moves: readonly [MovedPair<RootChange>, ...MovedPair<RootChange>[]]): Claim {
  const [{ from, to }] = moves;
  const lost = names(moves.map((move) => move.from.change.id));
  const declared = new Set<Change>(from.root.destroyed.filter(({ isStillDeclared }) => isStillDeclared));
  const fix = buildRemoveAndImportFix(
    moves.map((move) => ({ from: move.from.change, to: move.to.change })),
    { ...from.root, isDeclared: (change) => declared.has(change) },
    to.root,
  );
  const isImported = moves.some((move) => move.to.change.imports);
  const taken = isImported ? "imported" : "created with the same arguments";
  const draft: DraftFinding = {
    // An import names the very object. But two accounts may have objects that are just alike.
    severity: isImported ? "error" : "warning",
    ...to.change.declaredAt,
    title: `${isImported ? "imports" : "creates again"} what ${code(from.root.name)} destroys`,
    message: `${lost} ${either(moves.length, "is", "are")} destroyed in ${code(from.root.name)}, and ${taken} in ${code(to.root.name)}.`,
    subject: `${blockAddress(to.change.address)} from ${from.root.name}`,
    cause: [],
    impact: moves.map((move) => ({ address: move.from.change.id, action: "destroy" })),
    fix: { ...fix, description: `A \`moved\` block cannot cross states. ${fix.description}` },
    introduced: true,
    proofReason: "No one plan sees both states.",
  };
  return { draft, root: from.root.name };
}

/** Each destroyed instance with each created one that has its arguments. */
function alikePairs(roots: readonly RootTurnover[]): MovedPair<RootChange>[] {
  const all = (side: "destroyed" | "created"): RootChange[] =>
    roots.flatMap((root) => root[side].map((change) => ({ root, change })));
  const destroyed = all("destroyed");
  const index = new ValueIndex<RootChange>();
  for (const from of destroyed) index.add(from, getTypeFamily(from.change.address.type), from.change.before);
  return (destroyed.length > 0 ? all("created") : []).flatMap((to) => {
    const candidates = index.withRarestOf(getTypeFamily(to.change.address.type), leavesIn(to.change.after)) ?? [];
    return candidates.filter((from) => isSameObject(from.change, to.change)).map((from) => ({ from, to }));
  });
}

/** What one root destroys and another creates, where nothing else is as alike. Two environments of one root are no such pair. */
export function movesBetweenRoots(roots: readonly RootTurnover[]): Claim[] {
  const alike = alikePairs(roots);
  const [byDestroyed, byCreated] = [groupBy(alike, ({ from }) => from), groupBy(alike, ({ to }) => to)];
  const isOnly = ({ from, to }: MovedPair<RootChange>): boolean =>
    byDestroyed.get(from)?.length === 1 && byCreated.get(to)?.length === 1;
  const moves = alike.filter((pair) => isOnly(pair) && pair.from.root.path !== pair.to.root.path);
  return [...groupBy(moves, ({ from, to }) => `${from.root.name}\0${to.root.name}`).values()].map(describe);
}
