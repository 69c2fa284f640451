// The layout of `yamlencode`, so that a preview differs from an old value only where its content does.
import { isJsonArray, isJsonObject, type Json } from "./json.ts";

const FOLD_COLUMN = 80;
const INDENT = 2;

/** Breaks the line at each single space past `FOLD_COLUMN`. `column` is where the string starts. */
function formatQuoted(text: string, indent: number, column: number): string {
  const [first = "", ...words] = JSON.stringify(text).split(/(?<! |^") (?! |"$)/);
  let result = first;
  let width = column + first.length;
  for (const word of words) {
    const isFolded = width > FOLD_COLUMN;
    result += isFolded ? `\n${" ".repeat(indent)}${word}` : ` ${word}`;
    width = (isFolded ? indent : width + 1) + word.length;
  }
  return result;
}

function formatString(text: string, indent: number, column: number): string {
  const isBlock = text.includes("\n") && !/ \n| $|[\t\r]/.test(text);
  if (!isBlock) return formatQuoted(text, indent, column);
  const chomping = !text.endsWith("\n") ? "-" : /(^|\n)\n$/.test(text) ? "+" : "";
  const lines = text.replace(/\n$/, "").split("\n");
  const header = `|${/^[ \n]/.test(text) ? INDENT : ""}${chomping}`;
  return [header, ...lines.map((line) => line && " ".repeat(indent) + line)].join("\n");
}

/** Formats `json` from `column` of the current line. Further lines start at `indent`. */
function formatNode(json: Json, indent: number, column: number): string {
  const lineBreak = `\n${" ".repeat(indent)}`;
  const innerIndent = indent + INDENT;
  if (typeof json === "string") return formatString(json, Math.max(indent, INDENT), column);
  if (isJsonArray(json))
    return json.map((item) => `- ${formatNode(item, innerIndent, innerIndent)}`).join(lineBreak) || "[]";
  if (!isJsonObject(json)) return String(json);
  const members = Object.entries(json).map(([name, member]) => {
    const key = `${JSON.stringify(name)}:`;
    const isInline = typeof member !== "object" || member === null || Object.keys(member).length === 0;
    if (isInline) return `${key} ${formatNode(member, innerIndent, indent + key.length + 1)}`;
    const memberIndent = isJsonArray(member) ? indent : innerIndent;
    return `${key}\n${" ".repeat(memberIndent)}${formatNode(member, memberIndent, memberIndent)}`;
  });
  return members.join(lineBreak) || "{}";
}

export const encodeYaml = (json: Json): string => `${formatNode(json, 0, 0)}\n`;
