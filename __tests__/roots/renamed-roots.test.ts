import { expect, test } from "@jest/globals";
import { chooseRoots } from "../../src/pipeline/list-roots.ts";
import { listSelectionFindings } from "../../src/pipeline/selection-findings.ts";
import { branch, type Tree } from "../support/branch.ts";

const root = (type: string, settings = "") => ({
  "main.tf": `terraform {\n  backend "${type}" {\n    ${settings}\n  }\n}\nresource "terraform_data" "a" {}\n`,
});
const inFolder = (folder: string, files: Tree, isThere = true): Tree =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, isThere ? text : null]));

async function noteOnRename(before: Tree, after: Tree, config?: (root: string) => string) {
  const configOf = (path: string): Tree => (config ? { ".plangate.yml": config(path) } : {});
  const head = { ...inFolder("old", before, false), ...inFolder("new", after), ...configOf("new") };
  const { deleted } = await chooseRoots(branch({ ...inFolder("old", before), ...configOf("old") }, head).options);
  return deleted.flatMap(({ notes }) => notes).join(" ");
}

const KEPT = "This change moves the root to `new`, which keeps its state.";
const LOST = /no plan manages it/;
const computed = (key: string) => ({ ...root("s3", "key = local.key"), "key.tf": `locals { key = "${key}" }` });

test.each<[string, Tree]>([
  ["the same key", root("s3", 'key = "app"')],
  ["a backend that the workflow sets up", root("http")],
  ["a computed key", computed("app")],
  ["a local state outside it", root("local", 'path = "../app.tfstate"')],
  ["a local state that moves with it", { ...root("local"), "terraform.tfstate": '{"serial":3}' }],
])("a renamed root with %s keeps its state", async (_, files) => {
  expect(await noteOnRename(files, files)).toBe(KEPT);
});

test.each<[string, Tree, Tree]>([
  ["another key", root("s3", 'key = "old"'), root("s3", 'key = "new"')],
  ["another computed key", computed("old"), computed("new")],
  ["another backend", root("s3", 'bucket = "b"'), root("gcs", 'bucket = "b"')],
  ["a local state in its folder", root("local"), root("local")],
])("a renamed root with %s loses its state", async (_, before, after) => {
  expect(await noteOnRename(before, after)).toMatch(LOST);
});

test.each([
  ["app", KEPT],
  ["${basename(get_terragrunt_dir())}", LOST],
])("a renamed Terragrunt unit with the key %s", async (key, note) => {
  const files = { "terragrunt.hcl": `remote_state {\n  backend = "s3"\n  config = { key = "${key}" }\n}\n` };
  expect(await noteOnRename(files, files)).toMatch(note);
});

test("the config file's backend settings count", async () => {
  const files = { ...root("s3", 'bucket = "b"'), "state.hcl": 'key = "app"' };
  const given = (setting: (path: string) => string) =>
    noteOnRename(files, files, (path) => `roots: [{ path: ${path}, ${setting(path)} }]`);
  expect(await given(() => "backend-config: state.hcl")).toBe(KEPT);
  expect(await given((path) => `backend-config: key=${path}`)).toMatch(LOST);
  expect(await given((path) => `workspace: ${path}`)).toMatch(LOST);
});

test.each([
  ["a deleted root module", {}, ["warning protection-removed old/main.tf"]],
  ["a renamed root module that keeps its state", inFolder("new", root("s3", 'key = "app"')), []],
])("%s has the findings %j", async (_, added, expected) => {
  const files = root("s3", 'key = "app"');
  const { options } = branch(inFolder("old", files), { ...inFolder("old", files, false), ...added });
  const findings = listSelectionFindings("check", (await chooseRoots(options)).selection, options);
  expect(findings.map(({ severity, rule, file }) => `${severity} ${rule} ${file}`)).toEqual(expected);
});
