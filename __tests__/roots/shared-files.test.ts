import { posix } from "node:path";
import { expect, test } from "@jest/globals";
import { chooseRoots, listRoots } from "../../src/pipeline/list-roots.ts";
import { BACKEND, branch, type Tree } from "../support/branch.ts";

const RESOURCE = 'resource "terraform_data" "a" {}\n';
const USES_ENV = 'resource "terraform_data" "b" { input = var.env }\n';

/** A root with a file of its own, and links to these files of `lib`. */
const linking = (root: string, ...names: string[]): Tree => ({
  [`${root}/own.tf`]: 'variable "env" { default = "x" }\n',
  ...Object.fromEntries(names.map((name) => [posix.join(root, name), { link: `../lib/${name}` }])),
});
const all = (tree: Tree) => listRoots({ ...branch(tree).options, base: undefined });
const LIB = { "lib/backend.tf": BACKEND, "lib/main.tf": RESOURCE };
const BOTH = ["backend.tf", "main.tf"];

test.each<[string, Tree]>([
  ["several roots link all its files", { ...LIB, ...linking("a", ...BOTH), ...linking("b", ...BOTH) }],
  ["it has nothing to plan", { "lib/backend.tf": BACKEND, "lib/more.tf": "", ...linking("a", "backend.tf") }],
  ["it uses what its users declare", { ...LIB, "lib/main.tf": USES_ENV, "lib/x.tf": "", ...linking("a", ...BOTH) }],
  ["it lacks an input", { ...LIB, "lib/main.tf": `variable "n" {}\n${RESOURCE}`, ...linking("a", ...BOTH) }],
  ["no folder has a backend", { "lib/main.tf": USES_ENV, ...linking("a", "main.tf") }],
])("a folder of linked files is no root if %s", async (_, tree) => {
  expect((await all(tree)).filter((root) => root !== "b")).toEqual(["a"]);
});

test.each<[string, Tree]>([
  ["another links one of its files", { ...LIB, ...linking("a", "backend.tf") }],
  ["one other is a copy of it", { ...LIB, ...linking("a", ...BOTH) }],
  ["its backend is its own", { ...LIB, "lib/main.tf": "", "a/state.tf": BACKEND, ...linking("a", "main.tf") }],
  ["it has its own inputs", { ...LIB, "lib/terraform.tfvars": "", ...linking("a", ...BOTH), ...linking("b", ...BOTH) }],
  [
    "it is listed",
    { "lib/backend.tf": BACKEND, ".plangate.yml": "roots: [{ path: lib }]", ...linking("a", "backend.tf") },
  ],
])("a root stays one if %s", async (_, tree) => {
  expect(await all(tree)).toContain("lib");
});

test("an edit of a shared file plans the roots that link it", async () => {
  const base = { ...LIB, ...linking("a", ...BOTH), ...linking("b", ...BOTH), ...linking("c", "backend.tf") };
  const chosen = await chooseRoots(branch(base, { "lib/main.tf": USES_ENV }).options);
  expect(chosen).toMatchObject({ paths: ["a", "b"], deleted: [], selection: { leftOut: [] } });
});

test("a root that a change breaks is planned, though it then looks shared", async () => {
  const base = { ...LIB, "lib/main.tf": USES_ENV, "lib/env.tf": 'variable "env" {}', "lib/x.tf": RESOURCE };
  expect(await listRoots(branch({ ...base, ...linking("a", ...BOTH) }, { "lib/env.tf": null }).options)).toEqual([
    "lib",
  ]);
});

test("a root that a change turns into shared files is named", async () => {
  const chosen = await chooseRoots(branch(LIB, { ...linking("a", ...BOTH), ...linking("b", ...BOTH) }).options);
  expect(chosen).toMatchObject({ paths: ["a", "b"], deleted: [{ path: "lib" }] });
});

test("a listed root is planned though all its files are linked", async () => {
  const base = {
    ...LIB,
    ...linking("a", ...BOTH),
    ...linking("b", ...BOTH),
    ".plangate.yml": "roots: [{ path: lib }]",
  };
  expect(await listRoots(branch(base, { "lib/main.tf": "" }).options)).toEqual(["a", "b", "lib"]);
});
