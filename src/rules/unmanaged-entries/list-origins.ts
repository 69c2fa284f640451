import { diffForPlan } from "../../analysis/base-diff/for-plan.ts";
import { addressInBase } from "../../analysis/changes/index.ts";
import { attributeSetting } from "../../analysis/changes/setting.ts";
import { EditSearch } from "../../analysis/origins/edit-search.ts";
import { BaseToPlan } from "../../analysis/origins/evaluations.ts";
import { foremost, type TracedOrigin } from "../../analysis/origins/traced.ts";
import type { PlannedRoot } from "../../analysis/planned-root.ts";
import type { Change } from "../../engine/plan.ts";
import type { EntryList } from "../../providers/list-owners/list-owner.ts";
import type { AnalyzedChange } from "../rule.ts";

/** Traces why a list changes. For an update, that can differ from why the rest of the resource does. */
export class ListOrigins {
  #editSearch: EditSearch | undefined;

  constructor(private readonly root: PlannedRoot) {}

  traceList({ change, resource }: AnalyzedChange, { path: [attribute] }: EntryList): TracedOrigin {
    if (resource.action !== "update") return resource;
    const attributeOrigins = resource.attributes
      .filter(({ path }) => path.split(/[.[]/, 1)[0] === attribute)
      .map(({ origin, file, line }) => (origin === undefined ? resource : { origin, file, line, cause: [] }));
    return foremost([this.#findEdit(change, attribute), ...attributeOrigins]) ?? resource;
  }

  /** Finds the edit of `attribute` as a whole. The report's attributes are only the fields of its entries. */
  #findEdit(change: Change, attribute: string): TracedOrigin | undefined {
    if (!this.#editSearch) {
      const diff = diffForPlan(this.root);
      this.#editSearch = new EditSearch(diff, new BaseToPlan(this.root, diff));
    }
    const setting = attributeSetting(change.address, [attribute]);
    const baseAddress = addressInBase(this.root, change);
    const baseSetting = attributeSetting(baseAddress, [attribute]);
    // `route = []` removes every route and an omitted `route` none, but `originOf` treats the two as equal.
    const isNewlySet = this.root.earlier !== undefined && baseSetting.valueIn(this.root.earlier) === undefined;
    const edit = this.#editSearch.originOf(setting, baseAddress === change.address ? undefined : baseSetting);
    return edit ?? (isNewlySet ? this.#editSearch.originOfForm(setting) : undefined);
  }
}
