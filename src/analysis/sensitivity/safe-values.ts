// Decides which values of a plan a report may show.
import type { PlannedInvocation } from "../../engine/action-invocations.ts";
import { type AttributePath, type Change, marksAny, type PlannedOutput } from "../../engine/plan.ts";
import { isJsonArray, isJsonObject, type Json, memberOf, toJson } from "../../eval/json.ts";
import type { Value } from "../../eval/value.ts";
import { asBody } from "../../hcl/walk.ts";
import { parseAddress } from "../../modules/address.ts";
import { referencesInBody } from "../../modules/references.ts";
import { isHarmlessAttribute } from "../../providers/harmless-attributes.ts";
import { UNKNOWN_PART, type ValueChange } from "../../report/resource-change.ts";
import { isUnset, sameJson } from "../agreement.ts";
import type { BaseDiff } from "../base-diff/index.ts";
import { type ChangedPart, wholePart } from "../changes/attributes.ts";
import type { Drift } from "../changes/drift.ts";
import { getConfigSetting } from "../changes/invocations.ts";
import type { ListedPart } from "../changes/listing.ts";
import { attributeSetting, outputSetting } from "../changes/setting.ts";
import { placeIn, type PlannedRoot } from "../planned-root.ts";
import { isCredentialEntry, isEntryValue, maskCredentials, mayBeCredential } from "./credentials.ts";
import { MIN_SECRET_NUMBER } from "./identifiers.ts";
import { getSensitivityAnalysis } from "./index.ts";
import { getMaskAt, listObjectsAt } from "./json-paths.ts";
import { isSafeCandidate, keepSafeLeaves, listObjectKeys } from "./leaves.ts";
import { isSafeStep } from "./map-keys.ts";
import { ObjectIdentifiers } from "./object-identifiers.ts";
import { getValue, mayBeSecret, type RevisionSetting, RevisionSettings } from "./revision-settings.ts";
import { isCredentialName } from "./secret-names.ts";
import { isSecretByType } from "./secret-types.ts";
import { isSpelledBy } from "./spelled-texts.ts";

/** What a report may say of a part of a resource. */
export interface SafePart extends ValueChange {
  /** Cut short where the keys of a map may be secrets. */
  readonly steps: AttributePath;
}

/** Such a number has lost its last digits, so it would be shown wrongly. */
const hasRoundedNumber = (json: Json): boolean =>
  typeof json === "number"
    ? Math.abs(json) > Number.MAX_SAFE_INTEGER
    : typeof json === "object" && json !== null && Object.values(json).some(hasRoundedNumber);

/** Returns true if `json` is a number, a single word such as a class or a member, or a list of these. */
const hasHarmlessFormat = (json: Json | undefined): boolean =>
  isJsonArray(json)
    ? json.every(hasHarmlessFormat)
    : typeof json === "string"
      ? json === UNKNOWN_PART || (/^[\w.:@/*+,-]{0,200}$/.test(json) && !json.includes("://"))
      : !isJsonObject(json);

/** Returns true for a flag, and for a number that is too small to be a secret. */
const isTrivial = (json: Json | undefined): boolean =>
  typeof json === "boolean" || (typeof json === "number" && Math.abs(json) < MIN_SECRET_NUMBER);

/** Returns true if `value` has every string, number and map key of `json`. */
function isProducedBy(json: Json | undefined, value: Value | undefined): boolean {
  const keys = listObjectKeys(json);
  const sourceKeys = new Set(keys.length > 0 && value ? listObjectKeys(toJson(value), true) : []);
  return isSpelledBy(json, value) && keys.every((key) => sourceKeys.has(key));
}

export function isNamedCredential(
  { before, after, address }: Pick<Change, "before" | "after" | "address">,
  part: ChangedPart,
): boolean {
  const { steps } = part;
  if (!mayBeCredential(part.before) && !mayBeCredential(part.after)) return false;
  if (steps.some((step) => isCredentialName(String(step))) || isSecretByType(address, String(steps[0]))) return true;
  const last = steps.at(-1) ?? "";
  const holdsPart = (entry: Json | undefined): boolean =>
    [part.before, part.after].some((value) => sameJson(memberOf(entry, last), value));
  const entries = isEntryValue(last) ? [before, after].flatMap((json) => listObjectsAt(json, steps.slice(0, -1))) : [];
  return entries.some((entry) => isCredentialEntry(entry) && holdsPart(entry));
}

export const hiddenValues = ({ after }: Pick<ChangedPart, "after">): ValueChange =>
  after === undefined ? { unknown: true } : {};

/** What is known about an attribute apart from its expressions. */
interface AttributeContext {
  /** Provider metadata lists it as harmless. */
  readonly isHarmless?: boolean;
  readonly hasDrift?: boolean;
  /** The plan marks the old value as sensitive. */
  readonly wasSensitive?: boolean;
}

/** Returns the safe leaves of `json`, the value of `revision` in the plan. Literals in untracked files have no marks. */
function findSafeLeaves(
  json: Json | undefined,
  revision: RevisionSetting | undefined,
  before?: Json,
): Json | undefined {
  if (!revision || revision.source.hasUntrackedExpression(revision.setting)) return undefined;
  const value = getValue(revision);
  return isSafeCandidate(json, value) ? json : keepSafeLeaves(json, value, before);
}

/** Decides the new value of `part` by `head`, and the old value by both revisions. */
function decideValues(
  part: ChangedPart,
  head: RevisionSetting,
  base: RevisionSetting | undefined,
  { isHarmless = false, hasDrift = false, wasSensitive = false }: AttributeContext = {},
): ValueChange {
  if (hasRoundedNumber([part.before, part.after ?? null])) return hiddenValues(part);
  const headValue = getValue(head);
  const isAfterProduced = isSpelledBy(part.after, headValue);
  // If the engine has another value than the evaluator, the marks do not describe it.
  const isHeadSecret = mayBeSecret(head) || (!isAfterProduced && head.source.mayTakeSecret(head.setting));
  const isBaseSecret = wasSensitive || mayBeSecret(base);
  const isRealValueSafe = (json: Json | undefined): boolean =>
    !isBaseSecret &&
    (isHarmless ? hasHarmlessFormat(json) : typeof json === "boolean" || (!hasDrift && isTrivial(json)));

  // A provider may keep the old value where the head sets none, so an unsafe old value needs proof of a new one.
  const mayKeepOldValue = isBaseSecret || hasDrift;
  const isAfterConfigured = part.after === null || (headValue !== undefined && isProducedBy(part.after, headValue));
  const isAfterSafe = !isHeadSecret && (!mayKeepOldValue || isRealValueSafe(part.after) || isAfterConfigured);
  const after = isAfterSafe ? part.after : findSafeLeaves(part.after, head, part.before);
  // A literal that the head replaces with a secret is often that same secret.
  const isBeforeSafe =
    !isHeadSecret && !isBaseSecret && (isProducedBy(part.before, getValue(base)) || isRealValueSafe(part.before));
  const leafSource = wasSensitive || (isHeadSecret && !isBaseSecret) ? head : base;
  const mayBeReplacedBySecret = typeof part.before !== "object" && after === undefined;
  const before = isBeforeSafe
    ? part.before
    : mayBeReplacedBySecret
      ? undefined
      : findSafeLeaves(part.before, leafSource);
  const isAdded = part.before === null && after !== undefined;
  return { ...maskCredentials(isAdded ? null : before, after), ...hiddenValues(part) };
}

/** A value is shown only if its sources are known to be safe: the new value's in the head, the old one's in the base. */
export class SafeValues {
  readonly #settings: RevisionSettings;
  readonly #identifiers: ObjectIdentifiers;

  constructor(
    private readonly root: PlannedRoot,
    diff: BaseDiff,
    private readonly drift: Drift,
  ) {
    this.#settings = new RevisionSettings(root, diff);
    this.#identifiers = new ObjectIdentifiers(root, this.#settings);
  }

  /** Returns what a report may show of `part`, which may also be unchanged, or belong to a destroyed object. */
  ofPart(change: Change, part: ListedPart): SafePart {
    const { steps } = part;
    const hidden = { steps, ...hiddenValues(part) };
    if (part.isComputed && part.after === undefined && steps.length === 1) return hidden;
    const unsafeDepth = steps.findIndex((_, depth) => depth > 0 && !isSafeStep(this.#settings, change, steps, depth));
    if (unsafeDepth !== -1) return { steps: steps.slice(0, unsafeDepth) };
    if (isNamedCredential(change, part)) return hidden;
    if (this.#identifiers.isSafe(change, part)) return { ...hidden, ...maskCredentials(part.before, part.after) };

    const [head, base] = this.#settings.listSettings(change, steps);
    if (!head || !placeIn(this.#settings.head.evaluation, change.address)) return hidden;
    const isHarmless = isHarmlessAttribute(change.address.type, steps);
    const mayBeCopy =
      getValue(head) === undefined &&
      !isUnset(part.after) &&
      typeof part.after !== "boolean" &&
      !(isHarmless && hasHarmlessFormat(part.after)) &&
      this.#settings.head.mayBeSecret(attributeSetting(change.address, []));
    if (mayBeCopy) return hidden;
    const mask = part.isSensitive && getMaskAt(change.afterSensitive, steps);
    // The safe items of a list are shown only if the evaluation has marks too, which identify the other items.
    if (marksAny(mask) && !(isJsonArray(mask) && mayBeSecret(head))) return hidden;
    const hasDrift = this.drift.touches(change, steps);
    const values = decideValues(part, head, base, { isHarmless, hasDrift, wasSensitive: part.isSensitive });
    return { steps, ...values, ...(part.isComputed && part.after === undefined && { before: undefined }) };
  }

  /** Returns what a report may show of `part`, or `undefined` if a key in its path may be a secret. */
  findSafePart(change: Change, part: ChangedPart): SafePart | undefined {
    const safePart = this.ofPart(change, { forcesReplacement: false, isComputed: false, ...part });
    return safePart.steps.length === part.steps.length ? safePart : undefined;
  }

  /** Returns the id by which `change` imports its object, or `undefined` if it has none or it may be a secret. */
  findImportId(change: Change): string | undefined {
    const { importId } = change;
    if (importId === undefined || !getSensitivityAnalysis(this.root).canIdentifyImport(change)) return undefined;
    const safeId = this.findSafePart(change, {
      steps: ["id"],
      before: null,
      after: importId,
      isSensitive: false,
    })?.after;
    return typeof safeId === "string" ? safeId : undefined;
  }

  ofOutput(output: PlannedOutput): ValueChange {
    const part = wholePart(output, []);
    if (output.action === "destroy") return {};
    if (part.isSensitive || isCredentialName(output.name)) return hiddenValues(part);
    const setting = outputSetting(output.name);
    const base = output.action === "create" ? undefined : { source: this.#settings.base, setting };
    return decideValues(part, { source: this.#settings.head, setting }, base);
  }

  /** Returns what a report may show of `part`, a top-level attribute in the `config` of `invocation`. */
  getConfigValue(invocation: PlannedInvocation, part: ChangedPart): ValueChange {
    const address = parseAddress(invocation.address);
    const after = isJsonObject(invocation.config) ? invocation.config : {};
    if (!address || part.isSensitive || isNamedCredential({ before: {}, after, address }, part))
      return hiddenValues(part);
    const setting = getConfigSetting(address, String(part.steps[0]));
    // A reference that names no declaration, such as `caller`, cannot be followed to its source.
    const isTraceable = setting
      .sitesIn(this.root.tree)
      .every(({ node, syntax }) =>
        referencesInBody(asBody(syntax)).every(({ id }) => node.module.declarations.has(id)),
      );
    if (!isTraceable || setting.valueIn(this.#settings.head.evaluation) === undefined) return hiddenValues(part);
    return { ...decideValues(part, { source: this.#settings.head, setting }, undefined), before: undefined };
  }
}
