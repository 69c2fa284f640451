import { levelsOf } from "../../analysis/changes/setting.ts";
import type { EngineVersion } from "../../engine/version.ts";
import { hasFeature } from "../../engine/language-features.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { type ModuleNode, nodeAt } from "../../modules/tree.ts";
import { code, type Prose, startOf, stepAt } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { counted, either, names } from "../../report/phrases.ts";
import type { DraftFinding } from "../rule.ts";
import { causeOfMove, type MoveGroup } from "./cause.ts";
import { anchorOf, type MoveFix } from "./fix.ts";
import type { DoubtfulPair } from "./pairing.ts";

const MAX_MOVES_SHOWN = 5;

function titleOf({ cause: { block, isKey }, statements }: MoveGroup): Prose {
  const [only, other] = statements;
  if (only && !other && !isKey) return `moves ${code(only.from)} to ${code(only.to)} with no \`moved\` block`;
  if (isKey) return `gives instances of ${code(block.declaration.id)} new keys with no \`moved\` block`;
  return `gives ${names(statements.map(({ from }) => from))} new addresses with no \`moved\` block`;
}

/** A `removed` block accepts no instance key, and no resource that is still declared. */
function canUseRemovedBlocks({ statements }: MoveGroup, tree: ModuleNode, engine: EngineVersion | undefined): boolean {
  const oldBlocks = statements.flatMap(({ pairs }) => pairs.flatMap(({ from }) => levelsOf(from.address).slice(-1)));
  return (
    hasFeature(engine, "removedBlockLifecycle") &&
    !oldBlocks.some(({ module, id }) => nodeAt(tree, module)?.module.declarations.has(id))
  );
}

/** The parts of a finding that a plan and a scan share. */
export function describeMoves(
  group: MoveGroup,
  { edits, misspelt }: MoveFix,
  tree: ModuleNode,
  engine?: EngineVersion,
): Pick<DraftFinding, "file" | "line" | "title" | "subject" | "cause" | "fix" | "proofReason"> {
  const { cause, statements } = group;
  const [typo] = misspelt;
  const moves = statements
    .slice(0, MAX_MOVES_SHOWN)
    .map((each) => stepAt(anchorOf(each) ?? cause.at, `${code(each.from)} is now ${code(each.to)}.`));
  const typos = misspelt.map(({ written, meant }) =>
    stepAt(written, `A \`moved\` block names ${code(serializeSyntax(written))}, where ${code(meant)} is meant.`),
  );
  const added = statements.length - misspelt.filter(({ isEnough }) => isEnough).length;
  const steps = [
    added > 0 && `add ${added === 1 ? "a" : added} \`moved\` ${either(added, "block", "blocks")}`,
    typo && "correct the `moved` block",
  ].filter(Boolean);
  return {
    ...startOf(typo && added === 0 ? typo.written : cause.at),
    title:
      typo && added === 0
        ? `has a \`moved\` block that names ${code(serializeSyntax(typo.written))} in place of ${code(typo.meant)}`
        : titleOf(group),
    subject: cause.block.declaration.id,
    cause: [...typos, ...moves],
    ...(!edits && { proofReason: "plangate does not edit JSON files. The steps name each block's `from` and `to`." }),
    fix: {
      description: `To keep the objects, ${steps.join(" and ")}. If they are meant to be recreated, ${canUseRemovedBlocks(group, tree, engine) ? "add a `removed` block with `destroy = true` for each old resource, or " : ""}ignore this finding.`,
      ...(edits && { edits }),
    },
  };
}

function describeDoubtfulFix({ from, to }: DoubtfulPair, engine: EngineVersion | undefined): Prose {
  const hasSameType = from.address.type === to.address.type;
  const step = hasFeature(engine, "movedBlock") ? "add a `moved` block" : "run `state mv`";
  return hasSameType
    ? `If it is the same object, ${step} from ${code(from.id)} to ${code(to.id)}. A wrong move would hand the object to another owner, so no edit is offered.`
    : `If it is the same object, remove ${code(from.id)} from the state without destroying it, and import it as ${code(to.id)}.`;
}

/** One notice for each new block or call. */
export function describeDoubts(
  pairs: readonly DoubtfulPair[],
  tree: ModuleNode,
  engine?: EngineVersion,
): DraftFinding[] {
  const located = pairs.flatMap((pair) => {
    const cause = causeOfMove(pair, tree);
    return cause ? [{ pair, cause }] : [];
  });
  return [...groupBy(located, ({ cause }) => cause.at).values()].map((same) => {
    const [{ pair, cause }] = same;
    const more = same.length > 1 ? ` So too for ${counted(same.length - 1, "more instance")}.` : "";
    return {
      severity: "notice",
      ...startOf(cause.at),
      title: `may give ${names(same.map((each) => each.pair.from.id))} a new address`,
      message: `${code(pair.from.id)} is destroyed, and ${code(pair.to.id)} resembles it, but ${pair.doubt}.${more}`,
      subject: `${cause.block.declaration.id} in doubt`,
      cause: [],
      impact: [],
      fix: { description: describeDoubtfulFix(pair, engine) },
      introduced: true,
    };
  });
}
