import { covers } from "../analysis/error-location.ts";
import type { Diagnostic } from "../engine/diagnostics.ts";
import type { Engine, PlanRun } from "../engine/engine.ts";
import { isLanguageError, isUnknownRepetition } from "../engine/faults.ts";
import { NO_PLAN } from "../engine/plan.ts";
import { getDependencyGraph } from "../modules/dependency-graph.ts";
import { listArgumentNodes, listDeclarationNodes } from "../modules/graph-nodes.ts";
import { providerOf } from "../modules/provider-blocks.ts";
import { addressOf, declarationsIn } from "../modules/tree.ts";
import type { RootSources } from "../roots/root-source.ts";
import type { FailedInit, InitialisedRoot, RootAfterInit } from "./init.ts";
import { planRoot } from "./plan.ts";
import type { PlanAndState } from "./read-plan.ts";

/** What the engine made of a root as the pull request has it. */
export interface FirstPlan {
  readonly root: RootAfterInit;
  readonly sources: RootSources;
  /** The command that the errors are from. */
  readonly command: "init" | "plan";
  readonly errors: readonly Diagnostic[];
  /** Absent for a plan from an earlier step, which does not hold them. */
  readonly warnings?: readonly Diagnostic[];
  /** The plan, or the file that an engine can show. Hundreds of roots could not all keep their plans in memory. */
  readonly saved: PlanAndState | { readonly engine: Engine; readonly file: string | undefined };
}

const NOT_PLANNED: PlanAndState = { plan: NO_PLAN, stored: undefined };

export const failedInit = (root: FailedInit, sources: RootSources): FirstPlan => ({
  root,
  sources,
  command: "init",
  errors: root.errors,
  saved: NOT_PLANNED,
});

/**
 * Older engines save no failed plan. A plan of just the reads behind an unknown `count` or `for_each`, or behind the
 * provider of a block that fails, shows whether and why they are deferred.
 */
async function planReadsBehind(
  root: InitialisedRoot,
  { head }: RootSources,
  errors: readonly Diagnostic[],
): Promise<string | undefined> {
  const start = declarationsIn(head.tree).flatMap(({ node, declaration }) => {
    const own = errors.filter((error) => covers(declaration.syntax, error));
    if (own.some(isUnknownRepetition)) return listDeclarationNodes({ node, declaration });
    const failsInProvider = declaration.kind === "resource" && own.some((error) => !isLanguageError(error));
    const provider = failsInProvider ? providerOf({ node, declaration }) : undefined;
    return provider ? listArgumentNodes(provider.node, "provider", provider.block) : [];
  });
  const upstream = getDependencyGraph(head.tree).findUpstreamDeclarations(start, { edges: "reference" });
  const dataSources = upstream.filter(({ declaration }) => declaration.id.startsWith("data."));
  const targets = dataSources.map((dataSource) => `-target=${addressOf(dataSource)}`);
  return targets.length > 0 ? (await planRoot(root, targets)).file : undefined;
}

export async function firstPlanFrom(
  root: InitialisedRoot,
  sources: RootSources,
  { errors, warnings, file }: PlanRun,
): Promise<FirstPlan> {
  const saved = { engine: root.engine, file: file ?? (await planReadsBehind(root, sources, errors)) };
  return { root, sources, command: "plan", errors, warnings, saved };
}
