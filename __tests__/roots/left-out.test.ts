import { describe, expect, test } from "@jest/globals";
import { check } from "../../src/pipeline/check/index.ts";
import { chooseRoots } from "../../src/pipeline/list-roots.ts";
import { listSelectionFindings } from "../../src/pipeline/selection-findings.ts";
import type { Options } from "../../src/settings/options.ts";
import { BACKEND, branch, callTo, type Tree } from "../support/branch.ts";

const CONFIG = ".plangate.yml";
const EDIT = "# edited\n";
const BASE: Tree = {
  "app/main.tf": BACKEND + callTo("../modules/used") + 'locals { text = file("../read.tfvars") }\n',
  "app/linked.tf": { link: "../common/linked.tf" },
  "app/prod.tfvars": "",
  "common/linked.tf": "",
  "modules/used/main.tf": "",
  "bootstrap/main.tf": "",
};

const leftOut = async (base: Tree, head: Tree, more: Partial<Options> = {}) => {
  const options = { ...branch({ ...BASE, ...base }, head).options, ...more };
  return listSelectionFindings("check", (await chooseRoots(options)).selection, options);
};
const files = async (...args: Parameters<typeof leftOut>) => (await leftOut(...args)).map(({ file }) => file);

describe("a changed file that no plan reads", () => {
  test.each<[string, string | null]>([
    ["bootstrap/main.tf", EDIT],
    ["bootstrap/main.tf", null],
    ["bootstrap/.terraform.lock.hcl", EDIT],
    ["modules/new/main.tf.json", "{}"],
    ["vars/prod.tfvars", EDIT],
    ["app/prod.tfvars", EDIT],
  ])("is named: %s as %j", async (file, text) => {
    expect(await files({}, { [file]: text })).toEqual([file]);
  });

  test.each<[string, Tree, Tree, Partial<Options>?]>([
    ["a module's file", {}, { "modules/used/main.tf": EDIT }],
    ["a root's own inputs", {}, { "app/terraform.tfvars": EDIT, "app/.terraform.lock.hcl": EDIT }],
    ["a linked file", {}, { "common/linked.tf": EDIT }],
    ["a file that a function reads", {}, { "read.tfvars": EDIT }],
    ["a file of another kind", {}, { "bootstrap/README.md": EDIT }],
    ["a var file that the config names", { [CONFIG]: "var-file: prod.tfvars" }, { "app/prod.tfvars": EDIT }],
    ["a var file of a run with others", {}, { "app/prod.tfvars": EDIT }, { varFiles: ["dev.tfvars"] }],
    ["what the base excludes", { [CONFIG]: "exclude: bootstrap" }, { "bootstrap/main.tf": EDIT }],
    ["a module that goes with its call", {}, { "app/main.tf": BACKEND, "modules/used/main.tf": null }],
    ["a deleted root", { "old/main.tf": BACKEND, "old/x.tfvars": "" }, { "old/main.tf": null, "old/x.tfvars": null }],
    ["what lies outside the named roots", {}, { "bootstrap/main.tf": EDIT }, { directories: ["app"] }],
    ["a folder that is named", {}, { "bootstrap/main.tf": EDIT }, { directories: ["bootstrap"] }],
    ["a root inside the named one", { "app/in/main.tf": BACKEND }, { "app/in/x.tf": "" }, { directories: ["app"] }],
  ])("is not %s", async (_, base, head, more = {}) => {
    expect(await files(base, head, more)).toEqual([]);
  });

  test("is planned instead if its directory has a state file", async () => {
    const { options } = branch({ ...BASE, "bootstrap/terraform.tfstate": "{}" }, { "bootstrap/main.tf": EDIT });
    expect(await chooseRoots(options)).toMatchObject({ paths: ["bootstrap"], selection: { leftOut: [] } });
  });

  test("is named inside a named root, and though the change excludes it", async () => {
    expect(await files({}, { "app/extra/main.tf": "" }, { directories: ["app"] })).toEqual(["app/extra/main.tf"]);
    const excluded = { [CONFIG]: "exclude: bootstrap", "bootstrap/main.tf": EDIT };
    expect(await files({}, excluded)).toEqual([CONFIG, "bootstrap/main.tf"]);
  });

  test("is a notice with a way out, and blocks nothing", async () => {
    expect(await check(branch(BASE, { "bootstrap/main.tf": EDIT }).options)).toMatchObject({
      verdict: "pass",
      findings: [{ rule: "not-analysed", severity: "notice", message: expect.stringMatching(/`bootstrap`.*`roots`/) }],
    });
  });

  test("shares a notice with others when there are hundreds", async () => {
    const many = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`lib/m${at}/main.tf`, ""]));
    const notices = await leftOut({}, many);
    expect(notices).toHaveLength(5);
    expect(notices[4]?.message).toContain("and 294 more");
  });
});

describe("a change of the config file alone is said", () => {
  const listed = "roots: [{ path: bootstrap }]";
  const environments = (list: string) => `roots: [{ path: app, environments: { ${list} } }]`;

  test.each<[string, string, Tree, RegExp]>([
    ["deleted", "warn-only: true", { [CONFIG]: null }, /`warn-only` takes effect/],
    ["renamed", "exclude: x", { [CONFIG]: null, "gate.yml": "exclude: x" }, /`exclude` takes effect/],
    ["deleted with its roots", listed, { [CONFIG]: null }, /no check finds `bootstrap`/],
    ["without a root", listed, { [CONFIG]: "version: 1" }, /no check finds `bootstrap`/],
    ["without discovery", listed, { [CONFIG]: `${listed}\ndiscover: false` }, /`discover`.*no check finds `app`/],
    ["without an environment", environments("a: {}, b: {}"), { [CONFIG]: environments("a: {}") }, /`app \(b\)`/],
    ["with another workspace", "workspace: a", { [CONFIG]: "workspace: b" }, /of `app` takes effect/],
  ])("%s", async (_, before, head, said) => {
    const notices = await leftOut({ [CONFIG]: before }, head);
    expect(notices.map(({ message }) => message).join(" ")).toMatch(said);
  });

  test("but not its other ending", async () => {
    expect(await files({ [CONFIG]: listed }, { [CONFIG]: null, ".plangate.yaml": listed })).toEqual([]);
  });
});
