import { endsOf } from "../../analysis/address-blocks.ts";
import { levelsOf } from "../../analysis/changes/setting.ts";
import { movedBlock } from "../../edits/moved-blocks.ts";
import { insertAfter, replaceText, toEdits } from "../../edits/text-changes.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import type { Range } from "../../hcl/source.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Block, Expression } from "../../hcl/syntax.ts";
import { ancestry, type ModuleNode, subtree } from "../../modules/tree.ts";
import type { Edit } from "../../report/finding.ts";
import { groupBy, remembered } from "../../report/group.ts";
import type { RootSource } from "../../roots/root-source.ts";
import type { MoveStatement } from "./statements.ts";

const isSpelled = (address: Expression | undefined, text: string): boolean =>
  address !== undefined && serializeSyntax(address) === text;

/** A module's `moved` blocks. An old one may be what another state still needs, so only new ones are corrected. */
interface MovedBlocks {
  readonly added: readonly Block[];
  readonly oldSources: ReadonlySet<string>;
}

function movedBlocksOf(node: ModuleNode, base: RootSource | undefined): MovedBlocks {
  const blocksIn = (side: ModuleNode | undefined): Block[] =>
    side?.module.otherBlocks.filter(({ type }) => type === "moved") ?? [];
  const spelledEnds = (block: Block): string[] => Object.values(endsOf(block)).map((end) => (end ? spell(end) : ""));
  const before = blocksIn(base ? subtree(base.tree).find(({ prefix }) => prefix === node.prefix) : node).map(
    spelledEnds,
  );
  const old = new Set(before.map((ends) => ends.join()));
  return {
    added: blocksIn(node).filter((block) => !old.has(spelledEnds(block).join())),
    oldSources: new Set(before.map(([source = ""]) => source)),
  };
}

/** An end of a `moved` block that is wrong. The engine ignores a source that it does not know. */
export interface MisspeltEnd {
  readonly written: Expression;
  readonly meant: string;
  /** The corrected block makes the move, so that no new one is needed. */
  readonly isEnough: boolean;
}

function misspeltEnd({ from, to, pairs }: MoveStatement, { added, oldSources }: MovedBlocks): MisspeltEnd | undefined {
  // A plan has moved the object to the misspelt address already.
  const isMoved = pairs.every(({ from: { id, previousId = id } }) => previousId !== id);
  for (const { from: source, to: target } of added.map(endsOf)) {
    if (!source || !target) continue;
    // A search and replace has renamed the target of an old block too, which has to stay as it was.
    if (isSpelled(target, to) && oldSources.has(spell(source)))
      return { written: target, meant: from, isEnough: false };
    if (isSpelled(target, to)) return { written: source, meant: from, isEnough: true };
    if (isSpelled(isMoved ? target : source, from)) return { written: target, meant: to, isEnough: true };
  }
  return undefined;
}

/** The block of a statement's own module that its target lies in. */
export function anchorOf({ home, pairs: [pair] }: MoveStatement): Range | undefined {
  const level = pair && levelsOf(pair.to.address)[ancestry(home).length - 1];
  return home.module.declarations.get(level?.id ?? "")?.syntax;
}

export interface MoveFix {
  /** Absent if a file cannot be edited. */
  readonly edits: readonly Edit[] | undefined;
  readonly misspelt: readonly MisspeltEnd[];
}

export function writeStatements(statements: readonly MoveStatement[], base: RootSource | undefined): MoveFix {
  const newBlocks = new Map<ModuleNode, { item: MovedBlocks }>();
  const mends = statements.map((each) =>
    misspeltEnd(
      each,
      remembered(newBlocks, each.home, () => movedBlocksOf(each.home, base)),
    ),
  );
  const misspelt = mends.filter((mend) => mend !== undefined);
  const byAnchor = groupBy(
    statements.filter((_, at) => !mends[at]?.isEnough),
    anchorOf,
  );
  const added = [...byAnchor].flatMap(([anchor, all]) =>
    anchor ? [insertAfter(anchor, all.map(({ from, to }) => `\n${movedBlock(from, to)}`).join(""))] : [],
  );
  const changes = [...added, ...misspelt.map(({ written, meant }) => replaceText(written, meant))];
  return { edits: byAnchor.has(undefined) ? undefined : toEdits(changes), misspelt };
}
