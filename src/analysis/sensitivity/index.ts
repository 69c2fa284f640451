// Decides what is sensitive. `sources.ts` lists the sources, and `MarkedSource` propagates them through one revision.
// Each kind of output has its own file: `safe-values.ts`, `previews.ts`, `object-identifiers.ts`, `map-keys.ts`,
// `instance-keys.ts`, `diagnostics.ts` and `witnesses.ts`.
import { type Change, marksAny } from "../../engine/plan.ts";
import { memberOf } from "../../eval/json.ts";
import { blockAddress } from "../../modules/address.ts";
import type { SearchStart } from "../../modules/dependency-graph.ts";
import { isSecretGenerator } from "../../providers/object-identity.ts";
import { addressInBase } from "../changes/index.ts";
import { attributeSetting } from "../changes/setting.ts";
import type { PlannedRoot } from "../planned-root.ts";
import type { ImportIndex } from "./import-index.ts";
import { MarkedSource } from "./marked-source.ts";
import type { SensitiveSource } from "./sources.ts";

export type RevisionName = "base" | "head";

export class SensitivityAnalysis {
  /** The head with the planned values. */
  readonly head: MarkedSource;
  /** The base with the values from before the plan, or `undefined` if there is no base. */
  readonly base: MarkedSource | undefined;
  readonly imports: { readonly head: ImportIndex; readonly base: ImportIndex | undefined };

  constructor(private readonly root: PlannedRoot) {
    const { head, base } = root.facts;
    this.head = new MarkedSource(root, head, "planned");
    this.base = base && new MarkedSource(root, base, "stored");
    this.imports = { head: this.head.imports, base: this.base?.imports };
  }

  /** Returns true if an `import` block in either revision may identify the object of `change` by a secret. */
  hasSecretImport(change: Change): boolean {
    const blocks = [change.address, addressInBase(this.root, change)].map(blockAddress);
    return blocks.some((block) => this.head.hasSecretImport(block) || this.base?.hasSecretImport(block) === true);
  }

  /** Returns true if a report may identify the object that `change` imports. Its name may be a copy of the import id. */
  canIdentifyImport(change: Change): boolean {
    const { address } = change;
    const isTraceable = this.imports.head.listNodes(blockAddress(address)).length > 0;
    // The id of a generated secret is that secret.
    return isTraceable && !isSecretGenerator(address.type) && !this.hasSecretImport(change);
  }

  /** Returns why `target` may be sensitive, or `undefined` if every source of it is known to be safe. */
  findSensitiveSource(target: SearchStart, revision: RevisionName): SensitiveSource | undefined {
    const [source] = this[revision]?.findSources(target) ?? [{ kind: "unavailable", subject: "the base" } as const];
    return source;
  }

  /** Returns true if `attribute` of `change` may be secret in either revision. Without it, checks the whole resource. */
  mayBeSecret(change: Change, attribute?: string): boolean {
    const path = attribute === undefined ? [] : [attribute];
    const isMasked = [change.beforeSensitive, change.afterSensitive].some(
      (mask) => mask === true || marksAny(attribute === undefined ? mask : memberOf(mask, attribute)),
    );
    return (
      isMasked ||
      this.head.mayBeSecret(attributeSetting(change.address, path)) ||
      this.base?.mayBeSecret(attributeSetting(addressInBase(this.root, change), path)) === true
    );
  }
}

const analysisCache = new WeakMap<PlannedRoot, SensitivityAnalysis>();

/** Returns the memoized analysis of `root`. Use it inside `withOwnSteps`, with the root that the callback receives. */
export function getSensitivityAnalysis(root: PlannedRoot): SensitivityAnalysis {
  const analysis = analysisCache.get(root) ?? new SensitivityAnalysis(root);
  analysisCache.set(root, analysis);
  return analysis;
}
