import { affectedChangeSteps } from "../../analysis/cause-steps.ts";
import { differingAttributes } from "../../analysis/differences.ts";
import { ignoredChanges } from "../../analysis/lifecycle.ts";
import { argumentsIn, instancesIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { mapAttributes, unknownAt } from "../../analysis/values.ts";
import { addressesOf, type AffectedChange } from "../../analysis/what-if.ts";
import type { Change } from "../../engine/plan.ts";
import { VOLATILE } from "../../eval/call.ts";
import { type Origin, originsOf, UNKNOWN, type Value } from "../../eval/value.ts";
import { callsFunction } from "../../hcl/queries.ts";
import { contains } from "../../hcl/source.ts";
import { allAttributes, attributeOf } from "../../hcl/walk.ts";
import { getDependencyGraph, listTargets, reachesResource } from "../../modules/dependency-graph.ts";
import type { Located } from "../../modules/tree.ts";
import { REPLACING_ARGUMENTS } from "../../providers/index.ts";
import { code, stepAt } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import type { Claim } from "../rule.ts";
import { describeVolatility } from "./describe.ts";

type VolatileCall = Extract<Origin, { kind: "function" }>;

const VOLATILE_FUNCTION_NAMES = [...VOLATILE].flatMap((name) => [name, `core::${name}`]);

/** A check of the syntax alone, so that a root that never calls a function such as `timestamp()` is not evaluated. */
function mayCallVolatileFunction(block: Located): boolean {
  const graph = getDependencyGraph(block.node);
  const { nodes, paths } = graph.traceUpstream(block, { edges: "reference", stopAt: reachesResource });
  const declarations = listTargets(paths).map(({ declaration }) => declaration);
  return [...nodes, ...declarations].some(({ syntax }) => callsFunction(syntax, ...VOLATILE_FUNCTION_NAMES));
}

/** The changes that some volatile reads will cause in every later plan, directly or through other such changes. */
function perpetualChanges(root: PlannedRoot, reads: ReadonlySet<string>): AffectedChange[] {
  const volatileIds = new Set(reads);
  const traced = root.supposing((instance) => {
    const takesVolatileValue = (): boolean =>
      addressesOf(originsOf(instance.arguments())).some((id) => volatileIds.has(id));
    if (instance.address.mode !== "data" || !(reads.has(instance.id) || takesVolatileValue())) return undefined;
    volatileIds.add(instance.id);
    return mapAttributes(root.plannedValue(instance), (_, name) => unknownAt(instance.id, name));
  });
  const affectedChanges = new Map<string, AffectedChange>();
  const assess = (change: Change): AffectedChange | undefined => {
    const resource = root.blockOf(change.address)?.declaration;
    const given = change.address.mode === "managed" ? argumentsIn(traced, change.address) : undefined;
    if (!resource || !given || !["create", "update", "replace"].includes(change.action)) return undefined;
    const takesVolatileValue = (value: Value | undefined): boolean =>
      addressesOf(originsOf(value ?? UNKNOWN)).some((id) => volatileIds.has(id));
    const volatileArguments = differingAttributes(change).filter(
      (name) => takesVolatileValue(given.entries.get(name)) && ignoredChanges(resource, name).length === 0,
    );
    const forcing = volatileArguments.filter((name) =>
      change.action === "create"
        ? REPLACING_ARGUMENTS.test(`${resource.type}.${name}`)
        : change.action === "replace" && (change.replacePaths?.some(([first]) => first === name) ?? true),
    );
    const action = forcing.length > 0 ? "replace" : "update";
    return volatileArguments.length > 0
      ? {
          change: { ...change, action },
          otherwise: "no-op",
          attributes: forcing.length > 0 ? forcing : volatileArguments,
          sources: [],
        }
      : undefined;
  };
  // Repeats until a pass finds no further change, because each change that is found can cause others.
  for (let known = -1; known < affectedChanges.size;) {
    known = affectedChanges.size;
    for (const change of root.plan.changes.values()) {
      const affected = affectedChanges.has(change.id) ? undefined : assess(change);
      if (affected) affectedChanges.set(change.id, affected);
      // A new resource's values are all unknown today, which says nothing about later plans.
      if (affected && change.action !== "create") volatileIds.add(change.id);
    }
  }
  return [...affectedChanges.values()];
}

/** Findings for the data sources whose arguments come from a function such as `timestamp()` or `uuid()`. */
export function volatileInSource(root: PlannedRoot): Claim[] {
  const found = root
    .resources("data")
    .filter((block) => !block.declaration.inCheck && mayCallVolatileFunction(block))
    .flatMap((block) =>
      instancesIn(root.planned, block).flatMap((read) => {
        const calls = [...read.arguments().entries].flatMap(([argument, value]) =>
          originsOf(value)
            .filter((origin): origin is VolatileCall => origin.kind === "function")
            .map((call) => ({ argument, call })),
        );
        return calls[0] ? [{ block, read, ...calls[0] }] : [];
      }),
    );
  return [...groupBy(found, ({ call }) => call.range).values()].map((group) => {
    const [{ block, read, argument, call }] = group;
    const affectedChanges = perpetualChanges(root, new Set(group.map((each) => each.read.id)));
    const { arguments: written, syntax } = block.declaration;
    const argumentSyntax =
      allAttributes(written).find((each) => contains(each, call.range)) ??
      attributeOf(written, argument) ??
      written.blocks.find(({ type }) => type === argument);
    const [affected] = affectedChanges;
    return describeVolatility(root, {
      block,
      at: argumentSyntax ?? syntax,
      reason: `${code(read.id)} takes ${code(`${call.name}()`)}, which is never the same twice`,
      advice: `Give it a value that is kept in the state, from a ${call.name.endsWith("timestamp") ? "`time_static`" : "`random_uuid` or `random_password`"} resource, say, or take the call out.`,
      cause: [
        stepAt(call.range, `${code(`${call.name}()`)} gives a new value in every plan.`),
        stepAt(syntax, `${code(read.id)} takes it in ${code(argument)}.`),
        ...(affected ? affectedChangeSteps(root, [read.address], affected, "new each time") : []),
      ],
      affectedChanges,
    });
  });
}
