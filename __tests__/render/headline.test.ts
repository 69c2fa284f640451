import { expect, test } from "@jest/globals";
import { headline } from "../../src/render/headline.ts";
import { rootWith, sampleChange, sampleFinding, sampleReport, sampleRoot } from "../support/sample-report.ts";

const harms = (action, fields) => sampleFinding({ impact: [{ address: "t.a", action }], ...fields });
const unchecked = sampleRoot({ status: "error", error: "No credentials." });

test.each([
  ["2 to add, 1 to change, nothing destroyed", {}],
  ["no index risks", { mode: "scan" }],
  ["no root module is affected", { roots: [] }],
  ["2 to add, 1 to change, nothing destroyed", { findings: [sampleFinding({ severity: "notice" })] }],
  [
    "2 to add, 1 to change, nothing destroyed; 1 finding ignored",
    { findings: [harms("update", { ignored: { by: "label", reason: "" } })] },
  ],
  ["1 resource would be replaced for nothing", { findings: [harms("replace"), harms("replace", { line: 9 })] }],
  [
    "2 resources would be replaced or destroyed for nothing",
    { findings: [harms("replace"), harms("destroy", { roots: ["b"] })] },
  ],
  [
    "1 resource would be updated for nothing (not blocking); 2 to add, 1 to change, nothing destroyed",
    { findings: [harms("update", { severity: "warning" })] },
  ],
  [
    "1 resource would be replaced for nothing (not blocking)",
    { findings: [harms("replace")], policy: { failOn: "error", warnOnly: true } },
  ],
  ["1 data source would be read too early", { findings: [harms("replace", { rule: "early-read" })] }],
  ["1 lookup would fail", { findings: [sampleFinding({ rule: "invalid-index" })] }],
  ["1 lookup can break on a legal input", { findings: [sampleFinding({ rule: "index-risk" })] }],
  ["the plan fails", { findings: [sampleFinding({ failsPlan: true })] }],
  [
    "the plan fails in 1 root; 1 of 2 roots could not be checked",
    { roots: [sampleRoot({ status: "failed" }), unchecked] },
  ],
  ["nothing could be checked", { roots: [unchecked] }],
  ["nothing could be checked", { roots: [], errors: ["No git."] }],
  ["the check is incomplete", { errors: ["A shard is missing."] }],
])("%s", (expected, fields) => {
  expect(headline(sampleReport(fields))).toBe(expected);
});

const database = sampleChange({ address: "db.main", action: "replace", holdsData: true });
const destroyed = sampleChange({ action: "destroy" });

test.each([
  ["no changes", [rootWith([])]],
  ["only outputs change", [rootWith([], { outputs: [{ name: "a", action: "destroy" }] })]],
  ["1 to move, nothing destroyed", [rootWith([sampleChange({ action: "move", previousAddress: "t.b" })])]],
  ["1 to forget, nothing destroyed", [rootWith([sampleChange({ action: "forget" })])]],
  ["`t.a` would be destroyed", [rootWith([destroyed])]],
  ["1 resource would be destroyed", [rootWith([{ ...destroyed, address: 't.a["😀"]' }])]],
  ["`db.main` would be replaced, and its data lost", [rootWith([database])]],
  ["2 resources would be replaced or destroyed, among them `db.main` with its data", [rootWith([destroyed, database])]],
  ["2 resources would be replaced, and their data lost", [rootWith([database]), rootWith([database], { path: "b" })]],
  ["1 of 2 roots could not be checked; `t.a` would be destroyed", [rootWith([destroyed]), unchecked]],
  ["no changes; 1 failed check", [rootWith([], { failedChecks: [{ summary: "It is down." }] })]],
  [
    "1 to change, nothing destroyed; 1 change is not from this pull request",
    [rootWith([sampleChange({ origin: "drift" })])],
  ],
  ["3 resources would be replaced", [sampleRoot({ changes: { add: 0, change: 0, replace: 3, destroy: 0 } })]],
])("a plan with no finding: %s", (expected, roots) => {
  expect(headline(sampleReport({ roots }))).toBe(expected);
});

test.each([
  [
    "`db.main` would be replaced, and its data lost; 1 more resource would be destroyed",
    sampleFinding({ rule: "data-loss", impact: [{ address: "db.main", action: "replace" }] }),
  ],
  [
    "`db.main` would be replaced, and its data lost (not blocking); 1 more resource would be destroyed",
    sampleFinding({ rule: "data-loss", severity: "warning", impact: [{ address: "db.main", action: "replace" }] }),
  ],
  ["1 resource would be destroyed for nothing; 1 more resource would be replaced, and its data lost", harms("destroy")],
  [
    "1 lookup would fail; 2 resources would be replaced or destroyed, among them `db.main` with its data",
    sampleFinding({ rule: "invalid-index" }),
  ],
])("a finding never hides a loss that it does not explain: %s", (expected, finding) => {
  expect(headline(sampleReport({ roots: [rootWith([destroyed, database])], findings: [finding] }))).toBe(expected);
});

const buildUpdateFinding = (rule, address, fields) =>
  sampleFinding({ rule, impact: [{ address, action: "update" }], ...fields });
const shorterRetention = buildUpdateFinding("data-loss", "logs.audit");
const lostBackups = buildUpdateFinding("protection-removed", "table.orders", { severity: "warning" });
const destroyedId = sampleChange({ address: "random_id.suffix", action: "destroy" });

test.each([
  [
    "`logs.audit` would delete data; `table.orders` would lose a safeguard; `random_id.suffix` would be destroyed",
    [lostBackups, shorterRetention],
    [destroyedId],
  ],
  [
    "`table.orders` would lose a safeguard (not blocking); `random_id.suffix` would be destroyed",
    [lostBackups],
    [destroyedId],
  ],
  [
    "`db.main` would be replaced, and its data lost; `table.orders` would lose a safeguard (not blocking)",
    [lostBackups],
    [database],
  ],
  [
    "`logs.audit` would delete data; 1 finding ignored",
    [{ ...shorterRetention, ignored: { by: "label", reason: "" } }],
    [],
  ],
])("the worst consequence comes first: %s", (expected, findings, resources) => {
  expect(headline(sampleReport({ findings, roots: [rootWith(resources)] }))).toBe(expected);
});
