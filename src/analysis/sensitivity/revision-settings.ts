import type { AttributePath, Change } from "../../engine/plan.ts";
import type { Value } from "../../eval/value.ts";
import type { BaseDiff } from "../base-diff/index.ts";
import { addressInBase } from "../changes/index.ts";
import { attributeSetting, type Setting } from "../changes/setting.ts";
import type { PlannedRoot } from "../planned-root.ts";
import { getSensitivityAnalysis } from "./index.ts";
import { MarkedSource } from "./marked-source.ts";

/** A setting in one revision. */
export interface RevisionSetting {
  readonly source: MarkedSource;
  readonly setting: Setting;
}

export const getValue = (revision: RevisionSetting | undefined): Value | undefined =>
  revision?.setting.valueIn(revision.source.evaluation);

export const mayBeSecret = (revision: RevisionSetting | undefined): boolean =>
  revision?.source.mayBeSecret(revision.setting) === true;

/** Looks up the attributes of a change in the head and in the base. */
export class RevisionSettings {
  readonly head: MarkedSource;
  /** The base under the addresses of the head. */
  readonly base: MarkedSource;

  constructor(
    private readonly root: PlannedRoot,
    diff: BaseDiff,
  ) {
    this.head = getSensitivityAnalysis(root).head;
    this.base = new MarkedSource(root, diff.asBase, "stored");
  }

  /** Returns the setting at `steps` in the head, and in the base unless `change` creates the object. */
  listSettings(change: Change, steps: AttributePath): RevisionSetting[] {
    const head = { source: this.head, setting: attributeSetting(change.address, steps) };
    if (change.action === "create") return [head];
    const baseAddress = addressInBase(this.root, change);
    const { base } = getSensitivityAnalysis(this.root);
    return base && (baseAddress !== change.address || !this.root.blockOf(change.address))
      ? [head, { source: base, setting: attributeSetting(baseAddress, steps) }]
      : [head, { ...head, source: this.base }];
  }
}
