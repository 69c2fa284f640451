// What a value may be under any input, as far as a lookup can tell values apart.
import type { Type } from "../../../../eval/value.ts";

/** One of the things that a value may be. What a collection holds is worked out only when asked for. */
export type Form =
  /** `absent` is what a mapping has under a name that it lacks. No lookup fails on `unknown`, and any may on `anything`. */
  | { readonly kind: "null" | "primitive" | "absent" | "unknown" | "anything" }
  | { readonly kind: "list" | "set"; readonly items: () => Forms }
  | { readonly kind: "mapping"; readonly items: () => Forms; readonly entry: (name: string) => Forms };

/** All the forms that a value may take. An empty collection's items have none. */
export type Forms = readonly Form[];

export const NULL_FORMS: Forms = [{ kind: "null" }];
export const PRIMITIVE_FORMS: Forms = [{ kind: "primitive" }];
export const ABSENT_FORMS: Forms = [{ kind: "absent" }];
export const UNKNOWN_FORMS: Forms = [{ kind: "unknown" }];
export const ANY_FORMS: Forms = [{ kind: "anything" }];

const ANY_OR_ABSENT: Forms = [...ANY_FORMS, ...ABSENT_FORMS];

const MAX_FORMS = 64;
const MAX_DEPTH = 300;
let depth = 0;

/** Past these limits a value may be anything, which only costs a search. */
export function unionOf(all: readonly Forms[]): Forms {
  if (all.length === 1) return all[0] ?? [];
  const distinct = new Set<Form>();
  for (const forms of all) for (const form of forms) distinct.add(form);
  return distinct.size > MAX_FORMS ? ANY_OR_ABSENT : [...distinct];
}

/** Bounds the stack, as locals may take from each other in a chain of any length. */
export function withinDepth(find: () => Forms): Forms {
  if (depth >= MAX_DEPTH) return ANY_OR_ABSENT;
  depth++;
  try {
    return find();
  } finally {
    depth--;
  }
}

/** Finds the forms at the first call. A value that needs itself may be anything. */
export function lazily(find: () => Forms): () => Forms {
  let forms: Forms | undefined;
  return () => {
    if (forms) return forms;
    forms = ANY_FORMS;
    return (forms = withinDepth(find));
  };
}

export const mayBe = (forms: Forms, kind: Form["kind"]): boolean => forms.some((form) => form.kind === kind);

export const isOnly = (forms: Forms, ...kinds: Form["kind"][]): boolean =>
  forms.every((form) => kinds.includes(form.kind));

export const without = (forms: Forms, kind: Form["kind"]): Forms => forms.filter((form) => form.kind !== kind);

export const sequenceForms = (kind: "list" | "set", items: () => Forms): Forms => [{ kind, items: lazily(items) }];

/** A mapping of which no name is certain. */
export function mapForms(findItems: () => Forms): Forms {
  const items = lazily(findItems);
  return [{ kind: "mapping", items, entry: () => unionOf([items(), ABSENT_FORMS]) }];
}

export function objectForms(attributes: ReadonlyMap<string, () => Forms>): Forms {
  const items = lazily(() => unionOf(Array.from(attributes.values(), (attribute) => attribute())));
  return [{ kind: "mapping", items, entry: (name) => attributes.get(name)?.() ?? ABSENT_FORMS }];
}

/** What a loop or an index takes from a collection. */
export const formsOfItems = (forms: Forms): Forms =>
  unionOf(
    forms.map((form) => {
      if ("items" in form) return form.items();
      return form.kind === "unknown" || form.kind === "anything" ? [form] : [];
    }),
  );

/** What `.name` takes from a value. It includes `absent` if that step may fail. */
export const formsOfEntry = (forms: Forms, name: string): Forms =>
  unionOf(
    forms.map((form) => {
      if (form.kind === "mapping") return withinDepth(() => form.entry(name));
      if (form.kind === "unknown") return UNKNOWN_FORMS;
      return form.kind === "anything" ? ANY_OR_ABSENT : ABSENT_FORMS;
    }),
  );

/** The values of a variable's type, but for null itself. */
export function formsOfType(type: Type, itemsMayBeNull: boolean): Forms {
  const formsOfPart = (part: Type, mayBeNull: boolean): Forms =>
    unionOf([formsOfType(part, itemsMayBeNull), mayBeNull ? NULL_FORMS : []]);
  switch (type.kind) {
    case "any":
      return ANY_FORMS;
    case "list":
    case "set":
      return sequenceForms(type.kind, () => formsOfPart(type.element, itemsMayBeNull));
    case "tuple":
      return sequenceForms("list", () => unionOf(type.elements.map((each) => formsOfPart(each, itemsMayBeNull))));
    case "map":
      return mapForms(() => formsOfPart(type.element, itemsMayBeNull));
    case "object": {
      const hasDefault = (name: string): boolean => (type.optional?.get(name)?.kind ?? "null") !== "null";
      return objectForms(
        new Map(
          Array.from(type.attributes, ([name, own]) => [name, lazily(() => formsOfPart(own, !hasDefault(name)))]),
        ),
      );
    }
    default:
      return PRIMITIVE_FORMS;
  }
}
