import { expect, test } from "@jest/globals";
import { convert } from "../../src/eval/convert.ts";
import { holdsSecret, isWhollyKnown, markSecret, STRING, string, tuple, UNKNOWN } from "../../src/eval/value.ts";

test("a copy of a collection takes nothing over from what was worked out about the original", () => {
  const type = { kind: "list", element: STRING } as const;
  const plain = tuple([string("a")]);
  expect([holdsSecret(plain), isWhollyKnown(plain), convert(plain, type)?.secret]).toEqual([false, true, undefined]);

  expect(holdsSecret(markSecret(plain))).toBe(true);
  expect(convert(markSecret(plain), type)?.secret).toBe(true);
  expect(isWhollyKnown({ ...plain, items: [UNKNOWN] })).toBe(false);
});
