import { attributeKnownAfterApply } from "../../../../eval/known-after-apply.ts";
import { declaredType } from "../../../../eval/variable.ts";
import type { Expression, For, ObjectLiteral } from "../../../../hcl/syntax.ts";
import { literalString } from "../../../../hcl/walk.ts";
import type { Declaration, Module, Repeatable } from "../../../../modules/module.ts";
import { chainOf, toReference } from "../../../../modules/references.ts";
import { remembered } from "../../../../report/group.ts";
import { emptyResultOf } from "../../search/empty-results.ts";
import { type Fact, factsOfAnyInstance, factsOfKey, factsOfTest, isNotNull } from "./facts.ts";
import {
  ANY_FORMS,
  type Forms,
  formsOfEntry,
  formsOfItems,
  formsOfType,
  lazily,
  mapForms,
  mayBe,
  NULL_FORMS,
  objectForms,
  PRIMITIVE_FORMS,
  sequenceForms,
  unionOf,
  UNKNOWN_FORMS,
  withinDepth,
  without,
} from "./forms.ts";
import { formsOfCall } from "./function-forms.ts";

interface BoundName {
  readonly name: string;
  readonly forms: () => Forms;
}

/** In names, as in `data.aws_ami.x`. */
const LONGEST_ID = 3;

/** What all the places in a module share. */
interface ModuleAssumptions {
  readonly module: Module;
  /** In the collections that its variables hold. */
  readonly itemsMayBeNull: boolean;
  readonly declarationForms: Map<Declaration, { item: () => Forms }>;
}

function gathered({ count, forEach, enabled }: Repeatable, instance: Forms): Forms {
  if (count) return sequenceForms("list", () => instance);
  if (forEach) return mapForms(() => instance);
  return enabled ? unionOf([instance, NULL_FORMS]) : instance;
}

function formsOfDeclaration(declaration: Declaration, assumptions: ModuleAssumptions): Forms {
  switch (declaration.kind) {
    case "variable":
      return unionOf([
        formsOfType(declaredType(declaration), assumptions.itemsMayBeNull),
        declaration.nullable ? NULL_FORMS : [],
      ]);
    case "local":
      return new Surroundings(assumptions).formsOf(declaration.value);
    case "resource": {
      const isPartlyKnown = (emptyResultOf(declaration) ?? attributeKnownAfterApply(declaration)) !== undefined;
      const attribute = (): Forms => (isPartlyKnown ? ANY_FORMS : UNKNOWN_FORMS);
      return gathered(declaration, [{ kind: "mapping", items: attribute, entry: attribute }]);
    }
    case "module":
      return gathered(
        declaration,
        mapForms(() => ANY_FORMS),
      );
    case "output":
      return ANY_FORMS;
  }
}

/** A place in a module's source, with the names that are bound there and the facts that hold. It knows of no input. */
export class Surroundings {
  #facts: readonly Fact[] | undefined;

  /** @param findFacts called only if a fact is asked for, as spelling them takes a while */
  constructor(
    private readonly assumptions: ModuleAssumptions,
    private readonly names: readonly BoundName[] = [],
    private readonly findFacts: () => readonly Fact[] = () => [],
  ) {}

  /** Outside every block and loop. */
  static ofModule(module: Module, { itemsMayBeNull }: Pick<ModuleAssumptions, "itemsMayBeNull">): Surroundings {
    return new Surroundings({ module, itemsMayBeNull, declarationForms: new Map() });
  }

  get module(): Module {
    return this.assumptions.module;
  }

  knows(facts: readonly Fact[]): boolean {
    return facts.every((fact) => this.#allFacts().includes(fact));
  }

  /** Where a test has given true, or false. */
  given(test: Expression, holds: boolean): Surroundings {
    return new Surroundings(this.assumptions, this.names, () => [...this.#allFacts(), ...factsOfTest(test, holds)]);
  }

  /** Where the engine evaluates a block's arguments, once for each instance. */
  withinBlock({ count, forEach }: Repeatable): Surroundings {
    if (!count) return forEach ? this.withinForEach("each", forEach.value) : this;
    const forms = objectForms(new Map([["index", () => PRIMITIVE_FORMS]]));
    return this.#binding([{ name: "count", forms: () => forms }], () => factsOfKey("count.index", count.value));
  }

  /** Within a block with `for_each`, or within a `dynamic` block's content. The key of a set is its item. */
  withinForEach(iterator: string, collection: Expression): Surroundings {
    const value = lazily(() => formsOfItems(this.formsOf(collection)));
    const forms = objectForms(new Map<string, () => Forms>().set("key", () => ANY_FORMS).set("value", value));
    return this.#binding([{ name: iterator, forms: () => forms }], () => factsOfKey(`${iterator}.key`, collection));
  }

  /** Within a `for`, before its filter. */
  withinLoop({ keyName, valueName, collection }: For): Surroundings {
    const value = { name: valueName, forms: lazily(() => formsOfItems(this.formsOf(collection))) };
    // The key of a set is its item.
    return keyName === undefined
      ? this.#binding([value], () => factsOfAnyInstance(collection))
      : this.#binding([{ name: keyName, forms: () => ANY_FORMS }, value], () => factsOfKey(keyName, collection));
  }

  /** The declaration whose id an expression spells, as `var.x` does and `var.x.y` does not. */
  declarationNamedBy(node: Expression): Declaration | undefined {
    const chain = chainOf(node);
    if (chain.length > LONGEST_ID) return undefined;
    const [first] = chain;
    const reference = first?.kind === "name" && !this.#bound(first.name) ? toReference(chain, node) : undefined;
    return reference?.subject === node ? this.module.declarations.get(reference.id) : undefined;
  }

  /** What an expression gives if it does not fail. */
  formsOf(node: Expression): Forms {
    const forms = withinDepth(() => this.#formsAsWritten(node));
    const isGuarded = node.kind !== "literal" && mayBe(forms, "null") && this.knows([isNotNull(node)]);
    return isGuarded ? without(forms, "null") : forms;
  }

  #allFacts(): readonly Fact[] {
    return (this.#facts ??= this.findFacts());
  }

  #bound(name: string): BoundName | undefined {
    return this.names.findLast((each) => each.name === name);
  }

  /** Facts are texts, so none outlasts a name that gets a new meaning. */
  #binding(names: readonly BoundName[], findOwnFacts: () => readonly Fact[]): Surroundings {
    const hidesName = names.some(({ name }) => this.#bound(name));
    const findFacts = (): readonly Fact[] => (hidesName ? [] : [...this.#allFacts(), ...findOwnFacts()]);
    return new Surroundings(this.assumptions, [...this.names, ...names], findFacts);
  }

  #formsAsWritten(node: Expression): Forms {
    switch (node.kind) {
      case "literal":
        return node.value === null ? NULL_FORMS : PRIMITIVE_FORMS;
      case "template":
      case "join":
      case "unary":
      case "binary":
        return PRIMITIVE_FORMS;
      case "group":
        return this.formsOf(node.inner);
      case "name":
        return this.#bound(node.name)?.forms() ?? ANY_FORMS;
      case "attribute":
        return this.#formsOfReference(node) ?? without(formsOfEntry(this.formsOf(node.object), node.name), "absent");
      case "index":
        return formsOfItems(this.formsOf(node.collection));
      case "conditional":
        return unionOf([
          this.given(node.condition, true).formsOf(node.whenTrue),
          this.given(node.condition, false).formsOf(node.whenFalse),
        ]);
      case "tuple":
        return sequenceForms("list", () => unionOf(node.items.map((item) => this.formsOf(item))));
      case "object":
        return this.#formsOfObject(node);
      case "for": {
        const inner = this.withinLoop(node);
        const value = (): Forms => (node.filter ? inner.given(node.filter, true) : inner).formsOf(node.value);
        if (!node.key) return sequenceForms("list", value);
        return mapForms(node.groups ? () => sequenceForms("list", value) : value);
      }
      case "call":
        return formsOfCall(node, () => node.args.map((argument) => this.formsOf(argument)));
      case "splat":
      case "item":
        return ANY_FORMS;
    }
  }

  #formsOfReference(node: Expression): Forms | undefined {
    const declaration = this.declarationNamedBy(node);
    if (!declaration) return undefined;
    const find = (): Forms => formsOfDeclaration(declaration, this.assumptions);
    return remembered(this.assumptions.declarationForms, declaration, () => lazily(find))();
  }

  #formsOfObject({ items }: ObjectLiteral): Forms {
    const attributes = new Map<string, () => Forms>();
    for (const { key, value } of items) {
      const name = literalString(key);
      if (name === undefined) return mapForms(() => unionOf(items.map((item) => this.formsOf(item.value))));
      attributes.set(
        name,
        lazily(() => this.formsOf(value)),
      );
    }
    return objectForms(attributes);
  }
}
