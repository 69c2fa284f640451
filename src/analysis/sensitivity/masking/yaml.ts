import { isDeepStrictEqual } from "node:util";
// Unlike the values that js-yaml loads, these nodes have offsets, so the layout and the comments can be kept.
import { isCollection, isMap, isNode, isScalar, isSeq, type Node, parseAllDocuments, visit } from "yaml";
import { type Json, memberOf } from "../../../eval/json.ts";
import type { Masker } from "./conceal.ts";

interface Replacement {
  readonly start: number;
  readonly end: number;
  readonly content: string;
}

/** Converts `node` to JSON. An alias becomes a string, so that a credential's name before it still has a value. */
function convertNode(node: unknown): Json {
  if (isSeq(node)) return node.items.map(convertNode);
  if (isMap(node)) return Object.fromEntries(node.items.map(({ key, value }) => [String(key), convertNode(value)]));
  if (!isScalar(node)) return isNode(node) ? "*" : null;
  return node.value === null || typeof node.value === "boolean" ? node.value : (node.source ?? "");
}

/** Formats `masked` as the replacement of a node whose source is `source`. */
function formatScalar(masked: string, source: string): string {
  const [, header, indentation = ""] = /^(\|.*\n+)( *)/.exec(source) ?? [];
  const trailingSpace = source.slice(source.trimEnd().length);
  if (header !== undefined) return header + masked.trimEnd().replace(/^(?=.)/gm, indentation) + trailingSpace;
  return (masked.includes("\n") ? JSON.stringify(masked) : masked) + trailingSpace;
}

/** Lists a replacement for each scalar and each hidden collection in `node`, in source order. */
function listReplacements(node: unknown, masked: Json | undefined, source: string, masker: Masker): Replacement[] {
  if (!isNode(node) || !node.range) return [];
  const list = (child: unknown, maskedChild: Json | undefined): Replacement[] =>
    listReplacements(child, maskedChild, source, masker);
  if (isSeq(node) && typeof masked !== "string")
    return node.items.flatMap((item, index) => list(item, memberOf(masked, index)));
  if (isMap(node) && typeof masked !== "string") {
    return node.items.flatMap(({ key, value }) => [
      ...list(key, masker.maskJson(convertNode(key))),
      ...list(value, memberOf(masked, String(key))),
    ]);
  }
  const [start, end] = node.range;
  const original = source.slice(start, end);
  const isChanged = typeof masked === "string" && !isDeepStrictEqual(masked, convertNode(node));
  return [{ start, end, content: isChanged ? formatScalar(masked, original) : original }];
}

/** A script with `: ` in a line parses as a mapping too, but has a command as a key. */
const isYamlCollection = (node: Node | null): boolean =>
  isSeq(node) ||
  (isMap(node) && node.items.every(({ key }) => isScalar(key) && (key.type !== "PLAIN" || !/[\s=]/.test(String(key)))));

/** Masks the YAML documents in `source` in place. Returns `undefined` if `source` is not YAML, or only a scalar. */
export function maskYaml(source: string, masker: Masker): string | undefined {
  if (!/:(\s|$)|^\s*(- |\[)/m.test(source)) return undefined;
  const documents = parseAllDocuments(source, { logLevel: "silent" });
  const isValid = documents.every(
    ({ errors, contents }) => errors.length === 0 && (isYamlCollection(contents) || convertNode(contents) === null),
  );
  if (!isValid || !documents.some(({ contents }) => isCollection(contents))) return undefined;

  const replacements = documents.flatMap(({ contents }) =>
    listReplacements(contents, masker.maskJson(convertNode(contents)), source, masker),
  );
  // A credential behind an alias is written at its anchor, under any name.
  const aliases: Node[] = [];
  for (const document of documents) visit(document, { Alias: (_, alias) => void aliases.push(alias) });
  const isMasked = ({ start, end, content }: Replacement): boolean => content !== source.slice(start, end);
  if (aliases.length > 0 && replacements.some(isMasked)) return masker.conceal(source);

  const maskComments = (gap: string): string => gap.replace(/(?<=#).+/g, masker.maskString);
  const segments = replacements.map(
    ({ start, content }, index) => maskComments(source.slice(replacements[index - 1]?.end ?? 0, start)) + content,
  );
  return segments.join("") + maskComments(source.slice(replacements.at(-1)?.end ?? 0));
}
