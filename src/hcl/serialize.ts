import { textOf } from "./source.ts";
import type { Expression, For, ObjectItem, Syntax } from "./syntax.ts";
import { argumentsWritten, literalString } from "./walk.ts";

/** Returns `value` as a quoted HCL string. */
export const quoteString = (value: string): string =>
  JSON.stringify(value)
    .replace(/\\(.)/g, (escape, letter) => (letter === "b" ? "\\u0008" : letter === "f" ? "\\u000c" : escape))
    .replace(/([$%])\{/g, "$1$1{");

/**
 * Returns `syntax` as one line of HCL that depends on no comment and no whitespace. An expression stays valid HCL.
 * Unlike `spell`, it keeps the author's parentheses and notation, so that a reader recognizes it in a message.
 */
export function serializeSyntax(syntax: Syntax): string {
  if ("kind" in syntax) return serializeExpression(syntax);
  if ("value" in syntax) return `${syntax.name} = ${serializeExpression(syntax.value)}`;
  const body = wrapInBraces(argumentsWritten(syntax).map(serializeSyntax));
  return [syntax.type, ...syntax.labels.map(quoteString), body].join(" ");
}

const wrapInBraces = (items: readonly string[]): string => (items.length === 0 ? "{}" : `{ ${items.join(", ")} }`);

function serializeObjectItem({ key, value }: ObjectItem): string {
  const isBareKey = literalString(key) === textOf(key);
  return `${isBareKey ? textOf(key) : serializeExpression(key)} = ${serializeExpression(value)}`;
}

function serializeLoopHeader({ keyName, valueName, collection }: For): string {
  return `for ${keyName === undefined ? "" : `${keyName}, `}${valueName} in ${serializeExpression(collection)}`;
}

function serializeLoop(loop: For): string {
  const value = serializeExpression(loop.value) + (loop.groups ? "..." : "");
  const filter = loop.filter ? ` if ${serializeExpression(loop.filter)}` : "";
  return loop.key
    ? `{ ${serializeLoopHeader(loop)} : ${serializeExpression(loop.key)} => ${value}${filter} }`
    : `[${serializeLoopHeader(loop)} : ${value}${filter}]`;
}

function serializeTemplateSegment(node: Expression): string {
  if (node.kind === "template") return node.parts.map(serializeTemplateSegment).join("");
  if (node.kind === "join")
    return `%{${serializeLoopHeader(node.loop)}}${serializeTemplateSegment(node.loop.value)}%{endfor}`;
  const value = literalString(node);
  return value === undefined ? `\${${serializeExpression(node)}}` : quoteString(value).slice(1, -1);
}

/** Returns the step of an attribute access or an index alone: `.id` or `[0]`. */
export function serializeStep(node: Extract<Expression, { kind: "attribute" | "index" }>): string {
  if (node.kind === "attribute") return `.${node.name}`;
  const isLegacyIndex = node.file.text[node.key.start - 1] === "." && node.key.end === node.end;
  return isLegacyIndex ? `.${serializeExpression(node.key)}` : `[${serializeExpression(node.key)}]`;
}

function serializeExpression(node: Expression): string {
  switch (node.kind) {
    case "literal":
      if (typeof node.value === "string") return quoteString(node.value);
      // A JavaScript number has fewer digits than a Terraform number.
      return Number(textOf(node)) === node.value ? textOf(node) : String(node.value);
    case "name":
      return node.name;
    case "item":
      return "";
    case "template":
    case "join":
      return `"${serializeTemplateSegment(node)}"`;
    case "group": {
      const inner = serializeExpression(node.inner);
      return node.file.text[node.start] === "(" ? `(${inner})` : `"\${${inner}}"`;
    }
    case "attribute":
      return serializeExpression(node.object) + serializeStep(node);
    case "index":
      return serializeExpression(node.collection) + serializeStep(node);
    case "splat":
      return serializeExpression(node.collection) + getSplatOperator(node.each) + serializeExpression(node.each);
    case "call":
      return `${node.name}(${node.args.map(serializeExpression).join(", ")}${node.expandsLast ? "..." : ""})`;
    case "unary":
      return node.operator + serializeExpression(node.operand);
    case "binary":
      return `${serializeExpression(node.left)} ${node.operator} ${serializeExpression(node.right)}`;
    case "conditional":
      return `${serializeExpression(node.condition)} ? ${serializeExpression(node.whenTrue)} : ${serializeExpression(node.whenFalse)}`;
    case "tuple":
      return `[${node.items.map(serializeExpression).join(", ")}]`;
    case "object":
      return wrapInBraces(node.items.map(serializeObjectItem));
    case "for":
      return serializeLoop(node);
  }
}

/** Returns the operator of the splat whose steps are `steps`. The range of their `item` ends with that operator. */
function getSplatOperator(steps: Expression): ".*" | "[*]" {
  if (steps.kind === "attribute") return getSplatOperator(steps.object);
  if (steps.kind === "index" || steps.kind === "splat") return getSplatOperator(steps.collection);
  return steps.file.text[steps.end - 1] === "*" ? ".*" : "[*]";
}
