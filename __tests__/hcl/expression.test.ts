import { expect, test } from "@jest/globals";
import { parseExpression } from "../../src/hcl/parse.ts";
import { textOf } from "../../src/hcl/source.ts";
import { walk } from "../../src/hcl/walk.ts";
import { parseErrorOf, shapeOf, source } from "../support/syntax-tree.ts";

const shape = (text) => shapeOf(parseExpression(source(text)));

test.each([
  ["a + b * c", "(+ a (* b c))"],
  ["a - b - c", "(- (- a b) c)"],
  ["a / b % c * d", "(* (% (/ a b) c) d)"],
  ["a || b && c", "(|| a (&& b c))"],
  ["a == b < c", "(== a (< b c))"],
  ["a != b && c >= d + 1", "(&& (!= a b) (>= c (+ d 1)))"],
  ["!a == b", "(== (! a) b)"],
  ["-a.b[0] * 2", "(* (- (index (.b a) 0)) 2)"],
  ["(a + b) * c", "(* (group (+ a b)) c)"],
  ["a ? b : c ? d : e", "(conditional a b (conditional c d e))"],
  ["a ? b ? c : d : e", "(conditional a (conditional b c d) e)"],
  ["a || b ? 1 : 2 + 3", "(conditional (|| a b) 1 (+ 2 3))"],
  ["a-b - c", "(- a-b c)"],
  ["1-2", "(- 1 2)"],
])("groups %s", (text, expected) => {
  expect(shape(text)).toBe(expected);
});

test.each([
  ["a[*].b[0]", "(splat a (index (.b _) 0))"],
  ["a.*.b[0]", "(index (splat a (.b _)) 0)"],
  ["a.*.b.0", "(splat a (index (.b _) 0))"],
  ["(a[*].b)[0]", "(index (group (splat a (.b _))) 0)"],
  ["a[*].b[*].c", "(splat a (splat (.b _) (.c _)))"],
  ["a[ * ]", "(splat a _)"],
  ["a.0.b", "(.b (index a 0))"],
  ["f(a)[0].b", "(.b (index (f a) 0))"],
])("reads the steps of %s", (text, expected) => {
  expect(shape(text)).toBe(expected);
});

test.each([
  ["1e3", "1000"],
  ["1.5E-1", "0.15"],
  ["[true, false, null, truer]", "(tuple true false null truer)"],
  ["[\n1,\n2,\n]", "(tuple 1 2)"],
  ["[format]", "(tuple format)"],
  ["f(a, b...)", "(f... a b)"],
  ["f(\n)", "(f)"],
  ["provider::aws::arn_parse(a)", "(provider::aws::arn_parse a)"],
  ["a ? b:c", "(conditional a b c)"],
  ['{ a = 1, "b" : 2, (c) = 3, null = 4 }', '(object "a" 1 "b" 2 (group c) 3 "null" 4)'],
  ["{\na = b\n(c) = d\n}", '(object "a" b (group c) d)'],
  ["{ a = (1\n+ 2) }", '(object "a" (group (+ 1 2)))'],
  ["[for v in l : v if v > 0]", "(for v l v (> v 0))"],
  ["{\nfor k, v in m :\nk => v...\nif k\n}", "(for... k,v m k v k)"],
  ["{for v in l : v => 1...}", "(for... v l v 1)"],
  ["größe + 名前", "(+ größe 名前)"],
  ["a /* one */ + # two\n b", "(+ a b)"],
])("reads %j", (text, expected) => {
  expect(shape(text)).toBe(expected);
});

test("gives each node the range of its own text", () => {
  const texts = [];
  walk(parseExpression(source(' f(a.b[ 0 ] , "😀${c}" ) ? -1 : [ d[*].e ] # end')), (node) => texts.push(textOf(node)));
  expect(texts).toEqual([
    'f(a.b[ 0 ] , "😀${c}" ) ? -1 : [ d[*].e ]',
    ...['f(a.b[ 0 ] , "😀${c}" )', "a.b[ 0 ]", "a.b", "a", "0", '"😀${c}"', "😀", "c"],
    ...["-1", "1", "[ d[*].e ]", "d[*].e", "d", "d[*].e", "d[*]"],
  ]);
});

test("reads a part of a file, with ranges in the whole", () => {
  const expression = parseExpression(source("xx a.b yy"), { start: 3, end: 6 });
  expect(expression).toMatchObject({ kind: "attribute", start: 3, end: 6 });
});

test.each([
  ["a +", "Expected an expression."],
  ["a b", "Expected the end of the expression."],
  ["a ? b", 'Expected ":" between the results of a conditional.'],
  ["\n[1,\n2 3]", 'Expected "]" to close the bracket on line 2.'],
  ["{ a = 1 b = 2 }", 'Expected "}" to close the bracket on line 1.'],
  ["f(a..., b)", 'Expected ")" to close the bracket on line 1.'],
  ["a.", "Expected an attribute name after the dot."],
  ["a.*.b.*", "A splat cannot follow a .* splat; use [*] for both."],
  ["a::b", 'Expected "(" after the name of a function.'],
  ["[for v l : v]", 'Expected "in" after the variables of a loop.'],
  ["{for v in l : v}", 'Expected "=>" after the key of a loop.'],
  ["'a'", "Expected an expression."],
])("refuses %j", (text, message) => {
  expect(parseErrorOf(() => parseExpression(source(text)))).toMatchObject({ message, kind: "syntax" });
});
