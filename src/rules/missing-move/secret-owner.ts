// Two generated secrets have equal arguments whoever they are for, so only a user or a parent can pair them.
import { addressInBase } from "../../analysis/changes/index.ts";
import { isSelectedByKey } from "../../analysis/changes/regenerated-secrets.ts";
import { outputSetting } from "../../analysis/changes/setting.ts";
import { argumentsIn, type PlannedRoot } from "../../analysis/planned-root.ts";
import type { Change } from "../../engine/plan.ts";
import { evaluateBody } from "../../eval/body.ts";
import type { Evaluation } from "../../eval/evaluation.ts";
import { toJson } from "../../eval/json.ts";
import { NULL, UNKNOWN } from "../../eval/value.ts";
import { modulePrefix, type ModuleStep } from "../../modules/address.ts";
import { groupBy, remembered } from "../../report/group.ts";
import { identifies, identifiesOwner, mayIdentify } from "./argument-roles.ts";
import type { ValuesIfMoved } from "./if-moved.ts";
import type { MovedPair } from "./pairing.ts";
import { differencesIn } from "./stored-comparison.ts";
import { listUses, type UseOfCreated } from "./uses.ts";
import { type Leaf, leavesIn } from "./value-index.ts";

/** The pairs so far, and the head's values with them. */
export interface PairingRound {
  /** The destroyed instance by the id of the created one. */
  readonly pairs: ReadonlyMap<string, Change>;
  readonly evaluation: Evaluation;
}

/**
 * How a user or the enclosing module calls compare between the base and the head.
 * - `identified`: an identifying argument is equal, and none differs.
 * - `unchanged`: there is no identifying argument, but the address is the same (a user) or the inputs are (a call).
 * - `uncertain`: a user has a new address and no identifying argument, or an input of a call differs.
 * - `different`: an identifying argument differs.
 */
type OwnerMatch = "identified" | "unchanged" | "uncertain" | "different";

const formatUse = (instance: string, { path }: UseOfCreated): string => JSON.stringify([instance, path]);

/** Returns the string inputs of the call that creates the module instance at `steps`. */
function listCallInputs(evaluation: Evaluation, steps: readonly ModuleStep[]): Leaf[] {
  const { parent, node } = evaluation.moduleAt(steps) ?? {};
  const call = node?.parent?.call;
  if (!parent || !call) return [];
  const { bindings } = evaluation.repetitionOf(parent, call, steps.at(-1)?.key);
  const inputs = evaluateBody(call.arguments, evaluation.scope(parent, bindings));
  return leavesIn(toJson(inputs)).filter(({ isNumber }) => !isNumber);
}

/** Decides whether a destroyed secret and a created one belong to the same owner. */
export class SecretOwners {
  readonly #baseUsesCache = new Map<string, { item: ReadonlySet<string> }>();

  constructor(
    private readonly root: PlannedRoot,
    private readonly values: ValuesIfMoved,
  ) {}

  /** Returns true if the argument of `use` refers to `secret` in the base, also through a function such as a hash. */
  isUseInBase(use: UseOfCreated, secret: Change, pairs: PairingRound["pairs"]): boolean {
    const user = pairs.get(use.user) ?? this.root.plan.changes.get(use.user);
    const userId = user?.id ?? use.user;
    const baseUses = remembered(this.#baseUsesCache, userId, () => {
      const base = this.values.getBaseWithUnknownSecrets();
      const value = user
        ? argumentsIn(base, addressInBase(this.root, user))
        : base && outputSetting(userId.slice("output.".length)).valueIn(base);
      return new Set(listUses(value ?? NULL, userId).map(([instance, baseUse]) => formatUse(instance, baseUse)));
    });
    return baseUses.has(formatUse(secret.id, use));
  }

  /**
   * @param sharedUses the uses of `pair.to` that were uses of `pair.from`
   * @param hasNamedSibling whether an object with a name moves between the same two module instances
   */
  hasSameOwner(
    pair: MovedPair<Change>,
    sharedUses: readonly UseOfCreated[],
    hasNamedSibling: boolean,
    round: PairingRound,
  ): boolean {
    const parent = this.#compareCalls(pair, round.evaluation);
    if (parent === "different") return false;
    // A user of all instances, such as a map of every tenant's key, says nothing about the owner of one of them.
    const isKeyChange =
      typeof pair.from.address.key === "string" &&
      typeof pair.to.address.key === "string" &&
      pair.from.address.key !== pair.to.address.key;
    const countsSameUser = !isKeyChange || isSelectedByKey(this.root.tree, pair.to.address);
    const users = sharedUses
      .filter(({ user }) => countsSameUser || round.pairs.has(user))
      .map(({ user }) => this.#compareUser(user, round));
    if (users.includes("identified") || this.#compareInstances(pair, round.evaluation) === "identified") return true;
    if (users.includes("different") || parent === "uncertain") return false;
    if (users.includes("unchanged")) return true;
    const { from, to } = pair;
    const followsModule = from.address.name === to.address.name && from.address.key === to.address.key;
    return followsModule && (parent === "identified" || hasNamedSibling);
  }

  #compareUser(userId: string, { pairs, evaluation }: PairingRound): OwnerMatch {
    const user = this.root.plan.changes.get(userId);
    // An output has only its name, and a deferred data source has no stored values in the plan.
    if (!user || user.action === "read") return "unchanged";
    return this.#compareInstances({ from: pairs.get(userId) ?? user, to: user }, evaluation);
  }

  #compareInstances({ from, to }: MovedPair<Change>, evaluation: Evaluation): OwnerMatch {
    const { type } = to.address;
    const headArguments = argumentsIn(evaluation, to.address) ?? UNKNOWN;
    const differences = differencesIn({
      now: headArguments,
      old: this.values.oldArguments(from),
      stored: from.before,
      planned: to.after,
      unknown: to.unknown,
    });
    if (differences.some(({ path, isPending }) => !isPending && identifies(type, path))) return "different";
    const storedKeys = new Set(leavesIn(from.before).map(({ key }) => key));
    const isIdentified = leavesIn(toJson(headArguments)).some(
      ({ path, key }) => identifiesOwner(type, path) && storedKeys.has(key),
    );
    return isIdentified ? "identified" : from === to ? "unchanged" : "uncertain";
  }

  /** Compares the inputs of the calls around the two instances, from the innermost up to the module that they share. */
  #compareCalls({ from, to }: MovedPair<Change>, evaluation: Evaluation): OwnerMatch {
    const { base } = this.values;
    const equal: Leaf[] = [];
    const differing: Leaf[] = [];
    let [baseSteps, headSteps] = [addressInBase(this.root, from).module, to.address.module];
    while (base && baseSteps.length > 0 && modulePrefix(baseSteps) !== modulePrefix(headSteps)) {
      const baseInputs = listCallInputs(base, baseSteps);
      const baseKeys = new Set(baseInputs.map(({ key }) => key));
      const baseInputsByPath = groupBy(baseInputs, ({ path }) => path.join("."));
      for (const input of listCallInputs(evaluation, headSteps)) {
        if (baseKeys.has(input.key)) equal.push(input);
        else if (baseInputsByPath.has(input.path.join("."))) differing.push(input);
      }
      [baseSteps, headSteps] = [baseSteps.slice(0, -1), headSteps.slice(0, -1)];
    }
    if (differing.some(({ path }) => identifies("", path))) return "different";
    if (differing.length > 0) return "uncertain";
    return equal.some(({ path }) => mayIdentify(path)) ? "identified" : "unchanged";
  }
}
