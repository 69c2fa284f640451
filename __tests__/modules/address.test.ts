import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { parseExpression } from "../../src/hcl/parse.ts";
import { quoteString } from "../../src/hcl/serialize.ts";
import { blockAddress, formatAddress, modulePrefix, parseModulePath } from "../../src/modules/address.ts";
import { source } from "../support/syntax-tree.ts";

const key = fc
  .array(fc.constantFrom(...'a."\\[]{}$%\n\b\f😀é', "module.", "U0001F600"), { maxLength: 8 })
  .map((parts) => parts.join(""));

test("writes an instance with its keys, and its block without them", () => {
  const module = [
    { name: "a", key: "x" },
    { name: "b", key: undefined },
  ];
  const address = { module, mode: "data", type: "t", name: "n", key: 0 };
  expect(formatAddress(address)).toBe('module.a["x"].module.b.data.t.n[0]');
  expect(blockAddress(address)).toBe("module.a.module.b.data.t.n");
});

test("HCL reads a quoted text back", () => {
  const readsBack = (text) => void expect(parseExpression(source(quoteString(text)))).toMatchObject({ value: text });
  fc.assert(fc.property(key, readsBack), { seed: 1, numRuns: 1000 });
});

test("a module path is read back, whatever its keys hold", () => {
  const step = fc.record({
    name: fc.constantFrom("a", "module", "é-1"),
    key: fc.option(fc.oneof(key, fc.nat()), { nil: undefined }),
  });
  const readsBack = (steps) => void expect(parseModulePath(modulePrefix(steps))).toEqual(steps);
  fc.assert(fc.property(fc.array(step, { maxLength: 3 }), readsBack), { seed: 1, numRuns: 1000 });
});

test("reads the long escapes that engines write for unprintable characters", () => {
  expect(parseModulePath(String.raw`module.a["\U000e0001"]`)).toEqual([{ name: "a", key: "\u{e0001}" }]);
});
