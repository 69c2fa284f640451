// Previews of unknown values. An unknown value stays unknown, so no condition, key or hash is ever computed from a
// placeholder. It only carries a `preview`, and only the operations below pass one on.
import { formatKey } from "../modules/address.ts";
import { tryBuiltin } from "./call.ts";
import { encodeYaml } from "./encode-yaml.ts";
import { isJsonArray, isJsonObject, type Json, jsonWithin, stringsIn, toJson } from "./json.ts";
import type { Operation, Scope } from "./scope.ts";
import {
  holdsSecret,
  inherit,
  isMapping,
  isSequence,
  isWhollyKnown,
  markSecret,
  object,
  string,
  tuple,
  type UnknownValue,
  type Value,
} from "./value.ts";

/** An index into the references, between private-use characters, which no encoding escapes. */
const PLACEHOLDER = /\ue000(\d*)\ue001/g;
/** Stands for an unknown value that has no preview. */
const ANONYMOUS_PLACEHOLDER = "\ue000\ue001";

/** Functions that copy each string in their arguments to their result. */
const COPYING_FUNCTIONS = new Set(
  "chomp compact concat distinct flatten format formatlist indent join jsonencode trimspace".split(" "),
);

const ENCODING_FUNCTIONS = new Set(["jsonencode", "yamlencode"]);

/** The padding of such a `format` verb depends on the length of its argument. */
const VERB_WITH_WIDTH = /%[-+# ]*\d/;

interface Reference {
  readonly text: string;
  /** It indexes an unknown value, which may fail during the apply. */
  readonly canFail: boolean;
}

export const hasPlaceholder = (text: string): boolean => text.includes("\ue000");

/** Returns true if `json` has any text or structure besides a placeholder without a reference. */
export const isInformative = (json: Json): boolean => json !== ANONYMOUS_PLACEHOLDER;

const formatStep = (step: string | number): string =>
  typeof step === "string" && /^[A-Za-z_][\w-]*$/.test(step) ? `.${step}` : formatKey(step);

/** Returns `value` with each unknown part replaced by its preview or a placeholder. Secret marks are kept. */
export function substitutePreviews(value: Value): Value {
  if (isWhollyKnown(value)) return value;
  if (isSequence(value)) return inherit(tuple(value.items.map(substitutePreviews)), value);
  if (isMapping(value) && !value.rest)
    return inherit(object(new Map([...value.entries].map(([key, item]) => [key, substitutePreviews(item)]))), value);
  const preview = value.kind === "unknown" ? value.preview : undefined;
  return markSecret(preview ?? string(ANONYMOUS_PLACEHOLDER), holdsSecret(value));
}

/** Returns `unknown` with `preview`. The result is secret if `preview` contains a secret. */
export function attachPreview(unknown: UnknownValue, preview: Value): UnknownValue {
  const hasText = preview.kind === "string" && preview.value.replace(PLACEHOLDER, "") !== "";
  return markSecret<UnknownValue>({ ...unknown, preview, ...(hasText && { hasText }) }, holdsSecret(preview));
}

function computeCallPreview({ node, name, args }: Operation, scope: Scope): Value | undefined {
  if (name !== "template" && name !== "yamlencode" && !COPYING_FUNCTIONS.has(name)) return undefined;
  if (args.every((item) => item.kind === "unknown" && !item.preview)) return undefined;
  const [first] = args;
  const isFormat = name === "format" || name === "formatlist";
  if (isFormat && (first?.kind !== "string" || VERB_WITH_WIDTH.test(first.value))) return undefined;
  // An unknown argument may be a list, which `formatlist` repeats the format for.
  if (name === "formatlist" && args.some((item) => item.kind === "unknown" && item.type.kind !== "string"))
    return undefined;

  const { budget } = scope.environment;
  const previews = args.map((item) => substitutePreviews(budget.admit(item, node)));
  if (name !== "template" && name !== "yamlencode")
    return node.kind === "call" ? tryBuiltin(name, previews, node, scope) : undefined;
  const json = previews.map(toJson);
  const text = name === "template" ? json.map(formatSegment).join("") : encodeYaml(json[0] ?? null);
  budget.spend(text.length >> 4, node);
  return markSecret(string(text), previews.some(holdsSecret));
}

const formatSegment = (json: Json): string => (typeof json === "string" ? json : JSON.stringify(json));

/** The references of one evaluation, and the placeholders that stand for them. */
export class Previews {
  readonly #references: Reference[] = [];
  readonly #indexByText = new Map<string, number>();

  /** @param hiddenText replaces each secret leaf in the preview of an encoded document */
  constructor(private readonly hiddenText: string) {}

  /** Returns `value`, the value of the reference `text`, with a preview on each of its unknown parts. */
  addReferences(value: Value, text: string): Value {
    if (isWhollyKnown(value)) return value;
    if (value.kind === "unknown") return attachPreview(value, this.#createPlaceholder({ text, canFail: false }));
    const addToMember = (member: Value, step: string | number): Value =>
      this.addReferences(member, text + formatStep(step));
    if (isSequence(value)) return { ...value, items: value.items.map(addToMember) };
    if (!isMapping(value)) return value;
    return { ...value, entries: new Map([...value.entries].map(([key, item]) => [key, addToMember(item, key)])) };
  }

  /** Implements `World.refineUnknown`. */
  refineUnknown(result: UnknownValue, operation: Operation, scope: Scope): Value {
    const [first, second] = operation.args;
    if (!first) return result;
    // The engine leaves a partly unknown `try` unknown, in case its argument fails during the apply.
    if (operation.name === "try")
      return this.#canFail(scope.environment.budget.admit(first, operation.node)) ? result : first;
    if (operation.name === "distinct" && this.#hasAmbiguousText(scope.environment.budget.admit(first, operation.node)))
      return result;
    if (ENCODING_FUNCTIONS.has(operation.name) && !first.secret && holdsSecret(first)) {
      const redacted = this.#redactLeaves(scope.environment.budget.admit(first, operation.node));
      const document = computeCallPreview({ ...operation, args: [redacted] }, scope);
      // The preview has no secret left, and an unknown value reveals nothing else. A later mark covers all of it.
      return document && isWhollyKnown(document) ? attachPreview({ ...result, secret: undefined }, document) : result;
    }
    const preview =
      operation.node.kind === "index" || operation.node.kind === "attribute"
        ? this.#extendReference(first, second)
        : computeCallPreview(operation, scope);
    return preview && isWhollyKnown(preview) ? attachPreview(result, preview) : result;
  }

  /**
   * Replaces each placeholder in `json` with `${REFERENCE}`, or with `anonymousText` if it has no reference.
   * Returns the result and the references in it.
   */
  resolvePlaceholders(json: Json, anonymousText: string): { value: Json; references: string[] } {
    const references = new Set<string>();
    const resolveString = (text: string): string => {
      const isJson = hasPlaceholder(text) && jsonWithin(text) !== undefined;
      return text.replace(PLACEHOLDER, (_, index: string) => {
        const reference = this.#findReference(index)?.text;
        if (reference === undefined) return anonymousText;
        references.add(reference);
        return `\${${isJson ? JSON.stringify(reference).slice(1, -1) : reference}}`;
      });
    };
    const resolve = (item: Json): Json => {
      if (typeof item === "string") return resolveString(item);
      if (isJsonArray(item)) return item.map(resolve);
      if (!isJsonObject(item)) return item;
      return Object.fromEntries(Object.entries(item).map(([key, member]) => [key, resolve(member)]));
    };
    return { value: resolve(json), references: [...references] };
  }

  /** Returns `value` with `hiddenText` for each secret element. The order of a set depends on its secret elements. */
  #redactLeaves(value: Value): Value {
    if (!holdsSecret(value)) return value;
    if (value.secret || value.kind === "set") return string(this.hiddenText);
    if (isSequence(value)) return tuple(value.items.map((item) => this.#redactLeaves(item)));
    if (!isMapping(value) || value.rest) return string(this.hiddenText);
    return object(new Map([...value.entries].map(([key, item]) => [key, this.#redactLeaves(item)])));
  }

  /** Returns true if the preview of `value` has text that stands for different values in different elements. */
  #hasAmbiguousText(value: Value): boolean {
    return stringsIn(toJson(substitutePreviews(value))).some(
      (text) => text.includes(ANONYMOUS_PLACEHOLDER) || text.includes(this.hiddenText),
    );
  }

  #findReference(index: string | undefined): Reference | undefined {
    return index ? this.#references[Number(index)] : undefined;
  }

  #createPlaceholder(reference: Reference): Value {
    const index = this.#indexByText.get(reference.text) ?? this.#references.push(reference) - 1;
    this.#indexByText.set(reference.text, index);
    return string(`\ue000${index}\ue001`);
  }

  #extendReference(collection: Value, key: Value | undefined): Value | undefined {
    if (collection.kind !== "unknown" || collection.preview?.kind !== "string") return undefined;
    const reference = this.#findReference(/^\ue000(\d+)\ue001$/.exec(collection.preview.value)?.[1]);
    if (!reference || (key?.kind !== "string" && key?.kind !== "number")) return undefined;
    return this.#createPlaceholder({ text: reference.text + formatStep(key.value), canFail: true });
  }

  #canFail(value: Value): boolean {
    return stringsIn(toJson(substitutePreviews(value))).some((text) =>
      [...text.matchAll(PLACEHOLDER)].some(([, index]) => this.#findReference(index)?.canFail ?? true),
    );
  }
}
