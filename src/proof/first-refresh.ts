import type { InitialisedRoot } from "../runner/init.ts";
import type { Variation } from "../runner/plan.ts";
import { keepRefresh, type Refresh } from "../runner/without-refresh.ts";
import type { ProofRoot } from "./proof-root.ts";
import { providerSourcesOf } from "./provider-sources.ts";
import { linesByVariable } from "./witness-batches.ts";

const keptRefreshes = new WeakMap<ProofRoot["firstPlan"], Refresh | undefined>();

/** An edit or a move may make a provider's setting known or unknown, and a witness may give it another value. */
function mayRedirectProvider({ planned }: ProofRoot, { edits = [], tfvars, movedState }: Variation): boolean {
  const { includeResource, variables } = providerSourcesOf(planned.tree);
  const lines = linesByVariable(tfvars ?? "");
  return (
    ((edits.length > 0 || movedState !== undefined) && includeResource) || variables.some((name) => lines.has(name))
  );
}

/** What the first plan saw, if a second plan would see the same. */
export function refreshFor(root: ProofRoot, initialised: InitialisedRoot, variation: Variation): Refresh | undefined {
  if (mayRedirectProvider(root, variation)) return undefined;
  const { firstPlan, planned } = root;
  if (!keptRefreshes.has(firstPlan)) {
    const file = "file" in firstPlan.saved ? firstPlan.saved.file : undefined;
    keptRefreshes.set(firstPlan, file === undefined ? undefined : keepRefresh(initialised, file, planned.plan));
  }
  return keptRefreshes.get(firstPlan);
}
