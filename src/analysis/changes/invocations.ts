import type { PlannedInvocation } from "../../engine/action-invocations.ts";
import { marksAny } from "../../engine/plan.ts";
import { isJsonArray, memberKeys, memberOf } from "../../eval/json.ts";
import { type Address, blockAddress } from "../../modules/address.ts";
import { listArgumentNodes, listRepetitionNodes } from "../../modules/graph-nodes.ts";
import { findAction } from "../../modules/tree.ts";
import { argumentAt } from "./argument-at.ts";
import { wholePart } from "./attributes.ts";
import type { ListedPart } from "./listing.ts";
import type { Setting } from "./setting.ts";

/** Lists the top-level attributes that the `config` of an invocation sets. A map is not split, as its keys may be secrets. */
export function listConfigAttributes({ config, unknown, sensitive }: PlannedInvocation): ListedPart[] {
  return memberKeys(config, unknown)
    .sort()
    .flatMap((name) => {
      const values = {
        before: null,
        after: memberOf(config, name) ?? null,
        unknown: memberOf(unknown, name) ?? false,
        beforeSensitive: false,
        afterSensitive: sensitive === true || (memberOf(sensitive, name) ?? false),
      };
      // The plan has an empty list for a nested block that is absent.
      const isAbsent = values.after === null || (isJsonArray(values.after) && values.after.length === 0);
      if (isAbsent && !marksAny(values.unknown)) return [];
      return { ...wholePart(values, [name]), forcesReplacement: false, isComputed: false };
    });
}

/** Returns the setting for the attribute `name` in the `config` of the action at `address`, or for all of `config`. */
export const getConfigSetting = (address: Address, name?: string): Setting => ({
  key: `${blockAddress(address)} ${name ?? ""}`,
  valueIn(evaluation) {
    const module = evaluation.moduleAt(address.module);
    const action = findAction(evaluation.root.node, address);
    const config = module && action && evaluation.argumentsOf(module, action.declaration, address.key).value;
    return argumentAt(config, name === undefined ? [] : [name]);
  },
  sitesIn(tree) {
    const action = findAction(tree, address);
    if (!action) return [];
    const { id, arguments: config } = action.declaration;
    return [...listArgumentNodes(action.node, id, config, name), ...listRepetitionNodes(action)];
  },
});
