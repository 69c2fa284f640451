import { expect, test } from "@jest/globals";
import { accept, digestsOf } from "../../src/policy/accept.ts";
import type { Finding, Impact } from "../../src/report/finding.ts";
import { sampleFinding } from "../support/sample-report.ts";

const lost = (address: string, root?: string): Impact => ({ address, action: "replace", root });
const many = (length: number) => Array.from({ length }, (_, index) => lost(`aws_instance.web[${index}]`));

function isAccepted(seen: Partial<Finding>, found: Partial<Finding>) {
  const digests = digestsOf([sampleFinding(seen)]);
  return accept([sampleFinding({ ...seen, ...found })], { digests, reason: "label" })[0].ignored !== undefined;
}

const seen = { roots: ["dev", "test"], impact: [lost("db.a", "dev"), lost("db.b", "dev"), lost("db.a", "test")] };

test.each<[string, Partial<Finding>, boolean]>([
  ["on another line", { line: 99 }, true],
  ["in fewer roots", { roots: ["dev"], impact: [lost("db.a"), lost("db.b")] }, true],
  ["with fewer losses", { impact: [lost("db.a", "test")] }, true],
  ["with a further update", { impact: [...seen.impact, { address: "tag.a", action: "update", root: "dev" }] }, true],
  ["as a warning", { severity: "warning" }, true],
  ["with another subject", { subject: "data.x.other" }, false],
  ["in a further root", { roots: ["dev", "prod", "test"] }, false],
  ["in another root", { roots: ["prod"], impact: [lost("db.a")] }, false],
  ["with a further loss", { impact: [...seen.impact, lost("db.c", "dev")] }, false],
  ["with a loss that only another root had", { impact: [lost("db.b", "test")] }, false],
  ["destroying what it replaced", { impact: [{ address: "db.a", action: "destroy", root: "dev" }] }, false],
  ["failing the plan", { failsPlan: true }, false],
])("a finding that was seen, and is now %s", (_, found, expected) => {
  expect(isAccepted(seen, found)).toBe(expected);
});

test("a warning that has become an error is not accepted", () => {
  expect(isAccepted({ severity: "warning" }, { severity: "error" })).toBe(false);
});

test("instances whose keys are hidden are counted", () => {
  const hidden = lost('db.a["(hidden key)"]');
  expect(isAccepted({ impact: [hidden] }, { impact: [hidden, hidden] })).toBe(false);
});

test.each([
  [1000, 1000, true],
  [1000, 999, true],
  [1000, 1001, false],
  [5000, 5000, true],
  [5000, 4999, false],
  [5000, 5001, false],
])("a finding that lost %d resources, and now loses %d", (before, now, expected) => {
  expect(isAccepted({ impact: many(before) }, { impact: many(now) })).toBe(expected);
});

test.each<[string[], boolean]>([
  [["a", "b"], true],
  [["b"], true],
  [["a", "c"], false],
  [["a", "b", "c"], false],
])("an index risk that was seen at the lookups a and b, and is now at %j", (lookups, expected) => {
  const at = ([subject, ...others]: string[]): Partial<Finding> => ({
    rule: "index-risk",
    subject,
    witness: { vars: { on: false }, tfvars: "on = false" },
    alsoAt: others.map((other, i) => ({ file: "main.tf", line: 20 + i, subject: other })),
  });
  expect(isAccepted(at(["a", "b"]), at(lookups))).toBe(expected);
});

test("an accepted retention cut does not cover one of another resource", () => {
  const buildRetentionCut = (...addresses: string[]) =>
    sampleFinding({ rule: "data-loss", impact: addresses.map((address) => ({ address, action: "update" })) });
  const acceptance = { digests: digestsOf([buildRetentionCut("logs.a")]), reason: "label" };
  const [same, wider] = accept([buildRetentionCut("logs.a"), buildRetentionCut("logs.a", "logs.b")], acceptance);
  expect([same?.ignored?.by, wider?.ignored?.by]).toEqual(["label", undefined]);
});
