import { type Range, type SourceFile, textOf } from "../../hcl/source.ts";
import { spell } from "../../hcl/spelling.ts";
import type { Attribute, Block, Body, Expression, For, ObjectItem } from "../../hcl/syntax.ts";
import { argumentName, argumentsWritten, walk } from "../../hcl/walk.ts";
import { type Prose, startOf } from "../../report/finding.ts";
import { groupBy } from "../../report/group.ts";
import { type ItemPair, pairByKey, pairInOrder } from "./pairing.ts";
import { firstChangedLine, placeOfRemoved, type Revertible, type SourceEdit } from "./source-edit.ts";

type Argument = Attribute | Block;

const itemRange = ({ key, value }: ObjectItem): Range => ({ ...key, end: value.end });

/** `spell` leaves these out. */
function sameBindings(head: Expression, base: Expression): boolean {
  const bindings = (root: Expression): string => {
    const found: unknown[] = [];
    walk(root, (node) => {
      if (node.kind === "for") found.push(node.keyName, node.valueName, node.groups, node.key === undefined);
      if (node.kind === "call") found.push(node.expandsLast);
    });
    return found.join();
  };
  return bindings(head) === bindings(base);
}

/** Finds the edits within one argument, down to the line. Layout and comments are no edits. */
export class SyntaxDiff {
  readonly edits: SourceEdit[] = [];

  /** @param headFileOf gives the head's version of a file of the base */
  constructor(
    private readonly subject: Prose,
    private readonly headFileOf: (base: SourceFile) => SourceFile | undefined,
  ) {}

  /** Takes all that a body has by one name: an attribute, or any number of blocks. */
  argument(head: readonly Argument[], base: readonly Argument[], verbs?: "whole"): Revertible<Argument[]> {
    return this.#items(
      pairInOrder(head, base),
      (item) => item,
      (now, old) => this.#changedArgument(now, old),
      verbs,
    );
  }

  #edit(verb: SourceEdit["verb"], place: SourceEdit["place"]): SourceEdit {
    const edit = { verb, subject: this.subject, place };
    this.edits.push(edit);
    return edit;
  }

  #either<Part extends Range>(head: Part, base: Part): Revertible<Part> {
    const edit = this.#edit("changes", () => firstChangedLine(head, base));
    return (isReverted) => (isReverted(edit) ? base : head);
  }

  #items<Item>(
    pairs: readonly ItemPair<Item>[],
    rangeOf: (item: Item) => Range,
    compare: (head: Item, base: Item) => Revertible<Item>,
    verbs?: "whole",
  ): Revertible<Item[]> {
    const items = pairs.flatMap(({ head, base }): Revertible<Item | undefined>[] => {
      if (head && base) return [compare(head, base)];
      const only = head ?? base;
      if (!only) return [];
      const range = rangeOf(only);
      const edit = head
        ? this.#edit(verbs ? "adds" : "changes", () => startOf(range))
        : this.#edit(verbs ? "removes" : "changes", () => placeOfRemoved(range, this.headFileOf(range.file)));
      return [(isReverted) => (isReverted(edit) ? base : head)];
    });
    return (isReverted) => items.flatMap((item) => item(isReverted) ?? []);
  }

  #changedArgument(head: Argument, base: Argument): Revertible<Argument> {
    if ("value" in head && "value" in base) {
      const value = this.#expression(head.value, base.value);
      return (isReverted) => ({ ...head, value: value(isReverted) });
    }
    if (!("blocks" in head && "blocks" in base) || head.type !== base.type) return this.#either(head, base);
    const parts = argumentsByName(head, base).map((pair) => this.argument(pair.head, pair.base));
    return (isReverted) =>
      withArguments(
        head,
        parts.flatMap((part) => part(isReverted)),
      );
  }

  #expression(head: Expression, base: Expression): Revertible<Expression> {
    // eslint-disable-next-line no-restricted-syntax -- Only a shortcut: identical text has an identical tree.
    if (textOf(head) === textOf(base)) return () => head;
    const within = this.#within(head, base);
    if (within) return within;
    return spell(head) === spell(base) && sameBindings(head, base) ? () => head : this.#either(head, base);
  }

  #expressions(head: readonly Expression[], base: readonly Expression[]): Revertible<Expression[]> {
    return this.#items(
      pairInOrder(head, base),
      (item) => item,
      (now, old) => this.#expression(now, old),
    );
  }

  #optional(head: Expression | undefined, base: Expression | undefined): Revertible<Expression | undefined> {
    const items = this.#expressions(head ? [head] : [], base ? [base] : []);
    return (isReverted) => items(isReverted)[0];
  }

  /** Compares the parts of two expressions of the same form. */
  #within(head: Expression, base: Expression): Revertible<Expression> | undefined {
    if (head.kind === "object" && base.kind === "object") {
      const pairs = pairByKey(head.items, base.items, ({ key }) => spell(key));
      const items = this.#items(pairs, itemRange, (now, old) => {
        const value = this.#expression(now.value, old.value);
        return (isReverted) => ({ key: now.key, value: value(isReverted) });
      });
      return (isReverted) => ({ ...head, items: items(isReverted) });
    }
    if (head.kind === "tuple" && base.kind === "tuple") {
      const items = this.#expressions(head.items, base.items);
      return (isReverted) => ({ ...head, items: items(isReverted) });
    }
    if (
      head.kind === "call" &&
      base.kind === "call" &&
      head.name === base.name &&
      head.expandsLast === base.expandsLast
    ) {
      const args = this.#expressions(head.args, base.args);
      return (isReverted) => ({ ...head, args: args(isReverted) });
    }
    if (head.kind === "group" && base.kind === "group") return this.#expression(head.inner, base.inner);
    if (head.kind === "conditional" && base.kind === "conditional") {
      const condition = this.#expression(head.condition, base.condition);
      const whenTrue = this.#expression(head.whenTrue, base.whenTrue);
      const whenFalse = this.#expression(head.whenFalse, base.whenFalse);
      return (isReverted) => ({
        ...head,
        condition: condition(isReverted),
        whenTrue: whenTrue(isReverted),
        whenFalse: whenFalse(isReverted),
      });
    }
    return head.kind === "for" && base.kind === "for" ? this.#withinLoop(head, base) : undefined;
  }

  #withinLoop(head: For, base: For): Revertible<For> | undefined {
    const form = ({ keyName, valueName, groups, key }: For): string => [keyName, valueName, groups, !key].join();
    if (form(head) !== form(base)) return undefined;
    const collection = this.#expression(head.collection, base.collection);
    const key = this.#optional(head.key, base.key);
    const value = this.#expression(head.value, base.value);
    const filter = this.#optional(head.filter, base.filter);
    return (isReverted) => ({
      ...head,
      collection: collection(isReverted),
      key: key(isReverted),
      value: value(isReverted),
      filter: filter(isReverted),
    });
  }
}

/** What two bodies have under each name. */
export function argumentsByName(head: Body, base: Body): { name: string; head: Argument[]; base: Argument[] }[] {
  const now = groupBy(argumentsWritten(head), argumentName);
  const old = groupBy(argumentsWritten(base), argumentName);
  return [...new Set([...now.keys(), ...old.keys()])].map((name) => ({
    name,
    head: now.get(name) ?? [],
    base: old.get(name) ?? [],
  }));
}

export const withArguments = (block: Block, all: readonly Argument[]): Block => ({
  ...block,
  attributes: all.filter((each) => "value" in each),
  blocks: all.filter((each) => "blocks" in each),
});
