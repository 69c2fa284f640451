import { type Cursor, isDigit, trimmed } from "./cursor.ts";
import type { BinaryOperator, Call, Expression, For, ObjectItem } from "./syntax.ts";
import { readHeredoc, readQuoted } from "./template.ts";

const NUMBER = /\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const LEGACY_INDEX = /\d+(?:[eE][+-]?\d+)?/y;
const KEYWORDS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);
// prettier-ignore
const PRECEDENCE: Readonly<Record<BinaryOperator, number>> = {
  "||": 1, "&&": 2, "==": 3, "!=": 3, "<": 4, "<=": 4, ">": 4, ">=": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6,
};

export const readExpression = (cursor: Cursor): Expression => cursor.nested(cursor.skipsNewlines, readConditional);

function readConditional(cursor: Cursor): Expression {
  const condition = readBinary(cursor, 1);
  if (!cursor.accept("?")) return condition;
  const whenTrue = readExpression(cursor);
  cursor.expect(":", "between the results of a conditional");
  const whenFalse = readExpression(cursor);
  const { file, start } = condition;
  return { kind: "conditional", file, start, end: whenFalse.end, condition, whenTrue, whenFalse };
}

function peekOperator(cursor: Cursor): BinaryOperator | undefined {
  const first = cursor.peek();
  const second = cursor.text[cursor.at + 1];
  switch (first) {
    case "|":
      return second === "|" ? "||" : undefined;
    case "&":
      return second === "&" ? "&&" : undefined;
    case "=":
    case "!":
      return second === "=" ? `${first}=` : undefined;
    case "<":
    case ">":
      return second === "=" ? `${first}=` : first;
    case "+":
    case "-":
    case "*":
    case "/":
    case "%":
      return first;
    default:
      return undefined;
  }
}

function readBinary(cursor: Cursor, lowest: number): Expression {
  let left = readUnary(cursor);
  for (let operator; (operator = peekOperator(cursor)) && PRECEDENCE[operator] >= lowest;) {
    cursor.advance(operator.length);
    const right = readOperand(cursor, PRECEDENCE[operator] + 1);
    cursor.link();
    left = { kind: "binary", file: cursor.file, start: left.start, end: right.end, operator, left, right };
  }
  return left;
}

const readOperand = (cursor: Cursor, lowest: number): Expression =>
  cursor.nested(cursor.skipsNewlines, () => readBinary(cursor, lowest));

function readUnary(cursor: Cursor): Expression {
  const operator = cursor.peek();
  if (operator !== "!" && operator !== "-") return readSteps(cursor, readTerm(cursor));
  const start = cursor.at;
  cursor.advance(1);
  cursor.deepen();
  const operand = readUnary(cursor);
  return { kind: "unary", file: cursor.file, start, end: operand.end, operator, operand };
}

/** `dotsOnly` is for the steps of an `x.*` splat, which end at the first bracket. */
function readSteps(cursor: Cursor, first: Expression, dotsOnly = false): Expression {
  const { file, start } = first;
  for (let result = first; ;) {
    const next = cursor.peek();
    if (next === "." && !cursor.sees("...")) {
      cursor.advance(1);
      if (cursor.accept("*")) {
        if (dotsOnly) cursor.fail("A splat cannot follow a .* splat; use [*] for both");
        result = readSplat(cursor, result, true);
      } else if (isDigit(cursor.text.charCodeAt(cursor.at))) {
        const key = readNumber(cursor, LEGACY_INDEX);
        result = { kind: "index", file, start, end: key.end, collection: result, key };
      } else {
        const name = cursor.identifier("an attribute name after the dot");
        result = { kind: "attribute", file, start, end: cursor.tokenEnd, object: result, name };
      }
    } else if (next === "[" && !dotsOnly) {
      const key = readBracketed(cursor, "]", readKeyOrStar);
      result = key
        ? { kind: "index", file, start, end: cursor.tokenEnd, collection: result, key }
        : readSplat(cursor, result, false);
    } else return result;
    cursor.link();
  }
}

const readKeyOrStar = (cursor: Cursor): Expression | undefined =>
  cursor.accept("*") ? undefined : readConditional(cursor);

function readSplat(cursor: Cursor, collection: Expression, dotsOnly: boolean): Expression {
  const { file, start } = collection;
  cursor.deepen();
  const each = readSteps(cursor, { kind: "item", file, start, end: cursor.tokenEnd }, dotsOnly);
  return { kind: "splat", file, start, end: each.end, collection, each };
}

function readBracketed<Result>(cursor: Cursor, close: string, read: (cursor: Cursor) => Result): Result {
  const open = cursor.at;
  cursor.advance(1);
  const result = cursor.nested(true, read);
  if (cursor.peekPastLines() !== close) {
    cursor.fail(`Expected "${close}" to close the bracket on line ${cursor.file.lineAt(open)}`);
  }
  cursor.advance(1);
  return result;
}

function readNumber(cursor: Cursor, pattern: RegExp): Expression {
  const start = (pattern.lastIndex = cursor.at);
  const digits = pattern.exec(cursor.text)?.[0] ?? "";
  cursor.advance(digits.length);
  return { kind: "literal", file: cursor.file, start, end: cursor.at, value: Number(digits) };
}

function readTerm(cursor: Cursor): Expression {
  const next = cursor.peek();
  const { file, at: start } = cursor;
  if (next === '"') return readQuoted(cursor);
  if (next === "<") return readHeredoc(cursor);
  if (isDigit(next.charCodeAt(0))) return readNumber(cursor, NUMBER);
  if (next === "(") {
    const inner = readBracketed(cursor, ")", readConditional);
    return { kind: "group", file, start, end: cursor.tokenEnd, inner };
  }
  if (next === "[") {
    const read = readBracketed(cursor, "]", readTupleContent);
    const end = cursor.tokenEnd;
    return Array.isArray(read)
      ? { kind: "tuple", file, start, end, items: read }
      : { kind: "for", file, start, end, ...read };
  }
  if (next === "{") {
    const read = readBracketed(cursor, "}", readObjectContent);
    const end = cursor.tokenEnd;
    return Array.isArray(read)
      ? { kind: "object", file, start, end, items: read }
      : { kind: "for", file, start, end, ...read };
  }
  return readNameOrCall(cursor);
}

function readNameOrCall(cursor: Cursor): Expression {
  const { file, at: start } = cursor;
  let name = cursor.identifier("an expression");
  const end = cursor.tokenEnd;
  while (cursor.accept("::")) name += `::${cursor.identifier("a function name")}`;
  if (cursor.peek() === "(") {
    const { args, expandsLast } = readBracketed(cursor, ")", readArguments);
    return { kind: "call", file, start, end: cursor.tokenEnd, name, args, expandsLast };
  }
  if (cursor.tokenEnd !== end) cursor.fail('Expected "(" after the name of a function');
  const value = KEYWORDS.get(name);
  return value === undefined ? { kind: "name", file, start, end, name } : { kind: "literal", file, start, end, value };
}

const readTupleContent = (cursor: Cursor): Loop | Expression[] => readLoop(cursor, false) ?? readList(cursor, "]");

const readObjectContent = (cursor: Cursor): Loop | ObjectItem[] => readLoop(cursor, true) ?? readObjectItems(cursor);

const readArguments = (cursor: Cursor): Pick<Call, "args" | "expandsLast"> => ({
  args: readList(cursor, ")"),
  expandsLast: cursor.accept("..."),
});

function readList(cursor: Cursor, close: string): Expression[] {
  const items: Expression[] = [];
  while (cursor.peek() !== close) {
    items.push(readExpression(cursor));
    if (!cursor.accept(",")) break;
  }
  return trimmed(items);
}

function readObjectItems(cursor: Cursor): ObjectItem[] {
  const items: ObjectItem[] = [];
  cursor.skipsNewlines = false;
  while (cursor.peekPastLines() !== "}") {
    const written = readExpression(cursor);
    const { file, start, end } = written;
    const isBare =
      written.kind === "name" || (written.kind === "literal" && KEYWORDS.has(cursor.text.slice(start, end)));
    const key: Expression = isBare
      ? { kind: "literal", file, start, end, value: cursor.text.slice(start, end) }
      : written;
    if (!cursor.accept(":")) cursor.expect("=", "after the key of an object");
    items.push({ key, value: readExpression(cursor) });
    if (!cursor.accept(",") && cursor.peek() !== "\n") break;
  }
  return trimmed(items);
}

type Loop = Omit<For, "kind" | "file" | "start" | "end">;
type LoopHead = Pick<For, "keyName" | "valueName" | "collection">;

/** What follows the keyword `for`, up to the end of the collection. */
export function readLoopHead(cursor: Cursor): LoopHead {
  const first = cursor.identifier('a variable name after "for"');
  const second = cursor.accept(",") ? cursor.identifier("a second variable name") : undefined;
  if (!cursor.acceptKeyword("in")) cursor.fail('Expected "in" after the variables of a loop');
  return { keyName: second && first, valueName: second ?? first, collection: readExpression(cursor) };
}

function readLoop(cursor: Cursor, makesObject: boolean): Loop | undefined {
  if (!cursor.acceptKeyword("for")) return undefined;
  const { keyName, valueName, collection } = readLoopHead(cursor);
  cursor.expect(":", "after the collection of a loop");
  const key = makesObject ? readExpression(cursor) : undefined;
  if (makesObject) cursor.expect("=>", "after the key of a loop");
  const value = readExpression(cursor);
  const groups = makesObject && cursor.accept("...");
  const filter = cursor.acceptKeyword("if") ? readExpression(cursor) : undefined;
  return { keyName, valueName, collection, key, value, groups, filter };
}
