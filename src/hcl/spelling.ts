import type { Expression } from "./syntax.ts";
import { childrenOf } from "./walk.ts";

/** An expression written in one way, whatever its spacing, comments, parentheses and style of steps. */
export const spell = (node: Expression): string => spellWithReplacements(node, () => undefined);

/** Like `spell`, but a node for which `getReplacement` returns a string is written as that string. */
export function spellWithReplacements(
  node: Expression,
  getReplacement: (node: Expression) => string | undefined,
): string {
  const replacement = getReplacement(node);
  if (replacement !== undefined) return replacement;
  const parts = childrenOf(node).map((child) => spellWithReplacements(child, getReplacement));
  const [first = "", second = ""] = parts;
  switch (node.kind) {
    case "literal":
      return JSON.stringify(node.value);
    case "name":
      return node.name;
    case "item":
      return "";
    case "group":
    case "join":
      return first;
    case "attribute":
      return `${first}.${node.name}`;
    case "index":
      return /^"[A-Za-z_][\w-]*"$/.test(second) ? `${first}.${second.slice(1, -1)}` : `${first}[${second}]`;
    case "splat":
      return `${first}[*]${second}`;
    case "call":
      return `${node.name}(${parts.join(", ")}${node.expandsLast ? "..." : ""})`;
    case "for": {
      const names = [node.keyName, node.valueName].join();
      return `for ${names}${node.key ? " keyed" : ""}${node.groups ? " grouped" : ""}(${parts.join(", ")})`;
    }
    case "unary":
      return node.operator + first;
    case "binary":
      return `(${first} ${node.operator} ${second})`;
    default:
      return `${node.kind}(${parts.join(", ")})`;
  }
}
