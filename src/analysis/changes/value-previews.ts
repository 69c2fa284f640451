// The known parts of values that the plan has only as "known after apply".
import { type AttributePath, type Change, marksAny } from "../../engine/plan.ts";
import { isBlockValue } from "../../eval/body.ts";
import { Evaluation } from "../../eval/evaluation.ts";
import { isJsonArray, type Json, memberKeys, memberOf, toJson } from "../../eval/json.ts";
import { attachPreview, hasPlaceholder, isInformative, Previews, substitutePreviews } from "../../eval/preview.ts";
import {
  holdsSecret,
  inherit,
  isMapping,
  isSequence,
  isWhollyKnown,
  markSecret,
  string,
  type Value,
} from "../../eval/value.ts";
import type { ResourceInstance } from "../../eval/world.ts";
import { DOCUMENT_RENDERERS } from "../../providers/policy-documents.ts";
import { HIDDEN_PART, UNKNOWN_PART, type ValuePreview } from "../../report/resource-change.ts";
import { agreement, isUnset } from "../agreement.ts";
import { argumentsIn, type PlannedRoot } from "../planned-root.ts";
import { mapAttributes } from "../values.ts";
import type { ChangedPart } from "./attributes.ts";
import { outputSetting } from "./setting.ts";

/** Bounds the search for the source of a planned block, which keeps the total cost linear. */
const MAX_BLOCKS_COMPARED = 100;

/** A preview that the sensitivity analysis has not yet seen. */
export interface UncheckedPreview {
  readonly preview: ValuePreview;
  /** The evaluated value, with its secret marks. */
  readonly markedValue: Value;
}

export const hasUnknownValue = ({ after }: Pick<ChangedPart, "after">): boolean =>
  after === undefined || (isJsonArray(after) && after.includes(UNKNOWN_PART));

/** Returns false if a known argument of `block` differs from `planned`, or an unknown one is known there. */
function canBeSourceOf(block: Value, planned: Json | undefined, unknown: Json | undefined): boolean {
  if (!isMapping(block)) return true;
  return [...block.entries].every(([name, argument]) =>
    isWhollyKnown(argument)
      ? argument.kind === "null" || agreement(argument, memberOf(planned, name)) !== "different"
      : marksAny(memberOf(unknown, name)),
  );
}

/** Returns the one value in `value` that the plan has at `steps`. A provider may reorder blocks, so indexes are not used. */
function findArgument(
  value: Value | undefined,
  planned: Json | undefined,
  unknown: Json | undefined,
  [step, ...rest]: AttributePath,
): Value | undefined {
  if (!value || step === undefined) return value;
  const [plannedMember, unknownMember] = [memberOf(planned, step), memberOf(unknown, step)];
  let candidates: readonly (Value | undefined)[] = [];
  if (typeof step === "string") {
    // A provider may store a single block as an object.
    const [holder] = isSequence(value) && value.items.length === 1 ? value.items : [value];
    if (holder && isMapping(holder))
      candidates = [holder.entries.get(step)].map((item) => item && inherit(item, holder));
  } else if (isSequence(value) && value.items.length <= MAX_BLOCKS_COMPARED) {
    const isOnlyBlock = value.items.length === 1 && isJsonArray(planned) && planned.length === 1;
    candidates = value.items.filter((item) => isOnlyBlock || canBeSourceOf(item, plannedMember, unknownMember));
  }
  const [member] = candidates;
  return member && candidates.length === 1
    ? findArgument(inherit(member, value), plannedMember, unknownMember, rest)
    : undefined;
}

/** Returns the list `after` with its unknown items taken from `value`, so that it keeps the provider's order. */
function fillUnknownItems(after: readonly Json[], value: Value): Json | undefined {
  const previews = isSequence(value) ? value.items.filter((item) => !isWhollyKnown(item)).map(substitutePreviews) : [];
  if (previews.length !== after.filter((item) => item === UNKNOWN_PART).length) return undefined;
  const remaining = previews.map(toJson).reverse();
  return after.map((item) => (item === UNKNOWN_PART ? (remaining.pop() ?? item) : item));
}

/**
 * Returns `blocks` with the empty defaults that the provider stored in the blocks of `before`, so that a diff does not
 * show those as removed. Returns `undefined` if an old block has a value that may be a non-empty default.
 */
function addEmptyDefaults(blocks: readonly Json[], before: Json): Json | undefined {
  const oldBlocks = isJsonArray(before) ? before : [before];
  const configuredNames = new Set(memberKeys(...blocks));
  const defaults = new Map<string, Json>();
  for (const block of oldBlocks) {
    for (const name of memberKeys(block)) {
      const oldValue = memberOf(block, name) ?? null;
      if (isUnset(oldValue)) defaults.set(name, oldValue);
      else if (!configuredNames.has(name)) return undefined;
    }
  }
  return blocks.map((block) => {
    const names = new Set([...memberKeys(block), ...defaults.keys()]);
    return Object.fromEntries([...names].map((name) => [name, memberOf(block, name) ?? defaults.get(name) ?? null]));
  });
}

function buildPreviewJson(value: Value, { before, after }: ChangedPart): Json | undefined {
  if (isJsonArray(after)) return fillUnknownItems(after, value);
  const json = toJson(substitutePreviews(value));
  const isBlockList = isSequence(value) && value.items.some(isBlockValue);
  return isBlockList && isJsonArray(json) ? addEmptyDefaults(json, before) : json;
}

/** Evaluates the head again, with a preview on each unknown attribute of the plan. */
export class ValuePreviews {
  readonly #previews = new Previews(HIDDEN_PART);
  readonly #evaluation: Evaluation;

  /** @param marked the head with the plan's values and the sensitivity analysis's marks, which previews inherit */
  constructor(root: PlannedRoot, marked: Evaluation) {
    this.#evaluation = new Evaluation(
      marked.root.node,
      {
        ...marked.world,
        valueOf: (instance) => this.#addPreviews(instance, marked.world.valueOf(instance)),
        keysOf: (block) => root.plannedKeys(block),
        // A stub is not the function's real result, so it must not be displayed.
        standIn: undefined,
        refineUnknown: (result, operation, scope) => this.#previews.refineUnknown(result, operation, scope),
      },
      marked.budget,
    );
  }

  /** Returns `undefined` if the source shows no more of `part` than the plan does. */
  findForAttribute({ address, after, unknown }: Change, part: ChangedPart): UncheckedPreview | undefined {
    return this.#build(findArgument(argumentsIn(this.#evaluation, address), after, unknown, part.steps), part);
  }

  findForOutput(name: string, part: ChangedPart): UncheckedPreview | undefined {
    return this.#build(outputSetting(name).valueIn(this.#evaluation), part);
  }

  #build(value: Value | undefined, part: ChangedPart): UncheckedPreview | undefined {
    // If the argument is known, it is the provider that makes the attribute unknown.
    if (!value || isWhollyKnown(value)) return undefined;
    const json = buildPreviewJson(value, part);
    if (json === undefined || !isInformative(json)) return undefined;
    const preview = this.#previews.resolvePlaceholders(json, UNKNOWN_PART);
    return part.after === undefined || preview.references.length > 0 ? { preview, markedValue: value } : undefined;
  }

  #addPreviews(instance: ResourceInstance, planned: Value): Value {
    const value = this.#previews.addReferences(planned, instance.id);
    const render = instance.address.mode === "data" ? DOCUMENT_RENDERERS.get(instance.address.type) : undefined;
    if (!render || !isMapping(value) || isWhollyKnown(value)) return value;
    const args = substitutePreviews(instance.arguments());
    const rendered = new Map(Object.entries(render(toJson(args), hasPlaceholder) ?? {}));
    return mapAttributes(value, (attribute, name) => {
      const text = rendered.get(name);
      if (attribute.kind !== "unknown" || text === undefined) return attribute;
      return attachPreview(attribute, markSecret(string(text), holdsSecret(args)));
    });
  }
}
