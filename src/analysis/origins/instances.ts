import type { Change } from "../../engine/plan.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import type { Address } from "../../modules/address.ts";
import { nodeAt } from "../../modules/tree.ts";
import { code, type Place, startOf } from "../../report/finding.ts";
import type { ResourceAction } from "../../report/resource-change.ts";
import { AddressBlocks } from "../address-blocks.ts";
import type { BaseDiff } from "../base-diff/index.ts";
import { placeOfRemoved } from "../base-diff/source-edit.ts";
import type { Drift } from "../changes/drift.ts";
import { instanceSetting, levelsOf, type Setting } from "../changes/setting.ts";
import type { PlannedRoot } from "../planned-root.ts";
import type { EditSearch } from "./edit-search.ts";
import type { BaseToPlan } from "./evaluations.ts";
import type { Fallbacks } from "./fallbacks.ts";
import { foremost, originAt, ownOrigin, type TracedOrigin } from "./traced.ts";

/** What the tracing of instances shares with that of attributes. */
export interface OriginContext {
  readonly root: PlannedRoot;
  readonly diff: BaseDiff;
  readonly drift: Drift;
  readonly evaluations: BaseToPlan;
  readonly edits: EditSearch;
  readonly fallbacks: Fallbacks;
  readonly fromUpstream: (setting: Setting) => TracedOrigin | undefined;
}

const BLOCK_OF_ACTION = { move: "moved", import: "import", forget: "removed" } as const;

/** Traces why an instance comes, goes or moves. */
export class InstanceOrigins {
  #headBlocks: AddressBlocks | undefined;
  #baseBlocks: AddressBlocks | undefined;

  constructor(private readonly context: OriginContext) {}

  of(action: Exclude<ResourceAction, "update" | "replace">, change: Change): TracedOrigin {
    const { fallbacks } = this.context;
    const { address } = change;
    if (change.isDeposed) return ownOrigin("unapplied");
    if (action === "create") return this.#ofCreated(change);
    if (action === "destroy") return this.#ofDestroyed(change);
    // The engine also moves an instance by itself, when its block gains or loses a `count`.
    const ofInstance = (): TracedOrigin | undefined =>
      action === "forget" ? this.#ofDestroyed(change) : this.#ofLevels(address, "adds");
    return (
      this.#ofNewBlock(BLOCK_OF_ACTION[action], address) ??
      ofInstance() ??
      fallbacks.otherCode(address) ??
      fallbacks.notOfThisChange
    );
  }

  #ofCreated(change: Change): TracedOrigin {
    const { drift, fallbacks } = this.context;
    const { address } = change;
    const found = this.#ofLevels(address, "adds");
    if (found?.origin === "change") return found;
    if (drift.wasDeleted(change)) return fallbacks.providerScope(address) ?? ownOrigin("drift");
    const ofBlock = this.#ofRemovedBlock("moved", "to", address) ?? this.#ofRemovedBlock("import", "to", address);
    return fallbacks.stateOrigin ?? found ?? ofBlock ?? fallbacks.otherCode(address) ?? fallbacks.notOfThisChange;
  }

  #ofDestroyed({ address, id, previousId }: Change): TracedOrigin {
    const { fallbacks } = this.context;
    const ofMove = previousId === id ? undefined : this.#ofNewBlock("moved", address);
    const ofRemoval =
      this.#ofRemovedBlock("moved", "from", address) ?? this.#ofRemovedBlock("removed", "from", address);
    return (
      ofMove ??
      this.#ofLevels(address, "removes") ??
      ofRemoval ??
      fallbacks.stateOrigin ??
      fallbacks.otherCode(address) ??
      fallbacks.notOfThisChange
    );
  }

  /** Goes down an address, from the outermost call, to the first block or key that only one side has. */
  #ofLevels(address: Address, verb: "adds" | "removes"): TracedOrigin | undefined {
    const { diff, evaluations, edits, fallbacks, fromUpstream } = this.context;
    const isPossible = (): boolean => verb === "adds" || this.#mayBeInBase(address);
    const exists = (setting: Setting, version: Evaluation): boolean | undefined => {
      const value = setting.valueIn(version);
      return value?.kind === "bool" ? value.value : undefined;
    };
    for (const level of levelsOf(address)) {
      const node = nodeAt(diff.asHead.tree, level.module);
      if (!node) return undefined;
      const setting = instanceSetting(level);
      const whole = diff.wholeEditOf(node, level.id);
      // A block that is removed with an instance that it no longer had is not what destroys that instance.
      if (whole) return whole.verb === verb && isPossible() ? originAt(whole) : undefined;
      const [before, now] = [exists(setting, evaluations.base), exists(setting, evaluations.planned)];
      if (before === true && now === true) continue;
      const edit = edits.originOf(setting);
      if (edit) return isPossible() ? edit : undefined;
      const ofInput = fallbacks.unitInput(setting);
      if (ofInput) return ofInput;
      const found = fromUpstream(setting) ?? fallbacks.unseen(address, setting);
      const isMissingOnBothSides = now === false;
      if (found !== undefined || isMissingOnBothSides) return found;
    }
    return this.#ofUnseenInputs(address);
  }

  #mayBeInBase(address: Address): boolean {
    const { diff, evaluations } = this.context;
    return levelsOf(address).every((level) => {
      // The code of a downloaded module that is no longer called is not at hand.
      const node = nodeAt(diff.asBase.tree, level.module);
      const value = node && !diff.otherCodeIn(node) ? instanceSetting(level).valueIn(evaluations.base) : undefined;
      return value?.kind !== "bool" || value.value;
    });
  }

  #ofUnseenInputs(address: Address): TracedOrigin | undefined {
    return foremost(levelsOf(address).map((level) => this.context.fallbacks.unseen(address, instanceSetting(level))));
  }

  #ofNewBlock(type: "moved" | "import" | "removed", address: Address): TracedOrigin | undefined {
    const { head, base } = this.context.root.facts;
    this.#headBlocks ??= new AddressBlocks(head.tree, base?.tree);
    const found = this.#headBlocks.naming(type, type === "removed" ? "from" : "to", address);
    return found?.isOnlyHere
      ? originAt({ verb: "adds", subject: `this ${code(type)} block`, place: () => startOf(found.block) })
      : undefined;
  }

  /** A block that the base has, and that was not applied before the pull request took it out. */
  #ofRemovedBlock(
    type: "moved" | "import" | "removed",
    end: "from" | "to",
    address: Address,
  ): TracedOrigin | undefined {
    const { head, base = head } = this.context.root.facts;
    this.#baseBlocks ??= new AddressBlocks(base.tree, head.tree);
    const found = this.#baseBlocks.naming(type, end, address);
    if (!found?.isOnlyHere) return undefined;
    const place = (): Place => placeOfRemoved(found.block, head.sources.read(found.block.file.path));
    return originAt({ verb: "removes", subject: `the ${code(type)} block that is yet to be applied`, place });
  }
}
