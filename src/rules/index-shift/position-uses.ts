import { usesName } from "../../hcl/queries.ts";
import type { Expression, For } from "../../hcl/syntax.ts";
import { childrenOf, withoutGroups } from "../../hcl/walk.ts";
import type { Declaration } from "../../modules/module.ts";
import { sameText } from "./counted-list.ts";
import {
  argumentOfCall,
  isInstanceKey,
  listOfRange,
  nodesIn,
  nodesOfDeclaration,
  pickAt,
  usesOfName,
} from "./syntax.ts";

/** An expression whose value depends on where an item stands in a list. */
export type PositionUse = { readonly node: Expression; readonly list: Expression } & (
  | /** `index(list, item)` */
    { readonly kind: "search"; readonly item: Expression }
    /** `for i, item in list`, with the uses of `i` */
  | { readonly kind: "loop"; readonly numbers: readonly Expression[] }
  /** `zipmap(list, values)` */
  | { readonly kind: "zip"; readonly values: Expression }
  /** `list[count.index]` */
  | { readonly kind: "pick"; readonly key: Expression }
);

const COMPARISONS = new Set(["==", "!=", "<", "<=", ">", ">="]);

/** With `i == 0 ? "primary" : "replica"`, the order is how the author chooses the primary. */
const comparedAmong = (nodes: readonly Expression[]): Set<Expression> =>
  new Set(
    nodes.flatMap((node) =>
      node.kind === "binary" && COMPARISONS.has(node.operator) ? childrenOf(node).map(withoutGroups) : [],
    ),
  );

function loopUse(node: For, compared: ReadonlySet<Expression>): PositionUse | undefined {
  const ranged = listOfRange(node.collection);
  const list = ranged ?? node.collection;
  // In `list[i]` the index only stands for the item.
  const ownPicks = new Set(
    nodesIn(node).flatMap((each) => {
      const pick = pickAt(each);
      return pick && sameText(pick.collection, list) ? [pick.key] : [];
    }),
  );
  const numbersIn = (part: Expression | undefined): Expression[] =>
    usesOfName(part, ranged ? node.valueName : node.keyName).filter((use) => !ownPicks.has(use) && !compared.has(use));
  const numbers = numbersIn(node.value);
  // With the index in its key, an item does not keep its instance.
  return numbers.length > 0 && numbersIn(node.key).length === 0 ? { kind: "loop", node, list, numbers } : undefined;
}

function useAt(node: Expression, compared: ReadonlySet<Expression>): PositionUse | undefined {
  if (node.kind === "for") return loopUse(node, compared);
  const pick = pickAt(node);
  if (pick) {
    const isOwn = usesName(pick.key, "count.index") || isInstanceKey(pick.key);
    return isOwn ? { kind: "pick", node, list: pick.collection, key: pick.key } : undefined;
  }
  const second = node.kind === "call" ? node.args[1] : undefined;
  const [searched, zipped] = [argumentOfCall(node, "index"), argumentOfCall(node, "zipmap")];
  if (searched && second && !compared.has(node)) return { kind: "search", node, list: searched, item: second };
  return zipped && second && { kind: "zip", node, list: zipped, values: second };
}

const knownUses = new WeakMap<Declaration, readonly PositionUse[]>();

export function positionUsesOf(declaration: Declaration): readonly PositionUse[] {
  let uses = knownUses.get(declaration);
  if (!uses) {
    const nodes = nodesOfDeclaration(declaration);
    const compared = comparedAmong(nodes);
    knownUses.set(declaration, (uses = nodes.flatMap((node) => useAt(node, compared) ?? [])));
  }
  return uses;
}

/** The same use in the base's version of a declaration. A list that is written in place differs there. */
export function useInBase(use: PositionUse, now: Declaration, earlier: Declaration): PositionUse | undefined {
  const ofKind = (declaration: Declaration): PositionUse[] =>
    positionUsesOf(declaration).filter(({ kind }) => kind === use.kind);
  const [uses, earlierUses] = [ofKind(now), ofKind(earlier)];
  const atSamePlace = uses.length === earlierUses.length ? earlierUses[uses.indexOf(use)] : undefined;
  const candidates = [...(atSamePlace ? [atSamePlace] : []), ...earlierUses];
  return candidates.find(({ list }) => sameText(list, use.list)) ?? atSamePlace;
}
