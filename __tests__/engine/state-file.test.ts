import { expect, test } from "@jest/globals";
import { resolveMoves } from "../../src/engine/state-file.ts";

const ADDRESSES = ["module.a[1].t.x", 'module.a[1].module.b.t.y["k"]', "module.a[10].t.x", "t.z[0]"];

test("a move of a module instance takes all that is in it, and a later move starts from there", () => {
  const moves = [
    { from: "module.a[1]", to: "module.a[2]" },
    { from: "module.a[10]", to: "module.a[1]" },
  ];
  const expected = ["module.a[2].t.x", 'module.a[2].module.b.t.y["k"]', "module.a[1].t.x", "t.z[0]"];
  expect(resolveMoves(ADDRESSES, moves)).toEqual({
    newAddresses: new Map(ADDRESSES.map((address, index) => [address, expected[index]])),
  });
});

test.each([
  ["an empty source", { from: "t.z[1]", to: "t.z[2]" }],
  ["an occupied target", { from: "module.a[1]", to: "module.a[10]" }],
])("a move with %s is rejected", (_, move) => {
  expect(resolveMoves(ADDRESSES, [move])).toEqual({ rejectedMove: move });
});
