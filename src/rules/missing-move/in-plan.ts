import { AddressBlocks } from "../../analysis/address-blocks.ts";
import { harmIn, impactOf } from "../../analysis/cause-steps.ts";
import { declarationPlace } from "../../analysis/changes/declaration-place.ts";
import { isConfiguredAsInBase } from "../../analysis/compare-with-base.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { findStateAdoption } from "../../analysis/state-adoption.ts";
import { listUndeclaredObjects } from "../../analysis/undeclared-objects.ts";
import { valueBefore } from "../../analysis/values.ts";
import { type AffectedChange, WhatIf } from "../../analysis/what-if.ts";
import { hasFeature } from "../../engine/language-features.ts";
import type { Change } from "../../engine/plan.ts";
import { blockAddress, resourceId } from "../../modules/address.ts";
import { nodeAt } from "../../modules/tree.ts";
import { getTypeFamily } from "../../providers/object-identity.ts";
import { code, type Impact, type Prose } from "../../report/finding.ts";
import { either, names } from "../../report/phrases.ts";
import type { Claim, DraftFinding } from "../rule.ts";
import { byCause } from "./cause.ts";
import { describeDoubts, describeMoves } from "./describe.ts";
import { writeStatements } from "./fix.ts";
import { ValuesIfMoved } from "./if-moved.ts";
import { type LinkedMoves, linkMoves } from "./linked-moves.ts";
import { type MovedPair, pairInstances, type Unpaired } from "./pairing.ts";
import { PlanComparison } from "./plan-judge.ts";
import { buildRemoveAndImportFix } from "./remove-and-import.ts";
import { type Inventory, statementsFor } from "./statements.ts";

/** What the second plan has to show. */
export interface PlannedMoves {
  readonly namesKeys: boolean;
}

function changesToPair(root: PlannedRoot): { destroyed: Change[]; created: Change[] } {
  const changes = [...root.plan.changes.values()].filter(({ isDeposed }) => !isDeposed);
  const getFamily = ({ address }: Change): string => getTypeFamily(address.type);
  const destroyed = changes.filter(({ action }) => action === "destroy");
  const destroyedFamilies = new Set(destroyed.map(getFamily));
  const created = changes.filter(
    (change) => (change.action === "create" || change.imports) && destroyedFamilies.has(getFamily(change)),
  );
  if (created.length === 0) return { destroyed: [], created };
  const createdFamilies = new Set(created.map(getFamily));
  const blocks = new AddressBlocks(root.tree);
  // `shared-state` reports the objects of another root module. A `moved` block would take them from it.
  const foreignObjects = new Set(findStateAdoption(root.facts) ? listUndeclaredObjects(root) : []);
  return {
    // A `removed` block says that the loss is meant.
    destroyed: destroyed.filter(
      (change) =>
        createdFamilies.has(getFamily(change)) &&
        !foreignObjects.has(change) &&
        !blocks.naming("removed", "from", change.address),
    ),
    created,
  };
}

function inventoryOf({ tree, plan }: PlannedRoot): Inventory {
  const managed = [...plan.changes.values()].filter(
    ({ address, isDeposed }) => address.mode === "managed" && !isDeposed,
  );
  return {
    tree,
    stored: managed.filter(({ action }) => action !== "create"),
    declared: managed.filter(({ action }) => action !== "destroy" && action !== "forget"),
  };
}

/** Returns why the engine rejects the `moved` blocks of `moves`, or `undefined` if it accepts them. */
function findMovedBlockObstacle({ tree, facts }: PlannedRoot, { statements }: LinkedMoves): Prose | undefined {
  if (!hasFeature(facts.engine, "movedBlock")) return "Terraform before 1.1 has no `moved` blocks.";
  if (hasFeature(facts.engine, "crossPackageMove")) return undefined;
  const isInDownloadedModule = (blockArgument: string, { address }: Unpaired): boolean =>
    blockArgument.includes(resourceId(address)) && nodeAt(tree, address.module)?.downloaded === true;
  const entersDownloadedModule = statements.some(({ from, to, pairs }) =>
    pairs.some((pair) => isInDownloadedModule(from, pair.from) || isInDownloadedModule(to, pair.to)),
  );
  return entersDownloadedModule ? "Terraform before 1.3 has no `moved` blocks for a downloaded module." : undefined;
}

/** Returns the fields of a finding that say what is lost: `pairs`, and the `dependents` that change with them. */
function describeLoss(
  root: PlannedRoot,
  pairs: readonly MovedPair[],
  dependents: readonly AffectedChange[],
  verb = "created again",
): Pick<DraftFinding, "severity" | "message" | "impact" | "inBase"> {
  const spared = impactOf(dependents);
  const lost = names(pairs.map(({ from }) => from.id));
  const further = spared.length > 0 ? ` With ${either(pairs.length, "it", "them")}, ${harmIn(spared)}.` : "";
  const isInBase = root.facts.base !== undefined && pairs.every(({ to }) => isConfiguredAsInBase(root, to.address));
  return {
    severity: "error",
    message: `${lost} ${either(pairs.length, "is", "are")} destroyed, and ${verb} as ${names(pairs.map(({ to }) => to.id))}.${further}`,
    impact: [...pairs.map(({ from }): Impact => ({ address: from.id, action: "destroy" })), ...spared],
    ...(isInBase && { inBase: true }),
  };
}

function claimFor(root: PlannedRoot, moves: LinkedMoves, dependents: readonly AffectedChange[]): Claim<PlannedMoves> {
  const pairs = moves.statements.flatMap((statement) => statement.pairs);
  const spared = dependents.filter(({ change }) => moves.spared.has(change.id));
  const draft: DraftFinding = {
    ...describeMoves(moves, writeStatements(moves.statements, root.facts.base), root.tree, root.facts.engine),
    ...describeLoss(root, pairs, spared),
  };
  const obstacle = findMovedBlockObstacle(root, moves);
  if (obstacle === undefined)
    return { draft, fixDetails: { namesKeys: moves.statements.some(({ namesKeys }) => namesKeys) } };
  const description = `${obstacle} To keep the objects, restore their old addresses, or upgrade Terraform and check again.`;
  return {
    draft: { ...draft, fix: { description }, proofReason: undefined },
    stateFix: {
      moves: pairs.map(({ from, to }) => ({ from: from.previousId ?? from.id, to: to.id })),
      description: "Or run these `state mv` commands just before the apply.",
    },
  };
}

/** Most providers reject a `moved` block between two types, and an object that is imported needs none. */
const needsImport = ({ from, to }: MovedPair<Change>): boolean => to.imports || from.address.type !== to.address.type;

/** Returns one claim for all `pairs`, because the ID of one imported object is often an argument of another. */
function buildImportClaims(
  root: PlannedRoot,
  pairs: readonly MovedPair<Change>[],
  dependents: readonly AffectedChange[],
): Claim<PlannedMoves>[] {
  const [first] = pairs;
  if (!first) return [];
  const { engine } = root.facts;
  const destroyed = [...root.plan.changes.values()].filter(({ action }) => action === "destroy");
  const isDeclared = ({ address }: Change): boolean => root.blockOf(address) !== undefined;
  const isImported = pairs.every(({ to }) => to.imports);
  const lost = names(pairs.map(({ from }) => from.id));
  const draft: DraftFinding = {
    ...declarationPlace(root, first.to.address),
    ...describeLoss(root, pairs, dependents, isImported ? "also imported" : undefined),
    title: isImported
      ? `imports the object of ${lost}, which the plan destroys`
      : `destroys ${lost} to create the same object as a ${code(first.to.address.type)}`,
    subject: `${blockAddress(first.to.address)} from ${blockAddress(first.from.address)}`,
    cause: [],
    fix: buildRemoveAndImportFix(pairs, { engine, destroyed, isDeclared }, { engine }),
  };
  return [{ draft }];
}

export function missingMovesIn(root: PlannedRoot): Claim<PlannedMoves>[] {
  const { destroyed, created } = changesToPair(root);
  if (destroyed.length === 0) return [];
  const values = new ValuesIfMoved(root);
  const comparison = new PlanComparison(root, values, destroyed);
  const { certain, doubtful } = pairInstances(created, (pairs) => comparison.judgeWith(pairs));

  const findDependents = (pairs: readonly MovedPair<Change>[]): readonly AffectedChange[] => {
    if (pairs.length === 0) return [];
    const spared = new Map(pairs.map(({ from, to }) => [to.id, valueBefore(from)]));
    return new WhatIf(root, root.planned, (read) => values.valueOfRead(read), { spared }).affectedChanges();
  };
  const importPairs = certain.filter(needsImport);
  const movePairs = certain.filter((pair) => !needsImport(pair));
  const dependents = findDependents(movePairs);
  const groups = linkMoves(byCause(statementsFor(movePairs, inventoryOf(root)), root.tree), root, dependents);
  return [
    ...groups.map((moves) => claimFor(root, moves, dependents)),
    ...buildImportClaims(root, importPairs, findDependents(importPairs)),
    ...describeDoubts(doubtful, root.tree, root.facts.engine).map((draft) => ({ draft })),
  ];
}
