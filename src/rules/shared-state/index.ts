import type { PlannedRoot } from "../../analysis/planned-root.ts";
import { findStateAdoption, type StateAdoption } from "../../analysis/state-adoption.ts";
import { listUndeclaredObjects } from "../../analysis/undeclared-objects.ts";
import type { Change } from "../../engine/plan.ts";
import type { Impact, Prose } from "../../report/finding.ts";
import { names } from "../../report/phrases.ts";
import type { Claim, Rule } from "../rule.ts";

const listImpact = ({ plan }: PlannedRoot): Impact[] =>
  [...plan.changes.values()].flatMap(({ id, action }) =>
    action === "destroy" || action === "replace" || action === "update" ? { address: id, action } : [],
  );

function describeOwner(owners: readonly string[], undeclared: readonly Change[]): Prose {
  const sentences = [
    owners.length > 0 && `That state is also the state of ${names(owners)}, so each apply would undo the other's.`,
    undeclared.length > 0 &&
      `The plan destroys ${names(undeclared.map(({ id }) => id))}, which this root module never declared, so the state belongs to another one.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function findSharedState(root: PlannedRoot, { setting, location }: StateAdoption): Claim[] {
  const owners = root.facts.listStateOwners?.() ?? [];
  const undeclared = listUndeclaredObjects(root);
  if (owners.length === 0 && undeclared.length === 0) return [];
  const cause = setting
    ? `This change alters the ${setting}.`
    : `This ${root.facts.stateSettings?.isNewEnvironment ? "environment" : "root module"} is new, and its state is in use.`;
  const acceptance =
    owners.length === 0
      ? " If this root module is meant to take the state over, declare those objects, or give each a `removed` block."
      : "";
  return [
    {
      draft: {
        severity: "error",
        ...location,
        title: `points the root module at the state of ${owners.length > 0 ? names(owners) : "another one"}`,
        message: `${cause} ${describeOwner(owners, undeclared)}`,
        subject: "shared state",
        cause: [],
        impact: listImpact(root),
        fix: {
          description: `Give this root module a state of its own, such as another \`key\`, \`prefix\`, \`path\` or workspace.${acceptance}`,
        },
        introduced: true,
      },
    },
  ];
}

export const sharedState: Rule<"plan"> = {
  name: "shared-state",
  summary: "A root module that is new, or that gets another state location, uses the state of another root module.",
  worksFrom: "plan",
  headline: { harm: "lost-state", noun: "root", predicate: "would use the state of another" },
  check({ root }) {
    const adoption = findStateAdoption(root.facts);
    return adoption ? findSharedState(root, adoption) : [];
  },
};
