import type { Change } from "../engine/plan.ts";
import { memberOf } from "../eval/json.ts";
import { attributeOf } from "../hcl/walk.ts";
import { blockAddress } from "../modules/address.ts";
import { type DependencyPath, getDependencyGraph, listPathSteps } from "../modules/dependency-graph.ts";
import { omitDependsOn } from "../modules/graph-nodes.ts";
import { addressOf, type Located } from "../modules/tree.ts";
import { type CauseStep, code, type Impact, type Prose, stepAt } from "../report/finding.ts";
import { groupBy } from "../report/group.ts";
import { either, names } from "../report/phrases.ts";
import { Drift } from "./changes/drift.ts";
import { differingAttributes, differingKeys } from "./differences.ts";
import type { PlannedRoot } from "./planned-root.ts";
import type { AffectedChange } from "./what-if.ts";

/** The names of the arguments that a change alters. Values are left out, because any value may be a secret. */
function changedArguments(change: Change, block: Located | undefined): string[] {
  const changed = differingAttributes(change);
  const syntax = block?.declaration.kind === "resource" ? block.declaration.arguments : undefined;
  const written = changed.filter(
    (name) => syntax && (attributeOf(syntax, name) ?? syntax.blocks.find(({ type }) => type === name)),
  );
  return written.length > 0 ? written : changed.filter((name) => memberOf(change.unknown, name) !== true);
}

/** A refresh also reports a `null` that became an empty map, so not all drift is of the arguments that change. */
function undoesDrift(root: PlannedRoot, change: Change, changed: readonly string[]): boolean {
  const drift = new Drift(root);
  return changed.some((name) => drift.touches(change, [name]));
}

function describeChange(root: PlannedRoot, change: Change, changed: readonly string[]): Prose {
  const withKeys = changed.flatMap((name) => {
    const keys =
      /^(tags|labels)/.test(name) && memberOf(change.afterSensitive, name) !== true
        ? differingKeys(change, name)
        : undefined;
    return keys?.length ? keys.map((key) => `${name}[${JSON.stringify(key)}]`) : [name];
  });
  const drifted = root.plan.drifted.has(change.id);
  switch (change.action) {
    case "create":
      return drifted ? "was deleted outside Terraform, and is created again" : "is created";
    case "update":
      return `changes ${names(withKeys) || "in place"}${drifted && undoesDrift(root, change, changed) ? ", after it was changed outside Terraform" : ""}`;
    case "replace":
      return `is replaced${changed.length > 0 ? `, with a new ${names(withKeys)}` : ""}`;
    default:
      return change.action === "forget" ? "is taken out of the state" : "is destroyed";
  }
}

/** The step that says what a pending change is, at the argument that changes. */
export function changeStep(root: PlannedRoot, change: Change): CauseStep[] {
  const block = root.blockOf(change.address);
  if (!block) return [];
  const changed = change.action === "create" ? [] : changedArguments(change, block);
  const place = attributeOf(block.declaration.arguments, changed[0] ?? "") ?? block.declaration.syntax;
  return [stepAt(place, `${code(change.id)} ${describeChange(root, change, changed)}.`)];
}

/**
 * One step for each local, variable and output in `path`, in the direction that the value flows.
 */
export function stepsAlong(path: DependencyPath | undefined): CauseStep[] {
  const [, ...between] = listPathSteps(path);
  return between.map(({ to }) => {
    const { node, declaration } = to;
    const passed =
      declaration.kind === "variable" && node.parent
        ? attributeOf(node.parent.call.arguments, declaration.name)
        : undefined;
    return stepAt(passed ?? declaration.syntax, `It passes through ${code(addressOf(to))}.`);
  });
}

/** The shortest chain of references from `user` to one of `blocks`. Ignores `depends_on`, which carries no value. */
export function wayFrom(blocks: ReadonlySet<string>, user: Located): DependencyPath | undefined {
  const graph = getDependencyGraph(user.node);
  const reachesBlock = ({ to }: DependencyPath): boolean => blocks.has(addressOf(to));
  const start = omitDependsOn(graph.listInputNodes(user, "reference"));
  return graph.findUpstream(start, { edges: "reference", stopAt: reachesBlock }).find(reachesBlock);
}

/**
 * The steps from one of `reads` to the argument that forces an affected change.
 *
 * @param state what is wrong with the argument's value, such as "unknown"
 */
export function affectedChangeSteps(
  root: PlannedRoot,
  reads: readonly Change["address"][],
  affected: AffectedChange,
  state: Prose,
): CauseStep[] {
  const block = root.blockOf(affected.change.address);
  if (!block) return [];
  const way = wayFrom(new Set(reads.map(blockAddress)), block);
  const place = attributeOf(block.declaration.arguments, affected.attributes[0] ?? "") ?? block.declaration.syntax;
  const effect = affected.change.action === "replace" ? "forces a replacement" : "shows as an update";
  const subject = `${names(affected.attributes)} of ${code(affected.change.id)} ${either(affected.attributes.length, "is", "are")}`;
  return [...stepsAlong(way), stepAt(place, `${subject} ${state}, which ${effect}.`)];
}

export const impactOf = (affectedChanges: readonly AffectedChange[]): Impact[] =>
  affectedChanges
    .map(({ change, attributes }): Impact => ({
      address: change.id,
      action: change.action === "replace" ? "replace" : "update",
      attributes,
    }))
    .sort((a, b) => Number(a.action === "update") - Number(b.action === "update"));

const PARTICIPLES = { replace: "replaced", destroy: "destroyed", update: "updated" };

/**
 * An impact as a clause: "`a` and `b` are replaced, and `c` is destroyed". Names updates only if there is nothing
 * worse.
 */
export function harmIn(impact: readonly Impact[]): Prose {
  const worst = impact.filter(({ action }) => action !== "update");
  return [...groupBy(worst.length > 0 ? worst : impact, ({ action }) => action)]
    .map(
      ([action, all]) =>
        `${names(all.map(({ address }) => address))} ${either(all.length, "is", "are")} ${PARTICIPLES[action]}`,
    )
    .join(", and ");
}
