import { fingerprint, set } from "../equality.ts";
import { unify } from "../types.ts";
import { ANY, list, tuple, type Type, type Value } from "../value.ts";
import { asList, asSequence, type Builtin, type Builtins, computed, refuse } from "./builtin.ts";

type Items = readonly Value[];

const setOperation = (combine: (left: Items, right: Items) => Items): Builtin =>
  computed(ANY, (args) => {
    const lists = args.map((each) => asList(each));
    const element = unify(lists.map((each) => each.element));
    if (!element || lists.length === 0) return refuse();
    return set(element, lists.map((each) => asList(each, element).items).reduce(combine));
  });

const keeping =
  (shared: boolean) =>
  (left: Items, right: Items): Items => {
    const others = new Set(right.map(fingerprint));
    return left.filter((item) => others.has(fingerprint(item)) === shared);
  };

export const SETS: Builtins = {
  setunion: setOperation((left, right) => [...left, ...right]),
  setintersection: setOperation(keeping(true)),
  setsubtract: setOperation(keeping(false)),

  setproduct: {
    needs: "shape",
    returns: ANY,
    run(args, { spend }) {
      if (args.length < 2) return refuse();
      const isSet = args.some((each) => asSequence(each).kind === "set");
      const factors = args.map((each) => (each.kind === "tuple" ? asList(each) : asSequence(each)));
      spend(factors.reduce((size, { items }) => size * items.length, 4 * factors.length));
      const rows = factors.some(({ items }) => items.length === 0)
        ? []
        : factors.reduce<Items[]>(
            (made, { items }) => made.flatMap((row) => items.map((each) => [...row, each])),
            [[]],
          );
      const element: Type = { kind: "tuple", elements: factors.map((factor) => factor.element) };
      return (isSet ? set : list)(element, rows.map(tuple));
    },
  },
};
