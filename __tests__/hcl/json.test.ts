import { expect, test } from "@jest/globals";
import { type JsonSchema, parseJsonDocument } from "../../src/hcl/json.ts";
import { lineOf, textOf } from "../../src/hcl/source.ts";
import { childrenOf } from "../../src/hcl/walk.ts";
import { outlineOf, parseErrorOf, source } from "../support/syntax-tree.ts";

const schema: JsonSchema = {
  block: (name) => (name === "block" ? { labels: 1, body: schema } : undefined),
  strings: (name) => (name === "literal" || name === "expression" ? name : "template"),
};
const parse = (text) => parseJsonDocument(source(text, "main.tf.json"), schema);

test.each([
  [{ a: [1, true, null], b: { c: "d" } }, 'a=(tuple 1 true null); b=(object "c" "d")'],
  [{ a: "${b}", c: "x${d}", e: "$${f}" }, 'a=(group b); c=(template "x" d); e="${f}"'],
  [{ a: { "${k}": 1 } }, "a=(object (group k) 1)"],
  [{ literal: "${a}", expression: ["a.b"] }, 'literal="${a}"; expression=(tuple (.b a))'],
  [{ "//": "a note", a: 1 }, "a=1"],
  [{ block: { x: { a: 1 }, y: {} } }, "block x {a=1}; block y {}"],
  [{ block: [{ x: [{ a: 1 }, { a: 2 }] }, { y: null }] }, "block x {a=1}; block x {a=2}"],
  [[{ a: 1 }, { b: 2 }], "a=1; b=2"],
])("reads %j", (json, outline) => {
  expect(outlineOf(parse(JSON.stringify(json)))).toBe(outline);
});

test("a block starts at its last label", () => {
  expect(parse('{\n"block": {\n"x": {\n}}}').blocks.map(lineOf)).toEqual([3]);
});

test("a node has its own range, or that of its whole string if escapes shift the offsets", () => {
  const { attributes } = parse('{"a": "${b[0]}", "c": "${d[\\"k\\"]}"}');
  expect(attributes.flatMap(({ value }) => childrenOf(value)).map(textOf)).toEqual(["b[0]", '"${d[\\"k\\"]}"']);
});

test.each([
  ["", 1, /not valid JSON/],
  ['{\n"a": 1,\n}', 3, /not valid JSON/],
  ['{\n// no\n"a": 1}', 2, /not valid JSON/],
  ['"a"', 1, /Expected a JSON object/],
  ['{\n"a": "${b"}', 2, /to end the interpolation/],
  ['{\n\n"a": "\\n${b"}', 3, /to end the interpolation/],
])("refuses %j at line %i", (text, line, message) => {
  const error = parseErrorOf(() => parse(text));
  expect(error.message).toMatch(message);
  expect(lineOf(error.range)).toBe(line);
});
