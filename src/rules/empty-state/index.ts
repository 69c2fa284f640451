import { isDeepStrictEqual } from "node:util";
import { firstFileOf } from "../../analysis/error-location.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { startsEmpty } from "../../engine/plan.ts";
import { serializeSyntax } from "../../hcl/serialize.ts";
import { isManaged, type Module } from "../../modules/module.ts";
import { addressOf, declarationsIn } from "../../modules/tree.ts";
import { startOf } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import { stateMoveOf } from "../../roots/state-move.ts";
import type { Claim, DraftFinding, Rule } from "../rule.ts";

/** That a new folder is an old root under another name is a guess, unless it declares just the same. */
function isSurelySameRoot(head: Module, base: Module): boolean {
  const serializeDeclarations = ({ declarations }: Module): string[] =>
    [...declarations.values()].map(({ syntax }) => serializeSyntax(syntax)).sort();
  return head.folder === base.folder || isDeepStrictEqual(serializeDeclarations(head), serializeDeclarations(base));
}

function findEmptyState(root: PlannedRoot): Claim[] {
  const { head, base, stateSettings } = root.facts;
  if (!startsEmpty(root.plan) || !base) return [];
  const declared = declarationsIn(base.tree).filter(
    ({ node, declaration }) =>
      isManaged(declaration) || (declaration.kind === "module" && !node.children.has(declaration.name)),
  );
  if (declared.length === 0) return [];
  const move = stateMoveOf(root.facts);
  if (!move) return [];

  const { setting, at } = move;
  const place = at ? startOf(at) : { file: firstFileOf(head.tree.module), line: 1 };
  const draft: DraftFinding = {
    severity:
      isSurelySameRoot(head.tree.module, base.tree.module) && stateSettings?.formerUnit?.isCertain !== false
        ? "error"
        : "warning",
    ...place,
    title: "points the root at an empty state",
    message: `This change alters the ${setting}, and the state there is empty. An apply would create ${names(declared.map(addressOf))} anew, and no plan would manage what the old state holds.`,
    subject: "state",
    cause: [],
    impact: [],
    fix: {
      description:
        "If the setting is mistyped, correct it. If the state is meant to move, copy it first with `init -migrate-state`, and run the check again. If this root was never applied, ignore or accept this finding.",
    },
    introduced: true,
  };
  return [{ draft }];
}

export const emptyState: Rule<"plan"> = {
  name: "empty-state",
  summary: "The change points a root at an empty state, although the base declares resources.",
  worksFrom: "plan",
  headline: { harm: "lost-state", noun: "root", predicate: "would start from an empty state" },
  check: ({ root }) => findEmptyState(root),
};
