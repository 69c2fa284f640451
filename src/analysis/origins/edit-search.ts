import { fingerprint } from "../../eval/equality.ts";
import { holdsSecret } from "../../eval/value.ts";
import { getDependencyGraph, type UpstreamTrace, type VisitedNode } from "../../modules/dependency-graph.ts";
import { readsFiles } from "../../modules/graph-nodes.ts";
import { code, startOf } from "../../report/finding.ts";
import type { RootSource } from "../../roots/root-source.ts";
import type { BaseDiff } from "../base-diff/index.ts";
import type { SourceEdit } from "../base-diff/source-edit.ts";
import type { Setting } from "../changes/setting.ts";
import { meaningOf } from "../meaning.ts";
import { decidingAmong, type Outcomes } from "./deciding.ts";
import type { BaseToPlan } from "./evaluations.ts";
import { followedBy, originAt, stepsFrom, type TracedOrigin, UNKNOWN_ORIGIN } from "./traced.ts";

/** What a setting is made from, in the head and in the base. */
export interface SettingInputs {
  /** In the head. */
  readonly behind: UpstreamTrace;
  readonly readsFiles: boolean;
  /** The edits on either side, the farthest first: that is where a value is written, and not only passed on. */
  readonly edits: ReadonlyMap<SourceEdit, VisitedNode>;
}

const traceSetting = ({ tree, assignments }: RootSource, setting: Setting): UpstreamTrace =>
  getDependencyGraph(tree, assignments).traceUpstream(setting.sitesIn(tree), { edges: "value" });

/** Finds the edit of the pull request that changes a setting, while every resource has its old values. */
export class EditSearch {
  readonly #inputs = new Map<string, SettingInputs>();

  constructor(
    private readonly diff: BaseDiff,
    private readonly evaluations: BaseToPlan,
  ) {}

  inputsOf(setting: Setting): SettingInputs {
    let inputs = this.#inputs.get(setting.key);
    if (!inputs) {
      const { asHead, asBase } = this.diff;
      const behind = traceSetting(asHead, setting);
      const sites = [...behind.nodes.toReversed(), ...traceSetting(asBase, setting).nodes.toReversed()];
      const edits = new Map<SourceEdit, VisitedNode>();
      for (const site of sites) for (const edit of this.diff.editsAt(site)) if (!edits.has(edit)) edits.set(edit, site);
      inputs = { behind, readsFiles: sites.some(readsFiles), edits };
      this.#inputs.set(setting.key, inputs);
    }
    return inputs;
  }

  /** The edits that may have a part in a setting. Which files it reads is known only once it has been evaluated. */
  candidatesFor(setting: Setting): SourceEdit[] {
    const inputs = this.inputsOf(setting);
    return [...(inputs.readsFiles ? this.diff.editsOfFilesRead() : []), ...inputs.edits.keys()];
  }

  /** @param moved the setting at the address that the base has for its instance, if that is another */
  originOf(setting: Setting, moved?: Setting): TracedOrigin | undefined {
    return this.#search(setting, moved, meaningOf);
  }

  /** An edit of a value's form alone: the layout of JSON, a number's type, a mark as sensitive. Some providers heed that. */
  originOfForm(setting: Setting): TracedOrigin | undefined {
    return this.#search(setting, undefined, (value) => (value ? `${fingerprint(value)} ${holdsSecret(value)}` : ""));
  }

  #search(setting: Setting, moved: Setting | undefined, asText: typeof meaningOf): TracedOrigin | undefined {
    const { evaluations } = this;
    const { edits, behind, readsFiles: mayRead } = this.inputsOf(setting);
    if (edits.size === 0 && !mayRead && !moved) return undefined;
    const now = asText(setting.valueIn(evaluations.edited));
    const before = asText(setting.valueIn(evaluations.base));
    if (moved && evaluations.unmoved) {
      const unmoved = asText(moved.valueIn(evaluations.unmoved));
      if (unmoved === now) return undefined;
      if (before === now) return this.#inNewBlock(behind);
    }
    if (before === now) return undefined;

    const candidates = this.candidatesFor(setting);
    const outcomes: Outcomes<SourceEdit> = {
      now,
      before,
      without: (some) => asText(setting.valueIn(evaluations.withEdits("without", some))),
      withOnly: (some) => asText(setting.valueIn(evaluations.withEdits("only", some))),
    };
    const edit = candidates.length === 1 ? candidates[0] : decidingAmong(candidates, outcomes);
    if (!edit) return UNKNOWN_ORIGIN;
    const site = edits.get(edit);
    return followedBy(originAt(edit), stepsFrom(site ? site.usedBy : behind.nodes.find(readsFiles)));
  }

  /** A resource that moves to another module takes its values from lines that the base has nothing to pair with. */
  #inNewBlock({ nodes }: UpstreamTrace): TracedOrigin {
    const isNew = ({ node, owner }: VisitedNode): boolean => this.diff.wholeEditOf(node, owner)?.verb === "adds";
    const site = nodes.find((each) => isNew(each) && !each.node.downloaded);
    if (!site) return UNKNOWN_ORIGIN;
    const subject = `${code(site.name)} of ${code(site.owner)}`;
    return followedBy(originAt({ verb: "adds", subject, place: () => startOf(site.syntax) }), stepsFrom(site.usedBy));
  }
}
