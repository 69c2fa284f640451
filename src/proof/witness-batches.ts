// The engine reports the errors of all independent blocks in one plan, so one plan can try many witnesses.
import { groupBy } from "../report/group.ts";
import type { RuleClaim } from "../rules/rule.ts";
import type { ProofRoot } from "./proof-root.ts";
import { providerSourcesOf } from "./provider-sources.ts";

/** One witness, with all the claims that have it. */
export interface SharedWitness {
  readonly claims: readonly RuleClaim[];
  /** Its lines of tfvars, by variable. */
  readonly lines: ReadonlyMap<string, string>;
  /** The variables that decide what happens at the claims' places. Undefined if any may. */
  readonly dependsOn: ReadonlySet<string> | undefined;
}

export const linesByVariable = (tfvars: string): Map<string, string> =>
  new Map(tfvars.split("\n").map((line) => [line.slice(0, line.indexOf(" = ")), line]));

export function sharedWitnessesOf({ planned }: ProofRoot, claims: readonly RuleClaim[]): SharedWitness[] {
  // Any block may use a provider.
  const ofProviders = providerSourcesOf(planned.tree).variables;
  return [...groupBy(claims, ({ finding }) => finding.witness?.tfvars ?? "")].map(([tfvars, sharing]) => ({
    claims: sharing,
    lines: linesByVariable(tfvars),
    dependsOn: sharing.every(({ dependsOnVariables }) => dependsOnVariables)
      ? new Set([...ofProviders, ...sharing.flatMap(({ dependsOnVariables = [] }) => dependsOnVariables)])
      : undefined,
  }));
}

/** Whether one witness gives a variable a value that the places of another would notice. */
const disturbs = (one: SharedWitness, other: SharedWitness): boolean =>
  [...one.lines].some(([name, line]) =>
    other.lines.has(name) ? other.lines.get(name) !== line : other.dependsOn?.has(name) !== false,
  );

/** Within a batch, each place sees just what it would see with its own witness alone. */
function batchesOf(witnesses: readonly SharedWitness[]): SharedWitness[][] {
  const batches: SharedWitness[][] = [];
  for (const witness of witnesses) {
    const fitting = batches.find((batch) =>
      batch.every((other) => !disturbs(witness, other) && !disturbs(other, witness)),
    );
    if (fitting) fitting.push(witness);
    else batches.push([witness]);
  }
  return batches;
}

export const tfvarsOf = (batch: readonly SharedWitness[]): string =>
  [...new Set(batch.flatMap(({ lines }) => [...lines.values()]))].join("\n");

/**
 * Settles all witnesses in few plans. `tryBatch` gives those of a batch that its plan has left open, and has to settle a
 * batch of one. They are tried again without the others, and in halves if the plan has settled none.
 */
export async function settleInBatches(
  witnesses: readonly SharedWitness[],
  tryBatch: (batch: readonly SharedWitness[]) => Promise<readonly SharedWitness[]>,
): Promise<void> {
  const queue: (readonly SharedWitness[])[] = batchesOf(witnesses);
  for (const batch of queue) {
    const open = await tryBatch(batch);
    if (open.length === 0 || batch.length === 1) continue;
    const half = Math.ceil(open.length / 2);
    queue.push(...(open.length < batch.length ? [open] : [open.slice(0, half), open.slice(half)]));
  }
}
