import { expect, test } from "@jest/globals";
import { changeOutputs } from "../../src/github/change-outputs.ts";
import { makeReport, type RootReport } from "../../src/report/report.ts";
import type { ResourceChange } from "../../src/report/resource-change.ts";
import { startGitHub } from "../support/github-server.ts";
import { merge, shardReport } from "../support/shard-reports.ts";

const NONE = { add: 0, change: 0, replace: 0, destroy: 0 };
const ZEROS = { ...NONE, import: 0, move: 0, forget: 0, invoke: 0 };

const resource = (action: ResourceChange["action"], rest: Partial<ResourceChange> = {}): ResourceChange => ({
  address: `terraform_data.${action}`,
  action,
  origin: "unknown",
  cause: [],
  attributes: [],
  ...rest,
});

const root = (rest: Partial<RootReport> = {}): RootReport => ({
  path: ".",
  status: "planned",
  changes: NONE,
  resources: [],
  notes: [],
  ...rest,
});

const reportOf = (...roots: RootReport[]) => makeReport({ ...shardReport([]), roots });

const creating = root({ changes: { ...NONE, add: 1 }, resources: [resource("create")] });
const unchecked = root({ status: "error", changes: undefined, resources: undefined });

test.each([
  ["no root", [], { ...ZEROS, "has-changes": false }],
  [
    "an empty plan beside a deleted root",
    [root(), { ...unchecked, status: "deleted" }],
    { ...ZEROS, "has-changes": false },
  ],
  ["an output alone", [root({ outputs: [{ name: "id", action: "create" }] })], { ...ZEROS, "has-changes": true }],
  ["a forget alone", [root({ resources: [resource("forget")] })], { ...ZEROS, forget: 1, "has-changes": true }],
  [
    "an invocation alone",
    [
      root({
        invocations: [{ address: "action.a.b", trigger: { kind: "invoke" }, origin: "unknown", attributes: [] }],
      }),
    ],
    { ...ZEROS, invoke: 1, "has-changes": true },
  ],
  [
    "an unrecognized change alone",
    [root({ unrecognizedChanges: [{ field: "deferred_changes" }] })],
    { ...ZEROS, "has-changes": true },
  ],
  ["a root that was not checked", [root(), unchecked], {}],
  ["a change beside a root that was not checked", [creating, unchecked], { "has-changes": true }],
  ["a report that lists no changes, and so may hide a move", [root({ resources: undefined })], {}],
] as [string, RootReport[], object][])("the outputs for %s", (_, roots, outputs) => {
  expect(changeOutputs(reportOf(...roots))).toEqual(outputs);
});

test("a scan says nothing of changes", () => {
  expect(changeOutputs({ ...reportOf(), mode: "scan" })).toEqual({});
});

test("the counts are those of all the shards", async () => {
  const github = await startGitHub({}, {});
  const resources = [
    resource("update", { previousAddress: "terraform_data.old", imported: true }),
    resource("import"),
    resource("replace"),
  ];
  const other = root({ path: "b", changes: { ...NONE, change: 1, replace: 1 }, resources });
  const { outputs } = await merge(github, [reportOf(creating), reportOf(other)]);
  expect(outputs).toMatchObject({
    "has-changes": "true",
    add: "1",
    change: "1",
    replace: "1",
    destroy: "0",
    import: "2",
    move: "1",
    forget: "0",
  });
});
