import { serializeSyntax } from "../../hcl/serialize.ts";
import { blockAt, levelsOf } from "../../analysis/changes/setting.ts";
import { formatKey } from "../../modules/address.ts";
import type { ModuleCall } from "../../modules/module.ts";
import { addressOf, callsOf, type Located, type ModuleNode, subtree } from "../../modules/tree.ts";
import { names } from "../../report/phrases.ts";
import type { RootSource, RootSources } from "../../roots/root-source.ts";
import type { Claim, DraftFinding } from "../rule.ts";
import { byCause, type MoveGroup } from "./cause.ts";
import { describeDoubts, describeMoves } from "./describe.ts";
import { writeStatements } from "./fix.ts";
import { type MovedPair, pairInstances } from "./pairing.ts";
import {
  ANY_KEY,
  evaluatedWithDefaults,
  instancesInSource,
  moduleOfCall,
  type SourceInstance,
} from "./source-instances.ts";
import { type ScannedSource, SourceComparison } from "./source-judge.ts";
import { movesWithin, type StatedMove, statedMovesIn, withoutStated } from "./stated-moves.ts";
import { type MoveStatement, statementsFor } from "./statements.ts";

/** The same for all instances that need no `moved` block to follow each other. The engine gives a resource its `[0]` itself. */
function identityOf({ address }: SourceInstance, keyedByCallers: ReadonlySet<string>): string {
  return levelsOf(address)
    .map((level) => {
      const isOfResource = !level.id.startsWith("module.");
      if (typeof level.key === "number") return isOfResource ? level.id : `${level.id}[0]`;
      return level.id + formatKey(level.key !== undefined && keyedByCallers.has(blockAt(level)) ? ANY_KEY : level.key);
    })
    .join(".");
}

function describe(group: MoveGroup, head: RootSource, base: RootSource): DraftFinding {
  const namesCallersKeys = ({ from, to }: MoveStatement): boolean =>
    [from, to].some((address) => address.includes(formatKey(ANY_KEY)));
  const needsCallers = group.statements.some(namesCallersKeys);
  const described = describeMoves(
    group,
    needsCallers ? { edits: undefined, misspelt: [] } : writeStatements(group.statements, base),
    head.tree,
  );
  const lost = names(group.statements.map(({ from }) => from));
  const advice =
    "The keys are the callers' own, so no block in this module can name them. Keep the old keys, or tell its users which `moved` blocks to write.";
  return {
    severity: "warning",
    ...described,
    message: `Everyone who uses this module would have ${lost} destroyed, and created again at the new address.`,
    impact: [],
    ...(needsCallers && { fix: { description: advice }, cause: [], proofReason: undefined }),
    introduced: true,
  };
}

const callsIn = ({ tree }: RootSource): Located<ModuleCall>[] =>
  subtree(tree).flatMap((node) => callsOf(node.module).map((declaration) => ({ node, declaration })));

/** A call that goes, and one of the same module that comes, are compared by their arguments alone. */
function wholeCalls(head: RootSource, base: RootSource): (call: Located<ModuleCall>) => boolean {
  const [now, old] = [callsIn(head), callsIn(base)];
  const onlyIn = (
    calls: readonly Located<ModuleCall>[],
    others: readonly Located<ModuleCall>[],
  ): Located<ModuleCall>[] => {
    const present = new Set(others.map(addressOf));
    return calls.filter((call) => !present.has(addressOf(call)));
  };
  const [coming, going] = [onlyIn(now, old), onlyIn(old, now)];
  const [comingModules, goingModules] = [new Set(coming.map(moduleOfCall)), new Set(going.map(moduleOfCall))];
  const whole = [...coming, ...going].filter(
    (call) => comingModules.has(moduleOfCall(call)) && goingModules.has(moduleOfCall(call)),
  );
  const addresses = new Set(whole.map(addressOf));
  return (call) => addresses.has(addressOf(call));
}

/** The moves that one module has to state: among its own blocks, and into or out of those that it calls. */
function missingMovesOfModule(head: RootSource, base: RootSource, stated: readonly StatedMove[]): DraftFinding[] {
  const isWhole = wholeCalls(head, base);
  const [declared, stored] = [instancesInSource(head, isWhole), instancesInSource(base, isWhole)];

  const keyedByCallers = new Set(
    [...declared, ...stored].flatMap(({ address }) =>
      levelsOf(address)
        .filter(({ key }) => key === ANY_KEY)
        .map(blockAt),
    ),
  );
  const without = (all: readonly SourceInstance[], others: readonly SourceInstance[]): SourceInstance[] => {
    const present = new Set(others.map((other) => identityOf(other, keyedByCallers)));
    return all.filter((instance) => !present.has(identityOf(instance, keyedByCallers)));
  };
  const { removed, added } = withoutStated(
    { going: without(stored, declared), coming: without(declared, stored), declared },
    stated,
  );
  if (removed.length === 0 || added.length === 0) return [];

  const scanned = (source: RootSource): ScannedSource => ({ source, withDefaults: evaluatedWithDefaults(source) });
  const comparison = new SourceComparison(scanned(head), scanned(base), removed, added);
  const { certain, doubtful } = pairInstances(added, (pairs) => comparison.judgeWith(pairs));
  // A move within one called module is found when that module is judged.
  const isOfThisModule = ({ from, to }: MovedPair): boolean => {
    const [old, now] = [from.address.module[0], to.address.module[0]];
    return !old || old.name !== now?.name || old.key !== now.key;
  };
  const statements = statementsFor(certain.filter(isOfThisModule), { tree: head.tree, stored, declared });
  return [
    ...byCause(statements, head.tree).map((group) => describe(group, head, base)),
    ...describeDoubts(doubtful.filter(isOfThisModule), head.tree),
  ];
}

/** A module with those that it calls, apart from its own callers. */
function detached(node: ModuleNode, parent?: ModuleNode["parent"]): ModuleNode {
  const children = new Map<string, ModuleNode>();
  const copy = { ...node, parent, prefix: parent ? `${parent.node.prefix}${parent.call.id}.` : "", children };
  for (const [name, child] of node.children)
    children.set(name, detached(child, child.parent && { node: copy, call: child.parent.call }));
  return copy;
}

const serializeModule = ({ module }: ModuleNode): string =>
  [...[...module.declarations.values()].map(({ syntax }) => syntax), ...module.otherBlocks]
    .map(serializeSyntax)
    .join("\n");

/** For a scan: the blocks that have another address than in the base, with no `moved` block. Each edited module is judged for all its users. */
export function missingMovesInSource({ head, base }: RootSources): Claim[] {
  if (!base) return [];
  const byFolder = (source: RootSource): Map<string, ModuleNode> =>
    new Map(
      subtree(source.tree)
        .slice(1)
        .map((node) => [node.module.folder, node]),
    );
  const stated = statedMovesIn(head.tree);
  const formerModules = byFolder(base);
  const called = [...byFolder(head)].flatMap(([folder, node]) => {
    const former = formerModules.get(folder);
    const alone = (source: RootSource, tree: ModuleNode): RootSource => ({
      tree: detached(tree),
      inputs: new Map(),
      sources: source.sources,
    });
    return former && serializeModule(former) !== serializeModule(node)
      ? [[alone(head, node), alone(base, former), movesWithin(node, stated)] as const]
      : [];
  });
  const edited =
    serializeModule(head.tree) === serializeModule(base.tree) ? called : [[head, base, stated] as const, ...called];
  return edited.flatMap((sides) => missingMovesOfModule(...sides)).map((draft) => ({ draft }));
}
