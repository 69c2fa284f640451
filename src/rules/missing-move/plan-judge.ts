import { addressInBase } from "../../analysis/changes/index.ts";
import { providerSetting } from "../../analysis/changes/setting.ts";
import { ignoredChanges } from "../../analysis/lifecycle.ts";
import { meaningOf } from "../../analysis/meaning.ts";
import { argumentsIn, placeIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import { attributeIn } from "../../analysis/values.ts";
import type { Change, PlannedOutput } from "../../engine/plan.ts";
import { evaluateBody } from "../../eval/body.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { type Json, memberOf, stringsIn, toJson } from "../../eval/json.ts";
import { NULL, originsOf, tuple, UNKNOWN, type Value } from "../../eval/value.ts";
import { usesName } from "../../hcl/queries.ts";
import { argumentsWritten } from "../../hcl/walk.ts";
import { type Address, modulePrefix } from "../../modules/address.ts";
import type { Resource } from "../../modules/module.ts";
import { PROVIDER_SCOPE } from "../../providers/conventions.ts";
import { getTypeFamily, isSecretGenerator } from "../../providers/object-identity.ts";
import { groupBy, remembered } from "../../report/group.ts";
import { identifies, namesObject } from "./argument-roles.ts";
import type { ValuesIfMoved } from "./if-moved.ts";
import { compareIdentity } from "./object-identity.ts";
import type { MovedPair, PairJudge, Resemblance } from "./pairing.ts";
import { type PairEvidence, resemblanceOf } from "./resemblance.ts";
import { type PairingRound, SecretOwners } from "./secret-owner.ts";
import { type ArgumentDifference, type ArgumentSides, differencesIn } from "./stored-comparison.ts";
import { type UseOfCreated, usesOfCreated } from "./uses.ts";
import { keysOfAddress, type Leaf, leavesIn, MAX_CANDIDATES, ValueIndex } from "./value-index.ts";

const MAX_USES_COMPARED = 8;
/** An output with the ids of all instances says nothing of any one. */
const MAX_TEXTS_IN_A_USE = 64;

/** Compares what a plan creates with what it destroys, by the source and the state together. */
export class PlanComparison {
  readonly #uses: ReadonlyMap<string, readonly UseOfCreated[]>;
  readonly #index = new ValueIndex<Change>();
  readonly #byType: ReadonlyMap<string, readonly Change[]>;
  readonly #byKey: ReadonlyMap<string, readonly Change[]>;
  readonly #outputs: ReadonlyMap<string, PlannedOutput>;
  readonly #secretOwners: SecretOwners;
  readonly #textsOfUse = new Map<string, { item: readonly string[] }>();

  constructor(
    private readonly root: PlannedRoot,
    private readonly values: ValuesIfMoved,
    destroyed: readonly Change[],
  ) {
    for (const change of destroyed) {
      this.#index.add(change, getTypeFamily(change.address.type), [
        change.before,
        toJson(values.oldArguments(change) ?? NULL),
      ]);
    }
    this.#byType = groupBy(destroyed, ({ address }) => getTypeFamily(address.type));
    this.#byKey = groupBy(destroyed, ({ address }) => keysOfAddress(getTypeFamily(address.type), address));
    this.#outputs = new Map(root.plan.outputs.map((output) => [`output.${output.name}`, output]));
    this.#uses = usesOfCreated(root);
    this.#secretOwners = new SecretOwners(root, values);
  }

  judgeWith(pairs: ReadonlyMap<string, Change>): PairJudge<Change> {
    const evaluation = this.values.evaluationWith(pairs);
    const modulesOf = ({ from, to }: MovedPair): string =>
      [from, to].map(({ address }) => modulePrefix(address.module)).join(" ");
    const named = [...pairs].flatMap(([id, from]) => {
      const to = this.root.plan.changes.get(id);
      const isNamed =
        to && to.address.module.length > 0 && leavesIn(to.after).some(({ path }) => namesObject(to.address.type, path));
      return isNamed ? [modulesOf({ from, to })] : [];
    });
    const withNamedPair = new Set(named);
    return {
      candidatesFor: (created) => this.#candidatesFor(created, evaluation, pairs),
      compare: (from, to) =>
        this.#compareByIdentity({ from, to }, evaluation) ??
        resemblanceOf(
          { from, to },
          this.#evidenceOn(from, to, withNamedPair.has(modulesOf({ from, to })), { evaluation, pairs }),
        ),
    };
  }

  /** Two types have different arguments, and an import names its object. Returns `undefined` for any other pair. */
  #compareByIdentity({ from, to }: MovedPair<Change>, evaluation: Evaluation): Resemblance | undefined {
    if (from.address.type === to.address.type && !to.imports) return undefined;
    const likeness = compareIdentity(from, to, toJson(argumentsIn(evaluation, to.address) ?? NULL));
    if (likeness === undefined) return undefined;
    const hasOtherScope = this.#otherDifferences(from, to, evaluation).some(({ path }) => path[0] === "provider");
    return { likeness: hasOtherScope ? "other" : likeness, differing: [], sharedUses: 0 };
  }

  /** Among many with equal values, only those are candidates that have the same key, or that a user took from. */
  #candidatesFor(created: Change, evaluation: Evaluation, pairs: ReadonlyMap<string, Change>): readonly Change[] {
    const { address } = created;
    const family = getTypeFamily(address.type);
    const ofType = this.#byType.get(family) ?? [];
    const few =
      this.#index.withRarestOf(
        family,
        created.imports ? leavesIn({ id: created.before.id ?? null }) : leavesAt(evaluation, address),
      ) ?? (ofType.length <= MAX_CANDIDATES ? ofType : undefined);
    if (few) return few;
    const takenFrom = this.#usesOf(created).flatMap((use) =>
      this.#oldTextsAt(use, pairs).flatMap((text) => {
        const [first] = this.#index.withLeaf(family, `${use.attribute}=${text}`);
        return first ?? [];
      }),
    );
    const withSameKey = this.#byKey.get(keysOfAddress(family, address)) ?? [];
    return [...new Set([...takenFrom, ...withSameKey.slice(0, MAX_CANDIDATES)])];
  }

  #usesOf({ id }: Change): readonly UseOfCreated[] {
    return (this.#uses.get(id) ?? []).slice(0, MAX_USES_COMPARED);
  }

  /** What a user had in the argument that now takes from a new instance. */
  #oldTextsAt({ user, path }: UseOfCreated, pairs: ReadonlyMap<string, Change>): readonly string[] {
    const former = pairs.get(user) ?? this.root.plan.changes.get(user);
    return remembered(this.#textsOfUse, [former?.id ?? user, ...path].join(" "), () => {
      const texts = stringsIn(path.reduce<Json | undefined>(memberOf, (former ?? this.#outputs.get(user))?.before));
      return texts.length > MAX_TEXTS_IN_A_USE ? [] : texts;
    });
  }

  /** An output is another's only if it takes the place of one that goes. */
  #isNewUser(user: string, pairs: ReadonlyMap<string, Change>): boolean {
    const { changes, outputs } = this.root.plan;
    if (this.#outputs.get(user)?.action === "create") return outputs.some(({ action }) => action === "destroy");
    return changes.get(user)?.action === "create" && !pairs.has(user);
  }

  #evidenceOn(destroyed: Change, created: Change, hasNamedSibling: boolean, round: PairingRound): PairEvidence {
    const { evaluation, pairs } = round;
    const { address } = created;
    const sides: ArgumentSides = {
      now: argumentsIn(evaluation, address) ?? UNKNOWN,
      old: this.values.oldArguments(destroyed),
      stored: destroyed.before,
      planned: created.after,
      unknown: created.unknown,
    };
    const block = this.root.blockOf(address)?.declaration;
    const counts = ({ path }: ArgumentDifference): boolean =>
      identifies(address.type, path) || ignoredChanges(block, path[0] ?? "").length === 0;
    const differences = [
      ...differencesIn(sides).filter(counts),
      ...this.#otherDifferences(destroyed, created, evaluation),
    ];
    const uses = this.#usesOf(created);
    const wasUseOfDestroyed = (use: UseOfCreated): boolean => {
      const [value] = stringsIn(memberOf(destroyed.before, use.attribute));
      return value !== undefined && value !== "" && this.#oldTextsAt(use, pairs).some((text) => text.includes(value));
    };
    const isSecret = isSecretGenerator(address.type);
    const sharedUses = uses.filter(
      (use) => wasUseOfDestroyed(use) || (isSecret && this.#secretOwners.isUseInBase(use, destroyed, pairs)),
    );
    const equal = leavesAt(evaluation, address).filter(({ key }) =>
      this.#index.withLeaf(getTypeFamily(address.type), key).has(destroyed),
    );
    return {
      differing: differences.filter(({ isPending }) => !isPending).map(({ path }) => path),
      pending: differences.filter(({ isPending }) => isPending).map(({ path }) => path),
      equal: equal.map(({ path }) => path),
      sharedUses: sharedUses.length,
      hasSameItem: equal.some((leaf) => !leaf.isNumber && takesItem(block, leaf)),
      hasNamedSibling,
      hasSameOwner:
        isSecret &&
        this.#secretOwners.hasSameOwner({ from: destroyed, to: created }, sharedUses, hasNamedSibling, round),
      hasNewUser: uses.some(({ user }) => this.#isNewUser(user, pairs)),
    };
  }

  /** What a plan does not hold: where the provider looks, and what the provisioners run. */
  #otherDifferences(destroyed: Change, created: Change, evaluation: Evaluation): ArgumentDifference[] {
    const base = this.values.base;
    const former = addressInBase(this.root, destroyed);
    if (!base || !placeIn(base, former)) return [];
    const scopeIn = (side: Evaluation, address: Address): string => {
      const provider = providerSetting(address, []).valueIn(side);
      return provider
        ? [...PROVIDER_SCOPE]
            .map((name) => meaningOf(attributeIn(provider, name)))
            .filter(Boolean)
            .join()
        : "";
    };
    const [now, old] = [provisionersIn(evaluation, created.address), provisionersIn(base, former)];
    return [
      ...(scopeIn(evaluation, created.address) === scopeIn(base, former)
        ? []
        : [{ path: ["provider"], isPending: false }]),
      ...(meaningOf(now) === meaningOf(old) ? [] : [{ path: ["provisioner"], isPending: originsOf(now).length > 0 }]),
    ];
  }
}

const takesItem = (block: Resource | undefined, { path: [name] }: Leaf): boolean =>
  block !== undefined && argumentsWritten(block.arguments, name).some((argument) => usesName(argument, "each.value"));

const leavesAt = (evaluation: Evaluation, address: Address): Leaf[] =>
  leavesIn(toJson(argumentsIn(evaluation, address) ?? NULL));

function provisionersIn(evaluation: Evaluation, address: Address): Value {
  const placed = placeIn(evaluation, address);
  return tuple(
    placed?.resource.provisioners.map((block) =>
      evaluateBody(block, evaluation.scope(placed.module, placed.each.bindings)),
    ) ?? [],
  );
}
