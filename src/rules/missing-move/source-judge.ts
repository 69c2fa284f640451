import { meaningOf } from "../../analysis/meaning.ts";
import { attributeIn } from "../../analysis/values.ts";
import { evaluateBody } from "../../eval/body.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { isWhollyKnown, UNKNOWN, type Value } from "../../eval/value.ts";
import { argumentName, argumentsWritten, blocksOf } from "../../hcl/walk.ts";
import { type DependencyPath, getDependencyGraph, listTargets } from "../../modules/dependency-graph.ts";
import { hasRepetitionReference, listArgumentNodes } from "../../modules/graph-nodes.ts";
import { isManaged } from "../../modules/module.ts";
import { addressOf, declarationsIn, type Located } from "../../modules/tree.ts";
import { groupBy, remembered } from "../../report/group.ts";
import type { RootSource } from "../../roots/root-source.ts";
import { identifies, identifiesOwner, isLabel, NAME_TAG, type NamePath } from "./argument-roles.ts";
import { type Ingredients, ingredientsOf, listLiteralWords } from "./ingredients.ts";
import type { PairJudge, Resemblance } from "./pairing.ts";
import { hasOtherKey, resemblanceOf } from "./resemblance.ts";
import { ANY_KEY, type SourceInstance } from "./source-instances.ts";
import { keysOfAddress } from "./value-index.ts";

/** One side of a scan. */
export interface ScannedSource {
  readonly source: RootSource;
  readonly withDefaults: Evaluation;
}

/** Of more instances of one kind than this, only those with the same key are compared. */
const MAX_BLOCKS_COMPARED = 100;

const PROVISIONER = "provisioner";

type ArgumentLikeness = "same" | "pending" | "differs";

const isSubset = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean => [...a].every((item) => b.has(item));
const isEqual = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean => a.size === b.size && isSubset(a, b);

function valueIn(
  sample: Evaluation,
  { address, block: { declaration } }: SourceInstance,
  name: string,
): Value | undefined {
  const module = sample.moduleAt(address.module);
  if (!module) return UNKNOWN;
  const { bindings } =
    address.key === ANY_KEY ? { bindings: undefined } : sample.repetitionOf(module, declaration, address.key);
  const written = argumentsWritten(declaration.arguments, name);
  const body = {
    attributes: written.filter((each) => "value" in each),
    blocks: written.filter((each) => "blocks" in each),
  };
  return attributeIn(evaluateBody(body, sample.scope(module, bindings)), name);
}

/** Under another key, an argument that takes from its key or its item may be anything. */
function takesOtherItem(old: SourceInstance, now: SourceInstance, name: string): boolean {
  const keys = [old.address.key, now.address.key];
  const takesItem = ({ block: { node, declaration } }: SourceInstance): boolean =>
    listArgumentNodes(node, declaration.id, declaration.arguments, name).some(({ syntax }) =>
      hasRepetitionReference(syntax),
    );
  const isOnlyInstance = keys.every((key) => key === undefined || key === 0);
  return keys[0] !== keys[1] && !keys.includes(ANY_KEY) && !isOnlyInstance && [old, now].some(takesItem);
}

/** Returns the declarations that reference `block` directly. */
const listUsers = (block: Located): Located[] =>
  listTargets(getDependencyGraph(block.node).findDownstream(block, { edges: "reference", stopAt: () => true }));

/** Returns true if `baseUser` exists, and has the same identifying arguments as `headUser`. */
function hasSameIdentity(baseUser: Located | undefined, headUser: Located): boolean {
  const serializeIdentity = ({ declaration }: Located): string =>
    declaration.kind === "resource" || declaration.kind === "module"
      ? declaration.arguments.attributes
          .filter(({ name }) => identifies(declaration.kind === "resource" ? declaration.type : "", [name]))
          // A random suffix in the name is renamed along with its block.
          .map(({ name, value }) => `${name}=${listLiteralWords(value).join()}`)
          .sort()
          .join()
      : "";
  return baseUser !== undefined && serializeIdentity(baseUser) === serializeIdentity(headUser);
}

/** Compares blocks by their source alone, as a scan has neither a state nor its users' inputs. */
export class SourceComparison {
  readonly #ingredients = new Map<string, { item: Ingredients }>();
  readonly #byKind: ReadonlyMap<string, readonly SourceInstance[]>;
  readonly #byKey: ReadonlyMap<string, readonly SourceInstance[]>;
  readonly #oldBlocks: ReadonlySet<string>;
  readonly #newBlocks: ReadonlySet<string>;

  constructor(
    private readonly head: ScannedSource,
    private readonly base: ScannedSource,
    private readonly removed: readonly SourceInstance[],
    private readonly added: readonly SourceInstance[],
  ) {
    this.#byKind = groupBy(removed, ({ kind }) => kind);
    this.#byKey = groupBy(removed, ({ kind, address }) => keysOfAddress(kind, address));
    this.#oldBlocks = new Set(declarationsIn(base.source.tree).map(addressOf));
    this.#newBlocks = new Set(declarationsIn(head.source.tree).map(addressOf));
  }

  judgeWith(pairs: ReadonlyMap<string, SourceInstance>): PairJudge<SourceInstance> {
    const formerBlocks = new Map(
      this.added.flatMap(({ id, block }) => {
        const former = pairs.get(id);
        return former ? [[addressOf(block), addressOf(former.block)] as const] : [];
      }),
    );
    return {
      candidatesFor: ({ kind, address }) => {
        const ofKind = this.#byKind.get(kind) ?? [];
        return ofKind.length <= MAX_BLOCKS_COMPARED
          ? ofKind
          : (this.#byKey.get(keysOfAddress(kind, address)) ?? []).slice(0, MAX_BLOCKS_COMPARED);
      },
      compare: (old, now) => this.#compare(old, now, formerBlocks),
    };
  }

  #compare(old: SourceInstance, now: SourceInstance, formerBlocks: ReadonlyMap<string, string>): Resemblance {
    const written = [old, now].flatMap(({ block }) =>
      [...argumentsWritten(block.declaration.arguments), ...blocksOf(block.declaration.syntax, PROVISIONER)].map(
        argumentName,
      ),
    );
    const all = [...new Set(written)].filter((name) => !isLabel([name]));
    const byVerdict = groupBy(all, (name) => this.#compareArgument(old, now, name, formerBlocks));
    const nameTag = this.#compareNameTags(old, now);
    const pathsOf = (verdict: ArgumentLikeness): NamePath[] => [
      ...(byVerdict.get(verdict) ?? []).map((name) => [name]),
      ...(nameTag === verdict ? [NAME_TAG] : []),
    ];
    const [oldUsers, newUsers] = [listUsers(old.block), listUsers(now.block)];
    const findOldUser = (user: Located): Located | undefined =>
      oldUsers.find(
        (each) => each.declaration.id === user.declaration.id || addressOf(each) === formerBlocks.get(addressOf(user)),
      );
    const isNewBlock = (user: Located): boolean =>
      isManaged(user.declaration) && !this.#oldBlocks.has(addressOf(user)) && !formerBlocks.has(addressOf(user));
    return resemblanceOf(
      { from: old, to: now },
      {
        differing: pathsOf("differs"),
        pending: pathsOf("pending"),
        equal: pathsOf("same"),
        sharedUses: newUsers.filter(findOldUser).length,
        hasSameOwner:
          pathsOf("same").some((path) => identifiesOwner(now.address.type, path)) ||
          (!hasOtherKey(old.address, now.address) && newUsers.some((user) => hasSameIdentity(findOldUser(user), user))),
        hasNewUser: newUsers.some(isNewBlock) && oldUsers.length > 0,
      },
    );
  }

  /** Returns `undefined` unless both instances have a `Name` tag that the module's defaults decide. */
  #compareNameTags(old: SourceInstance, now: SourceInstance): ArgumentLikeness | undefined {
    const [baseName, headName] = [
      valueIn(this.base.withDefaults, old, NAME_TAG[0]),
      valueIn(this.head.withDefaults, now, NAME_TAG[0]),
    ].map((tags) => attributeIn(tags, NAME_TAG[1]));
    if (baseName?.kind !== "string" || headName?.kind !== "string") return undefined;
    return baseName.value === headName.value ? "same" : "differs";
  }

  #ingredientsOf(side: ScannedSource, { block }: SourceInstance, name: string, withItems: boolean): Ingredients {
    const { node, declaration } = block;
    const key = [side === this.head, addressOf(block), name, withItems].join(" ");
    return remembered(this.#ingredients, key, () =>
      ingredientsOf(side.source, block, listArgumentNodes(node, declaration.id, declaration.syntax, name), withItems),
    );
  }

  /** A user of the base gives no value to a new variable, and so gets its default. */
  #sharedInputs({ variables }: Ingredients): Set<string> {
    return new Set(
      [...variables].filter((id) =>
        [this.base, this.head].every(({ source }) => source.tree.module.declarations.has(id)),
      ),
    );
  }

  /** Whether an instance stands for the same item on both sides: it keeps its key, and the items come from the same inputs. */
  #hasSameItem(old: SourceInstance, now: SourceInstance): boolean {
    if (typeof old.address.key !== "string" || old.address.key !== now.address.key) return false;
    const before = this.#ingredientsOf(this.base, old, "for_each", true);
    const after = this.#ingredientsOf(this.head, now, "for_each", true);
    return isSubset(this.#sharedInputs(before), this.#sharedInputs(after));
  }

  /** Whether an argument has the same value with the module's defaults. Undefined if either is unknown. */
  #isEqualByDefault(
    old: SourceInstance,
    now: SourceInstance,
    name: string,
  ): { isEqual: boolean; isSet: boolean } | undefined {
    const [before, after] = [valueIn(this.base.withDefaults, old, name), valueIn(this.head.withDefaults, now, name)];
    if ([before, after].some((value) => value && !isWhollyKnown(value))) return undefined;
    return { isEqual: meaningOf(before) === meaningOf(after), isSet: meaningOf(before) !== "" };
  }

  #compareArgument(
    old: SourceInstance,
    now: SourceInstance,
    name: string,
    formerBlocks: ReadonlyMap<string, string>,
  ): ArgumentLikeness {
    const withItems = !this.#hasSameItem(old, now);
    const before = this.#ingredientsOf(this.base, old, name, withItems);
    const after = this.#ingredientsOf(this.head, now, name, withItems);
    const [oldInputs, newInputs] = [this.#sharedInputs(before), this.#sharedInputs(after)];
    const hasSameInputs = isEqual(oldInputs, newInputs);
    const byDefault = name === PROVISIONER ? undefined : this.#isEqualByDefault(old, now, name);
    // Two variables that both default to nothing are not the same for whoever sets one.
    if (byDefault)
      return byDefault.isEqual && (hasSameInputs || (byDefault.isSet && isSubset(oldInputs, newInputs)))
        ? "same"
        : "differs";
    if (takesOtherItem(old, now, name) || !hasSameInputs || !isEqual(before.words, after.words)) return "differs";
    return this.#compareResources(before.resources, after.resources, formerBlocks);
  }

  /** A read has no object to keep, so it may have any new address. */
  #isRenamedRead(used: Located): boolean {
    return (
      used.declaration.id.startsWith("data.") &&
      ![this.#oldBlocks, this.#newBlocks].every((blocks) => blocks.has(addressOf(used)))
    );
  }

  #compareResources(
    before: readonly DependencyPath[],
    after: readonly DependencyPath[],
    formerBlocks: ReadonlyMap<string, string>,
  ): ArgumentLikeness {
    const keysOf = (paths: readonly DependencyPath[], blockOf: (used: Located) => string): Set<string> =>
      new Set(
        paths.map(
          ({ to, reference }) =>
            `${this.#isRenamedRead(to) ? typeOfBlock(to) : blockOf(to)} ${reference.attribute ?? ""}`,
        ),
      );
    if (
      isEqual(
        keysOf(before, addressOf),
        keysOf(after, (used) => formerBlocks.get(addressOf(used)) ?? addressOf(used)),
      )
    )
      return "same";
    const orType =
      (changing: readonly SourceInstance[]) =>
      (used: Located): string =>
        changing.some(({ block }) => addressOf(block) === addressOf(used)) ? typeOfBlock(used) : addressOf(used);
    const takesFromUnpaired = after.some(
      ({ to }) => !formerBlocks.has(addressOf(to)) && orType(this.added)(to) !== addressOf(to),
    );
    return takesFromUnpaired && isEqual(keysOf(before, orType(this.removed)), keysOf(after, orType(this.added)))
      ? "pending"
      : "differs";
  }
}

const typeOfBlock = ({ declaration }: Located): string =>
  declaration.kind === "resource" ? declaration.type : "module";
