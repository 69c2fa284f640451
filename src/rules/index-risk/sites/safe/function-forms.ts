import type { Call } from "../../../../hcl/syntax.ts";
import { literalString } from "../../../../hcl/walk.ts";
import { remembered } from "../../../../report/group.ts";
import {
  ABSENT_FORMS,
  ANY_FORMS,
  type Form,
  type Forms,
  formsOfEntry,
  formsOfItems,
  lazily,
  mapForms,
  mayBe,
  NULL_FORMS,
  objectForms,
  PRIMITIVE_FORMS,
  sequenceForms,
  unionOf,
  without,
} from "./forms.ts";

const formsOfAllItems = (args: readonly Forms[]): Forms => unionOf(args.map(formsOfItems));

/** Each name has the value of the last argument that has it. */
function merged(args: readonly Forms[]): Forms {
  const entry = (name: string): Forms =>
    args.reduce((earlier, argument) => {
      const own = formsOfEntry(argument, name);
      return mayBe(own, "absent") ? unionOf([earlier, without(own, "absent")]) : own;
    }, ABSENT_FORMS);
  const entries = new Map<string, { item: () => Forms }>();
  const rememberedEntry = (name: string): Forms => remembered(entries, name, () => lazily(() => entry(name)))();
  return [{ kind: "mapping", items: lazily(() => formsOfAllItems(args)), entry: rememberedEntry }];
}

function leavesOf(forms: Forms): Forms {
  const distinct = new Set<Form>(forms);
  const leaves: Forms[] = [];
  for (const form of distinct) {
    if (form.kind === "list" || form.kind === "set") for (const item of form.items()) distinct.add(item);
    else leaves.push([form]);
  }
  return unionOf(leaves);
}

/** `tolist` and its siblings give null for null. */
const orNullLike = (argument: Forms, result: Forms): Forms =>
  mayBe(argument, "null") || mayBe(argument, "anything") ? unionOf([result, NULL_FORMS]) : result;

/** What a call gives if it does not fail. */
export function formsOfCall(node: Call, formsOfArguments: () => Forms[]): Forms {
  const args = (): Forms[] => {
    const written = formsOfArguments();
    if (!node.expandsLast) return written;
    // The list that `...` expands may be empty, which to `merge` is like an empty object.
    const none = node.name === "merge" ? objectForms(new Map()) : [];
    return [...written.slice(0, -1), unionOf([formsOfAllItems(written.slice(-1)), none])];
  };
  const first = (): Forms => args()[0] ?? ANY_FORMS;
  switch (node.name) {
    case "merge":
      return merged(args());
    case "concat":
    case "coalescelist":
    case "distinct":
    case "reverse":
    case "slice":
    case "values":
      return sequenceForms("list", () => formsOfAllItems(args()));
    case "flatten":
      return sequenceForms("list", () => leavesOf(first()));
    case "keys":
    case "split":
    case "compact":
    case "sort":
    case "range":
      return sequenceForms("list", () => PRIMITIVE_FORMS);
    case "tolist":
    case "toset": {
      const argument = first();
      const kind = node.name === "toset" ? "set" : "list";
      return orNullLike(
        argument,
        sequenceForms(kind, () => formsOfItems(argument)),
      );
    }
    case "tomap": {
      const argument = first();
      return orNullLike(
        argument,
        mapForms(() => formsOfItems(argument)),
      );
    }
    case "try":
      return unionOf(args());
    case "coalesce":
      return without(unionOf(args()), "null");
    case "element":
      return formsOfItems(first());
    case "lookup": {
      const [collection = ANY_FORMS, , fallback = []] = args();
      const name = literalString(node.args[1]);
      const found = name === undefined ? formsOfItems(collection) : without(formsOfEntry(collection, name), "absent");
      return node.expandsLast ? ANY_FORMS : unionOf([found, fallback]);
    }
    default:
      return ANY_FORMS;
  }
}
