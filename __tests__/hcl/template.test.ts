import { expect, test } from "@jest/globals";
import { parseExpression, parseTemplate } from "../../src/hcl/parse.ts";
import { parseErrorOf, shapeOf, source } from "../support/syntax-tree.ts";

const shape = (text) => shapeOf(parseExpression(source(text)));

test.each([
  ['""', ""],
  [String.raw`"\n\r\t\"\\"`, '\n\r\t"\\'],
  [String.raw`"\u00e9\U0001F600"`, "é😀"],
  ['"$${a} %%{b}"', "${a} %{b}"],
  ['"$ 100% $$ # //"', "$ 100% $$ # //"],
  ["<<E\n  a\\n\n\nE\n", "  a\\n\n\n"],
  ["<<E\nE\n", ""],
  ["<<E\nE E\nEE\n  E\n", "E E\nEE\n"],
  ["<<E\r\na\r\nE\r\n", "a\r\n"],
  ["<<-E\n    a\n      b\n\n    c\n  E\n", "a\n  b\n\nc\n"],
  ["<<-E\n\t\ta\n\tb\nE\n", "\ta\nb\n"],
  ["<<-E\n  $${a}\n  E\n", "${a}\n"],
])("%j is the string %j", (text, value) => {
  expect(parseExpression(source(text))).toMatchObject({ kind: "literal", value });
});

test.each([
  ['"${a}"', "(group a)"],
  ['"${a}${b}"', "(template a b)"],
  ['"x${"y${a}"}z"', '(template "x" (template "y" a) "z")'],
  ['"${ { a = "}" }.a }"', '(group (.a (object "a" "}")))'],
  ['"${\na\n}"', "(group a)"],
  ['"x ${~ a ~} y"', '(template "x" a "y")'],
  ['" ${~ a}"', '(template "" a)'],
  ['"%{ if c }y%{ else }n%{ endif }"', '(template (conditional c (template "y") (template "n")))'],
  ['"%{if c}y%{endif}"', '(template (conditional c (template "y") ""))'],
  ['"%{ for k, v in m }${v},%{ endfor }"', '(template (join (for k,v m (template v ","))))'],
  ["<<E\n${a}\nE\n", '(template a "\\n")'],
  ["<<-E\n  x ${a}\n    y\n  E\n", '(template "x " a "\\n  y\\n")'],
  ["<<-E\n${a}\n  y\nE\n", '(template a "\\n  y\\n")'],
  ["<<E\n%{ for v in l ~}\n ${v}\n%{ endfor ~}\nE\n", '(template (join (for v l (template " " v "\\n"))) "")'],
  ["[<<A\na\nA\n, <<B\nb\nB\n]", '(tuple "a\\n" "b\\n")'],
])("reads %j", (text, expected) => {
  expect(shape(text)).toBe(expected);
});

test("a template file has no escapes, and may hold quotes and many lines", () => {
  expect(shapeOf(parseTemplate(source('"a\\n"\n${b}$')))).toBe('(template "\\"a\\\\n\\"\\n" b "$")');
});

test.each([
  ['"a\nb"', "This string is not closed on its line."],
  ['"a', "This string is not closed on its line."],
  [String.raw`"\d"`, "This is not a valid escape; write \\\\ for a backslash."],
  [String.raw`"\U00110000"`, "This is not a valid escape; write \\\\ for a backslash."],
  ['"${a b}"', 'Expected "}" to end the interpolation.'],
  ['"%{ if a }"', "This directive has no endif."],
  ['"%{ for a in b }%{ endif }"', "This directive has no endfor."],
  ['"%{ else }"', "This directive closes nothing."],
  ['"%{ while a }"', "Expected if, for, else, endif or endfor."],
  ["<<E\na\n", "This heredoc has no line with its closing E."],
])("refuses %j", (text, message) => {
  expect(parseErrorOf(() => parseExpression(source(text))).message).toBe(message);
});
